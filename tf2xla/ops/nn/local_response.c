// Local response normalisation: y = x / (bias + alpha * the sum of nearby features' squares)^beta.
#include "tf2xla/lower/rule.h"

static Value nearby_sums(Lowering *op, Value x) {
  int64_t radius = int_attr_in(op, "depth_radius", 0, INT32_MAX);
  if (radius > dim(x, 3)) radius = dim(x, 3);
  WindowDimension *window = window_new(op->builder, 4);
  window[3].size = size_multiply(op->builder, 2, radius) + 1;
  window[3].padding_low = window[3].padding_high = radius;
  return reduce_window(HLO_ADD, x, (Window){window, 4});
}

static Value energy_of(Lowering *op, Value x) {
  Value scaled = multiply(nearby_sums(op, square(x)), scalar_like(x, float_attr(op, "alpha")));
  return add(scaled, scalar_like(x, float_attr(op, "bias")));
}

static Value damped(Lowering *op, Value x, Value energy) {
  return multiply(x, power(energy, scalar_like(x, -float_attr(op, "beta"))));
}

static void lower_local_response(Lowering *op) {
  Value x = widen(input_of_rank(op, 0, 4));
  set_converted_output(op, 0, damped(op, x, energy_of(op, x)));
}

static void lower_local_response_gradient(Lowering *op) {
  Value dy = widen(input_of_rank(op, 0, 4));
  Value x = widen(input_of_dims(op, 1, dims_of(dy))), y = widen(input_of_dims(op, 2, dims_of(dy)));
  Value energy = energy_of(op, x);
  Value slope = scalar_like(x, 2 * float_attr(op, "alpha") * float_attr(op, "beta"));
  Value through_energy =
      multiply(multiply(x, slope), nearby_sums(op, divide(multiply(dy, y), energy)));
  set_converted_output(op, 0, subtract(damped(op, dy, energy), through_energy));
}

const LoweringRule local_response_rules[] = {
    {"LRN", lower_local_response, FLOATING},
    {"LRNGrad", lower_local_response_gradient, FLOATING},
    {0},
};
