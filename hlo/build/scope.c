// Scopes nest, and an inner one may use an outer one's values: each is captured at its first use.
// Finishing a scope drops what its root does not need, so building a value costs nothing in the
// output unless it is used.
#include "hlo/build/scope.h"

#include "base/limits.h"

Scope *scope_open(Builder *builder, ScopeKind kind, Span name) {
  Scope *scope = NEW(builder->arena, Scope);
  scope->computation = (HloComputation){.name = name, .module = builder->module};
  scope->builder = builder;
  scope->parent = builder->scope;
  scope->kind = kind;
  scope->depth = scope->parent ? scope->parent->depth + 1 : 0;
  scope->captured.arena = scope->constants.arena = builder->arena;
  if (scope->depth > LIMIT_CALL_DEPTH)
    builder_fail(builder, "calls, branches and loops nest more than %d deep", LIMIT_CALL_DEPTH);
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
  return value_append(element);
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
  vec_push(scope->builder->arena, &scope->captures, inner);
  return entry->value = inner;
}

Value value_here(Value value) {
  Scope *scope = builder_of(value)->scope;
  if (scope_of(value) == scope) return value;
  Value copy = copy_light_constant(value);
  return copy ? copy : capture(scope, value);
}

void scope_mark(Scope *scope, Values roots) {
  for (size_t i = 0; i < roots.count; i++) roots.items[i]->is_live = true;
  for (size_t i = scope->computation.instructions.count; i-- > 0;) {
    Value value = (Value)scope->computation.instructions.items[i];
    for (size_t k = 0; value->is_live && k < value->instruction.operand_count; k++)
      operand_of(value, k)->is_live = true;
  }
}

void scope_finish(Scope *scope, Value root) {
  HloComputation *computation = &scope->computation;
  for (size_t i = 0; i < scope->parameters.count; i++) scope->parameters.items[i]->is_live = true;
  scope_mark(scope, VALUES(root));
  uint32_t kept = 0;
  for (size_t i = 0; i < computation->instructions.count; i++) {
    Value value = (Value)computation->instructions.items[i];
    if (!value->is_live) continue;
    value->instruction.index = kept;
    computation->instructions.items[kept++] = &value->instruction;
  }
  computation->instructions.count = kept;
  computation->root = &root->instruction;
  hlo_computation_finish(computation);
}

// Callees stand before their callers, so one pass from the end finds all that the entry needs.
static void drop_dead_computations(HloModule *module, const HloComputation *entry) {
  bool *is_live = NEW_ARRAY(module->arena, bool, module->computations.count);
  is_live[entry->index] = true;
  for (size_t c = module->computations.count; c-- > 0;) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; is_live[c] && i < computation->instructions.count; i++) {
      const HloInstruction *instruction = computation->instructions.items[i];
      for (size_t k = 0; k < instruction->callee_count; k++)
        is_live[instruction->callees[k]->index] = true;
    }
  }
  uint32_t kept = 0;
  for (size_t c = 0; c < module->computations.count; c++) {
    if (!is_live[c]) continue;
    module->computations.items[kept] = module->computations.items[c];
    module->computations.items[kept]->index = kept;
    kept++;
  }
  module->computations.count = kept;
}

HloModule *builder_finish(Value root) {
  Scope *entry = builder_of(root)->scope;
  HloModule *module = entry->builder->module;
  scope_finish(entry, value_here(root));
  drop_dead_computations(module, &entry->computation);
  hlo_module_finish(module, &entry->computation);
  return module;
}
