// HLO lets an array with a dynamic size be declared static, as a callee's parameter for one, and it
// keeps its size all the same. A pass that trusts static shapes must leave such a module alone.
#ifndef TFPREP_HLO_PASSES_UNDECLARED_SIZES_H
#define TFPREP_HLO_PASSES_UNDECLARED_SIZES_H

#include "hlo/ir/module.h"

bool hlo_has_undeclared_sizes(Arena *arena, const HloModule *module);

#endif
