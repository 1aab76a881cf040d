// Finds each variable's saved value, and makes a Const of it.
#include "tf2xla/freeze/values.h"

#include "base/limits.h"
#include "graph/node_draft.h"
#include "graph/ops/variables.h"
#include "graph/saved/restore.h"
#include "graph/value/tensor.h"
#include "proto/fields.h"

SavedValues saved_values_new(const MetaGraph *meta, const char *prefix) {
  const Graph *graph = meta->graph;
  SavedValues values = {graph, prefix ? prefix : meta->checkpoint, {.arena = graph->arena}};
  trace_assignments(graph, graph_find(graph, meta_graph_restore_op(meta)), &values.assignments);
  values.goes_by_name = !meta->checkpoint && table_count(&values.assignments) == 0;
  NodeId init = graph_find(graph, meta_graph_init_op(meta));
  if (init != NO_NODE) trace_assignments(graph, init, &values.assignments);
  return values;
}

static bool open_checkpoint(SavedValues *values, const Node *variable) {
  const Graph *graph = values->graph;
  if (values->has_opened) return values->checkpoint != NULL;
  values->has_opened = true;
  if (!values->prefix) {
    Diagnostic *error =
        node_error(graph, variable, "variable %s needs a value, and there is no checkpoint",
                   quoted(graph->context, variable->name));
    report_hint(graph->context, error, "pass --checkpoint PREFIX");
    return false;
  }
  values->checkpoint = checkpoint_open(graph->arena, values->prefix);
  if (values->checkpoint && values->goes_by_name)
    report_warning(
        graph->context, location_of_file(graph->file.source),
        "the graph has no restore ops, so each variable is looked up by its node's name");
  return values->checkpoint != NULL;
}

static bool find_assignment(const SavedValues *values, const Node *variable,
                            Assignment *assignment) {
  const Graph *graph = values->graph;
  const Assignment *traced = table_get(&values->assignments, resource_identity(graph, variable));
  *assignment = traced ? *traced : (Assignment){values->goes_by_name, variable->name};
  if (assignment->is_restored || assignment->constant.kind == ATTR_TENSOR) return true;
  Diagnostic *error = node_error(
      graph, variable, "variable %s %s", quoted(graph->context, variable->name),
      traced ? "is given a computed value when the model is loaded, and not one from the checkpoint"
             : "is not restored from the checkpoint");
  report_hint(graph->context, error, "to make it a parameter, pass --keep-variables %s",
              quoted(graph->context, variable->name));
  return false;
}

static bool check_fit(const Graph *graph, const Node *variable, DataType found_type,
                      TensorShape found_shape) {
  DataType type = data_type_base((DataType)node_attr(graph, variable, "dtype").integer);
  TensorShape shape = tensor_shape_read(graph->arena, node_attr(graph, variable, "shape").bytes);
  if (shape.rank == 0 && node_variable_kind(variable) == VARIABLE_REFERENCE)
    shape = UNKNOWN_SHAPE; // As older graphs write it.
  if (type == found_type && tensor_shapes_agree(shape, found_shape)) return true;
  node_error(graph, variable, "variable %s is %s%s, but its saved value is %s%s",
             quoted(graph->context, variable->name), data_type_short_name(type),
             tensor_shape_text(graph->arena, shape), data_type_short_name(found_type),
             tensor_shape_text(graph->arena, found_shape));
  return false;
}

static bool find_stored(SavedValues *values, const Node *variable, Assignment assignment,
                        StoredTensor *tensor) {
  return open_checkpoint(values, variable) &&
         checkpoint_find(values->checkpoint, assignment.key, assignment.slice, tensor) &&
         check_fit(values->graph, variable, tensor->type, slice_shape(tensor->part));
}

static bool read_constant(const Graph *graph, const Node *variable, Attr constant, Tensor *tensor) {
  const char *problem = tensor_read(graph->arena, constant.bytes, tensor);
  if (!problem) return check_fit(graph, variable, tensor->type, tensor->shape);
  node_error(graph, variable, "the constant that initialises variable %s is not valid: %s",
             quoted(graph->context, variable->name), problem);
  return false;
}

