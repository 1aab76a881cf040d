// C's backslash escapes, which protobuf's text format and HLO text share.
#ifndef TFPREP_BASE_FORMAT_ESCAPE_H
#define TFPREP_BASE_FORMAT_ESCAPE_H

#include "base/buffer.h"

enum { LONGEST_ESCAPE = 4 }; // Of those that are written.

// Of a digit in any base up to 16. Other characters give 16 or more.
static inline unsigned digit_value(char c) {
  return (unsigned)(is_digit(c) ? c - '0' : is_letter(c) ? (c | 0x20) - 'a' + 10 : 16);
}

// `at` follows a backslash. Writes the bytes that the escape stands for, which are no more than it
// takes, at `*to` and advances that. Returns what follows the escape, or NULL if it is none.
const char *escape_read(const char *at, const char *end, char **to);

// Writes a code point, in at most four bytes, and returns what follows it.
char *encode_utf8(char *to, uint32_t code);

// Appends `bytes` in double quotes, escaping all but printable ASCII.
void buffer_append_quoted(Buffer *out, Span bytes);
size_t escaped_size(Span bytes); // What that appends between the quotes.

#endif
