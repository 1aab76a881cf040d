// Rules for operations across devices, and for the groups of devices that take part.
#include "hlo/rules/rule.h"

// What the numbers in a collective's groups stand for.
typedef struct {
  const char *name;
  int64_t count;   // How many the module has. XLA takes 1 to mean that it is not known.
  int64_t devices; // In each.
  bool needs_groups;
} Members;

static bool read_members(Rule *rule, bool has_global_ids, Members *members) {
  const HloInstruction *instruction = rule->instruction;
  const HloConfig *config = &instruction->parent->module->config;
  bool has_channel = hlo_has(instruction, ATTR_CHANNEL_ID);
  *members = (Members){"replicas", config->replica_count, 1, false};
  if (hlo_bool(instruction, ATTR_USE_GLOBAL_DEVICE_IDS)) {
    *members = (Members){"devices", 0, 1, true};
    return REQUIRE(rule, has_channel, "use_global_device_ids needs a channel_id") &&
           REQUIRE(
               rule,
               checked_multiply(config->replica_count, config->partition_count, &members->count),
               "the module has too many devices");
  }
  if (has_channel && has_global_ids) members->devices = config->partition_count;
  else if (has_channel) *members = (Members){"partitions", config->partition_count, 1, false};
  return true;
}

// That the groups hold each number from 0 up once. Counts those numbers.
static bool require_partition(Rule *rule, IntsList groups, bool uniform, int64_t *total) {
  size_t count = 0;
  for (size_t i = 0; i < groups.count; i++) count += groups.items[i].count;
  *total = (int64_t)count;
  bool *seen = new_marks(rule, count);
  for (size_t i = 0; i < groups.count; i++) {
    Ints group = groups.items[i];
    if (!REQUIRE(rule, group.count > 0, "replica group %zu is empty", i) ||
        !REQUIRE(rule, !uniform || group.count == groups.items[0].count,
                 "replica groups 0 and %zu differ in size", i))
      return false;
    for (size_t j = 0; j < group.count; j++) {
      int64_t id = group.items[j];
      if (!REQUIRE(rule, is_axis(id, count), "replica_groups should hold 0 to %zu, not %" PRId64,
                   count - 1, id) ||
          !REQUIRE(rule, !seen[id], "replica_groups holds %" PRId64 " twice", id))
        return false;
      seen[id] = true;
    }
  }
  return true;
}

// Traits of a collective's groups.
enum { HAS_GLOBAL_IDS = 1, UNEVEN = 2 };

// Checks replica_groups, and finds the number of devices in the first.
static bool read_groups(Rule *rule, unsigned traits, int64_t *group_size) {
  Members members;
  if (!read_members(rule, traits & HAS_GLOBAL_IDS, &members)) return false;
  const ReplicaGroups *groups = hlo_get(rule->instruction, ATTR_REPLICA_GROUPS).replica_groups;
  int64_t size = members.count, total = members.count;
  if (groups && groups->iota.dims.count) {
    size = groups->group_size;
    total = ints_product(groups->iota.dims);
  } else if (groups && groups->lists.count) {
    size = (int64_t)groups->lists.items[0].count;
    if (!require_partition(rule, groups->lists, !(traits & UNEVEN), &total)) return false;
  } else if (!REQUIRE(rule, !members.needs_groups, "use_global_device_ids needs replica_groups")) {
    return false;
  }
  return REQUIRE(rule, members.count == 1 || total == members.count,
                 "replica_groups holds %" PRId64 " %s, but the module has %" PRId64, total,
                 members.name, members.count) &&
         REQUIRE(rule, checked_multiply(size, members.devices, group_size) && *group_size > 0,
                 "the module's number of devices is out of range");
}

static bool require_arrays(Rule *rule) {
  for (size_t i = 0; i < operand_count(rule); i++)
    if (!require_operand_kind(rule, i, KIND_ARRAY)) return false;
  return true;
}

const Shape *rule_device_id(Rule *rule) {
  (void)rule;
  return shape_scalar(TYPE_U32);
}

const Shape *rule_all_reduce(Rule *rule) {
  const HloValue *channel = hlo_find(rule->instruction, ATTR_CHANNEL_ID);
  int64_t group_size = 0;
  bool ok =
      require_arrays(rule) && read_groups(rule, HAS_GLOBAL_IDS | UNEVEN, &group_size) &&
      REQUIRE(rule, !channel || channel->integer > 0 || rule->instruction->opcode != HLO_ALL_REDUCE,
              "channel_id should be positive, not %" PRId64, channel->integer);
  return ok ? operand_or_tuple(rule, operand_count(rule)) : NULL;
}

