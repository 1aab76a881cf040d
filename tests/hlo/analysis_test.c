// Users, effects, liveness, equality and ranges.
#include "hlo/analysis/equality.h"
#include "hlo/analysis/liveness.h"
#include "hlo/analysis/ranges.h"
#include "hlo/analysis/users.h"
#include "hlo/eval/eval.h"
#include "tests/support/modules.h"

static HloInstruction *named(const HloModule *module, const char *name) {
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++)
      if (span_is(computation->instructions.items[i]->name, name))
        return computation->instructions.items[i];
  }
  fail_msg("no instruction %s", name);
  return NULL;
}

static const char program[] =
    "draw { lo = f32[] parameter(0)  ROOT r = f32[] rng(lo, lo), distribution=rng_uniform }\n"
    "outer { o = f32[] parameter(0)  ROOT inner = f32[] call(o), to_apply=draw }\n"
    "pure { q = f32[] parameter(0)  ROOT n = f32[] negate(q) }\n"
    "ENTRY e { x = f32[] parameter(0)  twice = f32[] add(x, x)  seed = f32[] abs(x)\n"
    "  acts = f32[] call(seed), to_apply=outer  idle = f32[] call(x), to_apply=pure\n"
    "  ROOT y = f32[] multiply(twice, x) }";

static void lists_each_user_once_and_in_order(void **state) {
  Context *context = *state;
  const HloModule *module = module_of(context, span_of(program));
  const HloUsers *users = hlo_find_users(context->arena, module->entry);
  HloInstructions of_x = hlo_users(users, named(module, "x"));
  assert_int_equal(of_x.count, 4);
  assert_span_equal(of_x.items[0]->name, "twice");
  assert_span_equal(of_x.items[3]->name, "y");
  assert_ptr_equal(hlo_only_user(users, named(module, "twice")), named(module, "y"));
  assert_null(hlo_only_user(users, named(module, "x")));
  assert_int_equal(hlo_users(users, named(module, "y")).count, 0);
}

static void an_effect_reaches_callers_and_keeps_them_alive(void **state) {
  Context *context = *state;
  const HloModule *module = module_of(context, span_of(program));
  assert_true(hlo_has_effect(named(module, "acts")));
  assert_false(hlo_has_effect(named(module, "idle")));
  const bool *live = hlo_find_live(context->arena, module->entry);
  assert_true(live[named(module, "seed")->index]);
  assert_false(live[named(module, "idle")->index]);
}

static void tells_instructions_apart_by_meaning_alone(void **state) {
  Context *context = *state;
  const HloModule *module = module_of(
      context, SPAN("ENTRY e { x = f32[4,4] parameter(0)  y = f32[4,4] parameter(1)\n"
                    "a = f32[2,4] slice(x), slice={[0:2],[0:4]}\n"
                    "a2 = f32[2,4] slice(x), slice={[0:2],[0:4]}, metadata={op_name=\"other\"}\n"
                    "b = f32[2,4] slice(x), slice={[1:3],[0:4]}\n"
                    "c = f32[2,4] slice(y), slice={[0:2],[0:4]}\n"
                    "d = f32[2,4]{0,1} slice(x), slice={[0:2],[0:4]}\n"
                    "f = f32[2,4] slice(x), slice={[0:2],[0:4]}, sharding={replicated}\n"
                    "g = s64[9] constant({0,0,0,0,0,0,0,0,1})\n"
                    "h = s64[9] constant({0,0,0,0,0,0,0,0,2})\n"
                    "h2 = s64[9] constant({0,0,0,0,0,0,0,0,2})\n"
                    "i = f32[] constant(0)  j = f32[] constant(-0.0) }"));
  HloInterner interner = hlo_interner_new(context->arena);
  for (size_t i = 0; i < module->entry->instructions.count; i++) {
    const HloInstruction *instruction = module->entry->instructions.items[i];
    const HloInstruction *first = hlo_intern_instruction(&interner, instruction);
    assert_true(span_equal(first->name, span_take(instruction->name, 1)));
  }
}

