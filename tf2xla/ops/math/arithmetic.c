// Elementwise arithmetic, rounding, powers and logarithms.
#include "tf2xla/ops/math/formula.h"
#include "tf2xla/ops/state/sequence.h"

static Value squared_difference(Value x, Value y) {
  Value difference = subtract(x, y);
  return multiply(difference, conjugate(difference));
}

// Whether truncating division rounded up: it left a remainder of the other sign than the divisor.
static Value rounded_up(Value remainder, Value y) {
  Value is_inexact = not_equal(remainder, scalar_like(y, 0));
  return bit_and(is_inexact, not_equal(is_below(remainder, 0), is_below(y, 0)));
}

static Value floor_divide(Value x, Value y) {
  if (has_kind(x, KIND_FLOAT)) return round_down(exact_divide(x, y));
  Value quotient = divide(x, y);
  if (has_kind(x, KIND_UNSIGNED)) return quotient;
  return subtract(quotient, convert(rounded_up(truncated_remainder(x, y), y), type_of(x)));
}

static Value truncate_divide(Value x, Value y) {
  if (!has_kind(x, KIND_FLOAT)) return divide(x, y);
  Value quotient = exact_divide(x, y);
  return choose(is_below(quotient, 0), round_up(quotient), round_down(quotient));
}

static Value floor_remainder(Value x, Value y) {
  Value remainder = truncated_remainder(x, y);
  if (has_kind(x, KIND_UNSIGNED)) return remainder;
  Value floored = choose(rounded_up(remainder, y), add(remainder, y), remainder);
  if (!has_kind(x, KIND_SIGNED) || element_count(y) != 1) return floored;
  Interval divisor = interval_of(y);
  return divisor.least > 0 ? assume_interval(floored, (Interval){0, divisor.most - 1}) : floored;
}

static Value divide_no_nan(Value x, Value y) {
  return replace_where(is_exactly(y, 0), 0, divide(x, y));
}

static Value multiply_no_nan(Value x, Value y) {
  return replace_where(is_exactly(y, 0), 0, multiply(x, y));
}

static Value x_divide_y(Value x, Value y) {
  return replace_where(is_exactly(x, 0), 0, divide(x, y));
}

// XLA's complex log-plus-one is wrong at -1, and is only needed near zero.
static Value any_log1p(Value x) {
  if (!has_kind(x, KIND_COMPLEX)) return log_plus_one(x);
  return choose(is_below(absolute(x), 0.5), log_plus_one(x), logarithm(plus(x, 1)));
}

static Value x_log_y(Value x, Value y) { return multiply_no_nan(logarithm(y), x); }
static Value x_log1p_y(Value x, Value y) { return multiply_no_nan(any_log1p(y), x); }

static Value round_nearest(Value x) {
  if (has_kind(x, KIND_INTEGER)) return x;
  if (has_kind(x, KIND_FLOAT)) return round_to_even(x);
  return make_complex(round_to_even(real_part(x)), round_to_even(imaginary_part(x)));
}

// XLA's integer power reads only the low six bits of the exponent.
static bool suits_power_opcode(Value exponent) {
  if (!has_kind(exponent, KIND_INTEGER)) return true;
  const Literal *known = fold(exponent, NULL);
  for (size_t i = 0; known && i < known->count; i++)
    if (literal_int(known, i) >= 64) return false;
  return known != NULL;
}

// Squares and multiplies, a bit of the exponent at a time.
static Value integer_power(Value x, Value y) {
  Builder *builder = builder_of(x);
  Ints dims = dims_broadcast(builder, dims_of(x), dims_of(y));
  Loop *loop = loop_open_counted(
      scalar_int(builder, TYPE_S32, type_bits(type_of(x)) - 1),
      VALUES(full(builder, type_of(x), dims, 1), broadcast_to(x, dims), broadcast_to(y, dims)));
  Value product = loop_state(loop, 0), base = loop_state(loop, 1), bits = loop_state(loop, 2);
  Value one = scalar_like(bits, 1);
  product = choose(equal(bit_and(bits, one), one), multiply(product, base), product);
  product =
      loop_close(loop, VALUES(product, square(base), shift_right_logical(bits, one))).items[0];
  // TensorFlow stops at a negative exponent. This is the quotient, truncated.
  return replace_where(bit_and(is_below(y, 0), not_equal(absolute(x), scalar_like(x, 1))), 0,
                       product);
}

// XLA's own overflows on the way to some modest results.
static Value complex_power(Value x, Value y) {
  Value of_zero = convert(is_exactly(y, 0), type_of(y));
  return choose(bit_and(is_exactly(x, 0), bit_not(is_below(real_part(y), 0))), of_zero,
                exponential(multiply(y, logarithm(x))));
}

static Value any_power(Value x, Value y) {
  if (has_kind(x, KIND_COMPLEX)) return complex_power(x, y);
  return suits_power_opcode(y) ? power(x, y) : integer_power(x, y);
}

// Numbers of one sign are in the order of their bits.
static Value next_after(Value x, Value target) {
  Value bits = float_bits(x), from_zero = bitcast_convert(scalar_like(bits, 1), type_of(x));
  Value grows = equal(less(x, target), greater_equal(bits, scalar_like(bits, 0)));
  Value step = choose(grows, scalar_like(bits, 1), scalar_like(bits, -1));
  Value is_zero = is_exactly(shift_left(bits, scalar_like(bits, 1)), 0);
  Value next = choose(is_zero, with_sign_of(target, from_zero),
                      bitcast_convert(add(bits, step), type_of(x)));
  next = choose(equal(x, target), target, next);
  return replace_where(bit_or(is_nan(x), is_nan(target)), NAN, next);
}

