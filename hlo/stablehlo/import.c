// The two ways to take an artifact: as a module of its own, and as a call inside another.
#include "hlo/build/constant.h"
#include "hlo/build/elementwise.h"
#include "hlo/ir/names.h"
#include "hlo/serial/fields.h"
#include "hlo/stablehlo/importer.h"

typedef struct {
  Importer importer;
  Span bytes;
  Values results;    // Of a call.
  HloModule *module; // Or the module.
} Job;

bool stablehlo_is_artifact(Span bytes) { return span_starts_with(bytes, MLIR_MAGIC); }

// The dictionary of one of a function's arguments or results, or NULL.
static MlirEntry *attributes_of_item(Artifact *artifact, const MlirFunction *function,
                                     const char *list, size_t index) {
  MlirEntry *attribute = find_attribute(artifact, function->op, list);
  MlirEntries all = attribute ? mlir_items(artifact, attribute) : (MlirEntries){0};
  return index < all.count ? all.items[index] : NULL;
}

static Value import_parameter(Importer *importer, const MlirFunction *main, size_t index,
                              bool has_tuple) {
  Artifact *artifact = &importer->artifact;
  Builder *builder = importer->builder;
  const Shape *shape = mlir_shape(artifact, main->op->regions->argument_types.items[index]);
  if (shape_is_unbounded(shape)) {
    builder->hint = "export it for fixed shapes, or save it with jax2tf and give tfprep --batch";
    builder_fail(builder, "argument %zu is %s, which has a symbolic dimension", index,
                 shape_string(builder->arena, shape));
  }
  Value value = parameter(builder, shape, arena_format(builder->arena, "argument %zu", index).data);
  MlirEntry *notes = attributes_of_item(artifact, main, "arg_attrs", index);
  set_annotations(importer, notes, instruction_of(value));
  const MlirEntry *alias = mlir_find(artifact, notes, "tf.aliasing_output"),
                  *donor = mlir_find(artifact, notes, "jax.buffer_donor");
  if (alias) {
    Ints output = has_tuple ? ints_copy(builder->arena, INTS(mlir_int(artifact, alias))) : NO_INTS;
    vec_push(builder->arena, &builder->module->aliases, (Alias){output, (int64_t)index});
  } else if (donor && mlir_int(artifact, donor)) {
    vec_push(builder->arena, &builder->module->donors, (BufferDonor){(int64_t)index});
  }
  return value;
}

// A result with no sharding, beside one that has, is left to the compiler.
static Value import_root(Importer *importer, const MlirFunction *main, Values results) {
  Arena *arena = importer->builder->arena;
  const Sharding **shardings = NEW_ARRAY(arena, const Sharding *, results.count);
  static const Sharding unknown = {SHARDING_UNKNOWN};
  bool is_sharded = false;
  for (size_t i = 0; i < results.count; i++) {
    const Sharding *own =
        find_sharding(importer, attributes_of_item(&importer->artifact, main, "res_attrs", i));
    is_sharded |= own != NULL;
    shardings[i] = sharding_for_shape(arena, own ? own : &unknown, shape_of(results.items[i]));
  }
  Value root = results.count == 1 ? results.items[0] : tuple(importer->builder, results);
  if (!is_sharded) return root;
  if (results.count == 1) root = unary(HLO_COPY, root);
  const Sharding *whole =
      results.count == 1 ? shardings[0] : sharding_tuple(arena, shardings, results.count);
  hlo_set(instruction_of(root), ATTR_SHARDING, (HloValue){.sharding = whole});
  return root;
}

static void import_module_facts(Artifact *artifact, HloModule *module) {
  const MlirOp *op = artifact->module;
  const MlirEntry *name = op->properties.size
                              ? take_optional_attribute(&(Cursor){artifact, op->properties})
                              : mlir_find(artifact, op->dictionary, "sym_name");
  if (name) module->name = hlo_name_sanitize(module->arena, mlir_string(artifact, name));
  const MlirEntry *replicas = mlir_find(artifact, op->dictionary, "mhlo.num_replicas");
  const MlirEntry *partitions = mlir_find(artifact, op->dictionary, "mhlo.num_partitions");
  if (replicas) module->config.replica_count = size_max(mlir_int(artifact, replicas), 1);
  if (partitions) module->config.partition_count = size_max(mlir_int(artifact, partitions), 1);
}

static void import_module(void *state) {
  Job *job = state;
  Importer *importer = &job->importer;
  artifact_read(&importer->artifact, job->bytes);
  const MlirFunction *main = find_functions(importer);
  import_module_facts(&importer->artifact, importer->builder->module);
  const MlirRegion *body = main->op->regions;
  bool has_tuple = !body->op_count || body->ops[body->op_count - 1].operand_count != 1;
  Value *parameters = NEW_ARRAY(importer->artifact.arena, Value, body->argument_types.count);
  for (size_t i = 0; i < body->argument_types.count; i++)
    parameters[i] = import_parameter(importer, main, i, has_tuple);
  Values results =
      import_function(importer, main, (Values){parameters, body->argument_types.count});
  job->module = builder_finish(import_root(importer, main, results));
}

