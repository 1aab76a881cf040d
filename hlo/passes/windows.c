// Takes a pad into the window that slides over it, where the window's own padding has that value.
#include "hlo/build/reduction.h"
#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

// `axes` has the operand's axis for each dimension of the window. Negative padding stays outside,
// since XLA's CPU back end misreads it.
static Value absorb_pad(Value value, Ints axes) {
  Value padded = operand_of(value, 0);
  Padding padding = hlo_get(instruction_of(padded), ATTR_PADDING).padding;
  Window old = hlo_get(instruction_of(value), ATTR_WINDOW).window;
  WindowDimension *window = arena_copy(arena_of(value), old.items, old.count * sizeof *window);
  for (size_t axis = 0; axis < padding.count; axis++) {
    PaddingDimension edge = padding.items[axis];
    if (!edge.low && !edge.high && !edge.interior) continue;
    int64_t at = ints_find(axes, (int64_t)axis);
    if (at < 0 || edge.low < 0 || edge.high < 0 || edge.interior) return NULL;
    if (window[at].base_dilation != 1 || window[at].padding_low < 0 || window[at].padding_high < 0)
      return NULL;
    window[at].padding_low += edge.low;
    window[at].padding_high += edge.high;
  }
  Value result =
      value_start_like(value, VALUES(operand_of(padded, 0), operand_of(value, 1)), shape_of(value));
  hlo_set_window(instruction_of(result), (Window){window, old.count});
  return value_finish(result);
}

// A window may skip its padding or apply the initial value to it, so that must make no difference.
static bool is_unmoved_by_initial(const Rewriter *rewriter, Value value) {
  HloOpcode opcode = reducer_opcode(instruction_of(value)->callees[0]);
  if (opcode == HLO_ADD) return is_all(operand_of(value, 1), 0) && !rewriter->strict_math;
  return opcode == HLO_MAXIMUM || opcode == HLO_MINIMUM || opcode == HLO_AND || opcode == HLO_OR;
}

static Value pad_into_window(Rewriter *rewriter, Value value) {
  HloOpcode opcode = opcode_of(value);
  if (opcode != HLO_CONVOLUTION && opcode != HLO_REDUCE_WINDOW) return NULL;
  Value padded = operand_of(value, 0);
  if (!is_plain(padded, HLO_PAD) || operands_of(value).count != 2) return NULL;
  Value filler = operand_of(padded, 1);
  if (opcode == HLO_REDUCE_WINDOW) {
    if (!is_same(filler, operand_of(value, 1)) || !is_unmoved_by_initial(rewriter, value))
      return NULL;
    return absorb_pad(value, axes_range(rewriter->builder, 0, rank_of(padded)));
  }
  // Zero times an infinite weight is a NaN, which padding that is skipped does not give.
  if (!is_all(filler, 0) || (rewriter->strict_math && has_kind(filler, KIND_FLOAT))) return NULL;
  return absorb_pad(value,
                    hlo_get(instruction_of(value), ATTR_DIM_LABELS).conv_dims->input.spatial);
}

const Pass windows_pass = {"windows", "pads taken into windows", .simplify = pad_into_window,
                           .is_local = true};
