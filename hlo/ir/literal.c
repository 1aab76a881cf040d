// Making and reading constant values.
#include "hlo/ir/literal.h"

const Literal *literal_view(Arena *arena, const Shape *shape, const void *data) {
  Literal *literal = NEW(arena, Literal);
  *literal = (Literal){.shape = shape, .data = data, .count = (size_t)shape_element_count(shape)};
  return literal;
}

const Literal *literal_new(Arena *arena, const Shape *shape, void **data) {
  *data = arena_array(arena, (size_t)shape_element_count(shape), type_size(shape->type));
  return literal_view(arena, shape, *data);
}

const Literal *literal_tuple(Arena *arena, const Literal *const *elements, size_t count) {
  const Shape **shapes = NEW_ARRAY(arena, const Shape *, count);
  for (size_t i = 0; i < count; i++) shapes[i] = elements[i]->shape;
  Literal *literal = NEW(arena, Literal);
  literal->shape = shape_tuple(arena, shapes, count);
  literal->elements = arena_copy(arena, elements, count * sizeof *elements);
  return literal;
}

const Literal *literal_from_int(Arena *arena, ElementType type, int64_t value) {
  void *data;
  const Literal *literal = literal_new(arena, shape_scalar(type), &data);
  element_store_int(type_component(type), data, value);
  return literal;
}

const Literal *literal_from_double(Arena *arena, ElementType type, double value) {
  void *data;
  const Literal *literal = literal_new(arena, shape_scalar(type), &data);
  element_store_double(type_component(type), data, value);
  return literal;
}

const Literal *literal_from_ints(Arena *arena, ElementType type, Ints values) {
  void *data;
  const Shape *shape = shape_array(arena, type, INTS((int64_t)values.count));
  const Literal *literal = literal_new(arena, shape, &data);
  for (size_t i = 0; i < values.count; i++)
    element_store_int(type_component(type), (char *)data + i * type_size(type), values.items[i]);
  return literal;
}

int64_t literal_int(const Literal *literal, size_t index) {
  return element_load_int(type_component(literal->shape->type), literal_at(literal, index));
}

double literal_double(const Literal *literal, size_t index) {
  return element_load_double(type_component(literal->shape->type), literal_at(literal, index));
}

Ints literal_ints(Arena *arena, const Literal *literal) {
  int64_t *items = NEW_ARRAY(arena, int64_t, literal->count);
  for (size_t i = 0; i < literal->count; i++) items[i] = literal_int(literal, i);
  return (Ints){items, literal->count};
}

bool literal_is_elided(const Literal *literal) {
  for (size_t i = 0; literal->elements && i < literal->shape->element_count; i++)
    if (literal_is_elided(literal->elements[i])) return true;
  return literal->elided;
}

bool literal_is_splat(const Literal *literal) {
  if (!shape_is_array(literal->shape) || literal->elided || !literal->count) return false;
  size_t size = type_size(literal->shape->type);
  return memcmp(literal->data, literal->data + size, literal_byte_size(literal) - size) == 0;
}

bool literal_equal(const Literal *a, const Literal *b) {
  if (a == b) return true;
  if (a->elided || b->elided || !shape_matches(a->shape, b->shape, IGNORE_LAYOUT)) return false;
  for (size_t i = 0; i < a->shape->element_count; i++)
    if (!literal_equal(a->elements[i], b->elements[i])) return false;
  size_t size = literal_byte_size(a);
  return !size || memcmp(a->data, b->data, size) == 0;
}
