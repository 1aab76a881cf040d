// Joins a depthwise convolution with the convolution before it and the pointwise one after it,
// where the arrays between them are too large for the cache. The chain is a fusion of their
// fusions, and its kernel passes a few lines of the image at a time from each stage to the next.
#ifndef TFPREP_AOT_FUSE_CHAIN_H
#define TFPREP_AOT_FUSE_CHAIN_H

#include "hlo/ir/module.h"

// Edits a computation of fusions, which has a root but is not finished yet.
void chain_convolutions(Arena *scratch, HloComputation *computation);

// The convolution in a stage of a chain.
const HloInstruction *stage_convolution(const HloInstruction *stage);

#endif
