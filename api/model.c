// The public functions that open a model, run the stages on it and write it.
#include "api/model.h"

#include "api/hlo.h"
#include "driver/lower.h"
#include "hlo/passes/clone.h"
#include "tfprep/freeze.h"

static bool require_config(const Model *model) {
  if (!model->config)
    report_usage(model->context, "the model has no Config: call tfp_model_set_config");
  return model->config != NULL;
}

static ModelOptions new_options(ApiCall *call) {
  return model_options_new(api_result_arena(call), "the model");
}

bool api_set_model_options(ModelOptions *options, const tfp_config *config, const tfp_option *given,
                           size_t count) {
  if (config && !(options->config = api_config_clone(options->arena, config->config))) return false;
  for (size_t i = 0; i < count; i++)
    if (!model_options_set(options, given[i].name, given[i].value)) return false;
  return true;
}

// From `path` if it is given, or else from `source`. NULL after reporting.
static tfp_model *open_model(const char *path, const Source *source, const ModelOptions *options,
                             OpenMode mode) {
  tfp_model *model = NEW(options->arena, tfp_model);
  bool is_open = path ? driver_open(path, options, mode, &model->opened)
                      : driver_read(source, options, mode, &model->opened);
  return is_open ? model : NULL;
}

tfp_status tfp_model_open(tfp_context *context, const char *path, const tfp_config *config,
                          const tfp_option *options, size_t count, tfp_model **model) {
  *model = NULL;
  API_BEGIN(call, context);
  ModelOptions chosen = new_options(&call);
  if (api_set_model_options(&chosen, config, options, count))
    *model = open_model(path, NULL, &chosen, OPEN_TO_LOWER);
  return api_end(&call);
}

tfp_status tfp_model_freeze(tfp_context *context, const char *path,
                            const tfp_freeze_options *options, tfp_model **model) {
  *model = NULL;
  API_BEGIN(call, context);
  tfp_freeze_options wanted = options ? *options : (tfp_freeze_options){0};
  ModelOptions chosen = model_options_new(api_result_arena(&call), NULL);
  chosen.tags = wanted.tags;
  chosen.signature = wanted.signature;
  chosen.checkpoint = wanted.checkpoint;
  chosen.keep_variables = wanted.keep_variables;
  chosen.batch = wanted.batch;
  if (wanted.batch < 0) report_usage(context, "the batch size is negative");
  else if (api_set_model_options(&chosen, wanted.config, NULL, 0))
    *model = open_model(path, NULL, &chosen, OPEN_FROZEN);
  return api_end(&call);
}

tfp_status tfp_model_load(tfp_context *context, const char *path, tfp_form form,
                          tfp_model **model) {
  *model = NULL;
  API_BEGIN(call, context);
  ModelOptions options = new_options(&call);
  if (api_proto_form(context, form, &options.form))
    *model = open_model(path, NULL, &options, OPEN_UNFROZEN);
  return api_end(&call);
}

tfp_status tfp_model_parse(tfp_context *context, const char *name, const void *data, size_t size,
                           tfp_form form, tfp_model **model) {
  *model = NULL;
  API_BEGIN(call, context);
  ModelOptions options = new_options(&call);
  if (api_proto_form(context, form, &options.form))
    *model =
        open_model(NULL, api_copy_input(options.arena, name, data, size), &options, OPEN_UNFROZEN);
  return api_end(&call);
}

void tfp_model_free(tfp_model *model) {
  if (model) arena_free(model->opened.model->arena);
}

tfp_status tfp_model_add_op_defs(tfp_model *model, const void *data, size_t size) {
  Graph *graph = model->opened.model->graph;
  API_BEGIN(call, graph->context);
  op_registry_add(graph->ops, api_copy_input(graph->arena, "<op defs>", data, size));
  return api_end(&call);
}

static void replace_config(OpenedModel *opened, const Config *config, int64_t batch) {
  Model *model = opened->model;
  opened->kept_values.count = 0; // They go by the old Config's order.
  Config *clone = api_config_clone(model->arena, config);
  *model = *model_new(model->graph); // What the stages recorded was for the old Config.
  if (clone) model_set_config(model, clone, batch);
}

tfp_status tfp_model_set_config(tfp_model *model, const tfp_config *config, int64_t batch) {
  API_BEGIN(call, model->opened.model->context);
  if (batch < 0) report_usage(call.context, "the batch size is negative");
  else replace_config(&model->opened, config->config, batch);
  return api_end(&call);
}

tfp_status tfp_model_set_constant(tfp_model *model, const char *name, const char *value) {
  API_BEGIN(call, model->opened.model->context);
  Arena *arena = model->opened.model->arena;
  Pin pin = {arena_copy_span(arena, span_of(name)), arena_copy_span(arena, span_of(value))};
  bool has_config = model->opened.model->config != NULL;
  if (!has_config) model_attach_config(model->opened.model, config_new(arena));
  stage_pin_constants(model->opened.model, (Pins){&pin, 1, 1});
  if (!has_config) model->opened.model->config = NULL;
  return api_end(&call);
}

