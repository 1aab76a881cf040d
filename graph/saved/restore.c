// Each assigning node's two inputs are followed back through identities and calls: the first to a
// variable of the graph itself, the second to an output of RestoreV2.
#include "graph/saved/restore.h"

#include "base/limits.h"
#include "graph/function_body.h"
#include "graph/ops/variables.h"
#include "graph/traversal.h"
#include "proto/fields.h"

// One run of the graph or of a function's body.
typedef struct Frame {
  const Graph *graph;
  const FunctionBody *body; // NULL for the graph itself. Else:
  struct Frame *caller;
  const Node *call;
  int depth;
  struct Frame **callees; // By node, made when first needed.
  Table strings;          // A Const's name to its Strings.
} Frame;

typedef struct {
  Arena *arena;
  Table *assignments;
  bool wants_only_restores, is_too_deep;
  int64_t budget; // Of steps and of nodes in calls, against graphs that loop or multiply.
} Tracer;

typedef struct {
  Frame *frame;
  Edge edge;
} Place;

typedef Vec(Span) Strings;

static Frame *new_frame(Tracer *tracer, const Graph *graph) {
  Frame *frame = NEW(tracer->arena, Frame);
  *frame = (Frame){graph, .callees = NEW_ARRAY(tracer->arena, Frame *, graph_size(graph)),
                   .strings = {tracer->arena}};
  return frame;
}

// The frame of the function that a node calls, or NULL.
static Frame *enter_call(Tracer *tracer, Frame *frame, NodeId id) {
  const Graph *graph = frame->graph;
  const Node *node = graph_node(graph, id);
  if (frame->callees[id] || tracer->budget <= 0) return frame->callees[id];
  bool is_indirect = node_is(node, "StatefulPartitionedCall") || node_is(node, "PartitionedCall");
  Span attrs = is_indirect ? node_attr(graph, node, "f").bytes : node->wire;
  const Function *function =
      graph_find_function(graph, is_indirect ? wire_get_bytes(attrs, NameAttrList_name) : node->op);
  if (!function) return NULL;
  if (frame->depth >= LIMIT_CALL_DEPTH) {
    tracer->is_too_deep = true;
    return NULL;
  }
  Span call = function_call_node(tracer->arena, function, attrs,
                                 is_indirect ? NameAttrList_attr : NodeDef_attr);
  const FunctionBody *body = function_body_new(graph, function, call);
  tracer->budget = body ? tracer->budget - 1 - (int64_t)graph_size(body->graph) : 0;
  if (!body) return NULL;
  Frame *callee = frame->callees[id] = new_frame(tracer, body->graph);
  callee->body = body;
  callee->caller = frame;
  callee->call = node;
  callee->depth = frame->depth + 1;
  return callee;
}

static Place input_of(Frame *frame, const Node *node, size_t index) {
  Edge edge =
      index < node->input_count ? node_inputs(frame->graph, node)[index] : (Edge){NO_NODE, 0};
  return (Place){frame, edge_is_control(edge) ? (Edge){NO_NODE, 0} : edge};
}

// Moves `place` back to the node that makes its tensor, and returns that node, or NULL.
static const Node *find_origin(Tracer *tracer, Place *place) {
  while (place->edge.node != NO_NODE && tracer->budget-- > 0) {
    Frame *frame = place->frame, *callee;
    const Node *node = graph_node(frame->graph, place->edge.node);
    size_t port = (size_t)place->edge.port;
    if (frame->body && place->edge.node >= frame->body->first_argument)
      *place = input_of(frame->caller, frame->call, place->edge.node - frame->body->first_argument);
    else if (node_is(node, "Identity") || node_is(node, "IdentityN"))
      *place = input_of(frame, node, port);
    else if ((callee = enter_call(tracer, frame, place->edge.node)) &&
             port < callee->body->results.count)
      *place = (Place){callee, callee->body->results.items[port]};
    else return node;
  }
  return NULL;
}

// One element of a constant vector of strings, whose last stored value repeats.
static bool find_string(Tracer *tracer, Place place, size_t index, Span *string) {
  const Node *node = find_origin(tracer, &place);
  if (!node || !node_is(node, "Const")) return false;
  TableEntry *slot = table_entry(&place.frame->strings, node->name);
  if (!slot->value) {
    Span rest = node_attr(place.frame->graph, node, "value").bytes;
    Strings *strings = slot->value = NEW(tracer->arena, Strings);
    for (WireField each; wire_next_of(&rest, TensorProto_string_val, WIRE_BYTES, &each);)
      vec_push(tracer->arena, strings, each.bytes);
  }
  const Strings *strings = slot->value;
  *string = index < strings->count ? strings->items[index]
            : strings->count       ? vec_last(strings)
                                   : SPAN("");
  return true;
}

static Assignment trace_value(Tracer *tracer, Place place) {
  Assignment assignment = {0};
  const Node *restore = find_origin(tracer, &place);
  size_t port = (size_t)place.edge.port;
  if (restore && node_is(restore, "Const"))
    assignment.constant = node_attr(place.frame->graph, restore, "value");
  assignment.is_restored =
      restore && node_is(restore, "RestoreV2") &&
      find_string(tracer, input_of(place.frame, restore, 1), port, &assignment.key) &&
      find_string(tracer, input_of(place.frame, restore, 2), port, &assignment.slice);
  return assignment;
}

static void trace_node(Tracer *tracer, Frame *frame, NodeId id) {
  const Node *node = graph_node(frame->graph, id);
  Frame *callee = enter_call(tracer, frame, id);
  for (NodeId inner = 0; callee && inner < callee->body->first_argument; inner++)
    trace_node(tracer, callee, inner);
  if (!span_starts_with(node->op, SPAN("Assign"))) return;
  Place target = input_of(frame, node, 0);
  const Node *variable = find_origin(tracer, &target);
  if (!variable || node_variable_kind(variable) == NOT_A_VARIABLE) return;
  bool replaces = node_is(node, "Assign") || node_is(node, "AssignVariableOp");
  Assignment assignment =
      replaces ? trace_value(tracer, input_of(frame, node, 1)) : (Assignment){0};
  // Of several savers, the last is the one that was made for saving.
  if (assignment.is_restored || !tracer->wants_only_restores)
    table_set(tracer->assignments, resource_identity(target.frame->graph, variable),
              arena_copy(tracer->arena, &assignment, sizeof assignment));
}

void trace_assignments(const Graph *graph, NodeId root, Table *assignments) {
  Tracer tracer = {assignments->arena, assignments, root == NO_NODE,
                   .budget = LIMIT_RELOWERED_NODES};
  ReportMark mark = report_mark(graph->context);
  Frame *frame = new_frame(&tracer, graph);
  NodeIds nodes =
      root == NO_NODE ? graph_sorted(tracer.arena, graph) : graph_needed(tracer.arena, graph, root);
  for (size_t i = 0; i < nodes.count; i++) trace_node(&tracer, frame, nodes.items[i]);
  // An assignment that is missed would leave a variable with an earlier value.
  bool is_too_deep = tracer.is_too_deep && root != NO_NODE;
  if ((is_too_deep || tracer.budget <= 0) && no_errors_since(graph->context, mark))
    report_error(graph->context, location_of_file(graph->file.source),
                 "cannot follow the nodes that set the variables: the limit is %d %s",
                 is_too_deep ? LIMIT_CALL_DEPTH : LIMIT_RELOWERED_NODES,
                 is_too_deep ? "nested calls" : "steps, which a cycle passes");
}
