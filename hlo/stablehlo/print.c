// Prints ops in MLIR's generic form, which every version of StableHLO reads. Tuples are flattened:
// a value is the list of its arrays, so making a tuple or taking one apart prints nothing. A
// computation is printed in the region that uses it, unless many do and it is worth a function.
#include "hlo/stablehlo/print.h"

#include "base/format/number.h"
#include "base/limits.h"
#include "hlo/ir/metadata.h"
#include "hlo/ir/names.h"
#include "hlo/stablehlo/syntax.h"

enum { MOST_REPEATED_INSTRUCTIONS = 16, DEEPEST_INLINE = 16 };

// An array or a token, and what the text calls it.
typedef struct {
  const char *name;
  const Shape *shape;
} Leaf;

// A Vec. Of a tuple, it may also say where each element starts.
typedef struct {
  Leaf *items;
  size_t count, capacity;
  const size_t *starts;
} Leaves;

typedef struct {
  Arena *arena;
  Buffer *out;
  bool elides;
  bool *is_function; // By computation.
  int depth;
} Printer;

static void start_line(const Printer *printer) {
  for (int i = 0; i < printer->depth; i++) buffer_append_text(printer->out, "  ");
}

static void add_leaves(Arena *arena, Leaves *leaves, const Shape *shape) {
  if (!shape_is_tuple(shape)) vec_push(arena, leaves, (Leaf){NULL, shape});
  for (size_t i = 0; i < shape->element_count; i++) add_leaves(arena, leaves, shape->elements[i]);
}

static void append_leaves(Arena *arena, Leaves *to, Leaves from) {
  for (size_t i = 0; i < from.count; i++) vec_push(arena, to, from.items[i]);
}

// Several are NAME#0, NAME#1, ... as an op's results, or with another `mark` as arguments.
static Leaves named_leaves(const Printer *printer, Span name, const Shape *shape,
                           const char *mark) {
  Leaves leaves = {0};
  add_leaves(printer->arena, &leaves, shape);
  for (size_t i = 0; i < leaves.count; i++)
    leaves.items[i].name =
        (leaves.count == 1 && *mark == '#'
             ? arena_format(printer->arena, "%%%.*s", SPAN_ARGS(name))
             : arena_format(printer->arena, "%%%.*s%s%zu", SPAN_ARGS(name), mark, i))
            .data;
  return leaves;
}

enum { WITH_NAMES = 1, WITH_TYPES = 2 };

static void print_leaf(Buffer *out, Leaf leaf, unsigned parts) {
  if (parts & WITH_NAMES) buffer_append_text(out, leaf.name);
  if (parts == (WITH_NAMES | WITH_TYPES)) buffer_append_text(out, ": ");
  if (parts & WITH_TYPES) mlir_print_type(out, leaf.shape);
}

static void print_leaves(Buffer *out, Leaves leaves, unsigned parts) {
  buffer_append_byte(out, '(');
  for (size_t i = 0; i < leaves.count; i++) {
    if (i) buffer_append_text(out, ", ");
    print_leaf(out, leaves.items[i], parts);
  }
  buffer_append_byte(out, ')');
}

static void start_op(const Printer *printer, Span name, size_t result_count, const char *dialect,
                     const char *op, Leaves operands) {
  Buffer *out = printer->out;
  start_line(printer);
  if (result_count) buffer_format(out, "%%%.*s", SPAN_ARGS(name));
  if (result_count > 1) buffer_format(out, ":%zu", result_count);
  buffer_format(out, "%s\"%s%s\"", result_count ? " = " : "", dialect, op);
  print_leaves(out, operands, WITH_NAMES);
}

static void end_op(const Printer *printer, Leaves operands, Leaves results, Span metadata) {
  Buffer *out = printer->out;
  buffer_append_text(out, " : ");
  print_leaves(out, operands, WITH_TYPES);
  buffer_append_text(out, " -> ");
  if (results.count == 1) mlir_print_type(out, results.items[0].shape);
  else print_leaves(out, results, WITH_TYPES);
  Span origin = hlo_metadata_op_name(metadata);
  if (origin.size) {
    buffer_append_text(out, " loc(");
    mlir_print_string(out, origin);
    buffer_append_byte(out, ')');
  }
  buffer_append_byte(out, '\n');
}

