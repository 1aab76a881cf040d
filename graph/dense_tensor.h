// A tensor with all its elements in a row, and the Const that holds one.
#ifndef TFPREP_GRAPH_DENSE_TENSOR_H
#define TFPREP_GRAPH_DENSE_TENSOR_H

#include "graph/node_draft.h"
#include "graph/value/tensor_shape.h"

typedef struct {
  DataType type;
  TensorShape shape;
  Span bytes; // Dense. A TensorProto with none holds zeros, or empty strings.
} DenseTensor;

// A TensorProto, and a Const that holds one.
Span dense_tensor_wire(Arena *arena, DenseTensor tensor);
NodeDraft *draft_constant(Arena *arena, Span name, Span tensor);

#endif
