// The bounds that a user promises for integer tensors. Each is kept in an attr of the tensor's
// node, so that it lasts through freezing and every stage.
#ifndef TFPREP_TF2XLA_PROMISED_BOUNDS_H
#define TFPREP_TF2XLA_PROMISED_BOUNDS_H

#include "graph/value/attr.h"

typedef struct {
  int64_t port, most;
} PromisedBound;

typedef AttrItems PromisedBounds;

PromisedBounds node_promised_bounds(const Graph *graph, const Node *node);
bool promised_bounds_next(PromisedBounds *bounds, PromisedBound *bound);

// In place of any that the same output had.
void node_promise_bound(Graph *graph, NodeId id, PromisedBound bound);

#endif
