// Shape inference for operations across devices, and for the groups of devices that take part.
#include "hlo/infer/inference.h"

// What the numbers in a collective's groups stand for.
typedef struct {
  const char *name;
  int64_t count;   // How many the module has. XLA takes 1 to mean that it is not known.
  int64_t devices; // In each.
  bool needs_groups;
} Members;

static bool read_members(Inference *inference, bool has_global_ids, Members *members) {
  const HloInstruction *instruction = inference->instruction;
  const HloConfig *config = &instruction->parent->module->config;
  bool has_channel = hlo_has(instruction, ATTR_CHANNEL_ID);
  *members = (Members){"replicas", config->replica_count, 1, false};
  if (hlo_bool(instruction, ATTR_USE_GLOBAL_DEVICE_IDS)) {
    *members = (Members){"devices", 0, 1, true};
    return REQUIRE(inference, has_channel, "use_global_device_ids needs a channel_id") &&
           REQUIRE(
               inference,
               checked_multiply(config->replica_count, config->partition_count, &members->count),
               "the module has too many devices");
  }
  if (has_channel && has_global_ids) members->devices = config->partition_count;
  else if (has_channel) *members = (Members){"partitions", config->partition_count, 1, false};
  return true;
}

// That the groups hold each number from 0 up once. Counts those numbers.
static bool require_partition(Inference *inference, IntsList groups, bool uniform, int64_t *total) {
  size_t count = 0;
  for (size_t i = 0; i < groups.count; i++) count += groups.items[i].count;
  *total = (int64_t)count;
  bool *seen = new_marks(inference, count);
  for (size_t i = 0; i < groups.count; i++) {
    Ints group = groups.items[i];
    if (!REQUIRE(inference, group.count > 0, "replica group %zu is empty", i) ||
        !REQUIRE(inference, !uniform || group.count == groups.items[0].count,
                 "replica groups 0 and %zu differ in size", i))
      return false;
    for (size_t j = 0; j < group.count; j++) {
      int64_t id = group.items[j];
      if (!REQUIRE(inference, is_axis(id, count),
                   "replica_groups should hold 0 to %zu, not %" PRId64, count - 1, id) ||
          !REQUIRE(inference, !seen[id], "replica_groups holds %" PRId64 " twice", id))
        return false;
      seen[id] = true;
    }
  }
  return true;
}

// Traits of a collective's groups.
enum { HAS_GLOBAL_IDS = 1, UNEVEN = 2 };

// Checks replica_groups, and finds the number of devices in the first.
static bool read_groups(Inference *inference, unsigned traits, int64_t *group_size) {
  Members members;
  if (!read_members(inference, traits & HAS_GLOBAL_IDS, &members)) return false;
  const ReplicaGroups *groups = hlo_get(inference->instruction, ATTR_REPLICA_GROUPS).replica_groups;
  int64_t size = members.count, total = members.count;
  if (groups && groups->iota.dims.count) {
    size = groups->group_size;
    total = ints_product(groups->iota.dims);
  } else if (groups && groups->lists.count) {
    size = (int64_t)groups->lists.items[0].count;
    if (!require_partition(inference, groups->lists, !(traits & UNEVEN), &total)) return false;
  } else if (!REQUIRE(inference, !members.needs_groups,
                      "use_global_device_ids needs replica_groups")) {
    return false;
  }
  return REQUIRE(inference, members.count == 1 || total == members.count,
                 "replica_groups holds %" PRId64 " %s, but the module has %" PRId64, total,
                 members.name, members.count) &&
         REQUIRE(inference, checked_multiply(size, members.devices, group_size) && *group_size > 0,
                 "the module's number of devices is out of range");
}

static bool require_arrays(Inference *inference) {
  for (size_t i = 0; i < operand_count(inference); i++)
    if (!require_operand_kind(inference, i, KIND_ARRAY)) return false;
  return true;
}

const Shape *infer_device_id(Inference *inference) {
  (void)inference;
  return shape_scalar(TYPE_U32);
}

const Shape *infer_all_reduce(Inference *inference) {
  const HloValue *channel = hlo_find(inference->instruction, ATTR_CHANNEL_ID);
  int64_t group_size = 0;
  bool ok =
      require_arrays(inference) && read_groups(inference, HAS_GLOBAL_IDS | UNEVEN, &group_size) &&
      REQUIRE(inference,
              !channel || channel->integer > 0 || inference->instruction->opcode != HLO_ALL_REDUCE,
              "channel_id should be positive, not %" PRId64, channel->integer);
  return ok ? operand_or_tuple(inference, operand_count(inference)) : NULL;
}

