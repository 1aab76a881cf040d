// A SavedModel's signature as a Config.
#include "graph/ops/signature.h"
#include "graph/traversal.h"
#include "tf2xla/freeze/freeze.h"

static bool clashes(const Table *taken, Span name) {
  Span with_suffix = arena_format(taken->arena, "%.*s_data", SPAN_ARGS(name));
  return table_get(taken, name) || table_get(taken, with_suffix) ||
         (span_ends_with(name, SPAN("_data")) &&
          table_get(taken, span_take(name, name.size - strlen("_data"))));
}

Span config_claim_name(Table *taken, Span wanted) {
  Buffer stem = {.arena = taken->arena};
  if (wanted.size == 0 || is_digit(wanted.data[0])) buffer_append_byte(&stem, '_');
  for (size_t i = 0; i < wanted.size; i++) {
    if (is_letter(wanted.data[i]) || is_digit(wanted.data[i]))
      buffer_append_byte(&stem, wanted.data[i]);
    else buffer_append_byte(&stem, '_');
  }
  Span name = span_of(buffer_text(&stem));
  for (size_t number = table_count(taken); clashes(taken, name); number++)
    name = arena_format(taken->arena, "%s_%zu", stem.data, number);
  table_set(taken, name, taken);
  return name;
}

static void report_composite(const Graph *graph, const char *noun, Span key) {
  report_error(graph->context, graph_locate(graph, key.data),
               "%s %s is sparse or composite, and HLO holds only dense tensors", noun,
               quoted(graph->context, key));
}

static void add_entries(Config *config, Role role, SignatureTensors tensors) {
  Table names = {.arena = config->arena};
  for (size_t i = 0; i < tensors.count; i++) {
    const SignatureTensor *tensor = &tensors.items[i];
    config_add(config, (ConfigEntry){role, tensor_id_parse(tensor->tensor),
                                     config_claim_name(&names, tensor->key),
                                     role == ROLE_FEED ? tensor->shape : UNKNOWN_SHAPE,
                                     role == ROLE_FEED ? tensor->type : DT_INVALID});
  }
}

// The entry whose key or tensor a change names, or NULL.
static ConfigEntry *find_entry(const ConfigEntries *entries, SignatureTensors tensors,
                               TensorId id) {
  for (size_t i = 0; i < tensors.count; i++) {
    TensorId key = tensor_id_parse(tensors.items[i].key);
    if (span_equal(key.node, id.node) && key.port == id.port) return &entries->items[i];
  }
  for (size_t i = 0; i < tensors.count; i++)
    if (span_equal(entries->items[i].id.node, id.node) && entries->items[i].id.port == id.port)
      return &entries->items[i];
  return NULL;
}

static void report_unknown_key(Context *context, const ConfigEntry *change,
                               SignatureTensors tensors) {
  const char *noun = change->role == ROLE_FEED ? "input" : "output";
  Diagnostic *error =
      report_error(context, NOWHERE, "%s is neither an %s of the signature nor a node",
                   quoted(context, change->id.node), noun);
  for (size_t i = 0; i < tensors.count; i++)
    report_hint(context, error, "there is the %s %s", noun, quoted(context, tensors.items[i].key));
}

static void change_feed(const Graph *graph, Config *config, SignatureTensors inputs,
                        const ConfigEntry *change) {
  ConfigEntry *feed = find_entry(&config->feeds, inputs, change->id);
  if (feed && change->type) feed->type = change->type;
  if (feed && !change->shape_from_graph) feed->shape = change->shape;
  if (feed) return;
  if (graph_find(graph, change->id.node) == NO_NODE)
    report_unknown_key(config->context, change, inputs);
  else config_add(config, *change);
}

static void choose_fetches(const Graph *graph, Config *config, SignatureTensors outputs,
                           ConfigEntries chosen) {
  ConfigEntries all = config->fetches;
  config->fetches = (ConfigEntries){0};
  for (size_t i = 0; i < chosen.count; i++) {
    ConfigEntry *fetch = find_entry(&all, outputs, chosen.items[i].id);
    if (!fetch && graph_find(graph, chosen.items[i].id.node) == NO_NODE)
      report_unknown_key(config->context, &chosen.items[i], outputs);
    if (fetch && !fetch->id.node.size)
      report_composite(graph, "output", outputs.items[fetch - all.items].key);
    config_add(config, fetch ? *fetch : chosen.items[i]);
    if (fetch) fetch->name = (Span){0}; // It may be fetched again, but its name is taken.
  }
}

static void report_unknown_size(const Config *config, Span key, const ConfigEntry *feed) {
  Context *context = config->context;
  Diagnostic *error =
      report_error(context, NOWHERE, "input %s has the shape %s, but compiling needs every size",
                   quoted(context, key), tensor_shape_text(config->arena, feed->shape));
  hint_feed_flag(context, error, key, feed->type, feed->shape, true);
}

// A tensor can be fed only once, though a signature may give it several keys.
static void drop_repeated_feeds(Config *config) {
  Table first = {.arena = config->arena};
  size_t kept = 0;
  for (size_t i = 0; i < config->feeds.count; i++) {
    ConfigEntry feed = config->feeds.items[i];
    TableEntry *slot = table_entry(&first, tensor_id_text(config->arena, feed.id));
    const ConfigEntry *earlier = slot->value;
    if (earlier && feed.id.node.size) {
      report_warning(config->context, NOWHERE,
                     "input %s is the same tensor as %s, and gets no feed of its own",
                     quoted(config->context, feed.name), quoted(config->context, earlier->name));
      continue;
    }
    config->feeds.items[kept] = feed;
    slot->value = &config->feeds.items[kept++];
  }
  config->feeds.count = kept;
}

