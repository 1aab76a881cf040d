// Random programs as generated C, against the evaluator. $TFPREP_TEST_SEED is the first seed, and
// $TFPREP_TEST_PROGRAMS their number for each test, of which the test of threads takes a fifth.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/compiled.h"
#include "tests/support/modules.h"
#include "tests/support/random_program.h"

enum { BATCH = 50 };

static const Literals *run_compiled(Arena *arena, const RandomProgram *programs, uint64_t first,
                                    size_t count, AotOptions options) {
  CompiledBatch *batch = compiled_batch_new(arena, options);
  for (size_t i = 0; i < count; i++) {
    const char *name = arena_format(arena, "seed %" PRIu64, first + i).data;
    if (!compiled_batch_add(batch, name, programs[i].module, programs[i].arguments))
      fail_msg("%s: %s", name, rendered_diagnostics(arena_context(arena)));
  }
  // A compiler that is given may have no OpenMP, and then runs the threads' parts in turn.
  bool has_threads = options.threads > 1 && !getenv("TFPREP_TEST_CC");
  return compiled_batch_run_with(batch, has_threads ? "-fopenmp" : "");
}

static bool have_same_bits(Literals a, Literals b) {
  for (size_t i = 0; i < a.count; i++)
    if (memcmp(a.items[i]->data, b.items[i]->data, literal_byte_size(a.items[i])) != 0)
      return false;
  return true;
}

static size_t count_failures(uint64_t first, size_t count, AotOptions options) {
  Context *context = context_new();
  Arena *arena = context->arena;
  RandomProgram programs[BATCH];
  for (size_t i = 0; i < count; i++)
    programs[i] = random_program(arena, first + i,
                                 (RandomProgramOptions){options.strict_math, (first + i) % 2});
  const Literals *found = run_compiled(arena, programs, first, count, options);
  const Literals *on_one_thread =
      options.threads > 1 ? run_compiled(arena, programs, first, count, (AotOptions){0}) : NULL;
  size_t failures = 0;
  for (size_t i = 0; i < count; i++) {
    Literals expected;
    assert_true(hlo_run(arena, programs[i].module, (RunRequest){programs[i].arguments}, &expected));
    const char *mismatch = random_program_mismatch(&programs[i], expected, found[i]);
    if (!mismatch && on_one_thread && !have_same_bits(found[i], on_one_thread[i]))
      mismatch = "threads change its bits";
    if (mismatch) {
      print_error("seed %" PRIu64 ": %s\n", first + i, mismatch);
      (void)fputs(module_text(programs[i].module), stderr); // Too long for cmocka's buffer.
    }
    failures += mismatch != NULL;
  }
  context_free(context);
  return failures;
}

// Runs one program in `share` of those that are asked for.
static void assert_programs_agree(AotOptions options, size_t share) {
  uint64_t first = number_from_environment("TFPREP_TEST_SEED", 1);
  size_t count = number_from_environment("TFPREP_TEST_PROGRAMS", BATCH) / share, failures = 0;
  for (size_t done = 0; done < count; done += BATCH)
    failures += count_failures(first + done, count - done < BATCH ? count - done : BATCH, options);
  assert_int_equal(failures, 0);
}

static void finite_programs_agree(void **state) {
  (void)state;
  assert_programs_agree((AotOptions){0}, 1);
}

static void nans_and_infinities_agree_under_strict_math(void **state) {
  (void)state;
  assert_programs_agree((AotOptions){.strict_math = true}, 1);
}

static void threads_change_no_bit(void **state) {
  (void)state;
  assert_programs_agree((AotOptions){.threads = 3, .splits_small_kernels = true}, 5);
}

int main(void) {
  return RUN_TESTS(TEST(finite_programs_agree), TEST(nans_and_infinities_agree_under_strict_math),
                   TEST(threads_change_no_bit));
}