// What follows from an instruction's name, for a value that only the text needs.
static Span derived_name(const Printer *printer, Span name, const char *role, size_t index) {
  return arena_format(printer->arena, "%.*s$%s%zu", SPAN_ARGS(name), role, index);
}

static Leaves print_constant(const Printer *printer, Span name, const Literal *literal,
                             const Sharding *sharding) {
  Leaves leaves = {0};
  for (size_t i = 0; i < literal->shape->element_count; i++)
    append_leaves(printer->arena, &leaves,
                  print_constant(printer, derived_name(printer, name, "part", i),
                                 literal->elements[i], NULL));
  if (shape_is_tuple(literal->shape)) return leaves;
  leaves = named_leaves(printer, name, literal->shape, "#");
  MlirDictionary attributes = {printer->out};
  start_op(printer, name, 1, "stablehlo.", "constant", (Leaves){0});
  mlir_entry(&attributes, "value = ");
  mlir_print_elements(printer->out, literal, printer->elides);
  mlir_add_sharding(&attributes, sharding);
  mlir_close(&attributes);
  end_op(printer, (Leaves){0}, leaves, (Span){0});
  return leaves;
}

static Span function_name(const HloComputation *computation) {
  return computation == computation->module->entry ? SPAN("main")
         : span_is(computation->name, "main")      ? SPAN("main$callee")
                                                   : computation->name;
}

static Leaves print_body(Printer *printer, const HloComputation *computation, Leaves arguments);

static Leaves print_call(Printer *printer, Span name, const HloComputation *callee,
                         Leaves arguments) {
  if (!printer->is_function[callee->index]) return print_body(printer, callee, arguments);
  Leaves results = named_leaves(printer, name, callee->root->shape, "#");
  start_op(printer, name, results.count, "func.", "call", arguments);
  buffer_append_text(printer->out, " {callee = @");
  mlir_print_string(printer->out, function_name(callee));
  buffer_append_byte(printer->out, '}');
  end_op(printer, arguments, results, (Span){0});
  return results;
}

static void print_return(const Printer *printer, const char *dialect, Leaves results) {
  start_op(printer, (Span){0}, 0, dialect, "return", results);
  end_op(printer, results, (Leaves){0}, (Span){0});
}

static Leaves parameter_leaves(const Printer *printer, const HloComputation *computation) {
  Leaves leaves = {0};
  for (size_t i = 0; i < computation->parameter_count; i++) {
    const HloInstruction *parameter = computation->parameters[i];
    append_leaves(printer->arena, &leaves,
                  named_leaves(printer, parameter->name, parameter->shape,
                               shape_is_tuple(parameter->shape) ? "$" : "#"));
  }
  return leaves;
}

// A branch takes no arguments: it uses its operand from outside. A loop has its condition first.
static void print_regions(Printer *printer, const HloInstruction *instruction,
                          const Leaves *values) {
  Buffer *out = printer->out;
  for (size_t i = 0; i < instruction->callee_count; i++) {
    const HloComputation *callee =
        instruction->callees[instruction->opcode == HLO_WHILE ? 1 - i : i];
    bool is_branch = instruction->opcode == HLO_CONDITIONAL;
    Leaves arguments =
        is_branch ? values[instruction->operands[i + 1]->index] : parameter_leaves(printer, callee);
    buffer_append_text(out, i ? ", {\n" : " ({\n");
    if (!is_branch) {
      start_line(printer);
      buffer_append_text(out, "^bb0");
      print_leaves(out, arguments, WITH_NAMES | WITH_TYPES);
      buffer_append_text(out, ":\n");
    }
    printer->depth++;
    print_return(printer, "stablehlo.",
                 print_call(printer, derived_name(printer, instruction->name, "call", i), callee,
                            arguments));
    printer->depth--;
    start_line(printer);
    buffer_append_text(out, i + 1 < instruction->callee_count ? "}" : "})");
  }
}

static Leaves operand_leaves(const Printer *printer, const HloInstruction *instruction,
                             const Leaves *values, size_t count) {
  Leaves operands = {0};
  for (size_t i = 0; i < count; i++)
    append_leaves(printer->arena, &operands, values[instruction->operands[i]->index]);
  return operands;
}

// Where StableHLO has no op of the instruction's form, other ops go around the nearest one.

