// Input that gzip has compressed.
#ifndef TFPREP_BASE_DECODE_GZIP_H
#define TFPREP_BASE_DECODE_GZIP_H

#include "base/report/diagnostic.h"

// No message and no text starts with these bytes.
static inline bool is_gzip(Span bytes) { return span_starts_with(bytes, SPAN("\x1f\x8b")); }

// What the source's members hold, joined, under the same name. NULL after reporting.
const Source *gzip_expand(Arena *arena, const Source *source);

#endif
