// What Python's x[1:, ..., None, i] becomes: three vectors and five masks, resolved here to a
// range on each axis.
#ifndef TFPREP_TF2XLA_OPS_ARRAY_STRIDED_SLICE_H
#define TFPREP_TF2XLA_OPS_ARRAY_STRIDED_SLICE_H

#include "tf2xla/rule/sizes.h"

// A range whose ends, or whose axis's size, are known only at run time.
typedef struct {
  Value begin; // The first element that is taken; NULL if the axis has no such range.
  int64_t step;
  Extent count;
} MovingRange;

typedef struct {
  MovingRange *moving;          // For each axis. These are taken first, and the rest from that.
  Ints starts, strides, counts; // For each axis, in ascending order of index.
  Ints reversed;                // The axes that are walked backwards.
  Value *offsets;               // For each axis: what is added to its start at run time, or NULL.
  Extents result;
} StridedSlice;

// For an array of the shape of `x`. The inputs begin, end and strides start at `first_input`.
StridedSlice strided_slice_read(Lowering *op, Bounded x, size_t first_input);

// `x` with the slice replaced by `update`, which broadcasts to the slice's result.
Value strided_slice_put(Value x, Bounded update, const StridedSlice *slice);

#endif
