// Failure, and the making of single instructions.
#include "hlo/build/builder.h"

#include "base/limits.h"
#include "hlo/build/scope.h"
#include "hlo/infer/infer.h"

static Builder *start_builder(Arena *arena, Arena *nodes, Span module_name) {
  Builder *builder = NEW(arena, Builder);
  builder->arena = arena;
  builder->nodes = builder->reducers.arena = nodes;
  builder->assumptions.arena = builder->intervals.arena = nodes;
  builder->computations = hlo_interner_new(nodes);
  builder->module = hlo_module_new(arena, module_name);
  return builder;
}

Builder *builder_new(Arena *arena, Span module_name) {
  Builder *builder = start_builder(arena, arena, module_name);
  scope_open(builder, SCOPE_CLOSED, SPAN("main"));
  return builder;
}

Builder *builder_new_rewriting(Arena *arena, Arena *nodes, const HloModule *old) {
  Builder *builder = start_builder(arena, nodes, old->name);
  builder->is_rewriting = true;
  HloModule *module = builder->module;
  *module = *old;
  module->arena = arena;
  module->computations.items = NULL;
  module->computations.count = module->computations.capacity = 0;
  // These speak of the old instructions.
  module->entry = NULL;
  module->first_elided = NULL;
  module->buffer_assignment = (Span){0};
  module->is_scheduled = module->has_ids = module->has_unique_names = false;
  return builder;
}

bool builder_try(Builder *builder, void (*work)(void *state), void *state) {
  jmp_buf escape, *outer_escape = builder->escape;
  Scope *scope = builder->scope;
  const Sharding *sharding = builder->sharding;
  Span metadata = builder->metadata;
  builder->escape = &escape;
  bool done = false;
  if (setjmp(escape) == 0) {
    work(state);
    done = true;
  }
  builder->escape = outer_escape;
  builder->scope = scope;
  builder->sharding = sharding;
  builder->metadata = metadata;
  return done;
}

void builder_fail(Builder *builder, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  builder->error = arena_vformat(builder->arena, format, arguments).data;
  va_end(arguments);
  longjmp(*builder->escape, 1);
}

void builder_abandon(Builder *builder) {
  builder->error = NULL;
  longjmp(*builder->escape, 1);
}

Builder *builder_of(Value value) { return scope_of(value)->builder; }

const char *shape_text(Value value) {
  return shape_string(builder_of(value)->arena, shape_of(value));
}

int64_t axis_of(Value value, int64_t axis) {
  int64_t rank = rank_of(value);
  if (axis < -rank || axis >= rank)
    builder_fail(builder_of(value), "%s has no axis %lld", shape_text(value), (long long)axis);
  return axis < 0 ? axis + rank : axis;
}

void check_nesting(Builder *builder, int depth) {
  if (depth > LIMIT_CALL_DEPTH)
    builder_fail(builder, "calls, branches and loops nest more than %d deep", LIMIT_CALL_DEPTH);
}

static void check_size(Builder *builder, const Shape *shape) {
  if (shape_rank(shape) > LIMIT_RANK)
    builder_fail(builder, "a rank of %zu is past the limit of %d", shape_rank(shape), LIMIT_RANK);
  // An empty array's other dimensions count too, so that no product of dimensions can overflow.
  int64_t bytes = (int64_t)type_size(shape->type);
  for (size_t i = 0; i < shape_rank(shape); i++) {
    int64_t size = shape_dim(shape, i);
    if (size < 0 || (size && __builtin_mul_overflow(bytes, size, &bytes)))
      builder_fail(builder, "the shape %s %s", shape_string(builder->arena, shape),
                   size < 0 ? "has a negative dimension" : "is too large");
  }
}

const Shape *array_shape(Builder *builder, ElementType type, Ints dims) {
  const Shape *shape = dims.count ? shape_array(builder->arena, type, dims) : shape_scalar(type);
  check_size(builder, shape);
  return shape;
}

