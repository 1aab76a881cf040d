// Kinds of input that several of the array families read.
#ifndef TFPREP_TF2XLA_OPS_ARRAY_INPUTS_H
#define TFPREP_TF2XLA_OPS_ARRAY_INPUTS_H

#include "tf2xla/lower/rule.h"

// The items of a vector that has `length`, as scalars. Each may be constant though others are not.
Values item_inputs(Lowering *op, size_t index, int64_t length);

// What is added to, or cut from, the two ends of each axis.
typedef struct {
  Ints low, high;
} Edges;

// From a constant of shape [count, 2].
Edges signed_edges_input(Lowering *op, size_t index, int64_t count);

// The same, but it refuses a negative one.
Edges edges_input(Lowering *op, size_t index, int64_t count);

#endif
