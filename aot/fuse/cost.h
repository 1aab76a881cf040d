// Rough costs of instructions, for choosing what to fuse, to vectorise and to run on threads.
#ifndef TFPREP_AOT_FUSE_COST_H
#define TFPREP_AOT_FUSE_COST_H

#include "hlo/ir/module.h"

enum { MOST_LANES = 16 }; // Of a vector, on any path.

static inline int64_t saturated_product(int64_t a, int64_t b) {
  int64_t product;
  return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

// The elements of an array, or of each array of a tuple that a reduction gives.
int64_t result_count(const HloInstruction *instruction);

// Whether an element takes many machine instructions, as for an exponential or a quotient.
bool is_costly_math(const HloInstruction *instruction);

// Whether it is the last sum of (a * x + b) * x + c, for constants b and c. Vector code rounds such
// a step once. It fuses no other sum with its product, since a quantisation or the like that
// follows could then differ from TensorFlow's.
bool is_horner_step(const HloInstruction *sum);

// How many terms make one element of a reduction or a product; 1 for any other instruction.
int64_t terms_per_element(const HloInstruction *instruction);

// The time that a fused computation takes, in units of a packed product's multiply-add.
int64_t computation_work(const HloComputation *computation);

#endif