// One of those, with one result. `attribute` may be NULL.
static Leaves print_extra_op(const Printer *printer, Span name, const char *op, Leaves operands,
                             const Shape *shape, const char *attribute) {
  Leaves results = named_leaves(printer, name, shape, "#");
  MlirDictionary attributes = {printer->out};
  start_op(printer, name, 1, "stablehlo.", op, operands);
  if (attribute) mlir_entry(&attributes, attribute);
  mlir_close(&attributes);
  end_op(printer, operands, results, (Span){0});
  return results;
}

static Leaves only(Leaf *leaf) { return (Leaves){leaf, 1, 1}; }

// The starts of a slice or an update are scalars, where HLO also allows one vector.
static void split_starts(const Printer *printer, Span name, Leaves *operands) {
  Arena *arena = printer->arena;
  Leaf starts = vec_pop(operands);
  ElementType type = starts.shape->type;
  for (size_t i = 0; i < (size_t)shape_dim(starts.shape, 0); i++) {
    Span range = arena_format(arena,
                              "limit_indices = array<i64: %zu>, start_indices = array<i64: %zu>, "
                              "strides = array<i64: 1>",
                              i + 1, i);
    Leaves item = print_extra_op(printer, derived_name(printer, name, "item", i), "slice",
                                 only(&starts), shape_array(arena, type, INTS(1)), range.data);
    append_leaves(arena, operands,
                  print_extra_op(printer, derived_name(printer, name, "start", i), "reshape", item,
                                 shape_scalar(type), NULL));
  }
}

// The sizes of a dynamic reshape are one vector, where HLO has scalars.
static void join_sizes(const Printer *printer, Span name, Leaves *operands) {
  Arena *arena = printer->arena;
  Leaves items = {0};
  for (size_t i = 1; i < operands->count; i++)
    append_leaves(arena, &items,
                  print_extra_op(printer, derived_name(printer, name, "size", i - 1), "reshape",
                                 only(&operands->items[i]), shape_array(arena, TYPE_S32, INTS(1)),
                                 NULL));
  operands->count = 1;
  append_leaves(arena, operands,
                print_extra_op(printer, derived_name(printer, name, "sizes", 0), "concatenate",
                               items, shape_array(arena, TYPE_S32, INTS((int64_t)items.count)),
                               "dimension = 0 : i64"));
}

// The smallest are the largest in the opposite order, which this gives, and also undoes.
static Leaf reverse_order(const Printer *printer, Span name, size_t step, Leaf x) {
  const char *op = type_is(x.shape->type, KIND_FLOAT) ? "negate" : "not";
  Span own = derived_name(printer, name, "reversed", step);
  return print_extra_op(printer, own, op, only(&x), x.shape, NULL).items[0];
}

static bool takes_smallest(const HloInstruction *instruction) {
  return instruction->opcode == HLO_TOPK && !hlo_bool(instruction, ATTR_LARGEST);
}

static Leaves adapted_operands(const Printer *printer, const HloInstruction *instruction,
                               const Leaves *values) {
  HloOpcode opcode = instruction->opcode;
  Span name = instruction->name;
  Leaves operands = operand_leaves(printer, instruction, values,
                                   opcode == HLO_CONDITIONAL ? 1 : instruction->operand_count);
  size_t first_start = opcode == HLO_DYNAMIC_SLICE ? 1 : 2;
  if ((opcode == HLO_DYNAMIC_SLICE || opcode == HLO_DYNAMIC_UPDATE_SLICE) &&
      operands.count > first_start && shape_rank(operands.items[first_start].shape))
    split_starts(printer, name, &operands);
  if (opcode == HLO_DYNAMIC_RESHAPE && operands.count > 1) join_sizes(printer, name, &operands);
  if (takes_smallest(instruction))
    operands.items[0] = reverse_order(printer, name, 0, operands.items[0]);
  if (opcode == HLO_RNG) {
    const Literal *dims = literal_from_ints(printer->arena, TYPE_S64, instruction->shape->dims);
    append_leaves(printer->arena, &operands,
                  print_constant(printer, derived_name(printer, name, "dims", 0), dims, NULL));
  }
  return operands;
}

