// Reads a graph to be looked at, with whatever Config there is.
#include "cli/survey/survey_files.h"

#include "base/report/suggest.h"

enum { DEFAULT_RADIUS = 3 };

const Option depth_option = {"depth", 0, "N", "fold scopes N deep; 0 folds none; else to fit"};
const Option around_option = {"around", 0, "NAME", "draw only what is near this node"};
const Option radius_option = {"radius", 0, "N", "how many edges away is near; else 3"};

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
  Config *config = options.base ? options.base : stream_config(call->arena, &stream);
  Config *of_signature = config ? NULL : config_of_signature(call, meta, options.given);
  config = of_signature ? of_signature : combine_configs(config, options.given);
  if (call->context->status != STATUS_OK) return NULL;
  if (!config) return model;
  for (size_t i = 0; i < config->feeds.count; i++)
    config->feeds.items[i].shape =
        tensor_shape_with_batch(call->arena, config->feeds.items[i].shape, options.batch);
  model_attach_config(model, config);
  // A stream's own Config has been checked, and `prune --exact` may since have cut its feeds.
  bool is_checked = stream.header.source && !options.base && !options.given->feeds.count &&
                    !options.given->fetches.count;
  return is_checked || model_check_nodes(model) ? model : NULL;
}

// NO_ID after reporting.
static uint32_t find_box(Context *context, const Picture *picture, Span name) {
  Suggestions near = {.typed = name};
  span_consume(&name, SPAN("%"));
  for (uint32_t i = 0; i < picture->boxes.count; i++) {
    if (span_equal(picture->boxes.items[i].name, name)) return i;
    suggest_offer(&near, picture->boxes.items[i].name);
  }
  suggest_hint(context,
               report_error(context, NOWHERE, "nothing is named %s", quoted(context, name)), &near);
  return NO_ID;
}

void write_picture(Invocation *call, Picture picture) {
  const char *around = option_value(call, &around_option);
  int64_t depth = around ? 0 : -1, radius = DEFAULT_RADIUS;
  if (!option_integer(call, &depth_option, 0, &depth) ||
      !option_integer(call, &radius_option, 1, &radius))
    return;
  if (around) {
    uint32_t centre = find_box(call->context, &picture, span_of(around));
    if (centre == NO_ID) return;
    picture = picture_around(&picture, centre, radius);
  }
  if (depth) picture = depth < 0 ? picture_fold_to_fit(&picture) : picture_fold(&picture, depth);
  Buffer text = {.arena = call->arena};
  picture_write(&picture, &text);
  write_text(call, &text);
}
