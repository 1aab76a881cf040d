// The signatures and attr defaults of TensorFlow's ops, and any that the user adds.
#ifndef TFPREP_GRAPH_OPS_OP_REGISTRY_H
#define TFPREP_GRAPH_OPS_OP_REGISTRY_H

#include "base/report/diagnostic.h"

typedef struct Tf__OpDef Tf__OpDef;
typedef struct OpRegistry OpRegistry;

// Costs nothing until an op is looked up. It, and each OpDef it returns, lasts as long as `arena`.
OpRegistry *op_registry_new(Arena *arena);

// Adds the ops of an OpList, binary or text. They take precedence. Returns false after reporting.
bool op_registry_add(OpRegistry *registry, const Source *op_list);

// NULL if there is no such op.
const Tf__OpDef *op_registry_find(OpRegistry *registry, Span name);

// The wire bytes of the AttrValue that is the attr's default, with NULL data if it has none.
Span op_registry_default(OpRegistry *registry, Span op, Span attr);

// The built-in ops' names, in sorted order.
size_t op_registry_count(void);
Span op_registry_name(size_t index);

#endif
