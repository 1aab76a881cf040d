#include "base/span.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

int span_compare(Span a, Span b) {
  size_t shared = a.size < b.size ? a.size : b.size;
  int order = shared ? memcmp(a.data, b.data, shared) : 0;
  return order ? order : (a.size > b.size) - (a.size < b.size);
}

static size_t offset_in(Span span, const char *found) {
  return found ? (size_t)(found - span.data) : SPAN_NOT_FOUND;
}

size_t span_find(Span span, Span needle) {
  if (needle.size == 0) return 0;
  if (span.size < needle.size) return SPAN_NOT_FOUND;
  // On a short text such as a name, memmem spends longer building its table than searching.
  enum { SHORT = 64 };
  if (span.size <= SHORT) {
    const char *last = span_end(span) - needle.size;
    for (const char *at = span.data; (at = memchr(at, needle.data[0], (size_t)(last + 1 - at)));
         at++)
      if (memcmp(at, needle.data, needle.size) == 0) return offset_in(span, at);
    return SPAN_NOT_FOUND;
  }
  return offset_in(span, memmem(span.data, span.size, needle.data, needle.size));
}

size_t span_find_byte(Span span, char byte) {
  return span.size ? offset_in(span, memchr(span.data, byte, span.size)) : SPAN_NOT_FOUND;
}

size_t span_find_last_byte(Span span, char byte) {
  return span.size ? offset_in(span, memrchr(span.data, byte, span.size)) : SPAN_NOT_FOUND;
}

Span span_split(Span *rest, char separator) {
  Span head = span_take(*rest, span_find_byte(*rest, separator));
  *rest = span_drop(*rest, head.size + 1);
  return head;
}

Span span_trim(Span span) {
  while (span.size && is_space(span.data[0])) span = span_drop(span, 1);
  while (span.size && is_space(span.data[span.size - 1])) span.size--;
  return span;
}

uint64_t span_hash(Span span) { return XXH3_64bits(span.data, span.size); }

size_t span_utf8_length(Span span) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (span.size == 0) return 0;
  uint8_t lead = (uint8_t)span.data[0];
  if (lead < 0x80) return 1;
  size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead > 0xf4 || span.size < length) return 0;
  uint32_t code = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; i++) {
    uint8_t byte = (uint8_t)span.data[i];
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3fU);
  }
  bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < smallest[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

bool span_starts_with_control(Span span) {
  uint8_t lead = span.size ? (uint8_t)span.data[0] : ' ';
  return lead < ' ' || lead == 0x7f ||
         (lead == 0xc2 && span_utf8_length(span) && (uint8_t)span.data[1] < 0xa0);
}
