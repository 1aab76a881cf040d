// Finds the guard of each member of a frame: a node runs when all its inputs have values, and a
// Merge when any has. A loop's body is just the true side of its LoopCond.
#include "base/limits.h"
#include "tf2xla/flow/plan.h"

#define KEY(array) ((Span){(const char *)(array), sizeof(array)})

enum { UNSEEN, OPEN, DONE };
enum { MOST_STEPS_BACK = 4 * LIMIT_CALL_DEPTH };

const Guard *guard_find(const Guard *guard, const Predicate *predicate) {
  for (; guard->fork; guard = guard->fork->parent)
    if (guard->fork->predicate == predicate) return guard;
  return NULL;
}

static Fork *find_fork(FlowPlan *plan, Guard *parent, const Predicate *predicate) {
  const void *key[] = {parent, predicate};
  TableEntry *entry = table_entry(&plan->forks, KEY(key));
  if (entry->value) return entry->value;
  Fork *fork = entry->value = NEW(plan->arena, Fork);
  *fork = (Fork){parent, predicate, NEW_ARRAY(plan->arena, Guard, predicate->side_count)};
  for (size_t side = 0; side < predicate->side_count; side++)
    fork->sides[side] = (Guard){fork, side, parent->depth + 1};
  return fork;
}

static Guard *guard_with(FlowPlan *plan, Guard *guard, const Predicate *predicate, size_t side) {
  if (!guard) return NULL;
  const Guard *known = guard_find(guard, predicate);
  if (known) return known->side == side ? guard : NULL;
  if (guard->depth < LIMIT_CALL_DEPTH) return &find_fork(plan, guard, predicate)->sides[side];
  if (!plan->has_failed)
    plan_error(plan, predicate->first_switch, "branches nest more than %d deep", LIMIT_CALL_DEPTH);
  return NULL;
}

static bool is_within(const Guard *inner, const Guard *outer) {
  while (inner->depth > outer->depth) inner = inner->fork->parent;
  return inner == outer;
}

// The guard that holds when both do. It recurses once for each part of `b`.
static Guard *guard_and(FlowPlan *plan, Guard *a, Guard *b) {
  if (!a || !b) return NULL;
  if (is_within(a, b)) return a;
  if (is_within(b, a)) return b;
  return guard_with(plan, guard_and(plan, a, b->fork->parent), b->fork->predicate, b->side);
}

// The parts of `a` that `b` has too.
static Guard *guard_common(FlowPlan *plan, Guard *a, const Guard *b) {
  if (is_within(b, a)) return a;
  Guard *common = guard_common(plan, a->fork->parent, b);
  const Guard *other = guard_find(b, a->fork->predicate);
  if (!other || other->side != a->side) return common;
  return guard_with(plan, common, a->fork->predicate, a->side);
}

Guard *output_guard(FlowPlan *plan, Output output) {
  const Vertex *vertex = output.vertex;
  if (vertex->role == FLOW_ENTER) return &vertex->inner->guard;
  if (vertex->role == FLOW_EXIT) return vertex->inner->loop->guard;
  if (!vertex->predicate || (size_t)output.port >= vertex->predicate->side_count)
    return vertex->guard;
  return guard_with(plan, vertex->guard, vertex->predicate, (size_t)output.port);
}

// The side of its frame's LoopCond that a guard is on, or NULL.
static const Guard *loop_side(const Frame *frame, const Guard *guard) {
  for (; guard && guard->fork; guard = guard->fork->parent)
    if (guard->fork->predicate->origin.vertex == frame->condition) return guard;
  return NULL;
}

// The LoopCond goes first, so that a body is not split up by the branches in it.
static Guard *guard_of_inputs(FlowPlan *plan, Frame *frame, const Vertex *vertex) {
  Guard *guard = &frame->guard;
  for (size_t i = 0; i < vertex->input_count; i++) {
    Guard *other = output_guard(plan, vertex->inputs[i]);
    bool goes_first = frame->condition && !loop_side(frame, guard) && loop_side(frame, other);
    guard = goes_first ? guard_and(plan, other, guard) : guard_and(plan, guard, other);
  }
  return guard;
}

