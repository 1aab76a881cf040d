// The Chebyshev series, and their sums by Clenshaw's recurrence.
#include "tf2xla/ops/special/series.h"

#define SERIES(name, low, high, float_count, ...)                                                  \
  static const double name##_terms[] = {__VA_ARGS__};                                              \
  const Series name##_series = {low, high, float_count, COUNT_OF(name##_terms), name##_terms};
#include "tf2xla/ops/special/series.def"

Value series_at(const Series *series, Value x) {
  const double *terms = series->coefficients;
  size_t count = type_of(x) == TYPE_F64 ? series->count : series->float_count;
  double width = series->high - series->low;
  Value t = times(plus(x, -(series->low + (width / 2))), 2 / width), twice = add(t, t);
  Value previous = scalar_like(x, terms[count - 1]);
  Value current = plus(multiply(twice, previous), terms[count - 2]);
  for (size_t n = count - 2; n-- > 0;) {
    Value next = plus(subtract(multiply(n ? twice : t, current), previous), terms[n]);
    previous = current;
    current = next;
  }
  return current;
}
