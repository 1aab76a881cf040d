// Reads a graph to be looked at, with whatever Config there is.
#include "cli/inspect/inspect_files.h"

static Model *read_any_graph(Invocation *call, const char *path, MetaGraph *meta, Stream *stream) {
  Form form;
  if (!input_form(call, FORM_PBTXT, &form)) return NULL;
  return read_graph(call, open_graph(call, path, form), form, meta, stream);
}

// With no --signature, a model that has no default one is only left without a Config.
static Config *config_of_signature(const Invocation *call, const MetaGraph *meta,
                                   const Config *given) {
  const char *key = option_value(call, &signature_option);
  Signature signature;
  ReportMark mark = report_mark(call->context);
  Config *config =
      meta_graph_find_signature(meta, key, &signature)
          ? signature_config(meta->graph, &signature,
                             (FreezeOptions){.changes = given, .allows_unknown_sizes = true})
          : NULL;
  if (!config && !key) report_rewind(call->context, mark);
  return config;
}

Model *read_model_as_it_is(Invocation *call, const char *path, MetaGraph *meta) {
  ConfigOptions options;
  Stream stream = {0};
  Model *model =
      read_config_options(call, &options) ? read_any_graph(call, path, meta, &stream) : NULL;
  if (!model) return NULL;
  bool is_as_streamed;
  Config *config = choose_config(call, &options, &stream, &is_as_streamed);
  // --feed and --fetch alone may be changes to a signature.
  Config *of_signature =
      !config || config == options.given ? config_of_signature(call, meta, options.given) : NULL;
  if (of_signature) config = of_signature;
  if (call->context->status != STATUS_OK) return NULL;
  if (!config) return model;
  for (size_t i = 0; i < config->feeds.count; i++)
    config->feeds.items[i].shape =
        tensor_shape_with_batch(call->arena, config->feeds.items[i].shape, options.batch);
  model_attach_config(model, config);
  // A stream's own Config has been checked, and `prune --exact` may since have cut its feeds.
  return is_as_streamed || model_check_nodes(model) ? model : NULL;
}
