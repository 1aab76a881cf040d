// UniformQuantizedConvolution: a convolution of integers, rescaled in fixed point.
#include "proto/schema/quantization.pb-c.h"
#include "tf2xla/ops/nn/window.h"
#include "tf2xla/ops/quantize/range.h"
#include "tf2xla/ops/xla/attributes.h"

enum { LHS, RHS, LHS_SCALES, LHS_ZEROS, RHS_SCALES, RHS_ZEROS, OUTPUT_SCALES, OUTPUT_ZEROS };

// By default all three arrays have their spatial axes last.
static ConvDims axes_attr(Lowering *op, int64_t rank) {
  Span given = message_attr(op, "dimension_numbers", &tf__quantized_convolution_axes__descriptor);
  ConvSide plain = {0, 1, axes_range(op->builder, 2, rank)};
  if (!given.size) return (ConvDims){plain, plain, plain};
  return (ConvDims){
      {wire_get_int(given, QuantizedConvolutionAxes_input_batch),
       wire_get_int(given, QuantizedConvolutionAxes_input_feature),
       wire_get_ints(op->arena, given, QuantizedConvolutionAxes_input_spatial)},
      {wire_get_int(given, QuantizedConvolutionAxes_kernel_output_feature),
       wire_get_int(given, QuantizedConvolutionAxes_kernel_input_feature),
       wire_get_ints(op->arena, given, QuantizedConvolutionAxes_kernel_spatial)},
      {wire_get_int(given, QuantizedConvolutionAxes_output_batch),
       wire_get_int(given, QuantizedConvolutionAxes_output_feature),
       wire_get_ints(op->arena, given, QuantizedConvolutionAxes_output_spatial)},
  };
}

// An item of a list attr that is empty if all are 1.
static int64_t factor(Lowering *op, const char *name, size_t index, size_t count) {
  if (!ints_attr(op, name).count) return 1;
  int64_t item = ints_attr_of_length(op, name, (int64_t)count).items[index];
  require(op, item > 0, "attr \"%s\" should be positive", name);
  return item;
}

static Window window_attrs(Lowering *op, Ints image, Ints kernel) {
  Builder *builder = op->builder;
  int padding = choice_attr(op, "padding", "VALID|SAME|EXPLICIT");
  size_t count = kernel.count;
  WindowDimension *window = window_new(builder, length_of(kernel));
  for (size_t i = 0; i < count; i++) {
    window[i].size = kernel.items[i];
    window[i].stride = factor(op, "window_strides", i, count);
    window[i].base_dilation = factor(op, "lhs_dilation", i, count);
    window[i].window_dilation = factor(op, "rhs_dilation", i, count);
    int64_t size = dims_at(builder, image, (int64_t)i);
    if (size)
      size = size_add(builder, size_multiply(builder, size - 1, window[i].base_dilation), 1);
    if (padding == PADDING_SAME) pad_same(builder, &window[i], size);
    if (padding != PADDING_EXPLICIT) continue;
    Ints edges = ints_attr_of_length(op, "explicit_padding", 2 * length_of(kernel));
    window[i].padding_low = edges.items[2 * i];
    window[i].padding_high = edges.items[2 * i + 1];
  }
  return (Window){window, count};
}

// An input that is a scalar, or has an item for each place along `axis` of `x`.
static Value along(Lowering *op, size_t index, Value x, int64_t axis) {
  return channel_input(op, index, x, rank_of(input(op, index)) ? axis_of(x, axis) : -1);
}

static Value rescaled(Lowering *op, Value sums, int64_t feature) {
  Value scale = multiply(convert(input_of_rank(op, LHS_SCALES, 0), TYPE_F64),
                         convert(along(op, RHS_SCALES, sums, feature), TYPE_F64));
  Value ratio = exact_divide(scale, convert(along(op, OUTPUT_SCALES, sums, feature), TYPE_F64));
  Value y = add(fixed_point_product(sums, ratio),
                convert(along(op, OUTPUT_ZEROS, sums, feature), TYPE_S64));
  Value least = int_like(y, int_attr_in(op, "output_quantization_min_val", INT32_MIN, INT32_MAX));
  Value most = int_like(y, int_attr_in(op, "output_quantization_max_val", INT32_MIN, INT32_MAX));
  return convert(clamp(least, y, most), TYPE_S32);
}

static void lower_quantized_convolution(Lowering *op) {
  Builder *builder = op->builder;
  Value x = convert(input_of_least_rank(op, LHS, 2), TYPE_S32);
  Value kernel = convert(input_of_rank(op, RHS, rank_of(x)), TYPE_S32);
  ConvDims axes = axes_attr(op, rank_of(x));
  Convolution convolution = {
      .dims = axes,
      .window = window_attrs(op, dims_pick(builder, dims_of(x), axes.input.spatial),
                             dims_pick(builder, dims_of(kernel), axes.kernel.spatial)),
      .feature_groups = int_attr_in(op, "feature_group_count", 1, INT32_MAX),
      .batch_groups = int_attr_in(op, "batch_group_count", 1, INT32_MAX),
  };
  x = subtract(x, input_of_rank(op, LHS_ZEROS, 0));
  kernel = subtract(kernel, along(op, RHS_ZEROS, kernel, axes.kernel.batch));
  set_output(op, 0, rescaled(op, convolve(x, kernel, &convolution), axes.output.feature));
}

const LoweringRule quantized_convolution_rules[] = {
    {"UniformQuantizedConvolution", lower_quantized_convolution, QUANTIZED},
    {0},
};
