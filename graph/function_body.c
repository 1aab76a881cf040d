// Instantiates a function. In a body, an input is "argument", "node:output" or either of those with
// ":index"; without the index, it stands for the whole of a list.
#include "graph/function_body.h"

#include "base/format/number.h"
#include "base/limits.h"
#include "graph/ops/signature.h"
#include "graph/value/attr.h"
#include "proto/fields.h"
#include "proto/schema/tf_graph.pb-c.h"
#include "proto/schema/tf_op.pb-c.h"

// Consecutive outputs of one node, or consecutive _Arg nodes.
typedef struct {
  Edge first;
  int64_t count;
  bool is_argument;
} Run;

typedef struct {
  const Function *function;
  Node call;
  FunctionBody *body;
  Graph *graph;
  Table arguments; // Name to Run.
} Instantiation;

const CallKind *node_call_kind(const Graph *graph, const Node *node) {
  static const CallKind direct = {0};
  static const CallKind kinds[] = {
      {"PartitionedCall", 0, "Tin", "Tout", {"f"}},
      {"If", 1, "Tin", "Tout", {"then_branch", "else_branch"}},
      {"Case", 1, "Tin", "Tout", {"branches"}},
      {"While", 0, "T", "T", {"cond", "body"}, true},
  };
  if (graph_find_function(graph, node->op)) return &direct;
  Span op = node->op;
  if (!span_consume(&op, SPAN("Stateless"))) span_consume(&op, SPAN("Stateful"));
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (span_is(op, kinds[i].op)) return &kinds[i];
  return NULL;
}

Span function_call_node(Arena *arena, const Function *function, Span message,
                        uint32_t field_number) {
  Buffer node = {.arena = arena};
  wire_put_bytes(&node, NodeDef_op, function->name);
  for (size_t i = 0; i < function->signature->n_attr; i++) {
    Span name = span_of(function->signature->attr[i]->name);
    Attr given = attr_find(arena, message, field_number, name);
    if (given.wire.data) attr_put(&node, name, given.wire);
  }
  return buffer_span(&node);
}

PRINTF_LIKE(3) static bool report(const Instantiation *made, Span at, const char *format, ...) {
  Graph *graph = made->graph;
  va_list arguments;
  va_start(arguments, format);
  Span problem = arena_vformat(graph->arena, format, arguments);
  va_end(arguments);
  report_error(graph->context, graph_locate(graph, at.data), "function %s %s",
               quoted(graph->context, made->function->name), problem.data);
  return false;
}

// The messages on the way from a node down to an attr value, which may name a function with attrs.
typedef enum { IN_NODE, IN_ENTRY, IN_VALUE, IN_LIST, IN_FUNC, IN_OTHER } Place;

static Place place_of(Place outer, const WireField *field) {
  static const struct {
    Place outer;
    uint32_t number;
    Place inner;
  } steps[] = {
      {IN_NODE, NodeDef_attr, IN_ENTRY},   {IN_ENTRY, MapEntry_value, IN_VALUE},
      {IN_VALUE, AttrValue_list, IN_LIST}, {IN_VALUE, AttrValue_func, IN_FUNC},
      {IN_LIST, ListValue_func, IN_FUNC},  {IN_FUNC, NameAttrList_attr, IN_ENTRY},
  };
  for (size_t i = 0; i < COUNT_OF(steps); i++)
    if (steps[i].outer == outer && wire_is(field, steps[i].number, WIRE_BYTES))
      return steps[i].inner;
  return IN_OTHER;
}

// The message itself if it holds no placeholder. Checked messages nest to a bounded depth.
static Span fill_placeholders(const Instantiation *made, Span message, Place place) {
  Arena *arena = made->graph->arena;
  Attr attr = place == IN_VALUE ? attr_read(arena, message) : (Attr){0};
  if (attr.kind == ATTR_PLACEHOLDER) {
    Attr bound = node_attr(made->graph, &made->call, arena_copy_span(arena, attr.bytes).data);
    return bound.wire.data ? bound.wire : message;
  }
  Buffer filled = {.arena = arena};
  Span rest = message;
  const char *copied = message.data;
  for (WireField field; wire_next(&rest, &field);) {
    Place inner = place_of(place, &field);
    Span bytes = inner == IN_OTHER ? field.bytes : fill_placeholders(made, field.bytes, inner);
    if (bytes.data == field.bytes.data) continue;
    buffer_append(&filled, span_between(copied, field.whole.data));
    wire_put_bytes(&filled, field.number, bytes);
    copied = span_end(field.whole);
  }
  if (!filled.size) return message;
  buffer_append(&filled, span_between(copied, span_end(message)));
  return buffer_span(&filled);
}

