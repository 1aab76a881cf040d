// The passes over loops and conditionals, and the counting of iterations.
#include "hlo/analysis/loops.h"
#include "tests/support/modules.h"
#include "tests/support/rewriting.h"

// A loop that counts i from 0 to `iterations`, and turns a and b into a2 and b2. `before` makes a0
// and b0, and `after` reads a9 and b9.
#define LOOP(iterations, a_type, b_type, body, before, after)                                      \
  "test { s = (s32[], " a_type ", " b_type ") parameter(0)  i = get-tuple-element(s), index=0\n"   \
  "  n = s32[] constant(" #iterations ")  ROOT more = compare(i, n), direction=LT }\n"             \
  "step { s = (s32[], " a_type ", " b_type ") parameter(0)  i = get-tuple-element(s), index=0\n"   \
  "  a = get-tuple-element(s), index=1  b = get-tuple-element(s), index=2\n"                       \
  "  zero = s32[] constant(0)  one = s32[] constant(1)  i2 = add(i, one)\n" body "\n"              \
  "  ROOT next = tuple(i2, a2, b2) }\n"                                                            \
  "ENTRY e { i0 = s32[] constant(0)\n" before "\n  start = tuple(i0, a0, b0)\n"                    \
  "  end = while(start), condition=test, body=step\n"                                              \
  "  a9 = get-tuple-element(end), index=1  b9 = get-tuple-element(end), index=2\n" after " }"
#define VECTORS(iterations, body, after)                                                           \
  LOOP(iterations, "f32[3]", "f32[3]", body, "a0 = f32[3] parameter(0)  b0 = f32[3] parameter(1)", \
       after)
#define SIMPLIFIES(...) CHECK_REWRITES(*state, hlo_simplifying_passes(), __VA_ARGS__)
#define SHAPES(...) CHECK_REWRITES(*state, hlo_back_end_passes(), __VA_ARGS__)

static int64_t trip_count(Context *context, const char *type, int start, int step,
                          const char *direction, int end) {
  Span text = arena_format(
      context->arena,
      "c { s = (%1$s[]) parameter(0)  i = get-tuple-element(s), index=0  n = %1$s[] "
      "constant(%5$d)\n"
      "  ROOT p = compare(i, n), direction=%4$s }\n"
      "b { s = (%1$s[]) parameter(0)  i = get-tuple-element(s), index=0  k = %1$s[] "
      "constant(%3$d)\n"
      "  j = add(i, k)  ROOT t = tuple(j) }\n"
      "ENTRY e { z = %1$s[] constant(%2$d)  t = tuple(z)  w = while(t), condition=c, body=b }",
      type, start, step, direction, end);
  return hlo_trip_count(module_of(context, text)->entry->root);
}

static void counts_iterations(void **state) {
  assert_int_equal(trip_count(*state, "s32", 0, 3, "LT", 10), 4);
  assert_int_equal(trip_count(*state, "s32", 0, 3, "LE", 9), 4);
  assert_int_equal(trip_count(*state, "s32", 9, -2, "GT", 1), 4);
  assert_int_equal(trip_count(*state, "s64", 9, -1, "GE", 0), 10);
  assert_int_equal(trip_count(*state, "s32", 2, 2, "NE", 10), 4);
  assert_int_equal(trip_count(*state, "s32", 5, 1, "EQ", 5), 1);
  assert_int_equal(trip_count(*state, "s32", 5, 1, "LT", 5), 0);
  assert_int_equal(trip_count(*state, "s32", 1, 2, "NE", 10), -1);
  assert_int_equal(trip_count(*state, "s32", 0, -1, "LT", 10), -1);
  assert_int_equal(trip_count(*state, "s8", 0, 100, "LT", 120), -1); // It wraps first.
}

