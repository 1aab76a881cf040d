// Counts the nodes whose ops cannot be lowered, and finds the tensors around them.
#include "tf2xla/walk/blockers.h"

#include "graph/ops/signature.h"
#include "graph/traversal.h"
#include "proto/fields.h"

enum { MOST_TENSORS_SHOWN = 8 };

typedef struct {
  size_t count;
  Span example, function; // The first node, and the function that it is in, if any.
} Blocker;

// Nodes and functions are told apart by where their names are.
static bool is_first_visit(Translation *translation, Span name) {
  TableEntry *entry = table_entry(&translation->scanned, (Span){(const char *)&name, sizeof name});
  if (entry->value) return false;
  entry->value = entry;
  return true;
}

static void count_node(Translation *translation, Span op, Span name, Span function) {
  if (translation_find_op(translation, op)->rule || !is_first_visit(translation, name)) return;
  TableEntry *entry = table_entry(&translation->blockers, op);
  if (!entry->value)
    entry->value = arena_copy(translation->arena, &(Blocker){0, name, function}, sizeof(Blocker));
  ((Blocker *)entry->value)->count++;
}

void blockers_scan(Translation *translation, const Node *node) {
  count_node(translation, node->op, node->name,
             translation->caller ? translation->caller->function : (Span){0});
  // What an unlowerable op's function holds, such as a dataset's, is beside the point.
  if (!translation_find_op(translation, node->op)->rule) return;
  const Graph *graph = translation->model->graph;
  Functions pending = {0};
  node_append_callees(graph, node->wire, &pending);
  while (pending.count) {
    const Function *function = vec_pop(&pending);
    if (!is_first_visit(translation, function->wire)) continue;
    Span rest = function->wire;
    for (WireField inner; wire_next_of(&rest, FunctionDef_node_def, WIRE_BYTES, &inner);) {
      count_node(translation, wire_get_bytes(inner.bytes, NodeDef_op),
                 wire_get_bytes(inner.bytes, NodeDef_name), function->name);
      node_append_callees(graph, inner.bytes, &pending);
    }
  }
}

// How a node of the graph itself stands to the blockers there.
enum { IS_BLOCKER = 1, AFTER_BLOCKER = 2, BEFORE_BLOCKER = 4, AFTER_FEED = 8 };

typedef struct {
  Translation *translation;
  const Graph *graph;
  uint8_t *marks;
  Table feeds, fetches; // Tensor names, as sets.
} Cut;

static void mark_nodes(Cut *cut, Schedule schedule) {
  for (size_t i = 0; i < schedule.count; i++) {
    const Node *node = graph_node(cut->graph, schedule.items[i]);
    uint8_t *mark = &cut->marks[schedule.items[i]];
    if (!translation_find_op(cut->translation, node->op)->rule) *mark |= IS_BLOCKER | AFTER_BLOCKER;
    if (node_is_placeholder(node)) *mark |= AFTER_FEED;
    const Edge *inputs = node_inputs(cut->graph, node);
    for (size_t k = 0; k < node->input_count; k++)
      if (inputs[k].node != NO_NODE)
        *mark |= cut->marks[inputs[k].node] & (AFTER_BLOCKER | AFTER_FEED);
  }
  for (size_t i = schedule.count; i-- > 0;) {
    const Node *node = graph_node(cut->graph, schedule.items[i]);
    if (!(cut->marks[schedule.items[i]] & (IS_BLOCKER | BEFORE_BLOCKER))) continue;
    const Edge *inputs = node_inputs(cut->graph, node);
    for (size_t k = 0; k < node->input_count; k++)
      if (inputs[k].node != NO_NODE) cut->marks[inputs[k].node] |= BEFORE_BLOCKER;
  }
}

static void consider_edge(Cut *cut, uint8_t consumer, Edge edge) {
  if (edge.node == NO_NODE || edge_is_control(edge)) return;
  const Node *node = graph_node(cut->graph, edge.node);
  uint8_t producer = cut->marks[edge.node];
  Table *side = NULL;
  if (!(consumer & (IS_BLOCKER | BEFORE_BLOCKER)) && (producer & IS_BLOCKER)) side = &cut->feeds;
  if ((consumer & IS_BLOCKER) && (producer & (AFTER_BLOCKER | AFTER_FEED)) == AFTER_FEED &&
      !node_is_placeholder(node))
    side = &cut->fetches;
  if (!side) return;
  DataType type = node_output(cut->graph, node, edge.port).type;
  if (type == DT_INVALID || element_type_of(type))
    table_entry(side, tensor_id_text(side->arena, (TensorId){node->name, edge.port}));
}

static void hint_tensors(Context *context, Diagnostic *error, const char *advice,
                         const Table *tensors) {
  Buffer names = {.arena = tensors->arena};
  size_t count = 0;
  for (TableEntry *each = NULL; (each = table_next(tensors, each));)
    if (count++ < MOST_TENSORS_SHOWN)
      buffer_format(&names, "%s%s", names.size ? ", " : "", quoted(context, each->key));
  if (count > MOST_TENSORS_SHOWN)
    buffer_format(&names, " and %zu more", count - MOST_TENSORS_SHOWN);
  if (count) report_hint(context, error, "%s %s", advice, buffer_text(&names));
}

static void hint_cut(Translation *translation, Schedule schedule, Diagnostic *error) {
  Arena *arena = translation->arena;
  const Graph *graph = translation->model->graph;
  Cut cut = {translation, graph, NEW_ARRAY(arena, uint8_t, graph_size(graph)), {arena}, {arena}};
  mark_nodes(&cut, schedule);
  for (size_t i = 0; i < schedule.count; i++) {
    const Node *node = graph_node(graph, schedule.items[i]);
    for (size_t k = 0; k < node->input_count; k++)
      consider_edge(&cut, cut.marks[schedule.items[i]], node_inputs(graph, node)[k]);
  }
  hint_tensors(graph->context, error, "to lower what comes after these ops, feed", &cut.feeds);
  hint_tensors(graph->context, error, "to lower what comes before these ops, fetch", &cut.fetches);
}

static Diagnostic *report_blocker(Translation *translation, Span op, const Blocker *blocker) {
  Context *context = translation->context;
  bool is_known = translation_find_op(translation, op)->signature;
  bool in_function = blocker->function.size;
  return report_error(context, graph_locate(translation->model->graph, blocker->example.data),
                      "op %s %s: %zu node%s%s %s%s%s", quoted(context, op),
                      is_known ? "cannot be lowered" : "is unknown", blocker->count,
                      plural(blocker->count), blocker->count == 1 ? "," : ", such as",
                      quoted(context, blocker->example), in_function ? " in function " : "",
                      in_function ? quoted(context, blocker->function) : "");
}

void blockers_report(Translation *translation, Schedule schedule) {
  Diagnostic *last = NULL;
  for (TableEntry *each = NULL; (each = table_next(&translation->blockers, each));) {
    Diagnostic *error = report_blocker(translation, each->key, each->value);
    if (error) last = error;
  }
  if (last) hint_cut(translation, schedule, last);
}
