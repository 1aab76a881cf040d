// Arithmetic on complex numbers. A real result is returned as the real part.
#include <math.h>

#include "hlo/eval/elementwise/arithmetic.h"

static Complex add(Complex a, Complex b) { return a + b; }
static Complex subtract(Complex a, Complex b) { return a - b; }
static Complex divide(Complex a, Complex b) { return a / b; }
static Complex negate(Complex a) { return -a; }
static Complex absolute(Complex a) { return cabs(a); }
static Complex real_part(Complex a) { return creal(a); }
static Complex imaginary_part(Complex a) { return cimag(a); }
static Complex from_parts(Complex a, Complex b) { return complex_of(creal(a), creal(b)); }
static Complex reciprocal_root(Complex a) { return 1 / csqrt(a); }
static Complex logistic(Complex a) { return 1 / (1 + cexp(-a)); }
static Complex sign(Complex a) { return a == 0 ? 0 : a / cabs(a); }
static Complex cube_root(Complex a) { return a == 0 ? 0 : cexp(clog(a) / 3); }

static Complex power(Complex a, Complex b) {
  if (b == 0 || a == 1) return 1;
  return a == 0 && creal(b) > 0 && cimag(b) == 0 ? 0 : cpow(a, b);
}

// Near zero, cos y - 1 is taken as -2 sin^2(y / 2), which does not cancel.
static Complex exponential_minus_one(Complex a) {
  double x = creal(a), y = cimag(a), half = sin(y / 2);
  if (!(fabs(x) < 1)) return cexp(a) - 1;
  return complex_of(expm1(x) * cos(y) - 2 * half * half, exp(x) * sin(y));
}

static Complex log_plus_one(Complex a) {
  double x = creal(a), y = cimag(a);
  if (!(cabs(a) < 0.5)) return clog(complex_of(1 + x, y));
  return complex_of(log1p(x * (2 + x) + y * y) / 2, atan2(y, 1 + x));
}

// atan2(y, x) = -i log((x + iy) / sqrt(x^2 + y^2))
static Complex angle(Complex y, Complex x) {
  Complex turn = clog((x + complex_of(-cimag(y), creal(y))) / csqrt(x * x + y * y));
  return complex_of(cimag(turn), -creal(turn));
}

const ComplexFunction complex_functions[HLO_OPCODE_COUNT] = {
    [HLO_ABS] = {absolute},
    [HLO_ACOS] = {cacos},
    [HLO_ACOSH] = {cacosh},
    [HLO_ADD] = {.binary = add},
    [HLO_ASIN] = {casin},
    [HLO_ASINH] = {casinh},
    [HLO_ATAN2] = {.binary = angle},
    [HLO_ATANH] = {catanh},
    [HLO_CBRT] = {cube_root},
    [HLO_COMPLEX] = {.binary = from_parts},
    [HLO_COSH] = {ccosh},
    [HLO_COSINE] = {ccos},
    [HLO_DIVIDE] = {.binary = divide},
    [HLO_EXPONENTIAL] = {cexp},
    [HLO_EXPONENTIAL_MINUS_ONE] = {exponential_minus_one},
    [HLO_IMAG] = {imaginary_part},
    [HLO_LOG] = {clog},
    [HLO_LOG_PLUS_ONE] = {log_plus_one},
    [HLO_LOGISTIC] = {logistic},
    [HLO_MULTIPLY] = {.binary = complex_multiply},
    [HLO_NEGATE] = {negate},
    [HLO_POWER] = {.binary = power},
    [HLO_REAL] = {real_part},
    [HLO_RSQRT] = {reciprocal_root},
    [HLO_SIGN] = {sign},
    [HLO_SINE] = {csin},
    [HLO_SINH] = {csinh},
    [HLO_SQRT] = {csqrt},
    [HLO_SUBTRACT] = {.binary = subtract},
    [HLO_TAN] = {ctan},
    [HLO_TANH] = {ctanh},
};
