// Questions about protobuf-c's descriptors, for the code in this folder that they drive.
//
// That code counts on what holds for our schemas, and what a test checks: they have at most
// MOST_TYPES messages, each with at most MOST_FIELDS fields and at most one oneof.
#ifndef TFPREP_PROTO_DESCRIPTOR_H
#define TFPREP_PROTO_DESCRIPTOR_H

#include "proto/message.h"
#include "proto/wire.h"

enum { MOST_TYPES = 240, MOST_FIELDS = 128 };

typedef const ProtobufCFieldDescriptor *ProtoField;

// NULL if the message has no such field.
static inline ProtoField field_by_number(ProtoType type, uint32_t number) {
  if (number - 1 < type->n_fields && type->fields[number - 1].id == number)
    return &type->fields[number - 1];
  // Fields are sorted, and their numbers have few gaps.
  size_t at = number < type->n_fields ? number : type->n_fields;
  while (at && type->fields[at - 1].id > number) at--;
  return at && type->fields[at - 1].id == number ? &type->fields[at - 1] : NULL;
}

// Of one value, not of a packed run.
static inline WireType field_wire_type(ProtoField field) {
  static const uint8_t types[] = {
      [PROTOBUF_C_TYPE_SFIXED32] = WIRE_FIXED32, [PROTOBUF_C_TYPE_SFIXED64] = WIRE_FIXED64,
      [PROTOBUF_C_TYPE_FIXED32] = WIRE_FIXED32,  [PROTOBUF_C_TYPE_FIXED64] = WIRE_FIXED64,
      [PROTOBUF_C_TYPE_FLOAT] = WIRE_FIXED32,    [PROTOBUF_C_TYPE_DOUBLE] = WIRE_FIXED64,
      [PROTOBUF_C_TYPE_STRING] = WIRE_BYTES,     [PROTOBUF_C_TYPE_BYTES] = WIRE_BYTES,
      [PROTOBUF_C_TYPE_MESSAGE] = WIRE_BYTES,
  };
  return (WireType)types[field->type];
}

static inline bool field_is_message(ProtoField field) {
  return field->type == PROTOBUF_C_TYPE_MESSAGE;
}

static inline bool field_is_repeated(ProtoField field) {
  return field->label == PROTOBUF_C_LABEL_REPEATED;
}

static inline bool field_is_in_oneof(ProtoField field) {
  return field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF;
}

static inline bool field_is_packable(ProtoField field) {
  return field_is_repeated(field) && field_wire_type(field) != WIRE_BYTES;
}

// Proto3 demands UTF-8 of its strings; proto2 does not.
static inline bool field_is_utf8(ProtoField field) {
  return field->type == PROTOBUF_C_TYPE_STRING && field->label != PROTOBUF_C_LABEL_OPTIONAL;
}

// The field that these wire bytes are a value of, or NULL if they are an unknown field.
static inline ProtoField field_of_wire(ProtoType type, const WireField *wire) {
  ProtoField field = field_by_number(type, wire->number);
  if (!field || wire->type == field_wire_type(field)) return field;
  return wire->type == WIRE_BYTES && field_is_repeated(field) ? field : NULL;
}

// The values of a packed run, or the one value, of a numeric field.
static inline WireScalars field_scalars(ProtoField field, const WireField *wire) {
  return (WireScalars){.rest = wire->whole, .number = field->id, .type = field_wire_type(field)};
}

// Descriptors do not mark these, so they are known by the names that protoc gives them.
bool type_is_map_entry(ProtoType type);

// Whether a zero or empty value of the field is the same as none, and so is not written.
static inline bool field_omits_default(ProtoType type, ProtoField field) {
  return field->label == PROTOBUF_C_LABEL_NONE && !field_is_message(field) &&
         !field_is_in_oneof(field) && !type_is_map_entry(type);
}

// What a numeric field holds.
typedef enum { NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_ZIGZAG, NUMBER_BOOL, NUMBER_REAL } NumberKind;

typedef struct {
  NumberKind kind;
  unsigned bits;
} NumberType;

NumberType field_number_type(ProtoField field);

// From a value on the wire to the number (sign-extended, or a real's bits), and back.
uint64_t number_from_wire(NumberType type, uint64_t value);
uint64_t number_to_wire(NumberType type, uint64_t number);

// Appends a value of a numeric field, without a tag.
void field_append_scalar(Buffer *out, ProtoField field, uint64_t wire_value);

#endif