static bool add_nodes(Instantiation *made) {
  Span rest = made->function->wire;
  for (WireField node; wire_next_of(&rest, FunctionDef_node_def, WIRE_BYTES, &node);) {
    NodeId id = graph_add_node(made->graph, node.bytes);
    Span name = wire_get_bytes(node.bytes, NodeDef_name);
    if (id == NO_NODE)
      return report(made, name, "has two nodes named %s", quoted(made->graph->context, name));
    if (!made->function->signature->n_attr || !made->call.wire.size) continue;
    Span filled = fill_placeholders(made, node.bytes, IN_NODE);
    if (filled.data == node.bytes.data) continue;
    // What a call passes in goes deeper each time, so the bound on nesting is checked anew.
    if (filled.size > LIMIT_MESSAGE_BYTES / 64 ||
        !proto_is_valid(&tf__node_def__descriptor, filled))
      return report(made, name, "is called with attrs that are too large or too deeply nested");
    graph_replace_node(made->graph, id, filled);
  }
  return true;
}

static bool read_tensors(const Instantiation *made, const Tf__OpDef__ArgDef *arg, size_t so_far,
                         ArgTensors *tensors) {
  const char *bad_attr = node_arg_tensors(made->graph, &made->call, arg, tensors);
  if (bad_attr && !made->call.wire.size) *tensors = (ArgTensors){.count = 1};
  else if (bad_attr)
    return report(made, made->function->name, "is called without a valid attr %s",
                  quoted(made->graph->context, span_of(bad_attr)));
  if (tensors->count > LIMIT_NODE_TENSORS - (int64_t)so_far)
    return report(made, made->function->name, "has more than %d arguments or results",
                  LIMIT_NODE_TENSORS);
  return true;
}

// An argument may have the name of a node, since inputs spell the two differently.
static void add_argument_node(Instantiation *made, const char *name, DataType type) {
  Arena *arena = made->graph->arena;
  Span unique = span_of(name);
  for (NodeId tag = (NodeId)graph_size(made->graph); graph_find(made->graph, unique) != NO_NODE;)
    unique = arena_format(arena, "%s_%u", name, tag++);
  Buffer node = {.arena = arena};
  wire_put_bytes(&node, NodeDef_name, unique);
  wire_put_bytes(&node, NodeDef_op, SPAN("_Arg"));
  attr_put_type(&node, "T", type);
  graph_add_node(made->graph, buffer_span(&node));
  vec_push(arena, &made->body->argument_types, type);
}

static bool add_arguments(Instantiation *made) {
  const Tf__OpDef *signature = made->function->signature;
  made->body->first_argument = (NodeId)graph_size(made->graph);
  for (size_t i = 0; i < signature->n_input_arg; i++) {
    const Tf__OpDef__ArgDef *arg = signature->input_arg[i];
    ArgTensors tensors;
    if (!read_tensors(made, arg, made->body->argument_types.count, &tensors)) return false;
    Run run = {{(NodeId)graph_size(made->graph), 0}, tensors.count, true};
    table_set(&made->arguments, span_of(arg->name),
              arena_copy(made->graph->arena, &run, sizeof run));
    for (int64_t k = 0; k < tensors.count; k++)
      add_argument_node(made, arg->name, arg_tensor_type(&tensors, k));
  }
  return true;
}

static const Run NOTHING = {{NO_NODE, 0}, 1};

// Where a node's signature cannot be read, any port will do: lowering the node says what is wrong.
static Run find_output(const Graph *graph, NodeId id, Span name) {
  OutputRun run;
  OutputStatus status = node_output_run(graph, graph_node(graph, id), name, &run);
  if (status == OUTPUT_NO_SUCH_PORT) return NOTHING;
  if (status != OUTPUT_FOUND || run.tensors.count > LIMIT_NODE_TENSORS - run.first_port)
    return (Run){{id, 0}, -1};
  return (Run){{id, (int32_t)run.first_port}, run.tensors.count};
}

static Edge run_item(Run run, int64_t index) {
  if (run.is_argument) return (Edge){run.first.node + (NodeId)index, 0};
  return (Edge){run.first.node, run.first.port + (int32_t)index};
}

static Run narrow(Run run, Span index_text) {
  int64_t index;
  if (run.count < 0) return (Run){run.first, 1};
  if (!index_text.size) return run;
  if (!parse_int64(index_text, &index) || index < 0 || index >= run.count) return NOTHING;
  return (Run){run_item(run, index), 1};
}

// A graph's own spellings, "node" and "node:port", are taken too.
static Run resolve(const Instantiation *made, Span text) {
  TensorId plain = tensor_id_parse(text);
  const Run *argument = table_get(&made->arguments, plain.node);
  if (plain.port == CONTROL_PORT && argument && graph_find(made->graph, plain.node) == NO_NODE)
    return (Run){{argument->first.node, CONTROL_PORT}, argument->count > 0};
  if (plain.port != CONTROL_PORT && argument)
    return narrow(*argument, span_drop(text, plain.node.size + 1));
  Edge edge = graph_find_tensor(made->graph, plain);
  if (edge.node != NO_NODE || plain.port == CONTROL_PORT) return (Run){edge, 1};
  NodeId id = graph_find(made->graph, span_split(&text, ':'));
  Span output = span_split(&text, ':');
  return id == NO_NODE ? NOTHING : narrow(find_output(made->graph, id, output), text);
}

