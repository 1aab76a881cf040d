// Chebyshev series that stand for smooth functions on an interval.
#ifndef TFPREP_TF2XLA_OPS_SPECIAL_SERIES_H
#define TFPREP_TF2XLA_OPS_SPECIAL_SERIES_H

#include "tf2xla/ops/math/formula.h"

typedef struct {
  double low, high;
  size_t float_count, count; // How many terms f32 needs, and f64.
  const double *coefficients;
} Series;

#define SERIES(name, ...) extern const Series name##_series;
#include "tf2xla/ops/special/series.def"

// Outside the interval the result means nothing.
Value series_at(const Series *series, Value x);

#endif
