// The gamma function's logarithm and its derivative, and help for functions that iterate.
#ifndef TFPREP_TF2XLA_OPS_SPECIAL_GAMMA_H
#define TFPREP_TF2XLA_OPS_SPECIAL_GAMMA_H

#include "tf2xla/ops/special/series.h"

// Both take f32 or f64.
Value log_gamma(Value x);
Value digamma(Value x);

// An input in f64, broadcast against all the others. Long sums and continued fractions work in
// that type whatever their result's, because their rounding errors mount up.
Value precise_input(Lowering *op, size_t index);

static inline Value any_of(Value flags) {
  return reduce(HLO_OR, flags, axes_range(builder_of(flags), 0, rank_of(flags)));
}

#endif
