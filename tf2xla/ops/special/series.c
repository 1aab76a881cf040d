// The Chebyshev series, and their sums by Horner's rule or Clenshaw's recurrence.
#include "tf2xla/ops/special/series.h"

#include <math.h>

#define SERIES(name, low, high, float_count, ...)                                                  \
  static const double name##_terms[] = {__VA_ARGS__};                                              \
  const Series name##_series = {low, high, float_count, COUNT_OF(name##_terms), name##_terms};
#include "tf2xla/ops/special/series.def"

// The series as powers of its variable, which take fewer operations; or NULL if those would cancel
// much more than its own terms do.
static const double *power_coefficients(Arena *arena, const double *terms, size_t count) {
  double *powers = NEW_ARRAY(arena, double, count), own_size = 0, size = 0;
  // The Chebyshev polynomials of degrees n - 1 and n. That of degree -1 is the variable itself.
  double *previous = NEW_ARRAY(arena, double, count + 1),
         *current = NEW_ARRAY(arena, double, count + 1);
  previous[1] = current[0] = 1;
  for (size_t n = 0; n < count; n++) {
    own_size += fabs(terms[n]);
    for (size_t k = 0; k <= n; k++) powers[k] += terms[n] * current[k];
    for (size_t k = 0; k <= count; k++) previous[k] = (k ? 2 * current[k - 1] : 0) - previous[k];
    double *next = previous;
    previous = current;
    current = next;
  }
  for (size_t k = 0; k < count; k++) size += fabs(powers[k]);
  return size <= 1.25 * own_size ? powers : NULL;
}

Value series_at(const Series *series, Value x) {
  const double *terms = series->coefficients;
  size_t count = type_of(x) == TYPE_F64 ? series->count : series->float_count;
  double width = series->high - series->low;
  Value t = times(plus(x, -(series->low + (width / 2))), 2 / width), twice = add(t, t);
  const double *powers = power_coefficients(builder_of(x)->arena, terms, count);
  if (powers) return polynomial(t, powers, count);
  Value previous = scalar_like(x, terms[count - 1]);
  Value current = plus(multiply(twice, previous), terms[count - 2]);
  for (size_t n = count - 2; n-- > 0;) {
    Value next = plus(subtract(multiply(n ? twice : t, current), previous), terms[n]);
    previous = current;
    current = next;
  }
  return current;
}
