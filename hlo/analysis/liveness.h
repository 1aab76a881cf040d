// Which instructions of a computation have to run, and until when their values are needed. The
// results are indexed by an instruction's index.
#ifndef TFPREP_HLO_ANALYSIS_LIVENESS_H
#define TFPREP_HLO_ANALYSIS_LIVENESS_H

#include "hlo/ir/module.h"

// The root, each instruction that has an effect, and all that those read.
bool *hlo_find_live(Arena *arena, const HloComputation *computation);

// When these instructions run in this order, the last to read each value. NULL for the root, which
// outlives them all, and for a value that none reads.
const HloInstruction **hlo_find_last_users(Arena *arena, const HloComputation *computation,
                                           const HloInstruction *const *order, size_t count);

#endif
