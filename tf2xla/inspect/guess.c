// Outputs are what nothing else in the model reads, and probabilities, ranked by op and name.
// Inputs are placeholders and what is dequeued, ranked by what they reach.
#include "tf2xla/inspect/guess.h"

#include <stdlib.h>

#include "graph/ops/input_ops.h"

enum { FOLLOWS_INPUT_POINTS = 5, LOSS_POINTS = -20 };

static bool mentions(Span name, const char *word) {
  size_t size = strlen(word);
  for (size_t at = 0; at + size <= name.size; at++)
    if ((name.data[at] | 0x20) == word[0] &&
        span_starts_with(span_drop(name, at + 1), span_of(word + 1)))
      return true;
  return false;
}

static Span last_part(Span name) {
  size_t slash = span_find_last_byte(name, '/');
  return slash == SPAN_NOT_FOUND ? name : span_drop(name, slash);
}

static bool is_named_as_output(const Node *node) {
  Span name = last_part(node->name);
  return mentions(name, "output") || mentions(name, "predict") || mentions(name, "prob") ||
         mentions(name, "score");
}

// Above 0 for a likely output.
static int64_t score_output(const Node *node, const NodeFacts *facts) {
  static const struct {
    const char *word;
    int points;
  } words[] = {
      {"output", 3},  {"predict", 3},   {"softmax", 2},    {"sigmoid", 2},   {"prob", 2},
      {"logit", 2},   {"score", 2},     {"argMax", 1},     {"identity", 1},  {"loss", -20},
      {"cost", -20},  {"entropy", -20}, {"accuracy", -20}, {"correct", -20}, {"metric", -20},
      {"train", -10}, {"assign", -20},  {"switch", -20},   {"exit", -20},    {"shape", -6},
      {"reshape", 6}, {"rank", -6},     {"size", -6},      {"resize", 6},    {"assert", -20}};
  int64_t score = facts->follows_input ? FOLLOWS_INPUT_POINTS : -FOLLOWS_INPUT_POINTS;
  if (facts->is_loss && !is_named_as_output(node)) score += LOSS_POINTS;
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    // Any scope may say that a node is a loss, but only its own name what kind of op it is.
    Span name = words[i].points < -10 ? node->name : last_part(node->name);
    if (mentions(name, words[i].word) || mentions(node->op, words[i].word))
      score += words[i].points;
  }
  return score;
}

static GuessedTensor candidate_at(const Graph *graph, const Node *node, int64_t port,
                                  int64_t score) {
  return (GuessedTensor){
      {node->name, port}, node, input_tensor(graph, node, port), score, score > 0};
}

static int compare_candidates(const void *left, const void *right) {
  const GuessedTensor *a = left, *b = right;
  if (a->score != b->score) return a->score > b->score ? -1 : 1;
  if (a->node != b->node) return a->node < b->node ? -1 : 1;
  return (a->id.port > b->id.port) - (a->id.port < b->id.port);
}

static void rank(GuessedTensors *candidates) {
  if (candidates->count)
    qsort(candidates->items, candidates->count, sizeof(GuessedTensor), compare_candidates);
}

// What TensorFlow leaves unread in a graph, and nobody means to fetch.
static bool is_by_product(const Graph *graph, const Node *node, const NodeFacts *facts) {
  static const char *const ends[] = {"Switch", "Enter", "NextIteration", "LoopCond"};
  if (facts->is_dequeue || facts->is_pipeline) return true;
  for (size_t i = 0; i < COUNT_OF(ends); i++)
    if (span_ends_with(node->op, span_of(ends[i]))) return true;
  NodeId input = node_inputs(graph, node)[0].node;
  if (node_is(node, "Identity") && input != NO_NODE &&
      (span_ends_with(graph_node(graph, input)->op, SPAN("Switch")) ||
       span_ends_with(node->name, SPAN("/pred_id"))))
    return true;
  return facts->is_variable && !is_named_as_output(node);
}

