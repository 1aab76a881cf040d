// Convolutions. TensorFlow's filters are [spatial..., input features, output features].
#include "tf2xla/ops/window.h"

static Value convolve_images(Lowering *op, Value x, Value filter) {
  Builder *builder = op->builder;
  ImageAxes axes = image_axes(op, rank_of(x));
  int64_t features = dim(x, axes.feature), per_group = dim(filter, -2);
  require(op, per_group > 0 && features > 0 && features % per_group == 0,
          "the filter %s does not fit the %lld features of %s", shape_text(filter),
          (long long)features, shape_text(x));
  int64_t count = length_of(axes.spatial);
  Ints sizes = dims_slice(builder, dims_of(filter), 0, count);
  Ints strides = spatial_items(op, axes, ints_attr(op, "strides"), "attr \"strides\"");
  Ints dilations = spatial_attr(op, axes, "dilations");
  ConvSide image = {0, axes.feature, axes.spatial};
  Convolution convolution = {
      .dims = {image, {count + 1, count, axes_range(builder, 0, count)}, image},
      .window = {padded_window(op, dims_of(x), axes.spatial, sizes, strides, dilations),
                 axes.spatial.count},
      .feature_groups = features / per_group,
  };
  return convolve(x, filter, &convolution);
}

// The variant is the rank.
static void lower_convolution(Lowering *op) {
  Value x = input_of_rank(op, 0, op->rule->variant);
  set_output(op, 0, convolve_images(op, x, input_of_rank(op, 1, op->rule->variant)));
}

// Each feature is a group of its own.
static void lower_depthwise_convolution(Lowering *op) {
  Value x = input_of_rank(op, 0, 4), filter = input_of_rank(op, 1, 4);
  require(op, dim(filter, 2) == dim(x, image_axes(op, 4).feature),
          "the filter %s does not fit the features of %s", shape_text(filter), shape_text(x));
  Ints grouped = INTS(dim(filter, 0), dim(filter, 1), 1, dim(filter, 2) * dim(filter, 3));
  set_output(op, 0, convolve_images(op, x, reshape(filter, grouped)));
}

const LoweringRule convolution_rules[] = {
    {"Conv2D", lower_convolution, REAL, .variant = 4},
    {"Conv3D", lower_convolution, FLOATING, .variant = 5},
    {"DepthwiseConv2dNative", lower_depthwise_convolution, FLOATING},
    {0},
};
