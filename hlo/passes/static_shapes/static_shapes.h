// The pass that leaves no dynamic shape but in the entry's result, where an array may be a chain of
// set-dimension-size over a static value. An entry parameter is taken at its bound.
#ifndef TFPREP_HLO_PASSES_STATIC_SHAPES_STATIC_SHAPES_H
#define TFPREP_HLO_PASSES_STATIC_SHAPES_STATIC_SHAPES_H

#include "hlo/passes/rewrite.h"

extern const Pass static_shapes_pass;

// False for a module that is in that form already, as every lowered one is.
bool hlo_needs_static_shapes(const HloModule *module);

#endif
