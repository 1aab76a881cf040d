#include "proto/wire.h"

#include "base/limits.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "fixed fields and tensors are used in place, in their little-endian form");

enum { LONGEST_TAG = 5 };

// Each reader returns what follows the part it read, or NULL at a fault.

static const char *read_tag(const char *at, const char *end, WireField *field) {
  uint64_t tag;
  const char *after = wire_read_varint(at, end, &tag);
  field->number = (uint32_t)tag >> 3;
  field->type = (WireType)(tag & 7);
  return after && after - at <= LONGEST_TAG && field->number ? after : NULL;
}

static const char *read_run(const char *at, const char *end, uint64_t size, WireField *field) {
  if (!at || size > (uint64_t)(end - at)) return NULL;
  field->bytes = (Span){at, (size_t)size};
  return at + size;
}

static const char *read_fixed(const char *at, const char *end, size_t size, WireField *field) {
  const char *after = read_run(at, end, size, field);
  if (after) memcpy(&field->value, at, size);
  return after;
}

static inline const char *read_plain_value(const char *at, const char *end, WireField *field) {
  field->value = 0;
  field->bytes = (Span){at, 0};
  switch (field->type) {
  case WIRE_VARINT: return wire_read_varint(at, end, &field->value);
  case WIRE_FIXED64: return read_fixed(at, end, sizeof(uint64_t), field);
  case WIRE_FIXED32: return read_fixed(at, end, sizeof(uint32_t), field);
  case WIRE_BYTES:
    at = wire_read_varint(at, end, &field->value);
    return read_run(at, end, field->value, field);
  default: return NULL;
  }
}

static const char *read_group(const char *at, const char *end, WireField *group) {
  uint32_t open[LIMIT_MESSAGE_DEPTH] = {group->number};
  const char *start = at;
  group->value = 0;
  for (size_t depth = 1; at && depth;) {
    WireField inner;
    group->bytes = span_between(start, at);
    at = read_tag(at, end, &inner);
    if (!at) return NULL;
    if (inner.type == WIRE_GROUP_END) at = open[--depth] == inner.number ? at : NULL;
    else if (inner.type != WIRE_GROUP) at = read_plain_value(at, end, &inner);
    else if (depth == COUNT_OF(open)) return NULL;
    else open[depth++] = inner.number;
  }
  return at;
}

bool wire_next_general(Span *rest, WireField *field) {
  if (wire_next_medium(rest, field)) return true;
  const char *end = span_end(*rest);
  const char *at = read_tag(rest->data, end, field);
  if (!at) return false;
  at = field->type == WIRE_GROUP ? read_group(at, end, field) : read_plain_value(at, end, field);
  if (!at) return false;
  field->whole = span_between(rest->data, at);
  *rest = span_between(at, end);
  return true;
}

bool wire_find(Span message, uint32_t number, WireType type, WireField *field) {
  bool found = false;
  *field = (WireField){0};
  for (WireField each; wire_next_of(&message, number, type, &each); found = true) *field = each;
  return found;
}

Span wire_get_bytes(Span message, uint32_t number) {
  WireField field;
  wire_find(message, number, WIRE_BYTES, &field);
  return field.bytes;
}

uint64_t wire_get_varint(Span message, uint32_t number) {
  WireField field;
  wire_find(message, number, WIRE_VARINT, &field);
  return field.value;
}

size_t wire_count(Span message, uint32_t number) {
  size_t count = 0;
  for (WireField field; wire_next_of(&message, number, WIRE_BYTES, &field);) count++;
  return count;
}

Span wire_get_message(Arena *arena, Span message, uint32_t number) {
  WireField first, next;
  if (!wire_next_of(&message, number, WIRE_BYTES, &first)) return (Span){0};
  if (!wire_next_of(&message, number, WIRE_BYTES, &next)) return first.bytes;
  Buffer merged = {.arena = arena};
  buffer_reserve(&merged, 1);
  buffer_append(&merged, first.bytes);
  do buffer_append(&merged, next.bytes);
  while (wire_next_of(&message, number, WIRE_BYTES, &next));
  return buffer_span(&merged);
}

bool wire_next_scalar(WireScalars *scalars, uint64_t *value) {
  WireField field;
  while (scalars->packed.size == 0) {
    if (!wire_next(&scalars->rest, &field)) return false;
    if (wire_is(&field, scalars->number, scalars->type)) {
      *value = field.value;
      return true;
    }
    if (wire_is(&field, scalars->number, WIRE_BYTES)) scalars->packed = field.bytes;
  }
  const char *end = span_end(scalars->packed);
  field.type = scalars->type;
  const char *after = read_plain_value(scalars->packed.data, end, &field);
  if (!after) return false;
  scalars->packed = span_between(after, end);
  *value = field.value;
  return true;
}

void wire_put_fixed32(Buffer *out, uint32_t number, uint32_t value) {
  wire_append_tag(out, number, WIRE_FIXED32);
  buffer_append(out, (Span){(const char *)&value, sizeof value});
}

void wire_put_fixed64(Buffer *out, uint32_t number, uint64_t value) {
  wire_append_tag(out, number, WIRE_FIXED64);
  buffer_append(out, (Span){(const char *)&value, sizeof value});
}

void wire_end_long(Buffer *out, size_t start) {
  size_t size = out->size - start;
  size_t extra = wire_varint_size(size) - 1;
  buffer_reserve(out, extra);
  memmove(out->data + start + extra, out->data + start, size);
  out->size += extra;
  wire_encode_varint(out->data + start - 1, size);
}

RopeGap wire_rope_begin(Rope *out, uint32_t number) {
  char tag[LONGEST_VARINT];
  char *end = wire_encode_varint(tag, (uint64_t)number << 3 | WIRE_BYTES);
  rope_append_copy(out, span_between(tag, end));
  return rope_leave_gap(out);
}

void wire_rope_end(Rope *out, RopeGap gap) {
  char length[LONGEST_VARINT];
  char *end = wire_encode_varint(length, out->size - gap.start);
  rope_fill_gap(out, gap, span_between(length, end));
}
