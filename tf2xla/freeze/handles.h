// Follows variables' handles through a graph or a function's body, and rewrites the users of frozen
// ones to take the value in place of the handle.
#ifndef TFPREP_TF2XLA_FREEZE_HANDLES_H
#define TFPREP_TF2XLA_FREEZE_HANDLES_H

#include "graph/node_draft.h"

// A variable, or an argument that stands for one.
typedef struct {
  DataType type;
  bool is_frozen;
  bool is_reference;  // Of the older kind, which is a tensor that some ops may change.
  const Node *writer; // The first node that does more with it than read it or pass it on.
} Handle;

typedef struct {
  Handle **items; // By port or by data input; NULL for a tensor that is no handle.
  size_t count;
} Handles;

typedef struct {
  Handles outputs;
  NodeDraft *draft;    // NULL if the node stays as it is.
  NodeDraft *addition; // A node that the draft needs.
  bool renames_output; // To "output", which matters where inputs spell that name.
} NodeChange;

typedef struct {
  const Graph *graph;
  Graph *library;      // Takes the functions that are made.
  Table *variants;     // The functions that have been followed, for each choice of handles.
  int depth;           // 0 for the graph itself.
  NodeChange *changes; // By node.
} HandleTrace;

HandleTrace trace_new(const Graph *graph, Graph *library, Table *variants, int depth);
void trace_bind(HandleTrace *trace, NodeId id, Handle *handle);
void trace_follow(HandleTrace *trace);

Handle *trace_handle(const HandleTrace *trace, Edge edge);
NodeDraft *trace_draft(HandleTrace *trace, NodeId id);

// An input's text, after any change to its producer.
Span trace_input_text(const HandleTrace *trace, Edge edge, Span text);

// Appends the node's bytes after all changes, and those of any node that it brought with it.
typedef Vec(Span) NodeWires;
void trace_write_node(HandleTrace *trace, NodeId id, NodeWires *wires);

// Follows the handles into the functions that a node calls. Returns false if it is no call, or if
// they cannot be followed there.
bool follow_call(HandleTrace *trace, NodeId id, Handles inputs);

// Sets the types in a list attr to those of the frozen handles.
void retype_list(NodeDraft *draft, const char *attr, Handles handles);

#endif
