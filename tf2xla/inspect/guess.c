// First the nodes of savers, optimisers, summaries and initialisers are set aside: those with a
// telling op or scope, what follows from them, and what serves only them. Outputs are then what
// nothing else reads, ranked by op and name; inputs are placeholders, ranked by what they reach.
#include "tf2xla/inspect/guess.h"

#include <stdlib.h>

#include "graph/traversal.h"
#include "proto/fields.h"
#include "proto/wire.h"

enum { FOLLOWS_INPUT_POINTS = 5 };

typedef struct {
  Purpose purpose;
  bool follows_input;  // It depends on a placeholder.
  bool has_user;       // Over any edge.
  bool has_model_user; // Over any edge, and not set aside.
  bool is_read;        // The same over a data edge.
  bool is_logits;
  bool reaches_output;
  int64_t depth;
} Facts;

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

static void learn_from_inputs(const Graph *graph, NodeId id, Facts *facts, Table *savers) {
  const Node *node = graph_node(graph, id);
  Facts *own = &facts[id];
  own->purpose = calls_saver(graph, node, savers)   ? FOR_SAVER
                 : is_in_gradient_scope(node->name) ? FOR_OPTIMISER
                                                    : purpose_of_op(node->op);
  own->follows_input = node_is_placeholder(node) || node_is(node, "PlaceholderWithDefault");
  for (size_t i = 0; i < node->input_count; i++) {
    Edge edge = node_inputs(graph, node)[i];
    if (edge.node == NO_NODE) continue;
    const Facts *input = &facts[edge.node];
    if (!own->purpose && input->purpose &&
        (!edge_is_control(edge) || input->purpose != FOR_INITIALISER || node_is(node, "NoOp")))
      own->purpose = input->purpose;
    own->follows_input |= input->follows_input && !edge_is_control(edge);
    if (own->depth <= input->depth) own->depth = input->depth + 1;
  }
  if (!own->purpose && !own->follows_input &&
      (node_is(node, "Assign") || node_is(node, "AssignVariableOp")))
    own->purpose = FOR_INITIALISER;
}

// `served` holds, for each node, the purpose of one user that is set aside.
static void learn_from_users(const Graph *graph, NodeId id, Facts *facts, Purpose *served) {
  const Node *node = graph_node(graph, id);
  Facts *own = &facts[id];
  // A loss serves only the optimiser, but it is the model's all the same.
  if (!own->purpose && own->has_user && !own->has_model_user &&
      (!own->follows_input || served[id] == FOR_SAVER))
    own->purpose = served[id];
  for (size_t i = 0; i < node->input_count; i++) {
    Edge edge = node_inputs(graph, node)[i];
    if (edge.node == NO_NODE) continue;
    Facts *input = &facts[edge.node];
    input->has_user = true;
    input->has_model_user |= !own->purpose;
    input->is_read |= !own->purpose && !edge_is_control(edge);
    if (own->purpose && served[edge.node] != FOR_OPTIMISER) served[edge.node] = own->purpose;
  }
}

// A cross-entropy's logits are the model's real output, though they come through reshapes.
static void mark_logits(const Graph *graph, const Node *node, Facts *facts) {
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

static bool mentions(Span name, const char *word) {
  size_t size = strlen(word);
  for (size_t at = 0; at + size <= name.size; at++)
    if ((name.data[at] | 0x20) == word[0] &&
        span_starts_with(span_drop(name, at + 1), span_of(word + 1)))
      return true;
  return false;
}

// Above 0 for a likely output.
static int64_t score_output(const Node *node, const Facts *facts) {
  static const struct {
    const char *word;
    int points;
  } words[] = {{"output", 3},     {"predict", 3},   {"softmax", 2},  {"sigmoid", 2},
               {"prob", 2},       {"logit", 2},     {"score", 2},    {"argMax", 1},
               {"identity", 1},   {"loss", -20},    {"cost", -20},   {"entropy", -20},
               {"accuracy", -20}, {"correct", -20}, {"metric", -20}, {"train", -10},
               {"assign", -20},   {"switch", -20},  {"exit", -20},   {"shape", -6},
               {"reshape", 6},    {"rank", -6},     {"size", -6},    {"resize", 6}};
  int64_t score = facts->follows_input ? FOLLOWS_INPUT_POINTS : -FOLLOWS_INPUT_POINTS;
  size_t slash = span_find_last_byte(node->name, '/');
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    // Any scope may say that a node is a loss, but only its own name what kind of op it is.
    Span name = words[i].points < -10 || slash == SPAN_NOT_FOUND ? node->name
                                                                 : span_drop(node->name, slash);
    if (mentions(name, words[i].word) || mentions(node->op, words[i].word))
      score += words[i].points;
  }
  return score;
}

