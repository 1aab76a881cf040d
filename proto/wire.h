// Protobuf's wire format, a field at a time and with no schema. Field numbers are in the generated
// "proto/fields.h", spelt Message_field.
//
//   for (WireField field; wire_next(&rest, &field);)
//     if (wire_is(&field, NodeDef_name, WIRE_BYTES)) name = field.bytes;
//
// The reader never leaves its span, but it only stops at a fault: proto_check says what is wrong.
// As in protobuf, a field of another wire type than its schema's is an unknown field.
#ifndef TFPREP_PROTO_WIRE_H
#define TFPREP_PROTO_WIRE_H

#include "base/buffer.h"
#include "base/rope.h"

typedef enum {
  WIRE_VARINT = 0,
  WIRE_FIXED64 = 1,
  WIRE_BYTES = 2,
  WIRE_GROUP = 3,
  WIRE_GROUP_END = 4,
  WIRE_FIXED32 = 5,
} WireType;

enum { LONGEST_VARINT = 10 };

typedef struct {
  uint32_t number;
  WireType type;
  uint64_t value; // Of a varint or a fixed field.
  Span bytes;     // Of a length-delimited or a fixed field, or a group.
  Span whole;     // With the tag.
} WireField;

// Returns what follows the varint, or NULL if it is cut short or too long.
static inline const char *wire_read_varint(const char *at, const char *end, uint64_t *value) {
  *value = 0;
  for (unsigned shift = 0; at < end && shift < 7 * LONGEST_VARINT; shift += 7) {
    uint8_t byte = (uint8_t)*at++;
    *value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return at;
  }
  return NULL;
}

// wire_next without its shortcut.
bool wire_next_general(Span *rest, WireField *field);

// Takes a field with a two-byte tag and a one-byte length or value, if that is next.
static inline bool wire_next_small_high(Span *rest, WireField *field) {
  if (rest->size < 3) return false;
  const char *at = rest->data;
  uint8_t low = (uint8_t)at[0], high = (uint8_t)at[1], small = (uint8_t)at[2];
  size_t size = (low & 7) == WIRE_BYTES ? small : 0;
  if ((low & 0x85) != 0x80 || !high || (high | small) >= 0x80 || size + 3 > rest->size)
    return false;
  uint32_t number = (uint32_t)high << 4 | (low & 0x7fU) >> 3;
  *field = (WireField){number, (WireType)(low & 7), small, {at + 3, size}, {at, size + 3}};
  *rest = (Span){at + size + 3, rest->size - size - 3};
  return true;
}

// Takes a field with a one-byte tag and a two-byte length, as most nodes have, if that is next.
static inline bool wire_next_medium(Span *rest, WireField *field) {
  if (rest->size < 3) return false;
  const char *at = rest->data;
  uint8_t tag = (uint8_t)at[0], low = (uint8_t)at[1], high = (uint8_t)at[2];
  size_t size = (size_t)high << 7 | (low & 0x7fU);
  if ((tag & 0x87) != WIRE_BYTES || tag < 8 || low < 0x80 || high >= 0x80 || size + 3 > rest->size)
    return false;
  *field = (WireField){(uint32_t)tag >> 3, WIRE_BYTES, size, {at + 3, size}, {at, size + 3}};
  *rest = (Span){at + size + 3, rest->size - size - 3};
  return true;
}

// Takes one field from `rest`. Returns false at the end, or at a fault, which stays in `rest`.
static inline bool wire_next(Span *rest, WireField *field) {
  if (rest->size < 2) return false;
  const char *at = rest->data;
  uint8_t tag = (uint8_t)at[0], small = (uint8_t)at[1];
  size_t size = (tag & 7) == WIRE_BYTES ? small : 0;
  // Most fields have a one-byte tag, and a one-byte length or value.
  if ((tag | small) >= 0x80 || tag < 8 || (tag & 5) || size + 2 > rest->size) {
    // Through copies, so that the caller's variables can stay in registers.
    Span after = *rest;
    WireField taken;
    if (!wire_next_general(&after, &taken)) return false;
    *rest = after;
    *field = taken;
    return true;
  }
  *field =
      (WireField){(uint32_t)tag >> 3, (WireType)(tag & 7), small, {at + 2, size}, {at, size + 2}};
  *rest = (Span){at + size + 2, rest->size - size - 2};
  return true;
}

static inline bool wire_is(const WireField *field, uint32_t number, WireType type) {
  return field->number == number && field->type == type;
}

// Takes fields from `rest` up to and including the next one with this number and type.
static inline bool wire_next_of(Span *rest, uint32_t number, WireType type, WireField *field) {
  while (wire_next(rest, field))
    if (wire_is(field, number, type)) return true;
  return false;
}

// The occurrences of a repeated message or string.
size_t wire_count(Span message, uint32_t number);

// Singular fields: the last occurrence wins, and an absent one is zero or empty.
bool wire_find(Span message, uint32_t number, WireType type, WireField *field);
Span wire_get_bytes(Span message, uint32_t number);
uint64_t wire_get_varint(Span message, uint32_t number);

// A singular message, whose occurrences merge. It is a copy only if there are several, and its
// data is NULL only if there is none.
Span wire_get_message(Arena *arena, Span message, uint32_t number);

// The values of a repeated scalar field, packed or not. Set the first three members.
typedef struct {
  Span rest;
  uint32_t number;
  WireType type; // Of one value.
  Span packed;
} WireScalars;

bool wire_next_scalar(WireScalars *scalars, uint64_t *value);

// Writing.

static inline size_t wire_varint_size(uint64_t value) {
  return (size_t)(70 - __builtin_clzll(value | 1)) / 7;
}

// Returns the end of what it wrote, which is at most LONGEST_VARINT bytes.
static inline char *wire_encode_varint(char *at, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *at++ = (char)(value | 0x80);
  *at = (char)value;
  return at + 1;
}

static inline void wire_append_varint(Buffer *out, uint64_t value) {
  char *end = wire_encode_varint(buffer_reserve(out, LONGEST_VARINT), value);
  out->size = (size_t)(end - out->data);
}

static inline void wire_append_tag(Buffer *out, uint32_t number, WireType type) {
  wire_append_varint(out, (uint64_t)number << 3 | type);
}

// These write a whole field, even when its value is the default.
static inline void wire_put_varint(Buffer *out, uint32_t number, uint64_t value) {
  wire_append_tag(out, number, WIRE_VARINT);
  wire_append_varint(out, value);
}

static inline void wire_put_bytes(Buffer *out, uint32_t number, Span bytes) {
  wire_append_tag(out, number, WIRE_BYTES);
  wire_append_varint(out, bytes.size);
  buffer_append(out, bytes);
}

void wire_put_fixed32(Buffer *out, uint32_t number, uint32_t value);
void wire_put_fixed64(Buffer *out, uint32_t number, uint64_t value);

// A length-delimited field whose content is appended between the two calls.
static inline size_t wire_begin(Buffer *out, uint32_t number) {
  wire_append_tag(out, number, WIRE_BYTES);
  buffer_append_byte(out, 0);
  return out->size;
}

// wire_begin left one byte for the length. A longer one moves the content along.
void wire_end_long(Buffer *out, size_t start);

static inline void wire_end(Buffer *out, size_t start) {
  if (out->size - start < 0x80) out->data[start - 1] = (char)(out->size - start);
  else wire_end_long(out, start);
}

// The same in a rope, for content that holds views.
RopeGap wire_rope_begin(Rope *out, uint32_t number);
void wire_rope_end(Rope *out, RopeGap gap);

#endif
