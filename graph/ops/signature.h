// What a node takes and gives, from its op's signature and its attrs.
#ifndef TFPREP_GRAPH_OPS_SIGNATURE_H
#define TFPREP_GRAPH_OPS_SIGNATURE_H

#include "graph/graph.h"
#include "graph/value/data_type.h"
#include "graph/value/tensor_shape.h"

typedef struct Tf__OpDef__ArgDef Tf__OpDef__ArgDef;

// The signature of a library function or a registered op, or NULL.
const Tf__OpDef *graph_find_op(const Graph *graph, Span op);

// The tensors that one argument of a signature stands for on one node. An attr sets the count, so
// it may be far more than any graph could use.
typedef struct {
  int64_t count;
  DataType type;         // Of all of them, unless there is a list.
  const DataType *types; // The list, or NULL.
} ArgTensors;

static inline DataType arg_tensor_type(const ArgTensors *tensors, int64_t index) {
  return tensors->types ? tensors->types[index] : tensors->type;
}

// Reference types come back as their base types. Returns the name of an attr that the argument
// needs and the node lacks or has wrong, or NULL if all is well.
const char *node_arg_tensors(const Graph *graph, const Node *node, const Tf__OpDef__ArgDef *arg,
                             ArgTensors *tensors);

typedef enum { OUTPUT_FOUND, OUTPUT_UNKNOWN_OP, OUTPUT_BAD_ATTR, OUTPUT_NO_SUCH_PORT } OutputStatus;

// What the graph says of one output of a node, without inferring anything.
typedef struct {
  OutputStatus status;
  DataType type;        // DT_INVALID unless it was found.
  TensorShape shape;    // Unknown unless an attr declares it.
  int64_t output_count; // With OUTPUT_NO_SUCH_PORT.
  const char *bad_attr; // With OUTPUT_BAD_ATTR.
} OutputInfo;

OutputInfo node_output(const Graph *graph, const Node *node, int64_t port);

// The ports that one output argument stands for.
typedef struct {
  int64_t first_port;
  ArgTensors tensors;
} OutputRun;

OutputStatus node_output_run(const Graph *graph, const Node *node, Span name, OutputRun *run);

#endif
