// What the rules for bounded sizes need: see BoundedRule.
#ifndef TFPREP_TF2XLA_RULE_SIZES_H
#define TFPREP_TF2XLA_RULE_SIZES_H

#include "tf2xla/rule/rule.h"

#define INPUT(index) ((uint32_t)1 << (index))
#define INPUTS_FROM(index) (UINT32_MAX << (index))
#define EVERY_INPUT UINT32_MAX

static inline bool is_among(uint32_t inputs, size_t index) {
  return inputs >> (index < 31 ? index : 31) & 1;
}

// Runs the op's own rule or its bounded one, or refuses a bounded input that neither takes.
void run_fitting_rule(Lowering *op);

Bounded bounded_input(Lowering *op, size_t index);
void set_bounded_output(Lowering *op, size_t index, Bounded x);

// An input of this rank, or for a negative one, of at least its magnitude.
Bounded ranked_input(Lowering *op, size_t index, int64_t rank);

// A bounded rule may hand the op's own rule padded arrays for inputs, and then size its outputs.
void replace_input(Lowering *op, size_t index, Value value);
void size_output(Lowering *op, size_t index, Extents extents);

// With -1 for each size that varies.
TensorShape known_shape(Bounded x);

// Refuses unless an input is static on these axes.
void require_static_axes(Lowering *op, size_t index, Ints axes);

// The most that integers computed from this input can be. If nothing says, the refusal names the
// tensor that needs a bound.
int64_t bound_from_input(Lowering *op, size_t index, Value x);

// The length that such an integer gives; that of an input of one number; and those of a vector.
Extent extent_from_input(Lowering *op, size_t index, Value size);
Extent extent_input(Lowering *op, size_t index);
Extents extents_input(Lowering *op, size_t index);

// What an input of shape [count, 2] adds to, or cuts from, the two ends of one of its axes.
typedef struct {
  Value low, high;
} EdgePair;

EdgePair edge_pair_input(Lowering *op, size_t index, int64_t count, int64_t axis);

// Holds each of a node's results to the bound that the user has promised for it.
void apply_promised_bounds(Builder *builder, const Graph *graph, const Node *node,
                           NodeResult result);

#endif
