// The attributes that say the same thing for gather and for scatter.
#ifndef TFPREP_HLO_INFER_INDEXING_H
#define TFPREP_HLO_INFER_INDEXING_H

#include "hlo/ir/attribute.h"

typedef struct {
  HloAttribute window;         // Dimensions of the result, or of the updates, that a window spans.
  HloAttribute dropped;        // Dimensions of the array that a window is one element thick in.
  HloAttribute array_batching; // Those that run along with a dimension of the indices...
  HloAttribute index_batching; // ...which this lists.
  HloAttribute index_map;      // The dimension of the array for each entry of an index vector.
  HloAttribute vector_dim;     // Where the indices hold those vectors.
} IndexingNames;

extern const IndexingNames gather_names, scatter_names;

#endif
