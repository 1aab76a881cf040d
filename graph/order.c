// A depth-first walk that lists a node when it leaves it.
#include "graph/order.h"

typedef struct {
  NodeId id;
  uint32_t next_input;
} Visit;

typedef struct {
  Arena *arena;
  const Graph *graph;
  bool *is_seen;
  Vec(Visit) path;
  NodeIds order;
} Sorter;

static void enter(Sorter *sorter, NodeId id) {
  if (id == NO_NODE || sorter->is_seen[id]) return;
  sorter->is_seen[id] = true;
  vec_push(sorter->arena, &sorter->path, (Visit){id, 0});
}

static void add_needed(Sorter *sorter, NodeId root) {
  const Graph *graph = sorter->graph;
  for (enter(sorter, root); sorter->path.count;) {
    Visit *visit = &vec_last(&sorter->path);
    const Node *node = graph_node(graph, visit->id);
    if (visit->next_input == node->input_count) {
      vec_push(sorter->arena, &sorter->order, vec_pop(&sorter->path).id);
      continue;
    }
    NodeId input = node_inputs(graph, node)[visit->next_input++].node;
    if (input != NO_NODE && !span_ends_with(graph_node(graph, input)->op, SPAN("NextIteration")))
      enter(sorter, input);
  }
}

NodeIds graph_sorted(Arena *arena, const Graph *graph) {
  Sorter sorter = {arena, graph, NEW_ARRAY(arena, bool, graph_size(graph))};
  for (NodeId id = 0; id < graph_size(graph); id++) add_needed(&sorter, id);
  return sorter.order;
}

NodeIds graph_needed(Arena *arena, const Graph *graph, NodeId root) {
  Sorter sorter = {arena, graph, NEW_ARRAY(arena, bool, graph_size(graph))};
  add_needed(&sorter, root);
  return sorter.order;
}
