// Interval arithmetic for HLO's elementwise opcodes. Results are those of unbounded arithmetic:
// what becomes of them in a type that wraps or rounds is for the caller to say. The passes
// (hlo/analysis/ranges.h) allow for every wrap, and lowering (hlo/build/interval.h) does not.
#ifndef TFPREP_HLO_ANALYSIS_INTERVAL_ARITHMETIC_H
#define TFPREP_HLO_ANALYSIS_INTERVAL_ARITHMETIC_H

#include <math.h>

#include "hlo/ir/instruction.h"

// An end is infinite where nothing is known.
typedef struct {
  double least, most;
} Interval;

#define ANY_NUMBER ((Interval){-INFINITY, INFINITY})

// Every integer of a smaller magnitude is a double.
#define EXACT_INTEGER_LIMIT 0x1p53

static inline Interval interval_point(double value) { return (Interval){value, value}; }
static inline bool interval_is_point(Interval x) { return x.least == x.most; }
static inline Interval interval_negate(Interval x) { return (Interval){-x.most, -x.least}; }

static inline Interval interval_join(Interval a, Interval b) {
  return (Interval){fmin(a.least, b.least), fmax(a.most, b.most)};
}

static inline Interval interval_add(Interval a, Interval b) {
  return (Interval){a.least + b.least, a.most + b.most};
}

// Two that have nothing in common speak of code that never runs, so then any answer is right.
static inline Interval interval_meet(Interval a, Interval b) {
  double least = fmax(a.least, b.least);
  return (Interval){least, fmax(least, fmin(a.most, b.most))};
}

Interval interval_multiply(Interval a, Interval b);

// What a boolean or an integer can hold; any number for another type.
Interval interval_of_type(ElementType type);

// Of the elements of a literal that has some.
Interval interval_of_literal(const Literal *literal);

// Each gives any number for an opcode that it has no rule for.
Interval interval_of_unary(HloOpcode opcode, ElementType type, Interval x);
Interval interval_of_binary(HloOpcode opcode, ElementType type, Interval a, Interval b);

Interval interval_of_clamp(Interval low, Interval x, Interval high);

// Of a comparison, as 0 or 1, given the left operand less the right.
Interval interval_of_comparison(int64_t direction, Interval difference);

#endif
