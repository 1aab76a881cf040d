// Finds each variable's saved value by following the graph's own restore ops, and makes a Const of
// it.
#include "tf2xla/freeze/values.h"

#include "base/limits.h"
#include "graph/ops/signature.h"
#include "graph/ops/variables.h"
#include "graph/value/tensor.h"
#include "proto/fields.h"

static bool is_same_source(const Fact *a, const Fact *b) {
  return a == b ||
         (a && b && a->key.data && span_equal(a->key, b->key) && span_equal(a->slice, b->slice));
}

// The parts are NULL if the write does more than replace all that the resource holds.
static Restored restored_by(const Resource *resource, Site write) {
  const Node *node = site_node(write);
  bool replaces = resource->is_table ? span_starts_with(node->op, SPAN("LookupTableImport"))
                                     : node_is(node, "Assign") || node_is(node, "AssignVariableOp");
  if (!replaces || write.in->is_conditional) return (Restored){0};
  Restored restored = {{site_input(write, 1), site_input(write, 2)}};
  for (size_t i = 0; i < COUNT_OF(restored.parts); i++)
    if (restored.parts[i] && restored.parts[i]->resource) return (Restored){0};
  return restored;
}

// With no saver named, the writes are all those of the graph. Of several savers there, the last is
// the one that was made for saving.
static void add_restored(SavedValues *values, const Resource *resource, bool has_saver) {
  Restored found = {0};
  for (size_t i = 0; i < resource->writes.count; i++) {
    Restored next = restored_by(resource, resource->writes.items[i]);
    if (has_saver ? i == 0 : next.parts[0] && next.parts[0]->key.data) found = next;
    else if (has_saver && !is_same_source(found.parts[0], next.parts[0])) found = (Restored){0};
  }
  if (has_saver && resource->escapes) found = (Restored){0};
  if (has_saver ? !resource_is_written(resource) : !found.parts[0]) return;
  for (size_t i = 0; resource->site.in && i < site_input_count(resource->site); i++) {
    const Fact *marker = site_input(resource->site, i);
    if (marker && marker->constant.data && i < COUNT_OF(found.markers))
      found.markers[i] = marker->constant;
    else found.parts[0] = NULL;
  }
  table_set(&values->restored, resource->identity,
            arena_copy(values->graph->arena, &found, sizeof found));
}

// tf.saved_model.save gives each variable of Keras 3 a twin, which is initialised from it and is
// restored in its place. Saving initialises nothing else, and a loader makes one variable of the
// two.
static void restore_from_twins(SavedValues *values) {
  const Graph *graph = values->graph;
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *write = graph_node(graph, id);
    if (!node_is(write, "AssignVariableOp")) continue;
    const Node *twin = node_producer(graph, write, 0), *read = node_producer(graph, write, 1);
    if (!twin || !node_variable_kind(twin) || !read || !node_is(read, "ReadVariableOp")) continue;
    const Node *original = node_producer(graph, read, 0);
    const Restored *restored = saved_values_restored(values, twin);
    if (restored && original && node_variable_kind(original) &&
        !saved_values_restored(values, original))
      table_set(&values->restored, resource_identity(graph, original), (void *)restored);
  }
}

SavedValues saved_values_new(const MetaGraph *meta, const char *prefix) {
  const Graph *graph = meta->graph;
  Arena *arena = graph->arena;
  SavedValues values = {graph, prefix ? prefix : meta->checkpoint, {arena}, {arena}};
  NodeId saver = meta_graph_restore_op(meta);
  EdgeVec roots = {0};
  for (NodeId id = 0; id < graph_size(graph); id++)
    if (saver == NO_NODE || id == saver) vec_push(arena, &roots, (Edge){id, CONTROL_PORT});
  const Effects *effects = find_effects(graph, roots, (EffectsOptions){0});
  for (TableEntry *each = NULL; (each = table_next(&effects->resources, each));)
    add_restored(&values, each->value, saver != NO_NODE);
  if (meta_graph_has_objects(meta)) restore_from_twins(&values);
  values.goes_by_name = !meta->checkpoint && table_count(&values.restored) == 0;
  values.unreported = arena_copy(arena, &values, sizeof values);
  return values;
}