// Each gradient takes the function's result, then the gradient of that result. Where that is
// zero so is the answer, even at a pole.

static Value reciprocal_gradient(Value y, Value dy) {
  return multiply_no_nan(negate(square(conjugate(y))), dy);
}

static Value sqrt_gradient(Value y, Value dy) { return x_divide_y(times(dy, 0.5), conjugate(y)); }

static Value rsqrt_gradient(Value y, Value dy) {
  y = conjugate(y);
  return replace_where(is_exactly(dy, 0), 0, multiply(times(multiply(dy, y), -0.5), square(y)));
}

static void lower_extreme(Lowering *op) {
  set_output(op, 0, extreme(op->rule->opcode, input(op, 0), input(op, 1)));
}

static void lower_add_n(Lowering *op) {
  if (!op->inputs[0].tensor) {
    lower_list_sum(op);
    return;
  }
  Value sum = input(op, 0);
  for (size_t i = 1; i < op->input_count; i++) {
    Value term = input(op, i);
    require(op, ints_equal(dims_of(term), dims_of(sum)), "it adds %s to %s", shape_text(term),
            shape_text(input(op, 0)));
    sum = add(widen(sum), widen(term));
  }
  set_output(op, 0, convert(sum, type_of(input(op, 0))));
}

static void lower_clip_by_value(Lowering *op) {
  Value x = input(op, 0);
  for (size_t i = 1; i < 3; i++)
    if (rank_of(input(op, i))) require_inputs_alike(op, 0, i);
  set_output(op, 0, faithful_clamp(input(op, 1), x, input(op, 2)));
}

const LoweringRule arithmetic_rules[] = {
    {"Abs", lower_unary, REAL, .unary = absolute},
    {"AccumulateNV2", lower_add_n, NUMERIC},
    {"Add", lower_binary, NUMERIC, HLO_ADD},
    {"AddN", lower_add_n, NUMERIC | TYPE_BIT(DT_VARIANT)},
    {"AddV2", lower_binary, NUMERIC, HLO_ADD},
    {"Ceil", lower_unary, FLOATING, HLO_CEIL},
    {"ClipByValue", lower_clip_by_value, REAL},
    {"Div", lower_binary, NUMERIC, HLO_DIVIDE},
    {"DivNoNan", lower_binary, FLOATING | COMPLEX, .binary = divide_no_nan},
    {"Exp", lower_unary, FLOATING | COMPLEX, HLO_EXPONENTIAL},
    {"Expm1", lower_wide_unary, FLOATING | COMPLEX, .unary = exponential_minus_one},
    {"Floor", lower_unary, FLOATING, HLO_FLOOR},
    {"FloorDiv", lower_binary, REAL, .binary = floor_divide},
    {"FloorMod", lower_binary, REAL, .binary = floor_remainder},
    {"Inv", lower_unary, NUMERIC, .unary = reciprocal},
    {"InvGrad", lower_wide_binary, FLOATING | COMPLEX, .binary = reciprocal_gradient},
    {"Log", lower_unary, FLOATING | COMPLEX, HLO_LOG},
    {"Log1p", lower_wide_unary, FLOATING | COMPLEX, .unary = any_log1p},
    {"Maximum", lower_extreme, REAL, HLO_MAXIMUM},
    {"Minimum", lower_extreme, REAL, HLO_MINIMUM},
    {"Mod", lower_binary, REAL, HLO_REMAINDER},
    {"Mul", lower_binary, NUMERIC, HLO_MULTIPLY},
    {"MulNoNan", lower_binary, FLOATING | COMPLEX, .binary = multiply_no_nan},
    {"Neg", lower_unary, NUMERIC, HLO_NEGATE},
    {"NextAfter", lower_binary, FLOATING, .binary = next_after},
    {"Pow", lower_binary, NUMERIC, .binary = any_power},
    {"RealDiv", lower_binary, NUMERIC, HLO_DIVIDE},
    {"Reciprocal", lower_unary, NUMERIC, .unary = reciprocal},
    {"ReciprocalGrad", lower_wide_binary, FLOATING | COMPLEX, .binary = reciprocal_gradient},
    {"Rint", lower_unary, FLOATING, HLO_ROUND_NEAREST_EVEN},
    {"Round", lower_unary, NUMERIC, .unary = round_nearest},
    {"Rsqrt", lower_unary, FLOATING | COMPLEX, HLO_RSQRT},
    {"RsqrtGrad", lower_wide_binary, FLOATING | COMPLEX, .binary = rsqrt_gradient},
    {"Sign", lower_unary, NUMERIC, HLO_SIGN},
    {"Sqrt", lower_unary, FLOATING | COMPLEX, HLO_SQRT},
    {"SqrtGrad", lower_wide_binary, FLOATING | COMPLEX, .binary = sqrt_gradient},
    {"Square", lower_unary, NUMERIC, .unary = square},
    {"SquaredDifference", lower_binary, NUMERIC, .binary = squared_difference},
    {"Sub", lower_binary, NUMERIC, HLO_SUBTRACT},
    {"TruncateDiv", lower_binary, REAL, .binary = truncate_divide},
    {"TruncateMod", lower_binary, REAL, HLO_REMAINDER},
    {"Xdivy", lower_binary, FLOATING | COMPLEX, .binary = x_divide_y},
    {"Xlog1py", lower_wide_binary, FLOATING | COMPLEX, .binary = x_log1p_y},
    {"Xlogy", lower_wide_binary, FLOATING | COMPLEX, .binary = x_log_y},
    {0},
};