static void resolve_inputs(Instantiation *made) {
  Graph *graph = made->graph;
  graph->edges.count = 0;
  for (NodeId id = 0; id < graph_size(graph); id++) {
    Node *node = &graph->nodes.items[id];
    node->first_input = (uint32_t)graph->edges.count;
    Span rest = node->wire;
    for (WireField input; wire_next_of(&rest, NodeDef_input, WIRE_BYTES, &input);) {
      Run run = resolve(made, input.bytes);
      if (run.count > 1 && graph->edges.count > LIMIT_RELOWERED_NODES) run = NOTHING;
      for (int64_t i = 0; i < run.count; i++)
        vec_push(graph->arena, &graph->edges, run_item(run, i));
    }
    node->input_count = (graph->edges.count - node->first_input) & INT32_MAX;
  }
}

// A map from strings to strings, as a table from keys to Span.
static Table read_string_map(Arena *arena, Span message, uint32_t field_number) {
  Table map = {arena};
  for (WireField entry; wire_next_of(&message, field_number, WIRE_BYTES, &entry);) {
    Span value = wire_get_bytes(entry.bytes, MapEntry_value);
    table_set(&map, wire_get_bytes(entry.bytes, MapEntry_key),
              arena_copy(arena, &value, sizeof value));
  }
  return map;
}

static bool add_results(Instantiation *made) {
  Arena *arena = made->graph->arena;
  const Tf__OpDef *signature = made->function->signature;
  Table sources = read_string_map(arena, made->function->wire, FunctionDef_ret);
  for (size_t i = 0; i < signature->n_output_arg; i++) {
    Span name = span_of(signature->output_arg[i]->name);
    const Span *source = table_get(&sources, name);
    Run run = source ? resolve(made, *source) : NOTHING;
    ArgTensors tensors;
    if (!read_tensors(made, signature->output_arg[i], made->body->results.count, &tensors))
      return false;
    if (run.first.node == NO_NODE || edge_is_control(run.first) || run.count != tensors.count)
      return report(made, source ? *source : made->function->name,
                    "has nothing that fits its result %s", quoted(made->graph->context, name));
    for (int64_t k = 0; k < run.count; k++) {
      vec_push(arena, &made->body->results, run_item(run, k));
      vec_push(arena, &made->body->result_types, arg_tensor_type(&tensors, k));
    }
  }
  return true;
}

static bool add_effects(Instantiation *made) {
  Graph *graph = made->graph;
  bool *is_control_result = NEW_ARRAY(graph->arena, bool, graph_size(graph));
  Table names = read_string_map(graph->arena, made->function->wire, FunctionDef_control_ret);
  for (TableEntry *each = NULL; (each = table_next(&names, each));) {
    Span name = *(const Span *)each->value;
    NodeId id = graph_find(graph, name);
    if (id == NO_NODE)
      return report(made, name, "has no node %s to run", quoted(graph->context, name));
    is_control_result[id] = true;
  }
  for (NodeId id = 0; id < made->body->first_argument; id++) {
    const Tf__OpDef *op = graph_find_op(graph, graph_node(graph, id)->op);
    if (is_control_result[id] || (op && op->is_stateful))
      vec_push(graph->arena, &made->body->effects, id);
  }
  return true;
}

static bool add_graph(Instantiation *made, const Graph *graph, const Function *function,
                      Span call) {
  FunctionBody *body = NEW(graph->arena, FunctionBody);
  body->graph = graph_new_child(graph->arena, graph);
  *made = (Instantiation){
      function, {.wire = call, .op = function->name}, body, body->graph, {graph->arena}};
  if (!add_nodes(made) || !add_arguments(made)) return false;
  resolve_inputs(made);
  return true;
}

FunctionBody *function_body_new(const Graph *graph, const Function *function, Span call) {
  Instantiation made;
  return add_graph(&made, graph, function, call) && add_results(&made) && add_effects(&made)
             ? made.body
             : NULL;
}

Graph *function_graph_as_written(const Graph *graph, const Function *function) {
  Instantiation made;
  return add_graph(&made, graph, function, (Span){0}) ? made.graph : NULL;
}

Span function_with_graph(const Function *function, const Graph *body) {
  Buffer wire = {.arena = body->arena};
  Span rest = function->wire;
  NodeId next = 0;
  for (WireField field; wire_next(&rest, &field);) {
    if (!wire_is(&field, FunctionDef_node_def, WIRE_BYTES)) buffer_append(&wire, field.whole);
    else wire_put_bytes(&wire, FunctionDef_node_def, graph_node(body, next++)->wire);
  }
  return buffer_span(&wire);
}
