// "Did you mean": start from (Suggestions){.typed = name}, offer every known name, add the hint.
#ifndef TFPREP_BASE_REPORT_SUGGEST_H
#define TFPREP_BASE_REPORT_SUGGEST_H

#include "base/report/diagnostic.h"

enum { MOST_SUGGESTIONS = 3 };

typedef struct {
  Span typed;
  Span nearest[MOST_SUGGESTIONS]; // The first offered of those at the least distance.
  size_t count, distance;
} Suggestions;

void suggest_offer(Suggestions *suggestions, Span candidate);

// Adds nothing, and returns false, if no name was near.
bool suggest_hint(Context *context, Diagnostic *diagnostic, const Suggestions *suggestions);

#endif
