// TensorFlow's shapes, as wire bytes and as text.
#include "graph/value/tensor_shape.h"

#include "base/format/number.h"
#include "proto/fields.h"
#include "proto/wire.h"

typedef Vec(int64_t) Dims;

TensorShape tensor_shape_read(Arena *arena, Span wire) {
  if (wire_get_varint(wire, TensorShapeProto_unknown_rank)) return UNKNOWN_SHAPE;
  Dims dims = {0};
  for (WireField dim; wire_next_of(&wire, TensorShapeProto_dim, WIRE_BYTES, &dim);)
    vec_push(arena, &dims, (int64_t)wire_get_varint(dim.bytes, Dim_size));
  return (TensorShape){dims.items, dims.count, false};
}

void tensor_shape_write(Buffer *out, uint32_t field_number, TensorShape shape) {
  size_t start = wire_begin(out, field_number);
  for (size_t i = 0; i < shape.rank; i++) {
    size_t dim = wire_begin(out, TensorShapeProto_dim);
    if (shape.dims[i]) wire_put_varint(out, Dim_size, (uint64_t)shape.dims[i]);
    wire_end(out, dim);
  }
  if (shape.unknown_rank) wire_put_varint(out, TensorShapeProto_unknown_rank, 1);
  wire_end(out, start);
}

bool tensor_shape_is_defined(TensorShape shape) {
  for (size_t i = 0; i < shape.rank; i++)
    if (shape.dims[i] < 0) return false;
  return !shape.unknown_rank;
}

bool tensor_shapes_agree(TensorShape a, TensorShape b) {
  if (a.unknown_rank || b.unknown_rank) return true;
  for (size_t i = 0; i < a.rank && i < b.rank; i++)
    if (a.dims[i] >= 0 && b.dims[i] >= 0 && a.dims[i] != b.dims[i]) return false;
  return a.rank == b.rank;
}

const char *tensor_shape_text(Arena *arena, TensorShape shape) {
  Buffer text = {.arena = arena};
  buffer_append_text(&text, shape.unknown_rank ? "[..." : "[");
  for (size_t i = 0; i < shape.rank; i++) {
    if (i > 0) buffer_append_byte(&text, ',');
    if (shape.dims[i] == UNKNOWN_DIM) buffer_append_byte(&text, '?');
    else buffer_append_int(&text, shape.dims[i]);
  }
  buffer_append_byte(&text, ']');
  return buffer_text(&text);
}

static bool parse_dim(Span text, int64_t *dim) {
  *dim = UNKNOWN_DIM;
  return span_is(text, "?") || span_is(text, "None") || (parse_int64(text, dim) && *dim >= -1);
}

bool tensor_shape_parse(Arena *arena, Span text, TensorShape *shape) {
  if (!span_consume(&text, SPAN("[")) || !span_ends_with(text, SPAN("]"))) return false;
  Dims dims = {0};
  for (Span rest = span_trim(span_take(text, text.size - 1)); rest.size;) {
    int64_t dim;
    if (!parse_dim(span_trim(span_split(&rest, ',')), &dim)) return false;
    vec_push(arena, &dims, dim);
  }
  *shape = (TensorShape){dims.items, dims.count, false};
  return true;
}

TensorShape tensor_shape_with_batch(Arena *arena, TensorShape shape, int64_t batch) {
  if (batch == 0 || shape.rank == 0 || shape.dims[0] != UNKNOWN_DIM) return shape;
  int64_t *dims = arena_copy(arena, shape.dims, shape.rank * sizeof *dims);
  dims[0] = batch;
  return (TensorShape){dims, shape.rank, false};
}
