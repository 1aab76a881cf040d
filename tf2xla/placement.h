// The sharding that a node asks for, by its _XlaSharding attr or else by its device.
#ifndef TFPREP_TF2XLA_PLACEMENT_H
#define TFPREP_TF2XLA_PLACEMENT_H

#include "graph/graph.h"

enum { NO_CORE = -1 };

typedef struct {
  bool is_sharded;
  int64_t core;  // NO_CORE unless it sits on a single one.
  Span sharding; // The attr's OpSharding, which is valid; its data is NULL if there is no attr.
} Placement;

// Returns false after reporting a device or an attr that cannot be read.
bool node_placement(const Graph *graph, const Node *node, Placement *placement);

// Gives `id` the device and the _XlaSharding attr of `from`.
void node_copy_placement(Graph *graph, NodeId id, NodeId from);

#endif
