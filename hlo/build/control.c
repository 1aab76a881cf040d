// Loops and branches. Each part is a capturing scope, whose tuple parameter gets its shape only at
// the end, when it is known which captures are alive.
#include "hlo/build/control.h"

#include "hlo/build/constant.h"
#include "hlo/build/elementwise.h"
#include "hlo/build/scope.h"

// The outer values that make up a tuple parameter.
typedef struct {
  ValueVec values;
  Table elements; // From a captured value to the first element that stands for it.
} Carried;

struct Loop {
  Scope *condition, *body;
  ValueVec initial;
  Value *state;     // In the part being built.
  bool has_counter; // As the last variable.
};

static void set_index(Value element, size_t index) {
  hlo_set_int(&element->instruction, ATTR_INDEX, (int64_t)index);
}

static void carry_live_captures(Carried *carried, const Scope *scope) {
  for (size_t i = 0; i < scope->computation.instructions.count; i++) {
    Value inner = (Value)scope->computation.instructions.items[i];
    if (!inner->alias) continue;
    TableEntry *entry = table_entry(&carried->elements, ADDRESS_KEY(inner->alias));
    if (entry->value) {
      set_index(inner, (size_t)hlo_int(entry->value, ATTR_INDEX));
      continue;
    }
    entry->value = &inner->instruction;
    set_index(inner, carried->values.count);
    vec_push(scope->builder->arena, &carried->values, inner->alias);
  }
}

static void finish_with_parameter(Scope *scope, Value carried, Value root) {
  scope->parameters.items[0]->instruction.shape = shape_of(carried);
  scope_finish(scope, root);
}

static Scope *open_loop_part(Builder *builder, Loop *loop, Span name) {
  Scope *scope = scope_open(builder, SCOPE_CAPTURING, name);
  loop->state = NEW_ARRAY(builder->arena, Value, loop->initial.count);
  for (size_t i = 0; i < loop->initial.count; i++) {
    loop->state[i] = scope_element(scope, shape_of(loop->initial.items[i]));
    set_index(loop->state[i], i);
  }
  return scope;
}

static Loop *open_loop(Builder *builder, Values initial, Value counter) {
  Loop *loop = NEW(builder->arena, Loop);
  for (size_t i = 0; i < initial.count; i++)
    vec_push(builder->arena, &loop->initial, initial.items[i]);
  if (counter) vec_push(builder->arena, &loop->initial, counter);
  loop->has_counter = counter != NULL;
  loop->condition = open_loop_part(builder, loop, SPAN("condition"));
  return loop;
}

Loop *loop_open(Builder *builder, Values initial) { return open_loop(builder, initial, NULL); }

void loop_while(Loop *loop, Value predicate) {
  loop->condition->predicate = value_here(predicate);
  scope_leave(loop->condition);
  const Value *checked = loop->state;
  loop->body = open_loop_part(builder_of(predicate), loop, SPAN("body"));
  for (size_t i = 0; i < loop->initial.count; i++) loop->state[i]->checked = checked[i];
}

Loop *loop_open_counted(Value count, Values initial) {
  Loop *loop = open_loop(builder_of(count), initial, scalar_like(count, 0));
  loop_while(loop, less(loop_counter(loop), count));
  return loop;
}

Value loop_counter(const Loop *loop) { return loop->state[loop->initial.count - 1]; }
Value loop_state(const Loop *loop, size_t index) { return loop->state[index]; }

Values loop_states(const Loop *loop) {
  return (Values){loop->state, loop->initial.count - loop->has_counter};
}

void loop_cancel(Loop *loop) { scope_leave(loop->body); }

static ValueVec next_state(const Loop *loop, Values next) {
  Builder *builder = loop->body->builder;
  if (next.count + loop->has_counter != loop->initial.count)
    builder_fail(builder, "the loop's body gives %zu values, which is not one for each variable",
                 next.count);
  ValueVec state = {0};
  for (size_t i = 0; i < next.count; i++) {
    if (!shape_equal(shape_of(next.items[i]), shape_of(loop->state[i])))
      builder_fail(builder, "loop variable %zu changes from %s to %s", i,
                   shape_text(loop->state[i]), shape_text(next.items[i]));
    vec_push(builder->arena, &state, value_here(next.items[i]));
  }
  if (loop->has_counter)
    vec_push(builder->arena, &state, add(loop_counter(loop), scalar_like(loop_counter(loop), 1)));
  return state;
}

// The body's result: the next state, then each captured value as it came.
static Value body_root(const Loop *loop, ValueVec state, Values carried) {
  Scope *body = loop->body;
  size_t first = state.count;
  Value *elements = NEW_ARRAY(body->builder->arena, Value, carried.count);
  for (size_t i = 0; i < body->computation.instructions.count; i++) {
    Value inner = (Value)body->computation.instructions.items[i];
    if (inner->alias) elements[hlo_int(&inner->instruction, ATTR_INDEX)] = inner;
  }
  for (size_t i = first; i < carried.count; i++) {
    if (!elements[i]) set_index(elements[i] = scope_element(body, shape_of(carried.items[i])), i);
    vec_push(body->builder->arena, &state, elements[i]);
  }
  return tuple(body->builder, VALUES_OF(state));
}

