// Finds the loops. A node is in the frame of its inputs; an Enter leads into the frame that it
// names, and an Exit back out. A node whose frame cannot be told has none, and nor have those after
// it, so that each fault is reported once.
#include "base/limits.h"
#include "tf2xla/flow/plan.h"

static Frame *add_frame(FlowPlan *plan, Frame *parent, Span name) {
  Frame *frame = NEW(plan->arena, Frame);
  *frame = (Frame){name, parent, plan->frames.count, parent ? parent->depth + 1 : 0};
  vec_push(plan->arena, &plan->frames, frame);
  return frame;
}

static Frame *frame_of_outputs(const Vertex *vertex) {
  return vertex->role == FLOW_ENTER ? vertex->inner : vertex->frame;
}

static const char *frame_text(const FlowPlan *plan, const Frame *frame) {
  if (!frame->parent) return "outside any loop";
  return arena_format(plan->arena, "in the loop %s", quoted(plan->graph->context, frame->name))
      .data;
}

static void report_mixed_frames(FlowPlan *plan, const Vertex *vertex, const Vertex *a,
                                const Vertex *b) {
  Diagnostic *error = plan_error(plan, vertex, "its input %s is %s, but its input %s is %s",
                                 vertex_name(plan, a), frame_text(plan, frame_of_outputs(a)),
                                 vertex_name(plan, b), frame_text(plan, frame_of_outputs(b)));
  bool is_fed = false;
  for (size_t i = 0; i < vertex->data_count; i++)
    is_fed |= node_is_placeholder(graph_node(plan->graph, vertex->inputs[i].vertex->id));
  report_hint(plan->graph->context, error, "%s",
              is_fed ? "a tensor inside a loop cannot be fed; feed one that enters or leaves it"
                     : "a value goes into a loop through an Enter, and out through an Exit");
}

static Frame *frame_of_inputs(FlowPlan *plan, const Vertex *vertex) {
  const Vertex *first = NULL;
  for (size_t i = 0; i < vertex->input_count; i++) {
    const Vertex *producer = vertex->inputs[i].vertex;
    if (producer->role == FLOW_NEXT_ITERATION) continue;
    if (!frame_of_outputs(producer)) return NULL; // It has been reported, perhaps as a cycle.
    if (!first) first = producer;
    if (frame_of_outputs(producer) == frame_of_outputs(first)) continue;
    report_mixed_frames(plan, vertex, first, producer);
    return NULL;
  }
  return first ? frame_of_outputs(first) : plan->frames.items[0];
}

// Marks a loop variable as one. Nothing else may take a NextIteration.
static bool check_back_edges(FlowPlan *plan, Vertex *vertex) {
  for (size_t i = 0; i < vertex->input_count; i++) {
    const Vertex *producer = vertex->inputs[i].vertex;
    if (producer->role != FLOW_NEXT_ITERATION) continue;
    if (vertex->role != FLOW_MERGE || vertex->data_count != 2 || i >= 2 ||
        vertex->inputs[1 - i].vertex->role != FLOW_ENTER) {
      plan_error(plan, vertex,
                 "it takes the NextIteration %s, but is not a Merge of that and an Enter",
                 vertex_name(plan, producer));
      return false;
    }
    vertex->role = FLOW_VARIABLE;
  }
  return true;
}

static void add_enter(FlowPlan *plan, Table *frames, Vertex *enter) {
  Frame *outer = enter->frame;
  Span name = node_attr(plan->graph, graph_node(plan->graph, enter->id), "frame_name").bytes;
  if (outer->depth >= LIMIT_CALL_DEPTH) {
    plan_error(plan, enter, "loops nest more than %d deep", LIMIT_CALL_DEPTH);
    return;
  }
  Buffer key = {.arena = plan->arena};
  wire_append_varint(&key, outer->index);
  buffer_append(&key, name);
  TableEntry *entry = table_entry(frames, buffer_span(&key));
  if (!entry->value) {
    Frame *frame = entry->value = add_frame(plan, outer, name);
    frame->loop = NEW(plan->arena, Vertex);
    *frame->loop = (Vertex){enter->id, FLOW_LOOP, .frame = outer, .inner = frame};
    vec_push(plan->arena, &outer->members, frame->loop);
  }
  enter->inner = entry->value;
  vec_push(plan->arena, &enter->inner->enters, enter);
}

static void add_to_frame(FlowPlan *plan, Table *frames, Vertex *vertex, Frame *frame) {
  FlowRole role = vertex->role;
  if (!frame->parent && (role == FLOW_EXIT || role == FLOW_NEXT_ITERATION)) {
    plan_error(plan, vertex, "it is part of a loop, but no Enter leads to it");
    return;
  }
  if (role == FLOW_EXIT) {
    vertex->frame = frame->parent;
    vertex->inner = frame;
    vec_push(plan->arena, &frame->exits, vertex);
    return;
  }
  vertex->frame = frame;
  vec_push(plan->arena, &frame->members, vertex);
  if (role == FLOW_ENTER) add_enter(plan, frames, vertex);
  if (role == FLOW_VARIABLE) vec_push(plan->arena, &frame->variables, vertex);
  if (role != FLOW_LOOP_CONDITION || !frame->parent) return;
  if (frame->condition)
    plan_error(plan, vertex, "it is a second LoopCond %s, after %s", frame_text(plan, frame),
               vertex_name(plan, frame->condition));
  frame->condition = vertex;
}

static void check_variables(FlowPlan *plan, const Frame *frame) {
  for (size_t i = 0; i < frame->variables.count; i++) {
    const Vertex *variable = frame->variables.items[i];
    const Vertex *first = variable->inputs[0].vertex, *second = variable->inputs[1].vertex;
    if (frame_of_outputs(first) != frame_of_outputs(second))
      report_mixed_frames(plan, variable, first, second);
  }
}

static void check_result(FlowPlan *plan, const Vertex *result) {
  const Frame *frame = frame_of_outputs(result);
  if (!frame->parent) return;
  Context *context = plan->graph->context;
  Diagnostic *error =
      node_error(plan->graph, graph_node(plan->graph, result->id),
                 "node %s cannot be a result: it is %s, and has a value for each iteration",
                 vertex_name(plan, result), frame_text(plan, frame));
  report_hint(context, error, "fetch one of the loop's Exit nodes, or a node after them");
  plan->has_failed = true;
}

void find_frames(FlowPlan *plan, Schedule schedule) {
  Table frames = {plan->arena};
  add_frame(plan, NULL, (Span){0});
  for (size_t i = 0; i < schedule.count; i++) {
    Vertex *vertex = &plan->vertices[schedule.items[i]];
    Frame *frame = check_back_edges(plan, vertex) ? frame_of_inputs(plan, vertex) : NULL;
    if (frame) add_to_frame(plan, &frames, vertex, frame);
    else plan->has_failed = true;
  }
  if (plan->has_failed) return;
  for (size_t i = 0; i < plan->result_count; i++) check_result(plan, plan->results[i].vertex);
  for (size_t i = 0; i < plan->frames.count && !plan->has_failed; i++) {
    Frame *frame = plan->frames.items[i];
    check_variables(plan, frame);
    if (!frame->variables.count)
      frame->condition = NULL; // With one iteration, it is any predicate.
    if (frame->variables.count && !frame->condition)
      plan_error(plan, frame->variables.items[0], "there is no LoopCond %s",
                 frame_text(plan, frame));
  }
}
