// Each opcode as generated C: the evaluator's own cases, and those of the rules and the library.
#include "tests/support/compiled.h"
#include "tests/support/eval_cases.h"
#include "tests/support/fixture.h"
#include "tests/support/varied_cases.h"

static void add(Context *context, CompiledBatch *batch, const char *name, const HloModule *module,
                Literals arguments) {
  if (!compiled_batch_add(batch, name, module, arguments))
    fail_msg("%s: %s", name, rendered_diagnostics(context));
}

static void the_evaluators_cases_hold(void **state) {
  static const char *const families[] = {"control",  "conversions", "dynamic",    "indexing",
                                         "integers", "movement",    "numerics",   "products",
                                         "reals",    "random_bits", "reductions", "uncommon"};
  Context *context = *state;
  const HloModule *modules[COUNT_OF(families)];
  CompiledBatch *batch = compiled_batch_new(context->arena, (AotOptions){.strict_math = true});
  for (size_t i = 0; i < COUNT_OF(families); i++) {
    Literals arguments;
    modules[i] = eval_cases(context, families[i], &arguments);
    add(context, batch, families[i], modules[i], arguments);
  }
  const Literals *results = compiled_batch_run(batch);
  for (size_t i = 0; i < COUNT_OF(families); i++) assert_eval_cases(modules[i], results[i]);
}

static void assert_cases_agree(Context *context, VariedCase (*make)(Arena *, uint64_t),
                               uint64_t first, size_t count) {
  Arena *arena = arena_new(context);
  VariedCase *cases = NEW_ARRAY(arena, VariedCase, count);
  CompiledBatch *batch = compiled_batch_new(arena, (AotOptions){0});
  for (size_t i = 0; i < count; i++) {
    cases[i] = make(arena, first + i);
    add(context, batch, strstr(cases[i].text, "ENTRY"), cases[i].module, cases[i].arguments);
  }
  const Literals *results = compiled_batch_run(batch);
  for (size_t i = 0; i < count; i++) assert_case_results(&cases[i], results[i]);
  arena_free(arena);
}

static void written_cases_agree(void **state) {
  assert_cases_agree(*state, written_case, 0, (size_t)2 * WRITTEN_CASE_COUNT);
}

static void varied_cases_agree(void **state) {
  enum { BATCH = 100 };
  uint64_t first = number_from_environment("TFPREP_TEST_SEED", 0);
  for (uint64_t done = 0; done < number_from_environment("TFPREP_TEST_PROGRAMS", BATCH);
       done += BATCH)
    assert_cases_agree(*state, varied_case, first + done, BATCH);
}

int main(void) {
  return RUN_TESTS(TEST(the_evaluators_cases_hold), TEST(written_cases_agree),
                   TEST(varied_cases_agree));
}
