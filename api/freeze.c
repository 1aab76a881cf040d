// The public function that freezes a SavedModel or a checkpoint's graph.
#include "tfprep/freeze.h"

#include "api/model.h"
#include "base/io/input.h"
#include "tf2xla/freeze/freeze.h"
#include "tf2xla/graph_source.h"

static Model *freeze_path(Arena *arena, const char *path, tfp_freeze_options given) {
  FreezeOptions options = {.signature = given.signature,
                           .batch = given.batch,
                           .checkpoint = given.checkpoint,
                           .keep = given.keep_variables};
  options.config = given.config ? api_config_clone(arena, given.config->config) : NULL;
  if (given.config && !options.config) return NULL;
  path = graph_file_at(arena, path);
  GraphReading reading = {op_registry_new(arena), .tags = given.tags};
  MetaGraph meta;
  Stream stream;
  Frozen frozen;
  bool is_read = path && graph_source_read(arena, input_open(arena, path), reading, &meta, &stream);
  return is_read && freeze(&meta, options, &frozen) ? frozen.model : NULL;
}

tfp_status tfp_model_freeze(tfp_context *context, const char *path,
                            const tfp_freeze_options *options, tfp_model **model) {
  *model = NULL;
  API_BEGIN(call, context);
  if (options && options->batch < 0) report_usage(context, "the batch size is negative");
  else
    *model = api_model_handle(
        freeze_path(api_result_arena(&call), path, options ? *options : (tfp_freeze_options){0}));
  return api_end(&call);
}
