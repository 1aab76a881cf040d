// What a Config's fetches need, found without changing the graph.
#ifndef TFPREP_TF2XLA_INSPECT_NEEDS_H
#define TFPREP_TF2XLA_INSPECT_NEEDS_H

#include "base/format/picture.h"
#include "tf2xla/model.h"

enum { IS_FED = 1, IS_FETCHED = 2, IS_NEEDED = 4, IS_FED_TO_A_FETCH = 8 };

// Both by node.
typedef struct {
  uint8_t *flags;
  NodeId *needed_by; // The next node on a shortest path to a fetch; NO_NODE for a fetch.
} FetchNeeds;

// The walk stops at fed tensors. The model may have no Config, and then needs nothing.
FetchNeeds model_needs(const Model *model);

// The unfed outputs of dequeues that the fetches need, short of what lies behind those, in the
// graph's order.
typedef Vec(Edge) EdgeList;
EdgeList model_dequeued_needs(const Model *model);

// Appends the shortest path by which a fetch needs a node, or that none does. Returns false after
// reporting that there is no such node.
bool explain_need(const Model *model, Span name, Buffer *out);

// A box for each node.
Picture model_picture(const Model *model);

#endif
