// Ops that crop, resize or slide a window over the axes of images and signals.
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/bounded/bounded.h"
#include "tf2xla/ops/image/resize.h"
#include "tf2xla/ops/math/formula.h"
#include "tf2xla/ops/nn/window.h"

static void lower_crop(Lowering *op) {
  Bounded boxes = bounded_input(op, 1), images = bounded_input(op, 2);
  require_static_axes(op, 0, axes_range(op->builder, 1, rank_of(input(op, 0))));
  require_static_axes(op, 1, axes_range(op->builder, 1, rank_of(boxes.data)));
  agree_on_leading_axes(&boxes, &images, 1);
  replace_input(op, 1, bounded_fill_all(boxes, scalar_like(boxes.data, 0)));
  replace_input(op, 2, images.data);
  run_own_rule(op);
  size_output(op, 0, (Extents){(Extent[]){extent_of(boxes, 0)}, 1, 1});
}

// Its first input is the shape of its result.
static void lower_transposed_convolution(Lowering *op) {
  Extents extents = extents_input(op, 0);
  Bounded x = bounded_input(op, 2);
  require_static_axes(op, 2, axes_range(op->builder, 1, rank_of(x.data)));
  for (size_t axis = 1; axis < extents.count; axis++)
    require(op, !extents.items[axis].size, "only the batch of its result may vary in size");
  if (extents.count == dims_of(x.data).count && extents.count &&
      (extents.items[0].size || x.sizes)) {
    extents.items[0] = extent_agreed(extents.items[0], extent_of(x, 0));
    x = bounded_with(x, 0, extents.items[0]);
  }
  replace_input(op, 0, constant_ints(op->builder, TYPE_S32, extents_bounds(op->builder, extents)));
  replace_input(op, 2, x.data);
  run_own_rule(op);
  size_output(op, 0, (Extents){(Extent[]){extent_of(x, 0)}, 1, 1});
}

// How far SAME pads the start of an axis depends on its size. The op's own rule pads least for a
// bound that is a multiple of the stride, so the elements are moved along by what that lacks.
static Bounded with_same_start(Bounded x, int64_t axis, WindowDimension window, Value filler) {
  Builder *builder = builder_of(filler);
  Value size = x.sizes[axis], stride = int_like(size, window.stride), zero = int_like(size, 0);
  int64_t span = window_extent(builder, &window);
  Value spare = subtract(multiply(index_divide_up(size, window.stride), stride), size);
  Value low =
      divide(maximum(add(spare, int_like(size, span - window.stride)), zero), int_like(size, 2));
  Value shift = subtract(low, int_like(size, size_max(span - window.stride, 0) / 2));
  return bounded_pad_axis(x, filler, axis, shift,
                          (Extent){(dim(x.data, axis) / window.stride + 2) * window.stride});
}

enum { CONVOLVES, TAKES_MAXIMUM, AVERAGES };

static Value own_result_for(Lowering *op, Value x) {
  replace_input(op, 0, x);
  run_own_rule(op);
  return op->outputs[0].tensor;
}

// Where a window reaches past the size, an average counts the padding. That of ones says by how
// much.
static void lower_windowed(Lowering *op) {
  Bounded x = bounded_input(op, 0), ones = {full_like(x.data, 1), x.sizes};
  bool counts_padding = false;
  ImageAxes axes = image_axes(op, rank_of(input_of_least_rank(op, 0, 3)));
  require_static_axes(op, 0, INTS(axes.feature));
  Extents extents = extents_of(x);
  int64_t kind = op->bounded->variant;
  Value filler =
      kind == TAKES_MAXIMUM ? lowest_value(op->builder, type_of(x.data)) : scalar_like(x.data, 0);
  for (size_t i = 0; i < axes.spatial.count; i++) {
    int64_t axis = axes.spatial.items[i];
    if (!is_bounded_on(x, axis)) continue;
    Ints sizes = kind == CONVOLVES
                     ? dims_slice(op->builder, dims_of(input_of_rank(op, 1, axes.rank)), 0, -2)
                     : spatial_attr(op, axes, "ksize");
    WindowDimension window =
        padded_window(op, dims_of(x.data), axes.spatial, sizes, spatial_attr(op, axes, "strides"),
                      spatial_attr(op, axes, "dilations"))[i];
    bool is_same = choice_attr(op, "padding", "VALID|SAME|EXPLICIT") == PADDING_SAME;
    int64_t lost = is_same ? 0
                           : window_extent(op->builder, &window) - 1 - window.padding_low -
                                 window.padding_high;
    Value size = x.sizes[axis],
          starts = index_max(index_subtract(size, int_like(size, lost)), int_like(size, 0));
    extents.items[axis] = extent_within(index_divide_up(starts, window.stride),
                                        window_placings(op->builder, &window, dim(x.data, axis)));
    counts_padding |= is_same && kind == AVERAGES;
    if (!is_same || window.stride == 1) continue;
    x = with_same_start(x, axis, window, filler);
    ones = with_same_start(ones, axis, window, filler);
  }
  Value result = own_result_for(op, bounded_fill_all(x, filler));
  if (counts_padding)
    set_output(op, 0, divide(result, own_result_for(op, bounded_fill_all(ones, filler))));
  size_output(op, 0, extents);
}