static void add_outputs(const Graph *graph, const Node *node, const NodeFacts *facts,
                        GuessedTensors *outputs) {
  bool returns_several =
      span_ends_with(node->op, SPAN("PartitionedCall")) || node_is(node, "IdentityN");
  for (int64_t port = 0; port == 0 || returns_several; port++) {
    GuessedTensor output = candidate_at(graph, node, port, score_output(node, facts));
    if (output.declared.status == OUTPUT_NO_SUCH_PORT ||
        (port && output.declared.status != OUTPUT_FOUND))
      return;
    output.is_likely &= output.declared.type != DT_STRING && output.declared.type != DT_RESOURCE;
    output.score = (output.is_likely * (1LL << 48)) + (output.score * (1LL << 32)) + facts->depth;
    vec_push(graph->arena, outputs, output);
  }
}

static void add_unread_outputs(const Graph *graph, const NodeFacts *facts,
                               GuessedTensors *outputs) {
  GuessedTensors by_products = {0};
  bool has_merge = false; // Optimisers leave Switches without one, and then nothing is nested.
  for (NodeId id = 0; id < graph_size(graph); id++)
    has_merge |= span_ends_with(graph_node(graph, id)->op, SPAN("Merge"));
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    const NodeFacts *own = &facts[id];
    if (own->purpose || (own->is_read && !own->is_logits) || node->input_count == 0) continue;
    bool is_unmeant = (has_merge && own->nesting) || is_by_product(graph, node, own);
    add_outputs(graph, node, own, is_unmeant ? &by_products : outputs);
  }
  if (outputs->count == 0) *outputs = by_products;
}

// Marks what the likely outputs need, or else the first, short of what lies behind a dequeue.
static void mark_needed(const Graph *graph, NodeIds order, GuessedTensors outputs,
                        NodeFacts *facts) {
  for (size_t i = 0; i < outputs.count && (i == 0 || outputs.items[i].is_likely); i++)
    facts[outputs.items[i].node - graph->nodes.items].reaches_output = true;
  for (size_t i = order.count; i-- > 0;) {
    const Node *node = graph_node(graph, order.items[i]);
    if (!facts[order.items[i]].reaches_output || facts[order.items[i]].is_dequeue) continue;
    for (size_t k = 0; k < node->input_count; k++)
      if (node_inputs(graph, node)[k].node != NO_NODE)
        facts[node_inputs(graph, node)[k].node].reaches_output = true;
  }
}

// The last Softmax on the way to a node, and what becomes of that Softmax.
typedef struct {
  NodeId source;    // NO_NODE if there is none.
  bool is_copy;     // The node only renames or reshapes its source.
  NodeId last_copy; // From here on, of a source itself.
  bool is_inner; // It weighs other values, as in attention, or a copy of it is an output already.
} Probabilities;

static bool gives_probabilities(const Node *node) {
  return node_is(node, "Softmax") || node_is(node, "LogSoftmax") ||
         (node_is(node, "Sigmoid") && is_named_as_output(node)); // Else it may be any layer's.
}

static bool is_product(const Node *node) {
  return node_is(node, "Mul") || node_is(node, "Einsum") || span_contains(node->op, SPAN("MatMul"));
}

static void follow_probabilities(const Graph *graph, NodeId id, const NodeFacts *facts,
                                 Probabilities *all) {
  const Node *node = graph_node(graph, id);
  const Edge *inputs = node_inputs(graph, node);
  Probabilities *own = &all[id];
  if (facts[id].purpose) return;
  if (gives_probabilities(node)) {
    *own = (Probabilities){id, true, id, !facts[id].is_read};
    return;
  }
  for (size_t i = 0; i < node->input_count; i++) {
    NodeId source = edge_carries_data(inputs[i]) ? all[inputs[i].node].source : NO_NODE;
    if (source == NO_NODE) continue;
    if (own->source == NO_NODE || facts[source].depth > facts[own->source].depth)
      own->source = source;
    if (i == 0 && all[inputs[0].node].is_copy &&
        (node_is(node, "Identity") || node_is(node, "Reshape") || node_is(node, "Squeeze"))) {
      *own = (Probabilities){source, true};
      all[source].last_copy = id;
      all[source].is_inner |= !facts[id].is_read;
      return;
    }
    if (i > 1 || node->input_count < 2 || !facts[id].reaches_output || !is_product(node)) continue;
    Edge other = inputs[1 - i];
    all[source].is_inner |= edge_carries_data(other) && facts[other.node].follows_input &&
                            all[other.node].source != source;
  }
}

