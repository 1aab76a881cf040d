// Identities of elementwise operations and reductions. All hold for every input, NaN and infinity
// included; two that could change the sign of a zero are not used with strict math. Constants go to
// the right, and their subtraction becomes an addition, so that later rules need to know one form.
#include <math.h>
#include <stdlib.h>

#include "hlo/build/reduction.h"
#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

static bool is_integral(Value value) { return has_kind(value, KIND_PRED | KIND_INTEGER); }

static bool repeats_bits_of(Value value, double number, int64_t integer) {
  const Literal *literal = splat_literal(value);
  if (!literal) return false;
  uint8_t element[sizeof(int64_t)] = {0};
  if (integer) element_store_int(type_of(value), element, integer);
  else element_store_double(type_of(value), element, number);
  bool is_held = is_integral(value) || element_load_double(type_of(value), element) == number;
  return is_held && element_load_bits(type_of(value), element) ==
                        element_load_bits(type_of(value), literal->data);
}

static bool is_all_ones(Value value) { return is_integral(value) && repeats_bits_of(value, 0, -1); }
static bool is_highest(Value value) { return repeats_bits_of(value, INFINITY, 0); }

static bool is_lowest(Value value) {
  return repeats_bits_of(value, type_of(value) == TYPE_PRED ? 0 : -INFINITY, 0);
}

// Whether x `opcode` c is x.
static bool is_identity(HloOpcode opcode, Value c) {
  switch (opcode) {
  case HLO_ADD: return repeats_bits_of(c, -0.0, 0);
  case HLO_MULTIPLY:
  case HLO_DIVIDE:
  case HLO_POWER: return is_all(c, 1);
  case HLO_MAXIMUM: return is_lowest(c);
  case HLO_MINIMUM: return is_highest(c);
  case HLO_AND: return is_all_ones(c);
  case HLO_OR:
  case HLO_XOR:
  case HLO_SHIFT_LEFT:
  case HLO_SHIFT_RIGHT_LOGICAL:
  case HLO_SHIFT_RIGHT_ARITHMETIC: return is_integral(c) && is_all(c, 0);
  default: return false;
  }
}

// Whether x `opcode` c is c.
static bool is_absorbing(HloOpcode opcode, Value c) {
  if (opcode == HLO_MULTIPLY || opcode == HLO_AND) return is_integral(c) && is_all(c, 0);
  return opcode == HLO_OR && is_all_ones(c);
}

static bool is_idempotent(HloOpcode opcode) {
  return opcode == HLO_MAXIMUM || opcode == HLO_MINIMUM || opcode == HLO_AND || opcode == HLO_OR;
}

// Whether dividing by it is multiplying by its reciprocal, to the bit.
static bool is_power_of_two(Value c) {
  const Literal *literal = splat_literal(c);
  if (!literal || (type_of(c) != TYPE_F32 && type_of(c) != TYPE_F64)) return false;
  int exponent;
  return fabs(frexp(literal_double(literal, 0), &exponent)) == 0.5 && abs(exponent) < 120;
}

static Value with_constant(HloOpcode opcode, Value x, Value c) {
  if (is_identity(opcode, c)) return x;
  if (is_absorbing(opcode, c)) return c;
  bool has_sign =
      has_kind(x, KIND_SIGNED) || (has_kind(x, KIND_FLOAT) && type_bits(type_of(x)) > 8);
  bool is_stored = constant_literal(c) && element_count(c) > 1 && !has_one_user(c);
  if (has_sign && !is_stored && !fixed_literal(x)) {
    if (opcode == HLO_SUBTRACT) return add(x, negate(c));
    if (opcode == HLO_MULTIPLY && is_all(c, -1)) return negate(x);
    if (opcode == HLO_MULTIPLY && is_plain(x, HLO_NEGATE))
      return multiply(operand_of(x, 0), negate(c));
  }
  if (opcode == HLO_SUBTRACT && is_integral(c) && is_all(c, 0)) return x;
  if (opcode == HLO_DIVIDE && is_power_of_two(c))
    return multiply(x, full_like(c, 1 / literal_double(splat_literal(c), 0)));
  // An s1 has no 1. An integer wraps around to -1, as the power does, where a float would saturate.
  if (opcode == HLO_POWER && is_all(c, 0)) return broadcast_to(int_like(x, 1), dims_of(x));
  if (opcode == HLO_POWER && is_all(c, 2)) return multiply(x, x);
  bool regroups = is_idempotent(opcode) || (is_integral(x) && hlo_opcode_is_commutative(opcode));
  if (!regroups || !is_unshared_step(x, opcode)) return NULL;
  Value both = combine(opcode, operand_of(x, 1), c);
  return both ? binary(opcode, operand_of(x, 0), both) : NULL;
}

