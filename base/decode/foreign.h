// Files that are not what they were taken for: other formats, and ours after damage in transit.
// These are asked only once a reader has failed, since a valid input could resemble any of them.
#ifndef TFPREP_BASE_DECODE_FOREIGN_H
#define TFPREP_BASE_DECODE_FOREIGN_H

#include "base/report/diagnostic.h"

typedef struct {
  const char *name; // Completes "this is".
  const char *advice;
} FileDescription;

// Judged by the first bytes. NULL if they tell nothing.
const FileDescription *foreign_format(Span bytes);

// Where a binary file first shows that it was handled as text, with `cause` completing "damaged
// by". SPAN_NOT_FOUND if it does not.
size_t find_text_mode_damage(Span bytes, const char **cause);

#endif
