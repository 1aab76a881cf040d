// The shard stage. A node takes after the neighbour, over a data edge, that sits on the lowest
// single core; on a tie, its first input, or else its first consumer in the graph.
#include <inttypes.h>

#include "graph/function_body.h"
#include "graph/traversal.h"
#include "tf2xla/placement.h"
#include "tf2xla/stages/stages.h"

// A node's entry in Sharder.cores is its core plus FIRST_CORE, or one of these.
enum { NOT_READ, UNSHARDED, ON_SEVERAL_CORES, FIRST_CORE };

typedef struct {
  Graph *graph;
  Arena *scratch;
  Consumers consumers;
  uint32_t *cores; // Read on demand: plain `shard` looks at few nodes.
  Buffer *explanation;
  ReportMark mark;
} Sharder;

static Sharder start_sharding(Graph *graph, Buffer *explanation) {
  Arena *scratch = arena_new(graph->context);
  return (Sharder){graph,
                   scratch,
                   graph_consumers(graph, scratch),
                   NEW_ARRAY(scratch, uint32_t, graph_size(graph)),
                   explanation,
                   report_mark(graph->context)};
}

static bool finish_sharding(Sharder *sharder) {
  arena_free(sharder->scratch);
  return no_errors_since(sharder->graph->context, sharder->mark);
}

static uint32_t core_of(Sharder *sharder, NodeId id) {
  if (sharder->cores[id] != NOT_READ) return sharder->cores[id];
  Placement placement;
  node_placement(sharder->graph, graph_node(sharder->graph, id), &placement);
  if (placement.core != NO_CORE) return sharder->cores[id] = (uint32_t)placement.core + FIRST_CORE;
  return sharder->cores[id] = placement.is_sharded ? ON_SEVERAL_CORES : UNSHARDED;
}

// A node's neighbours in the order that breaks ties. Set the first three members.
typedef struct {
  const Sharder *sharder;
  NodeId id;
  ShardSide side;
  uint32_t inputs_seen, consumers_seen;
} Neighbours;

static NodeId next_neighbour(Neighbours *each) {
  const Graph *graph = each->sharder->graph;
  const Node *node = graph_node(graph, each->id);
  while ((each->side & FROM_INPUTS) && each->inputs_seen < node->input_count) {
    Edge input = node_inputs(graph, node)[each->inputs_seen++];
    if (edge_carries_data(input)) return input.node;
  }
  const Consumers *consumers = &each->sharder->consumers;
  uint32_t at = consumers->start[each->id] + each->consumers_seen++;
  return (each->side & FROM_OUTPUTS) && at < consumers->start[each->id + 1] ? consumers->nodes[at]
                                                                            : NO_NODE;
}

static NodeId best_neighbour(Sharder *sharder, NodeId id, ShardSide side) {
  Neighbours neighbours = {sharder, id, side};
  NodeId best = NO_NODE;
  uint32_t lowest = UINT32_MAX;
  for (NodeId each; lowest > FIRST_CORE && (each = next_neighbour(&neighbours)) != NO_NODE;) {
    uint32_t core = core_of(sharder, each);
    if (core < FIRST_CORE || core >= lowest) continue;
    best = each;
    lowest = core;
  }
  return best;
}

static void take_after(Sharder *sharder, NodeId id, NodeId neighbour) {
  Graph *graph = sharder->graph;
  if (neighbour == NO_NODE) return;
  node_copy_placement(graph, id, neighbour);
  sharder->cores[id] = sharder->cores[neighbour];
  if (sharder->explanation)
    buffer_format(sharder->explanation, "%s takes core %" PRIu32 " after %s\n",
                  quoted(graph->context, graph_node(graph, id)->name),
                  sharder->cores[id] - FIRST_CORE,
                  quoted(graph->context, graph_node(graph, neighbour)->name));
}

// Shards the unsharded nodes that have this op, or that the Config's entries of this role stand
// for.
static void shard_boundary(Sharder *sharder, const Model *model, Role role, const char *op,
                           ShardSide side) {
  const Graph *graph = sharder->graph;
  bool *is_listed = NEW_ARRAY(sharder->scratch, bool, graph_size(graph));
  for (size_t i = 0; model->config && i < model->config->by_role[role].count; i++) {
    NodeId id = model_find_tensor(model, &model->config->by_role[role].items[i]).node;
    if (id != NO_NODE) is_listed[id] = true;
  }
  Span wanted_op = span_of(op);
  for (NodeId id = 0; id < graph_size(graph); id++)
    if ((is_listed[id] || span_equal(graph_node(graph, id)->op, wanted_op)) &&
        core_of(sharder, id) == UNSHARDED)
      take_after(sharder, id, best_neighbour(sharder, id, side));
}