Values loop_close(Loop *loop, Values next) {
  Builder *builder = loop->body->builder;
  ValueVec state = next_state(loop, next);
  scope_mark(loop->condition, VALUES(loop->condition->predicate));
  scope_mark(loop->body, VALUES_OF(state));
  Carried carried = {.elements = {.arena = builder->arena}};
  for (size_t i = 0; i < state.count; i++)
    vec_push(builder->arena, &carried.values, loop->initial.items[i]);
  carry_live_captures(&carried, loop->condition);
  carry_live_captures(&carried, loop->body);
  Value root = body_root(loop, state, VALUES_OF(carried.values));
  scope_leave(loop->body);

  Value start = tuple(builder, VALUES_OF(carried.values));
  finish_with_parameter(loop->condition, start, loop->condition->predicate);
  finish_with_parameter(loop->body, start, root);
  Value end = value_start(builder, HLO_WHILE, VALUES(start), NULL);
  value_set_callees(end,
                    (Scope *[]){[WHILE_BODY] = loop->body, [WHILE_CONDITION] = loop->condition}, 2);
  value_finish(end);

  Value *last = NEW_ARRAY(builder->arena, Value, next.count);
  for (size_t i = 0; i < next.count; i++)
    last[i] = next.items[i] == loop->state[i] ? loop->initial.items[i] : tuple_element(end, i);
  return (Values){last, next.count};
}

Scope *branch_open(Builder *builder) {
  return scope_open(builder, SCOPE_CAPTURING, SPAN("branch"));
}

void branch_leave(Scope *scope) { scope_leave(scope); }
void branch_resume(Scope *scope) { scope_enter(scope); }

Value uncaptured(Value value) {
  while (value->alias && opcode_of(value) != HLO_PARAMETER) value = value->alias;
  return value;
}

// A branch's result as the outside sees it, if it is an outer value or a light constant; or NULL.
static Value seen_outside(const Branch *branch, size_t index) {
  Value result = branch->results.items[index];
  Value copy = copy_light_constant(result);
  return copy || scope_of(result) == branch->scope ? copy : result;
}

// The result that all the branches give, or NULL if it depends on which is taken.
static Value common_result(const Branch *branches, size_t count, size_t index) {
  Value first = branches[0].results.items[index], common = seen_outside(branches, index);
  for (size_t b = 1; b < count; b++) {
    Value other = branches[b].results.items[index];
    if (!shape_equal(shape_of(first), shape_of(other)))
      builder_fail(builder_of(first), "result %zu is %s in one branch and %s in another", index,
                   shape_text(first), shape_text(other));
    if (seen_outside(&branches[b], index) != common) common = NULL;
  }
  return common;
}

// Ends a branch with the results that are not in `common`, and returns its operand.
static Value finish_branch(const Branch *branch, const Value *common) {
  Builder *builder = branch->scope->builder;
  ValueVec own = {0};
  for (size_t i = 0; i < branch->results.count; i++)
    if (!common[i]) vec_push(builder->arena, &own, branch->results.items[i]);
  scope_enter(branch->scope);
  Value root = tuple(builder, VALUES_OF(own));
  scope_leave(branch->scope);
  scope_mark(branch->scope, VALUES(root));
  Carried carried = {.elements = {.arena = builder->arena}};
  carry_live_captures(&carried, branch->scope);
  Value operand = tuple(builder, VALUES_OF(carried.values));
  finish_with_parameter(branch->scope, operand, root);
  return operand;
}

Values conditional(Value selector, const Branch *branches, size_t count) {
  Builder *builder = builder_of(selector);
  size_t result_count = branches[0].results.count;
  for (size_t b = 1; b < count; b++)
    if (branches[b].results.count != result_count)
      builder_fail(builder, "the branches give different numbers of results");
  Value *results = NEW_ARRAY(builder->arena, Value, result_count);
  for (size_t i = 0; i < result_count; i++) results[i] = common_result(branches, count, i);

  Value *operands = NEW_ARRAY(builder->arena, Value, count + 1);
  Scope **scopes = NEW_ARRAY(builder->arena, Scope *, count);
  operands[0] = selector;
  for (size_t b = 0; b < count; b++) {
    operands[b + 1] = finish_branch(&branches[b], results);
    scopes[b] = branches[b].scope;
  }
  Value chosen = value_start(builder, HLO_CONDITIONAL, (Values){operands, count + 1}, NULL);
  value_set_callees(chosen, scopes, count);
  value_finish(chosen);
  for (size_t i = 0, next = 0; i < result_count; i++)
    if (!results[i]) results[i] = tuple_element(chosen, next++);
  return (Values){results, result_count};
}