static void trims_loops(void **state) {
  SIMPLIFIES(
      {VECTORS(0, "a2 = sine(a)  b2 = sine(b)", "r = add(a9, b9)"), "add(a0,b0)"},
      {VECTORS(1, "a2 = sine(a)  b2 = sine(b)", "r = add(a9, b9)"), "add(sine(a0),sine(b0))"},
      {VECTORS(3, "a2 = sine(a)  b2 = add(a, b)", "r = negate(a9)"),
       "negate(get(while(tuple(c,a0)){tuple(add(v0,c),sine(v1))}))"},
      {VECTORS(3, "a2 = add(a, b)  b2 = copy(b)", "r = add(a9, b9)"),
       "add(get(while(tuple(c,a0,b0)){tuple(add(v0,c),add(v1,v2),v2)}),b0)"},
      {VECTORS(3, "a2 = sine(a)  b2 = copy(a2)", "r = negate(b9)"),
       "negate(get(while(tuple(c,a0)){tuple(add(v0,c),sine(v1))}))"},
      {LOOP(3, "f32[99]", "f32[99]", "a2 = add(a, b)  b2 = copy(b)",
            "a0 = f32[99] parameter(0)  b0 = f32[99] constant({...})", "r = negate(a9)"),
       "negate(get(while(tuple(c,a0)){tuple(add(v0,c),add(v1,c))}))"},
      {LOOP(3, "f32[]", "s32[]", "f = f32[] convert(b)  a2 = add(a, f)  b2 = add(b, one)",
            "a0 = f32[] parameter(0)  b0 = s32[] constant(0)", "r = negate(a9)"),
       "negate(get(while(tuple(c,a0)){tuple(add(v0,c),add(v1,convert(v0)))}))"},
      {LOOP(4, "f32[3]", "s32[]", "a2 = sine(a)  b2 = add(b, i)",
            "a0 = f32[3] constant({...})  b0 = s32[] constant(5)", "r = tuple(a9, b9)"),
       "tuple(c,c)"},
      {LOOP(3, "f32[]", "f32[]", "a2 = sine(a)  b2 = f32[] rng(a, a), distribution=rng_normal",
            "a0 = f32[] parameter(0)  b0 = f32[] parameter(1)",
            "r = f32[] rng(a0, a0), distribution=rng_normal"),
       "* rng=2 while=1"},
      {LOOP(5, "s32[]", "s32[]",
            "p = compare(i, zero), direction=LT  w = add(i, b)  j = select(p, w, i)\n"
            "last = s32[] constant(4)  k = clamp(zero, j, last)  a2 = xor(a, k)  b2 = copy(b)",
            "a0 = s32[] parameter(0)  b0 = s32[] parameter(1)", "r = negate(a9)"),
       "negate(get(while(tuple(c,a0)){tuple(add(v0,c),xor(v1,v0))}))"},
      {LOOP(6, "s32[]", "s32[]",
            "last = s32[] constant(4)  k = minimum(i, last)  a2 = xor(a, k)  b2 = copy(b)",
            "a0 = s32[] parameter(0)  b0 = s32[] parameter(1)", "r = negate(a9)"),
       "* minimum=1"});
}

static void drops_a_variable_from_a_chain_of_loops_at_once(void **state) {
  Context *context = *state;
  Buffer text = {.arena = context->arena};
  buffer_append_text(&text, VECTORS(3, "a2 = sine(a)  b2 = cosine(b)", ""));
  text.size--; // The entry goes on.
  for (int i = 9; i < 109; i++)
    buffer_format(
        &text,
        "t%1$d = tuple(i0, a%1$d, b%1$d)  w%1$d = while(t%1$d), condition=test, body=step\n"
        "a%2$d = get-tuple-element(w%1$d), index=1  b%2$d = get-tuple-element(w%1$d), index=2\n",
        i, i + 1);
  buffer_append_text(&text, "r = negate(a109) }");
  RewriteCase chain = {buffer_text(&text), "* while=101 cosine=0"};
  check_rewrites(context, hlo_simplifying_passes(), &chain, 1);
}

// Each body runs the one before it in two loops, so copies of them all would be 2^40 bodies.
static void leaves_shared_bodies_whose_copies_would_pass_the_limit(void **state) {
  Context *context = *state;
  Buffer text = {.arena = context->arena};
  buffer_append_text(&text,
                     "test { i = s32[] parameter(0)  ROOT p = compare(i, i), direction=LT }\n"
                     "b0 { i = s32[] parameter(0)  ROOT j = negate(i) }\n");
  for (int i = 1; i <= 40; i++)
    buffer_format(&text,
                  "%1$s b%2$d { i = s32[] parameter(0)  j = while(i), condition=test, body=b%3$d\n"
                  "ROOT k = while(j), condition=test, body=b%3$d }\n",
                  i == 40 ? "ENTRY" : "", i, i - 1);
  const HloModule *module = hlo_run_passes(context->arena, module_of(context, buffer_span(&text)),
                                           hlo_back_end_passes(), (PassOptions){0});
  assert_int_equal(module->computations.count, 42);
}

#define BRANCHES(selector, after)                                                                  \
  "yes { s = (f32[9], f32[9], f32[9]) parameter(0)  a = get-tuple-element(s), index=0\n"           \
  "  k = get-tuple-element(s), index=1  m = add(a, k)  n = sine(a)  ROOT t = tuple(m, n, a) }\n"   \
  "no { a = f32[9] parameter(0)  n = negate(a)  ROOT t = tuple(n, n, a) }\n"                       \
  "ENTRY e { x = f32[9] parameter(0)  p = pred[] " selector "  w = f32[9] constant({...})\n"       \
  "  in = tuple(x, w, x)  c = conditional(p, in, x), true_computation=yes, false_computation=no\n" \
  "  c0 = get-tuple-element(c), index=0  c2 = get-tuple-element(c), index=2\n" after " }"

