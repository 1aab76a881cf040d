// The value of a TensorProto, however it is stored.
#ifndef TFPREP_GRAPH_VALUE_TENSOR_H
#define TFPREP_GRAPH_VALUE_TENSOR_H

#include "graph/value/data_type.h"
#include "graph/value/tensor_shape.h"

typedef struct {
  DataType type;
  TensorShape shape; // Fully defined.
  int64_t count;     // Of elements.
  // The first `stored` elements, dense and little-endian; the last of them repeats to fill the
  // tensor. There is at least one unless the tensor is empty or its type has no fixed size.
  Span data;
  int64_t stored;
} Tensor;

// `data` is a view of `wire` wherever that holds the elements densely, and else is in `arena`.
// Returns what is wrong, as a clause about the tensor, or NULL.
const char *tensor_read(Arena *arena, Span wire, Tensor *tensor);

#endif
