// Rules that work in a wider type, and pieces of formulas.
#include "tf2xla/ops/math/formula.h"

void lower_wide_unary(Lowering *op) {
  set_output(op, 0, convert(op->rule->unary(widen(input(op, 0))), output_type(op, 0)));
}

void lower_wide_binary(Lowering *op) {
  Value x = widen(input(op, 0)), y = widen(input(op, 1));
  set_output(op, 0, convert(op->rule->binary(x, y), output_type(op, 0)));
}

void require_inputs_alike(Lowering *op, size_t first, size_t second) {
  Value a = input(op, first), b = input(op, second);
  require(op, ints_equal(dims_of(a), dims_of(b)), "%s is %s, but %s is %s", input_name(op, first),
          shape_text(a), input_name(op, second), shape_text(b));
}

Value float_bits(Value x) { return bitcast_convert(x, type_integer(type_bits(type_of(x)), true)); }

Value with_sign_of(Value x, Value size) {
  return choose(is_below(float_bits(x), 0), negate(size), size);
}

// XLA would multiply by a constant divisor's rounded reciprocal, and so make 41 / 41 less than 1.
// The choice changes no result, but leaves it nothing to invert.
Value exact_divide(Value x, Value y) { return divide(x, choose(is_nan(x), x, y)); }

Value polynomial(Value x, const double *coefficients, size_t count) {
  Value sum = scalar_like(x, coefficients[count - 1]);
  for (size_t i = count - 1; i-- > 0;) sum = plus(multiply(sum, x), coefficients[i]);
  return sum;
}

Value settled(Value x) {
  const Literal *literal = is_constant(x) ? fold(x, NULL) : NULL;
  return literal ? constant(builder_of(x), literal) : x;
}
