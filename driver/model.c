// The Config is the one that the options give, or else the stream's, or else a signature's. Feeds
// and fetches that are given one by one replace those of the first two, and amend the third.
#include "driver/model.h"

#include "base/decode/unportable.h"
#include "base/io/input.h"
#include "base/limits.h"
#include "graph/ops/input_ops.h"
#include "tf2xla/inspect/needs.h"
#include "tf2xla/rule/types.h"

void driver_report_no_config(const ModelOptions *options) {
  report_usage(arena_context(options->arena),
               "%s needs a Config: pass -c FILE, or --feed and --fetch", options->job);
}

// TensorFlow refuses such a graph, since an op in it may have changed its meaning.
static void warn_of_versions(const Graph *graph) {
  enum { GRAPH_VERSION = 2129 }; // That of TensorFlow 2.19, which the op registry follows.
  if (graph->min_consumer <= GRAPH_VERSION) return;
  Diagnostic *warning = report_warning(
      graph->context, location_of_file(graph->file.source),
      "the graph asks for a newer TensorFlow: its min_consumer is %d", graph->min_consumer);
  report_hint(graph->context, warning,
              "its ops are read as in TensorFlow 2.19, whose version is %d", GRAPH_VERSION);
}

static bool read_graph(const Source *source, const ModelOptions *options, MetaGraph *meta,
                       Stream *stream) {
  Arena *arena = options->arena;
  GraphReading reading = {op_registry_new(arena), options->form, options->tags};
  for (size_t i = 0; i < options->op_defs.count; i++) {
    OpDefsFile *file = &options->op_defs.items[i];
    if (!file->source) file->source = input_open(arena, file->path);
    if (!file->source || !op_registry_add(reading.ops, file->source)) return false;
  }
  if (!graph_source_read(arena, source, reading, meta, stream)) return false;
  warn_of_versions(meta->graph);
  return true;
}

static bool has_changes(const ModelOptions *options) {
  return options->changes->feeds.count || options->changes->fetches.count;
}

// A placeholder that could not be a parameter as it is declared is left for lowering to refuse.
static void feed_needed_placeholders(Graph *graph, Config *config, int64_t batch) {
  Model *model = model_new(graph);
  model_attach_config(model, config);
  FetchNeeds needs = model_needs(model);
  config->has_implied_feeds = true;
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    if (!(needs.flags[id] & IS_NEEDED) || !node_is_placeholder(node) ||
        node_is_training_flag(graph, node))
      continue;
    OutputInfo declared = node_output(graph, node, 0);
    TensorShape shape = tensor_shape_with_batch(config->arena, declared.shape, batch);
    if (element_type_of(declared.type) && tensor_shape_is_defined(shape))
      config_add(config, (ConfigEntry){ROLE_FEED, user_tensor_id((TensorId){node->name, 0}),
                                       .shape = shape});
  }
}

// `base` may be NULL, and so is the result if there are no changes either.
static Config *apply_changes(Config *base, Graph *graph, const ModelOptions *options,
                             OpenMode mode) {
  if (!base && !has_changes(options)) return NULL;
  Config *changes = config_copy(options->arena, options->changes);
  // The graph stages can do without feeds, so for them it takes a batch size to ask for any.
  bool wants_feeds = mode == OPEN_TO_LOWER || (options->batch && mode != OPEN_TO_INSPECT);
  if (!base && !changes->feeds.count && wants_feeds)
    feed_needed_placeholders(graph, changes, options->batch);
  if (!base) return changes;
  if (changes->feeds.count) base->feeds = changes->feeds;
  if (changes->fetches.count) base->fetches = changes->fetches;
  return base;
}

static Config *whole_config(const ModelOptions *options, const Stream *stream) {
  return options->config ? options->config : stream_config(options->arena, stream);
}

static bool is_meta_file(const Source *source) {
  return span_ends_with(span_of(source->name), SPAN(".meta"));
}

static bool has_checkpoint_beside(Arena *arena, const Source *source) {
  if (!is_meta_file(source)) return false;
  int stem = (int)(strlen(source->name) - strlen(".meta"));
  return input_exists(arena_format(arena, "%.*s.index", stem, source->name).data);
}

