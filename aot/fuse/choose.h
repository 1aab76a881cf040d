// Chooses which instructions of a computation have their values stored, and which are computed
// inside the loops that read them.
#ifndef TFPREP_AOT_FUSE_CHOOSE_H
#define TFPREP_AOT_FUSE_CHOOSE_H

#include "hlo/ir/module.h"

// Whether an instruction has a kernel that takes nothing else in.
typedef bool StandsAlone(const HloInstruction *instruction);

// Data movement may be both: stored for one user, and inlined into others. What is dead is neither.
typedef struct {
  bool is_stored;
  bool is_inlined; // Into each user that computes an element at a time.
} FusionChoice;

// By an instruction's index.
const FusionChoice *choose_fusions(Arena *arena, const HloComputation *computation,
                                   StandsAlone *stands_alone);

// Whether it only passes arrays around, or runs other computations, and so has no kernel. That
// includes a reshape when it is stored.
bool is_structural(const HloInstruction *instruction);

bool is_packed_product(const HloInstruction *instruction);

#endif