static bool is_pinned(const ConfigEntry *feed, Pins pins) {
  for (size_t i = 0; i < pins.count; i++)
    if (pin_names_feed(pins.items[i], feed)) return true;
  return false;
}

static void check_all_outputs(const Graph *graph, const Signature *signature,
                              bool is_signature_only) {
  SignatureTensors outputs = signature->outputs;
  // Otherwise the Config's own check says so, and asks for a fetch.
  if (!outputs.count && is_signature_only)
    report_error(graph->context, location_of_file(graph->file.source),
                 "signature %s has no output, so there is nothing to compute",
                 quoted(graph->context, signature->key));
  for (size_t i = 0; i < outputs.count; i++) {
    if (outputs.items[i].tensor.size) continue;
    report_composite(graph, "output", outputs.items[i].key);
    if (outputs.count > 1 && report_has_room(graph->context, SEVERITY_ERROR))
      report_hint(graph->context, graph->context->last_diagnostic,
                  is_signature_only ? "save a signature that has only the others, or choose them "
                                      "with `tfprep compile`"
                                    : "choose the others with --fetch KEY");
  }
}

static bool needs_unfed_placeholder(const Graph *graph, const Config *config) {
  bool *is_seen = NEW_ARRAY(config->arena, bool, graph_size(graph));
  NodeIds pending = {0};
  for (size_t i = 0; i < config->feeds.count; i++) {
    NodeId id = graph_find(graph, config->feeds.items[i].id.node);
    if (id != NO_NODE) is_seen[id] = true;
  }
  for (size_t i = 0; i < config->fetches.count; i++)
    vec_push(config->arena, &pending, graph_find(graph, config->fetches.items[i].id.node));
  while (pending.count) {
    NodeId id = vec_pop(&pending);
    if (id == NO_NODE || is_seen[id]) continue;
    is_seen[id] = true;
    const Node *node = graph_node(graph, id);
    if (node_is_placeholder(node)) return true;
    for (size_t i = 0; i < node->input_count; i++)
      vec_push(config->arena, &pending, node_inputs(graph, node)[i].node);
  }
  return false;
}

// Such an input is no obstacle if the fetches do without it, or its parts are fed.
static void drop_composite_feeds(const Graph *graph, Config *config, SignatureTensors inputs) {
  size_t kept = 0, count = config->feeds.count;
  for (size_t i = 0; i < count; i++)
    if (i >= inputs.count || inputs.items[i].tensor.size)
      config->feeds.items[kept++] = config->feeds.items[i];
  config->feeds.count = kept;
  if (kept == count || !needs_unfed_placeholder(graph, config)) return;
  for (size_t i = 0; i < inputs.count; i++)
    if (!inputs.items[i].tensor.size) report_composite(graph, "input", inputs.items[i].key);
}

bool chosen_signature(const MetaGraph *meta, FreezeOptions options, Signature *signature) {
  Context *context = meta->graph->context;
  bool is_kept = report_has_room(context, SEVERITY_ERROR);
  if (meta_graph_find_signature(meta, options.signature, signature)) return true;
  if (is_kept && !meta_graph_signatures(meta).count)
    report_hint(context, context->last_diagnostic, "it has none at all: %s",
                options.is_signature_only
                    ? "save it with one, or name its feeds and fetches to `tfprep compile`"
                    : "pass -c FILE, or --feed and --fetch");
  return false;
}

Config *signature_config(const Graph *graph, const Signature *signature, FreezeOptions options) {
  ReportMark mark = report_mark(graph->context);
  Config *config = config_new(graph->arena);
  add_entries(config, ROLE_FEED, signature->inputs);
  add_entries(config, ROLE_FETCH, signature->outputs);
  for (size_t i = 0; options.changes && i < options.changes->feeds.count; i++)
    change_feed(graph, config, signature->inputs, &options.changes->feeds.items[i]);
  if (options.changes && options.changes->fetches.count)
    choose_fetches(graph, config, signature->outputs, options.changes->fetches);
  else check_all_outputs(graph, signature, options.is_signature_only);
  for (size_t i = 0; i < signature->inputs.count; i++) {
    ConfigEntry *feed = &config->feeds.items[i];
    Edge tensor = graph_find_tensor(graph, feed->id);
    if (feed->shape.unknown_rank && tensor.node != NO_NODE)
      feed->shape = node_output(graph, graph_node(graph, tensor.node), tensor.port).shape;
    feed->shape = tensor_shape_with_batch(config->arena, feed->shape, options.batch);
    if (!options.allows_unknown_sizes && feed->id.node.size && !is_pinned(feed, options.pins) &&
        !tensor_shape_is_defined(feed->shape))
      report_unknown_size(config, signature->inputs.items[i].key, feed);
  }
  drop_composite_feeds(graph, config, signature->inputs);
  drop_repeated_feeds(config);
  return no_errors_since(graph->context, mark) ? config : NULL;
}
