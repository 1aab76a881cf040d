// Elementwise operations. Operands must have one type, and broadcast together as in NumPy.
#ifndef TFPREP_HLO_BUILD_ELEMENTWISE_H
#define TFPREP_HLO_BUILD_ELEMENTWISE_H

#include "hlo/build/builder.h"

Value unary(HloOpcode opcode, Value x);
Value binary(HloOpcode opcode, Value x, Value y);

// `direction` is COMPARE_EQ or one of its kin. In the total order, -NaN < -0 < 0 < NaN.
Value compare(int64_t direction, Value x, Value y);
Value compare_total(int64_t direction, Value x, Value y);

// HLO's select.
Value choose(Value predicate, Value on_true, Value on_false);
Value clamp(Value low, Value x, Value high);

// A complex number becomes real by losing its imaginary part, or pred by being compared with zero.
Value convert(Value x, ElementType type);
Value bitcast_convert(Value x, ElementType type);
Value reduce_precision(Value x, int64_t exponent_bits, int64_t mantissa_bits);

// Each takes real numbers too.
Value real_part(Value x);
Value imaginary_part(Value x);
Value conjugate(Value x);

// Takes unsigned integers too.
Value absolute(Value x);

#define UNARY_HELPER(name, opcode)                                                                 \
  static inline Value name(Value x) { return unary(opcode, x); }
#define BINARY_HELPER(name, function, kind)                                                        \
  static inline Value name(Value x, Value y) { return function(kind, x, y); }

UNARY_HELPER(negate, HLO_NEGATE)
UNARY_HELPER(sign, HLO_SIGN)
UNARY_HELPER(round_down, HLO_FLOOR)
UNARY_HELPER(round_up, HLO_CEIL)
UNARY_HELPER(round_to_even, HLO_ROUND_NEAREST_EVEN)
UNARY_HELPER(round_away_from_zero, HLO_ROUND_NEAREST_AFZ)
UNARY_HELPER(exponential, HLO_EXPONENTIAL)
UNARY_HELPER(exponential_minus_one, HLO_EXPONENTIAL_MINUS_ONE)
UNARY_HELPER(logarithm, HLO_LOG)
UNARY_HELPER(log_plus_one, HLO_LOG_PLUS_ONE)
UNARY_HELPER(logistic, HLO_LOGISTIC)
UNARY_HELPER(square_root, HLO_SQRT)
UNARY_HELPER(reciprocal_root, HLO_RSQRT)
UNARY_HELPER(sine, HLO_SINE)
UNARY_HELPER(cosine, HLO_COSINE)
UNARY_HELPER(hyperbolic_tangent, HLO_TANH)
UNARY_HELPER(is_finite, HLO_IS_FINITE)
UNARY_HELPER(bit_not, HLO_NOT)

BINARY_HELPER(add, binary, HLO_ADD)
BINARY_HELPER(subtract, binary, HLO_SUBTRACT)
BINARY_HELPER(multiply, binary, HLO_MULTIPLY)
BINARY_HELPER(divide, binary, HLO_DIVIDE)
BINARY_HELPER(truncated_remainder, binary, HLO_REMAINDER)
BINARY_HELPER(power, binary, HLO_POWER)
BINARY_HELPER(maximum, binary, HLO_MAXIMUM)
BINARY_HELPER(minimum, binary, HLO_MINIMUM)
BINARY_HELPER(arctangent2, binary, HLO_ATAN2)
BINARY_HELPER(make_complex, binary, HLO_COMPLEX)
BINARY_HELPER(bit_and, binary, HLO_AND)
BINARY_HELPER(bit_or, binary, HLO_OR)
BINARY_HELPER(bit_xor, binary, HLO_XOR)
BINARY_HELPER(shift_left, binary, HLO_SHIFT_LEFT)
BINARY_HELPER(shift_right_logical, binary, HLO_SHIFT_RIGHT_LOGICAL)
BINARY_HELPER(shift_right_arithmetic, binary, HLO_SHIFT_RIGHT_ARITHMETIC)
BINARY_HELPER(equal, compare, COMPARE_EQ)
BINARY_HELPER(not_equal, compare, COMPARE_NE)
BINARY_HELPER(less, compare, COMPARE_LT)
BINARY_HELPER(less_equal, compare, COMPARE_LE)
BINARY_HELPER(greater, compare, COMPARE_GT)
BINARY_HELPER(greater_equal, compare, COMPARE_GE)

#undef UNARY_HELPER
#undef BINARY_HELPER

static inline Value square(Value x) { return multiply(x, x); }
static inline Value is_nan(Value x) { return not_equal(x, x); }

// The type to add many numbers up in: f32 for narrower floating point.
static inline ElementType accumulator_type(ElementType type) {
  return type_is(type, KIND_FLOAT) && type_bits(type) < 32 ? TYPE_F32 : type;
}

static inline Value widen(Value x) { return convert(x, accumulator_type(type_of(x))); }

#endif