Value value_start(Builder *builder, HloOpcode opcode, Values operands, const Shape *shape) {
  Value value = arena_alloc(builder->nodes, sizeof *value + operands.count * sizeof(Value));
  HloInstruction *instruction = &value->instruction;
  instruction->opcode = opcode;
  instruction->shape = shape;
  instruction->parent = &builder->scope->computation;
  instruction->metadata = builder->metadata;
  instruction->at = builder->at;
  instruction->operands = (HloInstruction **)(value + 1);
  instruction->operand_count = (uint32_t)operands.count;
  value->is_constant = true;
  for (size_t i = 0; i < operands.count; i++) {
    Value operand = value_here(operands.items[i]);
    instruction->operands[i] = &operand->instruction;
    value->is_constant &= operand->is_constant;
  }
  return value;
}

void value_set_callees(Value value, Scope *const *callees, size_t count) {
  HloComputation **computations = NEW_ARRAY(builder_of(value)->nodes, HloComputation *, count);
  for (size_t i = 0; i < count; i++) computations[i] = &callees[i]->computation;
  value->instruction.callees = computations;
  value->instruction.callee_count = (uint32_t)count;
}

// Passes on to a value's scope what its opcode and its callees bring.
static void inherit(Value value) {
  Scope *scope = scope_of(value);
  for (size_t i = 0; i < value->instruction.callee_count; i++) {
    const Scope *callee = (const Scope *)value->instruction.callees[i];
    if (scope->height <= callee->height) scope->height = callee->height + 1;
  }
  check_nesting(scope->builder, scope->height);
  if (!hlo_has_effect(&value->instruction)) return;
  value->is_constant = false;
  value->origin = "random numbers"; // Lowering makes no other effect.
  if (scope->builder->is_rewriting) scope_keep(value);
}

Value value_finish(Value value) {
  Builder *builder = builder_of(value);
  HloInstruction *instruction = &value->instruction;
  InferredShape inferred =
      hlo_infer_shape(builder->arena, instruction, (HloInferOptions){.strict = true});
  if (!inferred.shape)
    builder_fail(builder, "cannot make its %s: %s", hlo_opcode_name(instruction->opcode),
                 inferred.problem);
  check_size(builder, inferred.shape);
  instruction->shape = inferred.shape;
  if (builder->sharding) {
    const Sharding *sharding =
        sharding_for_shape(builder->arena, builder->sharding, inferred.shape);
    hlo_set(instruction, ATTR_SHARDING, (HloValue){.sharding = sharding});
  }
  inherit(value);
  return value;
}

bool is_plain(Value value, HloOpcode opcode) {
  if (opcode_of(value) != opcode || value->is_irregular) return false;
  const Sharding *sharding = hlo_sharding(&value->instruction);
  return !sharding || sharding == builder_of(value)->sharding;
}

Value parameter(Builder *builder, const Shape *shape, const char *origin) {
  Value value = value_start(builder, HLO_PARAMETER, NO_VALUES, shape);
  ValueVec *parameters = &builder->scope->parameters;
  hlo_set_int(&value->instruction, ATTR_PARAMETER_NUMBER, (int64_t)parameters->count);
  vec_push(builder->arena, parameters, value);
  value->is_constant = false;
  value->origin = origin;
  return value;
}

Value tuple(Builder *builder, Values elements) {
  return value_finish(value_start(builder, HLO_TUPLE, elements, NULL));
}

Value tuple_element(Value value, size_t index) {
  if (is_plain(value, HLO_TUPLE) && index < value->instruction.operand_count)
    return operand_of(value, index);
  Value element = value_start(builder_of(value), HLO_GET_TUPLE_ELEMENT, VALUES(value), NULL);
  hlo_set_int(&element->instruction, ATTR_INDEX, (int64_t)index);
  return value_finish(element);
}

Values untuple(Value value) {
  bool is_tuple = shape_is_tuple(shape_of(value));
  size_t count = is_tuple ? shape_of(value)->element_count : 1;
  Value *elements = NEW_ARRAY(builder_of(value)->arena, Value, count);
  for (size_t i = 0; i < count; i++) elements[i] = is_tuple ? tuple_element(value, i) : value;
  return (Values){elements, count};
}
