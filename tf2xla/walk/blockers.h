// The ops that stop a graph from lowering: unknown ones, and those with no rule.
#ifndef TFPREP_TF2XLA_WALK_BLOCKERS_H
#define TFPREP_TF2XLA_WALK_BLOCKERS_H

#include "tf2xla/walk/walk.h"

// Counts a node that was not lowered if it is a blocker, and those in the functions that it names.
void blockers_scan(Translation *translation, const Node *node);

// Reports each op once, with its count and an example, and says how to cut them off the graph.
void blockers_report(Translation *translation, Schedule schedule);

#endif
