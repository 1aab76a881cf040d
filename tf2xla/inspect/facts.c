// The nodes of savers, optimisers, summaries and initialisers are set aside: those with a telling
// op or scope, what follows from them, and what serves only them.
#include "tf2xla/inspect/facts.h"

#include "graph/ops/input_ops.h"
#include "graph/ops/variables.h"
#include "proto/fields.h"
#include "proto/wire.h"

const char *purpose_name(Purpose purpose) {
  static const char *const names[] = {"model", "saver", "optimiser", "summary", "initialiser"};
  return names[purpose];
}

static Purpose purpose_of_op(Span op) {
  static const struct {
    const char *start;
    Purpose purpose;
  } starts[] = {
      {"Save", FOR_SAVER},
      {"Restore", FOR_SAVER},
      {"MergeV2Checkpoints", FOR_SAVER},
      {"ShardedFile", FOR_SAVER},
      {"Apply", FOR_OPTIMISER},
      {"SparseApply", FOR_OPTIMISER},
      {"ResourceApply", FOR_OPTIMISER},
      {"ResourceSparseApply", FOR_OPTIMISER},
      {"VarIsInitialized", FOR_INITIALISER},
      {"IsVariableInitialized", FOR_INITIALISER},
      {"InitializeTable", FOR_INITIALISER},
      {"LookupTableImport", FOR_INITIALISER},
  };
  for (size_t i = 0; i < COUNT_OF(starts); i++)
    if (span_starts_with(op, span_of(starts[i].start))) return starts[i].purpose;
  return span_contains(op, SPAN("Summary")) ? FOR_SUMMARY : FOR_MODEL;
}

// TensorFlow 2 saves and restores in functions. Each is read once.
static bool calls_saver(const Graph *graph, const Node *node, Table *verdicts) {
  Functions callees = {0};
  if (span_ends_with(node->op, SPAN("PartitionedCall")))
    node_append_callees(graph, node->wire, &callees);
  if (callees.count == 0) return false;
  TableEntry *slot = table_entry(verdicts, callees.items[0]->name);
  Span rest = slot->value ? (Span){0} : callees.items[0]->wire;
  if (!slot->value) slot->value = NEW(graph->arena, bool);
  for (WireField inner; wire_next_of(&rest, FunctionDef_node_def, WIRE_BYTES, &inner);)
    *(bool *)slot->value |= purpose_of_op(wire_get_bytes(inner.bytes, NodeDef_op)) == FOR_SAVER;
  return *(bool *)slot->value;
}

static bool is_in_gradient_scope(Span name) {
  return span_starts_with(name, SPAN("gradient")) ? span_contains(name, SPAN("/"))
                                                  : span_contains(name, SPAN("/gradients/"));
}

// A search rather than a pass in order, since an input may reach a loop's result by its back edge.
static void mark_input_followers(const Graph *graph, NodeFacts *facts) {
  Consumers consumers = graph_consumers(graph, graph->arena);
  NodeIds pending = {0};
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    bool is_placeholder = node_is_placeholder(node) || node_is(node, "PlaceholderWithDefault");
    facts[id].is_dequeue = node_is_dequeue(graph, node);
    facts[id].follows_input =
        facts[id].is_dequeue || (is_placeholder && !node_is_training_flag(graph, node));
    if (facts[id].follows_input) vec_push(graph->arena, &pending, id);
  }
  while (pending.count) {
    NodeId id = vec_pop(&pending);
    for (uint32_t at = consumers.start[id]; at < consumers.start[id + 1]; at++) {
      NodeId user = consumers.nodes[at];
      if (!facts[user].follows_input) vec_push(graph->arena, &pending, user);
      facts[user].follows_input = true;
    }
  }
}

static void learn_purpose(const Graph *graph, NodeId id, NodeFacts *facts, Table *savers) {
  const Node *node = graph_node(graph, id);
  NodeFacts *own = &facts[id];
  own->purpose = calls_saver(graph, node, savers)   ? FOR_SAVER
                 : is_in_gradient_scope(node->name) ? FOR_OPTIMISER
                                                    : purpose_of_op(node->op);
  for (size_t i = 0; i < node->input_count; i++) {
    Edge edge = node_inputs(graph, node)[i];
    if (edge.node == NO_NODE) continue;
    const NodeFacts *input = &facts[edge.node];
    if (!own->purpose && input->purpose &&
        (!edge_is_control(edge) || input->purpose != FOR_INITIALISER || node_is(node, "NoOp")))
      own->purpose = input->purpose;
    if (own->depth <= input->depth) own->depth = input->depth + 1;
  }
  if (!own->purpose && !own->follows_input &&
      (node_is(node, "Assign") || node_is(node, "AssignVariableOp")))
    own->purpose = FOR_INITIALISER;
  // A model may read the averages of its weights, but keeping them is part of training.
  if (!own->purpose && span_starts_with(node->op, SPAN("AssignSub")) &&
      span_contains(node->name, SPAN("ExponentialMovingAverage")))
    own->purpose = FOR_OPTIMISER;
}

static bool is_pipeline_op(Span op) {
  return span_contains(op, SPAN("Dataset")) || span_contains(op, SPAN("Iterator")) ||
         span_contains(op, SPAN("Queue"));
}

