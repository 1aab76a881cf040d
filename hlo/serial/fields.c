// Lists of integers on the wire.
#include "hlo/serial/fields.h"

Ints wire_get_ints(Arena *arena, Span message, uint32_t number) {
  Vec(int64_t) values = {0};
  WireScalars scalars = {.rest = message, .number = number, .type = WIRE_VARINT};
  for (uint64_t value; wire_next_scalar(&scalars, &value);)
    vec_push(arena, &values, (int64_t)value);
  return (Ints){values.items, values.count};
}

IntsList wire_get_lists(Arena *arena, Span message, uint32_t number, uint32_t inner) {
  Vec(Ints) lists = {0};
  for (WireField field; wire_next_of(&message, number, WIRE_BYTES, &field);)
    vec_push(arena, &lists, wire_get_ints(arena, field.bytes, inner));
  return (IntsList){lists.items, lists.count};
}

void wire_put_ints(Buffer *out, uint32_t number, Ints ints) {
  if (!ints.count) return;
  size_t start = wire_begin(out, number);
  for (size_t i = 0; i < ints.count; i++) wire_append_varint(out, (uint64_t)ints.items[i]);
  wire_end(out, start);
}

void wire_put_lists(Buffer *out, uint32_t number, uint32_t inner, IntsList lists) {
  for (size_t i = 0; i < lists.count; i++) {
    size_t start = wire_begin(out, number);
    wire_put_ints(out, inner, lists.items[i]);
    wire_end(out, start);
  }
}
