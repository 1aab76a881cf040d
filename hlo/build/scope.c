// Scopes nest, and an inner one may use an outer one's values: each is captured at its first use.
// An instruction joins its computation only when a walk from the root reaches it. So a value costs
// nothing in the output unless it is used, and the output does not depend on the order in which
// values were made, which C leaves open among a call's arguments.
#include "hlo/build/scope.h"

Scope *scope_open(Builder *builder, ScopeKind kind, Span name) {
  Scope *scope = NEW(builder->nodes, Scope);
  scope->computation = (HloComputation){.name = name, .module = builder->module};
  scope->builder = builder;
  scope->parent = builder->scope;
  scope->kind = kind;
  scope->depth = scope->parent ? scope->parent->depth + 1 : 0;
  scope->captured.arena = scope->constants.arena = builder->nodes;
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

// An operand or, after those, a control predecessor; NULL after the last.
static Value next_needed(Visit *visit) {
  const HloInstruction *instruction = &visit->value->instruction;
  size_t index = visit->next_operand++;
  if (index < instruction->operand_count) return operand_of(visit->value, index);
  if (!visit->value->is_irregular) return NULL;
  HloInstructions before = hlo_control_predecessors(instruction);
  index -= instruction->operand_count;
  return index < before.count ? (Value)before.items[index] : NULL;
}

static void mark(Scope *scope, Values roots) {
  Arena *arena = scope->builder->nodes;
  Vec(Visit) path = {0};
  for (size_t i = 0; i < roots.count; i++) {
    if (!roots.items[i]->is_live) vec_push(arena, &path, (Visit){roots.items[i]});
    while (path.count) {
      Value needed = next_needed(&vec_last(&path));
      if (needed) {
        if (!needed->is_live) vec_push(arena, &path, (Visit){needed});
        continue;
      }
      Value value = vec_pop(&path).value;
      value->is_live = true;
      // So that the list grows among the nodes, and not in the module's arena.
      vec_reserve(arena, &scope->computation.instructions,
                  scope->computation.instructions.count + 1);
      hlo_computation_append(&scope->computation, &value->instruction);
    }
  }
}

void scope_keep(Value value) { vec_push(builder_of(value)->nodes, &scope_of(value)->kept, value); }

void scope_mark(Scope *scope, Values roots) {
  mark(scope, VALUES_OF(scope->kept));
  scope->kept.count = 0;
  mark(scope, roots);
}

void scope_finish(Scope *scope, Value root) {
  mark(scope, VALUES_OF(scope->parameters));
  scope_mark(scope, VALUES(root));
  scope->computation.root = &root->instruction;
  hlo_computation_finish(&scope->computation);
}

typedef struct {
  Scope *scope;
  size_t instruction, callee;
} CalleeWalk;

static Scope *next_callee(CalleeWalk *walk) {
  const HloComputation *computation = &walk->scope->computation;
  for (; walk->instruction < computation->instructions.count; walk->instruction++) {
    const HloInstruction *caller = computation->instructions.items[walk->instruction];
    if (walk->callee < caller->callee_count) return (Scope *)caller->callees[walk->callee++];
    walk->callee = 0;
  }
  return NULL;
}

void list_computations(Scope *entry) {
  Builder *builder = entry->builder;
  HloModule *module = builder->module;
  Vec(CalleeWalk) path = {0};
  vec_push(builder->nodes, &path, (CalleeWalk){entry});
  module->computations.count = 0;
  while (path.count) {
    Scope *callee = next_callee(&vec_last(&path));
    if (callee) {
      if (!callee->is_listed) vec_push(builder->nodes, &path, (CalleeWalk){callee});
      continue;
    }
    Scope *scope = vec_pop(&path).scope;
    scope->is_listed = true;
    scope->computation.index = (uint32_t)module->computations.count;
    vec_push(builder->arena, &module->computations, &scope->computation);
  }
}

HloModule *builder_finish(Value root) {
  Scope *entry = builder_of(root)->scope;
  HloModule *module = entry->builder->module;
  scope_finish(entry, value_here(root));
  list_computations(entry);
  hlo_module_finish(module, &entry->computation);
  return module;
}
