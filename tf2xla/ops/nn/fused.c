// Ops that TensorFlow's graph optimisers leave in place of several plain ones.
#include "tf2xla/ops/array/padding.h"
#include "tf2xla/ops/image/resize.h"
#include "tf2xla/ops/math/activation.h"
#include "tf2xla/ops/nn/convolution.h"
#include "tf2xla/ops/nn/normalization.h"

static Value activated(Lowering *op, Value x, Span name) {
  if (span_is(name, "Identity")) return x;
  if (span_is(name, "Relu")) return relu(x);
  if (span_is(name, "Relu6")) return relu6(x);
  if (span_is(name, "Elu")) return elu(x);
  if (span_is(name, "Tanh")) return hyperbolic_tangent(x);
  if (span_is(name, "Sigmoid")) return logistic(x);
  require(op, span_is(name, "LeakyRelu"), "it cannot have \"%.*s\" fused into it", SPAN_ARGS(name));
  return choose(is_below(x, 0), times(x, float_attr(op, "leakyrelu_alpha")), x);
}

// The steps of attr fused_ops take their arguments in turn from the inputs after the first two.
typedef struct {
  Lowering *op;
  size_t next_input;
  Value y;
} Steps;

static Value next_per_feature(Steps *steps) {
  int64_t feature = image_axes(steps->op, rank_of(steps->y)).feature;
  Value vector = input_of_dims(steps->op, steps->next_input++, INTS(dim(steps->y, feature)));
  return broadcast_in_dim(vector, dims_of(steps->y), INTS(feature));
}

static Value next_step(Steps *steps, Span name) {
  Value y = steps->y;
  if (span_is(name, "BiasAdd")) return add(y, next_per_feature(steps));
  if (span_is(name, "Add"))
    return add(y, input_of_dims(steps->op, steps->next_input++, dims_of(y)));
  if (!span_is(name, "FusedBatchNorm")) return activated(steps->op, y, name);
  Value scale = next_per_feature(steps), offset = next_per_feature(steps);
  Value mean = next_per_feature(steps), variance = next_per_feature(steps);
  Value spread = add(variance, scalar_like(y, float_attr(steps->op, "epsilon")));
  return add(multiply(subtract(y, mean), multiply(scale, reciprocal_root(spread))), offset);
}

static void finish_steps(Lowering *op, Value y) {
  Steps steps = {op, 2, y};
  AttrItems names = attr_items(attr_of_kind(op, "fused_ops", ATTR_LIST), ATTR_STRING);
  for (Attr name; attr_next_item(&names, &name);) steps.y = next_step(&steps, name.bytes);
  require(op, steps.next_input == op->input_count,
          "it has more inputs than attr \"fused_ops\" uses");
  set_output(op, 0, steps.y);
}

static void lower_fused_convolution(Lowering *op) {
  if (has_attr(op, "filter_format")) choice_attr(op, "filter_format", "HWIO");
  Value x = input_of_rank(op, 0, 4);
  finish_steps(op, convolve_images(op, x, input_of_rank(op, 1, 4)));
}

static void lower_fused_matmul(Lowering *op) {
  Value a = input_of_rank(op, 0, 2), b = input_of_rank(op, 1, 2);
  finish_steps(op,
               matmul_transposed(a, bool_attr(op, "transpose_a"), b, bool_attr(op, "transpose_b")));
}

static void lower_extended_batch_norm(Lowering *op) {
  Value y = normalise_batch(op);
  for (size_t side = 5; side < op->input_count; side++)
    y = add(y, input_of_dims(op, side, dims_of(y)));
  set_output(op, 0, activated(op, y, string_attr(op, "activation_mode")));
}

// The inputs are the image, perhaps a size for it, its paddings and the filter.
static void lower_padded_convolution(Lowering *op) {
  Value x = input_of_rank(op, 0, 4);
  size_t last = op->input_count - 1;
  if (last == 3) x = convert(resize_bilinear(op, widen(x), image_size_input(op, 1)), type_of(x));
  x = mirror_pad(op, x, last - 1);
  set_output(op, 0, convolve_images(op, x, input_of_rank(op, last, 4)));
}

const LoweringRule fused_rules[] = {
    {"FusedPadConv2D", lower_padded_convolution, FLOATING},
    {"FusedResizeAndPadConv2D", lower_padded_convolution, FLOATING},
    {"_FusedBatchNormEx", lower_extended_batch_norm, FLOATING},
    {"_FusedConv2D", lower_fused_convolution, FLOATING},
    {"_FusedMatMul", lower_fused_matmul, FLOATING},
    {0},
};
