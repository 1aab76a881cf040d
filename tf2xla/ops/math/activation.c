// Activations and their gradients, biases, softmax and cross-entropy.
#include "tf2xla/ops/math/activation.h"

#include "tf2xla/ops/nn/window.h"

Value relu(Value x) { return maximum(x, scalar_like(x, 0)); }

Value relu6(Value x) { return extreme(HLO_MINIMUM, relu(x), scalar_like(x, 6)); }

// x / (1 + |x|)
static Value softsign(Value x) { return divide(x, add(absolute(x), scalar_like(x, 1))); }

// The constants that make SELU keep a mean of 0 and a variance of 1: lambda, and lambda * alpha.
#define SELU_SCALE 1.0507009873554804934
#define SELU_NEGATIVE_SCALE 1.7580993408473768599

Value elu(Value x) { return choose(is_below(x, 0), exponential_minus_one(x), x); }

static Value selu(Value x) {
  return choose(is_below(x, 0), times(exponential_minus_one(x), SELU_NEGATIVE_SCALE),
                times(x, SELU_SCALE));
}

// log(1 + e^x), with no overflow.
static Value softplus(Value x) {
  return add(relu(x), log_plus_one(exponential(negate(absolute(x)))));
}

// In the gradients, `x` is the activation's argument, `y` its result, and `dy` that one's gradient.

// Where these are shut, a gradient that is not finite still comes through, as NaN.
static Value relu_gradient(Value dy, Value x) { return choose(is_above(x, 0), dy, times(dy, 0)); }

static Value relu6_gradient(Value dy, Value x) {
  return choose(bit_and(is_above(x, 0), is_below(x, 6)), dy, times(dy, 0));
}

static Value elu_gradient(Value dy, Value y) {
  return choose(is_below(y, 0), multiply(dy, plus(y, 1)), dy);
}

static Value selu_gradient(Value dy, Value y) {
  Value slope = choose(is_below(y, 0), plus(y, SELU_NEGATIVE_SCALE), scalar_like(y, SELU_SCALE));
  return multiply(dy, slope);
}

static Value softplus_gradient(Value dy, Value x) { return multiply(dy, logistic(x)); }

static Value softsign_gradient(Value dy, Value x) {
  return divide(dy, square(plus(absolute(x), 1)));
}

static Value sigmoid_gradient(Value y, Value dy) { return multiply(dy, multiply(y, one_minus(y))); }

static Value tanh_gradient(Value y, Value dy) { return multiply(dy, one_minus(square(y))); }

// Serves the gradient too: the first input is scaled wherever the last is not positive.
static void lower_leaky_relu(Lowering *op) {
  Value scaled = input(op, 0), x = input(op, op->input_count - 1);
  require_inputs_alike(op, 0, op->input_count - 1);
  set_output(op, 0, choose(is_above(x, 0), scaled, times(scaled, float_attr(op, "alpha"))));
}

// The logits less the greatest of their row, so that no exponential overflows.
static Value shifted_logits(Value logits) {
  Value x = widen(logits);
  return subtract(x, reduce_keeping(HLO_MAXIMUM, x, INTS(rank_of(x) - 1)));
}

static Value row_sums(Value x) { return reduce_keeping(HLO_ADD, x, INTS(rank_of(x) - 1)); }

static void lower_softmax(Lowering *op) {
  Value powers = exponential(shifted_logits(input_of_least_rank(op, 0, 1)));
  set_output(op, 0, convert(divide(powers, row_sums(powers)), type_of(input(op, 0))));
}

static Value log_softmax(Value logits) {
  Value x = shifted_logits(logits);
  return subtract(x, logarithm(row_sums(exponential(x))));
}

static void lower_log_softmax(Lowering *op) {
  set_converted_output(op, 0, log_softmax(input_of_least_rank(op, 0, 1)));
}

// `terms` add up, in each row, to minus its loss.
static void set_cross_entropy(Lowering *op, Value terms, Value logs, Value labels) {
  set_converted_output(op, 0, negate(reduce(HLO_ADD, terms, INTS(1))));
  set_converted_output(op, 1, subtract(exponential(logs), labels));
}

