// The prune stage: a walk back from the fetches, over data and control edges alike.
#include "proto/fields.h"
#include "proto/wire.h"
#include "tf2xla/placement.h"
#include "tf2xla/stages/stages.h"

typedef struct {
  const Model *model;
  Arena *scratch;
  bool *needed;
  bool *has_fed_output; // NULL unless the walk is TensorFlow's, which stops at fed tensors.
  NodeId swept;         // The sweep has passed this node and all after it.
  Vec(NodeId) pending;  // Found to be needed once it had passed them.
} Walk;

static Walk start_walk(const Model *model) {
  Arena *scratch = arena_new(model->context);
  NodeId size = (NodeId)graph_size(model->graph);
  return (Walk){model, scratch, NEW_ARRAY(scratch, bool, size), .swept = size};
}

static void need(Walk *walk, NodeId id) {
  if (walk->needed[id]) return;
  walk->needed[id] = true;
  if (id >= walk->swept) vec_push(walk->scratch, &walk->pending, id);
}

// The slow way, which reads the inputs' text: for a node with a missing or perhaps a fed input.
static void visit_by_name(Walk *walk, const Node *node) {
  const Graph *graph = walk->model->graph;
  Span rest = node->wire;
  size_t index = 0;
  for (WireField input; wire_next_of(&rest, NodeDef_input, WIRE_BYTES, &input); index++) {
    TensorId id = tensor_id_parse(input.bytes);
    const ConfigEntry *feed = walk->has_fed_output ? model_find_feed(walk->model, id) : NULL;
    if (feed && span_equal(feed->id.node, id.node)) continue;
    NodeId producer = node_inputs(graph, node)[index].node;
    if (producer == NO_NODE) graph_report_missing_input(graph, node, index);
    else need(walk, producer);
  }
}

static void visit(Walk *walk, const Node *node) {
  const Edge *inputs = node_inputs(walk->model->graph, node);
  for (size_t i = 0; i < node->input_count; i++) {
    NodeId producer = inputs[i].node;
    if (producer == NO_NODE || (walk->has_fed_output && walk->has_fed_output[producer])) {
      visit_by_name(walk, node);
      return;
    }
    need(walk, producer);
  }
}

// Most nodes follow their inputs, so a sweep from the last reads memory in order.
static bool finish_walk(Walk *walk, ReportMark mark) {
  const Model *model = walk->model;
  while (walk->swept) {
    if (walk->needed[--walk->swept]) visit(walk, graph_node(model->graph, walk->swept));
    while (walk->pending.count) visit(walk, graph_node(model->graph, vec_pop(&walk->pending)));
  }
  bool is_sound = no_errors_since(model->context, mark);
  if (is_sound) graph_keep(model->graph, walk->needed);
  if (is_sound && !walk->has_fed_output) graph_drop_lost_colocations(model->graph);
  arena_free(walk->scratch);
  return graph_end_stage(model->graph, is_sound);
}

bool stage_prune(Model *model) {
  graph_begin_stage(model->graph, "prune");
  if (!stage_feed_inner_tensors(model)) return false;
  stage_place_feeds(model);
  Walk walk = start_walk(model);
  for (Role role = ROLE_FEED; role <= ROLE_FETCH; role++)
    for (size_t i = 0; i < model->config->by_role[role].count; i++)
      need(&walk, model_find_tensor(model, &model->config->by_role[role].items[i]).node);
  return finish_walk(&walk, report_mark(model->context));
}

static void mark_fed_output(Walk *walk, const ConfigEntry *feed) {
  const Model *model = walk->model;
  NodeId id = graph_find(model->graph, feed->id.node);
  if (id != NO_NODE) walk->has_fed_output[id] = true;
  else if (!model->is_checked && model_feed_placeholder(model, feed) == NO_NODE)
    report_warning(model->context, config_locate(model->config, feed, PART_NODE),
                   "the node of %s is not in the graph", config_describe(model->config, feed));
}

bool stage_prune_exact(Model *model) {
  graph_begin_stage(model->graph, "prune");
  const Config *config = model->config;
  ReportMark mark = report_mark(model->context);
  Walk walk = start_walk(model);
  walk.has_fed_output = NEW_ARRAY(walk.scratch, bool, graph_size(model->graph));
  for (size_t i = 0; i < config->feeds.count; i++) mark_fed_output(&walk, &config->feeds.items[i]);
  for (size_t i = 0; i < config->fetches.count; i++) {
    const ConfigEntry *fetch = &config->fetches.items[i];
    NodeId id = model_find_tensor(model, fetch).node;
    if (id == NO_NODE) model_report_missing(model, fetch);
    else need(&walk, id);
  }
  return finish_walk(&walk, mark);
}
