// Rules that work in a wider type, and pieces of formulas.
#include "tf2xla/ops/math/formula.h"

void lower_wide_unary(Lowering *op) {
  set_converted_output(op, 0, op->rule->unary(widen(input(op, 0))));
}

void lower_wide_binary(Lowering *op) {
  Value x = widen(input(op, 0)), y = widen(input(op, 1));
  set_converted_output(op, 0, op->rule->binary(x, y));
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
// The choice changes no result, but leaves it nothing to invert or regroup.
Value exact_divide(Value x, Value y) {
  return divide(x, is_constant(x) ? replace_where(is_nan(y), NAN, y) : choose(is_nan(x), x, y));
}

static bool is_one_number(Value x) {
  const Literal *known = element_count(x) == 1 && is_constant(x) ? fold(x, NULL) : NULL;
  return known && !isnan(element_load_double(type_of(x), known->data));
}

Value extreme(HloOpcode opcode, Value x, Value y) {
  if (!has_kind(x, KIND_FLOAT)) return binary(opcode, x, y);
  int64_t wins = opcode == HLO_MAXIMUM ? COMPARE_GT : COMPARE_LT;
  if (is_one_number(y)) return choose(compare(wins, y, x), y, x);
  if (is_one_number(x)) return choose(compare(wins, x, y), x, y);
  return choose(is_nan(y), y, binary(opcode, x, y));
}

Scope *faithful_reducer(Builder *builder, HloOpcode opcode, ElementType type) {
  if (!type_is(type, KIND_FLOAT) || !is_extreme(opcode)) return reducer(builder, opcode, type);
  computation_open(builder, hlo_opcode_name(opcode));
  Value a = scalar_parameter(builder, type), b = scalar_parameter(builder, type);
  return computation_close(extreme(opcode, a, b));
}

Value polynomial(Value x, const double *coefficients, size_t count) {
  Value sum = scalar_like(x, coefficients[count - 1]);
  for (size_t i = count - 1; i-- > 0;) sum = plus(multiply(sum, x), coefficients[i]);
  return sum;
}

Value folded_if_constant(Value x) {
  const Literal *literal = fold(x, NULL);
  return literal ? constant(builder_of(x), literal) : x;
}
