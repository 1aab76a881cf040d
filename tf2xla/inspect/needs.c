// Searches breadth first from the fetches, to explain or draw what they need.
#include "tf2xla/inspect/needs.h"

#include <stdlib.h>

#include "graph/ops/input_ops.h"
#include "graph/traversal.h"
#include "tf2xla/placement.h"

static bool is_fed_edge(const Model *model, const FetchNeeds *needs, Edge edge) {
  return (needs->flags[edge.node] & IS_FED) && !edge_is_control(edge) &&
         model_find_feed(model, (TensorId){graph_node(model->graph, edge.node)->name, edge.port});
}

static void need(const Model *model, FetchNeeds *needs, NodeIds *queue, Edge edge, NodeId user) {
  if (edge.node == NO_NODE || (needs->flags[edge.node] & IS_NEEDED)) return;
  if (is_fed_edge(model, needs, edge)) { // Its value is needed, but not its node's inputs.
    if (!(needs->flags[edge.node] & IS_FED_TO_A_FETCH)) needs->needed_by[edge.node] = user;
    needs->flags[edge.node] |= IS_FED_TO_A_FETCH;
    return;
  }
  needs->flags[edge.node] |= IS_NEEDED;
  needs->needed_by[edge.node] = user;
  vec_push(model->arena, queue, edge.node);
}

FetchNeeds model_needs(const Model *model) {
  const Graph *graph = model->graph;
  FetchNeeds needs = {NEW_ARRAY(model->arena, uint8_t, graph_size(graph)),
                      NEW_ARRAY(model->arena, NodeId, graph_size(graph))};
  NodeIds queue = {0};
  for (Role role = ROLE_FEED; model->config && role <= ROLE_FETCH; role++) {
    for (size_t i = 0; i < model->config->by_role[role].count; i++) {
      Edge tensor = model_find_tensor(model, &model->config->by_role[role].items[i]);
      if (tensor.node == NO_NODE) continue;
      needs.flags[tensor.node] |= role == ROLE_FEED ? IS_FED : IS_FETCHED;
      if (role == ROLE_FETCH) need(model, &needs, &queue, tensor, NO_NODE);
    }
  }
  for (size_t next = 0; next < queue.count; next++) {
    NodeId id = queue.items[next];
    const Node *node = graph_node(graph, id);
    for (size_t i = 0; i < node->input_count; i++)
      need(model, &needs, &queue, node_inputs(graph, node)[i], id);
  }
  return needs;
}

static int compare_edges(const void *left, const void *right) {
  const Edge *a = left, *b = right;
  if (a->node != b->node) return a->node < b->node ? -1 : 1;
  return (a->port > b->port) - (a->port < b->port);
}

EdgeList model_dequeued_needs(const Model *model) {
  const Graph *graph = model->graph;
  bool *is_seen = NEW_ARRAY(model->arena, bool, graph_size(graph));
  Table listed = {.arena = model->arena};
  EdgeList pending = {0}, dequeued = {0};
  for (size_t i = 0; i < model->config->fetches.count; i++)
    vec_push(model->arena, &pending, model_find_tensor(model, &model->config->fetches.items[i]));
  while (pending.count) {
    Edge edge = vec_pop(&pending);
    if (edge.node == NO_NODE || is_seen[edge.node]) continue;
    const Node *node = graph_node(graph, edge.node);
    if (model_find_feed(model, (TensorId){node->name, edge.port})) continue;
    if (node_is_dequeue(graph, node)) {
      TableEntry *slot = table_entry(&listed, (Span){(const char *)&edge, sizeof edge});
      if (!slot->value && !edge_is_control(edge)) vec_push(model->arena, &dequeued, edge);
      slot->value = slot;
      continue;
    }
    is_seen[edge.node] = true;
    for (size_t i = 0; i < node->input_count; i++)
      vec_push(model->arena, &pending, node_inputs(graph, node)[i]);
  }
  if (dequeued.count) qsort(dequeued.items, dequeued.count, sizeof(Edge), compare_edges);
  return dequeued;
}

static bool takes_data_from(const Graph *graph, NodeId user, NodeId producer) {
  const Node *node = graph_node(graph, user);
  for (size_t i = 0; i < node->input_count; i++)
    if (node_inputs(graph, node)[i].node == producer &&
        !edge_is_control(node_inputs(graph, node)[i]))
      return true;
  return false;
}

static void append_path(const Model *model, const FetchNeeds *needs, NodeId id, Buffer *out) {
  NodeIds path = {0};
  for (; id != NO_NODE; id = needs->needed_by[id]) vec_push(model->arena, &path, id);
  for (NodeId user = NO_NODE; path.count; user = id) {
    id = vec_pop(&path);
    const Node *node = graph_node(model->graph, id);
    buffer_append_text(out, user == NO_NODE                           ? "fetch "
                            : takes_data_from(model->graph, user, id) ? "  reads "
                                                                      : "  runs after ");
    buffer_append_name(out, node->name);
    buffer_append_text(out, " (");
    buffer_append_name(out, node->op);
    buffer_append_text(out, needs->flags[id] & IS_NEEDED ? ")\n" : "), which is fed\n");
  }
}

static bool is_reached(const FetchNeeds *needs, NodeId id) {
  return id != NO_NODE && needs->flags[id] & (IS_NEEDED | IS_FED_TO_A_FETCH);
}

bool explain_need(const Model *model, Span name, Buffer *out) {
  TensorId tensor = tensor_id_parse(name);
  NodeId id = graph_find(model->graph, name);
  if (id == NO_NODE) id = graph_find(model->graph, tensor.node);
  NodeId placeholder = model_feed_placeholder(model, &(ConfigEntry){ROLE_FEED, tensor});
  if (id == NO_NODE && placeholder == NO_NODE) {
    graph_report_missing(model->graph, location_of_file(model->graph->file.source), name);
    return false;
  }
  FetchNeeds needs = model_needs(model);
  if (!is_reached(&needs, id)) id = placeholder;
  if (is_reached(&needs, id)) append_path(model, &needs, id, out);
  else buffer_format(out, "no fetch needs %s\n", quoted(model->context, name));
  return true;
}

static Box box_of(const Model *model, const Node *node, uint8_t flags) {
  Look look = node_is(node, "Const") ? LOOK_CONSTANT : LOOK_PLAIN;
  if (model->config ? flags & IS_FED : node_is_placeholder(node)) look = LOOK_INPUT;
  if (flags & IS_FETCHED) look = LOOK_OUTPUT;
  Placement placement;
  ReportMark mark = report_mark(model->context);
  node_placement(model->graph, node, &placement); // A device that cannot be read is only not shown.
  report_rewind(model->context, mark);
  return (Box){node->name,
               node->op,
               node->name,
               .look = look,
               .is_faded = model->config && model->config->fetches.count && !flags,
               .core = placement.core};
}

Picture model_picture(const Model *model) {
  const Graph *graph = model->graph;
  FetchNeeds needs = model_needs(model);
  Picture picture = {.arena = model->arena};
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    vec_push(picture.arena, &picture.boxes, box_of(model, node, needs.flags[id]));
    for (size_t i = 0; i < node->input_count; i++) {
      Edge input = node_inputs(graph, node)[i];
      if (input.node != NO_NODE)
        vec_push(picture.arena, &picture.arrows, (Arrow){input.node, id, edge_is_control(input)});
    }
  }
  return picture;
}
