// Takes tuples apart, so that the other passes see the arrays in them.
#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

static Value split_constant(Builder *builder, const Literal *literal, const Shape *shape) {
  if (!shape_is_tuple(shape))
    return constant(builder, literal_view(builder->arena, shape, literal->data));
  Value *elements = NEW_ARRAY(builder->arena, Value, shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++)
    elements[i] = split_constant(builder, literal->elements[i], shape->elements[i]);
  return tuple(builder, (Values){elements, shape->element_count});
}

static Value take_apart(Rewriter *rewriter, Value value) {
  const HloInstruction *instruction = instruction_of(value);
  if (instruction->opcode == HLO_CONSTANT && shape_is_tuple(instruction->shape))
    return split_constant(rewriter->builder, hlo_literal(instruction), instruction->shape);
  if (instruction->opcode != HLO_GET_TUPLE_ELEMENT || !is_plain(operand_of(value, 0), HLO_TUPLE))
    return NULL;
  return operand_of(operand_of(value, 0), (size_t)hlo_int(instruction, ATTR_INDEX));
}

const Pass tuples_pass = {"tuples", "tuples taken apart", .simplify = take_apart, .is_local = true};
