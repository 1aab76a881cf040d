// Floating-point formats below 32 bits, which are held as their bits and computed with as floats.
#ifndef TFPREP_AOT_RUNTIME_NARROW_H
#define TFPREP_AOT_RUNTIME_NARROW_H

#include "aot/runtime/real.h"

static inline float rt_f32_from_bf16(uint16_t bits) {
  return rt_f32_from_bits((uint32_t)bits << 16);
}

static inline uint16_t rt_bf16_from_f32(float value) {
  uint32_t bits = rt_bits_of_f32(value);
  if (isnan(value)) return (uint16_t)((bits >> 16 & 0x8000) | 0x7fc0);
  return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

// How a format spends its special bit patterns.
typedef enum {
  RT_IEEE,        // The top exponent holds the infinities and NaNs.
  RT_NAN_AT_TOP,  // No infinity; all ones, of either sign, is NaN.
  RT_NAN_AT_ZERO, // No infinity; what would be -0 is NaN.
  RT_ALL_FINITE
} rt_specials;

// For a format with a sign, and with fewer exponent bits than a float.
static inline float rt_f32_from_narrow(uint32_t bits, int exponent_bits, int mantissa_bits,
                                       int bias, rt_specials specials) {
  uint32_t ones = ((uint32_t)1 << (exponent_bits + mantissa_bits)) - 1, size = bits & ones;
  uint32_t sign = bits >> (exponent_bits + mantissa_bits) << 31;
  uint32_t word = size << (23 - mantissa_bits);
  if (specials == RT_IEEE && size >> mantissa_bits == ones >> mantissa_bits) word |= 0x7f800000;
  else if (specials == RT_NAN_AT_TOP && size == ones) word = 0x7fc00000;
  else if (specials == RT_NAN_AT_ZERO && size == 0 && sign) word = 0x7fc00000;
  else if (size >> mantissa_bits) word += (uint32_t)(127 - bias) << 23;
  else word = rt_bits_of_f32((float)size / (float)((uint32_t)1 << (bias + mantissa_bits - 1)));
  return rt_f32_from_bits(sign | word);
}

// To nearest, ties to even. What is too large becomes infinite, else NaN, else the largest value.
static inline uint32_t rt_narrow_from_f32(float value, int exponent_bits, int mantissa_bits,
                                          int bias, rt_specials specials) {
  uint32_t minus = (uint32_t)1 << (exponent_bits + mantissa_bits), ones = minus - 1;
  uint32_t sign = rt_bits_of_f32(value) >> 31 ? minus : 0;
  uint32_t word = rt_bits_of_f32(value) & 0x7fffffff, size;
  int dropped = 23 - mantissa_bits;
  if (word >> 23 > (uint32_t)(127 - bias)) {
    word -= (uint32_t)(127 - bias) << 23;
    size = (word + ((uint32_t)1 << (dropped - 1)) - 1 + (word >> dropped & 1)) >> dropped;
  } else {
    size = (uint32_t)rintf(fabsf(value) * (float)((uint32_t)1 << (bias + mantissa_bits - 1)));
  }
  if (specials == RT_IEEE) {
    uint32_t infinity = ones >> mantissa_bits << mantissa_bits;
    if (isnan(value)) return sign | infinity | (uint32_t)1 << (mantissa_bits - 1);
    return sign | (size < infinity ? size : infinity);
  }
  if (specials == RT_NAN_AT_ZERO) return size > ones ? minus : size ? sign | size : 0;
  if (specials == RT_ALL_FINITE && isnan(value)) return sign ^ minus;
  return sign | (size < ones ? size : ones);
}

static inline float rt_f32_from_f16(uint16_t bits) {
  return rt_f32_from_narrow(bits, 5, 10, 15, RT_IEEE);
}

static inline uint16_t rt_f16_from_f32(float value) {
  return (uint16_t)rt_narrow_from_f32(value, 5, 10, 15, RT_IEEE);
}

// An unsigned power of two, with no zero. All ones is NaN.
static inline float rt_f32_from_f8e8m0fnu(uint8_t bits) {
  return rt_f32_from_bits((uint32_t)bits << 23 | (bits == 0 || bits == 255 ? 0x400000 : 0));
}

static inline uint8_t rt_f8e8m0fnu_from_f32(float value) {
  uint32_t word = rt_bits_of_f32(value);
  if (word == 0 || word >= 0x7f800000) return 255;
  return (uint8_t)(word < 0x600000 ? 0 : (word + 0x400000) >> 23);
}

// Rounds to the neighbour whose last bit is odd, so that rounding the result to a narrower format
// gives what rounding the value itself would.
static inline float rt_odd_f32_from_f64(double value) {
  float nearest = (float)value;
  if (isnan(value) || (double)nearest == value) return nearest;
  return rt_f32_from_bits((rt_bits_of_f32(nearest) - (fabs((double)nearest) > fabs(value))) | 1);
}

static inline float rt_odd_f32_from_u64(uint64_t value) {
  if (value >> 53 && (value & 0x7ff)) value = (value >> 11 | 1) << 11;
  return rt_odd_f32_from_f64((double)value);
}

static inline float rt_odd_f32_from_s64(int64_t value) {
  return value < 0 ? -rt_odd_f32_from_u64(0 - (uint64_t)value)
                   : rt_odd_f32_from_u64((uint64_t)value);
}

#endif
