// The library's emitters, and what they share for writing plain loops.
#ifndef TFPREP_AOT_C_LIBRARY_EMITTERS_H
#define TFPREP_AOT_C_LIBRARY_EMITTERS_H

#include <inttypes.h>

#include "aot/c/expression.h"
#include "aot/c/library/library.h"

KernelEmitter emit_sort, emit_topk, emit_scatter, emit_select_and_scatter, emit_running_window;
KernelEmitter emit_fft, emit_cholesky, emit_triangular_solve, emit_random_bits;

static inline const Shape *hero_operand(const Kernel *kernel, size_t index) {
  return hlo_operand_shape(kernel->hero, index);
}

// The shape of a result: an element of the hero's tuple, or its one array.
const Shape *hero_result(const Kernel *kernel, size_t index);
const char *hero_input(Kernel *kernel, size_t index);

// The product of the dimensions from `first` up to `end`, or up to the last.
int64_t dims_between(const Shape *shape, size_t first, size_t end);
int64_t stride_of(const Shape *shape, int64_t axis);

// Opens a loop, counts it in `*depth`, and returns its variable. One of a single iteration is only
// "0".
const char *open_for(Kernel *kernel, int *depth, const char *stem, int64_t count);
void close_blocks(Kernel *kernel, int depth);

// sum + term * factor, without what is zero or one. `term` is a name or a number.
const char *plus_term(Kernel *kernel, const char *sum, const char *term, int64_t factor);
const char *plus_constant(Kernel *kernel, const char *sum, int64_t value);
const char *indexed(Kernel *kernel, const char *array, const char *index);

// Each declares a constant, and returns its name.
const char *declare_element(Kernel *kernel, ElementType type, const char *stem, const char *value);
const char *declare_index(Kernel *kernel, const char *stem, const char *value);

// A real or complex number.
const char *number_literal(Kernel *kernel, ElementType type, double value);

// As emit_computation, but an argument that is not read draws no warning.
const char **run_computation(Kernel *kernel, const HloComputation *computation,
                             const char *const *arguments);

// Assigns to each of the first half of the arguments what a reducer makes of them all.
void apply_reducer(Kernel *kernel, const HloComputation *reducer, const char *const *arguments);

#endif
