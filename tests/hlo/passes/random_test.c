// Random programs give the same results after each pass as before it, and after all of them a
// second run finds nothing to do.
#include <stdlib.h>

#include "hlo/passes/passes.h"
#include "tests/support/modules.h"
#include "tests/support/random_program.h"

// RANDOM_PROGRAMS=N in the environment asks for a longer run, and FIRST_SEED=N for other programs.
static uint64_t number_from(const char *variable, uint64_t otherwise) {
  const char *text = getenv(variable);
  return text ? strtoull(text, NULL, 10) : otherwise;
}

typedef struct {
  Arena *arena;
  unsigned long long seed;
  RandomProgram program;
  Literals expected;
  bool strict_math;
  const Pass *changer; // The last pass that changed anything.
} Trial;

static void note_change(void *state, const Pass *pass, size_t change_count) {
  (void)change_count;
  ((Trial *)state)->changer = pass;
}

static const HloModule *run_checked(Trial *trial, const HloModule *module, Passes passes) {
  Context *context = arena_context(trial->arena);
  trial->changer = NULL;
  module = hlo_run_passes(trial->arena, module, passes,
                          (PassOptions){.strict_math = trial->strict_math,
                                        .verifies = true,
                                        .note = note_change,
                                        .state = trial});
  const char *name = passes.count == 1 ? passes.items[0]->name : "all passes";
  Literals actual = trial->expected;
  if (!module || (trial->changer &&
                  !hlo_run(trial->arena, module, (RunRequest){trial->program.arguments}, &actual)))
    fail_msg("seed %llu, %s: %s", trial->seed, name, rendered_diagnostics(context));
  const char *mismatch = random_program_mismatch(&trial->program, trial->expected, actual);
  if (mismatch) fail_msg("seed %llu, %s: %s", trial->seed, name, mismatch);
  return module;
}

static void run_to_the_end(Trial *trial, Passes passes) {
  run_checked(trial, run_checked(trial, trial->program.module, passes), passes);
  if (trial->changer) fail_msg("seed %llu: %s has more to do", trial->seed, trial->changer->name);
}

static void passes_keep_the_results_of_random_programs(void **state) {
  uint64_t first = number_from("FIRST_SEED", 0), count = number_from("RANDOM_PROGRAMS", 100);
  Passes all = hlo_back_end_passes();
  for (uint64_t seed = first; seed < first + count; seed++) {
    Trial trial = {arena_new(*state), seed, .strict_math = seed % 2};
    RandomProgramOptions options = {.non_finite = trial.strict_math, .common_types = seed % 3 > 0};
    trial.program = random_program(trial.arena, seed, options);
    const HloModule *module = trial.program.module;
    assert_true(
        hlo_run(trial.arena, module, (RunRequest){trial.program.arguments}, &trial.expected));
    for (size_t i = 0; i < all.count; i++)
      module = run_checked(&trial, module, PASSES(all.items[(i + seed / 6) % all.count]));
    run_to_the_end(&trial, hlo_simplifying_passes());
    run_to_the_end(&trial, all);
    arena_free(trial.arena);
  }
}

int main(void) { return RUN_TESTS(TEST(passes_keep_the_results_of_random_programs)); }
