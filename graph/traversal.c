#include "graph/traversal.h"

#include "graph/value/attr.h"
#include "proto/fields.h"

const Node *node_producer(const Graph *graph, const Node *node, size_t index) {
  if (index >= node->input_count || node_inputs(graph, node)[index].node == NO_NODE) return NULL;
  return graph_node(graph, node_inputs(graph, node)[index].node);
}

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
  NodeIds loop_ends; // Those that back edges come from.
} Sorter;

static void enter(Sorter *sorter, NodeId id) {
  if (id == NO_NODE || sorter->is_seen[id]) return;
  sorter->is_seen[id] = true;
  vec_push(sorter->arena, &sorter->path, (Visit){id, 0});
}

// A depth-first walk that lists a node when it leaves it.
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
    else vec_push(sorter->arena, &sorter->loop_ends, input);
  }
}

NodeIds graph_sorted(Arena *arena, const Graph *graph) {
  Sorter sorter = {arena, graph, NEW_ARRAY(arena, bool, graph_size(graph))};
  for (NodeId id = 0; id < graph_size(graph); id++) add_needed(&sorter, id);
  return sorter.order;
}

NodeIds graph_needed(Arena *arena, const Graph *graph, EdgeVec roots) {
  Sorter sorter = {arena, graph, NEW_ARRAY(arena, bool, graph_size(graph))};
  for (size_t i = 0; i < roots.count; i++) add_needed(&sorter, roots.items[i].node);
  while (sorter.loop_ends.count) add_needed(&sorter, vec_pop(&sorter.loop_ends));
  return sorter.order;
}

// A counting sort of the edges by their producer.
Consumers graph_consumers(const Graph *graph, Arena *arena) {
  size_t size = graph_size(graph);
  uint32_t *start = NEW_ARRAY(arena, uint32_t, size + 2);
  for (NodeId id = 0; id < size; id++) {
    const Node *node = graph_node(graph, id);
    const Edge *inputs = node_inputs(graph, node);
    for (size_t i = 0; i < node->input_count; i++)
      if (edge_carries_data(inputs[i])) start[inputs[i].node + 2]++;
  }
  for (size_t i = 2; i < size + 2; i++) start[i] += start[i - 1];
  NodeId *nodes = NEW_ARRAY(arena, NodeId, start[size + 1]);
  for (NodeId id = 0; id < size; id++) {
    const Node *node = graph_node(graph, id);
    const Edge *inputs = node_inputs(graph, node);
    for (size_t i = 0; i < node->input_count; i++)
      if (edge_carries_data(inputs[i])) nodes[start[inputs[i].node + 1]++] = id;
  }
  return (Consumers){start, nodes};
}

// A NodeDef and a NameAttrList both have a name and attrs. Checked messages nest to a bounded
// depth.
static void append_named(const Graph *graph, Span message, uint32_t name_field, uint32_t attr_field,
                         Functions *functions) {
  const Function *function = graph_find_function(graph, wire_get_bytes(message, name_field));
  if (function) vec_push(graph->arena, functions, function);
  for (WireField entry; wire_next_of(&message, attr_field, WIRE_BYTES, &entry);) {
    Attr attr = attr_read(graph->arena, map_entry_read(graph->arena, entry.bytes).value);
    if (attr.kind == ATTR_FUNC)
      append_named(graph, attr.bytes, NameAttrList_name, NameAttrList_attr, functions);
    AttrItems items = attr_items(attr, ATTR_FUNC);
    for (Attr item; attr_next_item(&items, &item);)
      append_named(graph, item.bytes, NameAttrList_name, NameAttrList_attr, functions);
  }
}

void node_append_callees(const Graph *graph, Span node, Functions *functions) {
  append_named(graph, node, NodeDef_op, NodeDef_attr, functions);
}

Functions called_functions(const Graph *graph, const Span *nodes, size_t count) {
  Functions named = {0}, called = {0};
  Table seen = {.arena = graph->arena};
  for (size_t i = 0; i < count; i++) node_append_callees(graph, nodes[i], &named);
  for (size_t i = 0; i < named.count; i++) {
    const Function *function = named.items[i];
    TableEntry *slot = table_entry(&seen, function->name);
    if (slot->value) continue;
    slot->value = slot;
    vec_push(graph->arena, &called, function);
    Span rest = function->wire;
    for (WireField node; wire_next_of(&rest, FunctionDef_node_def, WIRE_BYTES, &node);)
      node_append_callees(graph, node.bytes, &named);
  }
  return called;
}
