// Arithmetic on counts and sizes that come from an input. The checked forms return false on
// overflow.
#ifndef TFPREP_BASE_CHECKED_H
#define TFPREP_BASE_CHECKED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool checked_add(int64_t a, int64_t b, int64_t *result) {
  return !__builtin_add_overflow(a, b, result);
}

static inline bool checked_subtract(int64_t a, int64_t b, int64_t *result) {
  return !__builtin_sub_overflow(a, b, result);
}

static inline bool checked_multiply(int64_t a, int64_t b, int64_t *result) {
  return !__builtin_mul_overflow(a, b, result);
}

// Also false if a factor is negative.
static inline bool checked_product(const int64_t *factors, size_t count, int64_t *result) {
  *result = 1;
  for (size_t i = 0; i < count; i++)
    if (factors[i] < 0 || !checked_multiply(*result, factors[i], result)) return false;
  return true;
}

static inline int64_t greatest_common_divisor(int64_t a, int64_t b) {
  while (b) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

// For a positive divisor.
static inline int64_t divide_up(int64_t a, int64_t b) { return a / b + (a % b > 0); }

#endif
