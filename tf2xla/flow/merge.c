// A Merge that does not simply end one fork: its inputs lie under different predicates, or
// constants leave some of them dead. Those that may have a value were exported, and a select picks
// among them.
#include "base/limits.h"
#include "tf2xla/flow/run.h"
#include "tf2xla/rule/form.h"

// An input that may have a value, and the parts of its guard on which that depends.
typedef struct {
  size_t index;
  Vec(const Guard *) open;
} Candidate;

typedef struct {
  Run *run;
  const Vertex *merge;
  Vec(Candidate) candidates;
} LooseMerge;

static void consider_input(Lowering *op, LooseMerge *work, size_t index) {
  const Run *run = work->run;
  const Guard *guard = work->merge->inputs[index].guard;
  if (guard_state(run, guard).is_false) return;
  Candidate candidate = {index};
  for (; guard->fork; guard = guard->fork->parent) {
    const Predicate *predicate = guard->fork->predicate;
    int64_t side = known_side(run, predicate);
    if (side == SIDE_MISSING) builder_abandon(op->builder);
    if (side == SIDE_AT_RUN_TIME && !guard_find(work->merge->guard, predicate))
      vec_push(op->arena, &candidate.open, guard);
  }
  require(op, work->candidates.count < LIMIT_MERGE_INPUTS,
          "more than %d of its inputs, on different predicates, may have a value",
          LIMIT_MERGE_INPUTS);
  vec_push(op->arena, &work->candidates, candidate);
}

static bool exclude_each_other(const Candidate *a, const Candidate *b) {
  for (size_t i = 0; i < a->open.count; i++)
    for (size_t k = 0; k < b->open.count; k++)
      if (a->open.items[i]->fork->predicate == b->open.items[k]->fork->predicate &&
          a->open.items[i]->side != b->open.items[k]->side)
        return true;
  return false;
}

// Exactly one has a value if no two can, and their shares of all the possibilities add up to one.
static void check_candidates(Lowering *op, const LooseMerge *work) {
  const Candidate *candidates = work->candidates.items;
  const Output *inputs = work->merge->inputs;
  require(op, work->candidates.count, "all its inputs are in branches that are never taken");
  double total = 0;
  for (size_t i = 0; i < work->candidates.count; i++) {
    double share = 1;
    for (size_t k = 0; k < candidates[i].open.count; k++)
      share /= (double)candidates[i].open.items[k]->fork->predicate->side_count;
    total += share;
    for (size_t k = 0; k < i; k++) {
      if (exclude_each_other(&candidates[k], &candidates[i])) continue;
      op->builder->hint = "a tensor inside a branch cannot be fed, as it would always have a value";
      refuse(op, "its inputs %s and %s can both have a value, and TensorFlow takes either",
             vertex_name(work->run->plan, inputs[candidates[k].index].vertex),
             vertex_name(work->run->plan, inputs[candidates[i].index].vertex));
    }
  }
  require(op, total > 1 - 1e-12,
          "for some values of the predicates, none of its inputs has a value");
}

static Value has_value(Lowering *op, const Run *run, const Candidate *candidate) {
  Value all = NULL;
  for (size_t i = 0; i < candidate->open.count; i++) {
    const Guard *part = candidate->open.items[i];
    const Predicate *predicate = part->fork->predicate;
    Value side = needed_datum(op, run, predicate->origin).tensor;
    if (predicate->is_index) // Any index out of range is large, once it is unsigned.
      side = minimum(convert(side, TYPE_U32),
                     scalar_int(op->builder, TYPE_U32, (int64_t)predicate->side_count - 1));
    Value holds = equal(side, scalar_like(side, (double)part->side));
    all = all ? bit_and(all, holds) : holds;
  }
  return all;
}

static Datum choose_datum(Lowering *op, Value predicate, Datum on_true, Datum on_false) {
  Form form = form_of(op->arena, on_true);
  form_join(op->arena, &form, form_of(op->arena, on_false));
  datum_conform(op->builder, &on_true, form);
  datum_conform(op->builder, &on_false, form);
  Values a = datums_values(op->arena, (Datums){&on_true, 1}),
         b = datums_values(op->arena, (Datums){&on_false, 1});
  Value *chosen = NEW_ARRAY(op->arena, Value, a.count);
  for (size_t i = 0; i < a.count; i++) chosen[i] = choose(predicate, a.items[i], b.items[i]);
  datums_assign((Datums){&on_true, 1}, (Values){chosen, a.count});
  return on_true;
}

static void lower_loose_merge(Lowering *op, void *state) {
  LooseMerge *work = state;
  const Vertex *merge = work->merge;
  for (size_t i = 0; i < merge->data_count; i++) consider_input(op, work, i);
  check_candidates(op, work);
  size_t first = work->candidates.items[0].index;
  Datum chosen = needed_datum(op, work->run, merge->inputs[first]);
  Value index = scalar_int(op->builder, TYPE_S32, (int64_t)first);
  for (size_t i = 1; i < work->candidates.count; i++) {
    const Candidate *candidate = &work->candidates.items[i];
    Datum other = needed_datum(op, work->run, merge->inputs[candidate->index]);
    require(op, chosen.tensor && datums_are_alike(chosen, other),
            "it takes %s and %s on different predicates, which needs tensors of one type and rank",
            datum_text(chosen), datum_text(other));
    Value is_taken = has_value(op, work->run, candidate);
    chosen = choose_datum(op, is_taken, other, chosen);
    index = choose(is_taken, scalar_like(index, (double)candidate->index), index);
  }
  set_merge_result(work->run, merge, chosen, index);
}

bool run_loose_merge(Run *run, const Vertex *merge) {
  return walk_try(run->walk, merge->id, lower_loose_merge, &(LooseMerge){run, merge});
}
