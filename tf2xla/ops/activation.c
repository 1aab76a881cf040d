// Activations and biases.
#include "tf2xla/ops/window.h"

static Value relu(Value x) { return maximum(x, scalar_like(x, 0)); }

static Value relu6(Value x) {
  Value low = scalar_like(x, 0);
  return clamp(low, x, scalar_like(x, 6));
}

// x / (1 + |x|)
static Value softsign(Value x) { return divide(x, add(absolute(x), scalar_like(x, 1))); }

// The logits less the greatest of their row, so that no exponential overflows.
static Value shifted_logits(Lowering *op) {
  Value x = widen(input_of_least_rank(op, 0, 1));
  return subtract(x, reduce_keeping(HLO_MAXIMUM, x, INTS(rank_of(x) - 1)));
}

static Value row_sums(Value x) { return reduce_keeping(HLO_ADD, x, INTS(rank_of(x) - 1)); }

static void lower_softmax(Lowering *op) {
  Value powers = exponential(shifted_logits(op));
  set_output(op, 0, convert(divide(powers, row_sums(powers)), type_of(input(op, 0))));
}

static void lower_log_softmax(Lowering *op) {
  Value x = shifted_logits(op);
  Value result = subtract(x, logarithm(row_sums(exponential(x))));
  set_output(op, 0, convert(result, type_of(input(op, 0))));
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
    {"LogSoftmax", lower_log_softmax, FLOATING},
    {"Relu", lower_unary, REAL, .unary = relu},
    {"Relu6", lower_unary, REAL, .unary = relu6},
    {"Sigmoid", lower_unary, FLOATING | COMPLEX, HLO_LOGISTIC},
    {"Softmax", lower_softmax, FLOATING},
    {"Softsign", lower_unary, FLOATING, .unary = softsign},
    {"Tanh", lower_unary, FLOATING | COMPLEX, HLO_TANH},
    {0},
};
