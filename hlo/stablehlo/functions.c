// Functions, regions and control flow. Each op's results are built from its operands' and then held
// to the types that it declares. A function is built once for each kind of arguments.
#include "base/limits.h"
#include "hlo/build/constant.h"
#include "hlo/build/fold.h"
#include "hlo/build/reduction.h"
#include "hlo/stablehlo/importer.h"

enum { MOST_KEYED_ELEMENTS = 16 };

static bool is_op(const MlirOp *op, const char *name) {
  return op->name->row && strcmp(op->name->row->name, name) == 0;
}

static void blame(Importer *importer, const MlirOp *op) {
  importer->current = op;
  importer->artifact.at = op->at;
  if (!importer->call) importer->builder->at = op->at;
}

MlirFunction *function_named(const Import *import, const MlirEntry *name) {
  Span text = mlir_string(import->artifact, name);
  MlirFunction *function = table_get(&import->importer->functions, text);
  if (!function) refuse_op(import, "the module has no function %s", quoted_in(import, text));
  return function;
}

static MlirFunction *callee_of(const Import *import) {
  return function_named(
      import, op_attribute(import, is_op(import->op, "call") ? "callee" : "decomposition"));
}

static void count_uses(Importer *importer, const MlirRegion *region) {
  importer->steps_left += region->op_count;
  for (size_t at = 0; at < region->op_count; at++) {
    const MlirOp *op = &region->ops[at];
    blame(importer, op);
    if (op->name->row && op->name->row->import == IMPORT_CALL)
      callee_of(&(Import){importer, &importer->artifact, importer->builder, op})->call_sites++;
    for (size_t i = 0; i < op->region_count; i++) count_uses(importer, &op->regions[i]);
  }
}

// Beside its functions, a module may hold Shardy's meshes of devices.
MlirFunction *find_functions(Importer *importer) {
  Artifact *artifact = &importer->artifact;
  const MlirRegion *body = artifact->module->regions;
  MlirFunction *last = NULL;
  for (size_t at = 0; at < body->op_count; at++) {
    const MlirOp *op = &body->ops[at];
    importer->uses_shardy |= span_is(op->name->dialect, "sdy");
    if (!is_op(op, "func")) continue;
    blame(importer, op);
    Span name = mlir_string(
        artifact, op_attribute(&(Import){importer, artifact, importer->builder, op}, "sym_name"));
    if (op->region_count != 1) builder_fail(importer->builder, "it must have one body");
    last = arena_copy(artifact->arena, &(MlirFunction){op, name, .callees = {artifact->arena}},
                      sizeof *last);
    table_set(&importer->functions, name, last);
  }
  importer->steps_left = LIMIT_RELOWERED_NODES;
  count_uses(importer, body);
  blame(importer, artifact->module);
  importer->current = NULL;
  MlirFunction *main =
      table_count(&importer->functions) == 1 ? last : table_get(&importer->functions, SPAN("main"));
  if (!main)
    builder_fail(importer->builder, "the module has no function \"main\" in the VHLO dialect");
  return main;
}

static Value value_numbered(Importer *importer, size_t number) {
  Bindings bindings = importer->bindings;
  Value value = number >= bindings.first && number < bindings.end
                    ? bindings.values[number - bindings.first]
                    : NULL;
  if (!value) builder_fail(importer->builder, "an operand is not defined before it");
  if (number >= bindings.first_reachable) return value;
  const char *why = "is no tensor";
  const Literal *literal = shape_is_array(shape_of(value)) ? fold(value, &why) : NULL;
  if (!literal)
    builder_fail(importer->builder,
                 "a reducer can use only constants from outside, but an operand %s", why);
  return constant(importer->builder, literal);
}

static Values operands_of_op(Importer *importer, const MlirOp *op) {
  Value *operands = NEW_ARRAY(importer->artifact.arena, Value, op->operand_count);
  for (size_t i = 0; i < op->operand_count; i++)
    operands[i] = value_numbered(importer, op->operands[i]);
  return (Values){operands, op->operand_count};
}

static void bind(Importer *importer, size_t first, MlirEntries types, Values values,
                 const char *what) {
  Builder *builder = importer->builder;
  if (types.count != values.count)
    builder_fail(builder, "it declares %zu %s%s, but has %zu", types.count, what,
                 plural(types.count), values.count);
  for (size_t i = 0; i < values.count; i++) {
    const Shape *declared = mlir_shape(&importer->artifact, types.items[i]);
    if (!shape_matches(declared, shape_of(values.items[i]), IGNORE_LAYOUT | IGNORE_DYNAMIC))
      builder_fail(builder, "%s %zu is %s, but should be %s", what, i, shape_text(values.items[i]),
                   shape_string(builder->arena, declared));
    importer->bindings.values[first + i - importer->bindings.first] = values.items[i];
  }
}

