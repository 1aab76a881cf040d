// Following a graph's edges, either way, and its calls.
#ifndef TFPREP_GRAPH_TRAVERSAL_H
#define TFPREP_GRAPH_TRAVERSAL_H

#include "graph/graph.h"

// The node that an input comes from, or NULL if there is no such input.
const Node *node_producer(const Graph *graph, const Node *node, size_t index);

typedef Vec(NodeId) NodeIds;

// The nodes in an order in which each follows its inputs. A loop's back edge, from a NextIteration,
// does not count, and any other cycle is cut somewhere.
NodeIds graph_sorted(Arena *arena, const Graph *graph);

typedef Vec(Edge) EdgeVec;

// Only the roots' nodes and what they need, over back edges too.
NodeIds graph_needed(Arena *arena, const Graph *graph, EdgeVec roots);

// The data edges, from the producer's side. The consumers of node n are nodes[start[n]] up to
// nodes[start[n + 1]], in the graph's order and once for each edge.
typedef struct {
  const uint32_t *start;
  const NodeId *nodes;
} Consumers;

Consumers graph_consumers(const Graph *graph, Arena *arena);

static inline bool edge_carries_data(Edge edge) {
  return edge.node != NO_NODE && !edge_is_control(edge);
}

typedef Vec(const Function *) Functions;

// Appends the library functions that one NodeDef names, as its op or in an attr. `functions` grows
// in the graph's arena.
void node_append_callees(const Graph *graph, Span node, Functions *functions);

// All that these NodeDefs call, directly or not, each once.
Functions called_functions(const Graph *graph, const Span *nodes, size_t count);

#endif
