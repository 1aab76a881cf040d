#include "cli/graph/model_files.h"

#include "proto/schema/tf_config.pb-c.h"
#include "tf2xla/stages/stages.h"

const Option config_option = {"config", 'c', "FILE", "the Config; else the stream's is used"};
const Option feed_option = {"feed", 0, "TENSOR[=SHAPE]", "a feed, such as 'x:0=f32[1,28,28]'",
                            .repeats = true};
const Option fetch_option = {"fetch", 0, "TENSOR", "a fetch, such as y or y:1", .repeats = true};
const Option batch_option = {"batch", 0, "N", "the size of unknown leading dimensions"};
const Option op_defs_option = {"op-defs", 0, "FILE", "an OpList of custom ops", .repeats = true};
const Option config_out_option = {"config-out", 0, "FILE",
                                  "write the Config that fits the output graph"};
const Option remapping_out_option = {"remapping-out", 0, "FILE",
                                     "write each feed's placeholder, as JSON"};

Config *read_config(Invocation *call, const char *path, Form form) {
  const Source *source = open_path(call, path);
  return source ? config_read(call->arena, source, proto_form(form)) : NULL;
}

OpRegistry *read_op_defs(Invocation *call) {
  OpRegistry *ops = op_registry_new(call->arena);
  for (size_t i = 0; i < call->options.count; i++) {
    if (call->options.items[i].option != &op_defs_option) continue;
    const Source *source = open_path(call, call->options.items[i].value);
    if (!source || !op_registry_add(ops, source)) return NULL;
  }
  return ops;
}

Model *read_graph(Invocation *call, const Source *source, Form form, Stream *stream) {
  OpRegistry *ops = read_op_defs(call);
  if (!source || !ops || !stream_read(call->arena, source, proto_form(form), stream)) return NULL;
  Graph *graph = graph_new(call->arena, &stream->graph, ops);
  return graph ? model_new(graph) : NULL;
}

// The entries that --feed and --fetch give.
static Config *read_config_options(Invocation *call) {
  Config *config = config_new(call->arena);
  for (size_t i = 0; i < call->options.count; i++) {
    GivenOption given = call->options.items[i];
    if (given.option != &feed_option && given.option != &fetch_option) continue;
    Role role = given.option == &feed_option ? ROLE_FEED : ROLE_FETCH;
    if (!config_add_spec(config, role, span_of(given.value))) return NULL;
  }
  return config;
}

// --feed replaces the feeds of any other Config, and --fetch its fetches.
static Config *combine(Config *base, Config *given) {
  if (!base) return given->feeds.count || given->fetches.count ? given : NULL;
  if (given->feeds.count) base->feeds = given->feeds;
  if (given->fetches.count) base->fetches = given->fetches;
  return base;
}

// `base` is the Config of -c, if there is one.
static Model *read_plain_model(Invocation *call, Config *base, Config *given, int64_t batch) {
  Form form;
  Stream stream;
  Model *model = input_form(call, FORM_PBTXT, &form)
                     ? read_graph(call, open_input(call), form, &stream)
                     : NULL;
  if (!model) return NULL;
  if (!base) {
    base = stream_config(call->arena, &stream);
    if (base && !given->feeds.count && !given->fetches.count) stream_restore(&stream, model);
  }
  Config *config = combine(base, given);
  return !config || model_set_config(model, config, batch) ? model : NULL;
}

Model *read_model(Invocation *call, ModelNeed need) {
  int64_t batch = 0;
  Config *given = read_config_options(call);
  if (!given || !option_integer(call, &batch_option, 1, &batch)) return NULL;
  const char *config_path = option_value(call, &config_option);
  Config *base = config_path ? read_config(call, config_path, FORM_UNKNOWN) : NULL;
  if (config_path && !base) return NULL;
  const char *path = call->operands.count ? call->operands.items[0] : "-";
  if (need == FREEZE_REQUIRED || needs_freezing(call, path))
    return read_frozen_model(
        call, path, (FreezeOptions){base ? combine(base, given) : NULL, given, .batch = batch});
  Model *model = read_plain_model(call, base, given, batch);
  if (!model || model->config || need == CONFIG_OPTIONAL) return model;
  report_no_config(call);
  return NULL;
}

void report_no_config(const Invocation *call) {
  usage_error(call, "%s needs a Config: pass -c FILE, or --feed and --fetch", call->command->name);
}

void write_graph(Invocation *call, const Rope *graph, Span state, Form form) {
  Rope content = {.arena = call->arena};
  bool is_encoded = writes_to_stdout(call) ? stream_encode(graph, state, proto_form(form), &content)
                                           : graph_encode(graph, proto_form(form), &content);
  if (is_encoded) outputs_add(&call->outputs, output_path(call), &content);
}

static void write_config_out(Invocation *call, const Model *model, const char *path) {
  if (!model->config) {
    usage_error(call, "--config-out needs a Config to start from");
    return;
  }
  Form form = form_of_path(path, FORM_PBTXT) == FORM_PB ? FORM_PB : FORM_PBTXT;
  write_message(call, path, &tf__config__descriptor, config_write(model_fitted_config(model)),
                form);
}

void write_model_notes(Invocation *call, const Model *model) {
  const char *config_path = option_value(call, &config_out_option);
  const char *remapping_path = option_value(call, &remapping_out_option);
  if (config_path) write_config_out(call, model, config_path);
  if (remapping_path) {
    Buffer json = {.arena = call->arena};
    remappings_to_json(model, &json);
    outputs_add_span(&call->outputs, remapping_path, buffer_span(&json));
  }
}

void run_stage(Invocation *call, ModelNeed need, bool (*stage)(Invocation *call, Model *model)) {
  Form form;
  Model *model = output_form(call, FORM_PBTXT, FORM_PB, &form) ? read_model(call, need) : NULL;
  if (!model || (stage && !stage(call, model))) return;
  Rope graph = graph_write(model->graph, call->arena);
  write_graph(call, &graph, stream_state_of_model(model), form);
  write_model_notes(call, model);
}
