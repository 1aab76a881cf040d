// Nodes in an order in which each follows its inputs. A loop's back edge, from a NextIteration,
// does not count, and any other cycle is cut somewhere.
#ifndef TFPREP_GRAPH_ORDER_H
#define TFPREP_GRAPH_ORDER_H

#include "graph/graph.h"

typedef Vec(NodeId) NodeIds;

NodeIds graph_sorted(Arena *arena, const Graph *graph);

// Only `root` and what it needs.
NodeIds graph_needed(Arena *arena, const Graph *graph, NodeId root);

#endif