// Shardy's ops that only say where a value should lie, and the casts between its types and VHLO's.
static bool is_pass_through(const MlirOp *op) {
  Span name = op->name->name;
  return op->operand_count == 1 && op->result_types.count == 1 &&
         (span_is(op->name->dialect, "sdy")
              ? span_is(name, "sharding_constraint") || span_is(name, "reshard")
              : span_is(name, "unrealized_conversion_cast"));
}

static void import_step(Importer *importer, const MlirOp *op) {
  Builder *builder = importer->builder;
  blame(importer, op);
  if (!importer->steps_left--)
    builder_fail(builder, "functions that are built more than once pass the limit of %d ops",
                 LIMIT_RELOWERED_NODES);
  Import import = {importer, &importer->artifact, builder,
                   op,       op->name->row,       .operands = operands_of_op(importer, op)};
  if (is_pass_through(op)) {
    importer->bindings.values[op->first_result - importer->bindings.first] =
        import.operands.items[0];
    return;
  }
  if (!import.row) builder_fail(builder, "tfprep does not know this op");
  builder->metadata = metadata_of(importer, op->location);
  bind(importer, op->first_result, op->result_types, import_op(&import), "result");
}

static const MlirOp *terminator_of(Importer *importer, const MlirRegion *region) {
  if (!region->op_count || !is_op(&region->ops[region->op_count - 1], "return"))
    builder_fail(importer->builder, "a region does not end with a return");
  return &region->ops[region->op_count - 1];
}

static Values import_region(Importer *importer, const MlirRegion *region, Values arguments) {
  const MlirOp *owner = importer->current, *last = terminator_of(importer, region);
  const char *at = importer->artifact.at;
  Span metadata = importer->builder->metadata;
  check_nesting(importer->builder, ++importer->depth);
  bind(importer, region->first_value, region->argument_types, arguments, "argument");
  for (const MlirOp *op = region->ops; op < last; op++) import_step(importer, op);
  blame(importer, last);
  Values results = operands_of_op(importer, last);
  importer->depth--;
  if (owner) blame(importer, owner);
  importer->current = owner;
  importer->artifact.at = at;
  importer->builder->metadata = metadata;
  return results;
}

Values import_function(Importer *importer, const MlirFunction *function, Values arguments) {
  const MlirRegion *body = function->op->regions;
  Bindings outer = importer->bindings;
  Arena *frame = arena_new(arena_context(importer->artifact.arena));
  Value *values = NEW_ARRAY(frame, Value, body->end_value - body->first_value);
  importer->bindings = (Bindings){values, body->first_value, body->end_value};
  Values results = import_region(importer, body, arguments);
  importer->bindings = outer;
  arena_free(frame);
  return results;
}

Scope *import_reducer(Importer *importer, const MlirRegion *region, const MlirFunction *function) {
  Builder *builder = importer->builder;
  if (function) region = function->op->regions;
  computation_open(builder, "region");
  Value *parameters = NEW_ARRAY(builder->arena, Value, region->argument_types.count);
  for (size_t i = 0; i < region->argument_types.count; i++) {
    const Shape *shape = mlir_shape(&importer->artifact, region->argument_types.items[i]);
    if (!shape_is_scalar(shape)) builder_fail(builder, "its region must take scalars");
    parameters[i] = scalar_parameter(builder, shape->type);
  }
  Values arguments = {parameters, region->argument_types.count};
  size_t outer_reach = importer->bindings.first_reachable;
  importer->bindings.first_reachable = region->first_value;
  Values results = function ? import_function(importer, function, arguments)
                            : import_region(importer, region, arguments);
  importer->bindings.first_reachable = outer_reach;
  return computation_close(results.count == 1 ? results.items[0] : tuple(builder, results));
}

// Dimensions are passed as small integers, so a callee is built anew for each value of one.
static const Literal *keyed_literal(Value argument) {
  bool is_small = has_kind(argument, KIND_PRED | KIND_INTEGER) &&
                  element_count(argument) <= MOST_KEYED_ELEMENTS;
  return is_small ? fold(argument, NULL) : NULL;
}

