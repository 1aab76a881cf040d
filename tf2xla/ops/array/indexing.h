// Reading and writing a tensor at indices that another tensor holds. Each function checks shapes.
//
// TensorFlow stops at an index that is out of range, which a module cannot do. So a read takes the
// nearest index in range, and a write is skipped.
#ifndef TFPREP_TF2XLA_OPS_ARRAY_INDEXING_H
#define TFPREP_TF2XLA_OPS_ARRAY_INDEXING_H

#include "hlo/build/builder.h"

// As GatherV2: the indices' axes take the place of `axis`, but for their first `batch_dims`, which
// run along with the first axes of `x`. Either number may be negative.
Value gather_along(Value x, Value indices, int64_t axis, int64_t batch_dims);

// As GatherNd: the last axis of `indices` holds positions on the first axes of `x`.
Value gather_nd(Value x, Value indices);

// The same items each time, known at compile time. They must be in range.
Value gather_listed(Value x, Ints indices, int64_t axis);

// (old, update) -> old `opcode` update, as TensorFlow's scatters have it. HLO_COPY overwrites,
// truth values add up to their `or`, and a maximum or minimum keeps the old element if either is
// NaN.
Scope *scatter_combiner(Builder *builder, HloOpcode opcode, ElementType type);

// x[indices[i], ...] = combiner(that, updates[i, ...]), for indices of any rank. A scalar update
// serves for all.
Value scatter_rows(Value x, Value indices, Value updates, Scope *combiner);

// The same, at indices as gather_nd reads them.
Value scatter_nd(Value x, Value indices, Value updates, Scope *combiner);

#endif
