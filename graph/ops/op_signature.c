// The notation, in which spaces are exactly as shown and strings have their punctuation escaped:
//
//   signature = "(" arguments ") -> (" arguments ")" ("; " (attr | "deprecated " version | flag))*
//   argument  = name ": " ["&"] [count_attr "*"] (type | type_attr | type_list_attr "...")
//   attr      = name ": " kind [" >= " minimum] [" = " default] [" in " allowed]
//
// "&" marks a reference, and a flag is the name of a boolean field of OpDef. A value is as in
// protobuf's text format, except that a type is spelt "float" for DT_FLOAT.
#include "graph/ops/op_signature.h"

#include "proto/schema/tf_types.pb-c.h"

// Cuts `text` short at the first `separator`. Returns what followed it, with NULL data if none did.
static Span cut(Span *text, const char *separator) {
  size_t offset = span_find(*text, span_of(separator));
  if (offset == SPAN_NOT_FOUND) return (Span){0};
  Span after = span_drop(*text, offset + strlen(separator));
  text->size = offset;
  return after;
}

// Takes the first of the items that `separator` divides `list` into.
static Span take_item(Span *list, const char *separator) {
  Span item = *list;
  *list = cut(&item, separator);
  return item;
}

static void append_string(Buffer *out, const char *field, Span value) {
  if (value.size) buffer_format(out, " %s: '%.*s'", field, SPAN_ARGS(value));
}

// Writes each word of `text` as the name of a DataType.
static void append_types(Buffer *out, Span text) {
  for (size_t i = 0; i < text.size; i++) {
    char c = text.data[i];
    if (is_letter(c) && (i == 0 || strchr("[,", text.data[i - 1]))) buffer_append_text(out, "DT_");
    buffer_append_byte(out, (char)(is_letter(c) ? c & ~0x20 : c));
  }
}

static void expand_argument_type(Span type, Buffer *out) {
  if (span_ends_with(type, SPAN("..."))) {
    append_string(out, "type_list_attr", take_item(&type, "..."));
    return;
  }
  Buffer name = {.arena = out->arena};
  append_types(&name, type);
  if (protobuf_c_enum_descriptor_get_value_by_name(&tf__data_type__descriptor, buffer_text(&name)))
    buffer_format(out, " type: %s", name.data);
  else append_string(out, "type_attr", type);
}

static void expand_arguments(const char *field, Span parenthesised, Buffer *out) {
  for (Span list = {parenthesised.data + 1, parenthesised.size - 2}; list.size;) {
    Span type = take_item(&list, ", ");
    buffer_format(out, " %s {", field);
    append_string(out, "name", take_item(&type, ": "));
    if (span_consume(&type, SPAN("&"))) buffer_append_text(out, " is_ref: true");
    if (span_contains(type, SPAN("*"))) append_string(out, "number_attr", take_item(&type, "*"));
    expand_argument_type(type, out);
    buffer_append_text(out, " }");
  }
}

static void expand_value(const char *field, Span kind, Span value, Buffer *out) {
  if (!value.data) return;
  if (span_consume(&kind, SPAN("list("))) kind.size--;
  bool has_initial_as_field = span_is(kind, "string") || span_is(kind, "int") ||
                              span_is(kind, "float") || span_is(kind, "bool");
  bool is_list = span_starts_with(value, SPAN("["));
  buffer_format(out, " %s { %s%.*s: ", field, is_list ? "list { " : "",
                has_initial_as_field ? 1 : (int)kind.size, kind.data);
  if (span_is(kind, "type")) append_types(out, value);
  else buffer_append(out, value);
  buffer_append_text(out, is_list ? " } }" : " }");
}

static void expand_attr(Span attr, Buffer *out) {
  buffer_append_text(out, " attr {");
  append_string(out, "name", take_item(&attr, ": "));
  Span allowed = cut(&attr, " in ");
  Span default_value = cut(&attr, " = ");
  Span minimum = cut(&attr, " >= ");
  append_string(out, "type", attr);
  expand_value("default_value", attr, default_value, out);
  if (minimum.data) buffer_format(out, " has_minimum: true minimum: %.*s", SPAN_ARGS(minimum));
  expand_value("allowed_values", attr, allowed, out);
  buffer_append_text(out, " }");
}

void op_signature_expand(Span name, Span signature, Buffer *out) {
  append_string(out, "name", name);
  expand_arguments("input_arg", take_item(&signature, " -> "), out);
  expand_arguments("output_arg", take_item(&signature, "; "), out);
  while (signature.size) {
    Span part = take_item(&signature, "; ");
    if (span_contains(part, SPAN(": "))) expand_attr(part, out);
    else if (span_consume(&part, SPAN("deprecated ")))
      buffer_format(out, " deprecation { version: %.*s }", SPAN_ARGS(part));
    else buffer_format(out, " %.*s: true", SPAN_ARGS(part));
  }
}
