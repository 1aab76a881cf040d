// Complex numbers, without <complex.h>. Infinities, NaNs and branch cuts are as in Annex G of the C
// standard, but for the product, which is XLA's. A c64 is widened for all but sums and products.
#ifndef TFPREP_AOT_RUNTIME_COMPLEX_H
#define TFPREP_AOT_RUNTIME_COMPLEX_H

#include "aot/runtime/real.h"

typedef struct {
  float re, im;
} rt_c64;

typedef struct {
  double re, im;
} rt_c128;

static inline rt_c64 rt_complex_f32(float re, float im) {
  rt_c64 z;
  z.re = re;
  z.im = im;
  return z;
}

static inline rt_c128 rt_complex_f64(double re, double im) {
  rt_c128 z;
  z.re = re;
  z.im = im;
  return z;
}

static inline rt_c128 rt_c128_from_c64(rt_c64 z) {
  return rt_complex_f64((double)z.re, (double)z.im);
}

static inline rt_c64 rt_c64_from_c128(rt_c128 z) {
  return rt_complex_f32((float)z.re, (float)z.im);
}

static inline rt_c64 rt_add_c64(rt_c64 a, rt_c64 b) {
  return rt_complex_f32(a.re + b.re, a.im + b.im);
}

static inline rt_c128 rt_add_c128(rt_c128 a, rt_c128 b) {
  return rt_complex_f64(a.re + b.re, a.im + b.im);
}

static inline rt_c64 rt_subtract_c64(rt_c64 a, rt_c64 b) {
  return rt_complex_f32(a.re - b.re, a.im - b.im);
}

static inline rt_c128 rt_subtract_c128(rt_c128 a, rt_c128 b) {
  return rt_complex_f64(a.re - b.re, a.im - b.im);
}

