#include "base/buffer.h"

#include <stdio.h>

void buffer_format(Buffer *buffer, const char *format, ...) {
  for (size_t room = 64;;) {
    va_list arguments;
    char *end = buffer_reserve(buffer, room);
    va_start(arguments, format);
    int length = vsnprintf(end, room, format, arguments);
    va_end(arguments);
    if (length < 0) context_out_of_memory(arena_context(buffer->arena));
    if ((size_t)length < room) {
      buffer->size += (size_t)length;
      return;
    }
    room = (size_t)length + 1;
  }
}

void buffer_append_json(Buffer *buffer, Span text) {
  buffer_append_byte(buffer, '"');
  while (text.size) {
    size_t length = span_utf8_length(text);
    unsigned char lead = (unsigned char)text.data[0];
    if (length == 0) buffer_append_text(buffer, "\\ufffd");
    else if (lead == '"' || lead == '\\') buffer_format(buffer, "\\%c", lead);
    else if (span_starts_with_control(text))
      buffer_format(buffer, "\\u%04x", (unsigned char)text.data[length - 1]);
    else buffer_append(buffer, span_take(text, length));
    text = span_drop(text, length ? length : 1);
  }
  buffer_append_byte(buffer, '"');
}

void buffer_append_readable(Buffer *buffer, Span text) {
  buffer_append_byte(buffer, '"');
  while (text.size) {
    size_t length = span_starts_with_control(text) ? 0 : span_utf8_length(text);
    unsigned char lead = (unsigned char)text.data[0];
    if (lead == '"' || lead == '\\') buffer_format(buffer, "\\%c", lead);
    else if (lead == '\n') buffer_append_text(buffer, "\\n");
    else if (length == 0) buffer_format(buffer, "\\%03o", lead);
    else buffer_append(buffer, span_take(text, length));
    text = span_drop(text, length ? length : 1);
  }
  buffer_append_byte(buffer, '"');
}

void buffer_append_name(Buffer *buffer, Span name) {
  size_t plain = 0;
  while (plain < name.size && name.data[plain] > ' ' && name.data[plain] < 0x7f &&
         !strchr("\"\\,()", name.data[plain]))
    plain++;
  if (plain && plain == name.size) buffer_append(buffer, name);
  else buffer_append_readable(buffer, name);
}
