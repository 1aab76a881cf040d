#include "tf2xla/freeze/references.h"

#include "graph/node_draft.h"
#include "graph/signature.h"
#include "proto/schema/tf_op.pb-c.h"

static Span fresh_name(const Graph *graph, Span stem, const char *suffix) {
  Span name = arena_format(graph->arena, "%.*s/%s", SPAN_ARGS(stem), suffix);
  for (size_t number = graph_size(graph); graph_find(graph, name) != NO_NODE; number++)
    name = arena_format(graph->arena, "%.*s/%s_%zu", SPAN_ARGS(stem), suffix, number);
  return name;
}

static NodeDraft *new_read(const Graph *graph, Span name, const Node *variable) {
  NodeDraft *read = draft_new(graph->arena, name, "ReadVariableOp");
  draft_add_input(read, variable->name);
  draft_set_attr(read, "dtype", node_attr(graph, variable, "dtype").wire);
  return read;
}

// The node's name goes to a read after the write, since its output is the new value.
static NodeDraft *split_assignment(Graph *graph, NodeDraft *assign, const Node *variable) {
  NodeDraft *read = new_read(graph, assign->name, variable);
  assign->name = fresh_name(graph, read->name, "write");
  assign->op = arena_format(graph->arena, "%.*sVariableOp", SPAN_ARGS(assign->op));
  assign->attrs.count = 0;
  draft_set_attr(assign, "dtype", draft_attr(read, "dtype").wire);
  draft_add_input(read, arena_format(graph->arena, "^%s", assign->name.data));
  graph_add_node(graph, draft_wire(assign));
  return read;
}

// A user sees the value as it is once the user's other inputs are ready.
static void read_for(Graph *graph, NodeDraft *user, size_t index, const Node *variable) {
  NodeDraft *read = new_read(graph, fresh_name(graph, user->name, "read"), variable);
  for (size_t i = 0; i < user->inputs.count; i++) {
    Span producer = tensor_id_parse(user->inputs.items[i]).node;
    if (i != index) draft_add_input(read, arena_format(graph->arena, "^%.*s", SPAN_ARGS(producer)));
  }
  user->inputs.items[index] = read->name;
  graph_add_node(graph, draft_wire(read));
}

static bool is_assignment(const Node *node) {
  return node_is(node, "Assign") || node_is(node, "AssignAdd") || node_is(node, "AssignSub");
}

// Adding nodes moves them, so this works from copies.
static void convert_user(Graph *graph, NodeId id, const bool *is_flagged, size_t flag_count) {
  const Node node = *graph_node(graph, id);
  const Tf__OpDef *op = graph_find_op(graph, node.op);
  NodeDraft *draft = NULL;
  for (size_t i = node.input_count; i-- > 0;) {
    Edge edge = node_inputs(graph, &node)[i];
    if (edge.node >= flag_count || !is_flagged[edge.node] || edge_is_control(edge)) continue;
    const Node variable = *graph_node(graph, edge.node);
    if (!draft) draft = draft_of(graph->arena, &node);
    if (!op || i >= op->n_input_arg || !op->input_arg[i]->is_ref)
      read_for(graph, draft, i, &variable);
    else if (is_assignment(&node)) draft = split_assignment(graph, draft, &variable);
    else
      node_error(graph, &node,
                 "reference variable %s cannot be kept: node %s (%s) has no form for a resource",
                 quoted(graph->context, variable.name), quoted(graph->context, node.name),
                 op->name);
  }
  if (draft) graph_replace_node(graph, id, draft_wire(draft));
}

bool references_to_resources(Graph *graph, const bool *is_flagged) {
  ReportMark mark = report_mark(graph->context);
  size_t count = graph_size(graph);
  for (NodeId id = 0; id < count; id++) convert_user(graph, id, is_flagged, count);
  for (NodeId id = 0; id < count; id++) {
    if (!is_flagged[id]) continue;
    NodeDraft *handle = draft_of(graph->arena, graph_node(graph, id));
    handle->op = SPAN("VarHandleOp");
    draft_drop_attr(handle, "_output_shapes");
    if (!draft_attr(handle, "shared_name").bytes.size)
      draft_set_bytes(handle, "shared_name", ATTR_STRING, handle->name);
    graph_restate_node(graph, id, draft_wire(handle));
  }
  return no_errors_since(graph->context, mark);
}