static inline rt_c64 rt_multiply_c64(rt_c64 a, rt_c64 b) {
  return rt_complex_f32(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

static inline rt_c128 rt_multiply_c128(rt_c128 a, rt_c128 b) {
  return rt_complex_f64(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

static inline rt_c64 rt_negate_c64(rt_c64 z) { return rt_complex_f32(-z.re, -z.im); }

static inline rt_c128 rt_negate_c128(rt_c128 z) { return rt_complex_f64(-z.re, -z.im); }

static inline uint8_t rt_equal_c128(rt_c128 a, rt_c128 b) { return a.re == b.re && a.im == b.im; }

static inline uint8_t rt_less_c128(rt_c128 a, rt_c128 b) {
  return a.re < b.re || (a.re == b.re && a.im < b.im);
}

// hypot is slow, and is needed only where a square would leave the range of a double.
static inline double rt_abs_c128(rt_c128 z) {
  double square = z.re * z.re + z.im * z.im;
  return square > 1e-280 && square < 1e280 ? sqrt(square) : hypot(z.re, z.im);
}

static inline rt_c64 rt_times_i_c64(rt_c64 z) { return rt_complex_f32(-z.im, z.re); }

static inline rt_c128 rt_times_i_c128(rt_c128 z) { return rt_complex_f64(-z.im, z.re); }

static inline rt_c64 rt_conjugate_c64(rt_c64 z) { return rt_complex_f32(z.re, -z.im); }

static inline rt_c128 rt_conjugate_c128(rt_c128 z) { return rt_complex_f64(z.re, -z.im); }

static inline rt_c64 rt_scale_c64(rt_c64 z, float factor) {
  return rt_complex_f32(z.re * factor, z.im * factor);
}

static inline rt_c128 rt_scale_c128(rt_c128 z, double factor) {
  return rt_complex_f64(z.re * factor, z.im * factor);
}

// The mirror image in the diagonal, which turns a hyperbolic function into its circular twin.
static inline rt_c128 rt_swap_c128(rt_c128 z) { return rt_complex_f64(z.im, z.re); }

static inline int rt_is_infinite_c128(rt_c128 z) { return isinf(z.re) || isinf(z.im); }

static inline int rt_is_finite_c128(rt_c128 z) {
  return rt_is_finite_f64(z.re) && rt_is_finite_f64(z.im);
}

// Which way an infinity points, in parts of size 0 or 1. Of any other number, NaNs become zeros.
static inline rt_c128 rt_direction_c128(rt_c128 z) {
  if (rt_is_infinite_c128(z))
    return rt_complex_f64(copysign(isinf(z.re) != 0, z.re), copysign(isinf(z.im) != 0, z.im));
  return rt_complex_f64(isnan(z.re) ? 0 : z.re, isnan(z.im) ? 0 : z.im);
}

// Smith's method, which does not square the divisor.
static inline rt_c128 rt_finite_divide_c128(rt_c128 a, rt_c128 b) {
  double ratio, size;
  if (fabs(b.re) < fabs(b.im)) {
    a = rt_complex_f64(a.im, -a.re);
    b = rt_complex_f64(b.im, -b.re);
  }
  if (fabs(b.re) > 8e307) {
    a = rt_scale_c128(a, 0.5);
    b = rt_scale_c128(b, 0.5);
  }
  ratio = b.im / b.re;
  size = b.re + b.im * ratio;
  if (fabs(ratio) > 2.3e-308)
    return rt_complex_f64((a.re + a.im * ratio) / size, (a.im - a.re * ratio) / size);
  return rt_complex_f64((a.re + b.im * (a.im / b.re)) / size, (a.im - b.im * (a.re / b.re)) / size);
}

static inline rt_c128 rt_divide_c128(rt_c128 a, rt_c128 b) {
  rt_c128 z = rt_finite_divide_c128(a, b);
  if (!isnan(z.re) || !isnan(z.im)) return z;
  if (b.re == 0 && b.im == 0) return rt_scale_c128(a, copysign((double)INFINITY, b.re));
  if (rt_is_infinite_c128(a) && rt_is_finite_c128(b))
    return rt_scale_c128(rt_multiply_c128(rt_direction_c128(a), rt_conjugate_c128(b)),
                         (double)INFINITY);
  if (rt_is_infinite_c128(b) && rt_is_finite_c128(a))
    return rt_scale_c128(rt_multiply_c128(a, rt_conjugate_c128(rt_direction_c128(b))), 0);
  return z;
}

static inline rt_c128 rt_sign_c128(rt_c128 z) {
  double size = rt_abs_c128(z);
  return size == 0 ? rt_complex_f64(0, 0) : rt_complex_f64(z.re / size, z.im / size);
}

static inline rt_c128 rt_sqrt_c128(rt_c128 z) {
  double most = fmax(fabs(z.re), fabs(z.im)), root, other;
  double scale = most > 1e300 ? 0.5 : most < 1e-300 ? 0x1p54 : 1;
  if (isinf(z.im)) return rt_complex_f64((double)INFINITY, z.im);
  if (z.re == 0 && z.im == 0) return rt_complex_f64(0, z.im);
  root = fabs(z.re) * scale * scale;
  root = isinf(root) ? root : sqrt((root + hypot(root, z.im * scale * scale)) / 2) / scale;
  other = z.re == 0 ? root : fabs(z.im) / (2 * root);
  return z.re < 0 ? rt_complex_f64(other, copysign(root, z.im))
                  : rt_complex_f64(root, copysign(other, z.im));
}

static inline rt_c128 rt_rsqrt_c128(rt_c128 z) {
  return rt_divide_c128(rt_complex_f64(1, 0), rt_sqrt_c128(z));
}

// factor * e^x, which may be finite where e^x is not.
static inline double rt_times_exp(double factor, double x) {
  return x > 700 ? factor * exp(x / 2) * exp(x / 2) : factor * exp(x);
}

static inline rt_c128 rt_exp_c128(rt_c128 z) {
  if (z.im == 0) return rt_complex_f64(exp(z.re), z.im);
  if (isinf(z.re) && !rt_is_finite_f64(z.im))
    return z.re < 0 ? rt_complex_f64(0, copysign(0, z.im)) : rt_complex_f64(z.re, (double)NAN);
  return rt_complex_f64(rt_times_exp(cos(z.im), z.re), rt_times_exp(sin(z.im), z.re));
}

// Near zero, cos y - 1 is taken as -2 sin^2(y / 2), which does not cancel.
static inline rt_c128 rt_expm1_c128(rt_c128 z) {
  double half = sin(z.im / 2);
  if (fabs(z.re) < 1)
    return rt_complex_f64(expm1(z.re) * cos(z.im) - 2 * half * half, exp(z.re) * sin(z.im));
  z = rt_exp_c128(z);
  return rt_complex_f64(z.re - 1, z.im);
}

static inline double rt_log_abs_c128(rt_c128 z) {
  double x = fabs(z.re), y = fabs(z.im), most = x > y ? x : y, least = x > y ? y : x;
  int shift = most > 1e300 ? -1 : most < 1e-300 ? 54 : 0;
  if (most > 0.5 && most < 2 && least < 2)
    return log1p((most - 1) * (most + 1) + least * least) / 2;
  return log(hypot(ldexp(x, shift), ldexp(y, shift))) - shift * 0.69314718055994531;
}

static inline rt_c128 rt_log_c128(rt_c128 z) {
  return rt_complex_f64(rt_log_abs_c128(z), atan2(z.im, z.re));
}

static inline rt_c128 rt_log1p_c128(rt_c128 z) {
  if (!(rt_abs_c128(z) < 0.5)) return rt_log_c128(rt_complex_f64(1 + z.re, z.im));
  return rt_complex_f64(log1p(z.re * (2 + z.re) + z.im * z.im) / 2, atan2(z.im, 1 + z.re));
}

static inline rt_c128 rt_logistic_c128(rt_c128 z) {
  z = rt_exp_c128(rt_negate_c128(z));
  return rt_divide_c128(rt_complex_f64(1, 0), rt_complex_f64(1 + z.re, z.im));
}

static inline rt_c128 rt_power_c128(rt_c128 a, rt_c128 b) {
  rt_c128 logarithm = rt_log_c128(a), z = rt_multiply_c128(b, logarithm);
  if ((b.re == 0 && b.im == 0) || (a.re == 1 && a.im == 0)) return rt_complex_f64(1, 0);
  if (a.re == 0 && a.im == 0 && b.re > 0 && b.im == 0) return rt_complex_f64(0, 0);
  if (isnan(z.re) && isnan(z.im) && (rt_is_infinite_c128(b) || rt_is_infinite_c128(logarithm)))
    z = rt_scale_c128(rt_multiply_c128(rt_direction_c128(b), rt_direction_c128(logarithm)),
                      (double)INFINITY);
  return rt_exp_c128(z);
}

// atan2(y, x) = -i log((x + iy) / sqrt(x^2 + y^2))
static inline rt_c128 rt_atan2_c128(rt_c128 y, rt_c128 x) {
  rt_c128 size = rt_sqrt_c128(rt_add_c128(rt_multiply_c128(x, x), rt_multiply_c128(y, y)));
  rt_c128 angle = rt_log_c128(rt_divide_c128(rt_complex_f64(x.re - y.im, x.im + y.re), size));
  return rt_complex_f64(angle.im, -angle.re);
}

// factor * cosh x, and factor * sinh x.
static inline double rt_times_cosh(double factor, double x) {
  return fabs(x) > 700 ? rt_times_exp(factor, fabs(x) - 1) * 1.3591409142295226 : factor * cosh(x);
}

static inline double rt_times_sinh(double factor, double x) {
  return fabs(x) > 700 ? rt_times_cosh(x < 0 ? -factor : factor, x) : factor * sinh(x);
}

static inline rt_c128 rt_sinh_c128(rt_c128 z) {
  if (z.im == 0) return rt_complex_f64(sinh(z.re), z.im);
  if (!rt_is_finite_f64(z.im) && (z.re == 0 || isinf(z.re)))
    return rt_complex_f64(fabs(z.re), (double)NAN);
  return rt_complex_f64(rt_times_sinh(cos(z.im), z.re), rt_times_cosh(sin(z.im), z.re));
}

static inline rt_c128 rt_cosh_c128(rt_c128 z) {
  if (z.im == 0) return rt_complex_f64(cosh(z.re), z.im * copysign(1, z.re));
  if (!rt_is_finite_f64(z.im) && z.re == 0) return rt_complex_f64((double)NAN, 0);
  if (!rt_is_finite_f64(z.im) && isinf(z.re)) return rt_complex_f64(fabs(z.re), (double)NAN);
  return rt_complex_f64(rt_times_cosh(cos(z.im), z.re), rt_times_sinh(sin(z.im), z.re));
}

static inline rt_c128 rt_tanh_c128(rt_c128 z) {
  double sine = sin(z.im), cosine = cos(z.im), hyperbolic = sinh(z.re), size;
  if (z.im == 0) return rt_complex_f64(tanh(z.re), z.im);
  if (!rt_is_finite_f64(z.im) && isinf(z.re))
    return rt_complex_f64(copysign(1, z.re), copysign(0, z.im));
  if (!rt_is_finite_f64(z.im)) return rt_complex_f64(z.re == 0 ? z.re : (double)NAN, (double)NAN);
  if (fabs(z.re) > 22)
    return rt_complex_f64(copysign(1, z.re), 4 * sine * cosine * exp(-2 * fabs(z.re)));
  size = hyperbolic * hyperbolic + cosine * cosine;
  return rt_complex_f64(hyperbolic * cosh(z.re) / size, sine * cosine / size);
}

static inline rt_c128 rt_sin_c128(rt_c128 z) { return rt_swap_c128(rt_sinh_c128(rt_swap_c128(z))); }

static inline rt_c128 rt_cos_c128(rt_c128 z) { return rt_cosh_c128(rt_times_i_c128(z)); }

static inline rt_c128 rt_tan_c128(rt_c128 z) { return rt_swap_c128(rt_tanh_c128(rt_swap_c128(z))); }

// So large that 1 counts for nothing beside it, and its square may overflow.
static inline int rt_is_huge_c128(rt_c128 z) { return fabs(z.re) > 1e150 || fabs(z.im) > 1e150; }

// Kahan's formula, in the roots of 1 - z and 1 + z.
static inline rt_c128 rt_asin_c128(rt_c128 z) {
  rt_c128 a = rt_sqrt_c128(rt_complex_f64(1 - z.re, -z.im));
  rt_c128 b = rt_sqrt_c128(rt_complex_f64(1 + z.re, z.im));
  if (z.re == 0) return rt_complex_f64(z.re, asinh(z.im));
  if (rt_is_huge_c128(z))
    return rt_complex_f64(atan2(z.re, fabs(z.im)),
                          copysign(rt_log_abs_c128(z) + 0.69314718055994531, z.im));
  return rt_complex_f64(atan2(z.re, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re));
}

static inline rt_c128 rt_acos_c128(rt_c128 z) {
  double a = rt_sqrt_c128(rt_complex_f64(1 - z.re, -z.im)).re;
  double b = rt_sqrt_c128(rt_complex_f64(1 + z.re, z.im)).re;
  double angle = rt_is_huge_c128(z) ? atan2(fabs(z.im), z.re) : 2 * atan2(a, b);
  return rt_complex_f64(z.re == 0 ? 1.5707963267948966 : angle, -rt_asin_c128(z).im);
}

static inline rt_c128 rt_asinh_c128(rt_c128 z) {
  return rt_swap_c128(rt_asin_c128(rt_swap_c128(z)));
}

static inline rt_c128 rt_acosh_c128(rt_c128 z) {
  rt_c128 angle = rt_acos_c128(z);
  return rt_complex_f64(fabs(angle.im), isnan(z.im) ? angle.re : copysign(angle.re, z.im));
}

static inline rt_c128 rt_atanh_c128(rt_c128 z) {
  double x = fabs(z.re), y = z.im, re, im = atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2;
  if (rt_is_huge_c128(z)) {
    double half = hypot(x / 2, y / 2);
    re = isinf(half) ? 0 : x / half / half / 4;
    im = isnan(y) || (isnan(x) && !isinf(y)) ? (double)NAN : copysign(1.5707963267948966, y);
  } else if (x == 1 && fabs(y) < 1e-150) {
    re = (0.69314718055994531 - log(fabs(y))) / 2;
  } else {
    re = x == 0 ? 0 : log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
  }
  return rt_complex_f64(copysign(re, z.re), im);
}

#endif
