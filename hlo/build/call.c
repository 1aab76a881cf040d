// Calls. A callee takes only the arguments that it uses, and returns only what it computes: a
// result that is an argument or a light constant reaches the caller directly.
#include "hlo/build/control.h"
#include "hlo/build/scope.h"

typedef struct {
  enum { FROM_CALL, FROM_ARGUMENT, FROM_CONSTANT } source;
  size_t index; // In the call's tuple, or among the arguments.
  Value value;
} CalleeResult;

struct Callee {
  Scope *scope;
  Values parameters; // With those that turn out to be unused.
  Vec(CalleeResult) results;
};

Callee *callee_open(Builder *builder, Span name, Values arguments) {
  Callee *callee = NEW(builder->arena, Callee);
  callee->scope = scope_open(builder, SCOPE_CLOSED, name);
  for (size_t i = 0; i < arguments.count; i++) {
    Value inner = parameter(builder, shape_of(arguments.items[i]), NULL);
    inner->alias = arguments.items[i];
    inner->is_constant = inner->alias->is_constant;
  }
  callee->parameters = VALUES_OF(callee->scope->parameters);
  return callee;
}

Values callee_parameters(const Callee *callee) { return callee->parameters; }

bool callee_folded(const Callee *callee, size_t index) {
  return callee->parameters.items[index]->was_folded;
}

static void drop_unused_parameters(Callee *callee) {
  ValueVec used = {0};
  for (size_t i = 0; i < callee->parameters.count; i++) {
    Value inner = callee->parameters.items[i];
    if (!inner->is_live) continue;
    hlo_set_int(&inner->instruction, ATTR_PARAMETER_NUMBER, (int64_t)used.count);
    vec_push(callee->scope->builder->arena, &used, inner);
  }
  callee->scope->parameters = used;
}

void callee_close(Callee *callee, Values results) {
  Builder *builder = callee->scope->builder;
  ValueVec computed = {0};
  for (size_t i = 0; i < results.count; i++) {
    Value value = value_here(results.items[i]);
    CalleeResult result = {FROM_CALL, computed.count, value};
    if (opcode_of(value) == HLO_PARAMETER) {
      result.source = FROM_ARGUMENT;
      result.index = (size_t)hlo_int(&value->instruction, ATTR_PARAMETER_NUMBER);
    } else if (copy_light_constant(value)) {
      result.source = FROM_CONSTANT;
    } else {
      vec_push(builder->arena, &computed, value);
    }
    vec_push(builder->arena, &callee->results, result);
  }
  Value root = tuple(builder, VALUES_OF(computed));
  scope_mark(callee->scope, VALUES(root));
  drop_unused_parameters(callee);
  scope_finish(callee->scope, root);
  scope_leave(callee->scope);
}

static Value take_result(const CalleeResult *result, Value made, Values arguments) {
  if (result->source == FROM_ARGUMENT) return arguments.items[result->index];
  if (result->source == FROM_CONSTANT) return copy_light_constant(result->value);
  Value element = tuple_element(made, result->index);
  element->is_constant = result->value->is_constant;
  return element;
}

Values call(Callee *callee, Values arguments) {
  Builder *builder = callee->scope->builder;
  ValueVec used = {0};
  for (size_t i = 0; i < callee->parameters.count; i++)
    if (callee->parameters.items[i]->is_live) vec_push(builder->arena, &used, arguments.items[i]);
  Value made = value_start(builder, HLO_CALL, VALUES_OF(used), NULL);
  value_set_callees(made, &callee->scope, 1);
  value_finish(made);
  Value *results = NEW_ARRAY(builder->arena, Value, callee->results.count);
  for (size_t i = 0; i < callee->results.count; i++)
    results[i] = take_result(&callee->results.items[i], made, arguments);
  return (Values){results, callee->results.count};
}
