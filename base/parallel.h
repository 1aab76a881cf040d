// Two halves of a large job, on two threads.
#ifndef TFPREP_BASE_PARALLEL_H
#define TFPREP_BASE_PARALLEL_H

#include "base/arena.h"

// It may allocate in `arena`, but must not change what the other half reads. What the second
// reports is lost.
typedef void HalfOfWork(Arena *arena, void *half);

// Returns when both are done, and what they allocated lasts as long as `arena`. If no thread can be
// had, they run in turn.
void run_side_by_side(Arena *arena, HalfOfWork *work, void *first, void *second);

#endif
