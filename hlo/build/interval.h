// What can be told about numbers that are known only at run time.
#ifndef TFPREP_HLO_BUILD_INTERVAL_H
#define TFPREP_HLO_BUILD_INTERVAL_H

#include <math.h>

#include "hlo/build/builder.h"

// An end is infinite where nothing is known. It is taken that adding a little to a 32- or 64-bit
// integer that may be anything does not wrap it round, and that no real number is NaN.
typedef struct {
  double least, most;
} Interval;

#define ANY_NUMBER ((Interval){-INFINITY, INFINITY})

static inline bool interval_is_point(Interval x) { return x.least == x.most; }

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

enum { ANY_ITEM = -1 };

// Of all the elements; and of one, counted in row-major order, or of any.
Interval interval_of(Value x);
Interval interval_of_item(Value x, int64_t item);

// Of a - b, for integer scalars. What they share cancels, so (i + 1) * 4 and i * 4 are 4 apart.
Interval interval_of_difference(Value a, Value b);

// Of `x`, if each of `values` lies in the interval at the same position.
Interval interval_given(Value x, Values values, const Interval *intervals);

// Records what the caller knows of every element, in place of any earlier record. Returns `x`.
Value assume_interval(Value x, Interval interval);

// Records that an integer scalar is `offset` more than another.
void assume_offset(Value x, Value base, double offset);

// Whether any answer has rested on what was assumed of `x`, or for a callee's parameter, on the
// argument that it stands for.
bool interval_was_used(Value x);

// The value of a few integers, if each one's interval is a point; else NULL.
const Literal *pinned_value(Value x);

// The most elements of an array that are told apart.
enum { MOST_PINNED_ITEMS = 32 };

#endif
