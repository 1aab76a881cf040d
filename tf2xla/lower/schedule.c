// A depth-first walk back from the roots, with a stack of its own.
#include "tf2xla/lower/schedule.h"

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

Schedule schedule_nodes(Arena *arena, const Graph *graph, const NodeId *roots, size_t root_count) {
  Scheduler scheduler = {arena, graph, NEW_ARRAY(arena, uint8_t, graph_size(graph))};
  vec_reserve(arena, &scheduler.order, graph_size(graph));
  for (size_t i = 0; i < root_count; i++) {
    reach(&scheduler, roots[i]);
    while (scheduler.path.count) {
      Visit *visit = &vec_last(&scheduler.path);
      const Node *node = graph_node(graph, visit->node);
      if (visit->next_input < node->input_count) {
        reach(&scheduler, node_inputs(graph, node)[visit->next_input++].node);
        continue;
      }
      scheduler.states[visit->node] = DONE;
      vec_push(arena, &scheduler.order, visit->node);
      scheduler.path.count--;
    }
  }
  return scheduler.order;
}
