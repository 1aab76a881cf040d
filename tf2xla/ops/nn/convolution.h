// The forward convolution, for the ops that fuse it with something else.
#ifndef TFPREP_TF2XLA_OPS_NN_CONVOLUTION_H
#define TFPREP_TF2XLA_OPS_NN_CONVOLUTION_H

#include "tf2xla/ops/nn/window.h"

// As the node's attrs say. `x` and `filter` have one rank, of at least 3.
Value convolve_images(Lowering *op, Value x, Value filter);

#endif
