// Follows constant conditions through the graph, and rewires around the branches not taken.
#include "tf2xla/freeze/branches.h"

#include "graph/node_draft.h"
#include "graph/traversal.h"
#include "graph/value/tensor.h"

typedef enum { NOT_KNOWN, IS_FALSE, IS_TRUE } Truth;

typedef struct {
  Truth truth;     // Of its output, if that is one constant bool.
  Truth condition; // Of a Switch.
  bool is_dead;
} Facts;

static bool is_merge(const Node *node) {
  return node_is(node, "Merge") || node_is(node, "RefMerge");
}

static Truth input_truth(const Graph *graph, const Facts *facts, const Node *node, size_t index) {
  Edge edge = index < node->input_count ? node_inputs(graph, node)[index] : (Edge){NO_NODE, 0};
  return edge.node == NO_NODE || edge_is_control(edge) ? NOT_KNOWN : facts[edge.node].truth;
}

static Truth constant_truth(const Graph *graph, const Node *node) {
  Tensor tensor;
  if (node_attr(graph, node, "dtype").integer != DT_BOOL ||
      tensor_read(graph->arena, node_attr(graph, node, "value").bytes, &tensor) ||
      tensor.type != DT_BOOL || tensor.count != 1)
    return NOT_KNOWN;
  return tensor.data.data[0] ? IS_TRUE : IS_FALSE;
}

static Truth node_truth(const Graph *graph, const Facts *facts, const Node *node) {
  static const char *const passes_on[] = {"Identity", "Squeeze", "Switch", "Enter"};
  if (node_is(node, "Const")) return constant_truth(graph, node);
  Truth input = input_truth(graph, facts, node, 0);
  if (input && node_is(node, "LogicalNot")) return input == IS_TRUE ? IS_FALSE : IS_TRUE;
  for (size_t i = 0; i < COUNT_OF(passes_on); i++)
    if (node_is(node, passes_on[i])) return input;
  return NOT_KNOWN;
}

static bool is_dead_edge(const Facts *facts, Edge edge) {
  if (edge.node == NO_NODE) return false;
  Truth condition = edge_is_control(edge) ? NOT_KNOWN : facts[edge.node].condition;
  return facts[edge.node].is_dead || (condition && edge.port != (condition == IS_TRUE));
}

// A Merge runs if any data input does, leaving aside a loop's back edge. Other nodes need all.
static bool is_dead_node(const Graph *graph, const Facts *facts, const Node *node) {
  size_t dead = 0, counted = 0;
  for (size_t i = 0; i < node->input_count; i++) {
    Edge edge = node_inputs(graph, node)[i];
    if (is_merge(node) && edge.node != NO_NODE &&
        (edge_is_control(edge) ||
         span_ends_with(graph_node(graph, edge.node)->op, SPAN("NextIteration"))))
      continue;
    dead += is_dead_edge(facts, edge);
    counted++;
  }
  return dead > 0 && (!is_merge(node) || dead == counted) && !node_is(node, "ControlTrigger");
}

static void fold_merge(Graph *graph, const Facts *facts, NodeId id) {
  const Node *node = graph_node(graph, id);
  NodeDraft *draft = draft_of(graph->arena, node);
  size_t kept = 0, data_inputs = 0;
  for (size_t i = 0; i < node->input_count; i++) {
    Edge edge = node_inputs(graph, node)[i];
    if (is_dead_edge(facts, edge)) continue;
    draft->inputs.items[kept++] = draft->inputs.items[i];
    data_inputs += !edge_is_control(edge);
  }
  if (data_inputs != 1 || kept == node->input_count) return;
  draft->inputs.count = kept;
  draft->op = node_is(node, "Merge") ? SPAN("Identity") : SPAN("RefIdentity");
  draft_drop_attr(draft, "N");
  draft_drop_attr(draft, "_output_shapes");
  graph_replace_node(graph, id, draft_wire(draft));
}

static void fold_if(Graph *graph, NodeId id, Truth condition) {
  static const char *const stale[] = {"then_branch",
                                      "else_branch",
                                      "Tcond",
                                      "output_shapes",
                                      "_lower_using_switch_merge",
                                      "_read_only_resource_inputs"};
  const Node *node = graph_node(graph, id);
  NodeDraft *call = draft_of(graph->arena, node);
  Attr branch = draft_attr(call, condition == IS_TRUE ? "then_branch" : "else_branch");
  Span producer = tensor_id_parse(call->inputs.items[0]).node;
  call->op = node_is(node, "If") ? SPAN("StatefulPartitionedCall") : SPAN("PartitionedCall");
  memmove(call->inputs.items, call->inputs.items + 1, --call->inputs.count * sizeof(Span));
  // This keeps a call that has no arguments in its own loop or branch.
  draft_add_input(call, arena_format(graph->arena, "^%.*s", SPAN_ARGS(producer)));
  for (size_t i = 0; i < COUNT_OF(stale); i++) draft_drop_attr(call, stale[i]);
  draft_set_attr(call, "f", branch.wire);
  graph_replace_node(graph, id, draft_wire(call));
}

// A Merge's second output tells which input came, and an Identity has no such output.
static bool *find_second_outputs_read(const Model *model) {
  const Graph *graph = model->graph;
  bool *is_read = NEW_ARRAY(graph->arena, bool, graph_size(graph));
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    for (size_t i = 0; i < node->input_count; i++) {
      Edge edge = node_inputs(graph, node)[i];
      if (edge.node != NO_NODE && edge.port > 0) is_read[edge.node] = true;
    }
  }
  for (size_t i = 0; i < model->config->fetches.count; i++) {
    Edge edge = model_find_tensor(model, &model->config->fetches.items[i]);
    if (edge.node != NO_NODE && edge.port > 0) is_read[edge.node] = true;
  }
  return is_read;
}

void fold_constant_branches(const Model *model) {
  Graph *graph = model->graph;
  NodeIds order = graph_sorted(graph->arena, graph);
  Facts *facts = NEW_ARRAY(graph->arena, Facts, graph_size(graph));
  const bool *has_second_read = find_second_outputs_read(model);
  for (size_t i = 0; i < order.count; i++) {
    NodeId id = order.items[i];
    const Node *node = graph_node(graph, id);
    Facts *own = &facts[id];
    own->is_dead = is_dead_node(graph, facts, node);
    if (own->is_dead) continue;
    own->truth = node_truth(graph, facts, node);
    if (node_is(node, "Switch") || node_is(node, "RefSwitch"))
      own->condition = input_truth(graph, facts, node, 1);
    Truth first = input_truth(graph, facts, node, 0);
    if (is_merge(node) && !has_second_read[id]) fold_merge(graph, facts, id);
    else if (first && (node_is(node, "If") || node_is(node, "StatelessIf")))
      fold_if(graph, id, first);
  }
}
