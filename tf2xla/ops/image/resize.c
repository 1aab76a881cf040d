// Resizing and its gradients, an axis at a time. Images are [batch, height, width, channels].
#include "tf2xla/ops/image/resize.h"

#include "tf2xla/ops/image/sampling.h"
#include "tf2xla/ops/nn/taps.h"

enum { HEIGHT = 1, WIDTH };

// A rule's variant.
typedef enum { NEAREST, LINEAR, CUBIC, AREA, FILTERED } Method;

Ints image_size_input(Lowering *op, size_t index) {
  Ints size = ints_input_of_length(op, index, 2);
  require(op, size.items[0] > 0 && size.items[1] > 0, "%s is %s, but should be positive",
          input_name(op, index), dims_text(op->builder, size));
  return size;
}

static bool flag_attr(Lowering *op, const char *name) {
  return has_attr(op, name) && bool_attr(op, name);
}

// An item of an input that has one for the height and one for the width.
static float axis_parameter(Lowering *op, size_t index, int64_t axis) {
  input_of_dims(op, index, INTS(2));
  return (float)literal_double(constant_input(op, index), (size_t)(axis - HEIGHT));
}

static Sampling sampling_of(Lowering *op, Method method, int64_t axis, int64_t from, int64_t to) {
  static Sampling (*const samplers[])(Lowering *, AxisResize) = {[NEAREST] = sample_nearest,
                                                                 [LINEAR] = sample_linear,
                                                                 [CUBIC] = sample_cubic,
                                                                 [AREA] = sample_area};
  AxisResize resize = {from, to,
                       flag_attr(op, "align_corners") || flag_attr(op, "resize_align_corners"),
                       flag_attr(op, "half_pixel_centers")};
  require(op, from > 0 && to > 0, "it cannot resize an image that has no pixels");
  require(op, !(resize.align_corners && resize.half_pixel_centers),
          "attrs \"align_corners\" and \"half_pixel_centers\" cannot both be true");
  if (method != FILTERED) return samplers[method](op, resize);
  return sample_filtered(op, resize, axis_parameter(op, 2, axis), axis_parameter(op, 3, axis));
}

static Ints all_indices(const Sampling *sampling) {
  return (Ints){sampling->indices, (size_t)(sampling->axis.to * sampling->width)};
}

static Value index_table(Builder *builder, const Sampling *sampling) {
  return reshape(constant_ints(builder, TYPE_S32, all_indices(sampling)),
                 INTS(sampling->axis.to, sampling->width));
}

// Multiplies taps, or a value that each tap shares, by their weights.
static Value weighted(Value taps, int64_t axis, const Sampling *sampling) {
  Builder *builder = builder_of(taps);
  Value table = constant_doubles(builder, type_of(taps), INTS(sampling->axis.to, sampling->width),
                                 sampling->weights);
  return multiply(taps,
                  broadcast_in_dim(table, dims_with(builder, dims_of(taps), -1, sampling->width),
                                   INTS(axis, 4)));
}

static Value repeat_each(Value x, int64_t axis, int64_t times) {
  Builder *builder = builder_of(x);
  if (times == 1) return x;
  Ints spread = dims_insert(builder, dims_of(x), axis + 1, times);
  Value repeated =
      broadcast_in_dim(x, spread, axes_except(builder, length_of(spread), INTS(axis + 1)));
  return reshape(repeated, dims_with(builder, dims_of(x), axis, dim(x, axis) * times));
}

// Each new pixel's tap of this number. Enlarging by a whole factor mostly needs no table.
static Value read_column(Value x, int64_t axis, const Sampling *sampling, int64_t tap) {
  Builder *builder = builder_of(x);
  IntVec indices = {0};
  int64_t times = sampling->axis.to / sampling->axis.from;
  bool repeats = sampling->axis.to % sampling->axis.from == 0;
  for (int64_t pixel = 0; pixel < sampling->axis.to; pixel++) {
    vec_push(builder->arena, &indices, sampling->indices[pixel * sampling->width + tap]);
    repeats = repeats && indices.items[pixel] == pixel / times;
  }
  if (repeats) return repeat_each(x, axis, times);
  return read_taps(x, axis, constant_ints(builder, TYPE_S32, INTS_OF(indices)));
}

