// Which computations several calls, loops or branches run, and what it would cost to give each of
// those its own copy.
#ifndef TFPREP_HLO_ANALYSIS_SHARING_H
#define TFPREP_HLO_ANALYSIS_SHARING_H

#include "hlo/ir/module.h"

typedef struct {
  const bool *is_shared; // By a computation's index.
  double added;          // Instructions that the copies would add, which may be exponentially many.
} HloSharing;

// Each computation must stand after its callees. Reducers and the like are not counted.
HloSharing hlo_find_sharing(Arena *arena, const HloModule *module);

#endif
