// Gives each loop the least state that it needs, as a flat tuple. Variables that nothing reads go,
// as do those that repeat another; constants are put inside; and what does not change is read from
// before the loop. A loop that runs once, or never, is no loop.
#include "hlo/passes/control_flow.h"
#include "hlo/passes/passes.h"

static Value flatten_state(Rewriter *rewriter, const HloInstruction *old, Value start) {
  Builder *builder = rewriter->builder;
  Loop *loop = loop_open(builder, leaves_of(start));
  Value result = NULL;
  for (int part = WHILE_CONDITION; part >= WHILE_BODY; part--) {
    const Value *leaves = loop_states(loop).items;
    Value state = from_leaves(builder, old->shape, &leaves);
    result =
        inline_computation(builder, rewrite_callee(rewriter, old->callees[part]), VALUES(state));
    if (part == WHILE_CONDITION) loop_while(loop, result);
  }
  const Value *last = loop_close(loop, leaves_of(result)).items;
  return from_leaves(builder, old->shape, &last);
}

typedef struct {
  const OpenLoop *loop;
  bool *is_needed; // By variable: the loop itself reads it, on the way to something that matters.
  bool *is_seen;   // By the body's instructions.
  Vec(const HloInstruction *) pending;
} Needs;

static void need_instruction(Needs *needs, const HloInstruction *inner) {
  if (needs->is_seen[inner->index]) return;
  needs->is_seen[inner->index] = true;
  vec_push(needs->loop->rewriter->scratch, &needs->pending, inner);
}

static void need_read(Needs *needs, const HloInstruction *inner) {
  int64_t variable = hlo_variable_read(inner);
  if (variable < 0) return;
  needs->is_needed[variable] = true;
  need_instruction(needs, instruction_of(next_value(needs->loop, (size_t)variable)));
}

// `is_result` tells which variables must have their last values.
static bool *find_needed(const OpenLoop *loop, const bool *is_result) {
  Arena *scratch = loop->rewriter->scratch;
  Needs needs = {loop, NEW_ARRAY(scratch, bool, loop->count),
                 NEW_ARRAY(scratch, bool, loop->body->instructions.count)};
  for (size_t i = 0; i < loop->condition->instructions.count; i++)
    need_read(&needs, loop->condition->instructions.items[i]);
  for (size_t i = 0; i < loop->body->instructions.count; i++) {
    const HloInstruction *inner = loop->body->instructions.items[i];
    if (hlo_has_effect(inner) || hlo_control_predecessors(inner).count)
      need_instruction(&needs, inner);
  }
  for (size_t i = 0; i < loop->count; i++)
    if (is_result[i]) need_instruction(&needs, instruction_of(next_value(loop, i)));
  while (needs.pending.count) {
    const HloInstruction *inner = vec_pop(&needs.pending);
    need_read(&needs, inner);
    for (size_t i = 0; i < inner->operand_count; i++) need_instruction(&needs, inner->operands[i]);
    HloInstructions before = hlo_control_predecessors(inner);
    for (size_t i = 0; i < before.count; i++) need_instruction(&needs, before.items[i]);
  }
  return needs.is_needed;
}

// The first variable that was given the same key.
static size_t first_with(Table *table, const LoopPlan *plan, size_t variable, Ints key) {
  TableEntry *entry =
      table_entry(table, (Span){(const char *)key.items, key.count * sizeof(int64_t)});
  if (!entry->value) entry->value = &plan->same_as[variable];
  return (size_t)((size_t *)entry->value - plan->same_as);
}

// Variables are equal if they start equal, and then count alike, never change or get the same
// value.
static size_t first_equal(const OpenLoop *loop, const LoopPlan *plan, Table *table,
                          size_t variable) {
  Value initial = initial_value(loop, variable);
  HloCounter counter;
  if (plan->keeps_initial[variable])
    return first_with(table, plan, variable, INTS((intptr_t)initial));
  if (hlo_find_counter(&loop->loop, variable, &counter))
    return first_with(table, plan, variable, INTS(type_of(initial), counter.start, counter.step));
  return first_with(table, plan, variable,
                    INTS((intptr_t)initial, (intptr_t)next_value(loop, variable)));
}

static Value before_reshape(Value value) {
  return is_plain(value, HLO_RESHAPE) ? operand_of(value, 0) : value;
}

// A variable that the loop only writes, with what it also writes to another, is that one
// afterwards: so a recurrence's last output is its last state. Returns for each variable that
// other, or itself.
static size_t *find_duplicate_outputs(const OpenLoop *loop, const LoopPlan *plan,
                                      const bool *is_needed) {
  size_t *original = NEW_ARRAY(loop->rewriter->scratch, size_t, loop->count);
  Table table = {.arena = loop->rewriter->scratch};
  bool runs = hlo_trip_count(&loop->loop) > 0;
  for (int unneeded = 0; unneeded < 2; unneeded++) {
    for (size_t i = 0; i < loop->count; i++) {
      if (is_needed[i] == unneeded) continue;
      Ints key = INTS((intptr_t)before_reshape(next_value(loop, i)));
      size_t first = runs && !plan->keeps_initial[i] ? first_with(&table, plan, i, key) : i;
      original[i] = unneeded ? first : i;
    }
  }
  return original;
}

