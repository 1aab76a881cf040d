// Elementary functions of vectors. docs/kernels.md states their errors.
#ifndef TFPREP_AOT_RUNTIME_VECTOR_FUNCTIONS_H
#define TFPREP_AOT_RUNTIME_VECTOR_FUNCTIONS_H

#include "aot/runtime/coefficients.h"
#include "aot/runtime/vector/arithmetic.h"

#ifdef TFP_LARGE_PROGRAM
#define VEC_FUNCTION TFP_NOINLINE
#else
#define VEC_FUNCTION TFP_INLINE
#endif

static TFP_INLINE vec_f32 vec_polynomial(vec_f32 x, const float *coefficients, int count) {
  vec_f32 sum = vec_splat(coefficients[0]);
  TFP_UNROLL
  for (int i = 1; i < count; i++) sum = vec_fma(sum, x, vec_splat(coefficients[i]));
  return sum;
}

// Returns q, such that exp(x) is 2^n * (1 + q), and puts n + bias in the low bits of `*exponent`.
// The first part of log(2) has so few bits that its product with n is exact.
static TFP_INLINE vec_f32 vec_split_exp(vec_f32 x, uint32_t bias, vec_u32 *exponent) {
  *exponent = vec_bits(vec_fma(x, vec_splat(1.44269504f), vec_splat(0x1.8p23f + (float)bias)));
  vec_f32 n = vec_from_s32(*exponent - (0x4B400000u + bias));
  vec_f32 r = vec_fma(n, vec_splat(-1.42860682e-6f), vec_fma(n, vec_splat(-0x1.62e4p-1f), x));
  vec_f32 square = r * r;
  const float *c = exp_coefficients;
  vec_f32 high = vec_fma(square, vec_splat(c[0]), vec_polynomial(r, c + 1, 2));
  return vec_fma(vec_fma(high, square, vec_polynomial(r, c + 3, 2)), square, r);
}

// 2^n is applied in two halves, so that the result may be subnormal or infinite.
static VEC_FUNCTION vec_f32 vec_exp(vec_f32 x) {
  vec_u32 exponent;
  vec_f32 q =
      vec_split_exp(vec_at_most(vec_at_least(x, vec_splat(-105)), vec_splat(89)), 254, &exponent);
  vec_u32 half = exponent >> 1 << 23;
  vec_f32 scale = vec_from_bits(half);
  return vec_fma(q, scale, scale) * vec_from_bits((exponent << 23) - half);
}

// The result is computed halved, as 2^n alone may overflow.
static VEC_FUNCTION vec_f32 vec_expm1(vec_f32 x) {
  vec_u32 exponent;
  vec_f32 q =
      vec_split_exp(vec_at_most(vec_at_least(x, vec_splat(-20)), vec_splat(89)), 126, &exponent);
  vec_f32 scale = vec_from_bits(exponent << 23), half = vec_fma(q, scale, scale - 0.5f);
  return vec_or_sign(half + half, x);
}

static VEC_FUNCTION vec_f32 vec_tanh(vec_f32 x) {
  vec_u32 exponent;
  vec_f32 size = vec_at_most(vec_abs(x), vec_splat(10));
  vec_f32 q = vec_split_exp(size * -2.0f, 127, &exponent), scale = vec_from_bits(exponent << 23);
  return vec_or_sign(vec_fma(-q, scale, 1.0f - scale) / vec_fma(q, scale, scale + 1.0f), x);
}

// 1 / (1 + exp(-x)), with both sides of the fraction scaled by 2^-64 so that neither overflows.
static VEC_FUNCTION vec_f32 vec_logistic(vec_f32 x) {
  vec_u32 exponent;
  vec_f32 q = vec_split_exp(vec_at_most(vec_at_least(-x, vec_splat(-20)), vec_splat(105)), 127 - 64,
                            &exponent);
  vec_f32 scale = vec_from_bits(exponent << 23);
  return 0x1p-64f / vec_fma(q, scale, scale + 0x1p-64f);
}

