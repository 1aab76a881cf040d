// The greatest of a line's keys, with their positions; of equal keys the earlier is the better.
// They are kept as a binary heap whose root is the worst.
#ifndef TFPREP_AOT_RUNTIME_TOP_H
#define TFPREP_AOT_RUNTIME_TOP_H

#include <stddef.h>
#include <stdint.h>

static inline int rt_top_is_worse(uint64_t key, int32_t at, uint64_t other_key, int32_t other_at) {
  return key < other_key || (key == other_key && at > other_at);
}

// Puts an entry in place of the root.
static inline void rt_top_sink(uint64_t *keys, int32_t *best, ptrdiff_t count, uint64_t key,
                               int32_t at) {
  ptrdiff_t hole = 0;
  for (ptrdiff_t child = 1; child < count; hole = child, child = 2 * hole + 1) {
    if (child + 1 < count)
      child += rt_top_is_worse(keys[child + 1], best[child + 1], keys[child], best[child]);
    if (!rt_top_is_worse(keys[child], best[child], key, at)) break;
    keys[hole] = keys[child];
    best[hole] = best[child];
  }
  keys[hole] = key;
  best[hole] = at;
}

// Positions must be offered in order, from 0. `count` is at least 1.
static inline void rt_top_offer(uint64_t *keys, int32_t *best, ptrdiff_t count, uint64_t key,
                                ptrdiff_t at) {
  ptrdiff_t hole = at;
  if (at >= count) {
    if (key > keys[0]) rt_top_sink(keys, best, count, key, (int32_t)at);
    return;
  }
  for (; hole > 0 && key <= keys[(hole - 1) / 2]; hole = (hole - 1) / 2) {
    keys[hole] = keys[(hole - 1) / 2];
    best[hole] = best[(hole - 1) / 2];
  }
  keys[hole] = key;
  best[hole] = (int32_t)at;
}

// Leaves the positions in order, the best first.
static inline void rt_top_sort(uint64_t *keys, int32_t *best, ptrdiff_t count) {
  while (--count > 0) {
    int32_t worst = best[0];
    rt_top_sink(keys, best, count, keys[count], best[count]);
    best[count] = worst;
  }
}

#endif