static bool needs_freezing(const Source *source, const ModelOptions *options, OpenMode mode) {
  if (mode == OPEN_UNFROZEN || mode == OPEN_TO_INSPECT) return false;
  if (mode == OPEN_FROZEN || options->signature || options->tags || options->checkpoint ||
      options->keep_variables || options->must_freeze || options->values == VALUES_REQUIRED)
    return true;
  FileKind kind = graph_source_kind(source);
  if (kind != KIND_META_GRAPH) return kind == KIND_SAVED_MODEL;
  // With no other Config, a MetaGraphDef's signature may serve as a SavedModel's does.
  if (mode != OPEN_CONFIG_OPTIONAL && !options->config && !has_changes(options)) return true;
  // Only a whole Config can list variables, so without one they could not be lowered.
  return mode == OPEN_TO_LOWER && (!options->config || options->values == VALUES_IF_SAVED) &&
         has_checkpoint_beside(options->arena, source);
}

static bool read_frozen(const Source *source, const ModelOptions *options, OpenMode mode,
                        OpenedModel *opened) {
  Stream stream;
  const MetaGraph *meta = &opened->meta;
  if (!read_graph(source, options, &opened->meta, &stream)) return false;
  FreezeOptions freezing = {.changes = options->changes,
                            .pins = options->pins,
                            .signature = options->signature,
                            .batch = options->batch,
                            .is_signature_only = options->is_signature_only,
                            .keep = options->keep_variables,
                            .keeps_state = options->keeps_state,
                            .limits_weights = options->will_be_written};
  Config *whole = whole_config(options, &stream);
  bool has_signature = options->signature || meta_graph_signatures(meta).count;
  if (options->config || (!has_signature && (whole || options->changes->fetches.count)))
    freezing.config = apply_changes(whole, meta->graph, options, mode);
  if (!freezing.config && !has_signature && !meta->checkpoint && options->job) {
    driver_report_no_config(options);
    return false;
  }
  if (options->checkpoint) {
    freezing.checkpoint = driver_checkpoint_prefix(options->arena, options->checkpoint);
    if (!freezing.checkpoint) return false;
  } else if (is_meta_file(source)) {
    freezing.checkpoint = source->name;
  }
  freezing.wants_kept_values =
      options->values == VALUES_REQUIRED ||
      (options->values == VALUES_IF_SAVED && (freezing.checkpoint || meta->checkpoint));
  Frozen frozen;
  if (!freeze(meta, freezing, &frozen)) return false;
  opened->model = frozen.model;
  opened->kept_values = frozen.kept_values;
  return true;
}

static bool set_config(Model *model, Config *config, const ModelOptions *options, OpenMode mode) {
  if (!config) {
    bool can_do_without = mode == OPEN_CONFIG_OPTIONAL || mode == OPEN_UNFROZEN;
    if (can_do_without && !options->pins.count) return true;
    driver_report_no_config(options);
    return false;
  }
  model_attach_config(model, config);
  if (!stage_pin_constants(model, options->pins)) return false;
  if (model_set_config(model, config, options->batch)) return true;
  if (mode == OPEN_TO_LOWER) stage_find_faults(model);
  else model_check_nodes(model);
  return false;
}

// Unless a signature is named, a model that has no default one is only left without a Config.
static Config *config_of_signature(const MetaGraph *meta, const ModelOptions *options) {
  Context *context = meta->graph->context;
  FreezeOptions amending = {
      .changes = options->changes, .signature = options->signature, .allows_unknown_sizes = true};
  Signature signature;
  ReportMark mark = report_mark(context);
  Config *config = chosen_signature(meta, amending, &signature)
                       ? signature_config(meta->graph, &signature, amending)
                       : NULL;
  if (!config && !options->signature) report_rewind(context, mark);
  return config;
}

