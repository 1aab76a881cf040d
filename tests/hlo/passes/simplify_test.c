// The passes that look at a few instructions at a time.
#include "tests/support/rewriting.h"

#define X "x = f32[4,6] parameter(0)\n"
#define Y "y = f32[4,6] parameter(1)\n"
#define N "n = s32[4,6] parameter(0)\n"
#define ALL(name, type, number)                                                                    \
#name "0 = " #type "[] constant(" #number ")  " #name " = " #type "[4,6] broadcast(" #name       \
        "0), dimensions={}\n"
#define SIMPLIFIES(...) CHECK_REWRITES(*state, hlo_simplifying_passes(), __VA_ARGS__)

static void inlines_and_merges(void **state) {
  SIMPLIFIES({"f { p = f32[2] parameter(0)  n = negate(p)  ROOT t = tuple(n, p) }\n"
              "g { p = f32[2] parameter(0)  ROOT e = exponential(p) }\n"
              "ENTRY e { x = f32[2] parameter(0)  c = call(x), to_apply=f\n"
              "a = get-tuple-element(c), index=0  u = f32[2] fusion(a), kind=kLoop, calls=g }",
              "exponential(negate(x))"},
             {"g { p = f32[2] parameter(0)  ROOT e = exponential(p) }\n"
              "ENTRY e { x = f32[2] parameter(0)\n"
              "u = f32[2] fusion(x), kind=kLoop, calls=g, sharding={replicated} }",
              "call(x)"},
             {"g { p = f32[2] parameter(0)  ROOT e = exponential(p) }\n"
              "h { p = f32[2] parameter(0)  ROOT e = sine(p) }\n"
              "ENTRY e { x = f32[2] parameter(0)  u = f32[2] fusion(x, x), kind=kLoop, calls=g\n"
              "v = f32[2] fusion(u, x), kind=kLoop, calls=h, sharding={replicated} }",
              "call(exponential(x))"},
             {"sum { p = f32[] parameter(0)  q = f32[] parameter(1)  ROOT s = add(p, q) }\n"
              "ENTRY e { " X
              "z = f32[] constant(0)  a = reduce(x, z), dimensions={0}, to_apply=sum\n"
              "b = reduce(x, z), dimensions={0}, to_apply=add_f32  m = multiply(a, b) }",
              "* reduce=1"},
             {"l = f32[] parameter(0)  a = f32[2] rng(l, l), distribution=rng_normal\n"
              "unused = f32[2] rng(l, l), distribution=rng_normal\n"
              "b = f32[2] rng(l, l), distribution=rng_normal  d = subtract(b, a)",
              "* rng=3"},
             {"k = (f32[2], s32[]) constant(({1,2}, 3))  g = get-tuple-element(k), index=0", "c"});
}

