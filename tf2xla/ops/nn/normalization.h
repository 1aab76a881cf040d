// Batch normalisation, for the ops that fuse it with something else.
#ifndef TFPREP_TF2XLA_OPS_NN_NORMALIZATION_H
#define TFPREP_TF2XLA_OPS_NN_NORMALIZATION_H

#include "tf2xla/ops/nn/window.h"

// For a node that starts with FusedBatchNorm's inputs: returns the first output and sets the rest.
Value normalise_batch(Lowering *op);

#endif
