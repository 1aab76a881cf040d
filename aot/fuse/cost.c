#include "aot/fuse/cost.h"

int64_t result_count(const HloInstruction *instruction) {
  const Shape *shape = instruction->shape;
  if (shape_is_tuple(shape) && shape->element_count) shape = shape->elements[0];
  return shape_is_array(shape) ? shape_element_count(shape) : 0;
}

bool is_costly_math(const HloInstruction *instruction) {
  switch (instruction->opcode) {
  case HLO_ABS:
  case HLO_ADD:
  case HLO_AND:
  case HLO_BITCAST_CONVERT:
  case HLO_CLAMP:
  case HLO_COMPARE:
  case HLO_CONVERT:
  case HLO_COPY:
  case HLO_MAXIMUM:
  case HLO_MINIMUM:
  case HLO_MULTIPLY:
  case HLO_NEGATE:
  case HLO_NOT:
  case HLO_OR:
  case HLO_SELECT:
  case HLO_SHIFT_LEFT:
  case HLO_SHIFT_RIGHT_ARITHMETIC:
  case HLO_SHIFT_RIGHT_LOGICAL:
  case HLO_SUBTRACT:
  case HLO_XOR: return false;
  default: return hlo_opcode_is(instruction->opcode, OPCODE_ELEMENTWISE);
  }
}

// Of `product + constant`, the product; else NULL.
static const HloInstruction *shifted_product(const HloInstruction *sum) {
  if (sum->opcode != HLO_ADD || sum->operands[0]->opcode != HLO_MULTIPLY) return NULL;
  const HloInstruction *shift = sum->operands[1];
  if (shift->opcode == HLO_BROADCAST) shift = shift->operands[0];
  return shift->opcode == HLO_CONSTANT ? sum->operands[0] : NULL;
}

bool is_horner_step(const HloInstruction *sum) {
  const HloInstruction *product = shifted_product(sum);
  for (size_t side = 0; product && side < 2; side++) {
    const HloInstruction *inner = shifted_product(product->operands[side]),
                         *x = product->operands[!side];
    if (inner && (inner->operands[0] == x || inner->operands[1] == x)) return true;
  }
  return false;
}

int64_t terms_per_element(const HloInstruction *instruction) {
  int64_t terms = 1;
  if (instruction->opcode == HLO_REDUCE || instruction->opcode == HLO_DOT) {
    Ints axes = hlo_ints(instruction, instruction->opcode == HLO_DOT ? ATTR_LHS_CONTRACTING_DIMS
                                                                     : ATTR_DIMENSIONS);
    for (size_t i = 0; i < axes.count; i++)
      terms *= shape_dim(hlo_operand_shape(instruction, 0), (size_t)axes.items[i]);
  } else if (instruction->opcode == HLO_REDUCE_WINDOW || instruction->opcode == HLO_CONVOLUTION) {
    Window window = hlo_get(instruction, ATTR_WINDOW).window;
    for (size_t i = 0; i < window.count; i++)
      terms = saturated_product(terms, window.items[i].size);
    if (instruction->opcode == HLO_CONVOLUTION)
      terms *= shape_dim(hlo_operand_shape(instruction, 1),
                         (size_t)hlo_get(instruction, ATTR_DIM_LABELS).conv_dims->kernel.feature);
  }
  return terms;
}

int64_t computation_work(const HloComputation *computation) {
  enum { CHEAP = 2, MEMORY = 6, COSTLY = 24 };
  int64_t total = 0;
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    int64_t each = is_costly_math(instruction)        ? COSTLY
                   : instruction == computation->root ? MEMORY
                                                      : CHEAP;
    // These may be far larger than what is read or written.
    if (instruction->opcode == HLO_PARAMETER || instruction->opcode == HLO_DYNAMIC_UPDATE_SLICE)
      continue;
    int64_t work = saturated_product(result_count(instruction),
                                     saturated_product(each, terms_per_element(instruction)));
    total = work > INT64_MAX / 2 - total ? INT64_MAX / 2 : total + work;
  }
  return total;
}
