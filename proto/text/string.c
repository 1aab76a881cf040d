// Quoted strings. Most of a graph's text is in them, so plain runs are copied a block at a time.
#include "proto/text/scan.h"

enum { BATCH = 256 };

// How many bytes at `at`, of a block's worth, are ASCII and certain to stand for themselves.
static size_t count_plain(const char *at, char quote) {
  ByteBlock block = block_at(at);
  return bytes_before_mark((block == (signed char)quote) | (block == '\\') | (block <= '\n'));
}

bool scan_plain_string(Scanner *scanner, Span *text) {
  const char *quote = scanner->at, *at = quote + 1;
  for (size_t count = BLOCK_SIZE; count == BLOCK_SIZE; at += count) {
    if (scanner->end - at < BLOCK_SIZE) return false;
    count = count_plain(at, *quote);
  }
  if (*at != *quote) return false;
  *text = span_between(quote + 1, at);
  scan_from(scanner, at + 1);
  if (!scan_is_at_string(scanner)) return true;
  scanner->at = quote;
  return false;
}

// Appends up to about BATCH bytes. Returns where it stopped: at the quote, at a fault, or between
// two characters.
static const char *append_batch(Buffer *out, const char *at, const char *end, char quote) {
  char *to = buffer_reserve(out, BATCH + 2 * BLOCK_SIZE);
  for (const char *full = to + BATCH; to < full && at != end;) {
    if (*at == '\\') {
      const char *after = escape_read(at + 1, end, &to);
      if (!after) break;
      at = after;
    } else if (*at == quote || *at == '\n' || *at == '\0') {
      break;
    } else {
      size_t count = end - at >= BLOCK_SIZE ? count_plain(at, quote) : 0;
      if (count) memcpy(to, at, BLOCK_SIZE);
      else *to = *at, count = 1;
      at += count, to += count;
    }
  }
  out->size = (size_t)(to - out->data);
  return at;
}

static bool report_fault(const Scanner *scanner, const char *at) {
  if (at == scanner->end || *at == '\n')
    scan_error(scanner, scanner->at, "this string is not closed on its line");
  else if (*at == '\0') scan_error(scanner, at, "a NUL in a string must be written as \\0");
  else scan_error(scanner, at, "this backslash starts no valid escape");
  return false;
}

bool scan_string(Scanner *scanner, Buffer *out) {
  do {
    const char *at = scanner->at + 1, *end = scanner->end;
    char quote = *scanner->at;
    while (at == end || *at != quote) {
      const char *after = append_batch(out, at, end, quote);
      if (after == at) return report_fault(scanner, at);
      at = after;
    }
    scan_from(scanner, at + 1);
  } while (scan_is_at_string(scanner));
  return true;
}