static void need_operands(const HloInstruction *user, const bool *only, bool *is_live) {
  for (size_t i = 0; i < user->operand_count; i++)
    if (!only || only[i]) is_live[user->operands[i]->index] = true;
}

// The variables of a loop whose initial values matter, or NULL for all.
static const bool *find_starts_needed(Rewriter *rewriter, const HloInstruction *old,
                                      const bool *is_result) {
  const HloInstruction *start = old->operands[0];
  if (!is_regular((Value)old) || hlo_only_user(rewrite_users(rewriter), start) != old) return NULL;
  const OpenLoop *loop = open_loop(rewriter, old, (Value)start);
  bool *is_needed = loop ? find_needed(loop, is_result) : NULL;
  for (size_t i = 0; loop && i < loop->count; i++) is_needed[i] |= is_result[i];
  return is_needed;
}

// The state is, for each old loop, which of its results matter. The walk goes backwards, so that a
// value that is only handed from loop to loop goes from all of them at once.
static bool enter(Rewriter *rewriter, const HloComputation *old) {
  size_t count = old->instructions.count;
  bool **results = rewriter->state = NEW_ARRAY(rewriter->scratch, bool *, count);
  const bool **operands_needed = NEW_ARRAY(rewriter->scratch, const bool *, count);
  bool *is_live = NEW_ARRAY(rewriter->scratch, bool, count);
  is_live[old->root->index] = true;
  for (size_t i = count; i-- > 0;) {
    const HloInstruction *user = old->instructions.items[i];
    if (is_loop(user)) results[i] = find_elements_read(rewriter, user, is_live);
    if (!is_live[i] && !hlo_has_effect(user) && is_regular((Value)user)) continue;
    is_live[i] = true;
    if (is_loop(user))
      operands_needed[user->operands[0]->index] = find_starts_needed(rewriter, user, results[i]);
    need_operands(user, operands_needed[i], is_live);
  }
  return true;
}

static Value trim_state(const OpenLoop *loop) {
  Rewriter *rewriter = loop->rewriter;
  LoopPlan plan = loop_plan(loop);
  bool *is_result = ((bool **)rewriter->state)[loop->old->index], is_changed = false;
  for (size_t i = 0; i < loop->count; i++) {
    bool is_reset = is_same(next_value(loop, i), plan.initial[i]);
    plan.keeps_initial[i] |= is_reset;
    is_changed |=
        is_reset || (plan.keeps_initial[i] && (is_result[i] || is_remade_inside(plan.initial[i])));
    is_result[i] &= !plan.keeps_initial[i];
  }
  const bool *is_needed = find_needed(loop, is_result);
  Table equals = {.arena = rewriter->scratch};
  for (size_t i = 0; i < loop->count; i++) {
    bool is_dead = !is_needed[i] && !is_result[i];
    plan.keeps_initial[i] |= is_dead;
    if (!is_dead) plan.same_as[i] = first_equal(loop, &plan, &equals, i);
    is_changed |= is_dead || plan.same_as[i] != i;
  }
  // One thing at a time: the variable that another duplicates must stay as it is.
  const size_t *original = is_changed ? NULL : find_duplicate_outputs(loop, &plan, is_needed);
  for (size_t i = 0; original && i < loop->count; i++)
    if (original[i] != i) is_changed = plan.keeps_initial[i] = true;
  if (!is_changed) return NULL;
  Value *last = rebuild_loop(loop, &plan);
  for (size_t i = 0; original && i < loop->count; i++)
    if (original[i] != i) last[i] = reshape(last[original[i]], dims_of(last[i]));
  return tuple(rewriter->builder, (Values){last, loop->count});
}

static Value simplify_loop(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  Value start = operands.items[0];
  if (!rewrite_may_copy_callees(rewriter, old) || !can_rebuild_callees(old)) return NULL;
  const OpenLoop *loop = open_loop(rewriter, old, start);
  if (!loop) return flatten_state(rewriter, old, start);
  int64_t iterations = loop->condition->has_effect ? -1 : hlo_trip_count(&loop->loop);
  if (iterations == 0) return start;
  if (iterations == 1) return inline_computation(rewriter->builder, loop->body, operands);
  return trim_state(loop);
}

const Pass loops_pass = {"loops", "loops trimmed", is_loop, .enter = enter,
                         .rewrite = simplify_loop};
