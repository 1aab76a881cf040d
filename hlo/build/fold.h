// Compile-time values, from running the evaluator on what has been built. Nothing is evaluated
// until it is asked for, nor twice, and folding changes nothing in the module.
#ifndef TFPREP_HLO_BUILD_FOLD_H
#define TFPREP_HLO_BUILD_FOLD_H

#include "hlo/build/builder.h"

// Whether a value depends on nothing that varies at run time. This evaluates nothing.
bool is_constant(Value value);

// The value, or NULL if it is not constant or is too costly to compute. Then `why`, unless it is
// NULL, gets words such as: depends on feed "x:0".
const Literal *fold(Value value, const char **why);

#endif
