// The two ways into the interpreter: folding one instruction, and running a module on arguments.
#include "hlo/eval/eval.h"

#include "base/limits.h"
#include "hlo/eval/machine.h"

typedef Vec(const Shape *) ShapeVec;
typedef Vec(const Literal *) LiteralVec;

static bool has_dynamic_size(const Object *object) {
  for (size_t i = 0; i < object->element_count; i++)
    if (has_dynamic_size(object->elements[i])) return true;
  return object->sizes != NULL;
}

Folded hlo_fold(Arena *arena, const HloInstruction *instruction, const Literal *const *operands) {
  for (size_t i = 0; i < instruction->operand_count; i++)
    if (literal_is_elided(operands[i])) return (Folded){NULL, instruction, "an operand is elided"};
  Machine *machine = machine_new(arena_context(arena));
  machine->is_folding = true;
  Object **inputs = NEW_ARRAY(machine->arena, Object *, instruction->operand_count);
  for (size_t i = 0; i < instruction->operand_count; i++)
    inputs[i] = object_borrow(&machine->heap, operands[i]);
  const Object *result = machine_step(machine, instruction, inputs);
  Folded folded = {NULL, machine->culprit};
  if (machine->reason) folded.reason = arena_copy_span(arena, span_of(machine->reason)).data;
  if (result && has_dynamic_size(result))
    folded = (Folded){NULL, instruction, "its size is dynamic"};
  else if (result) folded.literal = object_to_literal(arena, result);
  machine_free(machine);
  return folded;
}

static void list_arrays(Arena *arena, const Shape *shape, ShapeVec *arrays) {
  if (shape_is_array(shape)) vec_push(arena, arrays, shape);
  for (size_t i = 0; shape_is_tuple(shape) && i < shape->element_count; i++)
    list_arrays(arena, shape->elements[i], arrays);
}

Shapes hlo_run_parameters(Arena *arena, const HloModule *module) {
  ShapeVec arrays = {0};
  for (size_t i = 0; i < module->entry->parameter_count; i++)
    list_arrays(arena, module->entry->parameters[i]->shape, &arrays);
  return (Shapes){arrays.items, arrays.count};
}

static bool argument_fits(const Shape *given, const Shape *wanted) {
  if (given->type != wanted->type || shape_rank(given) != shape_rank(wanted)) return false;
  for (size_t axis = 0; axis < shape_rank(wanted); axis++) {
    int64_t size = shape_dim(given, axis), bound = shape_dim(wanted, axis);
    if (shape_dim_is_dynamic(wanted, axis) ? size > bound : size != bound) return false;
  }
  return true;
}

bool hlo_run_takes(Arena *arena, const HloModule *module, size_t count) {
  enum { MOST_LISTED = 20 };
  Shapes wanted = hlo_run_parameters(arena, module);
  if (wanted.count == count) return true;
  Context *context = arena_context(arena);
  Diagnostic *error = report_error(context, hlo_locate(module, NULL),
                                   "the module takes %zu argument%s, but got %zu", wanted.count,
                                   plural(wanted.count), count);
  Buffer list = {.arena = arena};
  for (size_t i = 0; i < wanted.count && i < MOST_LISTED; i++)
    buffer_format(&list, "%s%s", i ? ", " : "", shape_string(arena, wanted.items[i]));
  if (wanted.count)
    report_hint(context, error, "it takes %s%s", buffer_text(&list),
                wanted.count > MOST_LISTED ? ", ..." : "");
  return false;
}

static bool check_parameter(Arena *arena, const Shape *shape, size_t index, Location where) {
  int64_t size = shape_byte_size(shape);
  if (size >= 0 && size <= LIMIT_RUN_BYTES) return true;
  report_error(arena_context(arena), where, "the module takes %s as argument %zu, which %s",
               shape_string(arena, shape), index,
               shape_is_unbounded(shape) ? "has a dimension with no bound"
                                         : "is past the limit of 64 GiB");
  return false;
}