static void lower_cross_entropy(Lowering *op) {
  Value logits = input(op, 0), labels = widen(input(op, 1));
  Ints dims = dims_broadcast(op->builder, dims_of(logits), dims_of(labels));
  require(op, dims.count == 2, "the logits %s and labels %s do not make a matrix",
          shape_text(logits), shape_text(input(op, 1)));
  Value logs = log_softmax(broadcast_to(logits, dims));
  set_cross_entropy(op, multiply(labels, logs), logs, labels);
}

// A module cannot stop at a label out of range, so that row is NaN, as on TensorFlow's GPUs.
static void lower_sparse_cross_entropy(Lowering *op) {
  Value logits = input_of_rank(op, 0, 2), labels = input_of_rank(op, 1, 1);
  require(op, dim(labels, 0) == dim(logits, 0) && dim(logits, 1) > 0,
          "the labels %s do not fit the logits %s", shape_text(labels), shape_text(logits));
  labels = expand_dims(labels, 1);
  Value is_label = equal(labels, iota(op->builder, type_of(labels), dims_of(logits), 1));
  Value is_labelled = reduce_keeping(HLO_OR, is_label, INTS(1));
  Value logs = replace_where(bit_not(is_labelled), NAN, log_softmax(logits));
  Value terms = replace_where(not_equal(is_label, is_labelled), 0, logs);
  set_cross_entropy(op, terms, logs, convert(is_label, type_of(logs)));
}

static void lower_bias_add(Lowering *op) {
  Value x = input_of_least_rank(op, 0, 2), bias = input_of_rank(op, 1, 1);
  int64_t feature = image_axes(op, rank_of(x)).feature;
  require(op, dim(bias, 0) == dim(x, feature), "the bias %s does not fit axis %lld of %s",
          shape_text(bias), (long long)feature, shape_text(x));
  set_output(op, 0, add(x, broadcast_in_dim(bias, dims_of(x), INTS(feature))));
}

const LoweringRule activation_rules[] = {
    {"BiasAdd", lower_bias_add, NUMERIC},
    {"BiasAddV1", lower_bias_add, NUMERIC},
    {"Elu", lower_wide_unary, FLOATING, .unary = elu},
    {"EluGrad", lower_wide_binary, FLOATING, .binary = elu_gradient},
    {"LeakyRelu", lower_leaky_relu, FLOATING},
    {"LeakyReluGrad", lower_leaky_relu, FLOATING},
    {"LogSoftmax", lower_log_softmax, FLOATING},
    {"Relu", lower_unary, REAL | QUANTIZED, .unary = relu},
    {"Relu6", lower_unary, REAL, .unary = relu6},
    {"Relu6Grad", lower_binary, REAL, .binary = relu6_gradient},
    {"ReluGrad", lower_binary, REAL, .binary = relu_gradient},
    {"Selu", lower_wide_unary, FLOATING, .unary = selu},
    {"SeluGrad", lower_wide_binary, FLOATING, .binary = selu_gradient},
    {"Sigmoid", lower_wide_unary, FLOATING | COMPLEX, .unary = logistic},
    {"SigmoidGrad", lower_wide_binary, FLOATING | COMPLEX, .binary = sigmoid_gradient},
    {"Softmax", lower_softmax, FLOATING},
    {"SoftmaxCrossEntropyWithLogits", lower_cross_entropy, FLOATING},
    {"Softplus", lower_wide_unary, FLOATING, .unary = softplus},
    {"SoftplusGrad", lower_wide_binary, FLOATING, .binary = softplus_gradient},
    {"Softsign", lower_wide_unary, FLOATING, .unary = softsign},
    {"SoftsignGrad", lower_wide_binary, FLOATING, .binary = softsign_gradient},
    {"SparseSoftmaxCrossEntropyWithLogits", lower_sparse_cross_entropy, FLOATING},
    {"Tanh", lower_unary, FLOATING | COMPLEX, HLO_TANH},
    {"TanhGrad", lower_wide_binary, FLOATING | COMPLEX, .binary = tanh_gradient},
    {0},
};
