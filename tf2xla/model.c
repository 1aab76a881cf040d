// How a Config's entries find their nodes, before and after the feed stage.
#include "tf2xla/model.h"

#include <inttypes.h>

#include "base/format/number.h"
#include "graph/ops/signature.h"
#include "graph/ops/variables.h"

#define PLACEHOLDER_PREFIX "aot_feed_"

Model *model_new(Graph *graph) {
  Model *model = NEW(graph->arena, Model);
  *model = (Model){.context = graph->context, .arena = graph->arena, .graph = graph};
  model->feeds.arena = model->remappings.arena = graph->arena;
  return model;
}

TableEntry *model_remapping_entry(Model *model, Span tensor) {
  TableEntry *entry = table_entry(&model->remappings, tensor);
  if (!entry->value) vec_push(model->arena, &model->remapping_order, entry);
  return entry;
}

Span placeholder_name(Arena *arena, TensorId fed) {
  Buffer name = {.arena = arena};
  buffer_format(&name, PLACEHOLDER_PREFIX "%" PRId64 "/", fed.port);
  buffer_append(&name, fed.node);
  buffer_text(&name);
  return buffer_span(&name);
}

TensorId user_tensor_id(TensorId id) {
  TensorId fed = {id.node, 0};
  if (id.port != 0 || !span_consume(&fed.node, SPAN(PLACEHOLDER_PREFIX))) return id;
  Span port = span_split(&fed.node, '/');
  bool is_canonical =
      port.size && is_digit(port.data[0]) && (port.size == 1 || port.data[0] != '0');
  return is_canonical && fed.node.size && parse_int64(port, &fed.port) ? fed : id;
}

NodeId model_feed_placeholder(const Model *model, const ConfigEntry *feed) {
  NodeId id = graph_find(model->graph, placeholder_name(model->arena, user_tensor_id(feed->id)));
  return id != NO_NODE && node_is_placeholder(graph_node(model->graph, id)) ? id : NO_NODE;
}

const ConfigEntry *model_find_feed(const Model *model, TensorId id) {
  return table_get(&model->feeds, tensor_id_text(model->arena, user_tensor_id(id)));
}

Edge model_find_tensor(const Model *model, const ConfigEntry *entry) {
  const ConfigEntry *feed = entry->role == ROLE_FEED ? entry : model_find_feed(model, entry->id);
  NodeId placeholder = feed ? model_feed_placeholder(model, feed) : NO_NODE;
  if (placeholder != NO_NODE) return (Edge){placeholder, 0};
  return graph_find_tensor(model->graph, feed ? user_tensor_id(entry->id) : entry->id);
}

NodeId *model_find_variables(const Model *model) {
  const Graph *graph = model->graph;
  const ConfigEntries *entries = &model->config->variables;
  Table by_shared_name = {model->arena};
  for (NodeId id = 0; entries->count && id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    if (!node_variable_kind(node)) continue;
    Span name = node_shared_name(graph, node);
    TableEntry *slot = table_entry(&by_shared_name, name.size ? name : node->name);
    if (!slot->value) slot->value = (void *)node;
  }
  NodeId *ids = NEW_ARRAY(model->arena, NodeId, entries->count);
  bool prefers_nodes = false;
  for (size_t i = 0; i < entries->count; i++) {
    ids[i] = graph_find(graph, entries->items[i].id.node);
    if (ids[i] != NO_NODE && !node_variable_kind(graph_node(graph, ids[i]))) ids[i] = NO_NODE;
    prefers_nodes |= ids[i] != NO_NODE && !table_get(&by_shared_name, entries->items[i].id.node);
  }
  for (size_t i = 0; i < entries->count; i++) {
    const Node *shared = table_get(&by_shared_name, entries->items[i].id.node);
    if (shared && (!prefers_nodes || ids[i] == NO_NODE))
      ids[i] = (NodeId)(shared - graph->nodes.items);
  }
  return ids;
}

void model_report_missing(const Model *model, const ConfigEntry *entry) {
  Context *context = model->context;
  Location where = config_locate(model->config, entry, PART_NODE);
  TensorId meant = tensor_id_parse(entry->id.node);
  if (meant.port == CONTROL_PORT || meant.node.size == entry->id.node.size) {
    graph_report_missing(model->graph, where, entry->id.node);
    return;
  }
  Diagnostic *error =
      graph_find(model->graph, meant.node) == NO_NODE
          ? graph_report_missing(model->graph, where, meant.node)
          : report_error(context, where, "%s names a tensor, where a node is wanted",
                         quoted(context, entry->id.node));
  report_hint(context, error, "write node_name: %s output_index: %" PRId64,
              quoted(context, meant.node), meant.port);
}

bool model_check_nodes(const Model *model) {
  ReportMark mark = report_mark(model->context);
  for (Role role = ROLE_FEED; role <= ROLE_FETCH; role++) {
    const ConfigEntries *entries = &model->config->by_role[role];
    for (size_t i = 0; i < entries->count; i++) {
      const ConfigEntry *entry = &entries->items[i];
      if (entry->id.node.size && model_find_tensor(model, entry).node == NO_NODE)
        model_report_missing(model, entry);
    }
  }
  return no_errors_since(model->context, mark);
}

static void take_from_graph(Model *model, ConfigEntry *feed) {
  Edge tensor = model_find_tensor(model, feed);
  if (tensor.node == NO_NODE) return; // Each stage reports that.
  OutputInfo declared =
      node_output(model->graph, graph_node(model->graph, tensor.node), tensor.port);
  feed->type_in_graph = declared.type;
  if (!feed->shape_from_graph) return;
  feed->shape = declared.shape;
  if (!feed->shape.unknown_rank) return;
  Diagnostic *error = report_error(model->context, NOWHERE, "the graph gives no shape for %s",
                                   config_describe(model->config, feed));
  if (!hint_if_not_numbers(model->context, error, declared.type))
    report_hint(model->context, error, "give one, as in --feed '%.*s=[1,28,28]'",
                SPAN_ARGS(tensor_id_text(model->arena, feed->id)));
}

void model_attach_config(Model *model, Config *config) {
  model->config = config;
  model->feeds = (Table){.arena = model->arena};
  for (size_t i = 0; i < config->feeds.count; i++) {
    ConfigEntry *feed = &config->feeds.items[i];
    table_set(&model->feeds, tensor_id_text(model->arena, user_tensor_id(feed->id)), feed);
  }
}

bool model_set_config(Model *model, Config *config, int64_t batch) {
  ReportMark mark = report_mark(model->context);
  model_attach_config(model, config);
  for (size_t i = 0; i < config->feeds.count; i++) take_from_graph(model, &config->feeds.items[i]);
  config_set_batch(config, batch);
  config_validate(config);
  return no_errors_since(model->context, mark);
}

Config *model_fitted_config(const Model *model) {
  Config *fitted = config_copy(model->arena, model->config);
  for (Role role = ROLE_FEED; role <= ROLE_FETCH; role++) {
    for (size_t i = 0; i < fitted->by_role[role].count; i++) {
      ConfigEntry *entry = &fitted->by_role[role].items[i];
      Edge tensor = model_find_tensor(model, entry);
      if (tensor.node != NO_NODE && model_find_feed(model, entry->id))
        entry->id = (TensorId){graph_node(model->graph, tensor.node)->name, tensor.port};
    }
  }
  return fitted;
}