// A Switch or an Enter leads into a branch or a loop, and a Merge or an Exit out again. A loop's
// variable passes all four.
static int nesting_of(const Graph *graph, const Node *node, const NodeFacts *facts) {
  bool is_switch = span_ends_with(node->op, SPAN("Switch")) || node_is(node, "_SwitchN");
  int nesting = 0;
  for (size_t i = 0; i < node->input_count && !(is_switch && i > 0); i++) {
    NodeId input = node_inputs(graph, node)[i].node;
    if (input != NO_NODE && facts[input].nesting > nesting) nesting = facts[input].nesting;
  }
  if (is_switch || span_ends_with(node->op, SPAN("Enter"))) return nesting + 1;
  bool leaves = span_ends_with(node->op, SPAN("Merge")) || span_ends_with(node->op, SPAN("Exit"));
  return leaves && nesting ? nesting - 1 : nesting;
}

// NULL if it has none.
static const Node *first_input(const Graph *graph, const Node *node) {
  bool has_one = node->input_count && edge_carries_data(node_inputs(graph, node)[0]);
  return has_one ? graph_node(graph, node_inputs(graph, node)[0].node) : NULL;
}

// The share of comparisons that hold.
static bool is_accuracy(const Graph *graph, const Node *node) {
  const Node *cast = node_is(node, "Mean") ? first_input(graph, node) : NULL;
  const Node *test = cast && node_is(cast, "Cast") ? first_input(graph, cast) : NULL;
  return test && (node_is(test, "Equal") || span_starts_with(test->op, SPAN("InTopK")));
}

static void learn_kind(const Graph *graph, NodeId id, NodeFacts *facts) {
  const Node *node = graph_node(graph, id);
  NodeFacts *own = &facts[id];
  own->nesting = nesting_of(graph, node, facts);
  own->is_pipeline = !own->is_dequeue && is_pipeline_op(node->op);
  own->is_variable = node_variable_kind(node) != NOT_A_VARIABLE;
  if (!first_input(graph, node)) return;
  const NodeFacts *first = &facts[node_inputs(graph, node)[0].node];
  own->is_loss = first->is_loss || span_ends_with(node->op, SPAN("CrossEntropyWithLogits")) ||
                 is_accuracy(graph, node);
  own->is_variable = node_is(node, "ReadVariableOp") ||
                     (node_is(node, "Identity") &&
                      (first->is_variable || span_ends_with(node->name, SPAN("/read"))));
}

// `served` holds, for each node, the purpose of one user that is set aside.
static void learn_from_users(const Graph *graph, NodeId id, NodeFacts *facts, Purpose *served) {
  const Node *node = graph_node(graph, id);
  NodeFacts *own = &facts[id];
  // Each variable comes with a read, which must not make an optimiser's slot part of the model.
  if (own->is_variable && !own->has_user) return;
  // A loss serves only the optimiser, but it is the model's all the same.
  if (!own->purpose && own->has_user && !own->has_model_user &&
      (!own->follows_input || served[id] == FOR_SAVER))
    own->purpose = served[id];
  for (size_t i = 0; i < node->input_count; i++) {
    Edge edge = node_inputs(graph, node)[i];
    if (edge.node == NO_NODE) continue;
    NodeFacts *input = &facts[edge.node];
    input->has_user = true;
    input->is_loss |= node_is(node, "ScalarSummary");
    input->has_model_user |= !own->purpose;
    input->is_read |= !own->purpose && !edge_is_control(edge);
    if (own->purpose && served[edge.node] != FOR_OPTIMISER) served[edge.node] = own->purpose;
  }
}

// A cross-entropy's logits are the model's real output, though they come through reshapes.
static void mark_logits(const Graph *graph, const Node *node, NodeFacts *facts) {
  if (!span_ends_with(node->op, SPAN("CrossEntropyWithLogits"))) return;
  for (int steps = 0; steps < 4 && node->input_count && node_inputs(graph, node)[0].node != NO_NODE;
       steps++) {
    NodeId input = node_inputs(graph, node)[0].node;
    node = graph_node(graph, input);
    if (node_is(node, "Reshape")) continue;
    facts[input].is_logits = true;
    return;
  }
}

// The gradient of node "a/b" is built in the scope "gradients/a/b_grad". Nothing reads a loss, so
// it is told from a prediction by having one.
static void mark_loss(const Graph *graph, const Node *gradient, NodeFacts *facts) {
  size_t start = span_find(gradient->name, SPAN("gradients"));
  if (start == SPAN_NOT_FOUND) return;
  Span name = span_drop(gradient->name, start);
  span_split(&name, '/');
  size_t end = span_find(name, SPAN("_grad/"));
  NodeId id = end == SPAN_NOT_FOUND ? NO_NODE : graph_find(graph, span_take(name, end));
  if (id != NO_NODE && !facts[id].is_read && !node_is(graph_node(graph, id), "Softmax"))
    facts[id].is_loss = true;
}

NodeFacts *learn_facts(const Graph *graph, NodeIds order) {
  Arena *arena = graph->arena;
  NodeFacts *facts = NEW_ARRAY(arena, NodeFacts, order.count);
  Purpose *served = NEW_ARRAY(arena, Purpose, order.count);
  Table savers = {.arena = arena};
  mark_input_followers(graph, facts);
  for (size_t i = 0; i < order.count; i++) {
    learn_purpose(graph, order.items[i], facts, &savers);
    learn_kind(graph, order.items[i], facts);
  }
  for (size_t i = order.count; i-- > 0;) learn_from_users(graph, order.items[i], facts, served);
  for (NodeId id = 0; id < order.count; id++) {
    mark_logits(graph, graph_node(graph, id), facts);
    if (facts[id].purpose == FOR_OPTIMISER) mark_loss(graph, graph_node(graph, id), facts);
  }
  return facts;
}