static bool set_config_to_inspect(const OpenedModel *opened, Config *whole,
                                  const ModelOptions *options, bool is_as_streamed) {
  Model *model = opened->model;
  Config *config = whole ? NULL : config_of_signature(&opened->meta, options);
  if (model->context->status != STATUS_OK) return false;
  if (!config) config = apply_changes(whole, model->graph, options, OPEN_TO_INSPECT);
  if (!config) return true;
  for (size_t i = 0; i < config->feeds.count; i++)
    config->feeds.items[i].shape =
        tensor_shape_with_batch(model->arena, config->feeds.items[i].shape, options->batch);
  model_attach_config(model, config);
  // A stream's own Config has been checked, and `prune --exact` may since have cut its feeds.
  return is_as_streamed || model_check_nodes(model);
}

static bool read_unfrozen(const Source *source, const ModelOptions *options, OpenMode mode,
                          OpenedModel *opened) {
  Context *context = arena_context(options->arena);
  Stream stream;
  context_begin_stage(context, "read", 0);
  if (!read_graph(source, options, &opened->meta, &stream)) return false;
  context_end_stage(context, graph_size(opened->meta.graph), source->bytes.size);
  if (mode != OPEN_UNFROZEN && stream.graph.source) warn_if_misnamed(context, &stream.graph);
  else if (mode != OPEN_UNFROZEN)
    report_unportable(context, location_of_file(source), "it is a MetaGraphDef, not a GraphDef");
  opened->model = model_new(opened->meta.graph);
  Config *whole = whole_config(options, &stream);
  bool is_as_streamed = whole && !options->config && !has_changes(options);
  if (mode == OPEN_TO_INSPECT) return set_config_to_inspect(opened, whole, options, is_as_streamed);
  if (is_as_streamed) stream_restore(&stream, opened->model);
  return set_config(opened->model, apply_changes(whole, opened->meta.graph, options, mode), options,
                    mode);
}

bool driver_read(const Source *source, const ModelOptions *options, OpenMode mode,
                 OpenedModel *opened) {
  *opened = (OpenedModel){0};
  if (!source) return false;
  bool is_read = needs_freezing(source, options, mode)
                     ? read_frozen(source, options, mode, opened)
                     : read_unfrozen(source, options, mode, opened);
  return is_read && stage_promise_bounds(opened->model, options->bounds);
}

bool driver_open(const char *path, const ModelOptions *options, OpenMode mode,
                 OpenedModel *opened) {
  if (options->later_batches.count) {
    *opened = (OpenedModel){0};
    report_usage(arena_context(options->arena),
                 "--batch takes one size here: only compile takes a list");
    return false;
  }
  return driver_read(driver_open_source(options->arena, path, options->form), options, mode,
                     opened);
}

const Literal *driver_kept_value(Arena *arena, const KeptValue *value) {
  Context *context = arena_context(arena);
  ElementType type = element_type_of(value->type);
  Ints dims = {value->shape.dims, value->shape.rank};
  if (type) return literal_view(arena, shape_array(arena, type, dims), value->bytes.data);
  report_error(context, NOWHERE, "variable %s is %s, which cannot be written as .npy",
               quoted(context, value->name), data_type_name(value->type));
  return NULL;
}

const Literal **driver_variable_values(Arena *arena, const OpenedModel *opened) {
  const Literal **values =
      NEW_ARRAY(arena, const Literal *, opened->model->config->variables.count);
  for (size_t i = 0; i < opened->kept_values.count; i++) {
    const KeptValue *kept = &opened->kept_values.items[i];
    values[kept->variable] = driver_kept_value(arena, kept);
    if (!values[kept->variable]) return NULL;
  }
  return values;
}

bool driver_write_model(Rope *out, const Model *model, ProtoForm form, bool as_stream) {
  graph_begin_stage(model->graph, "encode");
  Rope graph = graph_write(model->graph, out->arena);
  bool is_encoded = as_stream ? stream_encode(&graph, stream_state_of_model(model), form, out)
                              : graph_encode(&graph, form, out);
  context_end_stage(model->context, graph_size(model->graph), graph.size);
  if (graph.size > LIMIT_MESSAGE_BYTES) hint_at_keeping_weights(model->context);
  return is_encoded;
}
