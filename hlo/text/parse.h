// Reads HLO text. What is parsed points into the text, which must last as long.
#ifndef TFPREP_HLO_TEXT_PARSE_H
#define TFPREP_HLO_TEXT_PARSE_H

#include "hlo/ir/group.h"

// Appends the modules in `text`, which lies in input.text, to `group`. A module may be whole, or
// lack its first line, or be one instruction. Returns false after reporting.
bool hlo_parse_modules(HloGroup *group, HloInput input, Span text);

#endif
