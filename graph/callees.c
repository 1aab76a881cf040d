// Finds the functions that nodes call, through ops and nested attrs.
#include "graph/callees.h"

#include "graph/value/attr.h"
#include "proto/fields.h"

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
