// A new loop is the old one's condition and body, copied into the builder's loop. The builder
// passes in whatever they use from outside, so what does not change needs no variable.
#include "hlo/passes/control_flow.h"

static void list_leaves(Value value, ValueVec *leaves) {
  if (!shape_is_tuple(shape_of(value))) vec_push(arena_of(value), leaves, value);
  for (size_t i = 0; i < shape_of(value)->element_count; i++)
    list_leaves(tuple_element(value, i), leaves);
}

Values leaves_of(Value value) {
  ValueVec leaves = {0};
  list_leaves(value, &leaves);
  return VALUES_OF(leaves);
}

Value from_leaves(Builder *builder, const Shape *shape, const Value **next) {
  if (!shape_is_tuple(shape)) return *(*next)++;
  Value *elements = NEW_ARRAY(builder->arena, Value, shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++)
    elements[i] = from_leaves(builder, shape->elements[i], next);
  return tuple(builder, (Values){elements, shape->element_count});
}

bool is_flat_tuple(Value value) {
  for (size_t i = 0; i < shape_of(value)->element_count; i++)
    if (shape_is_tuple(shape_of(value)->elements[i])) return false;
  return is_plain(value, HLO_TUPLE);
}

static bool can_rebuild(const HloComputation *callee, const Shape *taken, const Shape *given) {
  const HloInstruction *parameter = callee->parameters[0];
  if (!is_regular((Value)parameter) || !is_regular((Value)callee->root)) return false;
  for (size_t i = 0; i < callee->instructions.count; i++) {
    const HloInstruction *inner = callee->instructions.items[i];
    bool reads_state = inner->operand_count && inner->operands[0] == parameter;
    if (hlo_opcode_is(inner->opcode, OPCODE_PAIRED) || inner->opcode == HLO_FUSION) return false;
    if (reads_state && !is_regular((Value)inner)) return false;
  }
  return shape_equal(parameter->shape, taken) && shape_equal(callee->root->shape, given);
}

static bool holds_irregular_tuple(Value value) {
  if (opcode_of(value) != HLO_TUPLE) return false;
  for (size_t i = 0; i < operands_of(value).count; i++)
    if (hlo_opcode_is(opcode_of(operand_of(value, i)), OPCODE_PAIRED)) return true;
  return !is_regular(value);
}

bool can_rebuild_callees(const HloInstruction *old) {
  for (size_t i = 0; i < old->operand_count; i++)
    if (holds_irregular_tuple((Value)old->operands[i])) return false;
  if (old->opcode == HLO_WHILE)
    return shape_equal(hlo_operand_shape(old, 0), old->shape) &&
           can_rebuild(old->callees[WHILE_BODY], old->shape, old->shape) &&
           can_rebuild(old->callees[WHILE_CONDITION], old->shape, shape_scalar(TYPE_PRED));
  for (size_t i = 0; i < old->callee_count; i++)
    if (!can_rebuild(old->callees[i], hlo_operand_shape(old, i + 1), old->shape)) return false;
  return true;
}

bool reads_by_element(const HloComputation *computation) {
  const HloInstruction *parameter = computation->parameters[0];
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *inner = computation->instructions.items[i];
    for (size_t j = 0; inner->opcode != HLO_GET_TUPLE_ELEMENT && j < inner->operand_count; j++)
      if (inner->operands[j] == parameter) return false;
  }
  return computation->root != parameter;
}

bool *find_elements_read(const Rewriter *rewriter, const HloInstruction *old, const bool *is_live) {
  size_t count = old->shape->element_count;
  bool *is_read = NEW_ARRAY(rewriter->scratch, bool, count), is_whole = old == old->parent->root;
  HloInstructions users = hlo_users(rewrite_users(rewriter), old);
  for (size_t i = 0; i < users.count; i++) {
    if (is_live && !is_live[users.items[i]->index]) continue;
    if (users.items[i]->opcode != HLO_GET_TUPLE_ELEMENT) is_whole = true;
    else is_read[hlo_int(users.items[i], ATTR_INDEX)] = true;
  }
  if (is_whole) memset(is_read, true, count);
  return is_read;
}

bool is_remade_inside(Value value) {
  return constant_literal(value) || is_plain(value, HLO_IOTA) || is_plain(value, HLO_BROADCAST);
}

Value remake_inside(Value value) {
  if (!is_remade_inside(value)) return value;
  if (constant_literal(value)) return constant(builder_of(value), constant_literal(value));
  return with_operands(value, operands_of(value));
}

OpenLoop *open_loop(Rewriter *rewriter, const HloInstruction *old, Value start) {
  if (!rewrite_may_copy_callees(rewriter, old)) return NULL;
  OpenLoop *loop = NEW(rewriter->scratch, OpenLoop);
  for (size_t i = 0; i < COUNT_OF(loop->callees); i++)
    loop->callees[i] = rewrite_callee(rewriter, old->callees[i]);
  loop->rewriter = rewriter;
  loop->old = old;
  loop->start = instruction_of(start);
  loop->loop = *old;
  loop->loop.operands = &loop->start;
  loop->loop.callees = loop->callees;
  loop->body = loop->callees[WHILE_BODY];
  loop->condition = loop->callees[WHILE_CONDITION];
  loop->count = old->shape->element_count;
  bool is_open = is_flat_tuple(start) && can_rebuild_callees(&loop->loop) &&
                 is_plain((Value)loop->body->root, HLO_TUPLE) && reads_by_element(loop->body) &&
                 reads_by_element(loop->condition);
  return is_open ? loop : NULL;
}

