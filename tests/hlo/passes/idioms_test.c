// The passes that put a cheaper form in place of a known one.
#include "tests/support/rewriting.h"

#define SHAPES(...) CHECK_REWRITES(*state, hlo_back_end_passes(), __VA_ARGS__)
#define MATMUL ", lhs_contracting_dims={1}, rhs_contracting_dims={0}\n"

#define QUANTISED                                                                                  \
  "q = s8[70,80] constant({...})  f = f32[70,80] convert(q)  s = f32[80] constant({...})\n"        \
  "sb = f32[70,80] broadcast(s), dimensions={1}  w = multiply(f, sb)\n"

static void converts_weights_once(void **state) {
  SHAPES({QUANTISED "x = f32[2,70] parameter(0)  p = dot(x, w)" MATMUL, "dot(x,c)", true},
         {QUANTISED "x = f32[70,80] parameter(0)  p = add(x, w)", "* convert=1", true},
         {"x = f32[2,70] parameter(0)  q = s8[70,80] parameter(1)  w = f32[70,80] convert(q)\n"
          "p = dot(x, w)" MATMUL,
          NULL, true});
}

#define NUMBER(name, value)                                                                        \
  "k" #name " = f32[] constant(" #value ")  " #name " = f32[40] broadcast(k" #name "), "           \
  "dimensions={}\n"
#define HORNER(i, before, value)                                                                   \
  NUMBER(c##i, value) "m" #i " = multiply(" #before ", u)  p" #i " = add(m" #i ", c" #i ")\n"
// clang-format off
#define ERFC_OF_SCALED_X(last_coefficient)                                                         \
  "x = f32[40] parameter(0)\n"                                                                     \
  NUMBER(scale, -0.707106769) NUMBER(zero, 0) NUMBER(two, 2) NUMBER(half, -0.5)                    \
  "z = multiply(x, scale)  a = abs(z)  d = add(a, two)  t = divide(two, d)\n"                      \
  "h = add(t, half)  u = multiply(h, two)\n" NUMBER(p0, 4.21612e-05)                               \
  HORNER(1, p0, -3.66018758e-05) HORNER(2, p1, -0.000299382722) HORNER(3, p2, 0.00043067048)       \
  HORNER(4, p3, 0.00152915716) HORNER(5, p4, -0.00324345194) HORNER(6, p5, -0.0107516265)          \
  HORNER(7, p6, 0.0182216689) HORNER(8, p7, 0.139735729) HORNER(9, p8, 0.343580306)                \
  HORNER(10, p9, last_coefficient)                                                                 \
  "s = multiply(t, p10)  zz = multiply(z, z)  n = negate(zz)  g = exponential(n)\n"                \
  "tail = multiply(s, g)  rest = subtract(two, tail)  low = compare(z, zero), direction=LT\n"      \
  "erfc = select(low, rest, tail)\n"
// clang-format on

static void writes_gelu_with_erf(void **state) {
  SHAPES(
      {ERFC_OF_SCALED_X(0.510791361) "y = multiply(x, erfc)", "* erf=1 exponential=0"},
      {ERFC_OF_SCALED_X(0.510791361) "y = multiply(x, erfc)", "* erf=0", true},
      {ERFC_OF_SCALED_X(0.510891361) "y = multiply(x, erfc)", "* erf=0"},
      {ERFC_OF_SCALED_X(0.510791361) "v = f32[40] parameter(1)  y = multiply(v, erfc)", "* erf=0"});
}

// The values tie often, and among them are both zeros and NaNs of both signs.
#define SORTED(comparison)                                                                         \
  "before { a = f32[] parameter(0)  b = f32[] parameter(1)\n"                                      \
  "i = s32[] parameter(2)  j = s32[] parameter(3)\n" comparison "}\n"                              \
  "ENTRY e { x = f32[30,12] parameter(0)  r = round-nearest-even(x)  root = sqrt(x)\n"             \
  "k = f32[] constant(-1.1)  limit = f32[30,12] broadcast(k), dimensions={}\n"                     \
  "is_low = compare(x, limit), direction=LT  y = select(is_low, root, r)\n"                        \
  "other = reverse(r), dimensions={1}  v = multiply(y, other)\n"                                   \
  "n = s32[30,12] iota(), iota_dimension=1\n"                                                      \
  "s = sort(v, n), dimensions={1}, is_stable=true, to_apply=before\n"                              \
  "values = get-tuple-element(s), index=0  at = get-tuple-element(s), index=1\n"                   \
  "first = f32[30,6] slice(values), slice={[0:30], [0:6]}\n"                                       \
  "first_at = s32[30,4] slice(at), slice={[0:30], [1:5]}\n"
#define NAN_FIRST                                                                                  \
  "g = compare(a, b), direction=GT  p = compare(a, a), direction=NE\n"                             \
  "q = compare(b, b), direction=EQ  both = and(p, q)  r = or(g, both)"

static void selects_instead_of_sorting(void **state) {
  SHAPES({SORTED(NAN_FIRST) "t = tuple(first, first_at) }", "* sort=0 topk=1 pad=0", true},
         {SORTED("g = compare(a, b), direction=GT, type=TOTALORDER") "t = tuple(first, first_at) }",
          "* sort=0 topk=1 pad=0", true},
         {SORTED(NAN_FIRST) "t = tuple(first, at) }", "* sort=1 topk=0", true},
         {SORTED("g = compare(a, b), direction=LT, type=TOTALORDER") "t = tuple(first, first_at) }",
          "* sort=1 topk=0", true});
}

int main(void) {
  return RUN_TESTS(TEST(converts_weights_once), TEST(writes_gelu_with_erf),
                   TEST(selects_instead_of_sorting));
}
