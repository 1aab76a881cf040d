// The kernels for dots and convolutions of f32.
#ifndef TFPREP_AOT_C_PRODUCT_PRODUCT_H
#define TFPREP_AOT_C_PRODUCT_PRODUCT_H

#include "aot/c/kernel.h"
#include "aot/fuse/product.h"

// `kernel->hero` is a product for which product_has_kernel holds. Between it and the root lie f32
// elementwise operations and reshapes, whose other operands are parameters, broadcasts of them, or
// scalar constants.
void emit_product(Kernel *kernel);

#endif
