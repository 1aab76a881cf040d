// TensorFlow's shapes, of which a dimension or even the rank may be unknown.
#ifndef TFPREP_GRAPH_VALUE_TENSOR_SHAPE_H
#define TFPREP_GRAPH_VALUE_TENSOR_SHAPE_H

#include "base/buffer.h"

enum { UNKNOWN_DIM = -1 };

// As read, a dimension may be any number and the rank may pass LIMIT_RANK.
typedef struct {
  const int64_t *dims;
  size_t rank;
  bool unknown_rank;
} TensorShape;

#define UNKNOWN_SHAPE ((TensorShape){.unknown_rank = true})

// From and to the wire bytes of a TensorShapeProto.
TensorShape tensor_shape_read(Arena *arena, Span wire);
void tensor_shape_write(Buffer *out, uint32_t field_number, TensorShape shape);

bool tensor_shape_is_defined(TensorShape shape);

// Whether one tensor could have both shapes.
bool tensor_shapes_agree(TensorShape a, TensorShape b);

// "[?,28,28]", or "[...]" for an unknown rank.
const char *tensor_shape_text(Arena *arena, TensorShape shape);

// Reads that form, with -1 or None for "?" too. Returns false if `text` is something else.
bool tensor_shape_parse(Arena *arena, Span text, TensorShape *shape);

// The shape with an unknown leading dimension made `batch`, unless that is 0.
TensorShape tensor_shape_with_batch(Arena *arena, TensorShape shape, int64_t batch);

#endif