// x is 2^n * (1 + f), with 1 + f from sqrt(1/2) to sqrt(2).
static VEC_FUNCTION vec_f32 vec_log(vec_f32 x) {
  vec_pred is_tiny = VEC_TEST(x < 0x1p-126f);
  vec_u32 bits = vec_bits(x * vec_select(is_tiny, vec_splat(0x1p23f), vec_splat(1)));
  bits += 0x3F800000u - 0x3F3504F3u;
  vec_f32 n = vec_from_s32((bits >> 23) - 127 - (is_tiny & 23));
  vec_f32 f = vec_from_bits((bits & 0x7FFFFFu) + 0x3F3504F3u) - 1.0f;
  vec_f32 rest = vec_fma(vec_polynomial(f, log_coefficients, 9), f * f, n * 1.42860682e-6f);
  vec_f32 y = vec_fma(n, vec_splat(0x1.62e4p-1f), rest + f);
  y = vec_select(VEC_TEST(x < INFINITY), y, x);
  y = vec_select(VEC_TEST(x == 0.0f), vec_splat(-INFINITY), y);
  return vec_select(VEC_TEST(x < 0.0f), vec_splat(NAN), y);
}

// What 1 + x loses in rounding is put back, to first order.
static VEC_FUNCTION vec_f32 vec_log1p(vec_f32 x) {
  vec_f32 sum = vec_from_bits(vec_bits(1.0f + x)), lost = (x - (sum - 1.0f)) / sum;
  return vec_or_sign(vec_log(sum) + vec_keep(vec_is_finite(lost), lost), x);
}

static VEC_FUNCTION vec_f32 vec_erf(vec_f32 x) {
  vec_f32 size = vec_at_most(vec_abs(x), vec_splat(4)), square = size * size;
  vec_f32 y =
      size * vec_polynomial(square, erf_numerator, 6) / vec_polynomial(square, erf_denominator, 6);
  y = vec_select(VEC_TEST(size == 4.0f), vec_splat(1), vec_at_most(y, vec_splat(1)));
  return vec_or_sign(y, x);
}

// sin(x + quarters * pi / 2), for 0 or 1 quarters. That is plus or minus the sine of what is left
// of x after a multiple of pi / 2, whose parts have so few bits that their products are exact.
static TFP_INLINE vec_f32 vec_sine_wave(vec_f32 x, float quarters) {
  vec_u32 halves =
      vec_bits(vec_fma(x, vec_splat(0.318309886f), vec_splat(quarters / 2)) + 0x1.8p23f);
  vec_f32 n = vec_from_s32(halves - 0x4B400000u) * -2.0f + quarters;
  vec_f32 r = vec_fma(n, vec_splat(-0x1.2aep-18f), vec_fma(n, vec_splat(0x1.922p0f), x));
  r = vec_fma(n, vec_splat(0x1.184698p-44f), vec_fma(n, vec_splat(-0x1.deap-31f), r));
  vec_f32 square = r * r, y = vec_fma(vec_polynomial(square, sine_coefficients, 4) * square, r, r);
  return vec_from_bits(vec_bits(y) ^ halves << 31);
}

// The C library takes the lanes that are too far out for that.
static TFP_INLINE vec_f32 vec_unless_far(vec_f32 y, float (*function)(float), vec_f32 x) {
  vec_pred is_far = ~VEC_TEST(vec_abs(x) <= 4096.0f);
  return vec_reduce_u32('|', is_far) ? vec_select(is_far, vec_apply(function, x), y) : y;
}

static VEC_FUNCTION vec_f32 vec_sin(vec_f32 x) {
  return vec_unless_far(vec_select(VEC_TEST(x == 0.0f), x, vec_sine_wave(x, 0)), sinf, x);
}

static VEC_FUNCTION vec_f32 vec_cos(vec_f32 x) {
  return vec_unless_far(vec_sine_wave(x, 1), cosf, x);
}

static TFP_INLINE vec_f32 vec_rsqrt(vec_f32 x) { return 1.0f / vec_sqrt(x); }

#endif
