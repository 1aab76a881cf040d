// The prefixes that a logger puts on each line of a text that it dumps:
//
//   I0521 12:04:45.883483    1509 service.cc:186] HloModule m
//   2024-05-21 12:04:45.883483: I service.cc:186] HloModule m
#ifndef TFPREP_BASE_DECODE_LOG_PREFIX_H
#define TFPREP_BASE_DECODE_LOG_PREFIX_H

#include "base/arena.h"

// Both return `text` itself if no line has a prefix.
Span log_prefixes_strip(Arena *arena, Span text);
// Puts spaces in their place, so that every other byte keeps its line and column.
Span log_prefixes_blank(Arena *arena, Span text);

#endif
