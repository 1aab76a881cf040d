// Bounds on the elements of integer and boolean arrays, which hold for every input.
#ifndef TFPREP_HLO_ANALYSIS_RANGES_H
#define TFPREP_HLO_ANALYSIS_RANGES_H

#include "hlo/analysis/interval_arithmetic.h"
#include "hlo/ir/module.h"

// By an instruction's index. Each end is exact or infinite, and another type may be any number.
Interval *hlo_find_ranges(Arena *arena, const HloComputation *computation);

// The same for a loop's body, from iteration `first` to iteration `last`, counted from 0.
Interval *hlo_find_loop_ranges(Arena *arena, const HloInstruction *loop, int64_t first,
                               int64_t last);

#endif
