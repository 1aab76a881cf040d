// Small constructions that several rules need.
#include "aot/expand/rules.h"
#include "hlo/infer/infer.h"

Value remake(const Site *site, Values operands) {
  Value value = copy_start(site->builder, site->old, operands);
  HloInstruction *made = instruction_of(value);
  for (size_t i = 0; i < made->callee_count; i++) made->callees[i] = site->callees[i];
  InferredShape inferred =
      hlo_infer_shape(site->builder->arena, made, (HloInferOptions){.strict = true, .newer = true});
  if (!inferred.shape) builder_fail(site->builder, "%s", inferred.problem);
  made->shape = inferred.shape;
  return copy_finish(value, site->old, false);
}

Shapes shape_parts(const Shape *const *shape) {
  if (!shape_is_tuple(*shape)) return (Shapes){shape, 1};
  return (Shapes){(*shape)->elements, (*shape)->element_count};
}

Value shaped_like(Builder *builder, const Shape *shape, Values parts) {
  return shape_is_tuple(shape) ? tuple(builder, parts) : parts.items[0];
}

Value zeros_of(Builder *builder, const Shape *shape) {
  if (shape_is_array(shape)) return full(builder, shape->type, shape->dims, 0);
  if (shape_is_token(shape))
    return value_finish(value_start(builder, HLO_AFTER_ALL, NO_VALUES, NULL));
  Value *parts = values_new(builder, shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++)
    parts[i] = zeros_of(builder, shape->elements[i]);
  return tuple(builder, (Values){parts, shape->element_count});
}

Value conform(Value value, const Shape *shape) {
  Builder *builder = builder_of(value);
  if (shape_compatible(shape_of(value), shape)) return value;
  if (!shape_matches(shape_of(value), shape, IGNORE_FLOAT_PRECISION | IGNORE_DYNAMIC))
    builder_fail(builder, "its value is %s, not %s", shape_text(value),
                 shape_string(builder->arena, shape));
  if (!shape_is_tuple(shape)) return convert(value, shape->type);
  Value *parts = values_new(builder, shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++)
    parts[i] = conform(tuple_element(value, i), shape->elements[i]);
  return tuple(builder, (Values){parts, shape->element_count});
}

Value call_of(Builder *builder, HloComputation *callee, Values arguments) {
  Value *conformed = values_new(builder, callee->parameter_count);
  for (size_t i = 0; i < callee->parameter_count; i++)
    conformed[i] = conform(arguments.items[i], callee->parameters[i]->shape);
  Value value = value_start(builder, HLO_CALL, (Values){conformed, callee->parameter_count}, NULL);
  value_set_callees(value, (Scope *[]){(Scope *)callee}, 1);
  return value_finish(value);
}

Value clamped_index(Value index, int64_t highest) {
  if (type_of(index) == TYPE_U64) index = minimum(index, int_like(index, highest));
  index = convert(index, TYPE_S64);
  return clamp(int_like(index, 0), index, int_like(index, highest));
}

HloOpcode plain_reducer_opcode(const HloComputation *computation) {
  static const bool is_plain_step[HLO_OPCODE_COUNT] = {
      [HLO_ADD] = true, [HLO_MULTIPLY] = true, [HLO_MAXIMUM] = true, [HLO_MINIMUM] = true,
      [HLO_AND] = true, [HLO_OR] = true,       [HLO_XOR] = true};
  return is_plain_step[computation->root->opcode] ? reducer_opcode(computation) : HLO_OPCODE_COUNT;
}
