// Opcodes about devices and asynchrony, as they behave on one device that does each thing at once.
#include "hlo/eval/ops/devices.h"

#include "hlo/eval/ops/handlers.h"

static bool names_only_device_zero(const HloInstruction *instruction) {
  DevicePairs pairs = hlo_get(instruction, ATTR_SOURCE_TARGET_PAIRS).pairs;
  for (size_t i = 0; i < pairs.count; i++)
    if (pairs.items[i].source || pairs.items[i].target) return false;
  return true;
}

bool needs_no_other_device(Arena *scratch, const HloInstruction *instruction) {
  HloConfig config = instruction->parent->module->config;
  const ReplicaGroups *groups = hlo_get(instruction, ATTR_REPLICA_GROUPS).replica_groups;
  IntsList lists = groups ? replica_groups_expand(scratch, groups) : (IntsList){0};
  bool alone = config.replica_count <= 1 && config.partition_count <= 1;
  for (size_t i = 0; i < lists.count; i++) alone = alone && ints_equal(lists.items[i], INTS(0));
  return alone && names_only_device_zero(instruction);
}

static bool is_alone(Step *step) {
  if (step->machine->is_folding) return step_refuse(step, "it depends on the devices that run it");
  return needs_no_other_device(step_scratch(step), step->instruction) ||
         step_refuse(step, "it needs several devices");
}

bool eval_device_id(Step *step) { return is_alone(step) && eval_zeros(step); }

// The operands in the form of `shape`: a tuple of them, or the only one.
static Object *operands_as(Step *step, const Shape *shape) {
  if (step->operand_count == 1 && shape_is_tuple(shape) == (step->operands[0]->elements != NULL))
    return object_retain(step->operands[0]);
  Object *tuple = object_new_tuple(step_heap(step), step->operand_count);
  for (size_t i = 0; i < step->operand_count; i++)
    tuple->elements[i] = object_retain(step->operands[i]);
  return tuple;
}

// A device that exchanges with itself gets its own operands, or zeros if nothing is sent to it.
static Object *exchange(Step *step, const Shape *shape) {
  const HloInstruction *instruction = step->instruction;
  bool permutes = instruction->opcode == HLO_COLLECTIVE_PERMUTE ||
                  instruction->opcode == HLO_COLLECTIVE_PERMUTE_START;
  if (!is_alone(step)) return NULL;
  if (hlo_get(instruction, ATTR_PERMUTE_SLICE_SIZES).lists.count) {
    step_refuse(step, "it permutes slices in place");
    return NULL;
  }
  if (permutes && hlo_get(instruction, ATTR_SOURCE_TARGET_PAIRS).pairs.count == 0)
    return step_zeros(step, shape);
  // With no groups named, only the shapes show that there are others to gather from or scatter to.
  const Shape *first = shape->element_count ? shape->elements[0] : shape;
  if (step->operand_count && shape_is_array(first) && !step->operands[0]->elements &&
      !ints_equal(first->dims, step_operand(step, 0).dims)) {
    step_refuse(step, "it needs several devices");
    return NULL;
  }
  return operands_as(step, shape);
}

bool eval_collective(Step *step) { return step_give(step, exchange(step, step->shape)); }

// The state of an operation in flight: two given values, then a context that nothing reads.
static bool give_state(Step *step, Object *first, Object *second) {
  if (!first || !second) return false;
  Object *state = object_new_tuple(step_heap(step), step->shape->element_count);
  state->elements[0] = first, state->elements[1] = second;
  for (size_t i = 2; i < state->element_count; i++)
    if (!(state->elements[i] = step_zeros(step, step->shape->elements[i]))) return false;
  return step_give(step, state);
}

static bool holds_state(Step *step, const Shape *shape) {
  return (shape_is_tuple(shape) && shape->element_count >= 2) ||
         step_refuse(step, "its state is not a tuple of operands and a result");
}

bool eval_collective_start(Step *step) {
  return holds_state(step, step->shape) &&
         give_state(step, operands_as(step, step->shape->elements[0]),
                    exchange(step, step->shape->elements[1]));
}

bool eval_async_start(Step *step) {
  if (!holds_state(step, step->shape)) return false;
  const HloComputation *wrapped = step->instruction->callees[0];
  if (wrapped->parameter_count != step->operand_count)
    return step_refuse(step, "it does not start with all of its operands");
  Object *operands = object_new_tuple(step_heap(step), step->operand_count);
  for (size_t i = 0; i < step->operand_count; i++)
    operands->elements[i] = object_retain(step->operands[i]);
  return give_state(step, operands, machine_call(step->machine, wrapped, step->operands));
}

bool eval_copy_start(Step *step) {
  return holds_state(step, step->shape) &&
         give_state(step, object_retain(step->operands[0]), object_retain(step->operands[0]));
}

static bool give_part_of_state(Step *step, size_t index) {
  return holds_state(step, hlo_operand_shape(step->instruction, 0)) &&
         step_give(step, object_retain(step->operands[0]->elements[index]));
}

bool eval_async_done(Step *step) { return give_part_of_state(step, 1); }
bool eval_copy_done(Step *step) { return give_part_of_state(step, 0); }

// Operands: the input, the output, and for each run of rows its input offset, size, output offset
// and received size.
bool eval_ragged_all_to_all(Step *step) {
  if (!is_alone(step)) return false;
  Array input = step_operand_as(step, 0, step->shape->type), sizes = step_operand(step, 3);
  step->result = step_take_writable(step, 1, step->shape->type);
  Array output = step->result->array;
  if (input.count == 0 || output.count == 0) return true;
  size_t row = input.dims.count && output.dims.count ? input.count / array_dim(input, 0) : 0;
  if (!row || row != output.count / array_dim(output, 0))
    return step_refuse(step, "its input and its output have different rows");
  for (size_t i = 0; i < sizes.count; i++) {
    int64_t from = array_index_at(step_operand(step, 2), i), size = array_index_at(sizes, i);
    int64_t to = array_index_at(step_operand(step, 4), i);
    if (size < 0 || from < 0 || to < 0 || from > input.dims.items[0] - size ||
        to > output.dims.items[0] - size)
      return step_refuse(step, "a run of rows lies outside its array");
    memcpy(array_at(output, (size_t)to * row), array_at(input, (size_t)from * row),
           (size_t)size * row * type_size(output.type));
  }
  return true;
}

bool is_annotation(const HloInstruction *custom_call) {
  static const char *const annotations[] = {"Sharding", "LayoutConstraint", "MoveToDevice",
                                            "MoveToHost", "annotate_device_placement"};
  Span target = hlo_get(custom_call, ATTR_CUSTOM_CALL_TARGET).string;
  for (size_t i = 0; i < COUNT_OF(annotations); i++)
    if (span_is(target, annotations[i]) && custom_call->operand_count == 1) return true;
  return false;
}

bool eval_custom_call(Step *step) {
  if (is_annotation(step->instruction)) return eval_identity(step);
  return step_refuse(step, "it calls code outside the module");
}
