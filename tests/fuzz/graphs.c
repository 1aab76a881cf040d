// The targets for Configs and graphs.
#include "base/io/input.h"
#include "hlo/verify/verify.h"
#include "proto/wire.h"
#include "tests/fuzz/targets.h"
#include "tf2xla/graph_source.h"
#include "tf2xla/inspect/describe.h"
#include "tf2xla/inspect/draft_config.h"
#include "tf2xla/inspect/needs.h"
#include "tf2xla/inspect/summary.h"
#include "tf2xla/stages/stages.h"
#include "tf2xla/stream.h"

static const ProtoForm forms[] = {PROTO_BINARY, PROTO_TEXT};

static void try_config_again(Trial *trial, Span content, ProtoForm form) {
  const Source *source = input_from_memory(trial->arena, "written", content);
  trial_must_pass(trial, config_read(trial->arena, source, form), "reading a written Config");
}

void try_config(Trial *trial) {
  Span input = trial->source->bytes;
  trial_may_refuse(trial, config_add_spec(config_new(trial->arena), ROLE_FEED, input), "--feed");
  Config *config = config_read(trial->arena, trial->source, PROTO_DETECT);
  if (!trial_may_refuse(trial, config, "reading a Config")) return;
  config_set_batch(config, 2);
  trial_may_refuse(trial, config_validate(config), "validate");
  Span wire = config_write(config);
  Buffer text = {.arena = trial->arena};
  proto_print(config->file.type, wire, &text);
  try_config_again(trial, wire, PROTO_BINARY);
  try_config_again(trial, buffer_span(&text), PROTO_TEXT);
}

// What inspect, why, dot and config do. Returns the drafted Config's text.
static Span inspect(Trial *trial, const MetaGraph *meta, Model *model) {
  Buffer text = {.arena = trial->arena}, draft = {.arena = trial->arena};
  Summary summary = summarise(meta);
  summary_print(&summary, &text);
  summary_print_json(&summary, &text);
  describe_nodes(model_new(model->graph), 0, "*", text.size % 2, &text);
  if (model->config && graph_size(model->graph))
    explain_need(model, graph_node(model->graph, 0)->name, &text);
  Picture picture = model_picture(model);
  if (picture.boxes.count) picture_around(&picture, 0, 2);
  picture = picture_fold(&picture, 1);
  picture_write(&picture, &text);
  draft_config(model, 1, false, &draft);
  trial_may_refuse(trial, trial->context->error_count == 0, "inspecting");
  return buffer_span(&draft);
}

static void try_writing(Trial *trial, const Model *model) {
  Rope graph = graph_write(model->graph, trial->arena);
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    Rope out = {.arena = trial->arena};
    Stream again;
    bool is_written = stream_encode(&graph, stream_state_of_model(model), forms[i], &out);
    if (trial_may_refuse(trial, is_written, "writing a stream"))
      trial_must_pass(trial,
                      stream_read(trial->arena, trial_source(trial, &out), PROTO_DETECT, &again) &&
                          graph_new(trial->arena, &again.graph, model->graph->ops),
                      "reading a written stream");
  }
}

static void try_stages(Trial *trial, Model *model) {
  Buffer text = {.arena = trial->arena};
  bool is_exact = trial->source->bytes.size % 4 == 0;
  if (!trial_may_refuse(trial, stage_feed(model, SEVERITY_WARNING), "feed") ||
      !trial_may_refuse(trial, is_exact ? stage_prune_exact(model) : stage_prune(model), "prune") ||
      !trial_may_refuse(trial, stage_shard_all(model, &text), "shard"))
    return;
  remappings_to_json(model, &text);
  config_write(model_fitted_config(model));
  try_writing(trial, model);
}

void try_graph(Trial *trial) {
  Arena *arena = trial->arena;
  Stream stream;
  MetaGraph meta;
  GraphReading reading = {op_registry_new(arena)};
  if (!trial_may_refuse(trial, graph_source_read(arena, trial->source, reading, &meta, &stream),
                        "reading a graph"))
    return;
  Model *model = model_new(meta.graph), *inspected = model_new(meta.graph);
  Config *config = stream_config(arena, &stream);
  if (config) {
    stream_restore(&stream, model);
    model_attach_config(inspected, config_copy(arena, config));
    if (!trial_may_refuse(trial, model_check_nodes(inspected), "finding nodes")) return;
  }
  Span draft = inspect(trial, &meta, inspected);
  if (!config) {
    config = config_read(arena, input_from_memory(arena, "draft", draft), PROTO_TEXT);
    if (!trial_must_pass(trial, config, "reading a drafted Config")) return;
  }
  if (trial_may_refuse(trial, model_set_config(model, config, 1), "setting a Config"))
    try_stages(trial, model);
}

static Model *read_lowering(Trial *trial) {
  Arena *arena = trial->arena;
  ProtoFile file;
  if (!proto_read(arena, trial->source, trial->source->bytes, &fuzz__lowering__descriptor,
                  PROTO_DETECT, &file))
    return NULL;
  Config *config =
      config_from_wire(arena, &file, wire_get_message(arena, file.wire, LOWERING_CONFIG));
  ProtoFile graph_file = file;
  graph_file.wire = wire_get_message(arena, file.wire, LOWERING_GRAPH);
  Graph *graph = graph_new(arena, &graph_file, op_registry_new(arena));
  if (!config || !graph) return NULL;
  graph->file = file;
  Model *model = model_new(graph);
  return model_set_config(model, config, 0) ? model : NULL;
}

void try_lower(Trial *trial) {
  Model *model = read_lowering(trial);
  HloModule *module = model ? stage_lower(model) : NULL;
  if (trial_may_refuse(trial, module, "lower") &&
      trial_must_pass(trial, hlo_verify(trial->context, module, (HloVerifyOptions){0}),
                      "verifying a lowered module") &&
      trial->source->bytes.size % 4 == 0) // These cost more than the lowering.
    try_round_trips(trial, module);
}
