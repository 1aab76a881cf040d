// Circular and hyperbolic functions, and their inverses, of real and complex numbers.
#include "tf2xla/ops/math/formula.h"

// Past this, e^-x is lost beside e^x, and 1 beside the square of e^x.
enum { LARGE_EXPONENT = 20 };
#define LARGE_ARGUMENT 1e9

// Where `size` is large both sinh and cosh are half of e^size, which overflows before they do.
static Value or_half_exponential(Value size, Value moderate) {
  return choose(is_above(size, LARGE_EXPONENT), exponential(plus(size, -M_LN2)), moderate);
}

static Value real_sinh(Value x) {
  Value size = absolute(x), excess = exponential_minus_one(size);
  Value moderate = times(add(excess, divide(excess, plus(excess, 1))), 0.5);
  return with_sign_of(x, or_half_exponential(size, moderate));
}

static Value real_cosh(Value x) {
  Value size = absolute(x), rising = exponential(size);
  return or_half_exponential(size, times(add(rising, reciprocal(rising)), 0.5));
}

// Where `size` is large both asinh and acosh are log(2 * size), and its square may overflow.
static Value or_log_of_twice(Value size, Value moderate) {
  return choose(is_above(size, LARGE_ARGUMENT), plus(logarithm(size), M_LN2), moderate);
}

static Value real_asinh(Value x) {
  Value size = absolute(x), squared = square(x);
  Value excess = add(size, divide(squared, plus(square_root(plus(squared, 1)), 1)));
  return with_sign_of(x, or_log_of_twice(size, log_plus_one(excess)));
}

static Value real_acosh(Value x) {
  Value above = plus(x, -1), root = multiply(square_root(above), square_root(plus(x, 1)));
  return or_log_of_twice(x, log_plus_one(add(above, root)));
}

// sqrt(1 - x^2)
static Value other_leg(Value x) { return square_root(multiply(one_minus(x), plus(x, 1))); }

// Complex numbers are taken apart, so that the sign of a zero picks the side of a branch cut.
typedef struct {
  Value re, im;
} Parts;

static Parts parts_of(Value z) { return (Parts){real_part(z), imaginary_part(z)}; }
static Value times_i(Value z) { return make_complex(negate(imaginary_part(z)), real_part(z)); }
static Value over_i(Value z) { return make_complex(imaginary_part(z), negate(real_part(z))); }

static Parts principal_root(Value re, Value im) {
  Value larger = square_root(times(add(absolute(re), absolute(make_complex(re, im))), 0.5));
  Value smaller = replace_where(is_exactly(larger, 0), 0, divide(absolute(im), times(larger, 2)));
  Value is_left = is_below(re, 0);
  return (Parts){choose(is_left, smaller, larger),
                 with_sign_of(im, choose(is_left, larger, smaller))};
}

// The imaginary part of conj(a) * b.
static Value wedge(Parts a, Parts b) {
  return subtract(multiply(a.re, b.im), multiply(a.im, b.re));
}

static Value any_sinh(Value x) {
  if (!has_kind(x, KIND_COMPLEX)) return real_sinh(x);
  Parts z = parts_of(x);
  return make_complex(multiply(real_sinh(z.re), cosine(z.im)),
                      multiply(real_cosh(z.re), sine(z.im)));
}

static Value any_cosh(Value x) {
  if (!has_kind(x, KIND_COMPLEX)) return real_cosh(x);
  Parts z = parts_of(x);
  return make_complex(multiply(real_cosh(z.re), cosine(z.im)),
                      multiply(real_sinh(z.re), sine(z.im)));
}

static Value any_tan(Value x) {
  return has_kind(x, KIND_COMPLEX) ? over_i(hyperbolic_tangent(times_i(x))) : unary(HLO_TAN, x);
}

// The complex inverses are Kahan's, from the roots of 1 - z and 1 + z.

static Value any_asin(Value x) {
  if (!has_kind(x, KIND_COMPLEX)) return arctangent2(x, other_leg(x));
  Parts z = parts_of(x);
  Parts a = principal_root(one_minus(z.re), negate(z.im)), b = principal_root(plus(z.re, 1), z.im);
  Value leg = subtract(multiply(a.re, b.re), multiply(a.im, b.im));
  return make_complex(arctangent2(z.re, leg), real_asinh(wedge(a, b)));
}

static Value any_acos(Value x) {
  if (!has_kind(x, KIND_COMPLEX)) return arctangent2(other_leg(x), x);
  Parts z = parts_of(x);
  Parts a = principal_root(one_minus(z.re), negate(z.im)), b = principal_root(plus(z.re, 1), z.im);
  return make_complex(times(arctangent2(a.re, b.re), 2), real_asinh(wedge(b, a)));
}

static Value any_asinh(Value x) {
  return has_kind(x, KIND_COMPLEX) ? over_i(any_asin(times_i(x))) : real_asinh(x);
}

static Value any_acosh(Value x) {
  if (!has_kind(x, KIND_COMPLEX)) return real_acosh(x);
  Parts angle = parts_of(any_acos(x));
  return make_complex(absolute(angle.im), with_sign_of(imaginary_part(x), angle.re));
}

static Value any_atanh(Value x) {
  if (!has_kind(x, KIND_COMPLEX))
    return times(subtract(log_plus_one(x), log_plus_one(negate(x))), 0.5);
  Parts z = parts_of(x);
  Value size = absolute(z.re), gap = one_minus(size), height = square(z.im);
  Value re = times(log_plus_one(divide(times(size, 4), add(square(gap), height))), 0.25);
  Value im = arctangent2(times(z.im, 2), subtract(multiply(gap, plus(size, 1)), height));
  return make_complex(with_sign_of(z.re, re), times(im, 0.5));
}

static Value any_atan(Value x) {
  if (has_kind(x, KIND_COMPLEX)) return over_i(any_atanh(times_i(x)));
  return arctangent2(x, scalar_like(x, 1));
}

const LoweringRule trigonometry_rules[] = {
    {"Acos", lower_wide_unary, FLOATING | COMPLEX, .unary = any_acos},
    {"Acosh", lower_wide_unary, FLOATING | COMPLEX, .unary = any_acosh},
    {"Asin", lower_wide_unary, FLOATING | COMPLEX, .unary = any_asin},
    {"Asinh", lower_wide_unary, FLOATING | COMPLEX, .unary = any_asinh},
    {"Atan", lower_wide_unary, FLOATING | COMPLEX, .unary = any_atan},
    {"Atan2", lower_wide_binary, FLOATING, .binary = arctangent2},
    {"Atanh", lower_wide_unary, FLOATING | COMPLEX, .unary = any_atanh},
    {"Cos", lower_unary, FLOATING | COMPLEX, HLO_COSINE},
    {"Cosh", lower_wide_unary, FLOATING | COMPLEX, .unary = any_cosh},
    {"Sin", lower_unary, FLOATING | COMPLEX, HLO_SINE},
    {"Sinh", lower_wide_unary, FLOATING | COMPLEX, .unary = any_sinh},
    {"Tan", lower_wide_unary, FLOATING | COMPLEX, .unary = any_tan},
    {0},
};
