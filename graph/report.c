// Diagnostics about a graph's nodes.
#include "base/report/suggest.h"
#include "graph/graph.h"

Location graph_locate(const Graph *graph, const char *at) {
  if (!graph->file.source || !report_has_room(graph->context, SEVERITY_ERROR))
    return location_of_file(graph->file.source);
  return proto_locate(graph->context, &graph->file, at);
}

Diagnostic *node_error(const Graph *graph, const Node *node, const char *format, ...) {
  Location where = graph_locate(graph, node->name.data);
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *error = vreport(graph->context, SEVERITY_ERROR, where, format, arguments);
  va_end(arguments);
  return error;
}

static void suggest_nodes(const Graph *graph, Diagnostic *error, Span name) {
  Suggestions suggestions = {.typed = name};
  for (NodeId id = 0; error && id < graph_size(graph); id++)
    suggest_offer(&suggestions, graph_node(graph, id)->name);
  suggest_hint(graph->context, error, &suggestions);
}

Diagnostic *graph_report_missing(const Graph *graph, Location where, Span name) {
  Diagnostic *error =
      report_error(graph->context, where, "no node is named %s", quoted(graph->context, name));
  suggest_nodes(graph, error, name);
  return error;
}

void graph_report_missing_input(const Graph *graph, const Node *node, size_t index) {
  Context *context = graph->context;
  if (!report_has_room(context, SEVERITY_ERROR)) { // Spare the search for the input's text.
    report_error(context, NOWHERE, "an input is missing");
    return;
  }
  Span input = node_input_text(node, index);
  Span name = tensor_id_parse(input).node;
  Diagnostic *error = report_error(context, graph_locate(graph, input.data),
                                   "node %s takes an input from %s, but no node has that name",
                                   quoted(context, node->name), quoted(context, name));
  suggest_nodes(graph, error, name);
}

void graph_begin_stage(const Graph *graph, const char *stage) {
  context_begin_stage(graph->context, stage, graph_size(graph));
}

bool graph_end_stage(const Graph *graph, bool is_done) {
  if (!graph->context->watcher.end || !is_done) return is_done;
  size_t bytes = 0;
  for (NodeId id = 0; id < graph_size(graph); id++) bytes += graph_node(graph, id)->wire.size;
  for (size_t i = 0; i < graph->other_fields.count; i++) bytes += graph->other_fields.items[i].size;
  context_end_stage(graph->context, graph_size(graph), bytes);
  return true;
}
