// Lowers a frame as an HLO loop. Its block is lowered three times: with neither side of the
// LoopCond, for the condition; with the true side, for the body; and after the loop with the false
// side, for the Exit nodes. So the nodes before the LoopCond run once more than the body, as they
// do in TensorFlow, and what they write to a resource counts.
#include "tf2xla/rule/loop.h"

#include "tf2xla/flow/run.h"

// The state is each variable that the body may change, with its value_index if that is used; and
// then the resources. Invariants are used from outside, so constants among them stay constant.
typedef struct {
  Run *run;
  const Frame *frame;
  Datums start;
  Datums resources; // Themselves, where `start` has copies.
  Lowering *op;
} FrameLoop;

static Output entering(const Vertex *variable) {
  return variable->inputs[1 - back_edge_index(variable)];
}

static bool is_carried(const Vertex *variable, Datum initial) {
  return !holds_resource(initial) && !variable->is_invariant;
}

static void find_start(Lowering *op, FrameLoop *loop) {
  const Frame *frame = loop->frame;
  DatumVec start = {0}, entered = {0};
  for (size_t i = 0; i < frame->variables.count; i++) {
    const Vertex *variable = frame->variables.items[i];
    Datum initial = needed_datum(op, loop->run, entering(variable));
    if (is_carried(variable, initial)) vec_push(op->arena, &start, initial);
    if (variable->is_index_used)
      vec_push(op->arena, &start,
               (Datum){scalar(op->builder, TYPE_S32, !back_edge_index(variable))});
  }
  for (size_t i = 0; i < frame->enters.count; i++) {
    Datum datum = needed_datum(op, loop->run, (Output){frame->enters.items[i]});
    if (datum.store && !(datum.store->flags & STORE_READ_ONLY))
      vec_push(op->arena, &entered, datum);
  }
  loop->resources = datums_resources(op->arena, (Datums){entered.items, entered.count});
  for (size_t i = 0; i < loop->resources.count; i++)
    vec_push(op->arena, &start, loop->resources.items[i]);
  loop->start = datums_copy(op->arena, (Datums){start.items, start.count});
}

static void forget_results(const FrameLoop *loop) {
  const Frame *frame = loop->frame;
  for (size_t i = 0; i < frame->members.count; i++) {
    const Vertex *member = frame->members.items[i];
    if (member->role != FLOW_LOOP) *result_of(loop->run, member) = (NodeResult){0};
    else
      for (size_t k = 0; k < member->inner->exits.count; k++)
        *result_of(loop->run, member->inner->exits.items[k]) = (NodeResult){0};
  }
}

static void lower_pass(Lowering *op, const FrameLoop *loop, Datums state, int64_t side) {
  const Frame *frame = loop->frame;
  forget_results(loop);
  size_t at = 0;
  for (size_t i = 0; i < frame->variables.count; i++) {
    const Vertex *variable = frame->variables.items[i];
    Datum datum = needed_datum(op, loop->run, entering(variable));
    if (is_carried(variable, datum)) datum = state.items[at++];
    Value index = variable->is_index_used ? state.items[at++].tensor : NULL;
    set_merge_result(loop->run, variable, datum, index);
  }
  restore_resources(loop->resources, (Datums){state.items + at, loop->resources.count});
  loop->run->frames[frame->index].side = side;
  run_inner_block(op, loop->run, &frame->block);
}

// The value of a node that the loop cannot go on without.
static Datum certain_datum(Lowering *op, const Run *run, const Vertex *vertex) {
  GuardState state = guard_state(run, vertex->guard);
  const char *name = state.is_false || state.open ? vertex_name(run->plan, vertex) : NULL;
  require(op, !state.is_false, "the loop's node %s is in a branch that is never taken", name);
  require(op, !state.open, "the loop's node %s has a value only when %s", name,
          guard_text(run, state.open));
  return needed_datum(op, run,
                      vertex->role == FLOW_EXIT ? vertex->inputs[0] : (Output){(Vertex *)vertex});
}

static Datums next_state(Lowering *op, const FrameLoop *loop) {
  const Frame *frame = loop->frame;
  DatumVec next = {0};
  for (size_t i = 0; i < frame->variables.count; i++) {
    const Vertex *variable = frame->variables.items[i];
    size_t back_edge = back_edge_index(variable);
    Datum before = needed_datum(op, loop->run, (Output){(Vertex *)variable});
    Datum after = certain_datum(op, loop->run, variable->inputs[back_edge].vertex);
    check_loop_variable(op, vertex_name(loop->run->plan, variable), before, after);
    if (is_carried(variable, before)) vec_push(op->arena, &next, after);
    if (variable->is_index_used)
      vec_push(op->arena, &next, (Datum){scalar_int(op->builder, TYPE_S32, (int64_t)back_edge)});
  }
  for (size_t i = 0; i < loop->resources.count; i++)
    vec_push(op->arena, &next, loop->resources.items[i]);
  return (Datums){next.items, next.count};
}

static Value lower_condition(void *self, Datums state) {
  const FrameLoop *loop = self;
  bool *was_lowered = &loop->run->frames[loop->frame->index].was_lowered;
  spend_node_budget(loop->op, was_lowered, loop->frame->members.count, "loops");
  lower_pass(loop->op, loop, state, SIDE_NEITHER);
  return certain_datum(loop->op, loop->run, loop->frame->condition).tensor;
}

static Datums lower_body(void *self, Datums state) {
  const FrameLoop *loop = self;
  lower_pass(loop->op, loop, state, 1);
  return next_state(loop->op, loop);
}

static void lower_frame(Lowering *op, void *state) {
  FrameLoop *loop = state;
  const Frame *frame = loop->frame;
  find_start(op, loop);
  loop->op = op;
  Datums last = frame->variables.count
                    ? lower_loop(op, loop->start, (LoopParts){lower_condition, lower_body, loop})
                    : datums_copy(op->arena, loop->start);
  lower_pass(op, loop, last, 0);
  for (size_t i = 0; i < frame->exits.count; i++) {
    certain_datum(op, loop->run, frame->exits.items[i]);
    if (!walk_node(loop->run->walk, frame->exits.items[i]->id, &loop->run->scratch))
      builder_abandon(op->builder);
  }
}

bool run_loop(Run *run, const Frame *frame) {
  FrameLoop loop = {run, frame};
  const Vertex *named_after = frame->condition ? frame->condition : frame->loop;
  if (walk_try(run->walk, named_after->id, lower_frame, &loop)) return true;
  if (loop.resources.count) // They may hold values of a body that is gone.
    restore_resources(
        loop.resources,
        (Datums){loop.start.items + loop.start.count - loop.resources.count, loop.resources.count});
  if (!run->frames[frame->index].was_lowered) scan_block(run, &frame->block);
  return false;
}