static void finds_equal_computations(void **state) {
  Context *context = *state;
  const HloModule *module = module_of(
      context,
      SPAN("f { a = f32[] parameter(0) b = f32[] parameter(1) c = f32[] subtract(a, b) }\n"
           "g { d = f32[] parameter(0) e = f32[] parameter(1) f = f32[] subtract(d, e) }\n"
           "h { g = f32[] parameter(0) h = f32[] parameter(1) i = f32[] subtract(h, g) }"));
  HloInterner interner = hlo_interner_new(context->arena);
  HloComputation *const *all = module->computations.items;
  assert_ptr_equal(hlo_intern_computation(&interner, all[0]), all[0]);
  assert_ptr_equal(hlo_intern_computation(&interner, all[1]), all[0]);
  assert_ptr_equal(hlo_intern_computation(&interner, all[2]), all[2]);
}

static const char *const opcodes[] = {"add(a, b)",
                                      "subtract(a, b)",
                                      "multiply(a, b)",
                                      "divide(a, b)",
                                      "remainder(a, b)",
                                      "maximum(a, b)",
                                      "minimum(a, b)",
                                      "and(a, b)",
                                      "or(a, b)",
                                      "not(a)",
                                      "clamp(a, b, a)",
                                      "compare(a, b), direction=LT",
                                      "compare(a, b), direction=EQ",
                                      "compare(a, b), direction=GE",
                                      "s8[] convert(a)",
                                      "u64[] convert(a)",
                                      "s64[] convert(a)",
                                      "pred[] convert(a)"};
static const struct {
  ElementType type;
  const char *edges[6];
} types[] = {
    {TYPE_S8, {"-128", "-1", "0", "1", "7", "127"}},
    {TYPE_S64,
     {"-9223372036854775808", "-1", "3", "9007199254740992", "9007199254740993",
      "9223372036854775807"}},
    {TYPE_U64,
     {"0", "1", "4294967296", "9007199254740991", "9007199254740993", "18446744073709551615"}},
};

// Each operand is one of two values, near which its type wraps or a double rounds, and the
// evaluator tries all four pairs.
static void ranges_hold_at_the_edges_of_each_type(void **state) {
  size_t decided = 0;
  for (uint32_t trial = 0, seed = 1; trial < 4000; trial++) {
    Arena *arena = arena_new(*state);
    seed = seed * 1664525 + 1013904223;
    const char *const *edges = types[trial % 3].edges,
                      *opcode = opcodes[trial / 3 % COUNT_OF(opcodes)];
    size_t a = (seed >> 8) % 6, b = (seed >> 12) % 6;
    Span text =
        arena_format(arena,
                     "ENTRY e { p = pred[] parameter(0) q = pred[] parameter(1)\n"
                     "a0 = %1$s[] constant(%2$s) a1 = %1$s[] constant(%3$s) a = select(p, a0, a1)\n"
                     "b0 = %1$s[] constant(%4$s) b1 = %1$s[] constant(%5$s) b = select(q, b0, b1) "
                     "ROOT r = %6$s }",
                     type_name(types[trial % 3].type), edges[a], edges[(a + (seed >> 16) % 3) % 6],
                     edges[b], edges[(b + (seed >> 20) % 3) % 6], opcode);
    const HloModule *module = module_of(*state, text);
    const HloInstruction *root = module->entry->root;
    Interval range = hlo_find_ranges(arena, module->entry)[root->index];
    decided += interval_is_point(range);
    for (int corner = 0; corner < 4; corner++) {
      const Literal *picks[] = {literal_from_int(arena, TYPE_PRED, corner & 1),
                                literal_from_int(arena, TYPE_PRED, corner >> 1)};
      Literals results;
      assert_true(hlo_run(arena, module, (RunRequest){{picks, 2}}, &results));
      double value = literal_double(results.items[0], 0);
      if (value < range.least || value > range.most)
        fail_msg("%g is outside [%g, %g]: %s", value, range.least, range.most, text.data);
    }
    arena_free(arena);
  }
  assert_in_range(decided, 300, 4000);
}

int main(void) {
  return RUN_TESTS(TEST(lists_each_user_once_and_in_order),
                   TEST(an_effect_reaches_callers_and_keeps_them_alive),
                   TEST(tells_instructions_apart_by_meaning_alone), TEST(finds_equal_computations),
                   TEST(ranges_hold_at_the_edges_of_each_type));
}
