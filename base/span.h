// A view of bytes that someone else owns. It need not end in NUL, and may hold NULs.
#ifndef TFPREP_BASE_SPAN_H
#define TFPREP_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  const char *data; // May be NULL when size is 0.
  size_t size;
} Span;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SPAN_INIT(literal)                                                                         \
  { "" literal, sizeof(literal) - 1 }
#define SPAN(literal) ((Span)SPAN_INIT(literal))
// For "%.*s". Text from an input goes through quoted() instead.
#define SPAN_ARGS(span) (int)(span).size, (span).data ? (span).data : ""
#define SPAN_NOT_FOUND SIZE_MAX

static inline Span span_of(const char *text) { return (Span){text, text ? strlen(text) : 0}; }

static inline Span span_between(const char *begin, const char *end) {
  return (Span){begin, (size_t)(end - begin)};
}

static inline const char *span_end(Span span) {
  return span.size ? span.data + span.size : span.data;
}

// The first `count` bytes, or all if there are fewer.
static inline Span span_take(Span span, size_t count) {
  return (Span){span.data, count < span.size ? count : span.size};
}

// What follows the first `count` bytes.
static inline Span span_drop(Span span, size_t count) {
  return count < span.size ? (Span){span.data + count, span.size - count}
                           : (Span){span_end(span), 0};
}

static inline bool span_equal(Span a, Span b) {
  return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool span_is(Span span, const char *text) { return span_equal(span, span_of(text)); }

static inline bool span_starts_with(Span span, Span prefix) {
  return span_equal(span_take(span, prefix.size), prefix);
}

static inline bool span_ends_with(Span span, Span suffix) {
  return span.size >= suffix.size && span_equal(span_drop(span, span.size - suffix.size), suffix);
}

// Drops `prefix` from the front of `span`, if it is there.
static inline bool span_consume(Span *span, Span prefix) {
  if (!span_starts_with(*span, prefix)) return false;
  *span = span_drop(*span, prefix.size);
  return true;
}

// Character classes of ASCII alone, whatever the locale.
static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
static inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Orders bytewise, as memcmp does; a prefix comes first.
int span_compare(Span a, Span b);

// The offset of a match, or SPAN_NOT_FOUND.
size_t span_find(Span span, Span needle);
size_t span_find_byte(Span span, char byte);
size_t span_find_last_byte(Span span, char byte);

static inline bool span_contains(Span span, Span needle) {
  return span_find(span, needle) != SPAN_NOT_FOUND;
}

// Returns what precedes the first `separator` (or all), and leaves what follows it in `rest`.
Span span_split(Span *rest, char separator);

Span span_trim(Span span);

uint64_t span_hash(Span span);

// The length of the well-formed UTF-8 character at the front, or 0 if there is none.
size_t span_utf8_length(Span span);

// Whether it starts with a character that a terminal obeys: a C0 or C1 control, or DEL.
bool span_starts_with_control(Span span);

#endif