static bool same_output(Output a, Output b) { return a.vertex == b.vertex && a.port == b.port; }

static Output origin_of(Output output) {
  const Vertex *vertex = output.vertex;
  size_t position = vertex->role == FLOW_SWITCH ? 0 : (size_t)output.port;
  bool passes_on = vertex->origins && position < vertex->data_count;
  return passes_on && vertex->role != FLOW_ENTER ? vertex->origins[position] : output;
}

static void note_origins(FlowPlan *plan, Vertex *vertex) {
  vertex->origins = NEW_ARRAY(plan->arena, Output, vertex->data_count);
  for (size_t i = 0; i < vertex->data_count; i++) vertex->origins[i] = origin_of(vertex->inputs[i]);
}

// One tensor may enter a loop several times, as it does a gradient's. The outer frames have no
// origins yet, so the way back is followed here.
static Output before_entering(Output output) {
  for (int step = 0; step < MOST_STEPS_BACK; step++) {
    const Vertex *vertex = output.vertex;
    bool is_identity = vertex->role == FLOW_IDENTITY && vertex->data_count == 1;
    if (!is_identity && vertex->role != FLOW_ENTER && vertex->role != FLOW_SWITCH) break;
    output = vertex->inputs[0];
  }
  return output;
}

static const Predicate *find_predicate(FlowPlan *plan, const Vertex *vertex) {
  const Node *node = graph_node(plan->graph, vertex->id);
  bool is_index = node_is(node, "_SwitchN");
  int64_t side_count = is_index ? node_attr(plan->graph, node, "num_outs").integer : 2;
  if (side_count < 1 || side_count > LIMIT_SWITCH_OUTPUTS) {
    plan_error(plan, vertex, "its num_outs should be from 1 to %d", LIMIT_SWITCH_OUTPUTS);
    return NULL;
  }
  Predicate predicate = {vertex->origins[1], vertex, (size_t)side_count, is_index};
  Output source = before_entering(predicate.origin);
  int64_t source_key[] = {source.vertex->id, source.port, side_count, is_index};
  TableEntry *first = table_entry(&plan->sources, KEY(source_key));
  predicate.source =
      first->value ? ((Predicate *)first->value)->source : table_count(&plan->sources) - 1;
  size_t key[] = {vertex->frame->index, predicate.source};
  TableEntry *entry = table_entry(&plan->predicates, KEY(key));
  if (!entry->value) entry->value = arena_copy(plan->arena, &predicate, sizeof predicate);
  if (!first->value) first->value = entry->value;
  return entry->value;
}

// The fork of which each side gives the Merge one input, or NULL.
static Fork *fork_merged(FlowPlan *plan, const Vertex *merge) {
  const Guard *first = merge->inputs[0].guard;
  Fork *fork = first ? first->fork : NULL;
  if (!fork || fork->predicate->side_count != merge->data_count) return NULL;
  bool *is_given = NEW_ARRAY(plan->arena, bool, merge->data_count);
  for (size_t i = 0; i < merge->data_count; i++) {
    const Guard *guard = merge->inputs[i].guard;
    if (!guard || guard->fork != fork || is_given[guard->side]) return NULL;
    is_given[guard->side] = true;
  }
  return fork;
}

static void guard_merge(FlowPlan *plan, Vertex *merge) {
  Output origin = origin_of(merge->inputs[0]);
  bool has_one_origin = true, is_on_loop_side = false;
  for (size_t i = 0; i < merge->data_count; i++) {
    Guard *guard = merge->inputs[i].guard = output_guard(plan, merge->inputs[i]);
    has_one_origin &= same_output(origin, origin_of(merge->inputs[i]));
    is_on_loop_side |= loop_side(merge->frame, guard) != NULL;
    if (guard) merge->guard = merge->guard ? guard_common(plan, merge->guard, guard) : guard;
  }
  if (is_on_loop_side && !loop_side(merge->frame, merge->guard))
    plan_error(plan, merge, "it merges values from different sides of its loop's LoopCond");
  merge->fork = fork_merged(plan, merge);
  if (merge->fork) merge->guard = merge->fork->parent;
  if (!has_one_origin) return;
  merge->origins = NEW_ARRAY(plan->arena, Output, merge->data_count);
  for (size_t i = 0; i < merge->data_count; i++)
    merge->origins[i] = i ? (Output){merge, (int32_t)i} : origin;
}

