// Both encodings of xla.OriginalValueProto.
#include "hlo/serial/origin.h"

#include "hlo/serial/fields.h"

OriginLeaf origin_array_decode(Arena *arena, Span wire) {
  return (OriginLeaf){.name = wire_get_bytes(wire, OriginalArrayProto_instruction_name),
                      .index = wire_get_ints(arena, wire, OriginalArrayProto_shape_index)};
}

void origin_array_encode(Buffer *out, OriginLeaf leaf) {
  wire_put_nonempty(out, OriginalArrayProto_instruction_name, leaf.name);
  wire_put_ints(out, OriginalArrayProto_shape_index, leaf.index);
}

Origin origin_decode(Arena *arena, Span wire) {
  Origin origin = {.is_synthetic_call = wire_get_int(wire, OriginalValueProto_is_synthetic_call)};
  origin.has_newer_form = origin.is_synthetic_call;
  for (WireField field; wire_next_of(&wire, OriginalValueProto_leaves, WIRE_BYTES, &field);) {
    OriginLeaf leaf = {.name =
                           wire_get_bytes(field.bytes, OriginalValueLeafProto_instruction_name)};
    // Where the older form has a name, the newer has a message, whose first tag is a newline.
    if (span_starts_with(leaf.name, SPAN("\n"))) {
      leaf = origin_array_decode(arena, leaf.name);
      origin.has_newer_form = true;
    } else {
      leaf.index = wire_get_ints(arena, field.bytes, OriginalValueLeafProto_shape_index);
    }
    leaf.position = wire_get_ints(arena, field.bytes, OriginalValueLeafProto_leaf_shape_index);
    vec_push(arena, &origin.leaves, leaf);
  }
  return origin;
}

Span origin_encode(Arena *arena, const Origin *origin, bool newer_form) {
  Buffer out = {.arena = arena};
  for (size_t i = 0; i < origin->leaves.count; i++) {
    OriginLeaf leaf = origin->leaves.items[i];
    size_t start = wire_begin(&out, OriginalValueProto_leaves);
    wire_put_ints(&out, OriginalValueLeafProto_leaf_shape_index, leaf.position);
    if (newer_form && leaf.name.size) {
      size_t array = wire_begin(&out, OriginalValueLeafProto_instruction_name);
      origin_array_encode(&out, leaf);
      wire_end(&out, array);
    } else {
      wire_put_nonempty(&out, OriginalValueLeafProto_instruction_name, leaf.name);
      wire_put_ints(&out, OriginalValueLeafProto_shape_index, leaf.index);
    }
    wire_end(&out, start);
  }
  wire_put_nonzero(&out, OriginalValueProto_is_synthetic_call, origin->is_synthetic_call);
  return buffer_span(&out);
}
