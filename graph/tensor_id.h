// The names of tensors: "node:port", "node" for port 0, and "^node" for a control edge.
#ifndef TFPREP_GRAPH_TENSOR_ID_H
#define TFPREP_GRAPH_TENSOR_ID_H

#include "base/arena.h"

enum { CONTROL_PORT = -1 };

typedef struct {
  Span node;
  int64_t port;
} TensorId;

// Any text is an id: what does not end in a port is a node's name.
TensorId tensor_id_parse(Span text);

// Always with the port.
Span tensor_id_text(Arena *arena, TensorId id);

#endif
