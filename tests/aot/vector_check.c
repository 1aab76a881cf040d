// Checks the vector functions of the path TFP_PATH against the C library, on every STEPth float and
// on the special ones, and prints their greatest errors. It needs no library, so that it can be
// built for any target.
//
//   vector_check [STEP]
#include <float.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "aot/runtime/target.h"

#if TFP_PATH == TFP_AVX2
#define CAN_RUN TFP_HAS_AVX2()
TFP_BEGIN_AVX2
#elif TFP_PATH == TFP_AVX512
#define CAN_RUN TFP_HAS_AVX512()
TFP_BEGIN_AVX512
#endif

#include "aot/runtime/vector/functions.h"

static double logistic(double x) { return 1 / (1 + exp(-x)); }
static double rsqrt(double x) { return 1 / sqrt(x); }
static double sign(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }
static double to_s32(double x) {
  return isnan(x) ? 0 : (float)(trunc(fmax(fmin(x, INT32_MAX), INT32_MIN)) + 0);
}
static double to_u32(double x) { return x >= 1 ? (float)trunc(fmin(x, UINT32_MAX)) : 0; }
static vec_f32 through_s32(vec_f32 x) { return vec_from_s32(vec_to_s32(x)); }
static vec_f32 through_u32(vec_f32 x) { return vec_from_u32(vec_to_u32(x)); }

typedef struct {
  const char *name;
  vec_f32 (*actual)(vec_f32);
  double (*expected)(double);
  double ulps;
} Function;

static const Function functions[] = {
    {"exp", vec_exp, exp, 1.5},
    {"expm1", vec_expm1, expm1, 2},
    {"log", vec_log, log, 1.5},
    {"log1p", vec_log1p, log1p, 2},
    {"tanh", vec_tanh, tanh, 3},
    {"logistic", vec_logistic, logistic, 3},
    {"erf", vec_erf, erf, 8},
    {"sin", vec_sin, sin, 3},
    {"cos", vec_cos, cos, 3},
    {"rsqrt", vec_rsqrt, rsqrt, 1.5},
    {"sqrt", vec_sqrt, sqrt, 0.5},
    {"floor", vec_floor, floor, 0},
    {"ceil", vec_ceil, ceil, 0},
    {"round_even", vec_round_even, nearbyint, 0},
    {"round_away", vec_round_away, round, 0},
    {"sign", vec_sign, sign, 0},
    {"to_s32", through_s32, to_s32, 0},
    {"to_u32", through_u32, to_u32, 0},
};

static const float special[] = {
    0,       0x1p-149f, FLT_MIN,   0.49999997f, 0.5f,   1,          1.5f,
    2.5f,    4,         88.72283f, 88.72284f,   103.9f, 8388607.5f, 0x1.000002p23f,
    0x1p31f, 0x1p32f,   FLT_MAX,   INFINITY,    NAN};
enum { SPECIAL_COUNT = 2 * sizeof special / sizeof *special };

static float special_value(int i) { return i % 2 ? -special[i / 2] : special[i / 2]; }

static double error_in_ulps(float actual, double expected) {
  if (isnan(expected) || isnan(actual)) return isnan(expected) && isnan(actual) ? 0 : INFINITY;
  if (!signbit(actual) != !signbit(expected)) return INFINITY;
  if (isinf((float)expected) || expected == 0) return actual == (float)expected ? 0 : INFINITY;
  int exponent;
  frexp(expected, &exponent);
  return ldexp(fabs(actual - expected), 24 - (exponent < -125 ? -125 : exponent));
}

static bool is_accurate(const Function *function, int64_t step) {
  double worst = 0;
  float worst_at = 0, x[LANES], y[LANES];
  for (int64_t next = -SPECIAL_COUNT; next * step <= UINT32_MAX;) {
    for (int i = 0; i < LANES; i++, next++) {
      uint32_t bits = (uint32_t)(next * step);
      memcpy(&x[i], &bits, sizeof bits);
      if (next < 0) x[i] = special_value((int)(-1 - next));
    }
    vec_store_all(y, function->actual(vec_load_all(x)));
    for (int i = 0; i < LANES; i++) {
      double error = error_in_ulps(y[i], function->expected(x[i]));
      if (error > worst) worst = error, worst_at = x[i];
    }
  }
  printf("%-10s %.2f ulps at %a\n", function->name, worst, worst_at);
  return worst <= function->ulps;
}

static bool extremes_are_exact(void) {
  for (int i = 0; i < SPECIAL_COUNT * SPECIAL_COUNT; i++) {
    float a = special_value(i / SPECIAL_COUNT), b = special_value(i % SPECIAL_COUNT);
    bool is_less = a < b || (a == b && signbit(a)), is_nan = isnan(a) || isnan(b);
    float least = is_nan ? NAN : is_less ? a : b, most = is_nan ? NAN : is_less ? b : a;
    vec_f32 x = vec_splat(a), y = vec_splat(b);
    // Adding 0 makes the two zeros one.
    if (error_in_ulps(vec_first(vec_minimum(x, y)), least) > 0 ||
        error_in_ulps(vec_first(vec_maximum(x, y)), most) > 0 ||
        error_in_ulps(vec_first(vec_running_minimum(x, y)) + 0, least + 0) > 0 ||
        error_in_ulps(vec_first(vec_running_maximum(x, y)) + 0, most + 0) > 0) {
      printf("wrong minimum or maximum of %a and %a\n", a, b);
      return false;
    }
  }
  return true;
}

static bool parts_are_exact(void) {
  float from[LANES + 1], to[LANES + 1];
  for (int i = 0; i <= LANES; i++) from[i] = (float)(i + 1);
  for (int count = 0; count <= LANES; count++) {
    memset(to, 0, sizeof to);
    vec_store(to, vec_load_all(from), count);
    bool is_right = 2 * vec_reduce('+', vec_load(from, count)) == (float)(count * (count + 1));
    for (int i = 0; i <= LANES; i++) is_right &= to[i] == (i < count ? from[i] : 0);
    if (!is_right) {
      printf("wrong load, sum or store of %d lanes\n", count);
      return false;
    }
  }
  return true;
}

static TFP_NOINLINE bool check(int64_t step) {
  bool is_right = extremes_are_exact() && parts_are_exact();
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    is_right &= is_accurate(&functions[i], step);
  return is_right;
}

#ifdef CAN_RUN
TFP_END_PATH
#else
#define CAN_RUN true
#endif

enum { SKIPPED = 77 };

int main(int count, char **arguments) {
  if (!CAN_RUN) return SKIPPED;
  return !check(count > 1 ? strtol(arguments[1], NULL, 10) : 16411);
}
