// The ways besides a plain placeholder by which values come into a graph.
#ifndef TFPREP_GRAPH_OPS_INPUT_OPS_H
#define TFPREP_GRAPH_OPS_INPUT_OPS_H

#include "graph/ops/signature.h"

// It takes the next element from an iterator, a queue, a staging area or a reader. To compile what
// follows, its outputs are fed.
bool node_is_dequeue(const Graph *graph, const Node *node);

// As node_output, and for a dequeue with the shape that its iterator or queue declares.
OutputInfo input_tensor(const Graph *graph, const Node *node, int64_t port);

// A placeholder, with a default or not, that says whether the model is being trained: Keras's
// learning phase, or a truth value with a name such as "is_training".
bool node_is_training_flag(const Graph *graph, const Node *node);

// The value that such a flag has for inference, as `--constant` takes it.
const char *training_flag_off(const Graph *graph, const Node *node);

#endif