// The number of shards is the size of a group or, if that is not known, what `result` implies.
static bool read_shards(Inference *inference, const Shape *result, bool gathers, size_t *axis,
                        int64_t *shards) {
  if (!read_groups(inference, HAS_GLOBAL_IDS, shards) ||
      !read_one_axis(inference, operand(inference, 0), axis))
    return false;
  if (*shards > 1) return true;
  if (result->element_count) result = result->elements[0];
  if (*axis >= shape_rank(result)) return true;
  int64_t whole = shape_dim(gathers ? result : operand(inference, 0), *axis);
  int64_t shard = shape_dim(gathers ? operand(inference, 0) : result, *axis);
  if (whole > 0 && shard > 0) *shards = divide_up(whole, shard);
  return true;
}

static const Shape *resized(Inference *inference, const Shape *input, size_t axis, int64_t shards,
                            bool gathers) {
  if (!require_axis(inference, ATTR_DIMENSIONS, (int64_t)axis, input)) return NULL;
  Dims dims = dims_of(inference, input);
  int64_t *size = &dims.sizes[axis];
  if (is_unbounded(*size)) return input;
  if (gathers) {
    if (!REQUIRE(inference, checked_multiply(*size, shards, size), "the result is too large"))
      return NULL;
  } else {
    if (!REQUIRE(inference, *size % shards == 0,
                 "dimension %zu of %s does not divide among %" PRId64 " devices", axis,
                 shown(inference, input), shards))
      return NULL;
    *size /= shards;
  }
  return dims_finish_like(inference, dims, input);
}

static const Shape *resharded(Inference *inference, const Shape *result, bool gathers) {
  size_t axis = 0, count = operand_count(inference);
  int64_t shards = 0;
  if (!read_shards(inference, result, gathers, &axis, &shards)) return NULL;
  const Shape **outputs = NEW_ARRAY(inference->arena, const Shape *, count);
  for (size_t i = 0; i < count; i++) {
    outputs[i] = resized(inference, operand(inference, i), axis, shards, gathers);
    if (!outputs[i]) return NULL;
  }
  return shape_or_tuple(inference, outputs, count);
}

const Shape *infer_all_gather(Inference *inference) {
  const Shape *result = declared(inference);
  if (inference->instruction->opcode == HLO_ALL_GATHER) return resharded(inference, result, true);
  const Shape *parts[] = {
      operand_or_tuple(inference, operand_count(inference)),
      resharded(inference, result->element_count > 1 ? result->elements[1] : result, true)};
  return parts[1] ? shape_tuple(inference->arena, parts, 2) : NULL;
}

const Shape *infer_reduce_scatter(Inference *inference) {
  return resharded(inference, declared(inference), false);
}

// One array is split along a dimension; or else there is an operand for each device in a group.
const Shape *infer_all_to_all(Inference *inference) {
  int64_t group_size = 0;
  if (!read_groups(inference, 0, &group_size)) return NULL;
  if (attribute_ints(inference, ATTR_DIMENSIONS).count) {
    size_t axis = 0;
    bool ok =
        require_operand_count(inference, 1) &&
        read_one_axis(inference, operand(inference, 0), &axis) &&
        REQUIRE(inference, !shape_is_dynamic(operand(inference, 0)),
                "%s cannot be split: it is dynamic", shown(inference, operand(inference, 0))) &&
        resized(inference, operand(inference, 0), axis, group_size, false);
    return ok ? operand(inference, 0) : NULL;
  }
  if (!require_operand_count(inference, (size_t)group_size)) return NULL;
  for (size_t i = 1; i < operand_count(inference); i++)
    if (!require_operand_shape(inference, i, operand(inference, 0), IGNORE_MEMORY_SPACE))
      return NULL;
  return infer_tuple(inference);
}

// The input and the output come before four arrays of offsets and sizes.
const Shape *infer_ragged_all_to_all(Inference *inference) {
  const Shape *offsets = operand(inference, 2);
  int64_t group_size = 0;
  if (!read_groups(inference, 0, &group_size) ||
      !REQUIRE(inference, shape_rank(offsets) == 1 || shape_rank(offsets) == 2,
               "operand 2 should have rank 1 or 2, but is %s", shown(inference, offsets)))
    return NULL;
  for (size_t i = 3; i < operand_count(inference); i++)
    if (!require_operand_shape(inference, i, offsets, 0)) return NULL;
  return operand(inference, 1);
}

const Shape *infer_collective_broadcast(Inference *inference) {
  bool several =
      inference->options.newer && declared(inference) && shape_is_tuple(declared(inference));
  return several ? infer_tuple(inference) : operand(inference, 0);
}

