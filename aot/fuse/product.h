// Which dots and convolutions have kernels of their own, and what those can read in place.
#ifndef TFPREP_AOT_FUSE_PRODUCT_H
#define TFPREP_AOT_FUSE_PRODUCT_H

#include "hlo/ir/module.h"

// If not, plain loops compute it.
bool product_has_kernel(const HloInstruction *product);

// Whether `operand` is to be copied into the product's fusion. Its `user` is the product, or an
// instruction that has been absorbed.
bool product_absorbs(const HloInstruction *product, const HloInstruction *user,
                     const HloInstruction *operand);

#endif
