// Lowers a plan's blocks step by step, with the walk that lowers any other graph.
#include "tf2xla/flow/run.h"

#include "tf2xla/walk/blockers.h"

const Datum *find_datum(const Run *run, Output output) {
  const NodeResult *result = result_of(run, output.vertex);
  return result->outputs && (size_t)output.port < result->count ? &result->outputs[output.port]
                                                                : NULL;
}

Datum needed_datum(Lowering *op, const Run *run, Output output) {
  if (!result_of(run, output.vertex)->outputs) builder_abandon(op->builder);
  const Datum *datum = find_datum(run, output);
  require(op, datum, "node %s has no output %d", vertex_name(run->plan, output.vertex),
          output.port);
  return *datum;
}

// An index out of range takes the last side.
int64_t known_side(const Run *run, const Predicate *predicate) {
  const Vertex *origin = predicate->origin.vertex;
  if (origin == origin->frame->condition) return run->frames[origin->frame->index].side;
  if (run->open_sides[predicate->source]) return (int64_t)run->open_sides[predicate->source] - 1;
  const Datum *datum = find_datum(run, predicate->origin);
  Value value = datum ? datum->tensor : NULL;
  if (!value || rank_of(value) || type_of(value) != (predicate->is_index ? TYPE_S32 : TYPE_PRED))
    return SIDE_MISSING;
  const Literal *literal = fold(value, NULL);
  if (!literal) return SIDE_AT_RUN_TIME;
  uint64_t side = (uint64_t)literal_int(literal, 0), last = predicate->side_count - 1;
  return (int64_t)(side < last ? side : last);
}

GuardState guard_state(const Run *run, const Guard *guard) {
  GuardState state = {.is_false = !guard};
  for (; guard && guard->fork; guard = guard->fork->parent) {
    int64_t side = known_side(run, guard->fork->predicate);
    if (side == SIDE_AT_RUN_TIME || side == SIDE_MISSING) state.open = guard;
    else if (side != (int64_t)guard->side) return (GuardState){.is_false = true};
  }
  return state;
}

const char *guard_text(const Run *run, const Guard *part) {
  const Predicate *predicate = part->fork->predicate;
  const char *name = vertex_name(run->plan, predicate->origin.vertex);
  if (predicate->is_index) return arena_format(run->arena, "%s is %zu", name, part->side).data;
  return arena_format(run->arena, "%s is %s", name, part->side ? "true" : "false").data;
}

void set_merge_result(Run *run, const Vertex *merge, Datum datum, Value index) {
  Datum outputs[] = {datum, {index}};
  *result_of(run, merge) = (NodeResult){arena_copy(run->arena, outputs, sizeof outputs), 2};
}

void restore_resources(Datums resources, Datums states) {
  for (size_t i = 0; i < resources.count; i++) *resources.items[i].store = *states.items[i].store;
}

static void scan_vertex(Run *run, const Vertex *vertex) {
  blockers_scan(run->walk->translation, graph_node(run->plan->graph, vertex->id));
}

void scan_block(Run *run, const Block *block) {
  Vec(const Block *) pending = {0};
  vec_push(run->arena, &pending, block);
  while (pending.count) {
    block = vec_pop(&pending);
    for (size_t i = 0; i < block->steps.count; i++) {
      BlockItem step = block->steps.items[i];
      for (size_t k = 0; step.conditional && k < step.conditional->predicate->side_count; k++)
        vec_push(run->arena, &pending, &step.conditional->sides[k]);
      if (step.conditional) continue;
      if (step.vertex->role != FLOW_LOOP) scan_vertex(run, step.vertex);
      else vec_push(run->arena, &pending, &step.vertex->inner->block);
    }
  }
}

static bool run_step(Run *run, BlockItem step) {
  if (step.conditional) return run_conditional(run, step.conditional);
  const Vertex *vertex = step.vertex;
  if (vertex->role == FLOW_LOOP) return run_loop(run, vertex->inner);
  if (result_of(run, vertex)->outputs) return true; // A feed, an argument or a loop variable.
  if (vertex->role == FLOW_MERGE && vertex->data_count > 1) return run_loose_merge(run, vertex);
  return walk_node(run->walk, vertex->id, &run->scratch);
}

bool run_block(Run *run, const Block *block) {
  bool is_sound = true;
  for (size_t i = 0; i < block->steps.count; i++) is_sound &= run_step(run, block->steps.items[i]);
  return is_sound;
}

// A side of a LoopCond is part of its loop, and no branch inside it.
static bool is_loop_side(const Block *block) {
  const Vertex *origin = block->owner ? block->owner->predicate->origin.vertex : NULL;
  return origin && origin == origin->frame->condition;
}

// A constant predicate opens no computation, so the builder's own limit does not see its depth.
void run_inner_block(Lowering *op, Run *run, const Block *block) {
  int levels = !is_loop_side(block);
  check_nesting(op->builder, op->translation->block_depth + levels);
  op->translation->block_depth += levels;
  bool is_sound = run_block(run, block);
  op->translation->block_depth -= levels;
  if (!is_sound) builder_abandon(op->builder);
}

typedef struct {
  Run *run;
  Output output;
} ResultCheck;

// TensorFlow stops a run whose fetch is dead. A module cannot stop, as it cannot for an Assert.
static void check_result(Lowering *op, void *state) {
  const ResultCheck *check = state;
  const Run *run = check->run;
  GuardState guard = guard_state(run, check->output.guard);
  require(op, !guard.is_false, "it is a result, but is in a branch that is never taken");
  if (!guard.open) return;
  const char *condition = guard_text(run, guard.open);
  require(op, !op->translation->caller, "it is a function's result, but has a value only when %s",
          condition);
  Context *context = op->graph->context;
  Diagnostic *warning = report_warning(
      context, graph_locate(op->graph, op->node->name.data),
      "node %s is fetched, but has a value only when %s; otherwise that result means nothing",
      quoted(context, op->node->name), condition);
  report_hint(context, warning, "fetch the Merge node that follows it, if there is one");
}

bool flow_run(Walk *walk, const FlowPlan *plan) {
  if (plan->has_failed) return false;
  Arena *arena = walk->translation->arena;
  Run run = {walk, plan, arena, NEW_ARRAY(arena, FrameState, plan->frames.count),
             NEW_ARRAY(arena, size_t, table_count(&plan->sources))};
  if (!run_block(&run, &plan->frames.items[0]->block)) return false;
  bool is_sound = true;
  for (size_t i = 0; i < plan->result_count; i++) {
    ResultCheck check = {&run, plan->results[i]};
    is_sound &= walk_try(walk, check.output.vertex->id, check_result, &check);
  }
  return is_sound;
}
