// The attr is a list of integers: a port, its bound, the next port and so on.
#include "tf2xla/promised_bounds.h"

#include "graph/node_draft.h"
#include "proto/fields.h"

#define BOUNDS_ATTR "_tfprep_bounds"

PromisedBounds node_promised_bounds(const Graph *graph, const Node *node) {
  return attr_items(attr_find(graph->arena, node->wire, NodeDef_attr, SPAN(BOUNDS_ATTR)), ATTR_INT);
}

bool promised_bounds_next(PromisedBounds *bounds, PromisedBound *bound) {
  Attr port, most;
  if (!attr_next_item(bounds, &port) || !attr_next_item(bounds, &most)) return false;
  *bound = (PromisedBound){port.integer, most.integer};
  return true;
}

static void put_bound(Buffer *items, PromisedBound bound) {
  wire_append_varint(items, (uint64_t)bound.port);
  wire_append_varint(items, (uint64_t)bound.most);
}

void node_promise_bound(Graph *graph, NodeId id, PromisedBound bound) {
  const Node *node = graph_node(graph, id);
  Buffer items = {.arena = graph->arena}, list = {.arena = graph->arena};
  PromisedBounds old = node_promised_bounds(graph, node);
  for (PromisedBound other; promised_bounds_next(&old, &other);)
    if (other.port != bound.port) put_bound(&items, other);
  put_bound(&items, bound);
  wire_put_bytes(&list, ListValue_i, buffer_span(&items));
  NodeDraft *draft = draft_of(graph->arena, node);
  draft_set_bytes(draft, BOUNDS_ATTR, ATTR_LIST, buffer_span(&list));
  graph_replace_node(graph, id, draft_wire(draft));
}