static void lower_spectrogram(Lowering *op) {
  Bounded samples = ranked_input(op, 0, 2);
  Value frames = own_result_for(op, samples.data), size = size_of(samples, 0);
  Value starts = index_subtract(size, int_like(size, int_attr(op, "window_size") - 1));
  Value count = index_divide_up(index_max(starts, int_like(size, 0)), int_attr(op, "stride"));
  size_output(
      op, 0, (Extents){(Extent[]){extent_of(samples, 1), extent_within(count, dim(frames, 1))}, 2});
}

// The positions that image/sampling.c tabulates for sizes that are known, in the same precision.
static Value resized_axis(Lowering *op, Bounded x, int64_t axis, Extent to, bool is_linear) {
  bool aligns = bool_attr(op, "align_corners");
  double half = bool_attr(op, "half_pixel_centers") ? 0.5 : 0;
  require(op, !aligns || half == 0,
          "attrs \"align_corners\" and \"half_pixel_centers\" cannot both be true");
  Value from = size_of(x, axis), count = extent_value(op->builder, to), last = plus(from, -1);
  Value ends = aligns ? convert(is_above(count, 1), TYPE_S32) : int_like(count, 0);
  Value step = exact_divide(convert(subtract(from, ends), TYPE_F32),
                            convert(subtract(count, ends), TYPE_F32));
  Value position = multiply(plus(iota(op->builder, TYPE_F32, INTS(to.bound), 0), half), step);
  if (is_linear) position = plus(position, -half);
  Value whole = aligns && !is_linear ? round_away_from_zero(position) : round_down(position);
  Value below = gather_along(x.data, minimum(convert(whole, TYPE_S32), last), axis, 0);
  if (!is_linear) return below;
  Value above = gather_along(x.data, minimum(convert(round_up(position), TYPE_S32), last), axis, 0);
  Value fraction = convert(subtract(position, whole), type_of(below));
  return interpolate(below, above, broadcast_in_dim(fraction, dims_of(below), INTS(axis)));
}

static void lower_resize(Lowering *op) {
  Bounded x = ranked_input(op, 0, 4);
  if (!is_bounded_on(x, 1) && !is_bounded_on(x, 2) && is_constant(input(op, 1))) {
    own_result_for(op, x.data);
    size_output(op, 0, extents_of(x));
    return;
  }
  input_of_dims(op, 1, INTS(2));
  Extents size = extents_input(op, 1);
  x.data = convert(x.data, output_type(op, 0));
  for (int64_t axis = 2; axis > 0; axis--) {
    Extent to = size.items[axis - 1];
    x.data = resized_axis(op, x, axis, to, op->bounded->variant);
    x = bounded_with(x, axis, to);
  }
  set_bounded_output(op, 0, x);
}

const BoundedRule bounded_spatial_rules[] = {
    {"CropAndResize", lower_crop, INPUT(0) | INPUT(1) | INPUT(2)},
    {"Conv2D Conv3D DepthwiseConv2dNative", lower_windowed, INPUT(0), .variant = CONVOLVES},
    {"Conv2DBackpropInput", lower_transposed_convolution, INPUT(2), INPUT(0)},
    {"MaxPool MaxPool3D", lower_windowed, INPUT(0), .variant = TAKES_MAXIMUM},
    {"AvgPool AvgPool3D", lower_windowed, INPUT(0), .variant = AVERAGES},
    {"AudioSpectrogram", lower_spectrogram, INPUT(0)},
    {"ResizeBilinear", lower_resize, INPUT(0), INPUT(1), .variant = true},
    {"ResizeNearestNeighbor", lower_resize, INPUT(0), INPUT(1)},
    {0},
};
