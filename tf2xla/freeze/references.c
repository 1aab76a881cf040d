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
  // If the output is now a value, the input that gives the handle: with NULL data after a Merge,
  // where there is none.
  Span handle;
  bool is_value;      // Else the output is now the handle.
  bool is_snapshot;   // It is an Identity, whose value shares the variable's memory.
  bool follows_write; // Of any node: some write comes before it.
} Former;

typedef struct {
  Graph *graph;
  Former *formers; // By node.
  size_t count;    // Of the nodes that were there at first.
} Converter;

static Span control_on(Arena *arena, Span input) {
  return arena_format(arena, "^%.*s", SPAN_ARGS(tensor_id_parse(input).node));
}

static NodeDraft *new_read(const Graph *graph, Span name, Span handle, Former former) {
  NodeDraft *read = draft_new(graph->arena, name, "ReadVariableOp");
  draft_add_input(read, handle);
  draft_set_attr(read, "dtype", former.dtype);
  return read;
}

// Makes an input the handle, if it has become a value.
static void take_handle(NodeDraft *user, size_t index, Former former) {
  if (!former.is_value) return;
  draft_add_input(user, control_on(user->arena, user->inputs.items[index]));
  user->inputs.items[index] = former.handle;
}

// A user sees the value as it is once the user's other inputs are ready. A Merge waits for none.
static void read_for(Graph *graph, NodeDraft *user, size_t index, Former former) {
  NodeDraft *read =
      new_read(graph, fresh_name(graph, user->name, "read"), user->inputs.items[index], former);
  take_handle(read, 0, former);
  for (size_t i = 0; !span_ends_with(user->op, SPAN("Merge")) && i < user->inputs.count; i++)
    if (i != index) draft_add_input(read, control_on(graph->arena, user->inputs.items[i]));
  user->inputs.items[index] = read->name;
  graph_add_node(graph, draft_wire(read));
}

// The op that does to a resource what this one does to a reference, or NULL.
static const Tf__OpDef *resource_form(const Graph *graph, Span op) {
  if (span_is(op, "IsVariableInitialized")) return graph_find_op(graph, SPAN("VarIsInitializedOp"));
  bool assigns = span_starts_with(op, SPAN("Assign"));
  return graph_find_op(graph, arena_format(graph->arena, "%s%.*s%s", assigns ? "" : "Resource",
                                           SPAN_ARGS(op), assigns ? "VariableOp" : ""));
}

// A write gives no value, so the node's name goes to a read after it. Returns the node's new draft.
static NodeDraft *take_resource_form(Graph *graph, NodeDraft *old, const Tf__OpDef *form,
                                     Former *own) {
  NodeDraft *node = draft_new(graph->arena, old->name, form->name);
  node->device = old->device;
  node->inputs = old->inputs;
  for (size_t i = 0; i < form->n_attr; i++) {
    const char *name = form->attr[i]->name;
    Span value = strcmp(name, "dtype") == 0 ? own->dtype : draft_attr(old, name).wire;
    if (value.data && strcmp(name, "validate_shape") != 0) draft_set_attr(node, name, value);
  }
  if (form->n_output_arg) {
    *own = (Former){.follows_write = true};
    return node;
  }
  *own = (Former){own->dtype, own->variable, node->inputs.items[0], true, .follows_write = true};
  NodeDraft *read = new_read(graph, node->name, own->handle, *own);
  node->name = fresh_name(graph, read->name, "write");
  draft_add_input(read, control_on(graph->arena, node->name));
  graph_add_node(graph, draft_wire(node));
  return read;
}

// For a node that takes references, of which the first is `own`. Returns the node's new draft.
static NodeDraft *convert_taker(Graph *graph, const Node *node, NodeDraft *draft, Former *own) {
  const Tf__OpDef *form = resource_form(graph, node->op);
  bool is_passed =
      node_is(node, "RefSwitch") || node_is(node, "RefEnter") || node_is(node, "RefIdentity");
  if (form && !own->is_value) return take_resource_form(graph, draft, form, own);
  if (!is_passed && !node_is(node, "RefMerge")) {
    node_error(graph, node,
               "reference variable %s cannot be kept: node %s (%.*s) has no form for a resource",
               quoted(graph->context, own->variable), quoted(graph->context, node->name),
               SPAN_ARGS(node->op));
    *own = (Former){0};
    return draft;
  }
  span_consume(&draft->op, SPAN("Ref"));
  own->is_value |= !is_passed;
  if (own->is_value) return draft;
  draft_set_number(draft, "T", ATTR_TYPE, DT_RESOURCE);
  draft_drop_attr(draft, "_output_shapes");
  return draft;
}

bool op_takes_reference(const Tf__OpDef *op, size_t index) {
  return op && op->n_input_arg &&
         op->input_arg[index < op->n_input_arg ? index : op->n_input_arg - 1]->is_ref;
}

static Former former_of(const Converter *converter, Edge edge) {
  return edge.node < converter->count ? converter->formers[edge.node] : (Former){0};
}

// Adding nodes moves them, so this works from a copy.
static void convert_user(Converter *converter, NodeId id) {
  Graph *graph = converter->graph;
  const Node node = *graph_node(graph, id);
  const Tf__OpDef *op = graph_find_op(graph, node.op);
  Former *own = &converter->formers[id];
  for (size_t i = 0; i < node.input_count; i++)
    own->follows_write |= former_of(converter, node_inputs(graph, &node)[i]).follows_write;
  NodeDraft *draft = NULL;
  bool takes_reference = false;
  for (size_t i = node.input_count; i-- > 0;) {
    Edge edge = node_inputs(graph, &node)[i];
    Former former = former_of(converter, edge);
    if (!former.dtype.data || edge_is_control(edge)) continue;
    bool is_taken = op_takes_reference(op, i), has_handle = !former.is_value || former.handle.data;
    bool is_stale = former.is_snapshot ? own->follows_write : !former.is_value;
    if (!is_taken && !is_stale) continue;
    if (!draft) draft = draft_of(graph->arena, &node);
    Span handle = former.is_value ? former.handle : draft->inputs.items[i];
    if (is_taken && has_handle && !node_is(&node, "RefMerge")) take_handle(draft, i, former);
    else if (is_stale) read_for(graph, draft, i, former);
    takes_reference |= is_taken;
    if (is_taken)
      *own = (Former){former.dtype, former.variable, .is_value = !has_handle,
                      .follows_write = own->follows_write};
    else if (node_is(&node, "Identity"))
      *own = (Former){former.dtype, former.variable, handle, true, true, own->follows_write};
  }
  if (takes_reference) draft = convert_taker(graph, &node, draft, own);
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
