// Pooling. Each rule's variant is the rank of its input.
#include "tf2xla/ops/window.h"

// A window over all the axes, since a pool may also run across features.
static Window pool_window(Lowering *op, Value x) {
  int64_t rank = rank_of(x);
  bool from_inputs = op->input_count == 3;
  Ints sizes =
      from_inputs ? ints_input_of_length(op, 1, rank) : ints_attr_of_length(op, "ksize", rank);
  Ints strides =
      from_inputs ? ints_input_of_length(op, 2, rank) : ints_attr_of_length(op, "strides", rank);
  image_axes(op, rank); // Refuses the formats that split the features.
  Ints all = axes_range(op->builder, 0, rank);
  return (Window){padded_window(op, dims_of(x), all, sizes, strides, NO_INTS), all.count};
}

static void lower_max_pool(Lowering *op) {
  Value x = input_of_rank(op, 0, op->rule->variant);
  set_output(op, 0, reduce_window(HLO_MAXIMUM, x, pool_window(op, x)));
}

// How many elements of `x` each window covers, padding aside, in a shape that broadcasts.
static Value window_counts(Value x, Window window) {
  Builder *builder = builder_of(x);
  WindowDimension *padded = window_new(builder, rank_of(x));
  Ints dims = dims_filled(builder, rank_of(x), 1);
  double whole = 1;
  bool is_padded = false;
  for (int64_t axis = 0; axis < rank_of(x); axis++) {
    const WindowDimension *each = &window.items[axis];
    if (each->padding_low || each->padding_high) {
      padded[axis] = *each;
      dims = dims_with(builder, dims, axis, dim(x, axis));
      is_padded = true;
    } else {
      whole *= (double)each->size;
    }
  }
  if (!is_padded) return scalar_like(x, whole);
  return reduce_window(HLO_ADD, full(builder, type_of(x), dims, whole),
                       (Window){padded, dims.count});
}

static void lower_average_pool(Lowering *op) {
  Value x = widen(input_of_rank(op, 0, op->rule->variant));
  Window window = pool_window(op, x);
  Value sums = reduce_window(HLO_ADD, x, window);
  set_output(op, 0, convert(divide(sums, window_counts(x, window)), type_of(input(op, 0))));
}

const LoweringRule pooling_rules[] = {
    {"AvgPool", lower_average_pool, FLOATING, .variant = 4},
    {"AvgPool3D", lower_average_pool, FLOATING, .variant = 5},
    {"MaxPool", lower_max_pool, REAL, .variant = 4},
    {"MaxPool3D", lower_max_pool, FLOATING, .variant = 5},
    {"MaxPoolV2", lower_max_pool, REAL, .variant = 4},
    {0},
};
