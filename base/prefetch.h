// Hints that start to load memory before it is read. No address is wrong for one.
#ifndef TFPREP_BASE_PREFETCH_H
#define TFPREP_BASE_PREFETCH_H

#include <stdint.h>

// GCC drops a call to a function that only prefetches, unless that is inlined first.
#define PREFETCHER __attribute__((always_inline)) static inline void

// The processor's own prefetching stops at the end of each page.
enum { READ_AHEAD = 2048, CACHE_LINE = 64 };

// About a node's worth of bytes, from `offset` after `at`.
PREFETCHER prefetch_bytes(const void *at, uintptr_t offset) {
  enum { LINES = 3 };
  for (uintptr_t line = 0; line < LINES; line++) // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch((const void *)((uintptr_t)at + offset + line * CACHE_LINE));
}

#endif
