// Literals to and from xla.LiteralProto, which keeps values in the order of their layout.
#include "base/limits.h"
#include "hlo/serial/fields.h"
#include "hlo/serial/value.h"

enum { SMALLEST_VIEW = 1024 };

// How one value is encoded in its repeated field; WIRE_BYTES if the field is one string.
static WireType value_encoding(ElementType type) {
  if (type_component(type) == TYPE_F32) return WIRE_FIXED32;
  if (type_component(type) == TYPE_F64) return WIRE_FIXED64;
  return type == TYPE_PRED || type_size(type) >= 4 ? WIRE_VARINT : WIRE_BYTES;
}

static bool is_row_major(const Shape *shape) {
  for (size_t i = 1; i < shape_rank(shape); i++)
    if (shape_minor_to_major(shape, i) > shape_minor_to_major(shape, i - 1)) return false;
  return true;
}

// From row-major order to the layout's, or back.
static const void *reorder(Arena *arena, const Shape *shape, const void *values, bool to_layout) {
  size_t count = (size_t)shape_element_count(shape), size = type_size(shape->type);
  if (!count || is_row_major(shape)) return values;
  size_t rank = shape_rank(shape), strides[LIMIT_RANK], index[LIMIT_RANK] = {0}, logical = 0;
  for (size_t axis = rank, stride = 1; axis-- > 0; stride *= (size_t)shape_dim(shape, axis))
    strides[axis] = stride;
  char *moved = arena_array(arena, count, size);
  for (size_t physical = 0; physical < count; physical++) {
    memcpy(moved + (to_layout ? physical : logical) * size,
           (const char *)values + (to_layout ? logical : physical) * size, size);
    for (size_t position = 0; position < rank; position++) {
      size_t axis = (size_t)shape_minor_to_major(shape, position);
      logical += strides[axis];
      if (++index[axis] < (size_t)shape_dim(shape, axis)) break;
      logical -= index[axis] * strides[axis];
      index[axis] = 0;
    }
  }
  return moved;
}

// The values' little-endian bytes: a view, if one field has them as they are.
static Span read_values(Arena *arena, Span wire, ElementType type) {
  uint32_t number = element_types[type].literal_field;
  WireType encoding = value_encoding(type);
  if (encoding == WIRE_BYTES) return wire_get_bytes(wire, number);
  WireField unpacked;
  if (encoding != WIRE_VARINT && wire_count(wire, number) == 1 &&
      !wire_find(wire, number, encoding, &unpacked))
    return wire_get_bytes(wire, number);
  Buffer out = {.arena = arena};
  WireScalars scalars = {.rest = wire, .number = number, .type = encoding};
  for (uint64_t value; wire_next_scalar(&scalars, &value);) {
    if (type == TYPE_PRED) value = value != 0;
    buffer_append(&out, (Span){(const char *)&value, type_size(type_component(type))});
  }
  return buffer_span(&out);
}

static const Literal *read_tuple(Arena *arena, Span wire, const Shape *shape,
                                 const char **problem) {
  Vec(const Literal *) elements = {0};
  for (WireField field; wire_next_of(&wire, LiteralProto_tuple_literals, WIRE_BYTES, &field);) {
    vec_push(arena, &elements, literal_read(arena, field.bytes, problem));
    if (*problem) return NULL;
  }
  const Literal *tuple = literal_tuple(arena, elements.items, elements.count);
  if (shape_compatible(tuple->shape, shape)) return tuple;
  *problem = "its elements do not have the shapes that it gives them";
  return NULL;
}

const Literal *literal_read(Arena *arena, Span wire, const char **problem) {
  const Shape *shape =
      shape_read(arena, wire_get_message(arena, wire, LiteralProto_shape), problem);
  if (!shape) return NULL;
  if (shape_is_tuple(shape)) return read_tuple(arena, wire, shape, problem);
  if (!shape_is_array(shape) || shape_is_unbounded(shape)) {
    *problem = arena_format(arena, "it cannot be a %s", shape_string(arena, shape)).data;
    return NULL;
  }
  Span values = read_values(arena, wire, shape->type);
  if (values.size == (uint64_t)shape_byte_size(shape))
    return literal_view(arena, shape, reorder(arena, shape, values.size ? values.data : "", false));
  *problem =
      arena_format(arena, "%s has %lld elements, but it holds %zu", shape_string(arena, shape),
                   (long long)shape_element_count(shape), values.size / type_size(shape->type))
          .data;
  return NULL;
}

static Span encode_varints(Arena *arena, ElementType type, const uint8_t *values, size_t count) {
  Buffer out = {.arena = arena};
  for (size_t i = 0; i < count; i++)
    wire_append_varint(&out, (uint64_t)element_load_int(type, values + i * type_size(type)));
  return buffer_span(&out);
}

static void write_array(Rope *out, Buffer *head, const Literal *literal) {
  ElementType type = literal->shape->type;
  const void *data = reorder(out->arena, literal->shape, literal->data, true);
  Span values = value_encoding(type) == WIRE_VARINT
                    ? encode_varints(out->arena, type, data, literal->count)
                    : (Span){data, literal_byte_size(literal)};
  if (values.size) {
    wire_append_tag(head, element_types[type].literal_field, WIRE_BYTES);
    wire_append_varint(head, values.size);
  }
  rope_append_copy(out, buffer_span(head));
  if (values.size < SMALLEST_VIEW) rope_append_copy(out, values);
  else rope_append_view(out, values);
}

void literal_write(Rope *out, const Literal *literal) {
  Buffer head = {.arena = out->arena};
  const Shape *shape = literal->shape;
  shape_put(&head, LiteralProto_shape,
            shape->lacks_layout ? shape_with_default_layout(out->arena, shape) : shape);
  if (!shape_is_tuple(shape)) {
    write_array(out, &head, literal);
    return;
  }
  rope_append_copy(out, buffer_span(&head));
  for (size_t i = 0; i < shape->element_count; i++) {
    RopeGap gap = wire_rope_begin(out, LiteralProto_tuple_literals);
    literal_write(out, literal->elements[i]);
    wire_rope_end(out, gap);
  }
}
