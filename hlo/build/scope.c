// Scopes nest, and an inner one may use an outer one's values: each is captured at its first use.
// An instruction joins its computation only when a walk from the root reaches it. So a value costs
// nothing in the output unless it is used, and the output does not depend on the order in which
// values were made, which C leaves open among a call's arguments.
#include "hlo/build/scope.h"

Scope *scope_open(Builder *builder, ScopeKind kind, Span name) {
  Scope *scope = NEW(builder->arena, Scope);
  scope->computation = (HloComputation){.name = name, .module = builder->module};
  scope->builder = builder;
  scope->parent = builder->scope;
  scope->kind = kind;
  scope->depth = scope->parent ? scope->parent->depth + 1 : 0;
  scope->captured.arena = scope->constants.arena = builder->arena;
  check_nesting(builder, scope->depth);
  scope_enter(scope);
  if (kind == SCOPE_CAPTURING) parameter(builder, NULL, "a loop variable");
  return scope;
}

void scope_enter(Scope *scope) {
  Builder *builder = scope->builder;
  scope->outer_sharding = builder->sharding;
  builder->sharding = NULL;
  builder->scope = scope;
}

void scope_leave(Scope *scope) {
  scope->builder->sharding = scope->outer_sharding;
  scope->builder->scope = scope->parent;
}

Value scope_element(Scope *scope, const Shape *shape) {
  Builder *builder = scope->builder;
  Scope *current = builder->scope;
  builder->scope = scope;
  Value element =
      value_start(builder, HLO_GET_TUPLE_ELEMENT, VALUES(scope->parameters.items[0]), shape);
  builder->scope = current;
  return element;
}

// Recurses once for each scope between the two, so at most LIMIT_CALL_DEPTH times.
static Value capture(Scope *scope, Value value) {
  if (scope_of(value) == scope) return value;
  if (scope->kind != SCOPE_CAPTURING)
    builder_fail(scope->builder, "a value is used outside the computation that makes it");
  TableEntry *entry = table_entry(&scope->captured, ADDRESS_KEY(value));
  if (entry->value) return entry->value;
  Value outer = capture(scope->parent, value);
  Value inner = scope_element(scope, shape_of(value));
  inner->alias = outer;
  inner->is_constant = outer->is_constant;
  return entry->value = inner;
}

Value value_here(Value value) {
  Scope *scope = builder_of(value)->scope;
  if (scope_of(value) == scope) return value;
  Value copy = copy_light_constant(value);
  return copy ? copy : capture(scope, value);
}

typedef struct {
  Value value;
  size_t next_operand;
} Visit;

void scope_mark(Scope *scope, Values roots) {
  Arena *arena = scope->builder->arena;
  Vec(Visit) path = {0};
  for (size_t i = 0; i < roots.count; i++) {
    if (!roots.items[i]->is_live) vec_push(arena, &path, (Visit){roots.items[i]});
    while (path.count) {
      Visit *visit = &vec_last(&path);
      if (visit->next_operand < visit->value->instruction.operand_count) {
        Value operand = operand_of(visit->value, visit->next_operand++);
        if (!operand->is_live) vec_push(arena, &path, (Visit){operand});
        continue;
      }
      visit->value->is_live = true;
      hlo_computation_append(&scope->computation, &visit->value->instruction);
      path.count--;
    }
  }
}

void scope_finish(Scope *scope, Value root) {
  scope_mark(scope, VALUES_OF(scope->parameters));
  scope_mark(scope, VALUES(root));
  scope->computation.root = &root->instruction;
  hlo_computation_finish(&scope->computation);
}

// Lists a computation after its callees. A scope's height bounds the recursion.
static void list_computation(Scope *scope) {
  HloComputation *computation = &scope->computation;
  if (scope->is_listed) return;
  scope->is_listed = true;
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    for (size_t k = 0; k < instruction->callee_count; k++)
      list_computation((Scope *)instruction->callees[k]);
  }
  computation->index = (uint32_t)computation->module->computations.count;
  vec_push(scope->builder->arena, &computation->module->computations, computation);
}

HloModule *builder_finish(Value root) {
  Scope *entry = builder_of(root)->scope;
  HloModule *module = entry->builder->module;
  scope_finish(entry, value_here(root));
  module->computations.count = 0;
  list_computation(entry);
  hlo_module_finish(module, &entry->computation);
  return module;
}
