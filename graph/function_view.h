// A function's body as a Graph, to read or edit as it is written: attr placeholders stay as they
// are.
#ifndef TFPREP_GRAPH_FUNCTION_VIEW_H
#define TFPREP_GRAPH_FUNCTION_VIEW_H

#include "graph/graph.h"

// Node i is an _Arg for argument i, and the body's nodes follow. Inputs, which a body spells "arg"
// or "node:output_name:index", are resolved; a port that the attrs do not settle is INT32_MAX.
// Returns NULL after reporting, if two nodes share a name.
Graph *function_view(Arena *arena, const Graph *graph, const Function *function);

// The tensor that the function returns for each of its results.
Edge *function_view_results(const Graph *view, const Function *function);

// The FunctionDef, with the view's nodes in place of its own.
Span function_with_view(Arena *arena, const Function *function, const Graph *view);

#endif
