// Writes a commented Config from the fetches, given or guessed, and what they need.
#include "tf2xla/inspect/draft_config.h"

#include "graph/ops/input_ops.h"
#include "graph/ops/variables.h"
#include "graph/traversal.h"
#include "graph/value/attr.h"
#include "tf2xla/inspect/guess.h"
#include "tf2xla/inspect/needs.h"
#include "tf2xla/rule/types.h"

enum { MOST_ALTERNATIVES = 8 };

// Returns how many of the candidates it took.
static size_t choose_fetches(Config *config, GuessedTensors outputs) {
  size_t taken = 0;
  while (taken < outputs.count && (outputs.items[taken].is_likely || taken == 0))
    config_add(config,
               (ConfigEntry){ROLE_FETCH, outputs.items[taken++].id, .shape = UNKNOWN_SHAPE});
  return taken;
}

static ConfigEntry feed_of(const Graph *graph, const Node *node, int64_t port) {
  OutputInfo declared = input_tensor(graph, node, port);
  if (node_is_training_flag(graph, node)) declared.shape = (TensorShape){0};
  return (ConfigEntry){ROLE_FEED, user_tensor_id((TensorId){node->name, port}),
                       .shape = declared.shape, .type = declared.type};
}

// Feeds what the fetches take from iterators and queues, so that they need nothing behind those.
static void add_dequeued_feeds(Model *model) {
  const Graph *graph = model->graph;
  EdgeList dequeued = model_dequeued_needs(model);
  for (size_t i = 0; i < dequeued.count; i++) {
    Edge edge = dequeued.items[i];
    config_add(model->config, feed_of(graph, graph_node(graph, edge.node), edge.port));
  }
  model_attach_config(model, model->config);
}

// Anything but a plain read may write it, and an entry that is not read-only is never wrong.
static ConfigEntry variable_of(const Graph *graph, NodeId id, Consumers consumers,
                               const FetchNeeds *needs) {
  const Node *node = graph_node(graph, id);
  ConfigEntry entry = {ROLE_VARIABLE,
                       {node->name, 0},
                       .readonly = true,
                       .shape =
                           tensor_shape_read(graph->arena, node_attr(graph, node, "shape").bytes),
                       .type = (DataType)node_attr(graph, node, "dtype").integer};
  for (uint32_t at = consumers.start[id]; at < consumers.start[id + 1]; at++) {
    const Node *user = graph_node(graph, consumers.nodes[at]);
    if (needs->flags[consumers.nodes[at]] & IS_NEEDED)
      entry.readonly &=
          node_is(user, "ReadVariableOp") || span_starts_with(user->op, SPAN("ResourceGather"));
  }
  return entry;
}

// Returns whether the fetches need any variable.
static bool add_needed_entries(Model *model, bool adds_variables, ConfigEntries *optional_feeds) {
  const Graph *graph = model->graph;
  FetchNeeds needs = model_needs(model);
  Consumers consumers = graph_consumers(graph, model->arena);
  bool has_variables = false;
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    if ((needs.flags[id] & (IS_NEEDED | IS_FED)) != IS_NEEDED) continue;
    if (node_is_placeholder(node)) config_add(model->config, feed_of(graph, node, 0));
    if (node_is(node, "PlaceholderWithDefault"))
      vec_push(model->arena, optional_feeds, feed_of(graph, node, 0));
    if (adds_variables && node_variable_kind(node) == VARIABLE_HANDLE)
      config_add(model->config, variable_of(graph, id, consumers, &needs));
    has_variables |= node_variable_kind(node) != NOT_A_VARIABLE;
  }
  return has_variables;
}

static void append_flag_advice(const Model *model, const ConfigEntry *feed, Buffer *out) {
  NodeId id = model_find_tensor(model, feed).node;
  if (id == NO_NODE || !node_is_training_flag(model->graph, graph_node(model->graph, id))) return;
  buffer_format(out, "# A training flag. For inference, lower with --constant %s=%s.\n",
                quoted(model->context, feed->id.node),
                training_flag_off(model->graph, graph_node(model->graph, id)));
}

static void append_feed(const Model *model, ConfigEntry *feed, int64_t batch, Buffer *out) {
  Edge tensor = model_find_tensor(model, feed);
  if (feed->shape_from_graph && tensor.node != NO_NODE)
    feed->shape = feed_of(model->graph, graph_node(model->graph, tensor.node), tensor.port).shape;
  append_flag_advice(model, feed, out);
  feed->shape = tensor_shape_with_batch(model->arena, feed->shape, batch);
  const char *advice = NULL;
  if (feed->type && !element_type_of(feed->type))
    advice = "HLO cannot hold this type: feed a tensor further on, as `tfprep ops` suggests";
  else if (feed->shape.unknown_rank)
    advice = "the graph gives no shape: write dim { size: N } for each dimension";
  else if (!tensor_shape_is_defined(feed->shape)) advice = "put a size in place of each -1";
  if (advice) {
    buffer_format(out, "# To do: %s.\n", advice);
    report_warning(model->context, NOWHERE, "%s needs editing: %s",
                   config_describe(model->config, feed), advice);
  }
  buffer_format(out, "%s\n", config_entry_text(model->arena, feed));
}

static void append_entries(const Model *model, const char *heading, const char *prefix,
                           ConfigEntries entries, Buffer *out) {
  if (entries.count) buffer_format(out, "\n# %s\n", heading);
  for (size_t i = 0; i < entries.count; i++) {
    if (entries.items[i].role == ROLE_FEED) append_flag_advice(model, &entries.items[i], out);
    buffer_format(out, "%s%s\n", prefix, config_entry_text(model->arena, &entries.items[i]));
  }
}

bool draft_config(Model *model, int64_t batch, bool will_be_frozen, Buffer *out) {
  Arena *arena = model->arena;
  if (!model->config) model_attach_config(model, config_new(arena));
  Config *config = model->config;
  bool is_guessed = config->fetches.count == 0;
  GuessedTensors outputs = is_guessed ? guess_interface(model->graph).outputs : (GuessedTensors){0};
  ConfigEntries alternatives = {0}, optional_feeds = {0};
  for (size_t i = choose_fetches(config, outputs);
       i < outputs.count && alternatives.count < MOST_ALTERNATIVES; i++)
    vec_push(arena, &alternatives,
             (ConfigEntry){ROLE_FETCH, outputs.items[i].id, .shape = UNKNOWN_SHAPE});
  if (config->fetches.count == 0) {
    report_error(model->context, location_of_file(model->graph->file.source),
                 "no node looks like an output: pass --fetch NAME");
    return false;
  }
  add_dequeued_feeds(model);
  bool has_variables =
      add_needed_entries(model, !will_be_frozen && !config->variables.count, &optional_feeds);
  buffer_append_text(out, "# The inputs, which are the module's parameters in this order.\n");
  for (size_t i = 0; i < config->feeds.count; i++)
    append_feed(model, &config->feeds.items[i], batch, out);
  append_entries(model, "These have defaults, and may be fed too.", "# ", optional_feeds, out);
  append_entries(model, is_guessed ? "The outputs, guessed from the graph." : "The outputs.", "",
                 config->fetches, out);
  append_entries(model, "Less likely outputs.", "# ", alternatives, out);
  append_entries(model, "Variables: further parameters, and results too unless they are read-only.",
                 "", config->variables, out);
  if (has_variables && !will_be_frozen)
    buffer_append_text(out, "\n# The graph has variables. To make them constants, pass "
                            "--checkpoint PREFIX and list none here.\n");
  return true;
}
