// Rectangular parts of a tensor, as a partitioned variable is saved and restored.
#ifndef TFPREP_GRAPH_SAVED_SLICE_H
#define TFPREP_GRAPH_SAVED_SLICE_H

#include "graph/value/tensor_shape.h"

typedef struct {
  size_t rank;
  int64_t *start, *size;
  bool *is_whole; // Written as the whole dimension, which matters to a stored slice's key.
} TensorSlice;

TensorSlice slice_of_whole(Arena *arena, TensorShape whole);

// Each returns false unless its input describes a part of a tensor of the shape `whole`.
bool slice_read(Arena *arena, Span wire, TensorShape whole,
                TensorSlice *slice); // A TensorSliceProto.
bool slice_parse(Arena *arena, Span text, TensorShape whole,
                 TensorSlice *slice); // "4 3 0,2:-", or "".

static inline TensorShape slice_shape(TensorSlice slice) {
  return (TensorShape){slice.size, slice.rank};
}

bool slices_equal(TensorSlice a, TensorSlice b);

// The key under which a checkpoint stores this slice of a tensor.
Span slice_key(Arena *arena, Span tensor, TensorSlice slice);

// The number of elements that two slices share; and a copy of those from one's dense bytes to the
// other's.
int64_t slice_overlap(TensorSlice a, TensorSlice b);
void slice_copy(TensorSlice from, const char *source, TensorSlice to, char *target,
                size_t element_size);

#endif
