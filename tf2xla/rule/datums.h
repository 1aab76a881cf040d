// Lists of data, as calls, branches and loops carry them: copied, so that what happens inside has
// no effect until it is committed, and taken apart into the values that HLO passes.
#ifndef TFPREP_TF2XLA_RULE_DATUMS_H
#define TFPREP_TF2XLA_RULE_DATUMS_H

#include "tf2xla/rule/store.h"

typedef struct {
  Datum *items;
  size_t count;
} Datums;

// The node's inputs from `first` on.
Datums input_datums(Lowering *op, size_t first);

// With copies of the stores. Data that hold the same resource go on doing so.
Datums datums_copy(Arena *arena, Datums datums);

// The resources among them, each once.
Datums datums_resources(Arena *arena, Datums datums);

// What running a function leaves: the resources among its arguments, and then its results.
Datums datums_outcome(Arena *arena, Datums arguments, Datums results);

// For each datum, the first that holds the same resource; its own index if it holds none.
size_t *datums_first_holders(Arena *arena, Datums datums);

// The tensors and their sizes, and the parts of stores that are set; and the same, replaced.
Values datums_values(Arena *arena, Datums datums);
void datums_assign(Datums datums, Values values);

// Appends all that a function's lowering can learn of its arguments without folding them.
void datums_describe(Buffer *key, Datums datums);

// Takes the outcome of a function on copies of `arguments`: updates their resources, and sets the
// node's outputs.
void datums_commit(Lowering *op, Datums arguments, Datums outcome);

#endif
