// The library functions that nodes name, as their op or in an attr.
#ifndef TFPREP_GRAPH_CALLEES_H
#define TFPREP_GRAPH_CALLEES_H

#include "graph/graph.h"

typedef Vec(const Function *) Functions;

// Appends those of one NodeDef. `functions` grows in the graph's arena.
void node_append_callees(const Graph *graph, Span node, Functions *functions);

// All that these NodeDefs call, directly or not, each once.
Functions called_functions(const Graph *graph, const Span *nodes, size_t count);

#endif