// Probabilities are an output even where a second head, an ArgMax or a loss goes on from them.
static void add_read_probabilities(const Graph *graph, NodeIds order, const NodeFacts *facts,
                                   GuessedTensors *outputs) {
  Probabilities *all = NEW_ARRAY(graph->arena, Probabilities, order.count);
  for (NodeId id = 0; id < order.count; id++) all[id].source = NO_NODE;
  for (size_t i = 0; i < order.count; i++) follow_probabilities(graph, order.items[i], facts, all);
  for (NodeId id = 0; id < order.count; id++) {
    if (all[id].source != id || all[id].is_inner || facts[id].nesting) continue;
    NodeId last = all[id].last_copy;
    if (!facts[last].is_logits && score_output(graph_node(graph, id), &facts[id]) > 0)
      add_outputs(graph, graph_node(graph, last), &facts[last], outputs);
  }
}

// Where only a loss is left, what the model predicts is the last node that looks like an output.
static void add_inner_output(const Graph *graph, const NodeFacts *facts, GuessedTensors *outputs) {
  NodeId best = NO_NODE;
  for (NodeId id = 0; id < graph_size(graph); id++)
    if (!facts[id].purpose && facts[id].is_read && !facts[id].is_logits && !facts[id].nesting &&
        score_output(graph_node(graph, id), &facts[id]) > FOLLOWS_INPUT_POINTS + 1 &&
        (best == NO_NODE || facts[id].depth > facts[best].depth))
      best = id;
  if (best != NO_NODE) add_outputs(graph, graph_node(graph, best), &facts[best], outputs);
}

// Each output of a dequeue that the model reads. Labels come from the same node as the examples.
static void add_dequeued_inputs(const Graph *graph, const NodeFacts *facts,
                                GuessedTensors *inputs) {
  Table seen = {.arena = graph->arena}; // An edge to its place in `inputs`.
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *user = graph_node(graph, id);
    for (size_t i = 0; i < user->input_count; i++) {
      Edge edge = node_inputs(graph, user)[i];
      if (!edge_carries_data(edge) || !facts[edge.node].is_dequeue || facts[id].purpose) continue;
      TableEntry *slot = table_entry(&seen, (Span){(const char *)&edge, sizeof edge});
      if (!slot->value) {
        slot->value = arena_copy(graph->arena, &inputs->count, sizeof inputs->count);
        vec_push(graph->arena, inputs,
                 candidate_at(graph, graph_node(graph, edge.node), edge.port, 0));
      }
      GuessedTensor *input = &inputs->items[*(size_t *)slot->value];
      input->is_likely |= facts[id].reaches_output;
      input->score = input->is_likely ? 2 : 0;
    }
  }
}

static void add_placeholders(const Graph *graph, const NodeFacts *facts, GuessedTensors *inputs) {
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    bool is_required = node_is_placeholder(node), is_needed = facts[id].reaches_output;
    if (facts[id].purpose || (!is_required && !node_is(node, "PlaceholderWithDefault"))) continue;
    GuessedTensor input = candidate_at(graph, node, 0, 2LL * ((2 * is_required) + is_needed - 2));
    if (node_is_training_flag(graph, node)) {
      input.inference_value = training_flag_off(graph, node);
      input.score--;
    }
    vec_push(graph->arena, inputs, input);
  }
}

Guess guess_interface(const Graph *graph) {
  Arena *arena = graph->arena;
  NodeIds order = graph_sorted(arena, graph);
  NodeFacts *facts = learn_facts(graph, order);
  Guess guess = {0};
  for (NodeId id = 0; id < order.count; id++) guess.counts[facts[id].purpose]++;
  add_unread_outputs(graph, facts, &guess.outputs);
  rank(&guess.outputs);
  if (guess.outputs.count && guess.outputs.items[0].is_likely)
    mark_needed(graph, order, guess.outputs, facts);
  add_read_probabilities(graph, order, facts, &guess.outputs);
  rank(&guess.outputs);
  if (guess.outputs.count && !guess.outputs.items[0].is_likely)
    add_inner_output(graph, facts, &guess.outputs);
  rank(&guess.outputs);
  mark_needed(graph, order, guess.outputs, facts);
  add_dequeued_inputs(graph, facts, &guess.inputs);
  add_placeholders(graph, facts, &guess.inputs);
  rank(&guess.inputs);
  return guess;
}
