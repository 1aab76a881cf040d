// Computations that are applied to elements or slices: map and scan go, and reducers and
// comparators become straight-line code.
#include "aot/expand/rules.h"

static bool is_elementwise_computation(const HloComputation *computation) {
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *inner = computation->instructions.items[i];
    bool is_source = inner->opcode == HLO_PARAMETER || inner->opcode == HLO_CONSTANT;
    if (!shape_is_scalar(inner->shape) ||
        !(is_source || hlo_opcode_is(inner->opcode, OPCODE_ELEMENTWISE)))
      return false;
  }
  return true;
}

bool maps_without_loop(const HloInstruction *old) {
  return shape_is_scalar(old->shape) || is_elementwise_computation(old->callees[0]);
}

// Each instruction of the computation, on whole arrays.
static Value map_at_once(const Site *site) {
  Builder *builder = site->builder;
  const HloComputation *function = site->old->callees[0];
  Ints dims = site->old->shape->dims;
  Value *values = values_new(builder, function->instructions.count);
  for (size_t i = 0; i < function->instructions.count; i++) {
    const HloInstruction *inner = function->instructions.items[i];
    if (inner->opcode == HLO_PARAMETER) {
      Value argument = site_operand(site, (size_t)hlo_int(inner, ATTR_PARAMETER_NUMBER));
      values[i] = broadcast_to(convert(argument, inner->shape->type), dims);
    } else if (inner->opcode == HLO_CONSTANT) {
      values[i] = convert(repeated_constant(builder, hlo_literal(inner), dims), inner->shape->type);
    } else {
      Value *operands = values_new(builder, inner->operand_count);
      for (size_t k = 0; k < inner->operand_count; k++)
        operands[k] = values[inner->operands[k]->index];
      values[i] = copy_start(builder, inner, (Values){operands, inner->operand_count});
      instruction_of(values[i])->shape = array_shape(builder, inner->shape->type, dims);
      if (!inner->metadata.size) instruction_of(values[i])->metadata = site->old->metadata;
      copy_finish(values[i], inner, false);
    }
  }
  return values[function->root->index];
}

static Value slice_at(Value x, int64_t axis, Value position) {
  return squeeze(dynamic_slice_axis(x, axis, position, 1), axis);
}

static Value with_slice_at(Value x, Value part, int64_t axis, Value position) {
  return dynamic_update_axis(x, expand_dims(convert(part, type_of(x)), axis), axis, position);
}

Value expand_map(const Site *site) {
  Builder *builder = site->builder;
  const Shape *shape = site->old->shape;
  int64_t count = shape_element_count(shape);
  if (shape_is_scalar(shape)) return expand_call(site);
  if (maps_without_loop(site->old)) return map_at_once(site);
  if (!count) return expand_zeros(site);
  Value *arguments = values_new(builder, site->operands.count);
  for (size_t i = 0; i < site->operands.count; i++)
    arguments[i] = flatten(broadcast_to(site_operand(site, i), shape->dims));
  Loop *loop = loop_open_counted(scalar_int(builder, TYPE_S64, count),
                                 VALUES(full(builder, shape->type, INTS(count), 0)));
  for (size_t i = 0; i < site->operands.count; i++)
    arguments[i] = slice_at(arguments[i], 0, loop_counter(loop));
  Value element = call_of(builder, site->callees[0], (Values){arguments, site->operands.count});
  Value next = with_slice_at(loop_state(loop, 0), element, 0, loop_counter(loop));
  return reshape(loop_close(loop, VALUES(next)).items[0], shape->dims);
}

// The operands are inputs, then carries. The loop's state is the result: outputs, then carries.
Value expand_scan(const Site *site) {
  Builder *builder = site->builder;
  const HloInstruction *old = site->old;
  Shapes parts = shape_parts(&old->shape);
  size_t carries = hlo_has(old, ATTR_NUM_CARRIES) ? (size_t)hlo_int(old, ATTR_NUM_CARRIES)
                                                  : old->operand_count / 2;
  size_t inputs = old->operand_count - carries, outputs = parts.count - carries;
  int64_t axis = hlo_ints(old, ATTR_DIMENSIONS).items[0], length = dim(site_operand(site, 0), axis);
  Value *state = values_new(builder, parts.count);
  for (size_t i = 0; i < parts.count; i++)
    state[i] = i < outputs ? zeros_of(builder, parts.items[i])
                           : conform(site_operand(site, inputs + i - outputs), parts.items[i]);
  if (!length) return shaped_like(builder, old->shape, (Values){state, parts.count});
  Loop *loop =
      loop_open_counted(scalar_int(builder, TYPE_S64, length), (Values){state, parts.count});
  Value position = loop_counter(loop), *arguments = values_new(builder, old->operand_count);
  if (hlo_bool(old, ATTR_IS_REVERSE)) position = subtract(int_like(position, length - 1), position);
  for (size_t i = 0; i < old->operand_count; i++)
    arguments[i] = i < inputs ? slice_at(site_operand(site, i), axis, position)
                              : loop_state(loop, outputs + i - inputs);
  Values step =
      untuple(call_of(builder, site->callees[0], (Values){arguments, old->operand_count}));
  for (size_t i = 0; i < parts.count; i++)
    state[i] = i < outputs ? with_slice_at(loop_state(loop, i), step.items[i], axis, position)
                           : conform(step.items[i], parts.items[i]);
  return shaped_like(builder, old->shape, loop_close(loop, (Values){state, parts.count}));
}

