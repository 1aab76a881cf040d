// A copy of a module that has a life of its own.
#ifndef TFPREP_HLO_PASSES_CLONE_H
#define TFPREP_HLO_PASSES_CLONE_H

#include "hlo/ir/module.h"

// As hlo_import, but nothing is shared with `module` or its input, not even the bytes of constants.
// So errors about the clone have no place in a file.
HloModule *hlo_module_clone(Arena *arena, const HloModule *module);

#endif