// The name of the op, where it is not that of the opcode's row; else NULL.
static const char *other_op_name(const HloInstruction *instruction) {
  switch (instruction->opcode) {
  // StableHLO defines the sum of booleans as HLO does, but XLA runs it as an exclusive or.
  case HLO_ADD: return instruction->shape->type == TYPE_PRED ? "or" : NULL;
  case HLO_CONDITIONAL: return hlo_operand_shape(instruction, 0)->type == TYPE_PRED ? "if" : NULL;
  case HLO_DYNAMIC_RESHAPE: return shape_rank(instruction->shape) ? "dynamic_reshape" : NULL;
  default: return NULL;
  }
}

static Leaves print_op(Printer *printer, const HloInstruction *instruction, const Leaves *values) {
  HloOpcode opcode = instruction->opcode;
  if (opcode == HLO_BITCAST || opcode == HLO_DYNAMIC_RESHAPE) opcode = HLO_RESHAPE;
  const StablehloOp *row = stablehlo_op_for(opcode);
  const char *dialect = row ? "stablehlo." : "chlo.", *name = other_op_name(instruction);
  if (!row) row = &chlo_op_for(opcode)->op;
  Leaves operands = adapted_operands(printer, instruction, values);
  Leaves results = named_leaves(printer, instruction->name, instruction->shape, "#");
  start_op(printer, instruction->name, results.count, dialect, name ? name : row->name, operands);
  print_regions(printer, instruction, values);
  MlirDictionary attributes = {printer->out};
  mlir_add_fields(&attributes, row, instruction);
  if (opcode == HLO_ALL_TO_ALL) {
    const ReplicaGroups *groups = hlo_get(instruction, ATTR_REPLICA_GROUPS).replica_groups;
    long long count = (long long)replica_groups_expand(printer->arena, groups).items[0].count;
    mlir_entry(&attributes, arena_format(printer->arena, "split_count = %lld : i64", count).data);
  }
  const Sharding *sharding = hlo_sharding(instruction);
  mlir_add_sharding(&attributes, sharding && results.count == 1 && sharding->element_count
                                     ? sharding->elements[0]
                                     : sharding);
  mlir_add_frontend_attributes(&attributes,
                               hlo_get(instruction, ATTR_FRONTEND_ATTRIBUTES).frontend);
  mlir_close(&attributes);
  end_op(printer, operands, results, instruction->metadata);
  if (takes_smallest(instruction))
    results.items[0] = reverse_order(printer, instruction->name, 1, results.items[0]);
  return results;
}

// A tuple's elements are found once, since each of very many may be asked for.
static Leaves element_leaves(const Printer *printer, const HloInstruction *element, Leaves *tuple) {
  const Shape *shape = hlo_operand_shape(element, 0);
  if (!tuple->starts) {
    size_t *starts = NEW_ARRAY(printer->arena, size_t, shape->element_count + 1);
    for (size_t i = 0; i < shape->element_count; i++)
      starts[i + 1] = starts[i] + shape_leaf_count(shape->elements[i]);
    tuple->starts = starts;
  }
  const size_t *start = tuple->starts + hlo_int(element, ATTR_INDEX);
  size_t count = start[1] - start[0];
  return (Leaves){count ? tuple->items + *start : NULL, count, count};
}

// An array that is only passed on needs an op to carry a sharding of its own.
static Leaves with_sharding(const Printer *printer, const HloInstruction *instruction,
                            Leaves leaves) {
  if (!hlo_sharding(instruction) || !shape_is_array(instruction->shape)) return leaves;
  Span name = derived_name(printer, instruction->name, "sharded", 0);
  Leaves results = named_leaves(printer, name, instruction->shape, "#");
  MlirDictionary attributes = {printer->out};
  start_op(printer, name, 1, "stablehlo.", "custom_call", leaves);
  mlir_entry(&attributes, "call_target_name = \"Sharding\"");
  mlir_add_sharding(&attributes, hlo_sharding(instruction));
  mlir_close(&attributes);
  end_op(printer, leaves, results, instruction->metadata);
  return results;
}

