#include "hlo/eval/eval.h"

#include <pthread.h>

#include "tests/support/fixture.h"

enum { THREADS = 4, DRAWS = 20000 };

static void *draw_many(void *seeds) {
  for (size_t i = 0; i < DRAWS; i++) ((uint64_t *)seeds)[i] = seed_draw();
  return NULL;
}

static void threads_share_one_run_of_odd_seeds(void **state) {
  Context *context = *state;
  size_t count = (size_t)THREADS * DRAWS;
  uint64_t *seeds = NEW_ARRAY(context->arena, uint64_t, count);
  pthread_t threads[THREADS];
  for (size_t i = 0; i < THREADS; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, draw_many, seeds + i * DRAWS), 0);
  for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  uint64_t first = seed_draw() - 2 * count;
  bool *seen = NEW_ARRAY(context->arena, bool, count);
  for (size_t i = 0; i < count; i++) {
    uint64_t position = (seeds[i] - first) / 2;
    assert_true(seeds[i] % 2 == 1 && position < count && !seen[position]);
    seen[position] = true;
  }
}

int main(void) { return RUN_TESTS(TEST(threads_share_one_run_of_odd_seeds)); }
