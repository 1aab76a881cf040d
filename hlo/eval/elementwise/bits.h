// Operations that look at how elements are encoded.
#ifndef TFPREP_HLO_EVAL_ELEMENTWISE_BITS_H
#define TFPREP_HLO_EVAL_ELEMENTWISE_BITS_H

#include "hlo/eval/array.h"

// A key whose unsigned order is the total order of a type that is not complex. For floating point
// that is -NaN, -inf, ..., -0, +0, ..., +inf, +NaN.
uint64_t order_key(ElementType type, const uint8_t *element);

// Fills `to` with the bits of `from`. Narrow elements lie in a wide one from its low end.
void bits_reinterpret(Array to, Array from);

// Rounds in place as if to a format with these widths and no subnormals.
void bits_reduce_precision(Array array, int64_t exponent_bits, int64_t mantissa_bits);

// Converts floating point to integers, away from zero where the random bits, read as a fraction,
// are less than the fraction that would be cut off.
void bits_round_at_random(Array to, Array from, Array random);

// What the runtime's rt_reduce_precision takes, after the value, to do the same.
typedef struct {
  int bias;
  double largest;
  int exponent_bits, mantissa_bits;
} PrecisionCut;

PrecisionCut bits_precision_cut(ElementType type, int64_t exponent_bits, int64_t mantissa_bits);

#endif
