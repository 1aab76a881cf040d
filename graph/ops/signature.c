// Computes a node's tensors from its op's arguments, and remembers them for wide nodes.
#include "graph/ops/signature.h"

#include "graph/value/attr.h"
#include "proto/fields.h"
#include "proto/schema/tf_op.pb-c.h"

// Up to this producer, a Placeholder's empty shape stood for an unknown one.
enum { LAST_PRODUCER_WITHOUT_SCALAR_PLACEHOLDERS = 21 };

enum { WIDE_NODE_BYTES = 512, FEW_OUTPUT_ARGS = 8 };

const Tf__OpDef *graph_find_op(const Graph *graph, Span op) {
  const Function *function = graph_find_function(graph, op);
  return function ? function->signature : op_registry_find(graph->ops, op);
}

static bool read_type_list(const Graph *graph, Attr list, ArgTensors *tensors) {
  size_t count = attr_count_items(list, ATTR_TYPE);
  DataType *types = NEW_ARRAY(graph->arena, DataType, count);
  *tensors = (ArgTensors){.count = (int64_t)count, .types = types};
  AttrItems items = attr_items(list, ATTR_TYPE);
  for (Attr item; attr_next_item(&items, &item);) *types++ = data_type_base((DataType)item.integer);
  // An empty list is sometimes written as a value with nothing in it.
  return list.kind == ATTR_LIST || (list.kind == ATTR_NONE && list.wire.data);
}

const char *node_arg_tensors(const Graph *graph, const Node *node, const Tf__OpDef__ArgDef *arg,
                             ArgTensors *tensors) {
  *tensors = (ArgTensors){.count = 1, .type = data_type_base((DataType)arg->type)};
  if (*arg->type_list_attr) {
    Attr list = node_attr(graph, node, arg->type_list_attr);
    return read_type_list(graph, list, tensors) ? NULL : arg->type_list_attr;
  }
  if (*arg->number_attr) {
    Attr count = node_attr(graph, node, arg->number_attr);
    if (count.kind != ATTR_INT || count.integer < 0) return arg->number_attr;
    tensors->count = count.integer;
  }
  if (*arg->type_attr) {
    Attr type = node_attr(graph, node, arg->type_attr);
    if (type.kind != ATTR_TYPE || type.integer == DT_INVALID) return arg->type_attr;
    tensors->type = data_type_base((DataType)type.integer);
  }
  return NULL;
}

static TensorShape placeholder_shape(const Graph *graph, const Node *node) {
  Attr attr = node_attr(graph, node, "shape");
  if (attr.kind != ATTR_SHAPE) return UNKNOWN_SHAPE;
  TensorShape shape = tensor_shape_read(graph->arena, attr.bytes);
  bool is_old = graph->producer <= LAST_PRODUCER_WITHOUT_SCALAR_PLACEHOLDERS;
  return is_old && shape.rank == 0 && node_is(node, "Placeholder") ? UNKNOWN_SHAPE : shape;
}

static bool has_own_shape(const Node *node) {
  return node_is_placeholder(node) || node_is(node, "PlaceholderWithDefault") ||
         node_is(node, "Const");
}

static TensorShape declared_shape(const Graph *graph, const Node *node, int64_t port) {
  Arena *arena = graph->arena;
  if (node_is_placeholder(node) || node_is(node, "PlaceholderWithDefault"))
    return placeholder_shape(graph, node);
  Attr value = node_is(node, "Const") ? node_attr(graph, node, "value") : (Attr){0};
  if (value.kind == ATTR_TENSOR)
    return tensor_shape_read(arena, wire_get_message(arena, value.bytes, TensorProto_tensor_shape));
  AttrItems shapes = attr_items(node_attr(graph, node, "_output_shapes"), ATTR_SHAPE);
  for (Attr shape; attr_next_item(&shapes, &shape); port--)
    if (port == 0) return tensor_shape_read(arena, shape.bytes);
  return UNKNOWN_SHAPE;
}

// The output arguments of a node, up to the first that it has a bad attr for.
typedef struct {
  OutputRun *runs;
  size_t count;
  int64_t port_count;
  const char *bad_attr;
  bool is_indexed; // It is a wide node's, and has what follows.
  Table by_name;
  Vec(TensorShape) shapes;
} OutputRuns;

