// The order in which a graph's nodes are lowered.
#ifndef TFPREP_TF2XLA_WALK_SCHEDULE_H
#define TFPREP_TF2XLA_WALK_SCHEDULE_H

#include "graph/graph.h"

typedef Vec(NodeId) Schedule;

// The roots and all that they need over data and control edges, each node after its inputs. The
// order follows from the edges alone, and not from where nodes stand in the graph. An edge from a
// NextIteration closes a loop, so it is followed but sets no order.
//
// Each cycle is reported, and cut: the node that closes it comes before one of its inputs.
Schedule schedule_nodes(Arena *arena, const Graph *graph, const NodeId *roots, size_t root_count);

// Whether a node reads a variable and no edge orders it. Such a read comes before any write.
bool is_free_read(const Graph *graph, const Node *node);

#endif
