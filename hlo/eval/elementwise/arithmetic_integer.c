// Arithmetic on integers and predicates. XLA defines every case that C leaves open.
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

static bool is_less(uint64_t a, uint64_t b, IntegerType type) {
  return type.is_signed ? (int64_t)a < (int64_t)b : a < b;
}

DEFINE(add, a + b)
DEFINE(subtract, a - b)
DEFINE(multiply, (a * b))
DEFINE(negate, 0 - a)
DEFINE(absolute, is_negative(a, type) ? 0 - a : a)
DEFINE(sign, is_negative(a, type) ? UINT64_MAX : a != 0)
DEFINE(maximum, is_less(a, b, type) ? b : a)
DEFINE(minimum, is_less(a, b, type) ? a : b)
DEFINE(bitwise_and, (a & b))
DEFINE(bitwise_or, a | b)
DEFINE(bitwise_xor, a ^ b)
DEFINE(bitwise_not, own_bits(~a, type))
DEFINE(count_ones, (uint64_t)__builtin_popcountll(own_bits(a, type)))
DEFINE(shift_left, own_bits(b, type) < type.bits ? a << own_bits(b, type) : 0)
DEFINE(shift_right, own_bits(b, type) < type.bits ? own_bits(a, type) >> own_bits(b, type) : 0)

// The top bit spreads, even in an unsigned type.
static uint64_t shift_right_arithmetic(uint64_t a, uint64_t b, IntegerType type) {
  return a >> (type.bits - 1) & 1 ? ~shift_right(~a, b, type) : shift_right(a, b, type);
}

static uint64_t count_leading_zeros(uint64_t a, uint64_t b, IntegerType type) {
  (void)b;
  return a ? (uint64_t)__builtin_clzll(a << (64 - type.bits)) : type.bits;
}

static uint64_t divide(uint64_t a, uint64_t b, IntegerType type) {
  if (b == 0) return UINT64_MAX;
  if (!type.is_signed) return a / b;
  return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t remainder_of(uint64_t a, uint64_t b, IntegerType type) {
  return a - divide(a, b, type) * b;
}

// XLA makes a negative power zero for every base but 1, even for -1.
static uint64_t power(uint64_t a, uint64_t b, IntegerType type) {
  if (is_negative(b, type)) return a == 1;
  uint64_t result = 1;
  for (; b; b >>= 1, a *= a)
    if (b & 1) result *= a;
  return result;
}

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