static void shortens_movement(void **state) {
  SIMPLIFIES(
      {X "a = f32[24] reshape(x)  b = f32[4,6] reshape(a)", "x"},
      {X "a = transpose(x), dimensions={1,0}  b = f32[4,6] transpose(a), dimensions={1,0}", NULL},
      {X "a = f32[6,4] transpose(x), dimensions={1,0}  b = f32[4,6] transpose(a), dimensions={1,0}",
       "x"},
      {X "a = f32[4,5,6] broadcast(x), dimensions={0,2}  b = f32[2,2,5,3,2] reshape(a)",
       "broadcast(reshape(x))"},
      {X "a = f32[4,5,6] broadcast(x), dimensions={0,2}  b = f32[20,6] reshape(a)", NULL},
      {X "a = f32[4,5,6] broadcast(x), dimensions={0,2}\n"
         "b = f32[6,4,5] transpose(a), dimensions={2,0,1}",
       "broadcast(transpose(x))"},
      {X "a = f32[2,3] slice(x), slice={[1:4:2],[0:6:2]}  b = f32[1,2] slice(a), "
         "slice={[1:2],[0:3:2]}",
       "slice(x)"},
      {X Y "a = concatenate(x, y, x), dimensions={0}  b = f32[2,6] slice(a), slice={[5:7],[0:6]}",
       "slice(y)"},
      {X Y "a = concatenate(x, y, x), dimensions={0}  b = f32[8,6] slice(a), slice={[4:12],[0:6]}",
       "concatenate(y,x)"},
      {X "a = f32[4,2] slice(x), slice={[0:4],[0:2]}  b = f32[4,4] slice(x), slice={[0:4],[2:6]}\n"
         "c = concatenate(a, b), dimensions={1}",
       "x"},
      {X Y "a = concatenate(x, y), dimensions={1}  b = concatenate(a, x), dimensions={1}",
       "concatenate(x,y,x)"},
      {X "z = f32[] constant(2)  a = pad(x, z), padding=1_0x0_2  b = pad(a, z), padding=1_1x3_0",
       "pad(x,c)"},
      {X "z = f32[] constant(2)  a = pad(x, z), padding=1_0x0_2  b = f32[4,6] slice(a), "
         "slice={[1:5],[0:6]}",
       "x"},
      {X "z = f32[] constant(2)  a = pad(x, z), padding=1_0x0_2  b = f32[5,2] slice(a), "
         "slice={[0:5],[6:8]}",
       "c"},
      {X "z = f32[] constant(2)  a = pad(x, z), padding=-1_0x0_-2", "slice(x)"},
      {X "a = reverse(x), dimensions={0,1}  b = reverse(a), dimensions={0}", "reverse(x)"},
      {X "i = s32[] constant(9)  a = f32[2,2] dynamic-slice(x, i, i), dynamic_slice_sizes={2,2}",
       "slice(x)"},
      {X "u = f32[1,2] parameter(1)  i = s32[] parameter(2)  a = f32[4,6] dynamic-update-slice(x, "
         "u, i, i)\n"
         "b = f32[1,2] dynamic-slice(a, i, i), dynamic_slice_sizes={1,2}",
       "u"},
      {X "i = s32[] parameter(1)  g = gather(x, i), offset_dims={0}, collapsed_slice_dims={0},\n"
         "start_index_map={0}, index_vector_dim=0, slice_sizes={1,6}",
       "reshape(dynamic-slice(x,i,c))"},
      {"t = f32[1,9] parameter(0)  i = s32[3,1] parameter(1)  j = s32[3,1] parameter(2)\n"
       "k = concatenate(i, j), dimensions={1}  g = gather(t, k), offset_dims={},\n"
       "collapsed_slice_dims={0,1}, start_index_map={0,1}, index_vector_dim=1, slice_sizes={1,1}",
       "gather(t,j)"});
}

// Each slice reads the start of a chain that grows by one part a step.
static void follows_a_slice_through_at_most_64_concatenations(void **state) {
  Context *context = *state;
  Buffer text = {.arena = context->arena};
  buffer_append_text(&text, "j0 = f32[1] parameter(0)  x = f32[1] parameter(1)  a0 = negate(x)\n");
  for (int i = 1; i <= 100; i++)
    buffer_format(&text,
                  "j%1$d = concatenate(j%2$d, x), dimensions={0}  e%1$d = sine(j%1$d)\n"
                  "y%1$d = f32[1] slice(j%1$d), slice={[0:1]}  a%1$d = add(a%2$d, y%1$d)\n",
                  i, i - 1);
  buffer_append_text(&text, "t = tuple(a100");
  for (int i = 1; i <= 100; i++) buffer_format(&text, ", e%d", i);
  buffer_append_byte(&text, ')');
  RewriteCase chain = {buffer_text(&text), "* slice=37"};
  check_rewrites(context, hlo_simplifying_passes(), &chain, 1);
}

