#include "graph/function_view.h"

#include "base/number.h"
#include "graph/node_draft.h"
#include "graph/signature.h"
#include "proto/fields.h"
#include "proto/schema/tf_op.pb-c.h"

static int32_t port_of(const Graph *view, const Node *node, Span output, int64_t index) {
  const Tf__OpDef *op = graph_find_op(view, node->op);
  for (size_t i = 0; op && i < op->n_output_arg && index >= 0 && index < INT32_MAX; i++) {
    const Tf__OpDef__ArgDef *arg = op->output_arg[i];
    if (span_is(output, arg->name)) return (int32_t)index;
    ArgTensors tensors = {.count = 1};
    bool is_list = *arg->number_attr || *arg->type_list_attr;
    if ((is_list && node_arg_tensors(view, node, arg, &tensors)) || tensors.count > INT32_MAX)
      break;
    index += tensors.count;
  }
  return INT32_MAX;
}

static Edge resolve_in_body(const Graph *view, Span input) {
  if (span_consume(&input, SPAN("^"))) return (Edge){graph_find(view, input), CONTROL_PORT};
  NodeId id = graph_find(view, span_split(&input, ':'));
  if (id == NO_NODE || input.size == 0) return (Edge){id, 0};
  Span output = span_split(&input, ':');
  int64_t index = 0;
  if (input.size && !parse_int64(input, &index)) return (Edge){id, INT32_MAX};
  return (Edge){id, port_of(view, graph_node(view, id), output, index)};
}

static bool add_node(Graph *view, const Function *function, Span wire) {
  if (graph_add_node(view, wire) != NO_NODE) return true;
  Span name = wire_get_bytes(wire, NodeDef_name);
  report_error(view->context, graph_locate(view, name.data),
               "function %s has two nodes or arguments named %s",
               quoted(view->context, function->name), quoted(view->context, name));
  return false;
}

Graph *function_view(Arena *arena, const Graph *graph, const Function *function) {
  Graph *view = graph_new_child(arena, graph);
  view->resolve = resolve_in_body;
  for (size_t i = 0; i < function->signature->n_input_arg; i++) {
    const Tf__OpDef__ArgDef *arg = function->signature->input_arg[i];
    NodeDraft *draft = draft_new(arena, span_of(arg->name), "_Arg");
    draft_set_number(draft, "T", ATTR_TYPE, arg->type);
    draft_set_number(draft, "index", ATTR_INT, (int64_t)i);
    if (!add_node(view, function, draft_wire(draft))) return NULL;
  }
  Span rest = function->wire;
  for (WireField node; wire_next_of(&rest, FunctionDef_node_def, WIRE_BYTES, &node);)
    if (!add_node(view, function, node.bytes)) return NULL;
  graph_resolve_inputs(view);
  return view;
}

Edge *function_view_results(const Graph *view, const Function *function) {
  Table tensors = {.arena = view->arena};
  Span rest = function->wire;
  for (WireField entry; wire_next_of(&rest, FunctionDef_ret, WIRE_BYTES, &entry);) {
    Edge edge = resolve_in_body(view, wire_get_bytes(entry.bytes, MapEntry_value));
    table_set(&tensors, wire_get_bytes(entry.bytes, MapEntry_key),
              arena_copy(view->arena, &edge, sizeof edge));
  }
  Edge *results = NEW_ARRAY(view->arena, Edge, function->signature->n_output_arg);
  for (size_t i = 0; i < function->signature->n_output_arg; i++) {
    const Edge *edge = table_get(&tensors, span_of(function->signature->output_arg[i]->name));
    results[i] = edge ? *edge : (Edge){NO_NODE, 0};
  }
  return results;
}

Span function_with_view(Arena *arena, const Function *function, const Graph *view) {
  Buffer wire = {.arena = arena};
  Span rest = function->wire;
  NodeId next = (NodeId)function->signature->n_input_arg;
  for (WireField field; wire_next(&rest, &field);) {
    if (!wire_is(&field, FunctionDef_node_def, WIRE_BYTES)) buffer_append(&wire, field.whole);
    else wire_put_bytes(&wire, FunctionDef_node_def, graph_node(view, next++)->wire);
  }
  return buffer_span(&wire);
}
