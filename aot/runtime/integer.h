// Integer arithmetic, with XLA's result for every case that C leaves open. A narrower integer is
// extended to 32 bits first, and the result is cut back to its width.
#ifndef TFPREP_AOT_RUNTIME_INTEGER_H
#define TFPREP_AOT_RUNTIME_INTEGER_H

#include <stddef.h>
#include <stdint.h>

static inline int32_t rt_sign_extend(uint32_t bits, int width) {
  uint32_t sign = (uint32_t)1 << (width - 1);
  return (int32_t)(((bits & (2 * sign - 1)) ^ sign) - sign);
}

// Comparisons are functions so that no compiler warns of one whose result it can foresee.
static inline uint8_t rt_equal_u32(uint32_t a, uint32_t b) { return a == b; }

static inline uint8_t rt_equal_u64(uint64_t a, uint64_t b) { return a == b; }

static inline uint8_t rt_less_s32(int32_t a, int32_t b) { return a < b; }

static inline uint8_t rt_less_u32(uint32_t a, uint32_t b) { return a < b; }

static inline uint8_t rt_less_s64(int64_t a, int64_t b) { return a < b; }

static inline uint8_t rt_less_u64(uint64_t a, uint64_t b) { return a < b; }

static inline int32_t rt_maximum_s32(int32_t a, int32_t b) { return a < b ? b : a; }

static inline uint32_t rt_maximum_u32(uint32_t a, uint32_t b) { return a < b ? b : a; }

static inline int64_t rt_maximum_s64(int64_t a, int64_t b) { return a < b ? b : a; }

static inline uint64_t rt_maximum_u64(uint64_t a, uint64_t b) { return a < b ? b : a; }

static inline int32_t rt_minimum_s32(int32_t a, int32_t b) { return a < b ? a : b; }

static inline uint32_t rt_minimum_u32(uint32_t a, uint32_t b) { return a < b ? a : b; }

static inline int64_t rt_minimum_s64(int64_t a, int64_t b) { return a < b ? a : b; }

static inline uint64_t rt_minimum_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }

static inline int32_t rt_abs_s32(int32_t a) { return a < 0 ? (int32_t)(0 - (uint32_t)a) : a; }

static inline int64_t rt_abs_s64(int64_t a) { return a < 0 ? (int64_t)(0 - (uint64_t)a) : a; }

static inline int32_t rt_sign_s32(int32_t a) { return (a > 0) - (a < 0); }

static inline int64_t rt_sign_s64(int64_t a) { return (a > 0) - (a < 0); }

static inline int32_t rt_divide_s32(int32_t a, int32_t b) {
  return b == 0 ? -1 : b == -1 ? (int32_t)(0 - (uint32_t)a) : a / b;
}

static inline uint32_t rt_divide_u32(uint32_t a, uint32_t b) { return b ? a / b : UINT32_MAX; }

static inline int64_t rt_divide_s64(int64_t a, int64_t b) {
  return b == 0 ? -1 : b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
}

static inline uint64_t rt_divide_u64(uint64_t a, uint64_t b) { return b ? a / b : UINT64_MAX; }

static inline int32_t rt_remainder_s32(int32_t a, int32_t b) {
  return b == 0 ? a : b == -1 ? 0 : a % b;
}

static inline uint32_t rt_remainder_u32(uint32_t a, uint32_t b) { return b ? a % b : a; }

static inline int64_t rt_remainder_s64(int64_t a, int64_t b) {
  return b == 0 ? a : b == -1 ? 0 : a % b;
}

static inline uint64_t rt_remainder_u64(uint64_t a, uint64_t b) { return b ? a % b : a; }

static inline uint64_t rt_power_u64(uint64_t a, uint64_t b) {
  uint64_t result = 1;
  for (; b; b >>= 1, a *= a)
    if (b & 1) result *= a;
  return result;
}

// A negative power is zero for every base but 1, even for -1.
static inline int64_t rt_power_s64(int64_t a, int64_t b) {
  return b < 0 ? a == 1 : (int64_t)rt_power_u64((uint64_t)a, (uint64_t)b);
}

static inline uint32_t rt_power_u32(uint32_t a, uint32_t b) { return (uint32_t)rt_power_u64(a, b); }

static inline int32_t rt_power_s32(int32_t a, int32_t b) { return (int32_t)rt_power_s64(a, b); }

static inline uint32_t rt_shift_left_u32(uint32_t a, uint32_t b) { return b < 32 ? a << b : 0; }

static inline uint64_t rt_shift_left_u64(uint64_t a, uint64_t b) { return b < 64 ? a << b : 0; }

static inline uint32_t rt_shift_right_u32(uint32_t a, uint32_t b) { return b < 32 ? a >> b : 0; }

static inline uint64_t rt_shift_right_u64(uint64_t a, uint64_t b) { return b < 64 ? a >> b : 0; }

// The top one of `width` bits spreads, even in an unsigned type.
static inline uint32_t rt_shift_right_arithmetic_u32(uint32_t a, uint32_t b, int width) {
  uint32_t flip = (0 - (a >> (width - 1) & 1)) >> (32 - width);
  return rt_shift_right_u32(a ^ flip, b) ^ flip;
}

static inline uint64_t rt_shift_right_arithmetic_u64(uint64_t a, uint64_t b, int width) {
  uint64_t flip = (0 - (a >> (width - 1) & 1)) >> (64 - width);
  return rt_shift_right_u64(a ^ flip, b) ^ flip;
}

static inline uint32_t rt_count_ones(uint64_t a) {
  a -= a >> 1 & UINT64_C(0x5555555555555555);
  a = (a & UINT64_C(0x3333333333333333)) + (a >> 2 & UINT64_C(0x3333333333333333));
  a = (a + (a >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
  return (uint32_t)(a * UINT64_C(0x0101010101010101) >> 56);
}

static inline uint32_t rt_count_leading_zeros(uint64_t a, int width) {
  for (int shift = 1; shift < width; shift *= 2) a |= a >> shift;
  return (uint32_t)width - rt_count_ones(a);
}

static inline ptrdiff_t rt_clamp_index(int64_t index, ptrdiff_t low, ptrdiff_t high) {
  return index < low ? low : index > high ? high : (ptrdiff_t)index;
}

static inline ptrdiff_t rt_clamp_unsigned_index(uint64_t index, ptrdiff_t low, ptrdiff_t high) {
  return index > (uint64_t)INT64_MAX ? high : rt_clamp_index((int64_t)index, low, high);
}

static inline ptrdiff_t rt_step_within(ptrdiff_t at, ptrdiff_t step, ptrdiff_t end) {
  return step < end - at ? at + step : end;
}

// Whether a position is a multiple of `spacing`, from 0 up to `end`.
static inline int rt_is_on_grid(ptrdiff_t at, ptrdiff_t spacing, ptrdiff_t end) {
  return at >= 0 && at < end && at % spacing == 0;
}

#endif
