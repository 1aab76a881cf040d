// The entries of a sparse or a ragged tensor. Where they lie is known at compile time, since it
// sets the sizes of results; their values need not be. For other entries, see ops/bounded/.
#ifndef TFPREP_TF2XLA_OPS_SPARSE_ENTRIES_H
#define TFPREP_TF2XLA_OPS_SPARSE_ENTRIES_H

#include "tf2xla/rule/rule.h"

typedef struct {
  Ints place;
  int64_t source; // Its row in the tensor of values.
} SparseEntry;

typedef struct {
  Vec(SparseEntry) entries;
  Value values;
  Ints dims;
} Sparse;

// From three inputs: the indices, the values and the shape.
Sparse sparse_input(Lowering *op, size_t indices, size_t values, size_t shape);

// Refuses more entries than may be computed at compile time.
void sparse_add_entry(Lowering *op, Sparse *sparse, Ints place, int64_t source);

// In row-major order; those at one place, by their sources.
int compare_places(Ints a, Ints b);
void sparse_sort(Sparse *sparse);

// A row for each entry.
Value sparse_indices(Lowering *op, const Sparse *sparse);
Value sparse_values(Lowering *op, const Sparse *sparse);

// Sets the first two outputs to those, and the third, if there is one, to the shape.
void set_sparse_outputs(Lowering *op, const Sparse *sparse);

// For the bincount ops, whose size and weights are their last two inputs: counts the values in each
// of `row_count` rows. `rows` gives each value's row, as s64; one out of range leaves it out.
Value count_in_rows(Lowering *op, Value values, Value rows, int64_t row_count);

#endif
