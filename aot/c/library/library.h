// The kernels that are neither loop nests nor products. Each has a fusion to itself: the hero is
// the root, and its operands are parameters.
#ifndef TFPREP_AOT_C_LIBRARY_LIBRARY_H
#define TFPREP_AOT_C_LIBRARY_LIBRARY_H

#include "aot/c/kernel.h"

typedef void KernelEmitter(Kernel *kernel);

// NULL for an instruction that is not the library's.
KernelEmitter *library_emitter(const HloInstruction *instruction);

#endif
