// Quoted strings. Most of a graph's text is in them, so plain runs are copied a word at a time.
#include "proto/text/scan.h"

enum { WORD = 8, BATCH = 256 };

// Copies a word, and returns how many of its bytes are certain to stand for themselves.
static size_t copy_plain(char *to, const char *at, char quote) {
  uint64_t word;
  memcpy(&word, at, WORD);
  memcpy(to, &word, WORD);
  uint64_t stops = bytes_equal(word, quote) | bytes_equal(word, '\\') | bytes_below(word, '\n' + 1);
  return stops ? (size_t)__builtin_ctzll(stops) / 8 : WORD;
}

// Appends up to about BATCH bytes. Returns where it stopped: at the quote, at a fault, or between
// two characters.
static const char *append_batch(Buffer *out, const char *at, const char *end, char quote) {
  char *to = buffer_reserve(out, BATCH + 2 * WORD);
  for (const char *full = to + BATCH; to < full && at != end;) {
    if (*at == '\\') {
      const char *after = escape_read(at + 1, end, &to);
      if (!after) break;
      at = after;
    } else if (*at == quote || *at == '\n' || *at == '\0') {
      break;
    } else {
      size_t count = end - at >= WORD ? copy_plain(to, at, quote) : 0;
      if (count == 0) *to = *at, count = 1;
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