static Candidate candidate_at(const Graph *graph, const Node *node, int64_t port, int64_t score) {
  return (Candidate){{node->name, port}, node, node_output(graph, node, port), score, score > 0};
}

static void add_outputs(const Graph *graph, const Node *node, const Facts *facts,
                        Candidates *outputs) {
  if (facts->purpose || (facts->is_read && !facts->is_logits) || node->input_count == 0) return;
  bool returns_several =
      span_ends_with(node->op, SPAN("PartitionedCall")) || node_is(node, "IdentityN");
  for (int64_t port = 0; port == 0 || returns_several; port++) {
    Candidate output = candidate_at(graph, node, port, score_output(node, facts));
    if (output.declared.status == OUTPUT_NO_SUCH_PORT ||
        (port && output.declared.status != OUTPUT_FOUND))
      return;
    output.is_likely &= output.declared.type != DT_STRING && output.declared.type != DT_RESOURCE;
    output.score = (output.is_likely * (1LL << 48)) + (output.score * (1LL << 32)) + facts->depth;
    vec_push(graph->arena, outputs, output);
  }
}

static int compare_candidates(const void *left, const void *right) {
  const Candidate *a = left, *b = right;
  if (a->score != b->score) return a->score > b->score ? -1 : 1;
  if (a->node != b->node) return a->node < b->node ? -1 : 1;
  return (a->id.port > b->id.port) - (a->id.port < b->id.port);
}

static void rank(Candidates *candidates) {
  if (candidates->count)
    qsort(candidates->items, candidates->count, sizeof(Candidate), compare_candidates);
}

// Where only a loss is left, what the model predicts is the last node that looks like an output.
static void add_inner_output(const Graph *graph, Facts *facts, Candidates *outputs) {
  NodeId best = NO_NODE;
  for (NodeId id = 0; id < graph_size(graph); id++)
    if (!facts[id].purpose && facts[id].is_read && !facts[id].is_logits &&
        score_output(graph_node(graph, id), &facts[id]) > FOLLOWS_INPUT_POINTS + 1 &&
        (best == NO_NODE || facts[id].depth > facts[best].depth))
      best = id;
  if (best == NO_NODE) return;
  facts[best].is_read = false;
  add_outputs(graph, graph_node(graph, best), &facts[best], outputs);
  rank(outputs);
}

static void add_inputs(const Graph *graph, NodeIds order, Facts *facts, Guess *guess) {
  for (size_t i = 0; i < guess->outputs.count && (i == 0 || guess->outputs.items[i].is_likely); i++)
    facts[guess->outputs.items[i].node - graph->nodes.items].reaches_output = true;
  for (size_t i = order.count; i-- > 0;) {
    const Node *node = graph_node(graph, order.items[i]);
    const Facts *own = &facts[order.items[i]];
    for (size_t k = 0; own->reaches_output && k < node->input_count; k++)
      if (node_inputs(graph, node)[k].node != NO_NODE)
        facts[node_inputs(graph, node)[k].node].reaches_output = true;
    bool is_required = node_is_placeholder(node);
    if (own->purpose || (!is_required && !node_is(node, "PlaceholderWithDefault"))) continue;
    vec_push(graph->arena, &guess->inputs,
             candidate_at(graph, node, 0, (2 * is_required) + own->reaches_output - 2));
  }
}

Guess guess_interface(const Graph *graph) {
  Arena *arena = graph->arena;
  NodeIds order = graph_sorted(arena, graph);
  Facts *facts = NEW_ARRAY(arena, Facts, order.count);
  Purpose *served = NEW_ARRAY(arena, Purpose, order.count);
  Table savers = {.arena = arena};
  Guess guess = {0};
  for (size_t i = 0; i < order.count; i++) learn_from_inputs(graph, order.items[i], facts, &savers);
  for (size_t i = order.count; i-- > 0;) learn_from_users(graph, order.items[i], facts, served);
  for (NodeId id = 0; id < order.count; id++) mark_logits(graph, graph_node(graph, id), facts);
  for (NodeId id = 0; id < order.count; id++) {
    guess.counts[facts[id].purpose]++;
    add_outputs(graph, graph_node(graph, id), &facts[id], &guess.outputs);
  }
  rank(&guess.outputs);
  if (guess.outputs.count && !guess.outputs.items[0].is_likely)
    add_inner_output(graph, facts, &guess.outputs);
  add_inputs(graph, order, facts, &guess);
  rank(&guess.inputs);
  return guess;
}
