// The emitter for fusions that are computed an element at a time.
#ifndef TFPREP_AOT_C_LOOP_H
#define TFPREP_AOT_C_LOOP_H

#include "aot/c/kernel.h"

void emit_loops(Kernel *kernel);

#endif
