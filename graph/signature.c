#include "graph/signature.h"

#include "graph/attr.h"
#include "proto/fields.h"
#include "proto/schema/tf_op.pb-c.h"

// Up to this producer, a Placeholder's empty shape stood for an unknown one.
enum { LAST_PRODUCER_WITHOUT_SCALAR_PLACEHOLDERS = 21 };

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

OutputInfo node_output(const Graph *graph, const Node *node, int64_t port) {
  OutputInfo info = {.status = OUTPUT_UNKNOWN_OP, .shape = declared_shape(graph, node, port)};
  const Tf__OpDef *op = graph_find_op(graph, node->op);
  if (!op) return info;
  for (size_t i = 0; i < op->n_output_arg; i++) {
    ArgTensors tensors;
    info.bad_attr = node_arg_tensors(graph, node, op->output_arg[i], &tensors);
    if (info.bad_attr) {
      info.status = OUTPUT_BAD_ATTR;
      return info;
    }
    int64_t index = port - info.output_count;
    if (index >= 0 && index < tensors.count) {
      info.status = OUTPUT_FOUND;
      info.type = tensors.types ? tensors.types[index] : tensors.type;
      return info;
    }
    if (port >= 0) info.output_count += tensors.count;
  }
  info.status = OUTPUT_NO_SUCH_PORT;
  return info;
}
