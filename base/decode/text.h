// Text as editors, shells, loggers and chat windows leave it.
#ifndef TFPREP_BASE_DECODE_TEXT_H
#define TFPREP_BASE_DECODE_TEXT_H

#include "base/report/diagnostic.h"

// Whether its first few kilobytes are free of the control characters that text would not have.
bool text_is_plain(Span bytes);

// Whether they are free of all but NULs and a terminal's escapes, as text that is spoilt would be.
bool text_is_nearly_plain(Span bytes);

typedef enum {
  DECODE_ENCODING,  // Byte-order marks, UTF-16, line ends, and marks at the end.
  DECODE_WRAPPINGS, // Those, and a fence, a logger's prefixes and protobuf's debug marker.
} TextDecoding;

// The source as plain UTF-8, with every token on its line and column. That is the source itself if
// it is clean or is not text, which its two ends tell. NULL after reporting.
const Source *text_decode(Arena *arena, const Source *source, TextDecoding decoding);

// In the first few kilobytes, a lone CR with more after it on the line of a comment. Or NULL.
const char *text_find_return_in_comment(Span text);

// The length of the character at the front if it is a space outside ASCII, such as a no-break
// space, or one with no width. Otherwise 0. Scanners skip these between tokens.
size_t text_wide_space_length(Span text);

#endif
