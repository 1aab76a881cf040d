// A kernel is the C function for one fusion. Its emitter writes the body, and asks for each pointer
// that it needs, which makes that a parameter. So kernels with equal text share one function, and
// the planner, which runs afterwards, learns what each reads and how much scratch memory it wants.
#ifndef TFPREP_AOT_C_KERNEL_H
#define TFPREP_AOT_C_KERNEL_H

#include "aot/options.h"
#include "aot/plan/call.h"
#include "base/buffer.h"

typedef struct Weights Weights;

// One of the fusions inside a chain, while it is being written. The kernel's `root` and `hero` are
// then its own, and these pointers stand for the stage before it and, unless NULL, for its result.
typedef struct {
  const HloInstruction *fusion;
  const char *input, *output;
} KernelStage;

typedef struct {
  Arena *arena; // Freed once the kernel is written.
  const AotOptions *options;
  const HloInstruction *fusion;
  const HloInstruction *root; // Of the fused computation,
  const HloInstruction *hero; // and the instruction in it that chose the emitter.
  Buffer code;                // Whole lines. They are indented afterwards, by their braces.
  const char *refusal;        // Why it cannot be written, as a clause; or NULL.

  KernelStage stage;
  Weights *weights;
  Vec(KernelArgument) arguments;
  int64_t scratch_bytes;
  int parts; // See kernel_parts; 0 for a function that is called once.
  int names; // How many local names have been made.
} Kernel;

PRINTF_LIKE(2) void kernel_line(Kernel *kernel, const char *format, ...);
PRINTF_LIKE(2) const char *kernel_text(Kernel *kernel, const char *format, ...);

// A local name that is not in use, such as "sum3".
const char *kernel_name(Kernel *kernel, const char *stem);

// Each of the following returns the name of a pointer to elements. Do not ask for one that the code
// will not use. Arrays are dense and row-major, with only their element's alignment.

// `parameter` is a parameter of the fused computation.
const char *kernel_input(Kernel *kernel, const HloInstruction *parameter);

// The result, or an element of it if it is a tuple.
const char *kernel_output(Kernel *kernel, size_t index);

// The same, but it holds the value of `parameter` when the kernel starts: in the same memory, if
// nothing else needs that value.
const char *kernel_updated_output(Kernel *kernel, size_t index, const HloInstruction *parameter);

// Memory that holds anything, aligned to 64 bytes.
const char *kernel_scratch(Kernel *kernel, ElementType type, int64_t count);

// Constant data that is derived from `source`, aligned to 64 bytes. `layout` tells one derivation
// from another. `*fill` gets zeros to write the data into, or NULL if an earlier kernel has done
// so. With no `source`, the data is always to be written.
const char *kernel_weights(Kernel *kernel, const Literal *source, const char *layout,
                           ElementType type, int64_t count, void **fill);

// Promises that no element of this input is read after the same element of output 0 is written, so
// that the two may be the same memory.
void kernel_allow_in_place(Kernel *kernel, const HloInstruction *parameter);

// The value of a constant, or of a parameter that is given one; else NULL.
const Literal *kernel_constant(const Kernel *kernel, const HloInstruction *instruction);

// How many threads should share this many multiply-adds, or operations like them: 1 for few.
int kernel_threads(const Kernel *kernel, int64_t work);

// Has the function called once for each part from 0 up to `threads`, perhaps all at once, and
// returns the name of its ptrdiff_t parameter for that.
const char *kernel_parts(Kernel *kernel, int threads);

// loop.c

// Writes statements that run a scalar computation, such as a comparator, on the named elements, and
// returns an expression for each of its results.
const char **emit_computation(Kernel *kernel, const HloComputation *computation,
                              const char *const *arguments);

// Output 0 holds the value of `done`, an instruction between the hero and the root. Writes loops
// that turn some of it into the value of the root: `count` rows from row `first` on, where a row is
// `row_length` elements. Both are C expressions. Writes nothing if `done` is the root.
void emit_epilogue(Kernel *kernel, const HloInstruction *done, int64_t row_length,
                   const char *first, const char *count);

#endif
