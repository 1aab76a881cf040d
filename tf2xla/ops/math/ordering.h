// Sorting, and searching sorted rows.
#ifndef TFPREP_TF2XLA_OPS_MATH_ORDERING_H
#define TFPREP_TF2XLA_OPS_MATH_ORDERING_H

#include "tf2xla/rule/rule.h"

// As TensorFlow sorts: the two zeros tie, and a NaN is the greatest number.
Value sorted_along(Value x, int64_t axis, bool descending);

// For each of a row of values, how many elements of the same row of `rows` are less, as an s32.
Value count_below(Value rows, Value values);

#endif
