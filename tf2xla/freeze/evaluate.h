// Values that freezing needs, from lowering the nodes that compute them and running the module.
#ifndef TFPREP_TF2XLA_FREEZE_EVALUATE_H
#define TFPREP_TF2XLA_FREEZE_EVALUATE_H

#include "graph/dense_tensor.h"
#include "tf2xla/config.h"

// The fetches' values, in a graph that needs no feed. Each fetch must give its type. Returns NULL
// after reporting, also if they are random.
DenseTensor *evaluate_fetches(Graph *graph, Config *config);

// The TensorProto of a node's first output, from those of its inputs. The data is NULL if any of
// them is large, or if it cannot be computed. It reports nothing.
Span evaluate_small_node(const Graph *graph, const Node *node, const Span *inputs, size_t count);

#endif
