// Which ops stand for a variable or a lookup table, and which nodes for the same one.
#ifndef TFPREP_GRAPH_OPS_VARIABLES_H
#define TFPREP_GRAPH_OPS_VARIABLES_H

#include "graph/value/attr.h"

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

static inline bool node_is_table(const Node *node) {
  Span op = node->op;
  span_consume(&op, SPAN("Anonymous"));
  span_consume(&op, SPAN("Mutable"));
  span_consume(&op, SPAN("Dense"));
  if (!span_consume(&op, SPAN("HashTable"))) return false;
  span_consume(&op, SPAN("OfTensors"));
  return !op.size || span_is(op, "V2");
}

// TensorFlow makes a new variable each time that it runs a handle with this shared name.
#define ANONYMOUS_NAME SPAN("cd2c89b7-88b7-44c8-ad83-06c2a9158347")

// Empty if it has none.
static inline Span node_shared_name(const Graph *graph, const Node *node) {
  Span name = node_attr(graph, node, "shared_name").bytes;
  return span_equal(name, ANONYMOUS_NAME) ? SPAN("") : name;
}

// What tells resources apart: nodes with the same container and shared name stand for one.
static inline Span resource_identity(const Graph *graph, const Node *node) {
  Span shared_name = node_shared_name(graph, node);
  Buffer identity = {.arena = graph->arena};
  buffer_append(&identity, node_attr(graph, node, "container").bytes);
  buffer_append_byte(&identity, node_is_table(node) ? '\1' : '\0');
  buffer_append(&identity, shared_name.size ? shared_name : node->name);
  return buffer_span(&identity);
}

#endif