static Value simplify_binary(Value value) {
  HloOpcode opcode = opcode_of(value);
  Value x = operand_of(value, 0), y = operand_of(value, 1);
  if (has_kind(value, KIND_COMPLEX) || type_of(x) != type_of(value)) return NULL;
  if (hlo_opcode_is_commutative(opcode) && fixed_literal(x) && !fixed_literal(y))
    return binary(opcode, y, x);
  if (fixed_literal(y)) return with_constant(opcode, x, y);
  if (x == y && is_idempotent(opcode)) return x;
  if (x == y && is_integral(x) && (opcode == HLO_SUBTRACT || opcode == HLO_XOR))
    return full_like(x, 0);
  if (!is_plain(y, HLO_NEGATE) || type_bits(type_of(y)) <= 8) return NULL;
  if (opcode == HLO_ADD) return subtract(x, operand_of(y, 0));
  return opcode == HLO_SUBTRACT ? add(x, operand_of(y, 0)) : NULL;
}

static int64_t direction_of(Value compared) {
  return hlo_int(instruction_of(compared), ATTR_DIRECTION);
}

static bool is_usual_comparison(Value value) {
  return is_plain(value, HLO_COMPARE) && hlo_comparison_type(instruction_of(value)) ==
                                             comparison_type_for(type_of(operand_of(value, 0)));
}

static Value simplify_compare(Value value) {
  Value x = operand_of(value, 0), y = operand_of(value, 1);
  int64_t direction = direction_of(value);
  if (!is_usual_comparison(value)) return NULL;
  if (fixed_literal(x) && !fixed_literal(y)) return compare(comparison_mirrored(direction), y, x);
  if (x != y || !is_integral(x)) return NULL;
  return full_like(value,
                   direction == COMPARE_EQ || direction == COMPARE_GE || direction == COMPARE_LE);
}

static Value simplify_not(Value x) {
  static const int64_t opposite[] = {
      [COMPARE_EQ] = COMPARE_NE, [COMPARE_NE] = COMPARE_EQ, [COMPARE_GE] = COMPARE_LT,
      [COMPARE_GT] = COMPARE_LE, [COMPARE_LE] = COMPARE_GT, [COMPARE_LT] = COMPARE_GE};
  if (is_plain(x, HLO_NOT)) return operand_of(x, 0);
  if (!is_usual_comparison(x) || !has_one_user(x)) return NULL;
  int64_t direction = direction_of(x);
  if (!is_integral(operand_of(x, 0)) && direction != COMPARE_EQ && direction != COMPARE_NE)
    return NULL;
  return compare(opposite[direction], operand_of(x, 0), operand_of(x, 1));
}

// A select between the two things that it compares. A NaN takes the second, as it would leave a
// maximum, if the first is known to be a number.
static Value select_as_extreme(const Rewriter *rewriter, Value test, Value chosen, Value other) {
  if (!is_usual_comparison(test) || has_kind(chosen, KIND_COMPLEX)) return NULL;
  int64_t direction = direction_of(test);
  Value left = operand_of(test, 0), right = operand_of(test, 1);
  bool takes_left = is_same(chosen, left) && is_same(other, right);
  if (direction == COMPARE_EQ || direction == COMPARE_NE) return NULL;
  if (!takes_left && !(is_same(chosen, right) && is_same(other, left))) return NULL;
  if (!is_integral(chosen)) {
    const Literal *bound = splat_literal(chosen);
    if (!bound || isnan(literal_double(bound, 0))) return NULL;
    if (rewriter->strict_math && is_all(chosen, 0)) return NULL;
  }
  bool is_greater = direction == COMPARE_GT || direction == COMPARE_GE;
  return binary(is_greater == takes_left ? HLO_MAXIMUM : HLO_MINIMUM, other, chosen);
}

static Value simplify_select(const Rewriter *rewriter, Value value) {
  Value test = operand_of(value, 0), yes = operand_of(value, 1), no = operand_of(value, 2);
  if (is_all(test, 1) || is_same(yes, no)) return yes;
  if (is_all(test, 0)) return no;
  if (is_plain(test, HLO_NOT)) return choose(operand_of(test, 0), no, yes);
  if (type_of(value) == TYPE_PRED && is_all(no, 0)) return bit_and(test, yes);
  if (type_of(value) == TYPE_PRED && is_all(yes, 1)) return bit_or(test, no);
  if (is_plain(yes, HLO_SELECT) && operand_of(yes, 0) == test)
    return choose(test, operand_of(yes, 1), no);
  if (is_plain(no, HLO_SELECT) && operand_of(no, 0) == test)
    return choose(test, yes, operand_of(no, 2));
  return select_as_extreme(rewriter, test, yes, no);
}

