// The facts about fields and messages that protobuf-c's descriptors leave implicit.
#include "proto/descriptor.h"

bool type_is_map_entry(ProtoType type) {
  return type->n_fields == 2 && strcmp(type->fields[0].name, "key") == 0 &&
         span_ends_with(span_of(type->short_name), SPAN("Entry"));
}

NumberType field_number_type(ProtoField field) {
  static const NumberType types[PROTOBUF_C_TYPE_MESSAGE + 1] = {
      [PROTOBUF_C_TYPE_INT32] = {NUMBER_SIGNED, 32},
      [PROTOBUF_C_TYPE_INT64] = {NUMBER_SIGNED, 64},
      [PROTOBUF_C_TYPE_SFIXED32] = {NUMBER_SIGNED, 32},
      [PROTOBUF_C_TYPE_SFIXED64] = {NUMBER_SIGNED, 64},
      [PROTOBUF_C_TYPE_ENUM] = {NUMBER_SIGNED, 32},
      [PROTOBUF_C_TYPE_SINT32] = {NUMBER_ZIGZAG, 32},
      [PROTOBUF_C_TYPE_SINT64] = {NUMBER_ZIGZAG, 64},
      [PROTOBUF_C_TYPE_UINT32] = {NUMBER_UNSIGNED, 32},
      [PROTOBUF_C_TYPE_UINT64] = {NUMBER_UNSIGNED, 64},
      [PROTOBUF_C_TYPE_FIXED32] = {NUMBER_UNSIGNED, 32},
      [PROTOBUF_C_TYPE_FIXED64] = {NUMBER_UNSIGNED, 64},
      [PROTOBUF_C_TYPE_FLOAT] = {NUMBER_REAL, 32},
      [PROTOBUF_C_TYPE_DOUBLE] = {NUMBER_REAL, 64},
      [PROTOBUF_C_TYPE_BOOL] = {NUMBER_BOOL, 32},
  };
  return types[field->type];
}

uint64_t number_from_wire(NumberType type, uint64_t value) {
  if (type.kind == NUMBER_BOOL) return value != 0;
  if (type.bits == 32) value = (uint32_t)value;
  if (type.kind == NUMBER_ZIGZAG) return value >> 1 ^ (0 - (value & 1));
  return type.kind == NUMBER_SIGNED && type.bits == 32 ? (uint64_t)(int32_t)value : value;
}

uint64_t number_to_wire(NumberType type, uint64_t number) {
  if (type.kind == NUMBER_BOOL) return number != 0;
  if (type.kind != NUMBER_SIGNED && type.kind != NUMBER_ZIGZAG) return number;
  if (type.bits == 32) number = (uint64_t)(int32_t)number;
  return type.kind == NUMBER_ZIGZAG ? number << 1 ^ (0 - (number >> 63)) : number;
}

void field_append_scalar(Buffer *out, ProtoField field, uint64_t wire_value) {
  WireType type = field_wire_type(field);
  if (type == WIRE_VARINT) wire_append_varint(out, wire_value);
  else buffer_append(out, (Span){(const char *)&wire_value, type == WIRE_FIXED32 ? 4 : 8});
}
