// Bytes that grow in an arena. Start one as (Buffer){.arena = arena}.
#ifndef TFPREP_BASE_BUFFER_H
#define TFPREP_BASE_BUFFER_H

#include "base/arena.h"

typedef struct {
  Arena *arena;
  char *data;
  size_t size, capacity;
} Buffer;

// Makes room for `extra` more bytes and returns where they go. The caller then adds to `size`.
static inline char *buffer_reserve(Buffer *buffer, size_t extra) {
  if (extra >= buffer->capacity - buffer->size)
    buffer->data =
        arena_grow(buffer->arena, buffer->data, &buffer->capacity, buffer->size + extra + 32, 1);
  return buffer->data + buffer->size;
}

// `bytes` must not lie in the buffer itself.
static inline void buffer_append(Buffer *buffer, Span bytes) {
  if (bytes.size) memcpy(buffer_reserve(buffer, bytes.size), bytes.data, bytes.size);
  buffer->size += bytes.size;
}

static inline void buffer_append_byte(Buffer *buffer, char byte) {
  *buffer_reserve(buffer, 1) = byte;
  buffer->size++;
}

static inline void buffer_append_text(Buffer *buffer, const char *text) {
  buffer_append(buffer, span_of(text));
}

// Not for floating point, which depends on the locale: see base/format/number.h.
PRINTF_LIKE(2) void buffer_format(Buffer *buffer, const char *format, ...);

// Appends `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
void buffer_append_json(Buffer *buffer, Span text);

// In double quotes with C's escapes, so that it is harmless on a terminal. A name goes without them
// if it needs none.
void buffer_append_readable(Buffer *buffer, Span text);
void buffer_append_name(Buffer *buffer, Span name);

// Both views last until the buffer next grows.
static inline Span buffer_span(const Buffer *buffer) { return (Span){buffer->data, buffer->size}; }

static inline const char *buffer_text(Buffer *buffer) {
  *buffer_reserve(buffer, 1) = '\0';
  return buffer->data;
}

#endif
