// Ops that add a border to a tensor, and the gradient of the mirrored kind.
#include "tf2xla/ops/array/padding.h"

static void lower_pad(Lowering *op) {
  Value x = input(op, 0);
  Edges edges = edges_input(op, 1, rank_of(x));
  Value filler = op->input_count > 2 ? input_of_rank(op, 2, 0) : scalar_like(x, 0);
  set_output(op, 0, pad(x, filler, edges.low, edges.high, NO_INTS));
}

// The borders of one axis, and the size between them.
typedef struct {
  int64_t axis, low, high, size;
  int64_t skipped; // 1 if the outermost element is the mirror, and so does not show in it.
} Mirror;

static Value mirror_image(Value x, int64_t axis, int64_t start, int64_t count) {
  return reverse(slice_axis(x, axis, start, start + count), INTS(axis));
}

static Value add_borders(Value x, Mirror mirror) {
  Value low = mirror_image(x, mirror.axis, mirror.skipped, mirror.low);
  Value high =
      mirror_image(x, mirror.axis, mirror.size - mirror.skipped - mirror.high, mirror.high);
  return concatenate(VALUES(low, x, high), mirror.axis);
}

// Adds each border to the elements that it is the image of.
static Value fold_borders(Value x, Mirror mirror) {
  int64_t axis = mirror.axis, end = mirror.low + mirror.size, span = mirror.size - mirror.skipped;
  Value sum = slice_axis(x, axis, mirror.low, end), zero = scalar_like(x, 0);
  Value low = mirror_image(x, axis, 0, mirror.low), high = mirror_image(x, axis, end, mirror.high);
  if (mirror.low) sum = add(sum, pad_axis(low, zero, axis, mirror.skipped, span - mirror.low));
  if (mirror.high) sum = add(sum, pad_axis(high, zero, axis, span - mirror.high, mirror.skipped));
  return sum;
}

enum { FORWARD, GRADIENT };

static Value mirror_axes(Lowering *op, Value x, size_t paddings_index, bool is_gradient) {
  Edges edges = edges_input(op, paddings_index, rank_of(x));
  int64_t skipped = choice_attr(op, "mode", "SYMMETRIC|REFLECT");
  for (int64_t axis = 0; axis < rank_of(x); axis++) {
    Mirror mirror = {axis, edges.low.items[axis], edges.high.items[axis], dim(x, axis), skipped};
    if (!mirror.low && !mirror.high) continue;
    if (is_gradient) mirror.size -= size_add(op->builder, mirror.low, mirror.high);
    require(op, mirror.low <= mirror.size - skipped && mirror.high <= mirror.size - skipped,
            "the paddings of axis %lld are too wide to mirror", (long long)axis);
    x = is_gradient ? fold_borders(x, mirror) : add_borders(x, mirror);
  }
  return x;
}

Value mirror_pad(Lowering *op, Value x, size_t paddings_index) {
  return mirror_axes(op, x, paddings_index, false);
}

static void lower_mirror_pad(Lowering *op) {
  set_output(op, 0, mirror_axes(op, input(op, 0), 1, op->rule->variant == GRADIENT));
}

const LoweringRule padding_rules[] = {
    {"MirrorPad", lower_mirror_pad, .variant = FORWARD},
    {"MirrorPadGrad", lower_mirror_pad, NUMERIC, .variant = GRADIENT},
    {"Pad", lower_pad},
    {"PadV2", lower_pad},
    {0},
};