// An inner loop might never end, and other code or devices may count on a call.
static bool may_run_early(const HloInstruction *inner) {
  HloOpcode opcode = inner->opcode;
  return is_regular((Value)inner) && !hlo_has_effect(inner) && opcode != HLO_PARAMETER &&
         opcode != HLO_WHILE && opcode != HLO_CONDITIONAL && opcode != HLO_CALL &&
         opcode != HLO_CUSTOM_CALL && opcode != HLO_OPT_BARRIER &&
         !hlo_opcode_is(opcode, OPCODE_COLLECTIVE);
}

bool *find_invariants(const OpenLoop *loop) {
  bool *is_invariant = NEW_ARRAY(loop->rewriter->scratch, bool, loop->body->instructions.count);
  for (size_t i = 0; i < loop->body->instructions.count; i++) {
    const HloInstruction *inner = loop->body->instructions.items[i];
    int64_t variable = hlo_variable_read(inner);
    is_invariant[i] =
        variable < 0 ? may_run_early(inner) : hlo_is_invariant(loop->body, (size_t)variable);
    for (size_t k = 0; variable < 0 && k < inner->operand_count; k++)
      is_invariant[i] &= is_invariant[inner->operands[k]->index];
  }
  return is_invariant;
}

Value *copy_invariants(const OpenLoop *loop, const bool *is_invariant) {
  Value *values = NEW_ARRAY(loop->rewriter->scratch, Value, loop->body->instructions.count);
  for (size_t i = 0; i < loop->body->instructions.count; i++) {
    const HloInstruction *inner = loop->body->instructions.items[i];
    int64_t variable = hlo_variable_read(inner);
    if (!is_invariant[i]) continue;
    values[i] = variable < 0 ? inline_instruction(loop->rewriter->builder, inner, values)
                             : initial_value(loop, (size_t)variable);
  }
  return values;
}

LoopPlan loop_plan(const OpenLoop *loop) {
  Arena *scratch = loop->rewriter->scratch;
  LoopPlan plan = {NEW_ARRAY(scratch, Value, loop->count), NEW_ARRAY(scratch, bool, loop->count),
                   NEW_ARRAY(scratch, size_t, loop->count)};
  for (size_t i = 0; i < loop->count; i++) {
    plan.initial[i] = initial_value(loop, i);
    plan.keeps_initial[i] = hlo_is_invariant(loop->body, i);
    plan.same_as[i] = i;
  }
  return plan;
}

static bool is_carried(const LoopPlan *plan, size_t variable) {
  return !plan->keeps_initial[variable] && plan->same_as[variable] == variable;
}

// Each variable's value, given those of the ones that are carried.
static Value *all_variables(const OpenLoop *loop, const LoopPlan *plan, const Value *carried,
                            bool is_inside) {
  Value *values = NEW_ARRAY(loop->rewriter->scratch, Value, loop->count);
  for (size_t i = 0; i < loop->count; i++) {
    if (is_carried(plan, i)) values[i] = *carried++;
    else if (!plan->keeps_initial[i]) values[i] = values[plan->same_as[i]];
    else values[i] = is_inside ? remake_inside(plan->initial[i]) : plan->initial[i];
  }
  return values;
}

// Returns a value for each instruction but the parameter.
static Value *copy_part(const OpenLoop *loop, LoopPlan *plan, const HloComputation *part,
                        Values carried) {
  Builder *builder = loop->rewriter->builder;
  const Value *variables = all_variables(loop, plan, carried.items, true);
  Value *values = NEW_ARRAY(loop->rewriter->scratch, Value, part->instructions.count);
  for (size_t i = 0; i < part->instructions.count; i++) {
    const HloInstruction *inner = part->instructions.items[i];
    if (inner->opcode == HLO_PARAMETER) continue;
    int64_t variable = hlo_variable_read(inner);
    if (variable >= 0) values[i] = variables[variable];
    builder->metadata = inner->metadata;
    builder->at = inner->at;
    if (!values[i] && plan->replace && part == loop->body)
      values[i] = plan->replace(plan, inner, values);
    if (!values[i]) values[i] = inline_instruction(builder, inner, values);
  }
  builder->metadata = loop->old->metadata;
  builder->at = loop->old->at;
  return values;
}

Value *rebuild_loop(const OpenLoop *loop, LoopPlan *plan) {
  Arena *scratch = loop->rewriter->scratch;
  ValueVec initial = {0}, next = {0};
  for (size_t i = 0; i < loop->count; i++)
    if (is_carried(plan, i)) vec_push(scratch, &initial, plan->initial[i]);
  Loop *built = loop_open(loop->rewriter->builder, VALUES_OF(initial));
  const Value *values = copy_part(loop, plan, loop->condition, loop_states(built));
  loop_while(built, values[loop->condition->root->index]);
  values = copy_part(loop, plan, loop->body, loop_states(built));
  for (size_t i = 0; i < loop->count; i++)
    if (is_carried(plan, i)) vec_push(scratch, &next, values[loop->body->root->operands[i]->index]);
  return all_variables(loop, plan, loop_close(built, VALUES_OF(next)).items, false);
}