static void read_runs(const Graph *graph, const Node *node, const Tf__OpDef *op, OutputRuns *all) {
  for (; op && all->count < op->n_output_arg; all->count++) {
    OutputRun *run = &all->runs[all->count];
    all->bad_attr = node_arg_tensors(graph, node, op->output_arg[all->count], &run->tensors);
    if (all->bad_attr) return;
    run->first_port = all->port_count;
    if (__builtin_add_overflow(all->port_count, run->tensors.count, &all->port_count))
      all->port_count = INT64_MAX;
  }
}

static OutputRuns *index_runs(const Graph *graph, const Node *node, const Tf__OpDef *op) {
  Arena *arena = graph->arena;
  OutputRuns *all = NEW(arena, OutputRuns);
  *all = (OutputRuns){NEW_ARRAY(arena, OutputRun, op ? op->n_output_arg : 0), .is_indexed = true,
                      .by_name = {arena}};
  read_runs(graph, node, op, all);
  for (size_t i = all->count; op && i--;)
    table_set(&all->by_name, span_of(op->output_arg[i]->name), &all->runs[i]);
  AttrItems shapes = attr_items(node_attr(graph, node, "_output_shapes"), ATTR_SHAPE);
  for (Attr shape; attr_next_item(&shapes, &shape);)
    vec_push(arena, &all->shapes, tensor_shape_read(arena, shape.bytes));
  return all;
}

// To read a wide node again for each of its outputs would take quadratic time. `room` holds the
// runs of any other.
static OutputRuns runs_of(const Graph *graph, const Node *node, const Tf__OpDef *op,
                          OutputRun room[FEW_OUTPUT_ARGS]) {
  OutputRuns all = {room};
  bool is_wide = node->wire.size >= WIDE_NODE_BYTES && !has_own_shape(node);
  if (!is_wide && (!op || op->n_output_arg <= FEW_OUTPUT_ARGS)) {
    read_runs(graph, node, op, &all);
    return all;
  }
  uintptr_t key[] = {(uintptr_t)node->wire.data, node->wire.size, (uintptr_t)op};
  TableEntry *entry = table_entry(graph->wide_nodes, (Span){(const char *)key, sizeof key});
  if (!entry->value) entry->value = index_runs(graph, node, op);
  return *(OutputRuns *)entry->value;
}

// The last run that starts at or before a port that exists.
static const OutputRun *run_of_port(const OutputRuns *all, int64_t port) {
  size_t low = 0;
  for (size_t high = all->count; high - low > 1;) {
    size_t middle = low + ((high - low) / 2);
    *(all->runs[middle].first_port <= port ? &low : &high) = middle;
  }
  return &all->runs[low];
}

OutputInfo node_output(const Graph *graph, const Node *node, int64_t port) {
  OutputRun room[FEW_OUTPUT_ARGS];
  const Tf__OpDef *op = graph_find_op(graph, node->op);
  OutputRuns all = runs_of(graph, node, op, room);
  OutputInfo info = {.status = OUTPUT_UNKNOWN_OP, .shape = UNKNOWN_SHAPE};
  if (!all.is_indexed) info.shape = declared_shape(graph, node, port);
  else if ((uint64_t)port < all.shapes.count) info.shape = all.shapes.items[port];
  if (port >= 0 && port < all.port_count) {
    const OutputRun *run = run_of_port(&all, port);
    info.status = OUTPUT_FOUND;
    info.type = arg_tensor_type(&run->tensors, port - run->first_port);
  } else if (op) {
    info.status = all.bad_attr ? OUTPUT_BAD_ATTR : OUTPUT_NO_SUCH_PORT;
    info.bad_attr = all.bad_attr;
    info.output_count = all.port_count;
  }
  return info;
}

OutputStatus node_output_run(const Graph *graph, const Node *node, Span name, OutputRun *run) {
  OutputRun room[FEW_OUTPUT_ARGS];
  const Tf__OpDef *op = graph_find_op(graph, node->op);
  if (!op) return OUTPUT_UNKNOWN_OP;
  OutputRuns all = runs_of(graph, node, op, room);
  const OutputRun *found = all.is_indexed ? table_get(&all.by_name, name) : NULL;
  for (size_t i = 0; !all.is_indexed && !found && i < all.count; i++)
    if (span_is(name, op->output_arg[i]->name)) found = &all.runs[i];
  if (!found) return all.bad_attr ? OUTPUT_BAD_ATTR : OUTPUT_NO_SUCH_PORT;
  *run = *found;
  return OUTPUT_FOUND;
}
