// Which ops stand for a variable.
#ifndef TFPREP_GRAPH_OPS_VARIABLES_H
#define TFPREP_GRAPH_OPS_VARIABLES_H

#include "graph/graph.h"

typedef enum {
  NOT_A_VARIABLE,
  VARIABLE_HANDLE,    // Its output is a resource.
  VARIABLE_REFERENCE, // The older kind, whose output is the value.
} VariableKind;

// tfcompile renames each VarHandleOp, so the graphs that it dumps have the second form.
static inline VariableKind node_variable_kind(const Node *node) {
  if (node_is(node, "VarHandleOp") || node_is(node, "_XlaAotOnlyVarHandleOp"))
    return VARIABLE_HANDLE;
  return node_is(node, "VariableV2") || node_is(node, "Variable") ? VARIABLE_REFERENCE
                                                                  : NOT_A_VARIABLE;
}

#endif
