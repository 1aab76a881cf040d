// Where nodes ask to be: beside others, or sharded. A sharding is the first of an XlaSharding op's
// `sharding` attr, the _XlaSharding attr, and the device.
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

// Whether it has a sharding, or one that cannot be read. This reports nothing.
bool node_asks_placement(const Graph *graph, const Node *node);

// Gives `id` the device of `from`, and its sharding attr as an _XlaSharding.
void node_copy_placement(Graph *graph, NodeId id, NodeId from);

// TensorFlow will not import a node whose `_class` attr puts it beside one that is gone.
void graph_drop_lost_colocations(Graph *graph);

#endif
