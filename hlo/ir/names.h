// The names of instructions and computations.
#ifndef TFPREP_HLO_IR_NAMES_H
#define TFPREP_HLO_IR_NAMES_H

#include "hlo/ir/module.h"

// Letters, digits, `_`, `.` and `-`.
extern const char hlo_name_characters[256];

static inline bool hlo_is_name_character(char c) { return hlo_name_characters[(uint8_t)c] == '#'; }

// The name itself if XLA takes it, or else the nearest that it does.
Span hlo_name_sanitize(Arena *arena, Span name);

// The naming that hlo_module_finish describes.
void hlo_module_number_names(HloModule *module);

// Text may use a name again in another computation; a proto may not. This renames each later use
// as XLA does, `x` to `x.1`, unless module->has_unique_names. The writers call it, so that
// diagnostics have the names that the user wrote.
void hlo_module_make_names_unique(HloModule *module);

#endif
