// Wire bytes to and from protobuf-c's generated structs.
//
// Its unpacker is given only a checked and canonical copy, because it has no depth limit, merges
// wrongly and keeps duplicate keys. Two things that it cannot carry travel in disguise, which
// packing takes off: a NUL in a string, as the bytes C0 80 that UTF-8 never has, and unknown
// fields, inside one field of a number that no schema uses. Its packer would leave those on and
// drop -0.0, so packing is done here.
#include "proto/canonical.h"

enum { UNKNOWN_FIELDS = (1 << 29) - 1 };

static const Span nul = SPAN_INIT("\0"), disguised_nul = SPAN_INIT("\xc0\x80");

static void put_replacing(Buffer *out, uint32_t number, Span text, Span old, Span new) {
  size_t start = wire_begin(out, number);
  for (size_t found; (found = span_find(text, old)) != SPAN_NOT_FOUND;) {
    buffer_append(out, span_take(text, found));
    buffer_append(out, new);
    text = span_drop(text, found + old.size);
  }
  buffer_append(out, text);
  wire_end(out, start);
}

static void put_scalar(Buffer *out, ProtoField field, uint64_t wire_value) {
  wire_append_tag(out, field->id, field_wire_type(field));
  field_append_scalar(out, field, wire_value);
}

// Unpacking.

static void copy_canonical(CanonicalStack *stack, ProtoType type, Span message, Buffer *out) {
  size_t first = canonicalize_message(stack, type, message);
  for (size_t i = first; i < stack->fields.count; i++) {
    ProtoField field = stack->fields.items[i].field;
    WireField wire = stack->fields.items[i].wire;
    if (!field) {
      wire_put_bytes(out, UNKNOWN_FIELDS, wire.whole);
    } else if (field_is_message(field)) {
      size_t start = wire_begin(out, field->id);
      copy_canonical(stack, field->descriptor, wire.bytes, out);
      wire_end(out, start);
    } else if (field->type == PROTOBUF_C_TYPE_STRING) {
      put_replacing(out, field->id, wire.bytes, nul, disguised_nul);
    } else if (field->type == PROTOBUF_C_TYPE_BYTES || wire.type == WIRE_BYTES) {
      wire_put_bytes(out, field->id, wire.bytes);
    } else {
      put_scalar(out, field, wire.value);
    }
  }
  stack->fields.count = first;
}

static void *allocate(void *arena, size_t size) { return arena_alloc(arena, size); }

static void release(void *arena, void *data) { (void)arena, (void)data; }

void *proto_unpack(Arena *arena, ProtoType type, Span wire) {
  if (!proto_is_valid(type, wire)) return NULL;
  CanonicalStack stack = {.arena = arena_new(arena_context(arena))};
  Buffer copy = {.arena = stack.arena};
  buffer_reserve(&copy, wire.size);
  copy_canonical(&stack, type, wire, &copy);
  ProtobufCAllocator allocator = {allocate, release, arena};
  void *message = protobuf_c_message_unpack(type, &allocator, copy.size, (uint8_t *)copy.data);
  arena_free(stack.arena);
  return message;
}

// Packing.

static void pack_message(const ProtobufCMessage *message, Buffer *out);

static size_t member_size(ProtoField field) {
  if (field->type == PROTOBUF_C_TYPE_BYTES) return sizeof(ProtobufCBinaryData);
  return field_wire_type(field) == WIRE_BYTES ? sizeof(void *) : field_number_type(field).bits / 8;
}

static uint64_t member_scalar(ProtoField field, const void *member) {
  NumberType type = field_number_type(field);
  uint64_t number = 0;
  memcpy(&number, member, type.bits / 8);
  return number_to_wire(type, number);
}

static Span member_bytes(ProtoField field, const void *member) {
  if (field->type == PROTOBUF_C_TYPE_STRING) return span_of(*(const char *const *)member);
  const ProtobufCBinaryData *bytes = member;
  return (Span){(const char *)bytes->data, bytes->len};
}

static void pack_value(ProtoField field, const void *member, Buffer *out) {
  if (field_is_message(field)) {
    const ProtobufCMessage *inner = *(const ProtobufCMessage *const *)member;
    size_t start = wire_begin(out, field->id);
    if (inner) pack_message(inner, out);
    wire_end(out, start);
  } else if (field->type == PROTOBUF_C_TYPE_STRING) {
    put_replacing(out, field->id, member_bytes(field, member), disguised_nul, nul);
  } else if (field->type == PROTOBUF_C_TYPE_BYTES) {
    wire_put_bytes(out, field->id, member_bytes(field, member));
  } else {
    put_scalar(out, field, member_scalar(field, member));
  }
}

static void pack_repeated(ProtoField field, const char *items, size_t count, Buffer *out) {
  if (count == 0) return;
  size_t size = member_size(field);
  if (!field_is_packable(field)) {
    for (size_t i = 0; i < count; i++) pack_value(field, items + i * size, out);
    return;
  }
  size_t start = wire_begin(out, field->id);
  for (size_t i = 0; i < count; i++)
    field_append_scalar(out, field, member_scalar(field, items + i * size));
  wire_end(out, start);
}

static bool is_present(ProtoType type, ProtoField field, const void *member,
                       const void *quantifier) {
  if (field_is_in_oneof(field)) return *(const uint32_t *)quantifier == field->id;
  if (field_is_message(field)) return *(const void *const *)member != NULL;
  if (field->quantifier_offset) return *(const protobuf_c_boolean *)quantifier;
  if (field->label == PROTOBUF_C_LABEL_OPTIONAL) return *(const char *const *)member != NULL;
  if (!field_omits_default(type, field)) return true;
  return field_wire_type(field) == WIRE_BYTES ? member_bytes(field, member).size != 0
                                              : member_scalar(field, member) != 0;
}

// The data of an unknown field starts with its length.
static void pack_unknown(const ProtobufCMessageUnknownField *unknown, Buffer *out) {
  const char *data = (const char *)unknown->data, *end = data + unknown->len;
  uint64_t size;
  if (unknown->tag == UNKNOWN_FIELDS) data = wire_read_varint(data, end, &size);
  else wire_append_tag(out, unknown->tag, (WireType)unknown->wire_type);
  if (data) buffer_append(out, span_between(data, end));
}

static void pack_message(const ProtobufCMessage *message, Buffer *out) {
  ProtoType type = message->descriptor;
  for (unsigned i = 0; i < type->n_fields; i++) {
    ProtoField field = &type->fields[i];
    const void *member = (const char *)message + field->offset;
    const void *quantifier = (const char *)message + field->quantifier_offset;
    if (field_is_repeated(field))
      pack_repeated(field, *(const char *const *)member, *(const size_t *)quantifier, out);
    else if (is_present(type, field, member, quantifier)) pack_value(field, member, out);
  }
  for (unsigned i = 0; i < message->n_unknown_fields; i++)
    pack_unknown(&message->unknown_fields[i], out);
}

Span proto_pack(Arena *arena, const void *message) {
  Buffer out = {.arena = arena};
  buffer_reserve(&out, 0);
  pack_message(message, &out);
  return buffer_span(&out);
}