static Span key_of_arguments(Arena *arena, Values arguments) {
  Buffer key = {.arena = arena};
  for (size_t i = 0; i < arguments.count; i++) {
    const Literal *literal = keyed_literal(arguments.items[i]);
    shape_print(&key, shape_of(arguments.items[i]), false);
    buffer_append_text(&key, literal ? "=" : is_constant(arguments.items[i]) ? "!" : "?");
    if (literal)
      buffer_append(&key, (Span){(const char *)literal->data, literal_byte_size(literal)});
  }
  return buffer_span(&key);
}

// A function with one caller is built in place.
Values import_call(Import *import) {
  Importer *importer = import->importer;
  if (is_op(import->op, "composite") &&
      chlo_op_called(mlir_string(import->artifact, op_attribute(import, "name")))) {
    import->dictionary = op_attribute(import, "composite_attributes");
    return import_custom_call(import);
  }
  MlirFunction *function = callee_of(import);
  Values arguments = import->operands;
  if (function->call_sites == 1) return import_function(importer, function, arguments);
  TableEntry *known =
      table_entry(&function->callees, key_of_arguments(import->artifact->arena, arguments));
  if (known->value) return call(known->value, arguments);
  Callee *callee = callee_open(import->builder, function->name, arguments);
  callee_close(callee, import_function(importer, function, callee_parameters(callee)));
  bool suits_others = true;
  for (size_t i = 0; i < arguments.count; i++)
    suits_others &= !callee_folded(callee, i) || keyed_literal(arguments.items[i]);
  if (suits_others) known->value = callee;
  return call(callee, arguments);
}

// A known selector leaves one branch. The others may be for other platforms, and need not be valid
// here.
Values import_branch(Import *import) {
  const MlirOp *op = import->op;
  require_operands(import, 1, 1);
  Value selector = import->operands.items[0];
  bool is_if = is_op(op, "if");
  if (!shape_equal(shape_of(selector), shape_scalar(is_if ? TYPE_PRED : TYPE_S32)) ||
      (is_if ? op->region_count != 2 : !op->region_count))
    refuse_op(import, "%s cannot choose among %zu branches", shape_text(selector),
              op->region_count);
  const Literal *known = fold(selector, NULL);
  if (known) {
    uint64_t chosen = is_if ? !literal_int(known, 0) : (uint64_t)literal_int(known, 0);
    return import_region(import->importer,
                         &op->regions[chosen < op->region_count ? chosen : op->region_count - 1],
                         NO_VALUES);
  }
  Branch *branches = NEW_ARRAY(import->artifact->arena, Branch, op->region_count);
  for (size_t i = 0; i < op->region_count; i++) {
    branches[i].scope = branch_open(import->builder);
    branches[i].results = import_region(import->importer, &op->regions[i], NO_VALUES);
    branch_leave(branches[i].scope);
  }
  return conditional(selector, branches, op->region_count);
}

// The items that the loop changes; the body hands the others back as they came.
static Values changing(Arena *arena, Values all, const bool *changes) {
  ValueVec some = {0};
  for (size_t i = 0; i < all.count; i++)
    if (changes[i]) vec_push(arena, &some, all.items[i]);
  return VALUES_OF(some);
}

static Values with_changes(Arena *arena, Values initial, const bool *changes, Values changed) {
  Value *all = NEW_ARRAY(arena, Value, initial.count);
  for (size_t i = 0; i < initial.count; i++)
    all[i] = changes[i] ? *changed.items++ : initial.items[i];
  return (Values){all, initial.count};
}

// What the loop does not change is used from outside, so that dimensions and weights stay constant.
Values import_loop(Import *import) {
  Importer *importer = import->importer;
  Arena *arena = import->artifact->arena;
  Values initial = import->operands;
  if (import->op->region_count != 2) refuse_op(import, "it must have a condition and a body");
  const MlirRegion *condition = import->op->regions, *body = condition + 1;
  const MlirOp *last = terminator_of(importer, body);
  if (last->operand_count != initial.count)
    refuse_op(import, "its body must return a value for each operand");
  bool *changes = NEW_ARRAY(arena, bool, initial.count);
  for (size_t i = 0; i < initial.count; i++)
    changes[i] = last->operands[i] != body->first_value + i;
  Loop *loop = loop_open(import->builder, changing(arena, initial, changes));
  Values verdict =
      import_region(importer, condition, with_changes(arena, initial, changes, loop_states(loop)));
  if (verdict.count != 1) refuse_op(import, "its condition must return one value");
  loop_while(loop, verdict.items[0]);
  Values next =
      import_region(importer, body, with_changes(arena, initial, changes, loop_states(loop)));
  return with_changes(arena, initial, changes, loop_close(loop, changing(arena, next, changes)));
}
