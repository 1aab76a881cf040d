// What a loader runs once the variables are restored: the model's init op, or its tables'
// initialisers. Whatever that writes is found by lowering it and running the module.
#ifndef TFPREP_TF2XLA_FREEZE_INIT_OP_H
#define TFPREP_TF2XLA_FREEZE_INIT_OP_H

#include "tf2xla/freeze/values.h"

typedef struct {
  Graph *graph; // Only the nodes that run, with the paths of the assets filled in.
  EdgeVec roots;
  Table assets;
  const Effects *effects; // With no branch decided.
} InitOp;

// Copies the nodes, so it must come before any editing.
InitOp init_op_new(const MetaGraph *meta);

bool init_op_may_write(const InitOp *init, const Node *resource);

typedef Vec(Node) Nodes;

// Adds to `values->computed` those of the variables that it may write, and all of the tables. It
// uses up the InitOp's graph. Returns false after reporting.
bool init_op_run(InitOp *init, SavedValues *values, Nodes resources);

#endif
