// The parts of graph.c that deal with the function library.
#ifndef TFPREP_GRAPH_LIBRARY_H
#define TFPREP_GRAPH_LIBRARY_H

#include "graph/graph.h"

// Adds the functions of a FunctionDefLibrary to the graph's table.
void library_index(Graph *graph, Span library);

// Appends the GraphDef's fields besides its nodes, with the functions as they are now.
void library_write_other_fields(const Graph *graph, Rope *out);

#endif
