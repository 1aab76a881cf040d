// Follows handles through one graph or function body, and rewrites the readers of frozen ones.
#include "tf2xla/freeze/handles.h"

#include "graph/ops/signature.h"
#include "graph/traversal.h"
#include "proto/fields.h"
#include "tf2xla/freeze/references.h"

HandleTrace trace_new(const Graph *graph, Graph *library, Table *variants, int depth) {
  return (HandleTrace){graph, library, variants, depth,
                       NEW_ARRAY(graph->arena, NodeChange, graph_size(graph))};
}

static void set_outputs(HandleTrace *trace, NodeId id, Handle *handle, size_t count) {
  Handles outputs = {NEW_ARRAY(trace->graph->arena, Handle *, count), count};
  for (size_t i = 0; i < count; i++) outputs.items[i] = handle;
  trace->changes[id].outputs = outputs;
}

void trace_bind(HandleTrace *trace, NodeId id, Handle *handle) {
  set_outputs(trace, id, handle, 1);
}

Handle *trace_handle(const HandleTrace *trace, Edge edge) {
  if (edge.node == NO_NODE || edge_is_control(edge)) return NULL;
  Handles outputs = trace->changes[edge.node].outputs;
  return (size_t)edge.port < outputs.count ? outputs.items[edge.port] : NULL;
}

NodeDraft *trace_draft(HandleTrace *trace, NodeId id) {
  NodeChange *change = &trace->changes[id];
  if (change->draft) return change->draft;
  change->draft = draft_of(trace->graph->arena, graph_node(trace->graph, id));
  // These describe handles, which are now values.
  static const char *const stale[] = {"_output_shapes", "_handle_dtypes", "_handle_shapes",
                                      "_read_only_resource_inputs"};
  for (size_t i = 0; i < COUNT_OF(stale); i++) draft_drop_attr(change->draft, stale[i]);
  return change->draft;
}

void retype_list(NodeDraft *draft, const char *attr, Handles handles) {
  Buffer list = {.arena = draft->arena};
  AttrItems items = attr_items(draft_attr(draft, attr), ATTR_TYPE);
  size_t index = 0;
  for (Attr item; attr_next_item(&items, &item); index++) {
    const Handle *handle = index < handles.count ? handles.items[index] : NULL;
    wire_put_varint(&list, ListValue_type,
                    (uint64_t)(handle && handle->is_frozen ? handle->type : item.integer));
  }
  draft_set_bytes(draft, attr, ATTR_LIST, buffer_span(&list));
}

// Gathers take their axis as an input, where the resource form has batch_dims alone.
static void add_axis(HandleTrace *trace, NodeId id) {
  NodeDraft *gather = trace_draft(trace, id);
  Buffer name = {.arena = gather->arena};
  buffer_append(&name, gather->name);
  buffer_append_text(&name, "/frozen_axis");
  NodeDraft *axis = trace->changes[id].addition =
      draft_new(gather->arena, arena_copy_span(name.arena, buffer_span(&name)), "Const");
  // This puts it in the gather's own loop or branch.
  Edge indices = node_inputs(trace->graph, graph_node(trace->graph, id))[1];
  Span producer = graph_node(trace->graph, indices.node)->name;
  if (trace->depth == 0)
    draft_add_input(axis, arena_format(name.arena, "^%.*s", SPAN_ARGS(producer)));
  draft_make_scalar(axis, DT_INT32, (int32_t)draft_attr(gather, "batch_dims").integer);
  if (trace->depth > 0) buffer_append_text(&name, ":output:0");
  draft_insert_input(gather, 2, buffer_span(&name));
  draft_set_number(gather, "Taxis", ATTR_TYPE, DT_INT32);
}

static void become_true(HandleTrace *trace, NodeId id) {
  NodeDraft *draft = trace_draft(trace, id);
  Span variable =
      graph_node(trace->graph, node_inputs(trace->graph, graph_node(trace->graph, id))[0].node)
          ->name;
  if (trace->depth == 0)
    draft_add_input(draft, arena_format(draft->arena, "^%.*s", SPAN_ARGS(variable)));
  draft_make_scalar(draft, DT_BOOL, true);
}

static void become_no_op(HandleTrace *trace, NodeId id) {
  become_true(trace, id);
  trace_draft(trace, id)->op = SPAN("NoOp");
  trace_draft(trace, id)->attrs.count = 0;
}

// An op that takes a handle first, and does not change the variable.
typedef struct {
  const char *op, *frozen_op;
  const char *type_attr; // Of the frozen op.
  size_t inputs;         // The least that it has.
  size_t passed_ports;   // How many of its outputs are the handle again.
  void (*finish)(HandleTrace *trace, NodeId id);
} Reader;

static const Reader readers[] = {
    {"ReadVariableOp", "Identity", "T", 1},
    {"ResourceGather", "GatherV2", "Tparams", 2, .finish = add_axis},
    {"ResourceGatherNd", "GatherNd", "Tparams", 2},
    {"VariableShape", "Shape", "T", 1},
    {"VarIsInitializedOp", "Const", "dtype", 1, .finish = become_true},
    {"IsVariableInitialized", "Const", "dtype", 1, .finish = become_true},
    {"DisableCopyOnRead", "NoOp", "T", 1, .finish = become_no_op},
    {"Identity", "Identity", "T", 1, 1},
    {"Enter", "Enter", "T", 1, 1},
    {"Exit", "Exit", "T", 1, 1},
    {"Switch", "Switch", "T", 1, 2},
    {"Merge", "Merge", "T", 1, 1},
    {"NextIteration", "NextIteration", "T", 1, 1},
};