static void trims_conditionals(void **state) {
  SIMPLIFIES(
      {BRANCHES("constant(false)", "r = multiply(c0, c2)"), "multiply(negate(x),x)"},
      {BRANCHES("parameter(1)", "r = multiply(c0, c2)"),
       "multiply(get(conditional(p,tuple(x),tuple(x)){tuple(add(v0,c))}{tuple(negate(v0))}),x)"});
}

#define MATMUL ", lhs_contracting_dims={1}, rhs_contracting_dims={0}\n"
#define RECURRENCE(iterations, step)                                                               \
  LOOP(iterations, "f32[2,3]", "f32[2,6,4]",                                                       \
       "slice = f32[2,1,4] dynamic-slice(b, zero, i, zero), dynamic_slice_sizes={2,1,4}\n"         \
       "row = f32[2,4] reshape(slice)\n" step "a2 = tanh(sum)  b2 = copy(b)",                      \
       "a0 = f32[2,3] parameter(0)  b0 = f32[2,6,4] parameter(1)", "r = negate(a9)")
#define SEPARATE "w = f32[4,3] constant({...})  p = dot(row, w)" MATMUL "sum = add(p, a)\n"
#define JOINED                                                                                     \
  "w = f32[7,3] constant({...})  j = concatenate(row, a), dimensions={1}  sum = dot(j, w)" MATMUL
#define PREPARED                                                                                   \
  "t = f32[4,2] transpose(row), dimensions={1,0}  cut = f32[3,2] slice(t), slice={[1:4],[0:2]}\n"  \
  "k = f32[3,2] constant({...})  m = maximum(cut, k)  w = f32[3,3] constant({...})\n"              \
  "p = dot(w, m)" MATMUL "q = f32[2,3] reshape(p)  g = f32[2,1] slice(q), slice={[0:2],[0:1]}\n"   \
  "h = f32[2,3] concatenate(g, g, g), dimensions={1}  u = add(q, h)  sum = add(u, a)\n"
#define ROW "reshape(dynamic-slice(v2,v0,c,c))"
#define OUTPUTS(last)                                                                              \
  LOOP(4, "f32[1,3]", "f32[4,3]",                                                                  \
       "a2 = sine(a)  c = cosine(a)  b2 = f32[4,3] dynamic-update-slice(b, c, i, zero)",           \
       "a0 = f32[1,3] parameter(0)  b0 = f32[4,3] parameter(1)",                                   \
       "r = f32[1,2] slice(b9), slice={" last ",[1:3]}")

static void moves_work_out_of_loops(void **state) {
  SHAPES({VECTORS(3, "e = exponential(b)  f = sqrt(e)  a2 = add(a, f)  b2 = copy(b)",
                  "r = negate(a9)"),
          "negate(get(while(tuple(c,a0,sqrt(exponential(b0)))){tuple(add(v0,c),add(v1,v2),v2)}))",
          true},
         {RECURRENCE(6, SEPARATE),
          "negate(get(while(tuple(c,a0,dot(transpose(b0),c)))"
          "{tuple(add(v0,c),tanh(add(reshape(dynamic-slice(v2,v0,c,c)),v1)),v2)}))",
          true},
         {RECURRENCE(8, JOINED),
          "negate(get(while(tuple(c,a0,dot(transpose(b0),c)))"
          "{tuple(add(v0,c),tanh(add(dot(v1,c),reshape(dynamic-slice(v2,v0,c,c)))),v2)}))"},
         {RECURRENCE(6, JOINED), "* dot=1 transpose=0", true},
         {RECURRENCE(2, SEPARATE), "* dot=1 transpose=0"},
         {RECURRENCE(6, PREPARED),
          "negate(get(while(tuple(c,a0,reshape(transpose(dot(c,maximum(transpose(slice(b0)),"
          "broadcast(c))))))){tuple(add(v0,c),tanh(add(add(" ROW ",concatenate(slice(" ROW
          "),slice(" ROW "),slice(" ROW "))),v1)),v2)}))",
          true},
         {OUTPUTS("[3:4]"),
          "slice(get(while(tuple(c,a0,c)){tuple(add(v0,c),sine(v1),cosine(v1))}))", true},
         {OUTPUTS("[2:3]"), NULL});
}

int main(void) {
  return RUN_TESTS(TEST(counts_iterations), TEST(trims_loops),
                   TEST(drops_a_variable_from_a_chain_of_loops_at_once),
                   TEST(leaves_shared_bodies_whose_copies_would_pass_the_limit),
                   TEST(trims_conditionals), TEST(moves_work_out_of_loops));
}