// The number of shards is the size of a group or, if that is not known, what `result` implies.
static bool read_shards(Rule *rule, const Shape *result, bool gathers, size_t *axis,
                        int64_t *shards) {
  if (!read_groups(rule, HAS_GLOBAL_IDS, shards) || !read_one_axis(rule, operand(rule, 0), axis))
    return false;
  if (*shards > 1) return true;
  if (result->element_count) result = result->elements[0];
  if (*axis >= shape_rank(result)) return true;
  int64_t whole = shape_dim(gathers ? result : operand(rule, 0), *axis);
  int64_t shard = shape_dim(gathers ? operand(rule, 0) : result, *axis);
  if (whole > 0 && shard > 0) *shards = divide_up(whole, shard);
  return true;
}

static const Shape *resized(Rule *rule, const Shape *input, size_t axis, int64_t shards,
                            bool gathers) {
  if (!require_axis(rule, ATTR_DIMENSIONS, (int64_t)axis, input)) return NULL;
  Dims dims = dims_of(rule, input);
  int64_t *size = &dims.sizes[axis];
  if (is_unbounded(*size)) return input;
  if (gathers) {
    if (!REQUIRE(rule, checked_multiply(*size, shards, size), "the result is too large"))
      return NULL;
  } else {
    if (!REQUIRE(rule, *size % shards == 0,
                 "dimension %zu of %s does not divide among %" PRId64 " devices", axis,
                 shown(rule, input), shards))
      return NULL;
    *size /= shards;
  }
  return dims_finish_like(rule, dims, input);
}

static const Shape *resharded(Rule *rule, const Shape *result, bool gathers) {
  size_t axis = 0, count = operand_count(rule);
  int64_t shards = 0;
  if (!read_shards(rule, result, gathers, &axis, &shards)) return NULL;
  const Shape **outputs = NEW_ARRAY(rule->arena, const Shape *, count);
  for (size_t i = 0; i < count; i++) {
    outputs[i] = resized(rule, operand(rule, i), axis, shards, gathers);
    if (!outputs[i]) return NULL;
  }
  return shape_or_tuple(rule, outputs, count);
}

const Shape *rule_all_gather(Rule *rule) {
  const Shape *result = declared(rule);
  if (rule->instruction->opcode == HLO_ALL_GATHER) return resharded(rule, result, true);
  const Shape *parts[] = {
      operand_or_tuple(rule, operand_count(rule)),
      resharded(rule, result->element_count > 1 ? result->elements[1] : result, true)};
  return parts[1] ? shape_tuple(rule->arena, parts, 2) : NULL;
}

const Shape *rule_reduce_scatter(Rule *rule) { return resharded(rule, declared(rule), false); }

// One array is split along a dimension; or else there is an operand for each device in a group.
const Shape *rule_all_to_all(Rule *rule) {
  int64_t group_size = 0;
  if (!read_groups(rule, 0, &group_size)) return NULL;
  if (attribute_ints(rule, ATTR_DIMENSIONS).count) {
    size_t axis = 0;
    bool ok = require_operand_count(rule, 1) && read_one_axis(rule, operand(rule, 0), &axis) &&
              REQUIRE(rule, !shape_is_dynamic(operand(rule, 0)),
                      "%s cannot be split: it is dynamic", shown(rule, operand(rule, 0))) &&
              resized(rule, operand(rule, 0), axis, group_size, false);
    return ok ? operand(rule, 0) : NULL;
  }
  if (!require_operand_count(rule, (size_t)group_size)) return NULL;
  for (size_t i = 1; i < operand_count(rule); i++)
    if (!require_operand_shape(rule, i, operand(rule, 0), IGNORE_MEMORY_SPACE)) return NULL;
  return rule_tuple(rule);
}

// The input and the output come before four arrays of offsets and sizes.
const Shape *rule_ragged_all_to_all(Rule *rule) {
  const Shape *offsets = operand(rule, 2);
  int64_t group_size = 0;
  if (!read_groups(rule, 0, &group_size) ||
      !REQUIRE(rule, shape_rank(offsets) == 1 || shape_rank(offsets) == 2,
               "operand 2 should have rank 1 or 2, but is %s", shown(rule, offsets)))
    return NULL;
  for (size_t i = 3; i < operand_count(rule); i++)
    if (!require_operand_shape(rule, i, offsets, 0)) return NULL;
  return operand(rule, 1);
}

