// Small computations, each kept once, and the operations that apply them.
#include "hlo/build/reduction.h"

#include "hlo/build/constant.h"
#include "hlo/build/dims.h"
#include "hlo/build/elementwise.h"
#include "hlo/build/movement.h"
#include "hlo/build/scope.h"

void computation_open(Builder *builder, const char *name) {
  scope_open(builder, SCOPE_CLOSED, span_of(name));
}

Value scalar_parameter(Builder *builder, ElementType type) {
  return parameter(builder, shape_scalar(type), "an element");
}

Scope *computation_close_unshared(Value root) {
  Scope *scope = builder_of(root)->scope;
  scope_finish(scope, value_here(root));
  scope_leave(scope);
  return scope;
}

Scope *computation_close(Value root) {
  Scope *scope = computation_close_unshared(root);
  return (Scope *)hlo_intern_computation(&scope->builder->computations, &scope->computation);
}

Scope *reducer(Builder *builder, HloOpcode opcode, ElementType type) {
  int64_t key[] = {opcode, type};
  TableEntry *entry = table_entry(&builder->reducers, (Span){(const char *)key, sizeof key});
  if (entry->value) return entry->value;
  computation_open(
      builder,
      arena_format(builder->arena, "%s_%s", hlo_opcode_name(opcode), type_name(type)).data);
  Value a = scalar_parameter(builder, type), b = scalar_parameter(builder, type);
  return entry->value = computation_close(binary(opcode, a, b));
}

HloOpcode reducer_opcode(const HloComputation *computation) {
  const HloInstruction *root = computation->root;
  if (root->operand_count != 2 || root->operands[0] == root->operands[1]) return HLO_OPCODE_COUNT;
  bool is_direct = computation->parameter_count == 2 && !computation->has_effect &&
                   root->operands[0]->opcode == HLO_PARAMETER &&
                   root->operands[1]->opcode == HLO_PARAMETER;
  return is_direct ? root->opcode : HLO_OPCODE_COUNT;
}

Scope *overwriter(Builder *builder, ElementType type) {
  computation_open(builder, "overwrite");
  scalar_parameter(builder, type);
  return computation_close(scalar_parameter(builder, type));
}

Scope *comparator(Values operands, int64_t direction) {
  Builder *builder = builder_of(operands.items[0]);
  computation_open(builder, "compare");
  for (size_t i = 0; i < 2 * operands.count; i++)
    scalar_parameter(builder, type_of(operands.items[i / 2]));
  const Value *keys = builder->scope->parameters.items;
  return computation_close(compare_total(direction, keys[0], keys[1]));
}

Value identity_value(Builder *builder, HloOpcode opcode, ElementType type) {
  switch (opcode) {
  case HLO_MAXIMUM: return lowest_value(builder, type);
  case HLO_MINIMUM: return highest_value(builder, type);
  case HLO_MULTIPLY: return scalar_int(builder, type, 1);
  case HLO_AND: return scalar_int(builder, type, -1);
  default: return scalar_int(builder, type, 0);
  }
}

static Value start_reduction(HloOpcode opcode, Values operands, Values initial, Scope *callee) {
  Builder *builder = builder_of(operands.items[0]);
  ValueVec all = {0};
  for (size_t i = 0; i < operands.count; i++) vec_push(builder->arena, &all, operands.items[i]);
  for (size_t i = 0; i < initial.count; i++) vec_push(builder->arena, &all, initial.items[i]);
  Value value = value_start(builder, opcode, VALUES_OF(all), NULL);
  value_set_callees(value, &callee, 1);
  return value;
}

Values reduce_many(Values operands, Values initial, Scope *computation, Ints axes) {
  Value value = start_reduction(HLO_REDUCE, operands, initial, computation);
  hlo_set_ints(&value->instruction, ATTR_DIMENSIONS, axes);
  return untuple(value_finish(value));
}

Value reduce(HloOpcode opcode, Value x, Ints axes) {
  if (!axes.count) return x;
  Builder *builder = builder_of(x);
  Value initial = identity_value(builder, opcode, type_of(x));
  Scope *computation = reducer(builder, opcode, type_of(x));
  return reduce_many(VALUES(x), VALUES(initial), computation, axes).items[0];
}

Value reduce_keeping(HloOpcode opcode, Value x, Ints axes) {
  Value reduced = reduce(opcode, x, axes);
  Ints dims = dims_of(x);
  for (size_t i = 0; i < axes.count; i++) dims = dims_with(builder_of(x), dims, axes.items[i], 1);
  return reshape(reduced, dims);
}

WindowDimension *window_new(Builder *builder, int64_t rank) {
  if (rank < 0) builder_fail(builder, "an input has too few dimensions");
  WindowDimension *window = NEW_ARRAY(builder->arena, WindowDimension, (size_t)rank);
  for (int64_t i = 0; i < rank; i++)
    window[i] = (WindowDimension){.size = 1, .stride = 1, .window_dilation = 1, .base_dilation = 1};
  return window;
}

Values reduce_window_many(Values operands, Values initial, Scope *computation, Window window) {
  Value value = start_reduction(HLO_REDUCE_WINDOW, operands, initial, computation);
  hlo_set_window(&value->instruction, window);
  return untuple(value_finish(value));
}

Value reduce_window(HloOpcode opcode, Value x, Window window) {
  Builder *builder = builder_of(x);
  Value initial = identity_value(builder, opcode, type_of(x));
  Scope *computation = reducer(builder, opcode, type_of(x));
  return reduce_window_many(VALUES(x), VALUES(initial), computation, window).items[0];
}

Value select_and_scatter(Value x, Value source, Value initial, Scope *selector, Scope *combiner,
                         Window window) {
  Value value =
      value_start(builder_of(x), HLO_SELECT_AND_SCATTER, VALUES(x, source, initial), NULL);
  value_set_callees(value, (Scope *[]){[SELECT_CALLEE] = selector, [SCATTER_CALLEE] = combiner}, 2);
  hlo_set_window(&value->instruction, window);
  return value_finish(value);
}

Values sort(Values operands, Scope *computation, int64_t axis) {
  Value value = start_reduction(HLO_SORT, operands, NO_VALUES, computation);
  hlo_set_ints(&value->instruction, ATTR_DIMENSIONS, INTS(axis_of(operands.items[0], axis)));
  hlo_set_int(&value->instruction, ATTR_IS_STABLE, true);
  return untuple(value_finish(value));
}
