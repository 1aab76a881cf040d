// Operations that move elements without changing them. One that would do nothing adds nothing.
#ifndef TFPREP_HLO_BUILD_MOVEMENT_H
#define TFPREP_HLO_BUILD_MOVEMENT_H

#include "hlo/build/builder.h"

Value reshape(Value x, Ints dims);
Value flatten(Value x);

// Adds an axis of size 1 that comes to stand at `axis`, or takes one away.
Value expand_dims(Value x, int64_t axis);
Value squeeze(Value x, int64_t axis);

// Axis i of `x` becomes axis axes[i] of the result, and may grow from size 1. The axes ascend.
Value broadcast_in_dim(Value x, Ints dims, Ints axes);

// The same for axes in any order: the transpose after which they ascend, and then the broadcast.
Value transpose_for_broadcast(Value x, Ints axes);
Value broadcast_any_order(Value x, Ints dims, Ints axes);

// As in NumPy: the last axes are matched.
Value broadcast_to(Value x, Ints dims);

// Axis i of the result is axis permutation[i] of `x`.
Value transpose(Value x, Ints permutation);
// Whether the axes that hold more than one element keep their order, so that nothing moves.
bool transpose_keeps_order(Ints dims, Ints permutation);
Value swap_axes(Value x, int64_t a, int64_t b);
Value move_axis(Value x, int64_t from, int64_t to);
Value reverse(Value x, Ints axes);

// `strides` may be NO_INTS, for all ones.
Value slice(Value x, Ints starts, Ints limits, Ints strides);
Value slice_axis(Value x, int64_t axis, int64_t start, int64_t limit);

// `starts` has an integer scalar for each axis, or NULL for zero. They are clamped to fit.
Value dynamic_slice(Value x, Values starts, Ints sizes);
Value dynamic_update_slice(Value x, Value update, Values starts);
Value dynamic_slice_axis(Value x, int64_t axis, Value start, int64_t size);
Value dynamic_update_axis(Value x, Value update, int64_t axis, Value start);

// `parts` must not be empty.
Value concatenate(Values parts, int64_t axis);

// Joins arrays of one shape along a new axis.
Value stack(Values parts, int64_t axis);

// `filler` is a scalar. Any of the lists may be NO_INTS, for zeros; negative edges cut.
Value pad(Value x, Value filler, Ints low, Ints high, Ints interior);
Value pad_axis(Value x, Value filler, int64_t axis, int64_t low, int64_t high);
// Cuts the end of an axis, or pads it with zeros.
Value with_length(Value x, int64_t axis, int64_t length);

// The members are the attributes of the same names. Indices out of range are clamped.
typedef struct {
  Ints offset_dims, collapsed_slice_dims, start_index_map;
  Ints operand_batching_dims, start_indices_batching_dims;
  int64_t index_vector_dim;
  Ints slice_sizes;
} GatherDims;

Value gather(Value x, Value indices, const GatherDims *dims);

// Likewise. An update whose window is out of range is skipped.
typedef struct {
  Ints update_window_dims, inserted_window_dims, scatter_dims_to_operand_dims;
  Ints input_batching_dims, scatter_indices_batching_dims;
  int64_t index_vector_dim;
} ScatterDims;

// `combiner` takes the old element, then the update: see reducer() and overwriter().
Value scatter(Value x, Value indices, Value updates, Scope *combiner, const ScatterDims *dims);

#endif
