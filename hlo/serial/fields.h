// Lists of integers on the wire, and the habit of leaving out what is zero or empty.
#ifndef TFPREP_HLO_SERIAL_FIELDS_H
#define TFPREP_HLO_SERIAL_FIELDS_H

#include "hlo/ir/ints.h"
#include "proto/fields.h"
#include "proto/wire.h"

// All the values of a repeated integer field, packed or not.
Ints wire_get_ints(Arena *arena, Span message, uint32_t number);
// One list from each message of a repeated field: that message's field `inner`.
IntsList wire_get_lists(Arena *arena, Span message, uint32_t number, uint32_t inner);

static inline int64_t wire_get_int(Span message, uint32_t number) {
  return (int64_t)wire_get_varint(message, number);
}

void wire_put_ints(Buffer *out, uint32_t number, Ints ints);
void wire_put_lists(Buffer *out, uint32_t number, uint32_t inner, IntsList lists);

static inline void wire_put_nonzero(Buffer *out, uint32_t number, int64_t value) {
  if (value) wire_put_varint(out, number, (uint64_t)value);
}

static inline void wire_put_nonempty(Buffer *out, uint32_t number, Span bytes) {
  if (bytes.size) wire_put_bytes(out, number, bytes);
}

#endif