static Leaves print_instruction(Printer *printer, const HloInstruction *instruction,
                                Leaves *values) {
  switch (instruction->opcode) {
  case HLO_CONSTANT:
    return print_constant(printer, instruction->name, hlo_literal(instruction),
                          hlo_sharding(instruction));
  case HLO_TUPLE: return operand_leaves(printer, instruction, values, instruction->operand_count);
  case HLO_GET_TUPLE_ELEMENT:
    return element_leaves(printer, instruction, &values[instruction->operands[0]->index]);
  case HLO_ADD_DEPENDENCY:
  case HLO_COPY:
  case HLO_DOMAIN:
    return with_sharding(printer, instruction, values[instruction->operands[0]->index]);
  case HLO_CALL:
  case HLO_FUSION: // It may have operands to spare.
    return with_sharding(printer, instruction,
                         print_call(printer, instruction->name, instruction->callees[0],
                                    operand_leaves(printer, instruction, values,
                                                   instruction->callees[0]->parameter_count)));
  default: return print_op(printer, instruction, values);
  }
}

static Leaves print_body(Printer *printer, const HloComputation *computation, Leaves arguments) {
  Leaves *values = NEW_ARRAY(printer->arena, Leaves, computation->instructions.count);
  for (size_t i = 0, next = 0; i < computation->parameter_count; i++) {
    size_t count = shape_leaf_count(computation->parameters[i]->shape);
    values[computation->parameters[i]->index] =
        (Leaves){count ? arguments.items + next : NULL, count, count};
    next += count;
  }
  for (size_t i = 0;
       i < computation->instructions.count && printer->out->size <= LIMIT_MESSAGE_BYTES; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    if (instruction->opcode != HLO_PARAMETER)
      values[i] = print_instruction(printer, instruction, values);
  }
  return values[computation->root->index];
}

static const Sharding *leaf_sharding(const HloInstruction *instruction, size_t leaf) {
  const Sharding *sharding = hlo_sharding(instruction);
  if (sharding && sharding->kind == SHARDING_TUPLE)
    sharding = leaf < sharding->element_count ? sharding->elements[leaf] : NULL;
  return sharding && (sharding->kind != SHARDING_UNKNOWN || sharding->group_kind) ? sharding : NULL;
}

// How many leaves stand before the one at `index`.
static size_t leaf_position(const Shape *shape, Ints index) {
  size_t position = 0;
  for (size_t depth = 0; depth < index.count; depth++) {
    for (int64_t i = 0; i < index.items[depth]; i++)
      position += shape_leaf_count(shape->elements[i]);
    shape = shape->elements[index.items[depth]];
  }
  return position;
}

// For each of the entry's arguments, the attribute that says who may take its buffer, or NULL.
static const char **buffer_notes(const Printer *printer, const HloModule *module, size_t count) {
  const HloComputation *entry = module->entry;
  const char **notes = NEW_ARRAY(printer->arena, const char *, count + 1);
  size_t *firsts = NEW_ARRAY(printer->arena, size_t, entry->parameter_count + 1);
  for (size_t i = 0; i < entry->parameter_count; i++)
    firsts[i + 1] = firsts[i] + shape_leaf_count(entry->parameters[i]->shape);
  for (size_t i = 0; i < module->donors.count; i++) {
    const BufferDonor *donor = &module->donors.items[i];
    notes[firsts[donor->parameter] + leaf_position(entry->parameters[donor->parameter]->shape,
                                                   donor->index)] = "jax.buffer_donor = true";
  }
  for (size_t i = 0; i < module->aliases.count; i++) {
    const Alias *alias = &module->aliases.items[i];
    if (!shape_is_tuple(shape_at(entry->root->shape, alias->output_index)))
      notes[firsts[alias->operand] +
            leaf_position(entry->parameters[alias->operand]->shape, alias->operand_index)] =
          arena_format(printer->arena, "tf.aliasing_output = %zu : i32",
                       leaf_position(entry->root->shape, alias->output_index))
              .data;
  }
  return notes;
}

static void print_signature_item(Buffer *out, size_t position, Leaf leaf, const Sharding *sharding,
                                 const char *note) {
  MlirDictionary attributes = {out};
  if (position) buffer_append_text(out, ", ");
  print_leaf(out, leaf, leaf.name ? WITH_NAMES | WITH_TYPES : WITH_TYPES);
  mlir_add_sharding(&attributes, sharding);
  if (note) mlir_entry(&attributes, note);
  mlir_close(&attributes);
}

