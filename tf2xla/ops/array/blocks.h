// What the ops that move blocks into the batch share with their rules for bounded sizes.
#ifndef TFPREP_TF2XLA_OPS_ARRAY_BLOCKS_H
#define TFPREP_TF2XLA_OPS_ARRAY_BLOCKS_H

#include "tf2xla/rule/rule.h"

// A block's size on each spatial axis.
Ints block_sizes(Lowering *op);

// Refuses a size that is no multiple of the block, and calls it `what`.
int64_t block_count(Lowering *op, int64_t size, int64_t block, const char *what);

#endif