static Value interpolate_axis(Value x, int64_t axis, const Sampling *sampling) {
  Builder *builder = builder_of(x);
  int64_t size = sampling->axis.to;
  double *fractions = NEW_ARRAY(builder->arena, double, (size_t)size);
  for (int64_t pixel = 0; pixel < size; pixel++)
    fractions[pixel] = sampling->weights[2 * pixel + 1];
  Value below = read_column(x, axis, sampling, 0), above = read_column(x, axis, sampling, 1);
  Value table = constant_doubles(builder, type_of(x), INTS(size), fractions);
  return interpolate(below, above, broadcast_in_dim(table, dims_of(below), INTS(axis)));
}

static Value resize_axis(Value x, Method method, int64_t axis, const Sampling *sampling) {
  if (method == NEAREST) return read_column(x, axis, sampling, 0);
  if (method == LINEAR) return interpolate_axis(x, axis, sampling);
  if (ints_contain(all_indices(sampling), dim(x, axis)))
    x = pad_axis(x, scalar_like(x, 0), axis, 0, 1);
  Value taps = read_taps(x, axis, index_table(builder_of(x), sampling));
  return reduce(HLO_ADD, weighted(taps, axis, sampling), INTS(4));
}

static Value resize(Lowering *op, Value x, Method method, Ints size) {
  Value y = x;
  for (int64_t axis = WIDTH; axis >= HEIGHT; axis--) {
    Sampling sampling = sampling_of(op, method, axis, dim(x, axis), size.items[axis - HEIGHT]);
    y = resize_axis(y, method, axis, &sampling);
  }
  return method == LINEAR && ints_equal(dims_of(x), dims_of(y)) ? x : y;
}

Value resize_bilinear(Lowering *op, Value x, Ints size) { return resize(op, x, LINEAR, size); }

static void lower_resize(Lowering *op) {
  Value x = convert(input_of_rank(op, 0, 4), output_type(op, 0));
  set_output(op, 0, resize(op, x, (Method)op->rule->variant, image_size_input(op, 1)));
}

// The second input is the original image, or for NEAREST its size.
static void lower_resize_gradient(Lowering *op) {
  Method method = (Method)op->rule->variant;
  Ints size = method == NEAREST
                  ? image_size_input(op, 1)
                  : dims_slice(op->builder, dims_of(input_of_rank(op, 1, 4)), HEIGHT, WIDTH + 1);
  Value dx = convert(input_of_rank(op, 0, 4), accumulator_type(output_type(op, 0)));
  for (int64_t axis = HEIGHT; axis <= WIDTH; axis++) {
    int64_t from = size.items[axis - HEIGHT];
    Sampling sampling = sampling_of(op, method, axis, from, dim(dx, axis));
    Value taps = expand_dims(dx, -1);
    if (method != NEAREST) taps = weighted(taps, axis, &sampling);
    dx = sum_taps(taps, axis, index_table(op->builder, &sampling), from);
  }
  set_converted_output(op, 0, dx);
}

const LoweringRule resize_rules[] = {
    {"ResizeArea", lower_resize, REAL, .variant = AREA},
    {"ResizeBicubic", lower_resize, REAL, .variant = CUBIC},
    {"ResizeBicubicGrad", lower_resize_gradient, FLOATING, .variant = CUBIC},
    {"ResizeBilinear", lower_resize, REAL, .variant = LINEAR},
    {"ResizeBilinearGrad", lower_resize_gradient, FLOATING, .variant = LINEAR},
    {"ResizeNearestNeighbor", lower_resize, REAL, .variant = NEAREST},
    {"ResizeNearestNeighborGrad", lower_resize_gradient, REAL, .variant = NEAREST},
    {"ScaleAndTranslate", lower_resize, REAL, .variant = FILTERED},
    {"ScaleAndTranslateGrad", lower_resize_gradient, FLOATING, .variant = FILTERED},
    {0},
};