const Shape *rule_collective_broadcast(Rule *rule) {
  bool several = rule->options.newer && declared(rule) && shape_is_tuple(declared(rule));
  return several ? rule_tuple(rule) : operand(rule, 0);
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

static bool require_offsets(Rule *rule, size_t index) {
  const Shape *buffers = operand(rule, index - 2), *offsets = operand(rule, index);
  bool ok = shape_is_array(buffers)
                ? is_offsets(offsets, buffers)
                : shape_is_tuple(offsets) && offsets->element_count == buffers->element_count;
  for (size_t i = 0; ok && i < buffers->element_count; i++)
    ok = is_offsets(offsets->elements[i], buffers->elements[i]);
  return REQUIRE(rule, ok, "operand %zu, %s, does not hold offsets into %s", index,
                 shown(rule, offsets), shown(rule, buffers));
}

// In place, the operands are the input, the output and offsets into each. A device may then appear
// in a pair for each offset.
static bool read_in_place(Rule *rule, size_t *repeats) {
  if (!require_operand_count(rule, 4)) return false;
  const Shape *input = operand(rule, 0), *output = operand(rule, 1), *offsets = operand(rule, 2);
  bool tuples = shape_is_tuple(input) && shape_is_tuple(output) && input->element_count > 0 &&
                input->element_count == output->element_count;
  if (!REQUIRE(rule, tuples || (shape_is_array(input) && shape_is_array(output)),
               "%s and %s should be two arrays, or tuples of one length", shown(rule, input),
               shown(rule, output)) ||
      !require_offsets(rule, 2) || !require_offsets(rule, 3))
    return false;
  *repeats = (tuples ? offsets->elements[0] : offsets)->element_count;
  return true;
}

static bool require_pair_ends(Rule *rule, bool sources, size_t repeats) {
  DevicePairs pairs = hlo_get(rule->instruction, ATTR_SOURCE_TARGET_PAIRS).pairs;
  const char *end = sources ? "source" : "target";
  Members members;
  if (!read_members(rule, false, &members)) return false;
  int64_t *ends = NEW_ARRAY(rule->arena, int64_t, pairs.count);
  for (size_t i = 0; i < pairs.count; i++)
    ends[i] = sources ? pairs.items[i].source : pairs.items[i].target;
  const int64_t *ids = ints_sorted(rule->arena, (Ints){ends, pairs.count}).items;
  for (size_t i = 0; i < pairs.count; i++) {
    if (!REQUIRE(rule, ids[i] >= 0 && (members.count == 1 || ids[i] < members.count),
                 "%s %" PRId64 " is not one of the module's %s", end, ids[i], members.name) ||
        !REQUIRE(rule, !repeats || i < repeats || ids[i] != ids[i - repeats],
                 "%" PRId64 " is the %s of more than %zu pair%s", ids[i], end, repeats,
                 plural(repeats)))
      return false;
  }
  return true;
}

const Shape *rule_collective_permute(Rule *rule) {
  bool starts = rule->instruction->opcode == HLO_COLLECTIVE_PERMUTE_START;
  bool in_place = hlo_get(rule->instruction, ATTR_PERMUTE_SLICE_SIZES).lists.count > 0;
  bool takes_tuples = starts && operand_count(rule) > 1;
  size_t repeats = 1;
  if (!(in_place ? read_in_place(rule, &repeats) : takes_tuples || require_arrays(rule)) ||
      !require_pair_ends(rule, true, repeats) || !require_pair_ends(rule, false, repeats))
    return NULL;
  const Shape *input = operand_or_tuple(rule, in_place ? 1 : operand_count(rule));
  const Shape *output = in_place ? operand(rule, 1) : input;
  if (!starts) return output;
  // What follows the input and the output is the backend's own.
  size_t count = declared(rule)->element_count > 2 ? declared(rule)->element_count : 2;
  const Shape **parts = NEW_ARRAY(rule->arena, const Shape *, count);
  parts[0] = input;
  parts[1] = output;
  for (size_t i = 2; i < count; i++) parts[i] = declared(rule)->elements[i];
  return shape_tuple(rule->arena, parts, count);
}
