// Where each variable's value comes from, found by following the graph's own restore ops.
#ifndef TFPREP_GRAPH_SAVED_RESTORE_H
#define TFPREP_GRAPH_SAVED_RESTORE_H

#include "graph/value/attr.h"

// The value is computed, unless it is one of these two.
typedef struct {
  bool is_restored; // Straight from the checkpoint,
  Span key, slice;  // as the restore op gives them.
  Attr constant;    // A Const's value.
} Assignment;

// Adds each assignment that running `root` makes, also in the functions it calls, to a table from
// resource_identity to Assignment. With NO_NODE it adds all in the graph that restore a variable.
// Reports if it cannot follow them all.
void trace_assignments(const Graph *graph, NodeId root, Table *assignments);

#endif
