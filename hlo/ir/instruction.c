// Making instructions and setting their attributes.
#include "hlo/ir/instruction.h"

#include "hlo/ir/module.h"

static Arena *arena_of(const HloInstruction *instruction) {
  return instruction->parent->module->arena;
}

HloInstruction *hlo_instruction_new(HloComputation *parent, HloOpcode opcode,
                                    HloInstruction *const *operands, size_t operand_count) {
  size_t size = sizeof(HloInstruction) + operand_count * sizeof *operands;
  HloInstruction *instruction = arena_alloc(parent->module->arena, size);
  instruction->opcode = opcode;
  instruction->parent = parent;
  instruction->operands = (HloInstruction **)(instruction + 1);
  instruction->operand_count = (uint32_t)operand_count;
  for (size_t i = 0; i < operand_count; i++) instruction->operands[i] = operands[i];
  return instruction;
}

void hlo_set_callees(HloInstruction *instruction, HloComputation *const *callees, size_t count) {
  instruction->callees = arena_copy(arena_of(instruction), callees, count * sizeof *callees);
  instruction->callee_count = (uint32_t)count;
}

void hlo_set(HloInstruction *instruction, HloAttribute attribute, HloValue value) {
  uint32_t count = instruction->attribute_count;
  for (uint32_t i = 0; i < count; i++) {
    if (instruction->attributes[i].attribute != attribute) continue;
    instruction->attributes[i].value = value;
    return;
  }
  // The array has room up to the next power of two, from 2.
  if ((count & (count - 1)) == 0 && count != 1) {
    HloAttributeValue *grown =
        NEW_ARRAY(arena_of(instruction), HloAttributeValue, count ? 2 * count : 2);
    for (uint32_t i = 0; i < count; i++) grown[i] = instruction->attributes[i];
    instruction->attributes = grown;
  }
  instruction->attributes[instruction->attribute_count++] = (HloAttributeValue){attribute, value};
}

void hlo_unset(HloInstruction *instruction, HloAttribute attribute) {
  for (uint32_t i = 0; i < instruction->attribute_count; i++)
    if (instruction->attributes[i].attribute == attribute)
      instruction->attributes[i] = instruction->attributes[--instruction->attribute_count];
}

void hlo_set_int(HloInstruction *instruction, HloAttribute attribute, int64_t value) {
  hlo_set(instruction, attribute, (HloValue){.integer = value});
}

static void set_copy(HloInstruction *instruction, HloAttribute attribute, HloValue value,
                     size_t item_size) {
  value.list.items =
      arena_copy(arena_of(instruction), value.list.items, value.list.count * item_size);
  hlo_set(instruction, attribute, value);
}

void hlo_set_ints(HloInstruction *instruction, HloAttribute attribute, Ints ints) {
  set_copy(instruction, attribute, (HloValue){.ints = ints}, sizeof *ints.items);
}

void hlo_set_window(HloInstruction *instruction, Window window) {
  set_copy(instruction, ATTR_WINDOW, (HloValue){.window = window}, sizeof *window.items);
}

void hlo_set_conv_dims(HloInstruction *instruction, const ConvDims *dims) {
  Arena *arena = arena_of(instruction);
  ConvDims *copy = arena_copy(arena, dims, sizeof *dims);
  copy->input.spatial = ints_copy(arena, dims->input.spatial);
  copy->kernel.spatial = ints_copy(arena, dims->kernel.spatial);
  copy->output.spatial = ints_copy(arena, dims->output.spatial);
  hlo_set(instruction, ATTR_DIM_LABELS, (HloValue){.conv_dims = copy});
}

int64_t comparison_type_for(ElementType type) {
  if (type_is(type, KIND_FLOAT | KIND_COMPLEX)) return COMPARE_FLOAT;
  return type_is(type, KIND_SIGNED) ? COMPARE_SIGNED : COMPARE_UNSIGNED;
}

int64_t hlo_comparison_type(const HloInstruction *compare) {
  int64_t type = hlo_int(compare, ATTR_COMPARISON_TYPE);
  return type ? type : comparison_type_for(hlo_operand_shape(compare, 0)->type);
}

const HloInstruction *hlo_async_start(const HloInstruction *instruction) {
  if (instruction->opcode == HLO_ASYNC_START) return instruction;
  return hlo_get(instruction, ATTR_ASYNC_START).instruction;
}