const Restored *saved_values_restored(const SavedValues *values, const Node *resource) {
  return table_get(&values->restored, resource_identity(values->graph, resource));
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

// Returns false after reporting.
static bool find_source(const SavedValues *values, const Node *variable, Fact *source) {
  const Graph *graph = values->graph;
  const Restored *restored = saved_values_restored(values, variable);
  *source = restored && restored->parts[0] ? *restored->parts[0] : (Fact){.key = variable->name};
  if (restored ? restored->parts[0] != NULL : values->goes_by_name) return true;
  Diagnostic *error = node_error(
      graph, variable, "variable %s %s", quoted(graph->context, variable->name),
      restored ? "is given a computed value by the restore op, and not one from the checkpoint"
               : "is not restored from the checkpoint");
  report_hint(graph->context, error, "to make it a parameter, pass --keep-variables %s",
              quoted(graph->context, variable->name));
  return false;
}

static bool check_fit(const Graph *graph, const Node *variable, DataType found_type,
                      TensorShape found_shape) {
  if (node_is_table(variable)) return true;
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

static bool find_stored(SavedValues *values, const Node *variable, Fact source,
                        StoredTensor *tensor) {
  return open_checkpoint(values, variable) &&
         checkpoint_find(values->checkpoint, source.key, source.slice, tensor) &&
         check_fit(values->graph, variable, tensor->type, slice_shape(tensor->part));
}

static bool read_constant(const Graph *graph, const Node *variable, Span constant, Tensor *tensor) {
  const char *problem = tensor_read(graph->arena, constant, tensor);
  if (!problem) return check_fit(graph, variable, tensor->type, tensor->shape);
  node_error(graph, variable, "the constant that initialises variable %s is not valid: %s",
             quoted(graph->context, variable->name), problem);
  return false;
}

static bool expand_constant(const Graph *graph, const Node *variable, Span constant,
                            DenseTensor *value) {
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
  *value = (DenseTensor){tensor.type, tensor.shape, {bytes, (size_t)tensor.count * size}};
  return true;
}

bool saved_values_read_source(SavedValues *values, const Node *resource, Fact source,
                              DenseTensor *value) {
  StoredTensor tensor;
  if (source.constant.data) return expand_constant(values->graph, resource, source.constant, value);
  if (!find_stored(values, resource, source, &tensor)) return false;
  *value = (DenseTensor){tensor.type, slice_shape(tensor.part),
                         checkpoint_read(values->checkpoint, &tensor, SPAN(""))};
  return value->bytes.data != NULL;
}

static const DenseTensor *computed_value(const SavedValues *values, const Node *variable) {
  return table_get(&values->computed, resource_identity(values->graph, variable));
}

bool saved_values_read(SavedValues *values, const Node *variable, DenseTensor *value) {
  const DenseTensor *computed = computed_value(values, variable);
  Fact source;
  if (!computed)
    return find_source(values, variable, &source) &&
           saved_values_read_source(values, variable, source, value);
  *value = *computed;
  return check_fit(values->graph, variable, value->type, value->shape);
}

Span saved_values_peek_scalar(const SavedValues *values, const Node *variable) {
  Context *context = values->graph->context;
  ReportMark mark = report_mark(context);
  TensorShape shape;
  DenseTensor value;
  bool is_read = saved_values_peek_shape(values, variable, &shape) && shape.rank == 0 &&
                 saved_values_read(values->unreported, variable, &value);
  report_rewind(context, mark);
  return is_read ? dense_tensor_wire(values->graph->arena, value) : (Span){0};
}

bool saved_values_peek_shape(const SavedValues *values, const Node *variable, TensorShape *shape) {
  Context *context = values->graph->context;
  ReportMark mark = report_mark(context);
  Fact source;
  StoredTensor tensor;
  bool is_found = find_source(values, variable, &source) && source.key.data &&
                  find_stored(values->unreported, variable, source, &tensor);
  report_rewind(context, mark);
  if (is_found) *shape = slice_shape(tensor.part);
  return is_found;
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

static Span const_of_tensor(Arena *arena, const Node *variable, DataType type, Span tensor) {
  NodeDraft *node = draft_const(arena, variable, type);
  draft_set_bytes(node, "value", ATTR_TENSOR, tensor);
  return draft_wire(node);
}

Span saved_values_const(SavedValues *values, const Node *variable) {
  const Graph *graph = values->graph;
  Fact source;
  DenseTensor value;
  Tensor constant;
  StoredTensor tensor;
  if (computed_value(values, variable))
    return saved_values_read(values, variable, &value)
               ? const_of_tensor(graph->arena, variable, value.type,
                                 dense_tensor_wire(graph->arena, value))
               : (Span){0};
  if (!find_source(values, variable, &source)) return (Span){0};
  if (source.constant.data)
    return read_constant(graph, variable, source.constant, &constant)
               ? const_of_tensor(graph->arena, variable, constant.type, source.constant)
               : (Span){0};
  if (!find_stored(values, variable, source, &tensor)) return (Span){0};
  return checkpoint_read(values->checkpoint, &tensor,
                         const_prefix(graph->arena, variable, &tensor));
}

Span unused_resource_const(const Graph *graph, const Node *node) {
  Span zero = dense_tensor_wire(graph->arena, (DenseTensor){unused_resource_type(graph, node)});
  return draft_wire(draft_constant(graph->arena, node->name, zero));
}

DataType unused_resource_type(const Graph *graph, const Node *node) {
  DataType type = node_output(graph, node, 0).type;
  return type == DT_RESOURCE ? DT_INT32 : type;
}
