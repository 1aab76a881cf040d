// The exact operations on vectors, with HLO's edge cases. Integers of both kinds are held as
// vec_u32, whose arithmetic wraps.
#ifndef TFPREP_AOT_RUNTIME_VECTOR_ARITHMETIC_H
#define TFPREP_AOT_RUNTIME_VECTOR_ARITHMETIC_H

#include "aot/runtime/vector/lanes.h"

static TFP_INLINE vec_f32 vec_abs(vec_f32 x) { return vec_from_bits(vec_bits(x) & 0x7FFFFFFFu); }

// `x`, made negative if `sign` is.
static TFP_INLINE vec_f32 vec_or_sign(vec_f32 x, vec_f32 sign) {
  return vec_from_bits(vec_bits(x) | (vec_bits(sign) & 0x80000000u));
}

// `x` in the lanes that are true, and +0 in the others.
static TFP_INLINE vec_f32 vec_keep(vec_pred which, vec_f32 x) {
  return vec_from_bits(vec_bits(x) & which);
}

static TFP_INLINE vec_pred vec_is_finite(vec_f32 x) { return VEC_TEST(vec_abs(x) < INFINITY); }

static TFP_INLINE vec_f32 vec_sign(vec_f32 x) {
  return vec_select(VEC_TEST(vec_abs(x) > 0.0f), vec_or_sign(vec_splat(1), x), x);
}

// The two orders differ only for a NaN or two zeros, where the bits of both give the answer.
static TFP_INLINE vec_f32 vec_minimum(vec_f32 a, vec_f32 b) {
#if TFP_PATH == TFP_NEON
  return vec_at_most(a, b);
#else
  return vec_from_bits(vec_bits(vec_at_most(a, b)) | vec_bits(vec_at_most(b, a)));
#endif
}

static TFP_INLINE vec_f32 vec_maximum(vec_f32 a, vec_f32 b) {
#if TFP_PATH == TFP_NEON
  return vec_at_least(a, b);
#else
  vec_f32 one = vec_at_least(a, b), other = vec_at_least(b, a);
  return vec_from_bits((vec_bits(one) & vec_bits(other)) | VEC_TEST(one != other));
#endif
}

// Steps of a reduction, in which `total` waits less than it would for the two above. Of two zeros,
// either may come back.
static TFP_INLINE vec_f32 vec_running_minimum(vec_f32 total, vec_f32 x) {
#if TFP_PATH == TFP_NEON
  return vec_at_most(total, x);
#else
  return vec_from_bits(vec_bits(vec_at_most(total, x)) | VEC_TEST(x != x));
#endif
}

static TFP_INLINE vec_f32 vec_running_maximum(vec_f32 total, vec_f32 x) {
#if TFP_PATH == TFP_NEON
  return vec_at_least(total, x);
#else
  return vec_from_bits(vec_bits(vec_at_least(total, x)) | VEC_TEST(x != x));
#endif
}

// Adding 2^23 leaves no bits for a fraction.
static TFP_INLINE vec_f32 vec_round_even(vec_f32 x) {
#if TFP_PATH == TFP_PLAIN
  return nearbyintf(x);
#else
  vec_f32 size = vec_abs(x), shift = vec_keep(VEC_TEST(size < 0x1p23f), vec_splat(0x1p23f));
  return vec_or_sign(size + shift - shift, x);
#endif
}

static TFP_INLINE vec_f32 vec_floor(vec_f32 x) {
  vec_f32 nearest = vec_round_even(x);
  return nearest - vec_keep(VEC_TEST(nearest > x), vec_splat(1));
}

static TFP_INLINE vec_f32 vec_ceil(vec_f32 x) { return -vec_floor(-x); }

static TFP_INLINE vec_f32 vec_round_away(vec_f32 x) {
  vec_f32 size = vec_abs(x), whole = vec_floor(size);
  return vec_or_sign(whole + vec_keep(VEC_TEST(size - whole >= 0.5f), vec_splat(1)), x);
}

// Integers that compare as the numbers do in IEEE 754's total order.
static TFP_INLINE vec_s32 vec_total_order(vec_f32 x) {
  vec_u32 bits = vec_bits(x);
  return (vec_s32)(bits ^ (VEC_TEST((vec_s32)bits < 0) >> 1));
}

static TFP_INLINE vec_f32 vec_from_s32(vec_u32 x) { return VEC_CONVERT(vec_f32, (vec_s32)x); }

static TFP_INLINE vec_f32 vec_from_u32(vec_u32 x) { return VEC_CONVERT(vec_f32, x); }

static TFP_INLINE vec_u32 vec_to_s32(vec_f32 x) {
  vec_f32 inside = vec_keep(VEC_TEST(vec_abs(x) < 0x1p31f), x);
  return (vec_u32)VEC_CONVERT(vec_s32, inside) | (VEC_TEST(x >= 0x1p31f) >> 1) |
         (VEC_TEST(x <= -0x1p31f) << 31);
}

static TFP_INLINE vec_u32 vec_to_u32(vec_f32 x) {
  vec_f32 inside = vec_keep(VEC_TEST(x > 0.0f) & VEC_TEST(x < 0x1p32f), x);
  return VEC_CONVERT(vec_u32, inside) | VEC_TEST(x >= 0x1p32f);
}

