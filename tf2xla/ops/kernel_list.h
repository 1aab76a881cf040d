// The ops that lower, for people and as TensorFlow's KernelList.
#ifndef TFPREP_TF2XLA_OPS_KERNEL_LIST_H
#define TFPREP_TF2XLA_OPS_KERNEL_LIST_H

#include "base/buffer.h"
#include "graph/value/data_type.h"

typedef struct Tf__KernelDef Tf__KernelDef;

// Adds a type to those that the kernel's constraint of this name allows, making the constraint if
// there is none. What is added lives in `arena`.
void kernel_allow_type(Arena *arena, Tf__KernelDef *kernel, const char *constraint, DataType type);

// The wire bytes of a KernelList, with a kernel for each op in the order of their names.
Span kernel_list(Arena *arena);

// The same as a line an op, with its types.
void kernel_list_text(Buffer *out);

#endif
