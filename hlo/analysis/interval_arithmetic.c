// Each operation is monotonic between the points where an operand changes sign, so its extremes lie
// at the ends of the operands.
#include "hlo/analysis/interval_arithmetic.h"

// An infinite end stands for some finite number, which zero annuls.
static Interval product(double a, double b) { return interval_point(a == 0 || b == 0 ? 0 : a * b); }

Interval interval_multiply(Interval a, Interval b) {
  return interval_join(interval_join(product(a.least, b.least), product(a.least, b.most)),
                       interval_join(product(a.most, b.least), product(a.most, b.most)));
}

Interval interval_of_type(ElementType type) {
  if (!type_is(type, KIND_PRED | KIND_INTEGER)) return ANY_NUMBER;
  bool is_signed = type_is(type, KIND_SIGNED);
  double beyond = ldexp(1, type_bits(type) - is_signed);
  return (Interval){is_signed ? -beyond : 0, beyond - 1};
}

Interval interval_of_literal(const Literal *literal) {
  Interval all = interval_point(literal_double(literal, 0));
  for (size_t i = 1; i < literal->count; i++)
    all = interval_join(all, interval_point(literal_double(literal, i)));
  return all;
}

Interval interval_of_unary(HloOpcode opcode, ElementType type, Interval x) {
  switch (opcode) {
  case HLO_NEGATE: return interval_negate(x);
  case HLO_ABS: return (Interval){fmax(0, fmax(x.least, -x.most)), fmax(-x.least, x.most)};
  case HLO_FLOOR: return (Interval){floor(x.least), floor(x.most)};
  case HLO_CEIL: return (Interval){ceil(x.least), ceil(x.most)};
  case HLO_ROUND_NEAREST_AFZ:
  case HLO_ROUND_NEAREST_EVEN: return (Interval){floor(x.least), ceil(x.most)};
  case HLO_NOT: return type == TYPE_PRED ? (Interval){1 - x.most, 1 - x.least} : ANY_NUMBER;
  default: return ANY_NUMBER;
  }
}

static bool may_be_zero(Interval x) { return x.least <= 0 && x.most >= 0; }

static Interval quotient(Interval a, Interval b, bool truncates) {
  if (may_be_zero(b)) return ANY_NUMBER;
  if (b.most < 0) return quotient(interval_negate(a), interval_negate(b), truncates);
  Interval exact = {a.least / (a.least < 0 ? b.least : b.most),
                    a.most / (a.most > 0 ? b.least : b.most)};
  return truncates ? (Interval){trunc(exact.least), trunc(exact.most)} : exact;
}

// It has the sign of `a`, and is `a` itself for a divisor of zero.
static Interval remainder_of(Interval a, Interval b, bool is_integer) {
  Interval up_to_a = interval_join(a, interval_point(0));
  double reach = fmax(-b.least, b.most) - is_integer;
  return may_be_zero(b) ? up_to_a : interval_meet(up_to_a, (Interval){-reach, reach});
}

// An operand that is not negative bounds the result.
static Interval bitwise_and(Interval a, Interval b) {
  if (a.least < 0 && b.least < 0) return ANY_NUMBER;
  return (Interval){0, fmin(a.least < 0 ? INFINITY : a.most, b.least < 0 ? INFINITY : b.most)};
}

static Interval lesser(Interval a, Interval b) {
  return (Interval){fmin(a.least, b.least), fmin(a.most, b.most)};
}

static Interval greater(Interval a, Interval b) {
  return (Interval){fmax(a.least, b.least), fmax(a.most, b.most)};
}

Interval interval_of_binary(HloOpcode opcode, ElementType type, Interval a, Interval b) {
  bool is_integer = !type_is(type, KIND_FLOAT);
  switch (opcode) {
  case HLO_ADD: return interval_add(a, b);
  case HLO_SUBTRACT: return interval_add(a, interval_negate(b));
  case HLO_MULTIPLY: return interval_multiply(a, b);
  case HLO_DIVIDE: return quotient(a, b, is_integer);
  case HLO_REMAINDER: return remainder_of(a, b, is_integer);
  case HLO_MINIMUM: return lesser(a, b);
  case HLO_MAXIMUM: return greater(a, b);
  case HLO_AND: return type == TYPE_PRED ? lesser(a, b) : bitwise_and(a, b);
  case HLO_OR: return type == TYPE_PRED ? greater(a, b) : ANY_NUMBER;
  default: return ANY_NUMBER;
  }
}

Interval interval_of_clamp(Interval low, Interval x, Interval high) {
  return lesser(greater(low, x), high);
}

Interval interval_of_comparison(int64_t direction, Interval difference) {
  bool may_be_less = difference.least < 0;
  bool may_be_greater = difference.most > 0;
  bool may_be_equal = may_be_zero(difference);
  switch (direction) {
  case COMPARE_LT: return (Interval){!may_be_equal && !may_be_greater, may_be_less};
  case COMPARE_LE: return (Interval){!may_be_greater, may_be_less || may_be_equal};
  case COMPARE_GT: return (Interval){!may_be_equal && !may_be_less, may_be_greater};
  case COMPARE_GE: return (Interval){!may_be_less, may_be_greater || may_be_equal};
  case COMPARE_EQ: return (Interval){!may_be_less && !may_be_greater, may_be_equal};
  default: return (Interval){!may_be_equal, may_be_less || may_be_greater};
  }
}
