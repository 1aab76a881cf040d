// Arithmetic on floating-point numbers. A double has more than twice the digits of any narrower
// type, so + - * / and sqrt, rounded once more, give exactly that type's own result.
#include <math.h>

#include "aot/runtime/real.h"
#include "hlo/eval/elementwise/arithmetic.h"

static double add(double a, double b) { return a + b; }
static double subtract(double a, double b) { return a - b; }
static double multiply(double a, double b) { return a * b; }
static double divide(double a, double b) { return a / b; }
static double negate(double a) { return -a; }
static double reciprocal_root(double a) { return 1 / sqrt(a); }
static double is_finite(double a) { return isfinite(a) != 0; }
static double real_part(double a) { return a; }

static double imaginary_part(double a) {
  (void)a;
  return 0;
}

// Whatever the rounding mode.
static double round_to_even(double a) {
  return fabs(a - trunc(a)) == 0.5 ? 2 * round(a / 2) : round(a);
}

const RealFunction real_functions[HLO_OPCODE_COUNT] = {
    [HLO_ABS] = {fabs},
    [HLO_ACOS] = {acos},
    [HLO_ACOSH] = {acosh},
    [HLO_ADD] = {.binary = add},
    [HLO_ASIN] = {asin},
    [HLO_ASINH] = {asinh},
    [HLO_ATAN2] = {.binary = atan2},
    [HLO_ATANH] = {atanh},
    [HLO_CBRT] = {cbrt},
    [HLO_CEIL] = {ceil},
    [HLO_COSH] = {cosh},
    [HLO_COSINE] = {cos},
    [HLO_DIVIDE] = {.binary = divide},
    [HLO_ERF] = {erf},
    [HLO_EXPONENTIAL] = {exp},
    [HLO_EXPONENTIAL_MINUS_ONE] = {expm1},
    [HLO_FLOOR] = {floor},
    [HLO_IMAG] = {imaginary_part},
    [HLO_IS_FINITE] = {is_finite},
    [HLO_LOG] = {log},
    [HLO_LOG_PLUS_ONE] = {log1p},
    [HLO_LOGISTIC] = {rt_logistic_f64},
    [HLO_MAXIMUM] = {.binary = rt_maximum_f64},
    [HLO_MINIMUM] = {.binary = rt_minimum_f64},
    [HLO_MULTIPLY] = {.binary = multiply},
    [HLO_NEGATE] = {negate},
    [HLO_POWER] = {.binary = pow},
    [HLO_REAL] = {real_part},
    [HLO_REMAINDER] = {.binary = fmod},
    [HLO_ROUND_NEAREST_AFZ] = {round},
    [HLO_ROUND_NEAREST_EVEN] = {round_to_even},
    [HLO_RSQRT] = {reciprocal_root},
    [HLO_SIGN] = {rt_sign_f64},
    [HLO_SINE] = {sin},
    [HLO_SINH] = {sinh},
    [HLO_SQRT] = {sqrt},
    [HLO_SUBTRACT] = {.binary = subtract},
    [HLO_TAN] = {tan},
    [HLO_TANH] = {tanh},
};
