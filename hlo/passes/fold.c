// Computes instructions whose operands are constant, unless the result would take more room than
// they do. So a broadcast stays one, and a quantised weight keeps its conversion.
#include "hlo/analysis/loops.h"
#include "hlo/build/scope.h"
#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

enum {
  FREE_BYTES = 1 << 10,     // A result this small is always kept,
  VECTOR_BYTES = 16 << 10,  // and one this small if it is no larger than an operand.
  EXPANDED_BYTES = 1 << 20, // A broadcast that is written out to be read, if the result is smaller.
  LOOP_BYTES = 16 << 20,    // All that the iterations of a loop compute together.
  FEW_SLICES = 4,
  INSTRUCTION_BYTES = 256, // What running an instruction costs besides its result.
};

typedef struct {
  int64_t freed;    // The operands' bytes, each shared out among its users.
  int64_t largest;  // Of those that are stored.
  int64_t expanded; // The most that one takes when it is written out.
} Operands;

static bool measure(Value value, Operands *operands) {
  if (is_plain(value, HLO_TUPLE)) {
    for (size_t i = 0; i < operands_of(value).count; i++)
      if (!measure(operand_of(value, i), operands)) return false;
    return true;
  }
  const Literal *literal = fixed_literal(value);
  if (!literal && !is_plain(value, HLO_IOTA)) return false;
  if (opcode_of(value) != HLO_CONSTANT)
    operands->expanded = size_max(operands->expanded, byte_size(value));
  int64_t stored = literal ? (int64_t)literal_byte_size(literal) : 0;
  operands->largest = size_max(operands->largest, stored);
  if (opcode_of(value) == HLO_CONSTANT) operands->freed += stored / size_max(value->user_count, 1);
  return true;
}

static bool is_short_loop(Value loop) {
  int64_t count = hlo_trip_count(instruction_of(loop)), bytes = INSTRUCTION_BYTES;
  const HloComputation *body = instruction_of(loop)->callees[WHILE_BODY];
  for (size_t i = 0; count >= 0 && i < body->instructions.count; i++) {
    const HloInstruction *inner = body->instructions.items[i];
    int64_t size = shape_byte_size(inner->shape);
    if (inner->opcode == HLO_WHILE || inner->opcode == HLO_CALL || size < 0 || size > LOOP_BYTES)
      return false;
    bytes += INSTRUCTION_BYTES + size;
  }
  return count >= 0 && count <= LOOP_BYTES / bytes;
}

static bool holds_only_arrays(const Shape *shape) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (!holds_only_arrays(shape->elements[i])) return false;
  return shape_is_tuple(shape) || shape_is_array(shape);
}

// Some opcodes are the compact form of a constant already, and some are there to be left alone.
static bool is_foldable(Value value) {
  switch (opcode_of(value)) {
  case HLO_BROADCAST:
  case HLO_TUPLE:
  case HLO_CALL:
  case HLO_FUSION:
  case HLO_CONDITIONAL:
  case HLO_CUSTOM_CALL:
  case HLO_OPT_BARRIER:
  case HLO_DOMAIN: return false;
  default: return operands_of(value).count && !hlo_opcode_is(opcode_of(value), OPCODE_COLLECTIVE);
  }
}

static Value fold_instruction(Rewriter *rewriter, Value value) {
  Builder *builder = rewriter->builder;
  const Literal *literal = constant_literal(value);
  if (literal)
    return literal->count > 1 && literal_is_splat(literal) ? constant(builder, literal) : NULL;
  if (!is_foldable(value)) return NULL;
  if (opcode_of(value) == HLO_RESHAPE && (literal = constant_literal(operand_of(value, 0))))
    return constant(builder, literal_view(builder->arena, shape_of(value), literal->data));
  Operands operands = {0};
  for (size_t i = 0; i < operands_of(value).count; i++)
    if (!measure(operand_of(value, i), &operands)) return NULL;
  int64_t size = byte_size(value);
  int64_t room =
      size_max(FREE_BYTES, size_max(operands.freed, size_min(operands.largest, VECTOR_BYTES)));
  // The few slices that weights are cut into need not be of one size.
  if (opcode_of(value) == HLO_SLICE) room = size_max(room, FEW_SLICES * operands.freed);
  if (size < 0 || size > room || operands.expanded > size_max(EXPANDED_BYTES, size)) return NULL;
  if (opcode_of(value) == HLO_WHILE && !is_short_loop(value)) return NULL;
  return holds_only_arrays(shape_of(value)) ? evaluate(value) : NULL;
}

const Pass fold_pass = {"fold", "constants folded", .simplify = fold_instruction, .is_local = true};
