// Users, effects, liveness and equality.
#include "hlo/analysis/equality.h"
#include "hlo/analysis/liveness.h"
#include "hlo/analysis/users.h"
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

int main(void) {
  return RUN_TESTS(TEST(lists_each_user_once_and_in_order),
                   TEST(an_effect_reaches_callers_and_keeps_them_alive),
                   TEST(tells_instructions_apart_by_meaning_alone), TEST(finds_equal_computations));
}
