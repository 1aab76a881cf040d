// What can be told about numbers that are known only at run time, while a module is being built.
// Lowering assumes that adding a little to a 32- or 64-bit integer that may be anything does not
// wrap it round, and that no real number is NaN. A rewriter assumes neither.
#ifndef TFPREP_HLO_BUILD_INTERVAL_H
#define TFPREP_HLO_BUILD_INTERVAL_H

#include "hlo/analysis/interval_arithmetic.h"
#include "hlo/build/builder.h"

enum { ANY_ITEM = -1 };

// Of all the elements; and of one, counted in row-major order, or of any.
Interval interval_of(Value x);
Interval interval_of_item(Value x, int64_t item);

// Of a - b, for integer scalars. What they share cancels, so (i + 1) * 4 and i * 4 are 4 apart.
Interval interval_of_difference(Value a, Value b);

// Of each of `wanted`, if each of `values` lies in the interval at the same position.
const Interval *intervals_given(Values wanted, Values values, const Interval *intervals);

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
