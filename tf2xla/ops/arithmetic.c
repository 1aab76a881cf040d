// Elementwise arithmetic, comparison, logic and casts.
#include "tf2xla/lower/rule.h"

static Value squared_difference(Value x, Value y) {
  Value difference = subtract(x, y);
  return multiply(difference, conjugate(difference));
}

// Whether truncating division rounded up: it left a remainder of the other sign than the divisor.
static Value rounded_up(Value remainder, Value y) {
  Value zero = scalar_like(y, 0), is_inexact = not_equal(remainder, zero);
  Value is_negative = less(remainder, zero);
  return bit_and(is_inexact, not_equal(is_negative, less(y, zero)));
}

static Value floor_divide(Value x, Value y) {
  Value quotient = divide(x, y);
  if (has_kind(x, KIND_FLOAT)) return round_down(quotient);
  if (has_kind(x, KIND_UNSIGNED)) return quotient;
  return subtract(quotient, convert(rounded_up(truncated_remainder(x, y), y), type_of(x)));
}

static Value floor_remainder(Value x, Value y) {
  Value remainder = truncated_remainder(x, y);
  if (has_kind(x, KIND_UNSIGNED)) return remainder;
  Value wraps = rounded_up(remainder, y);
  return choose(wraps, add(remainder, y), remainder);
}

static void lower_add_n(Lowering *op) {
  Value sum = input(op, 0);
  for (size_t i = 1; i < op->input_count; i++) {
    Value term = input(op, i);
    require(op, ints_equal(dims_of(term), dims_of(sum)), "it adds %s to %s", shape_text(term),
            shape_text(input(op, 0)));
    sum = widen(sum);
    sum = add(sum, widen(term));
  }
  set_output(op, 0, convert(sum, type_of(input(op, 0))));
}

static void lower_compare(Lowering *op) {
  set_output(op, 0, compare(op->rule->variant, input(op, 0), input(op, 1)));
}

static bool broadcast_together(Value x, Value y) {
  for (int64_t back = 1; back <= rank_of(x) && back <= rank_of(y); back++)
    if (dim(x, -back) != dim(y, -back) && dim(x, -back) != 1 && dim(y, -back) != 1) return false;
  return true;
}

static void lower_equality(Lowering *op) {
  if (bool_attr(op, "incompatible_shape_error") || broadcast_together(input(op, 0), input(op, 1)))
    lower_compare(op);
  else set_output(op, 0, scalar(op->builder, TYPE_PRED, op->rule->variant == COMPARE_NE));
}

// Clears the mantissa bits that the narrower type lacks, so that converting rounds towards zero.
static Value truncate_mantissa(Value x, ElementType narrower) {
  int dropped = element_types[type_of(x)].mantissa_bits - element_types[narrower].mantissa_bits;
  if (dropped <= 0) return x;
  Value bits = bitcast_convert(x, type_integer(type_bits(type_of(x)), true));
  Value mask = scalar_int(builder_of(x), type_of(bits), -((int64_t)1 << dropped));
  Value truncated = bitcast_convert(bit_and(bits, mask), type_of(x));
  return choose(is_nan(x), x, truncated);
}

static void lower_cast(Lowering *op) {
  Value x = input(op, 0);
  ElementType type = output_type(op, 0), part = type_component(type);
  if (bool_attr(op, "Truncate") && has_kind(x, KIND_FLOAT | KIND_COMPLEX) &&
      type_is(part, KIND_FLOAT)) {
    Value real = truncate_mantissa(real_part(x), part);
    x = has_kind(x, KIND_COMPLEX) && part != type
            ? make_complex(real, truncate_mantissa(imaginary_part(x), part))
            : real;
  }
  set_output(op, 0, convert(x, type));
}

static void lower_select(Lowering *op) {
  Value condition = input(op, 0), x = input(op, 1), y = input(op, 2);
  require(op, ints_equal(dims_of(x), dims_of(y)), "it chooses between %s and %s", shape_text(x),
          shape_text(y));
  // The condition is a scalar, or is for each row, or for each element.
  bool by_row = rank_of(condition) == 1 && rank_of(x) > 1 && dim(condition, 0) == dim(x, 0);
  require(op, by_row || rank_of(condition) == 0 || ints_equal(dims_of(condition), dims_of(x)),
          "the condition %s does not fit %s", shape_text(condition), shape_text(x));
  if (by_row) condition = broadcast_in_dim(condition, dims_of(x), INTS(0));
  set_output(op, 0, choose(condition, x, y));
}

static void lower_select_v2(Lowering *op) {
  set_output(op, 0, choose(input(op, 0), input(op, 1), input(op, 2)));
}

const LoweringRule arithmetic_rules[] = {
    {"Abs", lower_unary, REAL, .unary = absolute},
    {"Add", lower_binary, NUMERIC, HLO_ADD},
    {"AddN", lower_add_n, NUMERIC},
    {"AddV2", lower_binary, NUMERIC, HLO_ADD},
    {"Cast", lower_cast},
    {"Cos", lower_unary, FLOATING | COMPLEX, HLO_COSINE},
    {"Div", lower_binary, NUMERIC, HLO_DIVIDE},
    {"Equal", lower_equality, .variant = COMPARE_EQ},
    {"Exp", lower_unary, FLOATING | COMPLEX, HLO_EXPONENTIAL},
    {"FloorDiv", lower_binary, REAL, .binary = floor_divide},
    {"FloorMod", lower_binary, REAL, .binary = floor_remainder},
    {"Greater", lower_compare, REAL, .variant = COMPARE_GT},
    {"GreaterEqual", lower_compare, REAL, .variant = COMPARE_GE},
    {"Less", lower_compare, REAL, .variant = COMPARE_LT},
    {"LessEqual", lower_compare, REAL, .variant = COMPARE_LE},
    {"Log", lower_unary, FLOATING | COMPLEX, HLO_LOG},
    {"LogicalAnd", lower_binary, .opcode = HLO_AND},
    {"LogicalNot", lower_unary, .opcode = HLO_NOT},
    {"LogicalOr", lower_binary, .opcode = HLO_OR},
    {"Maximum", lower_binary, REAL, HLO_MAXIMUM},
    {"Minimum", lower_binary, REAL, HLO_MINIMUM},
    {"Mul", lower_binary, NUMERIC, HLO_MULTIPLY},
    {"Neg", lower_unary, NUMERIC, HLO_NEGATE},
    {"NotEqual", lower_equality, .variant = COMPARE_NE},
    {"RealDiv", lower_binary, NUMERIC, HLO_DIVIDE},
    {"Rsqrt", lower_unary, FLOATING | COMPLEX, HLO_RSQRT},
    {"Select", lower_select},
    {"SelectV2", lower_select_v2},
    {"Sin", lower_unary, FLOATING | COMPLEX, HLO_SINE},
    {"Sqrt", lower_unary, FLOATING | COMPLEX, HLO_SQRT},
    {"Square", lower_unary, NUMERIC, .unary = square},
    {"SquaredDifference", lower_binary, NUMERIC, .binary = squared_difference},
    {"Sub", lower_binary, NUMERIC, HLO_SUBTRACT},
    {0},
};
