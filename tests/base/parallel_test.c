// Two halves of a job on two threads.
#include "base/parallel.h"

#include "tests/support/fixture.h"

typedef struct {
  size_t size;
  char *bytes;
} Half;

static void fill(Arena *arena, void *state) {
  Half *half = state;
  half->bytes = memset(arena_alloc(arena, half->size + 1), 'x', half->size);
}

static void run_both(Context *context, void *state) {
  Half *halves = state;
  run_side_by_side(context->arena, fill, &halves[0], &halves[1]);
}

static void what_both_halves_make_outlasts_them(void **state) {
  Half halves[] = {{2}, {3}};
  assert_true(context_run(*state, run_both, halves));
  assert_string_equal(halves[0].bytes, "xx");
  assert_string_equal(halves[1].bytes, "xxx");
}

static void memory_that_runs_out_in_either_half_unwinds_the_caller(void **state) {
  for (size_t starved = 0; starved < 2; starved++) {
    Half halves[] = {{1}, {1}};
    halves[starved].size = PTRDIFF_MAX - 1;
    assert_false(context_run(*state, run_both, halves));
    assert_int_equal(((Context *)*state)->status, STATUS_SYSTEM);
    assert_string_equal(halves[!starved].bytes, "x");
  }
}

int main(void) {
  return RUN_TESTS(TEST(what_both_halves_make_outlasts_them),
                   TEST(memory_that_runs_out_in_either_half_unwinds_the_caller));
}
