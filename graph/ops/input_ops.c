#include "graph/ops/input_ops.h"

#include "graph/traversal.h"
#include "graph/value/attr.h"
#include "graph/value/tensor.h"

bool node_is_dequeue(const Graph *graph, const Node *node) {
  static const char *const starts[] = {"IteratorGetNext",
                                       "MultiDeviceIteratorGetNext",
                                       "DatasetToSingleElement",
                                       "QueueDequeue",
                                       "InfeedDequeue",
                                       "BarrierTakeMany",
                                       "Unstage",
                                       "StagePeek",
                                       "MapUnstage",
                                       "MapPeek",
                                       "OrderedMapUnstage",
                                       "OrderedMapPeek",
                                       "ReaderRead",
                                       "RecordInput"};
  if (node_is(node, "OptionalGetValue")) {
    const Node *optional = node_producer(graph, node, 0);
    return optional && node_is(optional, "IteratorGetNextAsOptional");
  }
  for (size_t i = 0; i < COUNT_OF(starts); i++)
    if (span_starts_with(node->op, span_of(starts[i])))
      return !node_is(node, "IteratorGetNextAsOptional");
  return false;
}

static TensorShape listed_shape(const Graph *graph, const Node *node, const char *attr,
                                int64_t index) {
  AttrItems shapes = attr_items(node_attr(graph, node, attr), ATTR_SHAPE);
  for (Attr shape; attr_next_item(&shapes, &shape); index--)
    if (index == 0) return tensor_shape_read(graph->arena, shape.bytes);
  return UNKNOWN_SHAPE;
}

// How many elements a QueueDequeueMany takes, if a constant says.
static int64_t dequeued_count(const Graph *graph, const Node *node) {
  const Node *count = node_producer(graph, node, 1);
  Tensor tensor;
  if (!count || !node_is(count, "Const") ||
      tensor_read(graph->arena, node_attr(graph, count, "value").bytes, &tensor) ||
      tensor.type != DT_INT32 || tensor.count != 1)
    return UNKNOWN_DIM;
  int32_t value;
  memcpy(&value, tensor.data.data, sizeof value);
  return value < 0 ? UNKNOWN_DIM : value;
}

static TensorShape queued_shape(const Graph *graph, const Node *node, int64_t port) {
  const Node *queue = node_producer(graph, node, 0);
  TensorShape element = queue ? listed_shape(graph, queue, "shapes", port) : UNKNOWN_SHAPE;
  bool takes_many = span_contains(node->op, SPAN("Many"));
  if (element.unknown_rank || (!takes_many && !span_contains(node->op, SPAN("UpTo"))))
    return element;
  int64_t *dims = NEW_ARRAY(graph->arena, int64_t, element.rank + 1);
  dims[0] = takes_many ? dequeued_count(graph, node) : UNKNOWN_DIM;
  for (size_t i = 0; i < element.rank; i++) dims[i + 1] = element.dims[i];
  return (TensorShape){dims, element.rank + 1};
}

OutputInfo input_tensor(const Graph *graph, const Node *node, int64_t port) {
  OutputInfo info = node_output(graph, node, port);
  if (!info.shape.unknown_rank || !node_is_dequeue(graph, node)) return info;
  if (span_starts_with(node->op, SPAN("QueueDequeue")))
    info.shape = queued_shape(graph, node, port);
  else if (node_is(node, "InfeedDequeue"))
    info.shape = tensor_shape_read(graph->arena, node_attr(graph, node, "shape").bytes);
  else
    info.shape = listed_shape(
        graph, node, node_is(node, "InfeedDequeueTuple") ? "shapes" : "output_shapes", port);
  return info;
}

bool node_is_training_flag(const Graph *graph, const Node *node) {
  if (!node_is_placeholder(node) && !node_is(node, "PlaceholderWithDefault")) return false;
  OutputInfo info = node_output(graph, node, 0);
  if (info.shape.rank) return false;
  // Keras 1 made its phase a byte at first.
  if (span_contains(node->name, SPAN("learning_phase"))) return true;
  Span own_name = span_drop(node->name, span_find_last_byte(node->name, '/') + 1);
  return info.type == DT_BOOL &&
         (span_contains(own_name, SPAN("train")) || span_contains(own_name, SPAN("Train")) ||
          span_is(own_name, "phase"));
}

const char *training_flag_off(const Graph *graph, const Node *node) {
  return node_output(graph, node, 0).type == DT_BOOL ? "false" : "0";
}
