// Bounds on the elements of integer and boolean arrays.
#ifndef TFPREP_HLO_ANALYSIS_RANGES_H
#define TFPREP_HLO_ANALYSIS_RANGES_H

#include "hlo/ir/module.h"

typedef struct {
  bool is_known; // Never for other types, nor for u64.
  int64_t least, most;
} HloRange;

// By an instruction's index. `variables` may be NULL, or else has a range for each element of the
// first parameter.
HloRange *hlo_find_ranges(Arena *arena, const HloComputation *computation,
                          const HloRange *variables);

// The same for a loop's body, from turn `first` to turn `last`, counted from 0.
HloRange *hlo_find_loop_ranges(Arena *arena, const HloInstruction *loop, int64_t first,
                               int64_t last);

#endif
