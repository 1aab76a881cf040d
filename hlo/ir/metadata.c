// The fields of xla.OpMetadata that name an instruction's origin.
#include "hlo/ir/metadata.h"

#include "proto/fields.h"
#include "proto/wire.h"

Span hlo_metadata_new(Arena *arena, Span op_type, Span op_name) {
  size_t room = op_type.size + op_name.size + (size_t)3 * LONGEST_VARINT;
  Buffer out = {arena, arena_alloc(arena, room), 0, room};
  if (op_type.size) wire_put_bytes(&out, OpMetadata_op_type, op_type);
  if (op_name.size) wire_put_bytes(&out, OpMetadata_op_name, op_name);
  return buffer_span(&out);
}

Span hlo_metadata_op_name(Span metadata) { return wire_get_bytes(metadata, OpMetadata_op_name); }