// An offset is a tuple with an index for each dimension. There may be a tuple of offsets.
static bool is_offsets(const Shape *offsets, const Shape *buffer) {
  if (!shape_is_tuple(offsets)) return false;
  size_t arrays = 0, whole = 0, rank = shape_rank(buffer);
  for (size_t i = 0; i < offsets->element_count; i++) {
    const Shape *element = offsets->elements[i];
    arrays += shape_is_array(element);
    whole += shape_is_tuple(element) && element->element_count == rank;
  }
  return whole == offsets->element_count || (arrays == offsets->element_count && arrays == rank);
}

static bool require_offsets(Inference *inference, size_t index) {
  const Shape *buffers = operand(inference, index - 2), *offsets = operand(inference, index);
  bool ok = shape_is_array(buffers)
                ? is_offsets(offsets, buffers)
                : shape_is_tuple(offsets) && offsets->element_count == buffers->element_count;
  for (size_t i = 0; ok && i < buffers->element_count; i++)
    ok = is_offsets(offsets->elements[i], buffers->elements[i]);
  return REQUIRE(inference, ok, "operand %zu, %s, does not hold offsets into %s", index,
                 shown(inference, offsets), shown(inference, buffers));
}

// In place, the operands are the input, the output and offsets into each. A device may then appear
// in a pair for each offset.
static bool read_in_place(Inference *inference, size_t *repeats) {
  if (!require_operand_count(inference, 4)) return false;
  const Shape *input = operand(inference, 0), *output = operand(inference, 1),
              *offsets = operand(inference, 2);
  bool tuples = shape_is_tuple(input) && shape_is_tuple(output) && input->element_count > 0 &&
                input->element_count == output->element_count;
  if (!REQUIRE(inference, tuples || (shape_is_array(input) && shape_is_array(output)),
               "%s and %s should be two arrays, or tuples of one length", shown(inference, input),
               shown(inference, output)) ||
      !require_offsets(inference, 2) || !require_offsets(inference, 3))
    return false;
  *repeats = (tuples ? offsets->elements[0] : offsets)->element_count;
  return true;
}

static bool require_pair_ends(Inference *inference, bool sources, size_t repeats) {
  DevicePairs pairs = hlo_get(inference->instruction, ATTR_SOURCE_TARGET_PAIRS).pairs;
  const char *end = sources ? "source" : "target";
  Members members;
  if (!read_members(inference, false, &members)) return false;
  int64_t *ends = NEW_ARRAY(inference->arena, int64_t, pairs.count);
  for (size_t i = 0; i < pairs.count; i++)
    ends[i] = sources ? pairs.items[i].source : pairs.items[i].target;
  const int64_t *ids = ints_sorted(inference->arena, (Ints){ends, pairs.count}).items;
  for (size_t i = 0; i < pairs.count; i++) {
    if (!REQUIRE(inference, ids[i] >= 0 && (members.count == 1 || ids[i] < members.count),
                 "%s %" PRId64 " is not one of the module's %s", end, ids[i], members.name) ||
        !REQUIRE(inference, !repeats || i < repeats || ids[i] != ids[i - repeats],
                 "%" PRId64 " is the %s of more than %zu pair%s", ids[i], end, repeats,
                 plural(repeats)))
      return false;
  }
  return true;
}

const Shape *infer_collective_permute(Inference *inference) {
  bool starts = inference->instruction->opcode == HLO_COLLECTIVE_PERMUTE_START;
  bool in_place = hlo_get(inference->instruction, ATTR_PERMUTE_SLICE_SIZES).lists.count > 0;
  bool takes_tuples = starts && operand_count(inference) > 1;
  size_t repeats = 1;
  if (!(in_place ? read_in_place(inference, &repeats)
                 : takes_tuples || require_arrays(inference)) ||
      !require_pair_ends(inference, true, repeats) || !require_pair_ends(inference, false, repeats))
    return NULL;
  const Shape *input = operand_or_tuple(inference, in_place ? 1 : operand_count(inference));
  const Shape *output = in_place ? operand(inference, 1) : input;
  if (!starts) return output;
  // What follows the input and the output is the backend's own.
  size_t count = declared(inference)->element_count > 2 ? declared(inference)->element_count : 2;
  const Shape **parts = NEW_ARRAY(inference->arena, const Shape *, count);
  parts[0] = input;
  parts[1] = output;
  for (size_t i = 2; i < count; i++) parts[i] = declared(inference)->elements[i];
  return shape_tuple(inference->arena, parts, count);
}