static bool expand_constant(const Graph *graph, const Node *variable, Attr constant,
                            SavedValue *value) {
  Tensor tensor;
  if (!read_constant(graph, variable, constant, &tensor)) return false;
  size_t size = data_type_size(tensor.type);
  if (size == 0 || (size_t)tensor.count > LIMIT_MESSAGE_BYTES / size) {
    node_error(graph, variable, "the value of variable %s is not numbers, or passes 2 GiB",
               quoted(graph->context, variable->name));
    return false;
  }
  char *bytes = arena_array(graph->arena, (size_t)tensor.count, size);
  for (int64_t i = 0; i < tensor.count; i++)
    memcpy(bytes + ((size_t)i * size),
           tensor.data.data + ((size_t)(i < tensor.stored ? i : tensor.stored - 1) * size), size);
  *value = (SavedValue){tensor.type, tensor.shape, {bytes, (size_t)tensor.count * size}};
  return true;
}

bool saved_values_read(SavedValues *values, const Node *variable, SavedValue *value) {
  Assignment assignment;
  StoredTensor tensor;
  if (!find_assignment(values, variable, &assignment)) return false;
  if (!assignment.is_restored)
    return expand_constant(values->graph, variable, assignment.constant, value);
  if (!find_stored(values, variable, assignment, &tensor)) return false;
  *value = (SavedValue){tensor.type, slice_shape(tensor.part),
                        checkpoint_read(values->checkpoint, &tensor, SPAN(""))};
  return value->bytes.data != NULL;
}

// A Const in the variable's place, but for its value.
static NodeDraft *draft_const(Arena *arena, const Node *variable, DataType type) {
  NodeDraft *node = draft_of(arena, variable);
  Attr sharding = draft_attr(node, "_XlaSharding");
  node->op = SPAN("Const");
  node->attrs.count = 0;
  if (sharding.kind) draft_set_attr(node, "_XlaSharding", sharding.wire);
  draft_set_number(node, "dtype", ATTR_TYPE, type);
  return node;
}

// `head`, then the start of a field that holds `inner` and `tail_size` bytes still to come.
static Span open_field(Arena *arena, Span head, uint32_t number, Span inner, size_t tail_size) {
  Buffer out = {.arena = arena};
  buffer_append(&out, head);
  wire_append_tag(&out, number, WIRE_BYTES);
  wire_append_varint(&out, inner.size + tail_size);
  buffer_append(&out, inner);
  return buffer_span(&out);
}

// The content is the node's very last field, so that the checkpoint's bytes can follow in place.
static Span const_prefix(Arena *arena, const Node *variable, const StoredTensor *tensor) {
  Buffer description = {.arena = arena}, key = {.arena = arena};
  wire_put_varint(&description, TensorProto_dtype, (uint64_t)tensor->type);
  tensor_shape_write(&description, TensorProto_tensor_shape, slice_shape(tensor->part));
  wire_put_bytes(&key, MapEntry_key, SPAN("value"));
  NodeDraft *node = draft_const(arena, variable, tensor->type);
  Span prefix = open_field(arena, buffer_span(&description), TensorProto_tensor_content, SPAN(""),
                           tensor->size);
  prefix = open_field(arena, SPAN(""), AttrValue_tensor, prefix, tensor->size);
  prefix = open_field(arena, buffer_span(&key), MapEntry_value, prefix, tensor->size);
  return open_field(arena, draft_wire(node), NodeDef_attr, prefix, tensor->size);
}

static Span copy_constant(const Graph *graph, const Node *variable, Attr constant) {
  Tensor tensor;
  if (!read_constant(graph, variable, constant, &tensor)) return (Span){0};
  NodeDraft *node = draft_const(graph->arena, variable, tensor.type);
  draft_set_attr(node, "value", constant.wire);
  return draft_wire(node);
}

Span saved_values_const(SavedValues *values, const Node *variable) {
  Assignment assignment;
  StoredTensor tensor;
  if (!find_assignment(values, variable, &assignment)) return (Span){0};
  if (!assignment.is_restored) return copy_constant(values->graph, variable, assignment.constant);
  if (!find_stored(values, variable, assignment, &tensor)) return (Span){0};
  return checkpoint_read(values->checkpoint, &tensor,
                         const_prefix(values->graph->arena, variable, &tensor));
}
