// A depth-first walk back from the roots, with a stack of its own.
#include "tf2xla/walk/schedule.h"

enum { UNSEEN, OPEN, OPEN_IN_CYCLE, DONE };
enum { MOST_NAMES_SHOWN = 12 };

typedef struct {
  NodeId node;
  uint32_t next_input;
} Visit;

typedef struct {
  Arena *arena;
  const Graph *graph;
  uint8_t *states;
  Vec(Visit) path; // Each takes an input from the next.
  Schedule roots;  // Those given, then the ends of back edges as they are met.
  Schedule order;
} Scheduler;

static void report_cycle(Scheduler *scheduler, NodeId start) {
  const Graph *graph = scheduler->graph;
  const Node *node = graph_node(graph, start);
  const char *name = quoted(graph->context, node->name);
  Diagnostic *error = node_error(graph, node, "node %s depends on itself", name);
  scheduler->states[start] = OPEN_IN_CYCLE;
  if (!error) return;
  Buffer cycle = {.arena = scheduler->arena};
  size_t length = 0;
  for (const Visit *visit = &vec_last(&scheduler->path); visit->node != start; visit--) {
    scheduler->states[visit->node] = OPEN_IN_CYCLE;
    if (++length <= MOST_NAMES_SHOWN)
      buffer_format(&cycle, " -> %s", quoted(graph->context, graph_node(graph, visit->node)->name));
  }
  if (length > MOST_NAMES_SHOWN) buffer_format(&cycle, " -> (%zu more)", length - MOST_NAMES_SHOWN);
  report_hint(graph->context, error, "the cycle is %s%s -> %s", name, buffer_text(&cycle), name);
}

static void reach(Scheduler *scheduler, NodeId id) {
  if (id == NO_NODE) return;
  if (scheduler->states[id] == OPEN) report_cycle(scheduler, id);
  if (scheduler->states[id] != UNSEEN) return;
  scheduler->states[id] = OPEN;
  vec_push(scheduler->arena, &scheduler->path, (Visit){id});
}

bool is_free_read(const Graph *graph, const Node *node) {
  if (node->input_count != 1 || !node_is(node, "ReadVariableOp")) return false;
  NodeId handle = node_inputs(graph, node)[0].node;
  return handle != NO_NODE && graph_node(graph, handle)->input_count == 0;
}

// A read that no edge orders could see a write or not. In TensorFlow it is ready at once, while
// most writes must wait for their value, so here it comes first, with its handle.
static Schedule with_free_reads_first(Arena *arena, const Graph *graph, Schedule order) {
  bool *is_early = NULL;
  Schedule result = {0};
  for (size_t i = 0; i < order.count; i++) {
    const Node *node = graph_node(graph, order.items[i]);
    if (!is_free_read(graph, node)) continue;
    NodeId handle = node_inputs(graph, node)[0].node;
    if (!is_early) is_early = NEW_ARRAY(arena, bool, graph_size(graph));
    if (!is_early[handle]) vec_push(arena, &result, handle);
    vec_push(arena, &result, order.items[i]);
    is_early[handle] = is_early[order.items[i]] = true;
  }
  for (size_t i = 0; is_early && i < order.count; i++)
    if (!is_early[order.items[i]]) vec_push(arena, &result, order.items[i]);
  return is_early ? result : order;
}

static void reach_input(Scheduler *scheduler, NodeId id) {
  if (id == NO_NODE || scheduler->states[id] == DONE) return;
  const Node *node = graph_node(scheduler->graph, id);
  if (!node_is(node, "NextIteration") && !node_is(node, "RefNextIteration")) reach(scheduler, id);
  else vec_push(scheduler->arena, &scheduler->roots, id);
}

Schedule schedule_nodes(Arena *arena, const Graph *graph, const NodeId *roots, size_t root_count) {
  Scheduler scheduler = {arena, graph, NEW_ARRAY(arena, uint8_t, graph_size(graph))};
  vec_reserve(arena, &scheduler.order, graph_size(graph));
  for (size_t i = 0; i < root_count; i++) vec_push(arena, &scheduler.roots, roots[i]);
  for (size_t i = 0; i < scheduler.roots.count; i++) {
    reach(&scheduler, scheduler.roots.items[i]);
    while (scheduler.path.count) {
      Visit *visit = &vec_last(&scheduler.path);
      const Node *node = graph_node(graph, visit->node);
      if (visit->next_input < node->input_count) {
        reach_input(&scheduler, node_inputs(graph, node)[visit->next_input++].node);
        continue;
      }
      scheduler.states[visit->node] = DONE;
      vec_push(arena, &scheduler.order, visit->node);
      scheduler.path.count--;
    }
  }
  return with_free_reads_first(arena, graph, scheduler.order);
}