static void works_before_moving(void **state) {
  SIMPLIFIES(
      {"v = f32[6] parameter(0)  a = f32[4,6] broadcast(v), dimensions={1}\n" ALL(
           k, f32, 3) "b = add(a, k)  e = exponential(b)",
       "broadcast(exponential(add(v,c)))"},
      {X "v = f32[6] parameter(1)  a = f32[6,4] transpose(x), dimensions={1,0}\n"
         "b = f32[6,4] broadcast(v), dimensions={0}  s = f32[6,4] add(a, b)  h = f32[6,4] tanh(s)\n"
         "t = f32[4,6] transpose(h), dimensions={1,0}",
       "tanh(add(x,broadcast(v)))"},
      {X Y "a = f32[24] reshape(x)  b = f32[24] reshape(y)  m = multiply(a, b)  r = f32[4,6] "
           "reshape(m)",
       "multiply(x,y)"});
}

static void folds_without_growing(void **state) {
  SIMPLIFIES(
      {"w = f32[64,64] constant({...})  t = f32[64,64] transpose(w), dimensions={1,0}  r = "
       "rsqrt(t)",
       "c"},
      {"w = f32[64] constant({...})  b = f32[999,64] broadcast(w), dimensions={1}  r = rsqrt(b)",
       "broadcast(c)"},
      {"q = s8[64,64] constant({...})  w = f32[64,64] convert(q)", NULL},
      {"i = s32[99,99] iota(), iota_dimension=0  n = negate(i)", NULL},
      {"w = f32[99] constant({...})  a = f32[99,99] broadcast(w), dimensions={0}\n"
       "b = f32[99,99] broadcast(w), dimensions={1}  s = add(a, b)",
       NULL});
}

static void applies_identities(void **state) {
  SIMPLIFIES(
      {X ALL(k, f32, 1) "a = multiply(k, x)  b = divide(a, k)  c = power(b, k)", "x", true},
      {X ALL(k, f32, 0) "a = add(x, k)", "x"}, {X ALL(k, f32, 0) "a = add(x, k)", NULL, true},
      {X ALL(k, f32, 0) "a = multiply(x, k)", NULL}, {N ALL(k, s32, 0) "a = multiply(n, k)", "c"},
      {N ALL(k, s32, 3) "a = add(n, k)  b = subtract(a, k)", "n", true},
      {X ALL(k, f32, 4) "a = divide(x, k)", "multiply(x,c)", true},
      {X ALL(k, f32, 2) "a = power(x, k)", "multiply(x,x)", true},
      {X Y "a = negate(y)  b = subtract(x, a)", "add(x,y)", true},
      {X ALL(k, f32, 0.5) "p = compare(k, x), direction=LT  s = select(p, k, x)", "minimum(x,c)",
       true},
      // This one turns a NaN into the constant.
      {X ALL(k, f32, 0.5) "p = compare(x, k), direction=LT  s = select(p, x, k)", NULL},
      {X Y "p = compare(x, y), direction=LT  q = not(p)  s = select(q, x, y)",
       "select(compare(x,y),y,x)"},
      {X ALL(k, f32, -inf) ALL(h, f32, 1) "c = clamp(k, x, h)", "minimum(x,c)", true},
      {X "a = f64[4,6] convert(x)  b = f32[4,6] convert(a)", "x", true},
      {X "a = bf16[4,6] convert(x)  b = f32[4,6] convert(a)", NULL},
      {N "a = f64[4,6] convert(n)  b = u8[4,6] convert(a)", NULL},
      {N "a = s64[4,6] convert(n)  b = u8[4,6] convert(a)", "convert(n)"},
      {"x = f32[4,1] parameter(0)  z = f32[] constant(-inf)\n"
       "r = reduce(x, z), dimensions={1}, to_apply=max_f32",
       "reshape(x)", true},
      {N ALL(k, s32, -200) ALL(h, s32, 200) "b = s8[4,6] convert(n)  i = s32[4,6] convert(b)\n"
                                            "c = clamp(k, i, h)",
       "convert(convert(n))"});
}

