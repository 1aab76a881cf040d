// The spellings that the parser takes, what it prints for each, and what it refuses.
#include "base/limits.h"
#include "tests/support/modules.h"

typedef struct {
  const char *text, *expected;
} Case;

static const char *in_entry(Context *context, const char *instructions) {
  return arena_format(context->arena, "HloModule m\nENTRY e {\n x = f32[2,3] parameter(0)\n%s\n}",
                      instructions)
      .data;
}

static void assert_all_print(Context *context, const Case *cases, size_t count) {
  for (size_t i = 0; i < count; i++) {
    HloModule *module = module_of(context, span_of(in_entry(context, cases[i].text)));
    const char *printed = module_text(module);
    assert_contains(printed, cases[i].expected);
    assert_string_equal(module_text(module_of(context, span_of(printed))), printed);
    assert_string_equal(module_text(module_by_way_of(module, (HloWriteOptions){0})), printed);
  }
}

static void instructions_may_leave_things_out(void **state) {
  static const Case cases[] = {
      {"y = add(x, f32[2,3]{0,1} %x)", "%y = f32[2,3]{1,0} add(%x, %x)"},
      {"y = negate(abs(x))",
       "%abs.anon = f32[2,3]{1,0} abs(%x)\n  ROOT %y = f32[2,3]{1,0} negate(%abs.anon)"},
      {"y = f32[2] broadcast(f32[] constant(1))", "broadcast(%constant.anon), dimensions={}"},
      {"y /* a */ = // b\n f32[2,3] copy( x )", "%y = f32[2,3]{1,0} copy(%x)"},
      {"y = call(x), to_apply={ x = f32[2,3] parameter(0) }", "call(%x.1), to_apply=%_"},
      {"y = compare(x, x), type=FLOAT, direction=GE", "compare(%x, %x), direction=GE\n"},
      {"y = f32[2,3] copy(x), metadata={source_line=3, op_name=\"\\x41\\101\"}",
       "metadata={op_name=\"AA\" source_line=3}"},
      {"y = tuple(x, x), sharding={replicated}", "sharding={{replicated}, {replicated}}"},
      {"y = tuple(x, x, x, x, x, x)", "tuple(%x, %x, %x, %x, %x, /*index=5*/%x)"},
      {"z = f32[] constant(0)\ny = f32[] pad(z, z), padding=", "pad(%z, %z), padding=\n"},
      {"y = tuple(x, tuple(), x), origin={({\"a\"}, (), {})}", "origin={({\"a\"}, (), {})}"},
  };
  assert_all_print(*state, cases, COUNT_OF(cases));
}

static void constants_keep_their_values(void **state) {
  static const Case cases[] = {
      {"c = pred[3] constant({true, 0, 2})", "constant({1, 0, 1})"},
      {"c = s64[2] constant({-9223372036854775808 7})", "constant({-9223372036854775808, 7})"},
      {"c = u2[2] constant({0, 3})", "constant({0, 3})"},
      {"c = f32[4] constant({0.1, 16777217, 1e-45, -.5})", "{0.1, 16777216, 1.4013e-45, -0.5}"},
      {"c = f32[2] constant({-0, -0.0})", "constant({0, -0.0})"},
      {"c = f64[] constant(0.1e1)", "constant(1)"},
      {"c = f16[3] constant({65504, 0.1, -inf})", "constant({65504, 0.099976, -inf})"},
      {"c = f8e4m3fn[2] constant({448, 17})", "constant({448, 16})"},
      {"c = f4e2m1fn[2] constant({-6, 0.5})", "constant({-6, 0.5})"},
      {"c = f32[] constant(-nan(0x7))", "constant(-nan(0x7))"},
      {"c = c128[] constant((nan, 1))", "constant((nan, 1))"},
      {"c = s32[2,0] constant({{}, {}})", "constant({ {}, {} })"},
      {"c = s32[3] constant(0)", "constant({0, 0, 0})"},
      {"c = s8[1,2,1,1] constant({{{{1}}, {{2}}}})",
       "{ { /*i0=0*/ { /*i1=0*/ {1} }, { /*i1=1*/ {2} } } }"},
      {"c = s32[2,2,2]{0,2,1} constant({{{1,2},{3,4}},{{5,6},{7,8}}})",
       "{ { { 1, 2 }, { 3, 4 } }, { { 5, 6 }, { 7, 8 } } }"},
  };
  assert_all_print(*state, cases, COUNT_OF(cases));
}

static void async_operations_are_abbreviated_only_without_loss(void **state) {
  static const Case cases[] = {
      {"s = ((f32[2,3]), f32[3,2]) transpose-start(x), dimensions={1,0}\n"
       "u = ((f32[2,3]), f32[3,2]) async-update(s)\nd = f32[3,2] transpose-done(u)",
       "transpose-update(%s)"},
      {"s = ((f32[2,3], f32[2,3]), f32[2,3]) async-start(x, x), calls={\n"
       "a = f32[2,3] parameter(0)\nb = f32[2,3] parameter(1)\nr = subtract(b, a) }",
       "async-start(%x, %x), calls=%_"},
      {"s = ((f32[2,3]), f32[2,3]) async-start(x), calls={\na = f32[2,3] parameter(0)\nr = copy(a) "
       "}",
       "async-start(%x), calls=%_"},
  };
  assert_all_print(*state, cases, COUNT_OF(cases));
}

