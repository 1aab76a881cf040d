// Rewrites reference variables, and the ops that use them, in their resource forms.
#include "tf2xla/freeze/references.h"

#include "graph/node_draft.h"
#include "graph/ops/signature.h"
#include "graph/traversal.h"
#include "proto/schema/tf_op.pb-c.h"

static Span fresh_name(const Graph *graph, Span stem, const char *suffix) {
  Span name = arena_format(graph->arena, "%.*s/%s", SPAN_ARGS(stem), suffix);
  for (size_t number = graph_size(graph); graph_find(graph, name) != NO_NODE; number++)
    name = arena_format(graph->arena, "%.*s/%s_%zu", SPAN_ARGS(stem), suffix, number);
  return name;
}

// What has become of a node whose output was a reference to a kept variable.
typedef struct {
  Span dtype;    // The variable's attr; NULL data for any other node.
  Span variable; // Its name.
  bool is_value; // Else it is now the handle.
} Former;

typedef struct {
  Graph *graph;
  Former *formers; // By node.
  size_t count;    // Of the nodes that were there at first.
} Converter;

static NodeDraft *new_read(const Graph *graph, Span name, Span handle, Former former) {
  NodeDraft *read = draft_new(graph->arena, name, "ReadVariableOp");
  draft_add_input(read, handle);
  draft_set_attr(read, "dtype", former.dtype);
  return read;
}

// The node's name goes to a read after the write, since its output is the new value.
static NodeDraft *split_assignment(Graph *graph, NodeDraft *assign, Former former) {
  NodeDraft *read = new_read(graph, assign->name, assign->inputs.items[0], former);
  assign->name = fresh_name(graph, read->name, "write");
  assign->op = arena_format(graph->arena, "%.*sVariableOp", SPAN_ARGS(assign->op));
  assign->attrs.count = 0;
  draft_set_attr(assign, "dtype", former.dtype);
  draft_add_input(read, arena_format(graph->arena, "^%s", assign->name.data));
  graph_add_node(graph, draft_wire(assign));
  return read;
}

// A user sees the value as it is once the user's other inputs are ready. A Merge waits for none.
static void read_for(Graph *graph, NodeDraft *user, size_t index, Former former) {
  NodeDraft *read =
      new_read(graph, fresh_name(graph, user->name, "read"), user->inputs.items[index], former);
  for (size_t i = 0; !span_ends_with(user->op, SPAN("Merge")) && i < user->inputs.count; i++) {
    Span producer = tensor_id_parse(user->inputs.items[i]).node;
    if (i != index) draft_add_input(read, arena_format(graph->arena, "^%.*s", SPAN_ARGS(producer)));
  }
  user->inputs.items[index] = read->name;
  graph_add_node(graph, draft_wire(read));
}

static bool is_assignment(const Node *node) {
  return node_is(node, "Assign") || node_is(node, "AssignAdd") || node_is(node, "AssignSub");
}

// For an input that the op takes as a reference. Returns the node's new draft.
static NodeDraft *convert_reference_input(Converter *converter, NodeId id, NodeDraft *draft,
                                          size_t index, Former former) {
  Graph *graph = converter->graph;
  const Node *node = graph_node(graph, id);
  Former *own = &converter->formers[id];
  *own = former;
  if (is_assignment(node) && !former.is_value) {
    own->is_value = true;
    return split_assignment(graph, draft, former);
  }
  bool is_merge = node_is(node, "RefMerge");
  if (!is_merge && !node_is(node, "RefSwitch") && !node_is(node, "RefEnter") &&
      !node_is(node, "RefIdentity")) {
    node_error(graph, node,
               "reference variable %s cannot be kept: node %s (%.*s) has no form for a resource",
               quoted(graph->context, former.variable), quoted(graph->context, node->name),
               SPAN_ARGS(node->op));
    *own = (Former){0};
    return draft;
  }
  span_consume(&draft->op, SPAN("Ref"));
  own->is_value |= is_merge;
  if (!own->is_value) {
    draft_set_number(draft, "T", ATTR_TYPE, DT_RESOURCE);
    draft_drop_attr(draft, "_output_shapes");
  } else if (!former.is_value) {
    read_for(graph, draft, index, former);
  }
  return draft;
}

bool op_takes_reference(const Tf__OpDef *op, size_t index) {
  return op && op->n_input_arg &&
         op->input_arg[index < op->n_input_arg ? index : op->n_input_arg - 1]->is_ref;
}

// Adding nodes moves them, so this works from a copy.
static void convert_user(Converter *converter, NodeId id) {
  Graph *graph = converter->graph;
  const Node node = *graph_node(graph, id);
  const Tf__OpDef *op = graph_find_op(graph, node.op);
  NodeDraft *draft = NULL;
  for (size_t i = node.input_count; i-- > 0;) {
    Edge edge = node_inputs(graph, &node)[i];
    if (edge.node >= converter->count || edge_is_control(edge)) continue;
    Former former = converter->formers[edge.node];
    if (!former.dtype.data || (former.is_value && !op_takes_reference(op, i))) continue;
    if (!draft) draft = draft_of(graph->arena, &node);
    if (op_takes_reference(op, i)) draft = convert_reference_input(converter, id, draft, i, former);
    else read_for(graph, draft, i, former);
  }
  if (draft) graph_replace_node(graph, id, draft_wire(draft));
}

bool references_to_resources(Graph *graph, const bool *is_flagged) {
  ReportMark mark = report_mark(graph->context);
  size_t count = graph_size(graph);
  Converter converter = {graph, NEW_ARRAY(graph->arena, Former, count), count};
  for (NodeId id = 0; id < count; id++)
    if (is_flagged[id])
      converter.formers[id] = (Former){node_attr(graph, graph_node(graph, id), "dtype").wire,
                                       graph_node(graph, id)->name};
  NodeIds order = graph_sorted(graph->arena, graph);
  for (size_t i = 0; i < order.count; i++) convert_user(&converter, order.items[i]);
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
