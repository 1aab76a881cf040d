// Copies of instructions, and the judging of which are regular.
#include "hlo/build/copy.h"

#include "base/limits.h"
#include "hlo/build/scope.h"
#include "hlo/infer/infer.h"

// With the room that hlo_set counts on.
static void copy_attributes(Value value, const HloInstruction *original) {
  size_t count = original->attribute_count, room = 2;
  if (!count) return;
  while (room < count) room *= 2;
  HloInstruction *copy = &value->instruction;
  copy->attributes = NEW_ARRAY(builder_of(value)->nodes, HloAttributeValue, room);
  copy->attribute_count = original->attribute_count;
  memcpy(copy->attributes, original->attributes, count * sizeof *copy->attributes);
}

static Value start_same(Builder *builder, const HloInstruction *original, Values operands,
                        const Shape *shape) {
  Value value = value_start(builder, original->opcode, operands, shape);
  copy_attributes(value, original);
  if (original->callee_count)
    value_set_callees(value, (Scope *const *)original->callees, original->callee_count);
  return value;
}

Value value_start_like(Value model, Values operands, const Shape *shape) {
  Value value = start_same(builder_of(operands.count ? operands.items[0] : model),
                           &model->instruction, operands, shape);
  for (const AttributeUse *use = hlo_common_attributes; use->role != USE_END; use++)
    hlo_unset(&value->instruction, use->attribute);
  return value;
}

Value copy_start(Builder *builder, const HloInstruction *original, Values operands) {
  Value value = start_same(builder, original, operands, original->shape);
  value->instruction.name = original->name;
  value->instruction.metadata = original->metadata;
  value->instruction.at = original->at;
  return value;
}

// Whether the builder's helpers would fail on it, or lose something of it.
static bool is_irregular_shape(const Shape *shape) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (is_irregular_shape(shape->elements[i])) return true;
  if (shape->layout || shape->dynamic || shape->type == TYPE_BUFFER) return true;
  int64_t bytes = (int64_t)type_size(shape->type);
  for (size_t i = 0; i < shape_rank(shape); i++)
    if (shape_dim(shape, i) && __builtin_mul_overflow(bytes, shape_dim(shape, i), &bytes))
      return true;
  return shape->lacks_layout || shape_rank(shape) > LIMIT_RANK;
}

static bool is_irregular(Value value) {
  const HloInstruction *instruction = &value->instruction;
  if (value->has_irregular_shape || hlo_opcode_is(instruction->opcode, OPCODE_PAIRED)) return true;
  if (hlo_sharding(instruction) || hlo_control_predecessors(instruction).count) return true;
  if (value->memo.literal && literal_is_elided(value->memo.literal)) return true;
  for (size_t i = 0; i < instruction->operand_count; i++)
    if (operand_of(value, i)->has_irregular_shape) return true;
  HloInferOptions options = {.strict = true};
  return !hlo_check_shape(builder_of(value)->nodes, instruction, options).shape;
}

Value copy_finish(Value copy, const HloInstruction *original, bool is_known) {
  const struct ValueNode *known = is_known ? (const struct ValueNode *)original : NULL;
  if (opcode_of(copy) == HLO_CONSTANT) copy->memo.literal = hlo_literal(&copy->instruction);
  if (!known || known->is_irregular) {
    copy->has_irregular_shape = is_irregular_shape(shape_of(copy));
    copy->is_irregular = is_irregular(copy);
  }
  HloInstructions before =
      copy->is_irregular ? hlo_control_predecessors(&copy->instruction) : (HloInstructions){0};
  for (size_t i = 0; i < before.count; i++) ((Value)before.items[i])->is_irregular = true;
  bool has_effect = hlo_has_effect(&copy->instruction);
  if (has_effect || opcode_of(copy) == HLO_PARAMETER) copy->is_constant = false;
  if (has_effect || before.count || hlo_opcode_is(opcode_of(copy), OPCODE_PAIRED)) scope_keep(copy);
  return copy;
}

bool is_regular(Value value) { return !value->is_irregular; }

static Value *values_for(Builder *builder, HloInstructions originals, const Value *values) {
  Value *found = NEW_ARRAY(builder->nodes, Value, originals.count);
  for (size_t i = 0; i < originals.count; i++) found[i] = values[originals.items[i]->index];
  return found;
}

Value inline_instruction(Builder *builder, const HloInstruction *original, const Value *values) {
  HloInstructions old_operands = {original->operands, original->operand_count};
  Values operands = {values_for(builder, old_operands, values), old_operands.count};
  if (is_plain((Value)original, HLO_GET_TUPLE_ELEMENT) && is_plain(operands.items[0], HLO_TUPLE))
    return operand_of(operands.items[0], (size_t)hlo_int(original, ATTR_INDEX));
  Value copy = copy_start(builder, original, operands);
  HloInstructions before = hlo_control_predecessors(original);
  if (before.count) {
    Value *waited_for = values_for(builder, before, values);
    for (size_t i = 0; i < before.count; i++) waited_for[i] = value_here(waited_for[i]);
    before.items = (HloInstruction *const *)waited_for;
    hlo_set(&copy->instruction, ATTR_CONTROL_PREDECESSORS, (HloValue){.instructions = before});
  }
  bool is_known = true;
  for (size_t i = 0; i < operands.count; i++) is_known &= !operands.items[i]->has_irregular_shape;
  return copy_finish(copy, original, is_known);
}

Value inline_computation(Builder *builder, const HloComputation *computation, Values arguments) {
  Value *values = NEW_ARRAY(builder->nodes, Value, computation->instructions.count);
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *original = computation->instructions.items[i];
    values[i] = original->opcode == HLO_PARAMETER
                    ? arguments.items[hlo_int(original, ATTR_PARAMETER_NUMBER)]
                    : inline_instruction(builder, original, values);
  }
  return values[computation->root->index];
}
