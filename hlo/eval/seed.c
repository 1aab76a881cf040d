// The source of seeds. Its counter is the library's only state outside a Context.
#include "hlo/eval/seed.h"

#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static uint64_t random_start(void) {
  uint64_t start;
  if (getentropy(&start, sizeof start) == 0) return start;
  struct timespec now = {0};
  (void)timespec_get(&now, TIME_UTC);
  return (uint64_t)now.tv_sec << 32 ^ (uint64_t)now.tv_nsec ^ (uint64_t)getpid() << 48;
}

uint64_t seed_draw(void) {
  static _Atomic uint64_t next_seed; // Zero until the first draw, and odd ever after.
  uint64_t unset = 0;
  if (atomic_load(&next_seed) == unset)
    atomic_compare_exchange_strong(&next_seed, &unset, random_start() | 1);
  return atomic_fetch_add(&next_seed, 2);
}
