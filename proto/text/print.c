// Wire bytes as text, laid out as protobuf lays it out. The one difference is that a NaN keeps its
// sign, which protobuf reads but does not write.
#include "base/format/escape.h"
#include "base/format/number.h"
#include "base/limits.h"
#include "proto/canonical.h"

typedef struct {
  CanonicalStack stack;
  Buffer *out;
  bool on_one_line;
  size_t depth;
  Printed result;
} Printer;

static void print_real(Buffer *out, unsigned bits, uint64_t number) {
  union {
    uint64_t bits;
    float narrow;
    double wide;
  } real = {number};
  if (bits == 32) buffer_append_float(out, real.narrow);
  else buffer_append_double(out, real.wide);
}

static void print_number(Buffer *out, ProtoField field, uint64_t wire_value) {
  NumberType type = field_number_type(field);
  uint64_t number = number_from_wire(type, wire_value);
  const ProtobufCEnumValue *named =
      field->type == PROTOBUF_C_TYPE_ENUM
          ? protobuf_c_enum_descriptor_get_value(field->descriptor, (int)number)
          : NULL;
  if (named) buffer_append_text(out, named->name);
  else if (type.kind == NUMBER_BOOL) buffer_append_text(out, number ? "true" : "false");
  else if (type.kind == NUMBER_REAL) print_real(out, type.bits, number);
  else if (type.kind == NUMBER_UNSIGNED) buffer_append_uint(out, number);
  else buffer_append_int(out, (int64_t)number);
}

static void start_line(Printer *printer, const char *word, Span mark) {
  size_t indent = printer->on_one_line ? 0 : 2 * printer->depth;
  memset(buffer_reserve(printer->out, indent), ' ', indent);
  printer->out->size += indent;
  buffer_append_text(printer->out, word);
  buffer_append(printer->out, mark);
}

static void end_line(Printer *printer) {
  buffer_append_byte(printer->out, printer->on_one_line ? ' ' : '\n');
}

// Whether the text stays within its limit with these bytes in quotes.
static bool has_room_for(Printer *printer, Span bytes) {
  size_t size = printer->out->size;
  if (size + LONGEST_ESCAPE * bytes.size > LIMIT_MESSAGE_BYTES)
    printer->result.is_cut_off |= size + escaped_size(bytes) > LIMIT_MESSAGE_BYTES;
  return !printer->result.is_cut_off;
}

static void print_numeric_field(Printer *printer, ProtoField field, uint64_t wire_value) {
  start_line(printer, field->name, SPAN(": "));
  print_number(printer->out, field, wire_value);
  end_line(printer);
}

static void print_message(Printer *printer, ProtoType type, Span wire);

static void print_field(Printer *printer, ProtoField field, const WireField *wire) {
  if (field_is_message(field)) {
    start_line(printer, field->name, SPAN(" {"));
    end_line(printer);
    printer->depth++;
    print_message(printer, field->descriptor, wire->bytes);
    printer->depth--;
    start_line(printer, "}", SPAN(""));
    end_line(printer);
  } else if (field_wire_type(field) == WIRE_BYTES) {
    start_line(printer, field->name, SPAN(": "));
    if (has_room_for(printer, wire->bytes)) buffer_append_quoted(printer->out, wire->bytes);
    end_line(printer);
  } else if (field_is_repeated(field)) {
    WireScalars scalars = field_scalars(field, wire);
    for (uint64_t value; has_room_for(printer, SPAN("")) && wire_next_scalar(&scalars, &value);)
      print_numeric_field(printer, field, value);
  } else {
    print_numeric_field(printer, field, wire->value);
  }
}

static bool is_default(ProtoField field, const WireField *wire) {
  return wire->type == WIRE_BYTES ? wire->bytes.size == 0
                                  : number_from_wire(field_number_type(field), wire->value) == 0;
}

static void print_message(Printer *printer, ProtoType type, Span wire) {
  size_t first = canonicalize_message(&printer->stack, type, wire);
  for (size_t i = first; i < printer->stack.fields.count && has_room_for(printer, SPAN("")); i++) {
    CanonicalField each = printer->stack.fields.items[i];
    if (!each.field) printer->result.unknown_count++;
    else if (!is_default(each.field, &each.wire) || !field_omits_default(type, each.field))
      print_field(printer, each.field, &each.wire);
  }
  printer->stack.fields.count = first;
}

static Printed print(ProtoType type, Span wire, bool on_one_line, Buffer *out) {
  Arena *scratch = arena_new(arena_context(out->arena));
  Printer printer = {.stack.arena = scratch, .out = out, .on_one_line = on_one_line};
  size_t start = out->size;
  print_message(&printer, type, wire);
  if (on_one_line && out->size > start) out->size--;
  arena_free(scratch);
  return printer.result;
}

Printed proto_print(ProtoType type, Span wire, Buffer *out) {
  return print(type, wire, false, out);
}

Printed proto_print_line(ProtoType type, Span wire, Buffer *out) {
  return print(type, wire, true, out);
}
