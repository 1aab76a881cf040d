// TensorFlow 1 control flow. Its graphs have no branches or loops, only tensors that may be dead:
// a Switch gives a value on one output alone, a node with a dead input is dead, and a Merge passes
// on the input that is not. This folder finds the structure in that, and lowers it in place.
#ifndef TFPREP_TF2XLA_FLOW_FLOW_H
#define TFPREP_TF2XLA_FLOW_FLOW_H

#include "tf2xla/walk/walk.h"

typedef struct FlowPlan FlowPlan;

// Arranges the scheduled nodes in branches and loops, so that `results` are known at the end. It
// looks at edges alone, and reports what has no structure. NULL if there is no such control flow.
const FlowPlan *flow_plan(const Graph *graph, Schedule schedule, const Edge *results, size_t count);

// Takes the place of walk_run.
bool flow_run(Walk *walk, const FlowPlan *plan);

#endif
