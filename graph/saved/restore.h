// Where each variable's value comes from, found by following the graph's own restore ops.
#ifndef TFPREP_GRAPH_SAVED_RESTORE_H
#define TFPREP_GRAPH_SAVED_RESTORE_H

#include "graph/graph.h"

// VarHandleOp, VariableV2 or Variable.
bool node_is_variable(const Node *node);

// What tells variables apart: nodes with the same container and shared name are one variable.
Span variable_identity(const Graph *graph, const Node *node);

typedef struct {
  bool is_restored; // Straight from the checkpoint; else the value is computed.
  Span key, slice;  // As the restore op gives them.
} Assignment;

// Adds each assignment that running `root` makes, also in the functions it calls, to a table from
// variable_identity to Assignment. With NO_NODE it adds all in the graph that restore a variable.
void trace_assignments(const Graph *graph, NodeId root, Table *assignments);

#endif