static void print_function(Printer *printer, const HloComputation *computation) {
  Buffer *out = printer->out;
  bool is_entry = computation == computation->module->entry;
  Leaves arguments = parameter_leaves(printer, computation), results = {0};
  const char **notes =
      is_entry ? buffer_notes(printer, computation->module, arguments.count) : NULL;
  buffer_append_text(out, is_entry ? "  func.func public @main" : "  func.func private @");
  if (!is_entry) mlir_print_string(out, function_name(computation));
  buffer_append_byte(out, '(');
  for (size_t i = 0, next = 0; i < computation->parameter_count; i++) {
    const HloInstruction *parameter = computation->parameters[i];
    for (size_t leaf = 0, count = shape_leaf_count(parameter->shape); leaf < count; leaf++, next++)
      print_signature_item(out, next, arguments.items[next], leaf_sharding(parameter, leaf),
                           notes ? notes[next] : NULL);
  }
  buffer_append_text(out, ") -> (");
  add_leaves(printer->arena, &results, computation->root->shape);
  for (size_t i = 0; i < results.count; i++)
    print_signature_item(out, i, results.items[i], leaf_sharding(computation->root, i), NULL);
  buffer_append_text(out, ") {\n");
  printer->depth = 2;
  print_return(printer, "func.", print_body(printer, computation, arguments));
  buffer_append_text(out, "  }\n");
}

// Names stay unique only if what is printed twice lies in separate regions, so a computation that
// several calls share is a function however small it is. Returns false after reporting.
static bool plan_functions(Printer *printer, const HloModule *module) {
  Context *context = arena_context(printer->arena);
  ReportMark mark = report_mark(context);
  size_t count = module->computations.count, *users = NEW_ARRAY(printer->arena, size_t, count);
  bool *is_called = NEW_ARRAY(printer->arena, bool, count);
  int *depths = NEW_ARRAY(printer->arena, int, count);
  for (size_t c = count; c-- > 0;) {
    const HloComputation *computation = module->computations.items[c];
    if (!users[c] && computation != module->entry) continue;
    bool is_light = !is_called[c] && computation->instructions.count <= MOST_REPEATED_INSTRUCTIONS;
    for (size_t i = 0; is_light && i < computation->instructions.count; i++) {
      const HloInstruction *instruction = computation->instructions.items[i];
      is_light = !instruction->callee_count &&
                 (instruction->opcode != HLO_CONSTANT || shape_is_scalar(instruction->shape));
    }
    printer->is_function[c] =
        computation == module->entry || (!is_light && (users[c] > 1 || depths[c] > DEEPEST_INLINE));
    for (size_t i = 0; i < computation->instructions.count; i++) {
      const HloInstruction *instruction = computation->instructions.items[i];
      const char *gap = stablehlo_gap(instruction);
      if (gap)
        report_error(
            context,
            hlo_locate(module, report_has_room(context, SEVERITY_ERROR) ? instruction->at : NULL),
            "the %s %s cannot be written as StableHLO, which has no place for %s",
            hlo_opcode_name(instruction->opcode), quoted(context, instruction->name), gap);
      for (size_t k = 0; k < instruction->callee_count; k++) {
        size_t callee = instruction->callees[k]->index;
        users[callee]++;
        is_called[callee] |= instruction->opcode == HLO_CALL || instruction->opcode == HLO_FUSION;
        depths[callee] = printer->is_function[c] ? 1 : depths[c] + 1;
      }
    }
  }
  return no_errors_since(context, mark);
}

bool stablehlo_print(Rope *out, HloModule *module, bool elides) {
  Buffer text = {.arena = out->arena};
  Printer printer = {arena_new(arena_context(out->arena)), &text, elides};
  printer.is_function = NEW_ARRAY(printer.arena, bool, module->computations.count);
  bool is_expressible = plan_functions(&printer, module);
  hlo_module_make_names_unique(module);
  buffer_append_text(&text, "module @");
  mlir_print_string(&text, module->name.size ? module->name : SPAN("module"));
  buffer_format(
      &text, " attributes {mhlo.num_partitions = %lld : i32, mhlo.num_replicas = %lld : i32} {\n",
      (long long)module->config.partition_count, (long long)module->config.replica_count);
  for (size_t c = module->computations.count; is_expressible && c-- > 0;)
    if (printer.is_function[c]) print_function(&printer, module->computations.items[c]);
  buffer_append_text(&text, "}\n");
  arena_free(printer.arena);
  rope_append_view(out, buffer_span(&text));
  return is_expressible;
}