static Values call_arguments(Importer *importer, MlirEntries types) {
  Builder *builder = importer->builder;
  Values given = importer->call->arguments;
  Value *arguments = NEW_ARRAY(importer->artifact.arena, Value, types.count);
  size_t wanted = 0;
  for (size_t i = 0; i < types.count; i++) {
    const Shape *shape = mlir_shape(&importer->artifact, types.items[i]);
    if (i == 0 && importer->call->platform_index >= 0 && shape_is_scalar(shape))
      arguments[i] = scalar_int(builder, shape->type, importer->call->platform_index);
    else if (shape_is_token(shape))
      arguments[i] = value_finish(value_start(builder, HLO_AFTER_ALL, NO_VALUES, NULL));
    else if (wanted++ < given.count) arguments[i] = given.items[wanted - 1];
  }
  if (wanted != given.count)
    builder_fail(builder, "its module takes %zu tensor%s, but it has %zu", wanted, plural(wanted),
                 given.count);
  return (Values){arguments, types.count};
}

static void import_main_call(void *state) {
  Job *job = state;
  Importer *importer = &job->importer;
  artifact_read(&importer->artifact, job->bytes);
  const MlirFunction *main = find_functions(importer);
  importer->artifact.at = NULL; // Wrong arguments are not the module's fault.
  Values all =
      import_function(importer, main, call_arguments(importer, main->op->regions->argument_types));
  ValueVec results = {0};
  for (size_t i = 0; i < all.count; i++) {
    Values parts = all.count == 1 ? untuple(all.items[i]) : (Values){all.items + i, 1};
    for (size_t k = 0; k < parts.count; k++)
      if (!shape_is_token(shape_of(parts.items[k])))
        vec_push(importer->builder->arena, &results, parts.items[k]);
  }
  job->results = VALUES_OF(results);
}

// "vhlo.add_v1 "jit(f)/add": what is wrong"
static const char *describe_failure(Importer *importer) {
  Builder *builder = importer->builder;
  const MlirOp *op = importer->current;
  if (!op) return builder->error;
  Buffer text = {.arena = builder->arena};
  buffer_append_name(&text, op->name->dialect);
  buffer_append_byte(&text, '.');
  buffer_append_name(&text, op->name->name);
  Span name = wire_get_bytes(op->location->metadata, OpMetadata_op_name);
  if (name.size) buffer_format(&text, " %s", quoted(arena_context(builder->arena), name));
  buffer_format(&text, ": %s", builder->error);
  return buffer_text(&text);
}

// Returns why it failed, or NULL.
static const char *run_job(Job *job, Builder *builder, void (*work)(void *state)) {
  Importer *importer = &job->importer;
  Arena *scratch = arena_new(arena_context(builder->arena));
  importer->builder = builder;
  importer->artifact = (Artifact){builder, scratch, job->bytes.data};
  importer->functions.arena = scratch;
  importer->outer_metadata = builder->metadata;
  const char *failure = builder_try(builder, work, job) ? NULL : describe_failure(importer);
  arena_free(scratch);
  return failure;
}

HloModule *stablehlo_load(Arena *arena, const Source *source) {
  Builder *builder = builder_new(arena, SPAN("module"));
  // As in a rewrite, effects stay and constants go where they are used.
  builder->is_rewriting = true;
  builder->module->input = (HloInput){source, .is_bytecode = true};
  Job job = {.bytes = source->bytes};
  const char *failure = run_job(&job, builder, import_module);
  if (!failure && job.importer.uses_shardy && job.module->config.partition_count > 1)
    report_warning(arena_context(arena), location_of_file(source),
                   "its shardings are left out: they are Shardy's, over named mesh axes");
  if (!failure) return job.module;
  Diagnostic *error = report_error(
      arena_context(arena), hlo_locate(builder->module, job.importer.artifact.at), "%s", failure);
  if (builder->hint) report_hint(arena_context(arena), error, "%s", builder->hint);
  return NULL;
}

Values stablehlo_call(Builder *builder, Span artifact, StablehloCall call) {
  if (!stablehlo_is_artifact(artifact)) {
    builder->hint = STABLEHLO_SERIALIZING_HINT;
    builder_fail(builder,
                 "its module is not a portable artifact; tfprep does not read StableHLO text");
  }
  Job job = {.importer.call = &call, .bytes = artifact};
  const char *failure = run_job(&job, builder, import_main_call), *at = job.importer.artifact.at;
  if (failure && at)
    builder_fail(builder, "at byte %td of its module: %s", at - artifact.data, failure);
  if (failure) builder_fail(builder, "%s", failure);
  return job.results;
}