static const Reader *find_reader(const Node *node, const Handle *handle) {
  Span op = node->op;
  if (handle->is_reference) span_consume(&op, SPAN("Ref"));
  for (size_t i = 0; i < COUNT_OF(readers); i++)
    if (span_is(op, readers[i].op)) return &readers[i];
  return NULL;
}

// Whether the handle is the node's first input and no other is one; or, for a Merge, all it merges.
static bool reads_one_variable(const HandleTrace *trace, const Node *node, const Reader *reader,
                               Handles inputs) {
  const Edge *edges = node_inputs(trace->graph, node);
  if (inputs.count < reader->inputs) return false;
  for (size_t i = 1; i < inputs.count; i++) {
    if (edges[i].node == NO_NODE) return false;
    bool is_merged =
        span_ends_with(node->op, SPAN("Merge")) &&
        !span_ends_with(graph_node(trace->graph, edges[i].node)->op, SPAN("NextIteration"));
    if (is_merged ? inputs.items[i] != inputs.items[0]
                  : inputs.items[i] && inputs.items[i] != inputs.items[0])
      return false;
  }
  return true;
}

static bool follow_reader(HandleTrace *trace, NodeId id, Handles inputs) {
  const Node *node = graph_node(trace->graph, id);
  Handle *handle = inputs.items[0];
  const Reader *reader = handle ? find_reader(node, handle) : NULL;
  if (!reader || !reads_one_variable(trace, node, reader, inputs)) return false;
  set_outputs(trace, id, handle, reader->passed_ports);
  if (!handle->is_frozen) return true;
  NodeDraft *draft = trace_draft(trace, id);
  draft->op = span_of(reader->frozen_op);
  draft_drop_attr(draft, "dtype");
  draft_drop_attr(draft, "validate_indices");
  draft_set_number(draft, reader->type_attr, ATTR_TYPE, handle->type);
  trace->changes[id].renames_output = reader->passed_ports == 0;
  if (reader->finish) reader->finish(trace, id);
  return true;
}

// The count is 0 if none of them is a handle that matters to the node.
static Handles input_handles(const HandleTrace *trace, const Node *node) {
  const Edge *edges = node_inputs(trace->graph, node);
  Handles inputs = {0};
  size_t count = 0;
  while (count < node->input_count && !edge_is_control(edges[count])) count++;
  for (size_t i = 0; i < count; i++) {
    Handle *handle = trace_handle(trace, edges[i]);
    if (!handle ||
        (handle->is_reference && !op_takes_reference(graph_find_op(trace->graph, node->op), i)))
      continue;
    if (!inputs.count) inputs = (Handles){NEW_ARRAY(trace->graph->arena, Handle *, count), count};
    inputs.items[i] = handle;
  }
  return inputs;
}

static void follow_node(HandleTrace *trace, NodeId id) {
  const Node *node = graph_node(trace->graph, id);
  Handles inputs = input_handles(trace, node);
  if (inputs.count == 0) return;
  if (node_is(node, "IdentityN")) {
    trace->changes[id].outputs = inputs;
    retype_list(trace_draft(trace, id), "T", inputs);
    return;
  }
  if (follow_reader(trace, id, inputs) || follow_call(trace, id, inputs)) return;
  for (size_t i = 0; i < inputs.count; i++)
    if (inputs.items[i] && !inputs.items[i]->writer) inputs.items[i]->writer = node;
}

void trace_follow(HandleTrace *trace) {
  NodeIds order = graph_sorted(trace->graph->arena, trace->graph);
  for (size_t i = 0; i < order.count; i++) follow_node(trace, order.items[i]);
}

Span trace_input_text(const HandleTrace *trace, Edge edge, Span text) {
  if (trace->depth == 0 || edge.node == NO_NODE || edge_is_control(edge) ||
      !trace->changes[edge.node].renames_output)
    return text;
  return arena_format(trace->graph->arena, "%.*s:output:0",
                      SPAN_ARGS(graph_node(trace->graph, edge.node)->name));
}

// Inputs are matched by name, since one that stands for a list is several edges.
static void respell_inputs(HandleTrace *trace, NodeId id) {
  const Node *node = graph_node(trace->graph, id);
  NodeDraft *draft =
      trace->changes[id].draft ? trace->changes[id].draft : draft_of(trace->graph->arena, node);
  for (size_t i = 0; i < draft->inputs.count; i++) {
    Span text = draft->inputs.items[i], rest = text;
    Edge edge = {graph_find(trace->graph, span_split(&rest, ':')), 0};
    if (rest.size) draft->inputs.items[i] = trace_input_text(trace, edge, text);
    if (draft->inputs.items[i].data != text.data) trace->changes[id].draft = draft;
  }
}

void trace_write_node(HandleTrace *trace, NodeId id, NodeWires *wires) {
  const NodeChange *change = &trace->changes[id];
  Arena *arena = trace->graph->arena;
  if (trace->depth > 0) respell_inputs(trace, id);
  if (change->addition) vec_push(arena, wires, draft_wire(change->addition));
  vec_push(arena, wires,
           change->draft ? draft_wire(change->draft) : graph_node(trace->graph, id)->wire);
}
