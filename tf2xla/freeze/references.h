// A Config variable must be a resource, so a reference variable that is kept becomes one.
#ifndef TFPREP_TF2XLA_FREEZE_REFERENCES_H
#define TFPREP_TF2XLA_FREEZE_REFERENCES_H

#include "graph/graph.h"

// Whether an op, which may be NULL, takes this input as a reference. Most take any as a tensor.
bool op_takes_reference(const Tf__OpDef *op, size_t index);

// Turns each flagged VariableV2 or Variable node into a VarHandleOp of the same name. Each of its
// users reads it afresh, the handle enters branches and loops, and the ops that write it become
// their resource forms. Returns false after reporting another op that needs the reference.
bool references_to_resources(Graph *graph, const bool *is_flagged);

#endif
