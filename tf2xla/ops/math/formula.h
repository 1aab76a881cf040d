// What the elementwise families share: rules that work in a wider type, and pieces of formulas.
#ifndef TFPREP_TF2XLA_OPS_MATH_FORMULA_H
#define TFPREP_TF2XLA_OPS_MATH_FORMULA_H

#include <math.h>

#include "tf2xla/rule/rule.h"

// As lower_unary and lower_binary, but half and bfloat16 are rounded once, at the end.
void lower_wide_unary(Lowering *op);
void lower_wide_binary(Lowering *op);

// Refuses unless two inputs have the same dimensions.
void require_inputs_alike(Lowering *op, size_t first, size_t second);

static inline Value plus(Value x, double term) { return add(x, scalar_like(x, term)); }
static inline Value times(Value x, double factor) { return multiply(x, scalar_like(x, factor)); }
static inline Value one_minus(Value x) { return subtract(scalar_like(x, 1), x); }
static inline Value reciprocal(Value x) { return divide(scalar_like(x, 1), x); }
static inline Value is_below(Value x, double limit) { return less(x, scalar_like(x, limit)); }
static inline Value is_above(Value x, double limit) { return greater(x, scalar_like(x, limit)); }
static inline Value is_exactly(Value x, double value) { return equal(x, scalar_like(x, value)); }
static inline Value is_infinite(Value x) { return is_exactly(absolute(x), INFINITY); }
static inline Value is_whole(Value x) { return equal(x, round_down(x)); }

// `x`, with `value` in the places where the predicate holds.
static inline Value replace_where(Value predicate, double value, Value x) {
  return choose(predicate, scalar_like(x, value), x);
}

static inline Value zero_unless(Value keep, Value x) { return choose(keep, x, scalar_like(x, 0)); }

// The bits of floating-point numbers, as signed integers.
Value float_bits(Value x);

// `size`, negated where the sign bit of `x` is set.
Value with_sign_of(Value x, Value size);

// A correctly rounded quotient, for when its last bit decides which way something rounds.
Value exact_divide(Value x, Value y);

static inline bool is_extreme(HloOpcode opcode) {
  return opcode == HLO_MAXIMUM || opcode == HLO_MINIMUM;
}

// HLO_MAXIMUM or HLO_MINIMUM, which is NaN if either operand is. On XLA's CPU back end the opcode
// keeps only its first operand's NaN, and not even that once two of them are merged into a clamp.
Value extreme(HloOpcode opcode, Value x, Value y);

// `x` within its bounds, or NaN if it is NaN. The lower bound wins where the two cross.
static inline Value faithful_clamp(Value low, Value x, Value high) {
  return extreme(HLO_MAXIMUM, extreme(HLO_MINIMUM, x, high), low);
}

// As reducer(), with extreme() for its maximum and minimum.
Scope *faithful_reducer(Builder *builder, HloOpcode opcode, ElementType type);

// The coefficients start with the constant term.
Value polynomial(Value x, const double *coefficients, size_t count);

// A small value as one constant if it folds, or else itself.
Value folded_if_constant(Value x);

#endif
