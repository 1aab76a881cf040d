// Working on C as text.
#ifndef TFPREP_AOT_C_TEXT_H
#define TFPREP_AOT_C_TEXT_H

#include "base/buffer.h"

static inline bool is_identifier_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_';
}

// Takes an identifier, a number, a literal or one other character from the front of `code`, after
// any spaces and // comments. It is empty at the end.
Span next_token(Span *code);

// Likewise, but it passes over all but identifiers.
Span next_identifier(Span *code);

// Drops each line that declares a constant which no later line uses.
Span drop_unused_constants(Arena *arena, Span code);

// Indents the lines of a function's body by their braces.
void append_indented(Buffer *out, Span code);

// A user's text as a string literal, which is also safe inside a comment of either kind.
void append_c_string(Buffer *out, Span text);

#endif
