// Runs the passes that make a plan, and holds what they share.
#include "tf2xla/flow/plan.h"

static const struct {
  Span op;
  FlowRole role;
} roles[] = {
    {SPAN_INIT("Identity"), FLOW_IDENTITY},
    {SPAN_INIT("IdentityN"), FLOW_IDENTITY},
    {SPAN_INIT("RefIdentity"), FLOW_IDENTITY},
    {SPAN_INIT("Snapshot"), FLOW_IDENTITY},
    {SPAN_INIT("StopGradient"), FLOW_IDENTITY},
    {SPAN_INIT("ControlTrigger"), FLOW_TRIGGER},
    {SPAN_INIT("Switch"), FLOW_SWITCH},
    {SPAN_INIT("RefSwitch"), FLOW_SWITCH},
    {SPAN_INIT("_SwitchN"), FLOW_SWITCH},
    {SPAN_INIT("Merge"), FLOW_MERGE},
    {SPAN_INIT("RefMerge"), FLOW_MERGE},
    {SPAN_INIT("Enter"), FLOW_ENTER},
    {SPAN_INIT("RefEnter"), FLOW_ENTER},
    {SPAN_INIT("Exit"), FLOW_EXIT},
    {SPAN_INIT("RefExit"), FLOW_EXIT},
    {SPAN_INIT("NextIteration"), FLOW_NEXT_ITERATION},
    {SPAN_INIT("RefNextIteration"), FLOW_NEXT_ITERATION},
    {SPAN_INIT("LoopCond"), FLOW_LOOP_CONDITION},
};

FlowRole flow_role(const Node *node) {
  Span op = node->op;
  for (size_t i = 0; i < COUNT_OF(roles); i++)
    if (op.size == roles[i].op.size && op.data[0] == roles[i].op.data[0] &&
        span_equal(op, roles[i].op))
      return roles[i].role;
  return FLOW_PLAIN;
}

const char *vertex_name(const FlowPlan *plan, const Vertex *vertex) {
  TensorId id = {graph_node(plan->graph, vertex->id)->name};
  return quoted(plan->graph->context, user_tensor_id(id).node);
}

Diagnostic *plan_error(FlowPlan *plan, const Vertex *vertex, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Span problem = arena_vformat(plan->arena, format, arguments);
  va_end(arguments);
  const Node *node = graph_node(plan->graph, vertex->id);
  plan->has_failed = true;
  return node_error(plan->graph, node, "cannot find the control flow around node %s: %s",
                    vertex_name(plan, vertex), problem.data);
}

size_t dependency_count(const Vertex *vertex) {
  return vertex->role == FLOW_LOOP ? vertex->inner->enters.count : vertex->input_count;
}

Vertex *dependency(const Vertex *vertex, size_t index) {
  if (vertex->role == FLOW_LOOP) return vertex->inner->enters.items[index];
  Vertex *producer = vertex->inputs[index].vertex;
  if (producer->role == FLOW_ENTER || producer->role == FLOW_NEXT_ITERATION) return NULL;
  return producer->role == FLOW_EXIT ? producer->inner->loop : producer;
}

static bool has_control_flow(const Graph *graph, Schedule schedule) {
  for (size_t i = 0; i < schedule.count; i++)
    if (flow_role(graph_node(graph, schedule.items[i])) >= FLOW_SWITCH) return true;
  return false;
}

static void add_input(FlowPlan *plan, Vertex *vertex, Edge edge) {
  Vertex *producer = &plan->vertices[edge.node];
  vertex->inputs[vertex->input_count++] = (Output){producer, edge.port};
  producer->is_index_used |= edge.port == 1;
}

static void add_vertex(FlowPlan *plan, NodeId id) {
  const Node *node = graph_node(plan->graph, id);
  const Edge *edges = node_inputs(plan->graph, node);
  Vertex *vertex = &plan->vertices[id];
  vertex->id = id;
  vertex->role = flow_role(node);
  vertex->inputs = NEW_ARRAY(plan->arena, Output, node->input_count);
  for (size_t i = 0; i < node->input_count; i++) {
    if (edges[i].node != NO_NODE) continue;
    graph_report_missing_input(plan->graph, node, i);
    plan->has_failed = true;
    return;
  }
  for (size_t i = 0; i < node->input_count; i++)
    if (!edge_is_control(edges[i])) add_input(plan, vertex, edges[i]);
  vertex->data_count = vertex->input_count;
  for (size_t i = 0; i < node->input_count; i++)
    if (edge_is_control(edges[i])) add_input(plan, vertex, edges[i]);
  size_t wanted = vertex->role == FLOW_SWITCH ? 2 : vertex->role != FLOW_TRIGGER;
  bool is_list = vertex->role == FLOW_MERGE && vertex->data_count;
  if (vertex->role >= FLOW_TRIGGER && vertex->data_count != wanted && !is_list)
    plan_error(plan, vertex, "it should have %zu input%s, but has %zu", wanted, plural(wanted),
               vertex->data_count);
}

const FlowPlan *flow_plan(const Graph *graph, Schedule schedule, const Edge *results,
                          size_t count) {
  if (!has_control_flow(graph, schedule)) return NULL;
  Arena *arena = graph->arena;
  FlowPlan *plan = NEW(arena, FlowPlan);
  *plan = (FlowPlan){graph,
                     arena,
                     NEW_ARRAY(arena, Vertex, graph_size(graph)),
                     .predicates = {arena},
                     .sources = {arena},
                     .forks = {arena},
                     .results = NEW_ARRAY(arena, Output, count),
                     .result_count = count};
  for (size_t i = 0; i < schedule.count; i++) add_vertex(plan, schedule.items[i]);
  for (size_t i = 0; i < count; i++) {
    plan->results[i] = (Output){&plan->vertices[results[i].node], results[i].port};
    plan->results[i].vertex->is_index_used |= results[i].port == 1;
  }
  if (!plan->has_failed) find_frames(plan, schedule);
  if (plan->has_failed) return plan;
  for (size_t i = plan->frames.count; i-- > 0;) find_guards(plan, plan->frames.items[i]);
  for (size_t i = 0; i < count; i++) plan->results[i].guard = output_guard(plan, plan->results[i]);
  if (!plan->has_failed) make_blocks(plan);
  return plan;
}
