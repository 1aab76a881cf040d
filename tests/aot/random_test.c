// Random programs as generated C, against the evaluator. $TFPREP_TEST_SEED is the first seed, and
// $TFPREP_TEST_PROGRAMS the number for each test.
#include <inttypes.h>

#include "tests/support/compiled.h"
#include "tests/support/fixture.h"
#include "tests/support/random_program.h"

enum { BATCH = 50 };

static size_t count_failures(uint64_t first, size_t count, AotOptions options) {
  Context *context = context_new();
  Arena *arena = context->arena;
  CompiledBatch *batch = compiled_batch_new(arena, options);
  RandomProgram programs[BATCH];
  for (size_t i = 0; i < count; i++) {
    uint64_t seed = first + i;
    programs[i] =
        random_program(arena, seed, (RandomProgramOptions){options.strict_math, seed % 2});
    const char *name = arena_format(arena, "seed %" PRIu64, seed).data;
    if (!compiled_batch_add(batch, name, programs[i].module, programs[i].arguments))
      fail_msg("%s: %s", name, rendered_diagnostics(context));
  }
  const Literals *found = compiled_batch_run(batch);
  size_t failures = 0;
  for (size_t i = 0; i < count; i++) {
    Literals expected;
    assert_true(hlo_run(arena, programs[i].module, (RunRequest){programs[i].arguments}, &expected));
    const char *mismatch = random_program_mismatch(&programs[i], expected, found[i]);
    if (mismatch) print_error("seed %" PRIu64 ": %s\n", first + i, mismatch);
    failures += mismatch != NULL;
  }
  context_free(context);
  return failures;
}

static void assert_programs_agree(AotOptions options) {
  uint64_t first = number_from_environment("TFPREP_TEST_SEED", 1);
  size_t count = number_from_environment("TFPREP_TEST_PROGRAMS", BATCH), failures = 0;
  for (size_t done = 0; done < count; done += BATCH)
    failures += count_failures(first + done, count - done < BATCH ? count - done : BATCH, options);
  assert_int_equal(failures, 0);
}

static void finite_programs_agree(void **state) {
  (void)state;
  assert_programs_agree((AotOptions){0});
}

static void nans_and_infinities_agree_under_strict_math(void **state) {
  (void)state;
  assert_programs_agree((AotOptions){.strict_math = true});
}

int main(void) {
  return RUN_TESTS(TEST(finite_programs_agree), TEST(nans_and_infinities_agree_under_strict_math));
}
