#include "graph/tensor_id.h"

#include "base/format/number.h"

TensorId tensor_id_parse(Span text) {
  size_t digits = text.size;
  while (digits && is_digit(text.data[digits - 1])) digits--;
  TensorId id = {text, 0};
  bool has_port = digits > 1 && digits < text.size && text.data[digits - 1] == ':';
  if (has_port && parse_int64(span_drop(text, digits), &id.port))
    return (TensorId){span_take(text, digits - 1), id.port};
  return span_consume(&text, SPAN("^")) ? (TensorId){text, CONTROL_PORT} : (TensorId){text, 0};
}

Span tensor_id_text(Arena *arena, TensorId id) {
  Buffer text = {.arena = arena};
  buffer_append(&text, id.node);
  buffer_append_byte(&text, ':');
  buffer_append_int(&text, id.port);
  buffer_text(&text);
  return buffer_span(&text);
}
