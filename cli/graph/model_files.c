// Reads a graph, chooses its Config, and writes both out again.
#include "cli/graph/model_files.h"

#include "proto/schema/tf_config.pb-c.h"
#include "tf2xla/stages/stages.h"

const Option config_option = {"config", 'c', "FILE", "the Config; else the stream's is used"};
const Option feed_option = {"feed", 0, "TENSOR[=SHAPE]", "a feed, such as 'x:0=f32[1,28,28]'",
                            .repeats = true};
const Option fetch_option = {"fetch", 0, "TENSOR", "a fetch, such as y or y:1", .repeats = true};
const Option constant_option = {"constant", 0, "NAME=VALUE",
                                "pin a scalar, such as is_training=false", .repeats = true};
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

Model *read_graph(Invocation *call, const Source *source, Form form, MetaGraph *meta,
                  Stream *stream) {
  context_begin_stage(call->context, "read", 0);
  if (!read_meta_graph(call, source, form, meta, stream)) return NULL;
  context_end_stage(call->context, graph_size(meta->graph), source->bytes.size);
  return model_new(meta->graph);
}

static bool read_pins(Invocation *call, Pins *pins) {
  for (size_t i = 0; i < call->options.count; i++) {
    if (call->options.items[i].option != &constant_option) continue;
    Span spec = span_of(call->options.items[i].value);
    size_t equals = span_find_last_byte(spec, '=');
    if (equals == SPAN_NOT_FOUND)
      return usage_error(call, "--constant takes NAME=VALUE, not %s", quoted(call->context, spec));
    vec_push(call->arena, pins, (Pin){span_take(spec, equals), span_drop(spec, equals + 1)});
  }
  return true;
}

bool read_config_options(Invocation *call, ConfigOptions *options) {
  *options = (ConfigOptions){.given = config_new(call->arena)};
  for (size_t i = 0; i < call->options.count; i++) {
    GivenOption given = call->options.items[i];
    if (given.option != &feed_option && given.option != &fetch_option) continue;
    Role role = given.option == &feed_option ? ROLE_FEED : ROLE_FETCH;
    if (!config_add_spec(options->given, role, span_of(given.value))) return false;
  }
  if (!option_integer(call, &batch_option, 1, &options->batch) || !read_pins(call, &options->pins))
    return false;
  const char *path = option_value(call, &config_option);
  options->base = path ? read_config(call, path, FORM_UNKNOWN) : NULL;
  return !path || options->base;
}

Config *combine_configs(Config *base, Config *given) {
  if (!base) return given->feeds.count || given->fetches.count ? given : NULL;
  if (given->feeds.count) base->feeds = given->feeds;
  if (given->fetches.count) base->fetches = given->fetches;
  return base;
}

Config *choose_config(Invocation *call, const ConfigOptions *options, const Stream *stream,
                      bool *is_as_streamed) {
  Config *of_stream = options->base ? NULL : stream_config(call->arena, stream);
  *is_as_streamed = of_stream && !options->given->feeds.count && !options->given->fetches.count;
  return combine_configs(options->base ? options->base : of_stream, options->given);
}

static Model *read_plain_model(Invocation *call, const Source *source, Form form,
                               ConfigOptions options, ModelNeed need) {
  MetaGraph meta;
  Stream stream;
  bool is_as_streamed;
  Model *model = read_graph(call, source, form, &meta, &stream);
  if (!model) return NULL;
  Config *config = choose_config(call, &options, &stream, &is_as_streamed);
  if (is_as_streamed) stream_restore(&stream, model);
  if (!config && need == CONFIG_OPTIONAL && !options.pins.count) return model;
  if (!config) {
    report_no_config(call);
    return NULL;
  }
  model_attach_config(model, config);
  if (!stage_pin_constants(model, options.pins)) return NULL;
  if (model_set_config(model, config, options.batch)) return model;
  if (need == CONFIG_TO_LOWER) stage_find_faults(model);
  else model_check_nodes(model);
  return NULL;
}

Model *read_model(Invocation *call, ModelNeed need) {
  ConfigOptions options;
  Form form;
  if (!read_config_options(call, &options) || !input_form(call, FORM_PBTXT, &form)) return NULL;
  const Source *source = open_graph(call, operand_or_null(call, 0), form);
  if (!source) return NULL;
  // With no other Config, a MetaGraphDef's signature may serve as a SavedModel's does.
  bool wants_signature = need != CONFIG_OPTIONAL && !combine_configs(options.base, options.given) &&
                         graph_source_kind(source) == KIND_META_GRAPH;
  FreezeOptions freezing = {options.base ? combine_configs(options.base, options.given) : NULL,
                            options.given, options.pins, .batch = options.batch};
  return need == FREEZE_REQUIRED || wants_signature || needs_freezing(call, source)
             ? read_frozen_model(call, source, freezing)
             : read_plain_model(call, source, form, options, need);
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
  graph_begin_stage(model->graph, "encode");
  Rope graph = graph_write(model->graph, call->arena);
  write_graph(call, &graph, stream_state_of_model(model), form);
  context_end_stage(call->context, graph_size(model->graph), graph.size);
  write_model_notes(call, model);
}
