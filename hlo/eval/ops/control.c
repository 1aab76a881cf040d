// Opcodes that pass values along: constants, tuples, tokens, calls, branches, loops and scans.
#include "hlo/eval/convert.h"
#include "hlo/eval/ops/handlers.h"

bool eval_constant(Step *step) {
  const Literal *literal = hlo_literal(step->instruction);
  if (!literal || literal_is_elided(literal))
    return step_refuse(step, "its values were left out of the module");
  return step_give(step, object_borrow(step_heap(step), literal));
}

bool eval_identity(Step *step) { return step_give(step, step_take(step, 0)); }

bool eval_zeros(Step *step) { return step_give(step, step_zeros(step, step->shape)); }

bool eval_tuple(Step *step) {
  Object *tuple = object_new_tuple(step_heap(step), step->operand_count);
  for (size_t i = 0; i < step->operand_count; i++) tuple->elements[i] = step_take(step, i);
  return step_give(step, tuple);
}

bool eval_get_tuple_element(Step *step) {
  return step_give(
      step, object_retain(step->operands[0]->elements[hlo_int(step->instruction, ATTR_INDEX)]));
}

bool eval_call(Step *step) {
  return step_give(
      step, machine_pass_through(step->machine, step->instruction->callees[0], step->operands));
}

// An index out of range takes the last branch.
bool eval_conditional(Step *step) {
  Array selector = step_operand(step, 0);
  int64_t branch = array_index_at(selector, 0), last = step->instruction->callee_count - 1;
  if (selector.type == TYPE_PRED) branch = !branch;
  if (branch < 0 || branch > last) branch = last;
  Object *argument = step_take(step, (size_t)branch + 1);
  // The other branches' operands may be the same arrays, which could then not be updated in place.
  for (size_t i = 1; i < step->operand_count; i++)
    object_release(step_heap(step), step_take(step, i));
  return step_give(
      step, machine_pass_through(step->machine, step->instruction->callees[branch], &argument));
}

bool eval_while(Step *step) {
  HloComputation *const *callees = step->instruction->callees;
  for (Object *state = step_take(step, 0); state && step_spend(step, 1);) {
    Object *verdict =
        machine_call(step->machine, callees[WHILE_CONDITION], &(Object *){object_retain(state)});
    if (!verdict) return false;
    bool goes_on = verdict->array.data[0];
    object_release(step_heap(step), verdict);
    if (!goes_on) return step_give(step, state);
    if (step->machine->most_iterations &&
        step->machine->iterations++ >= step->machine->most_iterations)
      return step_refuse(step, arena_format(step->machine->arena, "the limit is %zu iterations",
                                            step->machine->most_iterations)
                                   .data);
    state = machine_pass_through(step->machine, callees[WHILE_BODY], &(Object *){state});
  }
  return false;
}

// The part of an array at `position` along `axis`.
static View cross_section(Arena *arena, Array array, int64_t axis, size_t position) {
  View whole = view_whole(arena, array.dims);
  whole.offset = position * whole.strides[axis];
  return view_pick(arena, whole, ints_except(arena, array.dims.count, INTS(axis)));
}

typedef struct {
  size_t inputs, outputs, carries;
  int64_t axis;
} Scan;

// Calls the body at one position. The carries travel in the step's last operands.
static bool scan_once(Step *step, Arena *arena, Scan scan, size_t position) {
  const HloComputation *body = step->instruction->callees[0];
  Object **arguments = NEW_ARRAY(arena, Object *, step->operand_count);
  for (size_t i = 0; i < scan.inputs; i++) {
    arguments[i] = object_new(step_heap(step), body->parameters[i]->shape);
    Array part = arguments[i]->array, input = array_as(arena, step_operand(step, i), part.type);
    box_copy(part.dims, part, view_whole(arena, part.dims), input,
             cross_section(arena, input, scan.axis, position));
  }
  for (size_t i = scan.inputs; i < step->operand_count; i++) arguments[i] = step_take(step, i);
  Object *result = machine_call(step->machine, body, arguments);
  if (!result) return false;
  Object **parts = result->elements ? result->elements : &result;
  for (size_t i = 0; i < scan.outputs; i++) {
    Array output = step_output(step, i), part = array_as(arena, parts[i]->array, output.type);
    box_copy(part.dims, output, cross_section(arena, output, scan.axis, position), part,
             view_whole(arena, part.dims));
  }
  for (size_t i = 0; i < scan.carries; i++)
    step->operands[scan.inputs + i] = object_retain(parts[scan.outputs + i]);
  object_release(step_heap(step), result);
  return true;
}

static bool is_flat(const Shape *shape) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (!shape_is_array(shape->elements[i])) return false;
  return true;
}

bool eval_scan(Step *step) {
  const HloInstruction *instruction = step->instruction;
  Scan scan = {.carries = hlo_has(instruction, ATTR_NUM_CARRIES)
                              ? (size_t)hlo_int(instruction, ATTR_NUM_CARRIES)
                              : step->operand_count / 2,
               .axis = hlo_ints(instruction, ATTR_DIMENSIONS).items[0]};
  scan.inputs = step->operand_count - scan.carries;
  scan.outputs = shape_leaf_count(step->shape) - scan.carries;
  if (!is_flat(step->shape)) return step_refuse(step, "it must scan over arrays, and carry arrays");
  size_t length = array_dim(step_operand(step, 0), (size_t)scan.axis);
  for (size_t i = 0; i < length; i++) {
    Arena *arena = arena_new(arena_context(step->machine->arena));
    size_t position = hlo_bool(instruction, ATTR_IS_REVERSE) ? length - 1 - i : i;
    bool done = step_spend(step, 1) && scan_once(step, arena, scan, position);
    arena_free(arena);
    if (!done) return false;
  }
  for (size_t i = 0; i < scan.carries; i++) {
    Array last = step_operand(step, scan.inputs + i), carry = step_output(step, scan.outputs + i);
    convert_elements(carry.type, carry.data, last.type, last.data, carry.count);
  }
  return true;
}