static void an_async_start_moves_all_that_it_calls_to_its_thread(void **state) {
  Span text =
      SPAN("inner { p = s32[] parameter(0) }"
           "outer { q = s32[] parameter(0)  c = call(q), to_apply=inner }, execution_thread=\"t\""
           "ENTRY e { x = s32[] parameter(0)"
           "  s = ((s32[]), s32[]) call-start(x), to_apply=outer, async_execution_thread=\"t\" }");
  assert_span_equal(module_of(*state, text)->computations.items[0]->execution_thread, "t");
}

static void faults_are_reported_at_their_place(void **state) {
  static const Case cases[] = {
      {"y = f32[2,3] negat(x)", "in:4:14: error: \"negat\" is not an opcode"},
      {"y = negate(z)", "in:4:12: error: no instruction before this one is named \"z\""},
      {"y = negate(f32[3] x)", "\"x\" is f32[2,3], not f32[3]"},
      {"x = negate(x)", "already has an instruction named \"x\""},
      {"y = add(x)", "add takes 2 operands, not 1"},
      {"y = reshape(x)", "reshape needs its result's shape"},
      {"y = transpose(x)", "transpose needs the attribute dimensions"},
      {"y = transpose(x), dimension={1,0}", "did you mean \"dimensions\"?"},
      {"y = reverse(x), dimensions={0}, dimensions={1}", "dimensions is given twice"},
      {"y = compare(x, x), direction=LESS", "\"LESS\" is not one of EQ, NE, GE, GT, LE, LT"},
      {"y = call(x), to_apply=e", "no computation before this one is named \"e\""},
      {"y = f32[] parameter(0)", "has two parameters numbered 0"},
      {"y = f32[] parameter(2)", "so none is number 2"},
      {"y = f32[2,3]{0} copy(x)", "{0} is not an order of 2 dimensions"},
      {"y = f32[4294967296,4294967296] copy(x)", "does not fit 64 bits"},
      {"y = copy(x), sharding={devices=[2]<=[3]}", "places for 2 devices"},
      {"y = f32[2,3] negate-done(x)", "must be an async-start or an async-update"},
      {"c = s8[] constant(128)", "out of range for s8"},
      {"c = f16[] constant(70000)", "too large for f16"},
      {"c = s32[2] constant({1})", "has 2 elements, but these braces hold 1"},
      {"c = f32[99999999999] constant(1)", "the limit of 2 GiB"},
      {"y = copy(x), backend_config={\"a\":{{", "never closed"},
      {"ROOT y = copy(x)\nROOT z = copy(x)", "already has a ROOT"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_null(try_module(*state, span_of(in_entry(*state, cases[i].text))));
    assert_reported(*state, cases[i].expected);
  }
}

static void nesting_is_bounded(void **state) {
  static const char *const openings[] = {"(", "negate(", "call(), to_apply={ y = "};
  Context *context = *state;
  for (size_t i = 0; i < COUNT_OF(openings); i++) {
    Buffer text = {.arena = context->arena};
    buffer_append_text(&text, "y = ");
    for (int depth = 0; depth < 100 * LIMIT_HLO_NESTING; depth++)
      buffer_append_text(&text, openings[i]);
    assert_null(try_module(context, span_of(in_entry(context, buffer_text(&text)))));
    assert_reported(context, "nested deeper than the limit");
  }
}

static void a_module_needs_no_first_line(void **state) {
  assert_contains(module_text(module_of(*state, SPAN("f { p = s32[] parameter(0) }"))),
                  "HloModule module_f, entry_computation_layout={(s32[])->s32[]}");
  assert_contains(module_text(module_of(*state, SPAN("%s = f32[2] add(f32[2] %a, f32[2] b)"))),
                  "ENTRY %_ (a: f32[2], b: f32[2]) -> f32[2] {");
}

static void repeated_names_are_numbered_as_xla_does(void **state) {
  Span text = SPAN("f { a = s32[] parameter(0)  a.1.0 = copy(a) }"
                   "ENTRY g { a.0 = s32[] parameter(0)  a = call(a.0), to_apply=f }");
  const char *printed = module_text(module_of(*state, text));
  assert_contains(printed, "%a.1.0 = s32[] copy(%a)");
  assert_contains(printed, "%a.2 = s32[] call(%a.1)");
}

int main(void) {
  return RUN_TESTS(TEST(instructions_may_leave_things_out), TEST(constants_keep_their_values),
                   TEST(async_operations_are_abbreviated_only_without_loss),
                   TEST(an_async_start_moves_all_that_it_calls_to_its_thread),
                   TEST(faults_are_reported_at_their_place), TEST(nesting_is_bounded),
                   TEST(a_module_needs_no_first_line),
                   TEST(repeated_names_are_numbered_as_xla_does));
}
