// A graph's data edges, from the producer's side.
#ifndef TFPREP_GRAPH_CONSUMERS_H
#define TFPREP_GRAPH_CONSUMERS_H

#include "graph/graph.h"

// The consumers of node n are nodes[start[n]] up to nodes[start[n + 1]], in the graph's order and
// once for each edge.
typedef struct {
  const uint32_t *start;
  const NodeId *nodes;
} Consumers;

Consumers graph_consumers(const Graph *graph, Arena *arena);

static inline bool edge_carries_data(Edge edge) {
  return edge.node != NO_NODE && !edge_is_control(edge);
}

#endif
