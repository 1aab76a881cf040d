// Ops that see each window whole: patch extraction and greyscale dilation.
#include "tf2xla/ops/nn/taps.h"

// The attrs here are for features-last images, and the window leaves the batch and features be.
static Window spatial_window(Lowering *op, Value x, Ints sizes) {
  Builder *builder = op->builder;
  ImageAxes axes = image_axes(op, rank_of(x));
  Ints strides = spatial_items(op, axes, ints_attr(op, "strides"), "attr \"strides\"");
  Ints rates = spatial_attr(op, axes, "rates");
  WindowDimension *spatial = padded_window(op, dims_of(x), axes.spatial, sizes, strides, rates);
  WindowDimension *window = window_new(builder, axes.rank);
  for (size_t i = 0; i < axes.spatial.count; i++) window[axes.spatial.items[i]] = spatial[i];
  return (Window){window, (size_t)axes.rank};
}

// The variant is the rank.
static void lower_patches(Lowering *op) {
  Builder *builder = op->builder;
  Value x = input_of_rank(op, 0, op->rule->variant);
  Ints sizes =
      spatial_items(op, image_axes(op, rank_of(x)), ints_attr(op, "ksizes"), "attr \"ksizes\"");
  Value taps = window_taps(x, scalar_like(x, 0), spatial_window(op, x, sizes));
  int64_t depth = size_multiply(builder, dim(taps, -2), dim(taps, -1));
  Ints dims = dims_insert(builder, dims_slice(builder, dims_of(taps), 0, -2), -1, depth);
  set_output(op, 0, reshape(swap_axes(taps, -2, -1), dims));
}

typedef struct {
  Value x, filter;
  Window window;
  Value sums; // Each tap plus its weight. Those that are padding or NaN lose to all others.
} Dilation;

static Dilation dilation_of(Lowering *op) {
  Builder *builder = op->builder;
  Value x = input_of_rank(op, 0, 4), filter = input_of_rank(op, 1, 3);
  require(op, dim(filter, 2) == dim(x, 3), "the filter %s does not fit the features of %s",
          shape_text(filter), shape_text(x));
  Window window = spatial_window(op, x, dims_of(filter));
  Value taps = window_taps(x, scalar_like(x, 0), window);
  Value sums = add(taps, swap_axes(reshape(filter, INTS(dim(taps, -1), dim(x, 3))), 0, 1));
  Value image = full(builder, TYPE_PRED, INTS(1, dim(x, 1), dim(x, 2), 1), 1);
  Value inside = window_taps(image, scalar_like(image, 0), window);
  Value least = lowest_finite_value(builder, type_of(x));
  return (Dilation){x, filter, window, choose(bit_and(inside, greater(sums, least)), sums, least)};
}

static void lower_dilation(Lowering *op) {
  set_output(op, 0, reduce(HLO_MAXIMUM, dilation_of(op).sums, INTS(4)));
}

static Value incoming_gradient(Lowering *op, const Dilation *dilation) {
  return widen(input_of_dims(op, 2, dims_slice(op->builder, dims_of(dilation->sums), 0, -1)));
}

// `dy` at the first greatest tap of each window, and zero at the rest.
static Value tap_gradients(Lowering *op, Value sums, Value dy) {
  Value index = iota(op->builder, TYPE_S64, dims_of(sums), 4);
  Value is_greatest = equal(sums, reduce_keeping(HLO_MAXIMUM, sums, INTS(4)));
  Value candidates = choose(is_greatest, index, highest_value(op->builder, TYPE_S64));
  Value is_first = equal(index, reduce_keeping(HLO_MINIMUM, candidates, INTS(4)));
  return choose(is_first, expand_dims(dy, -1), scalar_like(dy, 0));
}

// Adds each window's element to the pixel that is nearest to where the window starts.
static Value sum_at_starts(Value dy, const Dilation *dilation) {
  Builder *builder = builder_of(dy);
  for (int64_t axis = 1; axis <= 2; axis++) {
    const WindowDimension *window = &dilation->window.items[axis];
    Value starts = multiply(iota(builder, TYPE_S64, INTS(dim(dy, axis)), 0),
                            scalar_int(builder, TYPE_S64, window->stride));
    starts = subtract(starts, scalar_int(builder, TYPE_S64, window->padding_low));
    dy = sum_taps(dy, axis, maximum(starts, scalar_like(starts, 0)), dim(dilation->x, axis));
  }
  return dy;
}

// A window in which no tap wins gives its gradient to its start.
static void lower_dilation_input_gradient(Lowering *op) {
  Dilation dilation = dilation_of(op);
  Value dy = incoming_gradient(op, &dilation), zero = scalar_like(dy, 0);
  Value least = lowest_finite_value(op->builder, type_of(dilation.x));
  Value has_winner = greater(reduce(HLO_MAXIMUM, dilation.sums, INTS(4)), least);
  Value taps = tap_gradients(op, dilation.sums, choose(has_winner, dy, zero));
  Value dx = sum_window_taps(taps, dims_of(dilation.x), dilation.window);
  dx = add(dx, sum_at_starts(choose(has_winner, zero, dy), &dilation));
  set_output(op, 0, convert(dx, type_of(dilation.x)));
}

static void lower_dilation_filter_gradient(Lowering *op) {
  Dilation dilation = dilation_of(op);
  Value sums = reduce(HLO_ADD, tap_gradients(op, dilation.sums, incoming_gradient(op, &dilation)),
                      INTS(0, 1, 2));
  set_output(
      op, 0,
      convert(reshape(swap_axes(sums, 0, 1), dims_of(dilation.filter)), type_of(dilation.x)));
}

const LoweringRule patches_rules[] = {
    {"Dilation2D", lower_dilation, REAL},
    {"Dilation2DBackpropFilter", lower_dilation_filter_gradient, REAL},
    {"Dilation2DBackpropInput", lower_dilation_input_gradient, REAL},
    {"ExtractImagePatches", lower_patches, NUMERIC | BOOLEAN, .variant = 4},
    {"ExtractVolumePatches", lower_patches, REAL, .variant = 5},
    {0},
};
