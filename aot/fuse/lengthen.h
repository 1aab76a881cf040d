// Vectors lie along a fusion's innermost loop, which a short last axis, such as three colours,
// would leave mostly empty. This pass gives such broadcasts and reductions longer rows.
// Simplification would undo it, so it comes last.
#ifndef TFPREP_AOT_FUSE_LENGTHEN_H
#define TFPREP_AOT_FUSE_LENGTHEN_H

#include "hlo/passes/rewrite.h"

extern const Pass lengthen_pass;

#endif
