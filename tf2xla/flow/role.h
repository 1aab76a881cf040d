// The part that an op plays in TensorFlow 1 control flow.
#ifndef TFPREP_TF2XLA_FLOW_ROLE_H
#define TFPREP_TF2XLA_FLOW_ROLE_H

#include "graph/graph.h"

typedef enum {
  FLOW_PLAIN,
  FLOW_IDENTITY, // Each output is the input at the same position.
  FLOW_TRIGGER,  // Runs even if its inputs are dead.
  // A graph needs a plan only if it has one of the rest.
  FLOW_SWITCH,
  FLOW_MERGE,
  FLOW_ENTER,
  FLOW_EXIT,
  FLOW_NEXT_ITERATION,
  FLOW_LOOP_CONDITION,
  // No op has these by its name alone.
  FLOW_VARIABLE, // A Merge that takes a NextIteration.
  FLOW_LOOP,     // A whole loop, seen from outside.
} FlowRole;

FlowRole flow_role(const Node *node);

#endif
