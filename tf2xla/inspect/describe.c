// Lists nodes with their inputs and outputs. Shapes come from a trial lowering.
#include "tf2xla/inspect/describe.h"

#include <fnmatch.h>

#include "base/format/number.h"
#include "graph/ops/input_ops.h"
#include "graph/ops/variables.h"
#include "graph/value/attr.h"
#include "proto/fields.h"
#include "proto/wire.h"
#include "tf2xla/freeze/references.h"
#include "tf2xla/stages/stages.h"

enum { MOST_OUTPUTS = 1000 };

void describe_tensor(Buffer *out, DataType type, TensorShape shape) {
  buffer_append_text(out, type ? data_type_short_name(type) : "?");
  buffer_append_text(out, tensor_shape_text(out->arena, shape));
}

void describe_tensor_json(Buffer *out, DataType type, TensorShape shape) {
  if (type) buffer_format(out, "\"type\": \"%s\"", data_type_short_name(type));
  else buffer_append_text(out, "\"type\": null");
  buffer_append_text(out, shape.unknown_rank ? ", \"shape\": null" : ", \"shape\": [");
  for (size_t i = 0; i < shape.rank; i++) {
    buffer_append_text(out, i ? ", " : "");
    if (shape.dims[i] < 0) buffer_append_text(out, "null");
    else buffer_append_int(out, shape.dims[i]);
  }
  if (!shape.unknown_rank) buffer_append_byte(out, ']');
}

typedef Vec(Node) NodeCopies;

static NodeCopies matching_nodes(const Graph *graph, const char *pattern) {
  NodeCopies nodes = {0};
  Buffer name = {.arena = graph->arena};
  for (NodeId id = 0; id < graph_size(graph); id++) {
    name.size = 0;
    buffer_append(&name, graph_node(graph, id)->name);
    if (span_contains(buffer_span(&name), span_of(pattern)) ||
        fnmatch(pattern, buffer_text(&name), 0) == 0)
      vec_push(graph->arena, &nodes, *graph_node(graph, id));
  }
  return nodes;
}

// Shapes need no checkpoint: where the Config lists no variable, each becomes a parameter.
static bool keep_variables(Model *model) {
  Graph *graph = model->graph;
  if (model->config->variables.count) return true;
  Table seen = {.arena = model->arena};
  bool *is_reference = NEW_ARRAY(model->arena, bool, graph_size(graph));
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    if (node_variable_kind(node) == NOT_A_VARIABLE) continue;
    is_reference[id] = node_variable_kind(node) == VARIABLE_REFERENCE;
    TableEntry *slot = table_entry(&seen, resource_identity(graph, node));
    if (slot->value) continue;
    slot->value = slot;
    TensorShape shape = tensor_shape_read(model->arena, node_attr(graph, node, "shape").bytes);
    DataType type = data_type_base((DataType)node_attr(graph, node, "dtype").integer);
    config_add(model->config,
               (ConfigEntry){ROLE_VARIABLE, {node->name, 0}, .shape = shape, .type = type});
  }
  return references_to_resources(graph, is_reference);
}

// A graph that does not lower still gives the shapes up to its faults.
static void infer_shapes(Model *model, int64_t batch, Table *shapes) {
  ReportMark mark = report_mark(model->context);
  model->lowered_shapes = shapes;
  bool lowers = model_set_config(model, model->config, batch) && stage_prune(model) &&
                keep_variables(model) && stage_lower(model);
  report_rewind(model->context, mark);
  if (!lowers)
    report_warning(
        model->context, NOWHERE,
        "some shapes are unknown, because the graph does not lower; `tfprep lower` says why");
}

static TensorShape shape_of_output(const Model *model, const Node *node, int64_t port,
                                   TensorShape declared) {
  if (!model->config) return declared;
  const ConfigEntry *feed = model_find_feed(model, (TensorId){node->name, port});
  const TensorShape *lowered =
      table_get(model->lowered_shapes, tensor_id_text(model->arena, (TensorId){node->name, port}));
  return feed ? feed->shape : lowered ? *lowered : declared;
}

static void describe_outputs(const Model *model, const Node *node, bool as_json, Buffer *out) {
  for (int64_t port = 0; port < MOST_OUTPUTS; port++) {
    OutputInfo output = input_tensor(model->graph, node, port);
    if (output.status == OUTPUT_NO_SUCH_PORT || (port && output.status != OUTPUT_FOUND)) return;
    TensorShape shape = shape_of_output(model, node, port, output.shape);
    buffer_append_text(out, port ? ", " : as_json ? "" : " -> ");
    if (as_json) {
      buffer_append_byte(out, '{');
      describe_tensor_json(out, output.type, shape);
      buffer_append_byte(out, '}');
    } else {
      describe_tensor(out, output.type, shape);
    }
  }
}

static void describe_node(const Model *model, const Node *node, bool as_json, Buffer *out) {
  void (*append)(Buffer *, Span) = as_json ? buffer_append_json : buffer_append_name;
  buffer_append_text(out, as_json ? "  {\"name\": " : "");
  append(out, node->name);
  buffer_append_text(out, as_json ? ", \"op\": " : " = ");
  append(out, node->op);
  buffer_append_text(out, as_json ? ", \"inputs\": [" : "(");
  Span rest = node->wire;
  const char *separator = "";
  for (WireField input; wire_next_of(&rest, NodeDef_input, WIRE_BYTES, &input); separator = ", ") {
    buffer_append_text(out, separator);
    append(out, input.bytes);
  }
  buffer_append_text(out, as_json ? "], \"outputs\": [" : ")");
  describe_outputs(model, node, as_json, out);
  buffer_append_text(out, as_json ? "]}" : "");
}

void describe_nodes(Model *model, int64_t batch, const char *pattern, bool as_json, Buffer *out) {
  NodeCopies nodes = matching_nodes(model->graph, pattern);
  Table shapes = {.arena = model->arena};
  if (model->config) infer_shapes(model, batch, &shapes);
  if (as_json) buffer_append_text(out, "[\n");
  for (size_t i = 0; i < nodes.count; i++) {
    describe_node(model, &nodes.items[i], as_json, out);
    buffer_append_text(out, as_json && i + 1 < nodes.count ? ",\n" : "\n");
  }
  if (as_json) buffer_append_text(out, "]\n");
  model->lowered_shapes = NULL;
  if (nodes.count == 0)
    report_warning(model->context, NOWHERE, "no node's name matches %s",
                   quoted(model->context, span_of(pattern)));
}