bool stage_shard(Model *model, Buffer *explanation) {
  if (model->is_sharded) return true;
  if (model->config && !model->is_checked && !model_check_nodes(model)) return false;
  graph_begin_stage(model->graph, "shard");
  if (model->config) stage_place_feeds(model);
  Sharder sharder = start_sharding(model->graph, explanation);
  shard_boundary(&sharder, model, ROLE_FEED, "_Arg", FROM_OUTPUTS);
  shard_boundary(&sharder, model, ROLE_FETCH, "_Retval", FROM_INPUTS);
  model->is_sharded = model->config != NULL;
  return graph_end_stage(model->graph, finish_sharding(&sharder));
}

bool stage_shard_node(Model *model, Span name, ShardSide side, Buffer *explanation) {
  NodeId id = graph_find(model->graph, name);
  if (id == NO_NODE)
    id = model_feed_placeholder(model, &(ConfigEntry){ROLE_FEED, tensor_id_parse(name)});
  if (id == NO_NODE) {
    graph_report_missing(model->graph, location_of_file(model->graph->file.source), name);
    return false;
  }
  graph_begin_stage(model->graph, "shard");
  Sharder sharder = start_sharding(model->graph, explanation);
  take_after(&sharder, id, best_neighbour(&sharder, id, side));
  return graph_end_stage(model->graph, finish_sharding(&sharder));
}

// Replaces `frontier` by its unsharded neighbours, each once.
static void advance_frontier(Sharder *sharder, NodeIds *frontier, NodeIds *spare,
                             bool *is_reached) {
  spare->count = 0;
  for (size_t i = 0; i < frontier->count; i++) {
    Neighbours neighbours = {sharder, frontier->items[i], FROM_EITHER};
    for (NodeId each; (each = next_neighbour(&neighbours)) != NO_NODE;) {
      if (is_reached[each] || core_of(sharder, each) != UNSHARDED) continue;
      is_reached[each] = true;
      vec_push(sharder->scratch, spare, each);
    }
  }
  NodeIds old = *frontier;
  *frontier = *spare;
  *spare = old;
}

// A round makes all its choices before it applies any, so that it sees only earlier rounds.
static bool spread(Graph *graph, Buffer *explanation) {
  Sharder sharder = start_sharding(graph, explanation);
  bool *is_reached = NEW_ARRAY(sharder.scratch, bool, graph_size(graph));
  NodeId *choices = NEW_ARRAY(sharder.scratch, NodeId, graph_size(graph));
  NodeIds frontier = {0}, spare = {0};
  for (NodeId id = 0; id < graph_size(graph); id++)
    if (core_of(&sharder, id) >= FIRST_CORE) vec_push(sharder.scratch, &frontier, id);
  while (frontier.count) {
    advance_frontier(&sharder, &frontier, &spare, is_reached);
    for (size_t i = 0; i < frontier.count; i++)
      choices[i] = best_neighbour(&sharder, frontier.items[i], FROM_EITHER);
    for (size_t i = 0; i < frontier.count; i++) take_after(&sharder, frontier.items[i], choices[i]);
  }
  return finish_sharding(&sharder);
}

// An argument passes a sharding on, but has no node to record it in.
static bool spread_in_function(Graph *graph, const Function *function, Buffer *explanation) {
  Arena *scratch = arena_new(graph->context);
  Buffer lines = {.arena = scratch};
  Graph *body = function_graph_as_written(graph, function);
  bool is_spread = body && spread(body, &lines);
  if (is_spread && lines.size) {
    if (explanation)
      buffer_format(explanation, "in function %s:\n%s", quoted(graph->context, function->name),
                    buffer_text(&lines));
    graph_set_function(graph, function_with_graph(function, body));
  }
  arena_free(scratch);
  return is_spread;
}

bool stage_shard_all(Model *model, Buffer *explanation) {
  Graph *graph = model->graph;
  if (!stage_shard(model, explanation)) return false;
  graph_begin_stage(graph, "spread");
  bool is_spread = spread(graph, explanation);
  for (TableEntry *each = NULL; is_spread && (each = table_next(graph->functions, each));) {
    const Function *function = graph_find_function(graph, each->key);
    is_spread = !function || spread_in_function(graph, function, explanation);
  }
  return graph_end_stage(graph, is_spread);
}
