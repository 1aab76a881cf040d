// Moves broadcasts, reshapes and transposes down past elementwise work. That work is then done on
// fewer elements, or right behind the product that feeds it, and the moves meet others and cancel.
#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

enum { MOST_OPERANDS = 3 };

static Value sink_broadcasts(Value value) {
  Values operands = operands_of(value);
  for (size_t i = 0; i < operands.count; i++)
    if (as_broadcast(operands.items[i]).source == operands.items[i]) return NULL;
  Ints axes = varying_axes(operands);
  if (ints_product(ints_pick(arena_of(value), dims_of(value), axes)) == element_count(value))
    return NULL;
  Value narrow[MOST_OPERANDS];
  for (size_t i = 0; i < operands.count; i++) narrow[i] = narrowed(operands.items[i], axes);
  Value result = with_operands(value, (Values){narrow, operands.count});
  return broadcast_in_dim(result, dims_of(value), axes);
}

static bool is_same_move(Value a, Value move) {
  return is_plain(a, opcode_of(move)) && ints_equal(axes_of(a), axes_of(move)) &&
         ints_equal(dims_of(operand_of(a, 0)), dims_of(operand_of(move, 0)));
}

// An operand as it would be before `move`, if that costs nothing; else NULL.
static Value moved_back(Value operand, Value move) {
  Value source = operand_of(move, 0);
  if (is_same_move(operand, move)) return operand_of(operand, 0);
  if (opcode_of(move) == HLO_RESHAPE)
    return constant_literal(operand) ? reshape(operand, dims_of(source))
                                     : reshape_broadcast(operand, dims_of(source), 0);
  Ints axes = ints_pick(arena_of(move), axes_of(move), varying_axes(VALUES(operand)));
  if (!ints_ascend(axes)) return NULL;
  return transpose(operand, axes_inverse(builder_of(move), axes_of(move)));
}

static Value sink_move(Value value, Value move) {
  Values operands = operands_of(value);
  for (size_t i = 0; i < operands.count; i++) {
    Value operand = operands.items[i];
    if (!is_same_move(operand, move) && !constant_literal(operand) &&
        as_broadcast(operand).source == operand)
      return NULL;
  }
  Value before[MOST_OPERANDS];
  for (size_t i = 0; i < operands.count; i++)
    if (!(before[i] = moved_back(operands.items[i], move))) return NULL;
  Value result = with_operands(value, (Values){before, operands.count});
  return opcode_of(move) == HLO_RESHAPE ? reshape(result, dims_of(value))
                                        : transpose(result, axes_of(move));
}

static Value sink(Rewriter *rewriter, Value value) {
  (void)rewriter;
  if (!is_elementwise(value) || !element_count(value)) return NULL;
  Values operands = operands_of(value);
  for (size_t i = 0; i < operands.count; i++) {
    Value move = operands.items[i];
    if (!is_plain(move, HLO_RESHAPE) && !is_plain(move, HLO_TRANSPOSE)) continue;
    // A move of a constant or a broadcast is one that this pass has made, or that will not go away.
    Value source = operand_of(move, 0);
    if (opcode_of(source) != HLO_CONSTANT && opcode_of(source) != HLO_BROADCAST)
      return sink_move(value, move);
  }
  return sink_broadcasts(value);
}

const Pass sink_pass = {"sink", "moves put after elementwise work", .simplify = sink,
                        .is_local = true};
