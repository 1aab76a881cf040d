// Integers to and from text.
#include "base/format/number.h"

enum { LONGEST_INTEGER = 20 };

bool parse_uint64(Span text, uint64_t *value) {
  uint64_t sum = 0;
  for (size_t i = 0; i < text.size; i++)
    if (!is_digit(text.data[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
        __builtin_add_overflow(sum, text.data[i] - '0', &sum))
      return false;
  *value = sum;
  return text.size > 0;
}

bool parse_int64(Span text, int64_t *value) {
  bool negative = span_consume(&text, SPAN("-"));
  uint64_t magnitude;
  if (!parse_uint64(text, &magnitude) || magnitude > (uint64_t)INT64_MAX + negative) return false;
  *value = (int64_t)(negative ? 0 - magnitude : magnitude);
  return true;
}

void buffer_append_uint(Buffer *buffer, uint64_t value) {
  size_t size = 1;
  for (uint64_t rest = value; rest >= 10; rest /= 10) size++;
  char *text = buffer_reserve(buffer, LONGEST_INTEGER);
  buffer->size += size;
  for (; size; value /= 10) text[--size] = (char)('0' + value % 10);
}
