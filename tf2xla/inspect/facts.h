// What can be told of each node's part in a graph, from its op, its name and its neighbours.
#ifndef TFPREP_TF2XLA_INSPECT_FACTS_H
#define TFPREP_TF2XLA_INSPECT_FACTS_H

#include "graph/traversal.h"

// What a node is there for. All but the first are set aside.
typedef enum {
  FOR_MODEL,
  FOR_SAVER,
  FOR_OPTIMISER,
  FOR_SUMMARY,
  FOR_INITIALISER,
  PURPOSE_COUNT
} Purpose;

const char *purpose_name(Purpose purpose);

typedef struct {
  Purpose purpose;
  bool follows_input;  // It depends on a placeholder or a dequeue.
  bool has_user;       // Over any edge.
  bool has_model_user; // Over any edge, and not set aside.
  bool is_read;        // The same over a data edge.
  bool is_dequeue;
  bool is_pipeline; // A dataset, an iterator or a queue, or any other op on one.
  bool is_variable; // Or a plain read of one.
  bool is_logits;
  bool is_loss;        // Or a metric.
  bool reaches_output; // Left for whoever chooses the outputs to set.
  int nesting;         // In TensorFlow 1 branches and loops.
  int64_t depth;
} NodeFacts;

// By node. `order` is graph_sorted's.
NodeFacts *learn_facts(const Graph *graph, NodeIds order);

#endif
