// What the options that are set by name have in common. Each function returns false after reporting
// wrong usage.
#ifndef TFPREP_DRIVER_OPTION_H
#define TFPREP_DRIVER_OPTION_H

#include "base/report/suggest.h"

// The format gives the rule that the value breaks, such as "--name takes a C identifier".
PRINTF_LIKE(3) bool refuse_value(Arena *arena, Span value, const char *format, ...);

// `near` has been offered every name that is known.
bool refuse_option(Arena *arena, Suggestions *near);

// A flag's value is NULL or empty, so that one such as "false" cannot be taken to set it.
bool set_flag(Arena *arena, const char *name, const char *value, bool *flag);

#endif
