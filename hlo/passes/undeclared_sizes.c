// Wherever a dynamic shape flows, into a result or into a callee, it is held against the shape that
// is declared there.
#include "hlo/passes/undeclared_sizes.h"

#include "hlo/infer/infer.h"

static bool hides_size(const Shape *declared, const Shape *given) {
  for (size_t i = 0; i < given->element_count && i < declared->element_count; i++)
    if (hides_size(declared->elements[i], given->elements[i])) return true;
  for (size_t axis = 0; axis < shape_rank(given) && axis < shape_rank(declared); axis++)
    if (shape_dim_is_dynamic(given, axis) && !shape_dim_is_dynamic(declared, axis)) return true;
  return false;
}

static bool callee_hides_size(const HloInstruction *caller, size_t slot) {
  const HloComputation *callee = caller->callees[slot];
  size_t first = caller->opcode == HLO_CONDITIONAL ? slot + 1 : 0;
  for (size_t i = 0; i < callee->parameter_count && first + i < caller->operand_count; i++)
    if (hides_size(callee->parameters[i]->shape, hlo_operand_shape(caller, first + i))) return true;
  if (caller->opcode == HLO_WHILE &&
      hides_size(callee->parameters[0]->shape, caller->callees[WHILE_BODY]->root->shape))
    return true;
  return hides_size(caller->shape, callee->root->shape);
}

static bool result_hides_size(Arena *arena, const HloInstruction *instruction) {
  bool has_dynamic_operand = false;
  for (size_t i = 0; i < instruction->operand_count; i++)
    has_dynamic_operand |= shape_is_dynamic(hlo_operand_shape(instruction, i));
  if (!has_dynamic_operand) return false;
  const Shape *inferred =
      hlo_infer_shape(arena, instruction, (HloInferOptions){.allow_mixed_precision = true}).shape;
  return inferred && hides_size(instruction->shape, inferred);
}

static bool instruction_hides_size(Arena *arena, const HloInstruction *instruction) {
  if (instruction->opcode == HLO_GET_TUPLE_ELEMENT)
    return hides_size(
        instruction->shape,
        hlo_operand_shape(instruction, 0)->elements[hlo_int(instruction, ATTR_INDEX)]);
  for (size_t slot = 0; slot < instruction->callee_count; slot++)
    if (callee_hides_size(instruction, slot)) return true;
  return result_hides_size(arena, instruction);
}

bool hlo_has_undeclared_sizes(Arena *arena, const HloModule *module) {
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++)
      if (instruction_hides_size(arena, computation->instructions.items[i])) return true;
  }
  return false;
}
