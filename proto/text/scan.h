// The tokens of protobuf's text format. A scanner always rests at the start of a token, or at the
// end: whatever takes a token also takes the space and comments after it.
#ifndef TFPREP_PROTO_TEXT_SCAN_H
#define TFPREP_PROTO_TEXT_SCAN_H

#include "base/bytewise.h"
#include "base/format/escape.h"
#include "proto/descriptor.h"

// What we take and protobuf's own parser does not.
typedef enum { LIBERTY_SLASHES, LIBERTY_WIDE_SPACE, LIBERTY_ENUM_CASE, LIBERTY_COUNT } Liberty;

typedef struct {
  const char *at, *end;
  Context *context;
  const Source *source;
  const char *liberties[LIBERTY_COUNT]; // Where each was first taken, or NULL.
} Scanner;

static inline bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

// The next character, or NUL at the end.
static inline char scan_peek(const Scanner *scanner) {
  return (char)(scanner->at != scanner->end ? *scanner->at : 0);
}

// The same as scan_from, for when there is more than ASCII space to pass.
void scan_past_comments(Scanner *scanner, const char *at);

// Moves to the first token at or after `at`.
static inline void scan_from(Scanner *scanner, const char *at) {
  const char *end = scanner->end;
  while (at != end && (*at == ' ' || *at == '\n')) {
    bool is_indented = *at++ == '\n' && end - at >= BLOCK_SIZE;
    if (is_indented) at += bytes_before_mark(block_at(at) != ' ');
  }
  scanner->at = at;
  if (at != end && ((signed char)*at < ' ' || *at == '#' || *at == '/'))
    scan_past_comments(scanner, at);
}

// Takes the punctuation mark if it is next.
static inline bool scan_mark(Scanner *scanner, char mark) {
  if (scan_peek(scanner) != mark) return false;
  scan_from(scanner, scanner->at + 1);
  return true;
}

static inline bool scan_is_at_string(const Scanner *scanner) {
  return scan_peek(scanner) == '"' || scan_peek(scanner) == '\'';
}

// Takes a name or a number. It is empty if neither is next.
Span scan_word(Scanner *scanner);

// After a name, whether a field's value starts. HLO text can also start with a word and a brace,
// but its next word is followed by neither a colon nor a brace.
bool scan_takes_field_value(Scanner *scanner);

// Takes a string that stands alone and is all ASCII with no escape, if one is next. Its content is
// then `*text`.
bool scan_plain_string(Scanner *scanner, Span *text);

// Each of these returns false after reporting.

// Takes adjacent strings, and appends the bytes that they stand for.
bool scan_string(Scanner *scanner, Buffer *out);

// Takes a value of a numeric field, and gives it as the wire holds it.
bool scan_scalar(Scanner *scanner, ProtoField field, uint64_t *wire_value);

// Reports that the token at `at` is not what was expected. Returns false.
PRINTF_LIKE(3) bool scan_expected(const Scanner *scanner, const char *at, const char *format, ...);

PRINTF_LIKE(3)
Diagnostic *scan_error(const Scanner *scanner, const char *at, const char *format, ...);

#endif