static TFP_INLINE vec_pred vec_is_negative(vec_u32 x) { return VEC_TEST((vec_s32)x < 0); }

static TFP_INLINE vec_u32 vec_negate_where(vec_pred which, vec_u32 x) {
  return (x ^ which) - which;
}

static TFP_INLINE vec_u32 vec_abs_s32(vec_u32 x) { return vec_negate_where(vec_is_negative(x), x); }

static TFP_INLINE vec_u32 vec_sign_u32(vec_u32 x) { return VEC_TEST(x != 0) & 1; }

static TFP_INLINE vec_u32 vec_sign_s32(vec_u32 x) { return vec_is_negative(x) | vec_sign_u32(x); }

static TFP_INLINE vec_u32 vec_maximum_s32(vec_u32 a, vec_u32 b) {
  return vec_select_u32(VEC_TEST((vec_s32)a > (vec_s32)b), a, b);
}

static TFP_INLINE vec_u32 vec_minimum_s32(vec_u32 a, vec_u32 b) {
  return vec_select_u32(VEC_TEST((vec_s32)a < (vec_s32)b), a, b);
}

static TFP_INLINE vec_u32 vec_maximum_u32(vec_u32 a, vec_u32 b) {
  return vec_select_u32(VEC_TEST(a > b), a, b);
}

static TFP_INLINE vec_u32 vec_minimum_u32(vec_u32 a, vec_u32 b) {
  return vec_select_u32(VEC_TEST(a < b), a, b);
}

// Elements of 32 bits from a list of `size`. Each place is signed, and is clamped to the list.
static TFP_INLINE vec_u32 vec_look_up(const void *list, uint32_t size, vec_u32 places) {
  places = vec_minimum_u32(places & ~vec_is_negative(places), vec_splat_u32(size - 1));
  uint32_t words[LANES];
  vec_store_u32(words, places, LANES);
  TFP_UNROLL
  for (int i = 0; i < LANES; i++) memcpy(&words[i], (const char *)list + 4 * (size_t)words[i], 4);
  return vec_of_lanes_u32(words);
}

static TFP_INLINE vec_u32 vec_divide_u32(vec_u32 a, vec_u32 b) {
  vec_pred by_zero = VEC_TEST(b == 0);
  return a / (b | by_zero) | by_zero;
}

static TFP_INLINE vec_u32 vec_divide_s32(vec_u32 a, vec_u32 b) {
  vec_u32 size = vec_divide_u32(vec_abs_s32(a), vec_abs_s32(b));
  return vec_negate_where(vec_is_negative(a ^ b), size) | VEC_TEST(b == 0);
}

static TFP_INLINE vec_u32 vec_remainder_u32(vec_u32 a, vec_u32 b) {
  return a - vec_divide_u32(a, b) * b;
}

static TFP_INLINE vec_u32 vec_remainder_s32(vec_u32 a, vec_u32 b) {
  return a - vec_divide_s32(a, b) * b;
}

static TFP_INLINE vec_u32 vec_shift_left(vec_u32 x, vec_u32 by) {
  return (x << (by & 31)) & VEC_TEST(by < 32);
}

static TFP_INLINE vec_u32 vec_shift_right(vec_u32 x, vec_u32 by) {
  return (x >> (by & 31)) & VEC_TEST(by < 32);
}

static TFP_INLINE vec_u32 vec_shift_right_signed(vec_u32 x, vec_u32 by) {
  return vec_shift_right(x ^ vec_is_negative(x), by) ^ vec_is_negative(x);
}

// Combines all the lanes. `how` is '+', '*', '>' for the greatest or '<' for the least.
static TFP_INLINE float vec_reduce(char how, vec_f32 x) {
  TFP_UNROLL
  for (int step = 3; step >= 0; step--) {
    if (1 << step >= LANES) continue;
    vec_f32 y = vec_from_bits(vec_swap_lanes(vec_bits(x), 1u << step));
    x = how == '+'   ? x + y
        : how == '*' ? x * y
        : how == '>' ? vec_maximum(x, y)
                     : vec_minimum(x, y);
  }
  return vec_first(x);
}

// Likewise, and by '&' or '|'.
static TFP_INLINE uint32_t vec_reduce_u32(char how, vec_u32 x) {
  TFP_UNROLL
  for (int step = 3; step >= 0; step--) {
    if (1 << step >= LANES) continue;
    vec_u32 y = vec_swap_lanes(x, 1u << step);
    x = how == '+'   ? x + y
        : how == '*' ? x * y
        : how == '&' ? x & y
        : how == '|' ? x | y
        : how == '>' ? vec_maximum_u32(x, y)
                     : vec_minimum_u32(x, y);
  }
  return vec_first_u32(x);
}

static TFP_INLINE int32_t vec_reduce_s32(char how, vec_u32 x) {
  uint32_t flip = how == '>' || how == '<' ? 0x80000000u : 0;
  return (int32_t)(vec_reduce_u32(how, x ^ flip) ^ flip);
}

#endif
