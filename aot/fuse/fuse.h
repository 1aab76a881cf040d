// Wraps all the arithmetic of a module in fusions, each of which becomes one kernel.
#ifndef TFPREP_AOT_FUSE_FUSE_H
#define TFPREP_AOT_FUSE_FUSE_H

#include "aot/fuse/choose.h"

// Takes a module in the core of aot/expand/expand.h to one whose entry, loops, branches and called
// computations hold only fusions and structural instructions. A fusion's kind is FUSION_CUSTOM for
// what stands alone, FUSION_OUTPUT for a packed product with its epilogue, and else FUSION_LOOP.
HloModule *aot_fuse(Arena *arena, const HloModule *module, StandsAlone *stands_alone);

#endif
