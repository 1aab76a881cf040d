// Random graphs of integer arithmetic, with dead nodes, control edges, shardings and fed inner
// tensors, each with a Config and the results that it must give.
#ifndef TFPREP_TESTS_SUPPORT_RANDOM_MODEL_H
#define TFPREP_TESTS_SUPPORT_RANDOM_MODEL_H

#include "base/arena.h"

enum { RANDOM_LENGTH = 3, RANDOM_MOST_ENTRIES = 128 };

// Every tensor is an s32 vector. These are unsigned so that they wrap around as it does.
typedef struct {
  uint32_t elements[RANDOM_LENGTH];
} RandomVector;

typedef struct {
  Span graph, config; // Text, with a NUL after it.
  RandomVector feeds[RANDOM_MOST_ENTRIES], fetches[RANDOM_MOST_ENTRIES];
  size_t feed_count, fetch_count;
} RandomModel;

RandomModel random_model(Arena *arena, uint64_t seed);

#endif