// What leaves a loop as it entered is the tensor that entered.
static void guard_loop(FlowPlan *plan, Vertex *loop) {
  const Frame *inner = loop->inner;
  loop->guard = &loop->frame->guard;
  for (size_t i = 0; i < inner->enters.count; i++)
    loop->guard = guard_and(plan, loop->guard, inner->enters.items[i]->guard);
  for (size_t i = 0; i < inner->exits.count; i++) {
    Vertex *exit = inner->exits.items[i];
    Output last = origin_of(exit->inputs[0]);
    if (!last.vertex->is_invariant || last.port != 0) continue;
    exit->origins = last.vertex->inputs[1 - back_edge_index(last.vertex)].vertex->origins;
  }
}

static void guard_vertex(FlowPlan *plan, Vertex *vertex) {
  FlowRole role = vertex->role;
  if (role == FLOW_IDENTITY || role == FLOW_SWITCH || role == FLOW_ENTER)
    note_origins(plan, vertex);
  if (role == FLOW_SWITCH) vertex->predicate = find_predicate(plan, vertex);
  if (role == FLOW_MERGE) guard_merge(plan, vertex);
  else if (role == FLOW_LOOP) guard_loop(plan, vertex);
  else if (role == FLOW_TRIGGER || role == FLOW_VARIABLE) vertex->guard = &vertex->frame->guard;
  else vertex->guard = guard_of_inputs(plan, vertex->frame, vertex);
}

typedef struct {
  Vertex *vertex;
  size_t next;
} Visit;

// Depth first, since an Exit may be scheduled before one of its loop's Enter nodes.
static void guard_members(FlowPlan *plan, const Frame *frame) {
  Vec(Visit) path = {0};
  for (size_t i = 0; i < frame->members.count; i++) {
    if (frame->members.items[i]->visit == UNSEEN)
      vec_push(plan->arena, &path, (Visit){frame->members.items[i]});
    while (path.count) {
      Visit *visit = &vec_last(&path);
      visit->vertex->visit = OPEN;
      if (visit->next == dependency_count(visit->vertex)) {
        guard_vertex(plan, visit->vertex);
        vec_pop(&path).vertex->visit = DONE;
        continue;
      }
      Vertex *needed = dependency(visit->vertex, visit->next++);
      if (needed && needed->visit == UNSEEN) vec_push(plan->arena, &path, (Visit){needed});
      else if (needed && needed->visit == OPEN && !plan->has_failed)
        plan_error(plan, visit->vertex, "a loop takes one of its own results through it");
    }
  }
}

void find_guards(FlowPlan *plan, Frame *frame) {
  guard_members(plan, frame);
  for (size_t i = 0; i < frame->variables.count; i++) {
    Vertex *variable = frame->variables.items[i];
    const Vertex *next = variable->inputs[back_edge_index(variable)].vertex;
    variable->is_invariant = same_output(origin_of(next->inputs[0]), (Output){variable, 0});
  }
  for (size_t i = 0; i < frame->exits.count && !plan->has_failed; i++) {
    Vertex *exit = frame->exits.items[i];
    exit->guard = guard_of_inputs(plan, frame, exit);
    const Guard *side = loop_side(frame, exit->guard);
    if (frame->condition && (!side || side->side != 0))
      plan_error(plan, exit, "it is an Exit, but does not follow the false side of the LoopCond %s",
                 vertex_name(plan, frame->condition));
  }
}
