// Arithmetic on integers and predicates. The cases that C leaves open are the runtime's.
#include "aot/runtime/integer.h"
#include "hlo/eval/elementwise/arithmetic.h"

#define DEFINE(name, formula)                                                                      \
  static uint64_t name(uint64_t a, uint64_t b, IntegerType type) {                                 \
    (void)b, (void)type;                                                                           \
    return formula;                                                                                \
  }

static uint64_t own_bits(uint64_t a, IntegerType type) {
  return a & UINT64_MAX >> (64 - type.bits);
}

static bool is_negative(uint64_t a, IntegerType type) { return type.is_signed && (int64_t)a < 0; }

DEFINE(add, a + b)
DEFINE(subtract, a - b)
DEFINE(multiply, (a * b))
DEFINE(negate, 0 - a)
DEFINE(absolute, is_negative(a, type) ? 0 - a : a)
DEFINE(sign, is_negative(a, type) ? UINT64_MAX : a != 0)
DEFINE(bitwise_and, (a & b))
DEFINE(bitwise_or, a | b)
DEFINE(bitwise_xor, a ^ b)
DEFINE(bitwise_not, own_bits(~a, type))
DEFINE(count_ones, rt_count_ones(own_bits(a, type)))
DEFINE(count_leading_zeros, rt_count_leading_zeros(own_bits(a, type), (int)type.bits))
DEFINE(shift_left, rt_shift_left_u64(a, own_bits(b, type)))
DEFINE(shift_right, rt_shift_right_u64(own_bits(a, type), own_bits(b, type)))
DEFINE(shift_right_arithmetic,
       rt_shift_right_arithmetic_u64(own_bits(a, type), own_bits(b, type), (int)type.bits))

#define BY_SIGN(function)                                                                          \
  type.is_signed ? (uint64_t)function##_s64((int64_t)a, (int64_t)b) : function##_u64(a, b)

DEFINE(maximum, BY_SIGN(rt_maximum))
DEFINE(minimum, BY_SIGN(rt_minimum))
DEFINE(divide, BY_SIGN(rt_divide))
DEFINE(remainder_of, BY_SIGN(rt_remainder))
DEFINE(power, BY_SIGN(rt_power))

IntegerFunction *const integer_functions[HLO_OPCODE_COUNT] = {
    [HLO_ABS] = absolute,
    [HLO_ADD] = add,
    [HLO_AND] = bitwise_and,
    [HLO_COUNT_LEADING_ZEROS] = count_leading_zeros,
    [HLO_DIVIDE] = divide,
    [HLO_MAXIMUM] = maximum,
    [HLO_MINIMUM] = minimum,
    [HLO_MULTIPLY] = multiply,
    [HLO_NEGATE] = negate,
    [HLO_NOT] = bitwise_not,
    [HLO_OR] = bitwise_or,
    [HLO_POPCNT] = count_ones,
    [HLO_POWER] = power,
    [HLO_REMAINDER] = remainder_of,
    [HLO_SHIFT_LEFT] = shift_left,
    [HLO_SHIFT_RIGHT_ARITHMETIC] = shift_right_arithmetic,
    [HLO_SHIFT_RIGHT_LOGICAL] = shift_right,
    [HLO_SIGN] = sign,
    [HLO_SUBTRACT] = subtract,
    [HLO_XOR] = bitwise_xor,
};
