// Shapes and literals to and from their protos. The readers take well-formed messages (see
// proto_is_valid); they return NULL, and say why in `*problem`, if one describes nothing.
#ifndef TFPREP_HLO_SERIAL_VALUE_H
#define TFPREP_HLO_SERIAL_VALUE_H

#include "base/rope.h"
#include "hlo/ir/literal.h"

const Shape *shape_read(Arena *arena, Span wire, const char **problem);
// Appends the fields of an xla.ShapeProto; or, for shape_put, the whole as a field.
void shape_write(Buffer *out, const Shape *shape);
void shape_put(Buffer *out, uint32_t number, const Shape *shape);

// Row-major values of a fixed width stay views, of `wire` and in `out`.
const Literal *literal_read(Arena *arena, Span wire, const char **problem);
// The literal is not elided.
void literal_write(Rope *out, const Literal *literal);

#endif
