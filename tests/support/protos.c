#include "tests/support/protos.h"

#include "base/io/input.h"

bool read_message(Context *context, ProtoType type, Span content, ProtoForm form, ProtoFile *file) {
  const Source *source = input_from_memory(context->arena, "in", content);
  return proto_read(context->arena, source, content, type, form, file);
}

Span wire_of_text(Context *context, ProtoType type, const char *text) {
  ProtoFile file;
  if (!read_message(context, type, span_of(text), PROTO_TEXT, &file))
    fail_msg("%s", rendered_diagnostics(context));
  return file.wire;
}

const char *text_of_wire(Context *context, ProtoType type, Span wire) {
  Buffer text = {.arena = context->arena};
  assert_true(proto_is_valid(type, wire));
  proto_print_line(type, wire, &text);
  return buffer_text(&text);
}

void assert_bytes_equal(Span actual, Span expected) {
  assert_int_equal(actual.size, expected.size);
  assert_memory_equal(actual.data, expected.data, expected.size);
}
