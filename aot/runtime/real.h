// What XLA does with floats and doubles and <math.h> does not.
#ifndef TFPREP_AOT_RUNTIME_REAL_H
#define TFPREP_AOT_RUNTIME_REAL_H

#include <math.h>
#include <stdint.h>

static inline uint32_t rt_bits_of_f32(float value) {
  union {
    float value;
    uint32_t bits;
  } both;
  both.value = value;
  return both.bits;
}

static inline uint64_t rt_bits_of_f64(double value) {
  union {
    double value;
    uint64_t bits;
  } both;
  both.value = value;
  return both.bits;
}

static inline float rt_f32_from_bits(uint32_t bits) {
  union {
    float value;
    uint32_t bits;
  } both;
  both.bits = bits;
  return both.value;
}

static inline double rt_f64_from_bits(uint64_t bits) {
  union {
    double value;
    uint64_t bits;
  } both;
  both.bits = bits;
  return both.value;
}

// A NaN wins, and -0 is less than +0. Nothing branches on which operand is the greater.
static inline float rt_maximum_f32(float a, float b) {
  uint32_t bits = rt_bits_of_f32(a > b ? a : b) & rt_bits_of_f32(b > a ? b : a);
  return isnan(a) ? a : isnan(b) ? b : rt_f32_from_bits(bits);
}

static inline double rt_maximum_f64(double a, double b) {
  uint64_t bits = rt_bits_of_f64(a > b ? a : b) & rt_bits_of_f64(b > a ? b : a);
  return isnan(a) ? a : isnan(b) ? b : rt_f64_from_bits(bits);
}

// A NaN wins, and -0 is less than +0. Nothing branches on which operand is the lesser.
static inline float rt_minimum_f32(float a, float b) {
  uint32_t bits = rt_bits_of_f32(a < b ? a : b) | rt_bits_of_f32(b < a ? b : a);
  return isnan(a) ? a : isnan(b) ? b : rt_f32_from_bits(bits);
}

static inline double rt_minimum_f64(double a, double b) {
  uint64_t bits = rt_bits_of_f64(a < b ? a : b) | rt_bits_of_f64(b < a ? b : a);
  return isnan(a) ? a : isnan(b) ? b : rt_f64_from_bits(bits);
}

static inline float rt_sign_f32(float a) { return a > 0 ? 1 : a < 0 ? -1 : a; }

static inline double rt_sign_f64(double a) { return a > 0 ? 1 : a < 0 ? -1 : a; }

static inline uint8_t rt_is_finite_f32(float a) { return fabsf(a) < INFINITY; }

static inline uint8_t rt_is_finite_f64(double a) { return fabs(a) < (double)INFINITY; }

static inline float rt_logistic_f32(float a) {
  float small = expf(-fabsf(a));
  return (a < 0 ? small : 1) / (1 + small);
}

static inline double rt_logistic_f64(double a) {
  double small = exp(-fabs(a));
  return (a < 0 ? small : 1) / (1 + small);
}

// An integer that sorts as -NaN, -infinity, ..., -0, +0, ..., +infinity, +NaN.
static inline uint32_t rt_order_key_f32(float a) {
  uint32_t bits = rt_bits_of_f32(a);
  return bits ^ ((0 - (bits >> 31)) | (uint32_t)1 << 31);
}

static inline uint64_t rt_order_key_f64(double a) {
  uint64_t bits = rt_bits_of_f64(a);
  return bits ^ ((0 - (bits >> 63)) | (uint64_t)1 << 63);
}

// Truncates, and saturates to an integer of `width` bits. NaN gives 0.
static inline int32_t rt_s32_from_f32(float a, int width) {
  uint32_t beyond = (uint32_t)1 << (width - 1);
  int32_t most = (int32_t)(beyond - 1);
  return isnan(a) ? 0 : a >= (float)beyond ? most : a <= -(float)beyond ? -most - 1 : (int32_t)a;
}

static inline uint32_t rt_u32_from_f32(float a, int width) {
  float beyond = 2 * (float)((uint32_t)1 << (width - 1));
  return a >= beyond ? UINT32_MAX >> (32 - width) : a > 0 ? (uint32_t)a : 0;
}

static inline int64_t rt_s64_from_f64(double a, int width) {
  uint64_t beyond = (uint64_t)1 << (width - 1);
  int64_t most = (int64_t)(beyond - 1);
  return isnan(a) ? 0 : a >= (double)beyond ? most : a <= -(double)beyond ? -most - 1 : (int64_t)a;
}

static inline uint64_t rt_u64_from_f64(double a, int width) {
  double beyond = 2 * (double)((uint64_t)1 << (width - 1));
  return a >= beyond ? UINT64_MAX >> (64 - width) : a > 0 ? (uint64_t)a : 0;
}

// Rounds a value to fewer bits of mantissa, ties to even, and then to fewer of exponent, with no
// subnormals. `bias` and `largest` are those of the value's own format.
static inline double rt_reduce_precision(double value, int bias, double largest, int exponent_bits,
                                         int mantissa_bits) {
  double size = fabs(value);
  int new_bias = (1 << (exponent_bits - 1)) - 1;
  if (isnan(value) && mantissa_bits == 0) return (double)INFINITY; // Such a format has no NaN.
  if (!rt_is_finite_f64(value)) return value;
  if (mantissa_bits < 52) {
    // Scaled so, the double has the exponent field that the value has in its own format.
    uint64_t bits = rt_bits_of_f64(ldexp(size, bias - 1023));
    uint64_t unit = (uint64_t)1 << (52 - mantissa_bits);
    bits = (bits + unit / 2 - !(bits & unit)) & ~(unit - 1);
    size = ldexp(rt_f64_from_bits(bits), 1023 - bias);
  }
  if (size > largest || size >= ldexp(1, new_bias + 1)) size = (double)INFINITY;
  return copysign(size < ldexp(1, 1 - new_bias) ? 0 : size, value);
}

// Rounds away from zero if `random`, a fraction of `width` bits, is less than the value's own.
static inline double rt_round_at_random(double value, uint64_t random, int width) {
  double whole = trunc(value);
  if (!rt_is_finite_f64(value)) return value;
  return random < (uint64_t)ldexp(fabs(value - whole), width) ? whole + copysign(1, value) : whole;
}

#endif
