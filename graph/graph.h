// A GraphDef as its wire bytes plus an index. Nodes are views of the input until one is edited, so
// fields that tfprep does not know pass through, and weights are never copied.
#ifndef TFPREP_GRAPH_GRAPH_H
#define TFPREP_GRAPH_GRAPH_H

#include "base/name_index.h"
#include "base/table.h"
#include "graph/ops/op_registry.h"
#include "graph/tensor_id.h"
#include "proto/message.h"

typedef uint32_t NodeId;
#define NO_NODE NO_ID

// An output of a node, as another's input.
typedef struct {
  NodeId node;  // NO_NODE if the graph has none of that name.
  int32_t port; // Or CONTROL_PORT.
} Edge;

typedef struct {
  Span wire; // The NodeDef.
  Span name; // Still points into the input after an edit, which is how a node is located.
  Span op, device;
  uint32_t first_input;        // In Graph.edges.
  unsigned input_count : 31;   // With control inputs, where they were given.
  unsigned follows_prefix : 1; // Its tag and length in a GraphDef lie before `wire`, unpadded.
} Node;

typedef struct {
  Span name;
  Span wire;                  // The FunctionDef.
  const Tf__OpDef *signature; // Unpacked by graph_find_function.
} Function;

typedef struct Graph {
  Context *context;
  Arena *arena;
  ProtoFile file;
  OpRegistry *ops;
  Vec(Node) nodes;
  Vec(Edge) edges;
  NameIndex names;
  Vec(Span) other_fields; // The GraphDef's fields besides its nodes, each with its tag.
  Table *functions;       // Name to Function.
  Table *wide_nodes;      // What graph/ops/signature.c has read of nodes that take long to read.
  int32_t producer;       // The version of TensorFlow's format that wrote it.
  int32_t min_consumer;   // The oldest that may read it. Set only in a graph as it was read.
} Graph;

// Indexes a GraphDef. The graph lives in `arena`, and `file`'s bytes and `ops` must last as long.
// Returns NULL after reporting, if two nodes share a name.
Graph *graph_new(Arena *arena, const ProtoFile *file, OpRegistry *ops);

// A graph with no nodes yet that shares `parent`'s library, ops and file: for a function's body.
Graph *graph_new_child(Arena *arena, const Graph *parent);

static inline size_t graph_size(const Graph *graph) { return graph->nodes.count; }

// Adding nodes moves them and their edges.
static inline const Node *graph_node(const Graph *graph, NodeId id) {
  return &graph->nodes.items[id];
}

static inline const Edge *node_inputs(const Graph *graph, const Node *node) {
  return node->input_count ? graph->edges.items + node->first_input : NULL;
}

static inline bool edge_is_control(Edge edge) { return edge.port == CONTROL_PORT; }
static inline bool node_is(const Node *node, const char *op) { return span_is(node->op, op); }

// Placeholder or PlaceholderV2: a node with no value until it is fed.
bool node_is_placeholder(const Node *node);

// An input as the file spells it. This reads the node again.
Span node_input_text(const Node *node, size_t index);

// NO_NODE or NULL if there is none.
NodeId graph_find(const Graph *graph, Span name);
Edge graph_find_tensor(const Graph *graph, TensorId id); // The port is not checked.
const Function *graph_find_function(const Graph *graph, Span name);

// Editing. The bytes given must be valid, and last as long as the graph.

// Gives an empty graph its NodeDefs, in any order. Returns the first whose name is taken, or
// NO_NODE.
NodeId graph_fill(Graph *graph, const Span *nodes, size_t count);

// Adds a NodeDef whose inputs are there already, and returns NO_NODE if its name is taken.
NodeId graph_add_node(Graph *graph, Span wire);

// Gives a node new bytes that have the same name.
void graph_replace_node(Graph *graph, NodeId id, Span wire);

// The same, faster, for bytes whose inputs mean what the node's edges already say.
void graph_restate_node(Graph *graph, NodeId id, Span wire);

// Faster again, when only the text of its inputs differs. This one copies the bytes.
void graph_respell_inputs(Graph *graph, NodeId id, Span wire);

// Drops each node whose flag is false and keeps the order of the rest. Ids change.
void graph_keep(Graph *graph, const bool *keep);

// Adds a FunctionDef to the library, in place of any of the same name.
void graph_set_function(Graph *graph, Span wire);

// The GraphDef's wire bytes.
Rope graph_write(const Graph *graph, Arena *arena);

// Diagnostics.

// Where the input holds the bytes at `at`, such as a node's name.data.
Location graph_locate(const Graph *graph, const char *at);
PRINTF_LIKE(3)
Diagnostic *node_error(const Graph *graph, const Node *node, const char *format, ...);

// Reports that no node has this name, with the nearest names.
Diagnostic *graph_report_missing(const Graph *graph, Location where, Span name);
void graph_report_missing_input(const Graph *graph, const Node *node, size_t index);

// Tell the context's watcher of a stage on this graph. The second returns `is_done`.
void graph_begin_stage(const Graph *graph, const char *stage);
bool graph_end_stage(const Graph *graph, bool is_done);

#endif
