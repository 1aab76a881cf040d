// A counting sort of the edges by their producer.
#include "graph/consumers.h"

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