bool applies_to_elements(HloOpcode opcode) {
  return opcode == HLO_REDUCE || opcode == HLO_REDUCE_WINDOW || opcode == HLO_SCATTER ||
         opcode == HLO_SELECT_AND_SCATTER || opcode == HLO_SORT;
}

static bool is_not_straight_line(const HloComputation *computation) {
  for (size_t i = 0; i < computation->instructions.count; i++) {
    HloOpcode opcode = computation->instructions.items[i]->opcode;
    if (opcode == HLO_CALL || opcode == HLO_CONDITIONAL || opcode == HLO_DYNAMIC_UPDATE_SLICE)
      return true;
  }
  return false;
}

bool needs_straight_line_callee(const HloInstruction *old) {
  for (size_t i = 0; applies_to_elements(old->opcode) && i < old->callee_count; i++)
    if (is_not_straight_line(old->callees[i])) return true;
  return false;
}

static Value choose_whole(Value predicate, Value on_true, Value on_false) {
  const Shape *shape = shape_of(on_true);
  if (shape_is_array(shape)) return choose(predicate, on_true, on_false);
  if (!shape_is_tuple(shape)) return on_true;
  Value *parts = values_new(builder_of(predicate), shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++)
    parts[i] = choose_whole(predicate, tuple_element(on_true, i), tuple_element(on_false, i));
  return tuple(builder_of(predicate), (Values){parts, shape->element_count});
}

// The update, padded on both sides with all the room that it has, is sliced back to size.
static Value updated_by_select(Values operands, const Shape *shape) {
  Value x = conform(operands.items[0], shape), update = convert(operands.items[1], shape->type);
  Builder *builder = builder_of(x);
  IntVec rooms = {0};
  Value *starts = values_new(builder, shape_rank(shape));
  for (int64_t axis = 0; axis < rank_of(x); axis++) {
    Value given = operands.items[2];
    given = rank_of(given) ? reshape(slice_axis(given, 0, axis, axis + 1), NO_INTS)
                           : operands.items[2 + axis];
    vec_push(builder->arena, &rooms, dim(x, axis) - dim(update, axis));
    Value start = clamped_index(given, vec_last(&rooms));
    starts[axis] = subtract(int_like(start, vec_last(&rooms)), start);
  }
  Value placed[] = {full(builder, TYPE_PRED, dims_of(update), 1), update};
  for (size_t i = 0; i < COUNT_OF(placed); i++)
    placed[i] = dynamic_slice(
        pad(placed[i], scalar_like(placed[i], 0), INTS_OF(rooms), INTS_OF(rooms), NO_INTS),
        (Values){starts, shape_rank(shape)}, dims_of(x));
  return choose(placed[0], placed[1], x);
}

static Value as_straight_line(Builder *builder, const HloComputation *computation,
                              Values arguments);

// No branch can trap or loop, so all are computed.
static Value every_branch(const HloInstruction *inner, Values operands) {
  Value selector = operands.items[0], result = NULL;
  for (size_t i = inner->callee_count; i-- > 0;) {
    Value own = conform(
        as_straight_line(builder_of(selector), inner->callees[i], VALUES(operands.items[i + 1])),
        inner->shape);
    Value is_taken =
        type_of(selector) == TYPE_PRED ? selector : equal(selector, int_like(selector, (int64_t)i));
    result = result ? choose_whole(is_taken, own, result) : own;
  }
  return result;
}

// Recurses as deep as calls nest, which aot_check_support limits.
static Value as_straight_line(Builder *builder, const HloComputation *computation,
                              Values arguments) {
  Value *values = values_new(builder, computation->instructions.count);
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *inner = computation->instructions.items[i];
    Value *read = values_new(builder, inner->operand_count), value;
    for (size_t k = 0; k < inner->operand_count; k++) read[k] = values[inner->operands[k]->index];
    Values operands = {read, inner->operand_count};
    switch (inner->opcode) {
    case HLO_PARAMETER: value = arguments.items[hlo_int(inner, ATTR_PARAMETER_NUMBER)]; break;
    case HLO_CALL: value = as_straight_line(builder, inner->callees[0], operands); break;
    case HLO_CONDITIONAL: value = every_branch(inner, operands); break;
    case HLO_DYNAMIC_UPDATE_SLICE: value = updated_by_select(operands, inner->shape); break;
    default: value = inline_instruction(builder, inner, values); break;
    }
    values[i] = conform(value, inner->shape);
  }
  return values[computation->root->index];
}

Value expand_callees(const Site *site) {
  Builder *builder = site->builder;
  for (size_t c = 0; c < site->old->callee_count; c++) {
    const HloComputation *callee = site->callees[c];
    Value *parameters = values_new(builder, callee->parameter_count);
    computation_open(builder, "straight");
    for (size_t i = 0; i < callee->parameter_count; i++)
      parameters[i] = scalar_parameter(builder, callee->parameters[i]->shape->type);
    site->callees[c] = (HloComputation *)computation_close(
        as_straight_line(builder, callee, (Values){parameters, callee->parameter_count}));
  }
  return remake(site, site->operands);
}
