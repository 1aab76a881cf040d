// Finds the channels and slice sizes that XLA reads back from a proto as something else,
// and what would grow past a proto's size.
#include "hlo/serial/losses.h"

#include "base/limits.h"

// There is one offset, as a tuple of indices, or a tuple of those.
static size_t count_offsets(const Shape *offsets) {
  bool is_one = offsets->element_count && !shape_is_tuple(offsets->elements[0]);
  return is_one ? 1 : offsets->element_count;
}

static Shapes listed(const Shape *const *shape, bool is_list) {
  return is_list ? (Shapes){(*shape)->elements, (*shape)->element_count} : (Shapes){shape, 1};
}

// A proto runs the sizes together. A reader parts them into equally many slices for each array of
// the input, one for each of its offsets.
static bool slices_can_be_parted(const HloInstruction *permute, IntsList slices) {
  if (permute->operand_count < 3) return false;
  bool has_several = shape_is_tuple(hlo_operand_shape(permute, 0));
  Shapes arrays = listed(&permute->operands[0]->shape, has_several);
  Shapes offsets = listed(&permute->operands[2]->shape, has_several);
  if (!arrays.count || arrays.count != offsets.count || slices.count % arrays.count) return false;
  size_t each = slices.count / arrays.count;
  for (size_t i = 0; i < slices.count; i++) {
    size_t rank = shape_rank(arrays.items[i / each]);
    if (!rank || slices.items[i].count != rank || count_offsets(offsets.items[i / each]) != each)
      return false;
  }
  return true;
}

static const char *find_loss(const HloInstruction *instruction) {
  const HloValue *channel = hlo_find(instruction, ATTR_CHANNEL_ID);
  if (channel && channel->integer < 1) return "a channel_id below 1 is read back as no channel";
  IntsList slices = hlo_get(instruction, ATTR_PERMUTE_SLICE_SIZES).lists;
  if (slices.count && !slices_can_be_parted(instruction, slices))
    return "slice_sizes must have a slice of its array's rank for each offset, and equally many "
           "for each array";
  return NULL;
}

static void report_loss(const HloModule *module, const HloInstruction *instruction,
                        const char *loss, Severity severity) {
  Context *context = arena_context(module->arena);
  Location where =
      report_has_room(context, severity) ? hlo_locate(module, instruction->at) : NOWHERE;
  (severity == SEVERITY_ERROR ? report_error : report_warning)(
      context, where, "%s %s would not mean the same in a proto: %s",
      hlo_opcode_name(instruction->opcode), quoted(context, instruction->name), loss);
}

bool hlo_report_losses(const HloModule *module, Severity severity) {
  if (!module->input.text) return true;
  bool is_whole = true;
  for (size_t i = 0; i < module->computations.count; i++) {
    const HloComputation *computation = module->computations.items[i];
    for (size_t j = 0; j < computation->instructions.count; j++) {
      const char *loss = find_loss(computation->instructions.items[j]);
      if (loss) report_loss(module, computation->instructions.items[j], loss, severity);
      is_whole &= !loss;
    }
  }
  return is_whole || severity == SEVERITY_WARNING;
}

bool hlo_check_expansion(const HloModule *module) {
  int64_t devices = 0;
  size_t config_bytes = 0;
  for (size_t i = 0; i < module->computations.count; i++) {
    const HloComputation *computation = module->computations.items[i];
    for (size_t j = 0; j < computation->instructions.count; j++) {
      const HloInstruction *instruction = computation->instructions.items[j];
      hlo_prefetch(computation, j + INSTRUCTIONS_AHEAD);
      config_bytes += hlo_get(instruction, ATTR_BACKEND_CONFIG).string.size;
      const ReplicaGroups *groups = hlo_get(instruction, ATTR_REPLICA_GROUPS).replica_groups;
      if (groups && groups->iota.dims.count) devices += ints_product(groups->iota.dims);
    }
  }
  Context *context = arena_context(module->arena);
  Location where = location_of_file(module->input.source);
  if (devices > LIMIT_LISTED_DEVICES)
    report_error(
        context, where,
        "a proto lists each device of the iota replica groups, and %lld are past the limit of %d",
        (long long)devices, LIMIT_LISTED_DEVICES);
  else if (config_bytes > LIMIT_MESSAGE_BYTES)
    report_error(context, where, "the backend configs together pass the limit of 2 GiB");
  return devices <= LIMIT_LISTED_DEVICES && config_bytes <= LIMIT_MESSAGE_BYTES;
}
