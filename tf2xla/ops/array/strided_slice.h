// What Python's x[1:, ..., None, i] becomes: three vectors and five masks, resolved here to a
// range on each axis.
#ifndef TFPREP_TF2XLA_OPS_ARRAY_STRIDED_SLICE_H
#define TFPREP_TF2XLA_OPS_ARRAY_STRIDED_SLICE_H

#include "tf2xla/rule/rule.h"

typedef struct {
  Ints starts, strides, counts; // For each axis, in ascending order of index.
  Ints reversed;                // The axes that are walked backwards.
  Value *offsets;               // For each axis: what is added to its start at run time, or NULL.
  Ints result_dims;
} StridedSlice;

// For an array of shape `dims`. The inputs begin, end and strides start at `first_input`.
StridedSlice strided_slice_read(Lowering *op, Ints dims, size_t first_input);

Value strided_slice_take(Value x, const StridedSlice *part);

// `x` with the slice replaced by `update`, which broadcasts to the slice's result_dims.
Value strided_slice_put(Value x, Value update, const StridedSlice *slice);

#endif
