// Computes weights that are stored in a narrower type. Folding leaves them, since they grow; but a
// product packs constant weights once, where it would convert and pack others in every call.
#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

enum {
  MOST_STEPS = 32, // Instructions between the constants and the weights.
  MOST_GROWTH = 4, // From a byte an element to a float.
};

static bool only_moves_or_converts(HloOpcode opcode) {
  return hlo_opcode_is(opcode, OPCODE_ELEMENTWISE) || opcode == HLO_RESHAPE ||
         opcode == HLO_TRANSPOSE || opcode == HLO_BROADCAST;
}

// The bytes of the largest constant that `x` is computed from; -1 if not from constants alone.
static int64_t stored_bytes(const HloInstruction *x, int *steps_left) {
  if (x->opcode == HLO_CONSTANT) return shape_byte_size(x->shape);
  if (!only_moves_or_converts(x->opcode) || --*steps_left < 0) return -1;
  int64_t most = 0;
  for (size_t i = 0; i < x->operand_count; i++) {
    int64_t bytes = stored_bytes(x->operands[i], steps_left);
    if (bytes < 0) return -1;
    most = size_max(most, bytes);
  }
  return most;
}

static bool is_stored_narrow(const HloInstruction *x) {
  int steps_left = MOST_STEPS;
  if (x->shape->type != TYPE_F32 || x->opcode == HLO_CONSTANT || x->opcode == HLO_BROADCAST)
    return false;
  int64_t stored = stored_bytes(x, &steps_left);
  return stored > 0 && shape_byte_size(x->shape) / MOST_GROWTH <= stored;
}

// A tuple is how weights enter a loop.
static bool takes_narrow_weights(const HloInstruction *old) {
  if (old->opcode != HLO_DOT && old->opcode != HLO_CONVOLUTION && old->opcode != HLO_TUPLE)
    return false;
  for (size_t i = 0; i < old->operand_count; i++)
    if (is_stored_narrow(old->operands[i])) return true;
  return false;
}

static Value widen_weights(Rewriter *rewriter, Value user) {
  Values old = operands_of(user);
  Value *operands = NEW_ARRAY(rewriter->scratch, Value, old.count);
  bool has_changed = false;
  for (size_t i = 0; i < old.count; i++) {
    void **widened = rewrite_memo(rewriter, old.items[i]); // Several users share one result.
    if (!*widened && is_stored_narrow(instruction_of(old.items[i])))
      *widened = evaluate(old.items[i]);
    operands[i] = *widened ? *widened : old.items[i];
    has_changed |= *widened != NULL;
  }
  return has_changed ? with_operands(user, (Values){operands, old.count}) : NULL;
}

const Pass dequantize_pass = {"dequantize", "weights converted", takes_narrow_weights,
                              .simplify = widen_weights, .waits = true};
