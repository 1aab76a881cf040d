// Text in UTF-16, as Windows PowerShell's `>` and Notepad's "Unicode" write it.
#ifndef TFPREP_BASE_DECODE_UTF16_H
#define TFPREP_BASE_DECODE_UTF16_H

#include "base/report/diagnostic.h"

// Whether it starts with UTF-16's byte-order mark, and not with the longer one of UTF-32.
bool is_utf16(Span bytes);

// The source's text in UTF-8, without the mark. Returns false after reporting.
bool utf16_decode(Arena *arena, const Source *source, Span *text);

#endif