static void regroups_constants_where_no_decision_hangs_on_it(void **state) {
  SIMPLIFIES(
      {X ALL(k, f32, 3) "a = divide(x, k)", "multiply(x,c)"},
      {X ALL(k, f32, 3) "a = divide(x, k)", NULL, true},
      {X ALL(k, f32, 49) "a = divide(x, k)  f = floor(a)", NULL},
      {"f { p = f32[] parameter(0)  ROOT r = floor(p) }\n"
       "ENTRY e { " X ALL(k, f32,
                          41) "a = divide(x, k)  m = map(a), dimensions={0,1}, to_apply=f }",
       NULL},
      {X ALL(k, f32, 41) "a = divide(x, k)  t = (f32[4,2], s32[4,2]) topk(a), k=2", NULL},
      {X ALL(k, f32, 3) "a = power(x, k)", "multiply(x,multiply(x,x))"},
      {X ALL(k, f32, 0.5) "a = power(x, k)", "sqrt(x)"},
      {X ALL(k, f32, -0.5) "a = power(x, k)", "rsqrt(x)"},
      {X ALL(k, f32, 3) "a = add(x, k)  b = multiply(a, k)  c = subtract(b, k)  d = divide(c, k)\n"
                        "e = multiply(d, k)  f = add(e, k)",
       "add(multiply(x,c),c)"},
      {X ALL(k, f32, 12582912) ALL(m, f32, -12582912) "a = add(x, k)  b = add(a, m)", NULL},
      {X ALL(k, f32, -1e6) ALL(m, f32, 3) "a = add(x, k)  b = multiply(a, m)  c = add(b, m)",
       NULL});
}

// Here the numbers that the rules name, such as 1, 2 and -1, wrap around or do not exist.
static void identities_hold_in_the_narrowest_integers(void **state) {
  static const struct {
    const char *name;
    int lowest, highest;
  } types[] = {{"s1", -1, 0}, {"u1", 0, 1}, {"s2", -2, 1}, {"u2", 0, 3}};
  static const char *const opcodes[] = {"add",        "subtract",
                                        "multiply",   "divide",
                                        "remainder",  "power",
                                        "maximum",    "minimum",
                                        "and",        "or",
                                        "shift-left", "shift-right-arithmetic",
                                        "xor",        "shift-right-logical"};
  Context *context = *state;
  for (size_t t = 0; t < COUNT_OF(types); t++)
    for (size_t o = 0; o < COUNT_OF(opcodes); o++)
      for (int number = types[t].lowest; number <= types[t].highest; number++) {
        const char *type = types[t].name, *opcode = opcodes[o];
        Span module =
            arena_format(context->arena,
                         "x = %s[32] parameter(0)  c = %s[] constant(%d)\n"
                         "k = %s[32] broadcast(c), dimensions={}  a = %s(x, k)\n"
                         "b = %s(k, x)  d = %s(a, k)  e = %s(x, x)  t = tuple(a, b, d, e)",
                         type, type, number, type, opcode, opcode, opcode, opcode);
        check_rewrites(context, hlo_simplifying_passes(), &(RewriteCase){module.data, "*"}, 1);
      }
}

#define SHORTENED                                                                                  \
  "x = f32[4] parameter(0)  n = s32[] constant(2)\n"                                               \
  "v = f32[<=4] set-dimension-size(x, n), dimensions={0}\n"

static void trusts_no_static_shape_that_a_dynamic_size_reaches(void **state) {
  SIMPLIFIES({"f { p = f32[4] parameter(0)  ROOT s = get-dimension-size(p), dimensions={0} }\n"
              "ENTRY e { " SHORTENED "c = s32[] call(v), to_apply=f }",
              NULL},
             {SHORTENED "w = f32[4] negate(v)  s = get-dimension-size(w), dimensions={0}", NULL},
             {SHORTENED "s = get-dimension-size(x), dimensions={0}  t = tuple(v, s)",
              "tuple(set-dimension-size(x,c),c)"});
}

int main(void) {
  return RUN_TESTS(TEST(inlines_and_merges), TEST(shortens_movement),
                   TEST(follows_a_slice_through_at_most_64_concatenations),
                   TEST(works_before_moving), TEST(folds_without_growing), TEST(applies_identities),
                   TEST(identities_hold_in_the_narrowest_integers),
                   TEST(regroups_constants_where_no_decision_hangs_on_it),
                   TEST(trusts_no_static_shape_that_a_dynamic_size_reaches));
}
