// Comparisons, choices, and operations on truth values and bits.
#include "tf2xla/ops/math/formula.h"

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

static void lower_approximate_equal(Lowering *op) {
  require_inputs_alike(op, 0, 1);
  Value x = input(op, 0), y = input(op, 1);
  Value gap = has_kind(x, KIND_UNSIGNED) ? subtract(maximum(x, y), minimum(x, y))
                                         : absolute(subtract(x, y));
  set_output(op, 0, less_equal(gap, scalar_like(gap, float_attr(op, "tolerance"))));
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

// TensorFlow shifts by no less than nothing, and by less than the width.
static Value shift_count(Value y) {
  return clamp(scalar_like(y, 0), y, scalar_like(y, type_bits(type_of(y)) - 1));
}

static Value left_shift(Value x, Value y) { return shift_left(x, shift_count(y)); }

static Value right_shift(Value x, Value y) {
  HloOpcode opcode =
      has_kind(x, KIND_SIGNED) ? HLO_SHIFT_RIGHT_ARITHMETIC : HLO_SHIFT_RIGHT_LOGICAL;
  return binary(opcode, x, shift_count(y));
}

static Value population_count(Value x) { return convert(unary(HLO_POPCNT, x), TYPE_U8); }

const LoweringRule logic_rules[] = {
    {"ApproximateEqual", lower_approximate_equal, NUMERIC},
    {"BitwiseAnd", lower_binary, INTEGER, HLO_AND},
    {"BitwiseOr", lower_binary, INTEGER, HLO_OR},
    {"BitwiseXor", lower_binary, INTEGER, HLO_XOR},
    {"Equal", lower_equality, .variant = COMPARE_EQ},
    {"Greater", lower_compare, REAL, .variant = COMPARE_GT},
    {"GreaterEqual", lower_compare, REAL, .variant = COMPARE_GE},
    {"Invert", lower_unary, INTEGER, HLO_NOT},
    {"IsFinite", lower_unary, FLOATING, HLO_IS_FINITE},
    {"IsInf", lower_unary, FLOATING, .unary = is_infinite},
    {"IsNan", lower_unary, FLOATING, .unary = is_nan},
    {"LeftShift", lower_binary, INTEGER, .binary = left_shift},
    {"Less", lower_compare, REAL, .variant = COMPARE_LT},
    {"LessEqual", lower_compare, REAL, .variant = COMPARE_LE},
    {"LogicalAnd", lower_binary, .opcode = HLO_AND},
    {"LogicalNot", lower_unary, .opcode = HLO_NOT},
    {"LogicalOr", lower_binary, .opcode = HLO_OR},
    {"NotEqual", lower_equality, .variant = COMPARE_NE},
    {"PopulationCount", lower_unary, INTEGER, .unary = population_count},
    {"RightShift", lower_binary, INTEGER, .binary = right_shift},
    {"Select", lower_select},
    {"SelectV2", lower_select_v2},
    {0},
};
