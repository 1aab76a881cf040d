// Takes a pad into the window that slides over it, where the window's own padding does as well.
#include "hlo/build/reduction.h"
#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

// The same window over `x`, with the edges of `padded`. `axes` has the operand's axis for each
// dimension of the window. Negative padding stays outside, since XLA's CPU back end misreads it.
static Value absorb_pad(Value value, Value padded, Value x, Ints axes) {
  Window old = window_of(value);
  WindowDimension *window = arena_copy(arena_of(value), old.items, old.count * sizeof *window);
  for (size_t axis = 0; axis < dims_of(padded).count; axis++) {
    PaddingDimension edge = edges_of(padded)[axis];
    if (!edge.low && !edge.high && !edge.interior) continue;
    int64_t at = ints_find(axes, (int64_t)axis);
    if (at < 0 || edge.low < 0 || edge.high < 0 || edge.interior) return NULL;
    if (window[at].base_dilation != 1 || window[at].padding_low < 0 || window[at].padding_high < 0)
      return NULL;
    window[at].padding_low += edge.low;
    window[at].padding_high += edge.high;
  }
  Value result = value_start_like(value, VALUES(x, operand_of(value, 1)), shape_of(value));
  hlo_set_window(instruction_of(result), (Window){window, old.count});
  return value_finish(result);
}

// A window may skip its padding or apply the initial value to it, so that must make no difference.
static bool is_unmoved_by_initial(const Rewriter *rewriter, Value value) {
  HloOpcode opcode = reducer_opcode(instruction_of(value)->callees[0]);
  if (opcode == HLO_ADD) return is_all(operand_of(value, 1), 0) && !rewriter->strict_math;
  return opcode == HLO_MAXIMUM || opcode == HLO_MINIMUM || opcode == HLO_AND || opcode == HLO_OR;
}

// For select(x != x, c, x), which a pooling that ignores NaNs starts with, x; else the value
// itself.
static Value before_nan_filter(Value value) {
  if (!is_plain(value, HLO_SELECT) || !splat_literal(operand_of(value, 1))) return value;
  Value test = operand_of(value, 0), x = operand_of(value, 2);
  bool finds_nan = is_plain(test, HLO_COMPARE) && operand_of(test, 0) == x &&
                   operand_of(test, 1) == x &&
                   hlo_int(instruction_of(test), ATTR_DIRECTION) == COMPARE_NE &&
                   hlo_comparison_type(instruction_of(test)) == COMPARE_FLOAT;
  return finds_nan ? x : value;
}

static bool always_reaches_past_pad(Value value, Value padded) {
  const PaddingDimension *edges = edges_of(padded);
  Window window = window_of(value);
  for (size_t i = 0; i < window.count; i++) {
    WindowDimension own = window.items[i];
    if (own.window_dilation != 1 || edges[i].low + own.padding_low >= own.size ||
        edges[i].high + own.padding_high >= own.size)
      return false;
  }
  return true;
}

// Zeros around the output of a Relu never win a maximum. They would where a window holds nothing
// else but NaNs that are filtered out, so with strict math the filter keeps its pad.
static Value pool_without_floor(const Rewriter *rewriter, Value value) {
  Value filtered = operand_of(value, 0);
  Value padded = rewriter->strict_math ? filtered : before_nan_filter(filtered);
  if (!is_plain(padded, HLO_PAD) ||
      reducer_opcode(instruction_of(value)->callees[0]) != HLO_MAXIMUM)
    return NULL;
  Value x = operand_of(padded, 0);
  if (!is_plain(x, HLO_MAXIMUM) || !always_reaches_past_pad(value, padded)) return NULL;
  if (!is_same(as_broadcast(operand_of(x, 1)).source, operand_of(padded, 1))) return NULL;
  if (filtered != padded)
    x = choose(is_nan(x), reshape(as_broadcast(operand_of(filtered, 1)).source, NO_INTS), x);
  return absorb_pad(value, padded, x, axes_range(rewriter->builder, 0, rank_of(x)));
}

static Value pad_into_window(Rewriter *rewriter, Value value) {
  HloOpcode opcode = opcode_of(value);
  if (opcode != HLO_CONVOLUTION && opcode != HLO_REDUCE_WINDOW) return NULL;
  if (operands_of(value).count != 2) return NULL;
  Value padded = operand_of(value, 0);
  Value pooled = opcode == HLO_REDUCE_WINDOW ? pool_without_floor(rewriter, value) : NULL;
  if (pooled || !is_plain(padded, HLO_PAD)) return pooled;
  Value filler = operand_of(padded, 1);
  if (opcode == HLO_REDUCE_WINDOW) {
    if (!is_same(filler, operand_of(value, 1)) || !is_unmoved_by_initial(rewriter, value))
      return NULL;
    return absorb_pad(value, padded, operand_of(padded, 0),
                      axes_range(rewriter->builder, 0, rank_of(padded)));
  }
  // Zero times an infinite weight is a NaN, which padding that is skipped does not give.
  if (!is_all(filler, 0) || (rewriter->strict_math && has_kind(filler, KIND_FLOAT))) return NULL;
  return absorb_pad(value, padded, operand_of(padded, 0), conv_dims_of(value)->input.spatial);
}

const Pass windows_pass = {"windows", "pads taken into windows", .simplify = pad_into_window,
                           .is_local = true};