tfp_status tfp_model_variable_values(const tfp_model *model, tfp_arrays **values) {
  *values = NULL;
  API_BEGIN(call, model->opened.model->context);
  if (!require_config(model->opened.model)) return api_end(&call);
  Arena *scratch = api_scratch_arena(&call);
  const ConfigEntries *variables = &model->opened.model->config->variables;
  const Literal **found = driver_variable_values(scratch, &model->opened);
  for (size_t i = 0; found && i < variables->count; i++)
    if (!found[i])
      report_usage(call.context, "no value was read for %s: open the model with variable-values",
                   config_describe(model->opened.model->config, &variables->items[i]));
  if (call.context->status == STATUS_OK)
    *values = api_arrays(api_result_arena(&call), (Literals){found, variables->count});
  return api_end(&call);
}

static bool feed(Model *model) {
  return require_config(model) && stage_feed(model, SEVERITY_WARNING);
}
static bool prune(Model *model) { return require_config(model) && stage_prune(model); }
static bool prune_exact(Model *model) { return require_config(model) && stage_prune_exact(model); }
static bool shard(Model *model) { return stage_shard(model, NULL); }
static bool shard_all(Model *model) { return stage_shard_all(model, NULL); }
static bool prepare(Model *model) { return require_config(model) && stage_prepare(model); }

static tfp_status run_stage(tfp_model *model, bool (*stage)(Model *)) {
  API_BEGIN(call, model->opened.model->context);
  stage(model->opened.model);
  return api_end(&call);
}

tfp_status tfp_model_feed(tfp_model *model) { return run_stage(model, feed); }
tfp_status tfp_model_prune(tfp_model *model) { return run_stage(model, prune); }
tfp_status tfp_model_prune_exact(tfp_model *model) { return run_stage(model, prune_exact); }
tfp_status tfp_model_shard(tfp_model *model) { return run_stage(model, shard); }
tfp_status tfp_model_shard_all(tfp_model *model) { return run_stage(model, shard_all); }
tfp_status tfp_model_prepare(tfp_model *model) { return run_stage(model, prepare); }

// A lowered module lives in its model's arena, and its weights in the model's file: so it is
// cloned.
tfp_status tfp_model_lower(tfp_model *model, tfp_hlo_module **module) {
  *module = NULL;
  API_BEGIN(call, model->opened.model->context);
  LoweredModel lowered;
  if (require_config(model->opened.model) && driver_lower_opened(&model->opened, &lowered))
    *module = api_hlo_handle(hlo_module_clone(api_result_arena(&call), lowered.module));
  return api_end(&call);
}

tfp_status tfp_model_signature_json(const tfp_model *model, const tfp_hlo_module *module,
                                    tfp_buffer **buffer) {
  *buffer = NULL;
  API_BEGIN(call, model->opened.model->context);
  Buffer json = {.arena = api_scratch_arena(&call)};
  HloSignature signature = hlo_signature(module->module);
  Interface interface;
  if (require_config(model->opened.model) &&
      interface_of(json.arena, model->opened.model->config, &signature, &interface)) {
    interface_print_json(&json, &interface);
    *buffer = api_buffer_of_span(&call, buffer_span(&json));
  }
  return api_end(&call);
}

tfp_status tfp_model_shard_node(tfp_model *model, const char *node, tfp_side side) {
  API_BEGIN(call, model->opened.model->context);
  if (side != TFP_FROM_INPUTS && side != TFP_FROM_OUTPUTS)
    report_usage(call.context, "the side must be TFP_FROM_INPUTS or TFP_FROM_OUTPUTS");
  else stage_shard_node(model->opened.model, span_of(node), (ShardSide)side, NULL);
  return api_end(&call);
}

int tfp_model_remapping(const tfp_model *model, size_t index, const char **tensor,
                        const char **placeholder) {
  if (index >= model->opened.model->remapping_order.count) return 0;
  const TableEntry *entry = model->opened.model->remapping_order.items[index];
  *tensor = entry->key.data;
  *placeholder = ((const Remapping *)entry->value)->placeholder.data;
  return 1;
}

tfp_status tfp_model_fitted_config(const tfp_model *model, tfp_config **config) {
  *config = NULL;
  API_BEGIN(call, model->opened.model->context);
  if (!require_config(model->opened.model)) return api_end(&call);
  Arena *arena = api_result_arena(&call);
  Span wire = config_write(model_fitted_config(model->opened.model));
  const Source *source = api_copy_input(arena, "<fitted Config>", wire.data, wire.size);
  *config = api_config_handle(config_read(arena, source, PROTO_BINARY));
  return api_end(&call);
}

static tfp_status write_model(const Model *model, bool as_stream, tfp_form form,
                              tfp_buffer **buffer) {
  *buffer = NULL;
  API_BEGIN(call, model->context);
  ProtoForm proto_form;
  if (!api_proto_form(call.context, form, &proto_form)) return api_end(&call);
  Rope content = {.arena = api_scratch_arena(&call)};
  if (driver_write_model(&content, model, proto_form, as_stream))
    *buffer = api_buffer(&call, &content);
  return api_end(&call);
}

tfp_status tfp_model_write(const tfp_model *model, tfp_form form, tfp_buffer **buffer) {
  return write_model(model->opened.model, false, form, buffer);
}

tfp_status tfp_model_write_stream(const tfp_model *model, tfp_form form, tfp_buffer **buffer) {
  return write_model(model->opened.model, true, form, buffer);
}
