// Simplifying a module.
#ifndef TFPREP_DRIVER_OPTIMIZE_H
#define TFPREP_DRIVER_OPTIMIZE_H

#include "hlo/passes/passes.h"

// The passes that a list such as "inline,fold" names, or the simplifying ones for NULL. Returns
// false after reporting wrong usage.
bool driver_choose_passes(Arena *arena, const char *names, Passes *passes);

// hlo_run_passes, as a stage of the work.
HloModule *driver_optimize(Arena *arena, const HloModule *module, Passes passes,
                           PassOptions options);

#endif
