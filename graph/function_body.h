// A library function as a graph of its own, for one choice of its attrs.
#ifndef TFPREP_GRAPH_FUNCTION_BODY_H
#define TFPREP_GRAPH_FUNCTION_BODY_H

#include "graph/graph.h"
#include "graph/value/data_type.h"

typedef struct {
  // The function's nodes in their order, with attr placeholders filled in, then an _Arg node for
  // each argument; a list counts as its items. The edges are resolved, but the nodes' bytes still
  // spell inputs as the function does. An input that names nothing has NO_NODE.
  Graph *graph;
  NodeId first_argument;
  Vec(DataType) argument_types, result_types;
  Vec(Edge) results;
  Vec(NodeId) effects; // What a call runs though no result needs it: control results, stateful ops.
} FunctionBody;

// How a node hands its inputs to functions.
typedef struct {
  const char *op;        // Without any "Stateless" or "Stateful" before it.
  size_t first_argument; // The input before it chooses a branch.
  // Its attrs. There are none if the node's op is itself the function's name.
  const char *input_types, *output_types, *functions[2];
  bool is_loop; // The functions are a condition and a body.
} CallKind;

// NULL unless the node is a plain call, a branch or a loop.
const CallKind *node_call_kind(const Graph *graph, const Node *node);

// A NodeDef that calls the function with those of `message`'s attrs that it declares, and nothing
// else. `field_number` is that of the attrs, such as NodeDef_attr. Like calls give the same bytes.
Span function_call_node(Arena *arena, const Function *function, Span message,
                        uint32_t field_number);

// `call` comes from function_call_node. The body lives in the graph's arena, and its tensors stay
// views. Returns NULL after reporting.
FunctionBody *function_body_new(const Graph *graph, const Function *function, Span call);

// The body's graph for no call in particular, with its attr placeholders as they are; and the
// FunctionDef with that graph's nodes in place of its own, once they have been restated.
Graph *function_graph_as_written(const Graph *graph, const Function *function);
Span function_with_graph(const Function *function, const Graph *body);

#endif
