// The public functions that load a model, run the graph stages and write it.
#include "api/model.h"

#include "base/io/input.h"
#include "tf2xla/graph_source.h"
#include "tf2xla/stages/stages.h"

tfp_model *api_model_handle(Model *model) {
  return model ? arena_copy(model->arena, &(tfp_model){model}, sizeof(tfp_model)) : NULL;
}

bool api_require_config(const Model *model) {
  if (!model->config)
    report_usage(model->context, "the model has no Config: call tfp_model_set_config");
  return model->config != NULL;
}

static tfp_model *read_model(Arena *arena, const Source *source, tfp_form form) {
  GraphReading reading = {op_registry_new(arena)};
  MetaGraph meta;
  Stream stream;
  if (!source || !api_proto_form(arena_context(arena), form, &reading.form) ||
      !graph_source_read(arena, source, reading, &meta, &stream))
    return NULL;
  Model *model = model_new(meta.graph);
  Config *config = stream_config(arena, &stream);
  if (config) stream_restore(&stream, model);
  return !config || model_set_config(model, config, 0) ? api_model_handle(model) : NULL;
}

tfp_status tfp_model_load(tfp_context *context, const char *path, tfp_form form,
                          tfp_model **model) {
  *model = NULL;
  API_BEGIN(call, context);
  Arena *arena = api_result_arena(&call);
  *model = read_model(arena, input_open(arena, path), form);
  return api_end(&call);
}

tfp_status tfp_model_parse(tfp_context *context, const char *name, const void *data, size_t size,
                           tfp_form form, tfp_model **model) {
  *model = NULL;
  API_BEGIN(call, context);
  Arena *arena = api_result_arena(&call);
  *model = read_model(arena, api_copy_input(arena, name, data, size), form);
  return api_end(&call);
}

void tfp_model_free(tfp_model *model) {
  if (model) arena_free(model->model->arena);
}

tfp_status tfp_model_add_op_defs(tfp_model *model, const void *data, size_t size) {
  Graph *graph = model->model->graph;
  API_BEGIN(call, graph->context);
  op_registry_add(graph->ops, api_copy_input(graph->arena, "<op defs>", data, size));
  return api_end(&call);
}

static void replace_config(Model *model, const Config *config, int64_t batch) {
  Config *clone = api_config_clone(model->arena, config);
  *model = *model_new(model->graph); // What the stages recorded was for the old Config.
  if (clone) model_set_config(model, clone, batch);
}

tfp_status tfp_model_set_config(tfp_model *model, const tfp_config *config, int64_t batch) {
  API_BEGIN(call, model->model->context);
  if (batch < 0) report_usage(call.context, "the batch size is negative");
  else replace_config(model->model, config->config, batch);
  return api_end(&call);
}

static bool feed(Model *model) {
  return api_require_config(model) && stage_feed(model, SEVERITY_WARNING);
}
static bool prune(Model *model) { return api_require_config(model) && stage_prune(model); }
static bool prune_exact(Model *model) {
  return api_require_config(model) && stage_prune_exact(model);
}
static bool shard(Model *model) { return stage_shard(model, NULL); }
static bool shard_all(Model *model) { return stage_shard_all(model, NULL); }
static bool prepare(Model *model) { return api_require_config(model) && stage_prepare(model); }

static tfp_status run_stage(tfp_model *model, bool (*stage)(Model *)) {
  API_BEGIN(call, model->model->context);
  stage(model->model);
  return api_end(&call);
}

tfp_status tfp_model_feed(tfp_model *model) { return run_stage(model, feed); }
tfp_status tfp_model_prune(tfp_model *model) { return run_stage(model, prune); }
tfp_status tfp_model_prune_exact(tfp_model *model) { return run_stage(model, prune_exact); }
tfp_status tfp_model_shard(tfp_model *model) { return run_stage(model, shard); }
tfp_status tfp_model_shard_all(tfp_model *model) { return run_stage(model, shard_all); }
tfp_status tfp_model_prepare(tfp_model *model) { return run_stage(model, prepare); }

tfp_status tfp_model_shard_node(tfp_model *model, const char *node, tfp_side side) {
  API_BEGIN(call, model->model->context);
  if (side != TFP_FROM_INPUTS && side != TFP_FROM_OUTPUTS)
    report_usage(call.context, "the side must be TFP_FROM_INPUTS or TFP_FROM_OUTPUTS");
  else stage_shard_node(model->model, span_of(node), (ShardSide)side, NULL);
  return api_end(&call);
}

int tfp_model_remapping(const tfp_model *model, size_t index, const char **tensor,
                        const char **placeholder) {
  if (index >= model->model->remapping_order.count) return 0;
  const TableEntry *entry = model->model->remapping_order.items[index];
  *tensor = entry->key.data;
  *placeholder = ((const Remapping *)entry->value)->placeholder.data;
  return 1;
}

tfp_status tfp_model_fitted_config(const tfp_model *model, tfp_config **config) {
  *config = NULL;
  API_BEGIN(call, model->model->context);
  if (!api_require_config(model->model)) return api_end(&call);
  Arena *arena = api_result_arena(&call);
  Span wire = config_write(model_fitted_config(model->model));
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
  Rope graph = graph_write(model->graph, content.arena);
  bool is_encoded = as_stream
                        ? stream_encode(&graph, stream_state_of_model(model), proto_form, &content)
                        : graph_encode(&graph, proto_form, &content);
  if (is_encoded) *buffer = api_buffer(&call, &content);
  return api_end(&call);
}

tfp_status tfp_model_write(const tfp_model *model, tfp_form form, tfp_buffer **buffer) {
  return write_model(model->model, false, form, buffer);
}

tfp_status tfp_model_write_stream(const tfp_model *model, tfp_form form, tfp_buffer **buffer) {
  return write_model(model->model, true, form, buffer);
}