static Value simplify_clamp(Value value) {
  Value low = operand_of(value, 0), x = operand_of(value, 1), high = operand_of(value, 2);
  if (is_lowest(low)) return minimum(x, high);
  return is_highest(high) ? maximum(x, low) : NULL;
}

// Whether `to` holds every value of `from`.
static bool holds_all(ElementType to, ElementType from) {
  const ElementTypeInfo *wide = &element_types[to], *narrow = &element_types[from];
  if (from == TYPE_PRED) return type_is(to, KIND_INTEGER | KIND_FLOAT) && wide->bits >= 16;
  if (type_is(from, KIND_INTEGER) && type_is(to, KIND_INTEGER))
    return wide->bits > narrow->bits && (type_is(to, KIND_SIGNED) || type_is(from, KIND_UNSIGNED));
  if (!type_is(to, KIND_FLOAT) || wide->bits < 32) return false;
  if (type_is(from, KIND_INTEGER)) return wide->mantissa_bits >= narrow->bits;
  return type_is(from, KIND_FLOAT) && wide->bits > narrow->bits;
}

static Value simplify_convert(Value value) {
  Value x = operand_of(value, 0);
  if (type_of(x) == type_of(value)) return x;
  if (!is_plain(x, HLO_CONVERT) || has_kind(value, KIND_COMPLEX)) return NULL;
  Value source = operand_of(x, 0);
  if (!holds_all(type_of(x), type_of(source))) return NULL;
  if (type_of(source) == type_of(value)) return source;
  // Out of range, an integer wraps where a floating-point number saturates.
  bool saturates = is_integral(source) && !is_integral(x) && is_integral(value);
  return saturates ? NULL : convert(source, type_of(value));
}

static Value simplify_unary(Value value) {
  HloOpcode opcode = opcode_of(value);
  Value x = operand_of(value, 0);
  switch (opcode) {
  case HLO_CONVERT: return simplify_convert(value);
  case HLO_NOT: return simplify_not(x);
  case HLO_BITCAST_CONVERT:
    if (type_of(x) == type_of(value)) return x;
    if (!is_plain(x, opcode) || !is_elementwise(x)) return NULL;
    return bitcast_convert(operand_of(x, 0), type_of(value));
  case HLO_NEGATE:
    return is_plain(x, opcode) && type_bits(type_of(x)) > 8 ? operand_of(x, 0) : NULL;
  case HLO_ABS:
  case HLO_FLOOR:
  case HLO_CEIL: return is_plain(x, opcode) ? x : NULL;
  case HLO_REAL:
  case HLO_IMAG: return is_plain(x, HLO_COMPLEX) ? operand_of(x, opcode == HLO_IMAG) : NULL;
  default: return NULL;
  }
}

// A reduction of nothing is its initial value, and one of single elements is those.
static Value simplify_reduce(const Rewriter *rewriter, Value value) {
  Value x = operand_of(value, 0), initial = operand_of(value, 1);
  if (operands_of(value).count != 2 || shape_is_tuple(shape_of(value))) return NULL;
  if (type_of(x) != type_of(value) || type_of(initial) != type_of(value)) return NULL;
  if (!element_count(x)) return broadcast_to(initial, dims_of(value));
  if (element_count(x) != element_count(value)) return NULL;
  HloOpcode opcode = reducer_opcode(instruction_of(value)->callees[0]);
  bool adds_zero = opcode == HLO_ADD && is_all(initial, 0) && !rewriter->strict_math;
  bool changes_nothing =
      hlo_opcode_is_commutative(opcode) && (adds_zero || is_identity(opcode, initial));
  return changes_nothing ? reshape(x, dims_of(value)) : NULL;
}

static Value apply_algebra(Rewriter *rewriter, Value value) {
  HloOpcode opcode = opcode_of(value);
  if (opcode == HLO_REDUCE) return simplify_reduce(rewriter, value);
  if (!hlo_opcode_is(opcode, OPCODE_ELEMENTWISE)) return NULL;
  if (!is_elementwise(value)) {
    // The bounds of a clamp may be scalars.
    if (opcode != HLO_CLAMP) return NULL;
    return clamp(operand_of(value, 0), operand_of(value, 1), operand_of(value, 2));
  }
  switch (opcode) {
  case HLO_SELECT: return simplify_select(rewriter, value);
  case HLO_CLAMP: return simplify_clamp(value);
  case HLO_COMPARE: return simplify_compare(value);
  default: return operands_of(value).count == 1 ? simplify_unary(value) : simplify_binary(value);
  }
}

const Pass algebra_pass = {"algebra", "identities applied", .simplify = apply_algebra,
                           .is_local = true};