bool hlo_add_random_arguments(Arena *arena, const HloModule *module, uint64_t seed,
                              Literals *arguments) {
  Shapes wanted = hlo_run_parameters(arena, module);
  if (arguments->count >= wanted.count) return true;
  const Literal **all = NEW_ARRAY(arena, const Literal *, wanted.count);
  for (size_t i = 0; i < wanted.count; i++) {
    if (!check_parameter(arena, wanted.items[i], i, hlo_locate(module, NULL))) return false;
    all[i] =
        i < arguments->count ? arguments->items[i] : random_array(arena, wanted.items[i], seed, i);
  }
  *arguments = (Literals){all, wanted.count};
  return true;
}

static bool check_arguments(Arena *arena, const HloModule *module, RunRequest request) {
  Context *context = arena_context(arena);
  ReportMark mark = report_mark(context);
  Shapes wanted = hlo_run_parameters(arena, module);
  if (!hlo_run_takes(arena, module, request.arguments.count)) return false;
  for (size_t i = 0; i < wanted.count; i++) {
    const Shape *given = request.arguments.items[i]->shape, *shape = wanted.items[i];
    Location where = request.origins ? request.origins[i] : NOWHERE;
    if (check_parameter(arena, shape, i, where) && !argument_fits(given, shape))
      report_error(context, where, "argument %zu is %s, but the module takes %s", i,
                   shape_string(arena, given), shape_string(arena, shape));
  }
  return no_errors_since(context, mark);
}

// Builds a value of `shape` from the arrays at `*next`, and moves past them.
static Object *assemble(Heap *heap, const Shape *shape, const Literal *const **next) {
  if (shape_is_tuple(shape)) {
    Object *tuple = object_new_tuple(heap, shape->element_count);
    for (size_t i = 0; i < shape->element_count; i++)
      tuple->elements[i] = assemble(heap, shape->elements[i], next);
    return tuple;
  }
  if (!shape_is_array(shape)) return object_new(heap, shape);
  Object *given = object_borrow(heap, *(*next)++);
  if (ints_equal(given->array.dims, shape->dims)) return given;
  Object *padded = object_new(heap, shape);
  array_copy_corner(heap->arena, given->array.dims, padded->array, given->array);
  object_set_sizes(heap, padded, given->array.dims);
  return padded;
}

static void flatten(Arena *arena, const Object *object, LiteralVec *arrays) {
  if (type_is(object->array.type, KIND_ARRAY))
    vec_push(arena, arrays, object_to_literal(arena, object));
  for (size_t i = 0; i < object->element_count; i++) flatten(arena, object->elements[i], arrays);
}

static void report_stop(Context *context, const Machine *machine) {
  const HloInstruction *culprit = machine->culprit;
  Location where = hlo_locate(culprit->parent->module, culprit->at);
  Diagnostic *error =
      report_error(context, where, "cannot run the %s %s: %s", hlo_opcode_name(culprit->opcode),
                   quoted(context, culprit->name), machine->reason);
  if (culprit->opcode == HLO_CUSTOM_CALL)
    report_hint(context, error, "its target is %s",
                quoted(context, hlo_get(culprit, ATTR_CUSTOM_CALL_TARGET).string));
}

bool hlo_run(Arena *arena, const HloModule *module, RunRequest request, Literals *results) {
  if (!check_arguments(arena, module, request)) return false;
  const HloComputation *entry = module->entry;
  Machine *machine = machine_new(arena_context(arena));
  machine->seed = request.seed;
  machine->most_iterations = request.most_iterations;
  Object **arguments = NEW_ARRAY(machine->arena, Object *, entry->parameter_count);
  for (size_t i = 0; i < entry->parameter_count; i++)
    arguments[i] = assemble(&machine->heap, entry->parameters[i]->shape, &request.arguments.items);
  const Object *result = machine_call(machine, entry, arguments);
  LiteralVec arrays = {0};
  if (result) flatten(arena, result, &arrays);
  else report_stop(arena_context(arena), machine);
  *results = (Literals){arrays.items, arrays.count};
  machine_free(machine);
  return result != NULL;
}
