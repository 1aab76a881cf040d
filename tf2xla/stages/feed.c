// The feed stage.
#include <inttypes.h>
#include <stdlib.h>

#include "base/prefetch.h"
#include "graph/ops/signature.h"
#include "graph/traversal.h"
#include "graph/value/attr.h"
#include "proto/fields.h"
#include "tf2xla/placement.h"
#include "tf2xla/promised_bounds.h"
#include "tf2xla/stages/stages.h"

// One feed, with what the graph says of its tensor.
typedef struct {
  const ConfigEntry *feed;
  Remapping *remapping;
  Edge tensor;        // In the graph as it came; the node is NO_NODE once it has been pruned.
  NodeId placeholder; // NO_NODE until it is made.
} FedTensor;

typedef Vec(FedTensor) FedTensors;

static void report_untyped(const Model *model, const ConfigEntry *feed, const Node *node,
                           OutputInfo output) {
  Context *context = model->context;
  Location where = config_locate(model->config, feed, PART_NODE);
  const char *subject = config_describe(model->config, feed), *op = quoted(context, node->op);
  if (output.status == OUTPUT_BAD_ATTR) {
    report_error(context, where, "%s has no type: its node lacks a valid attr %s", subject,
                 quoted(context, span_of(output.bad_attr)));
    return;
  }
  Diagnostic *error =
      report_error(context, where, "%s has no type: its op %s is unknown", subject, op);
  report_hint(context, error, "give the feed a type, such as %s, or pass --op-defs FILE",
              feed->wire.data ? "type: DT_FLOAT" : "--feed 'NAME=f32[1,28]'");
}

PRINTF_LIKE(5)
static Diagnostic *report_entry(const Model *model, const ConfigEntry *entry, EntryPart part,
                                Severity severity, const char *format, ...) {
  Location where = config_locate(model->config, entry, part);
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *diagnostic = vreport(model->context, severity, where, format, arguments);
  va_end(arguments);
  return diagnostic;
}

// Records what the graph declares. Returns false if the feed cannot have a placeholder.
static bool read_declaration(Model *model, const FedTensor *fed, Severity severity) {
  const ConfigEntry *feed = fed->feed;
  Edge declared = fed->placeholder != NO_NODE ? (Edge){fed->placeholder, 0} : fed->tensor;
  const Node *node = graph_node(model->graph, declared.node);
  OutputInfo output = node_output(model->graph, node, declared.port);
  fed->remapping->type = output.type;
  fed->remapping->shape = output.shape;
  if (output.status == OUTPUT_NO_SUCH_PORT)
    report_entry(model, feed, PART_PORT, feed->type ? severity : SEVERITY_ERROR,
                 "%s does not exist: its node has %" PRId64 " output%s",
                 config_describe(model->config, feed), output.output_count,
                 plural((size_t)output.output_count));
  else if (output.status != OUTPUT_FOUND && !feed->type) report_untyped(model, feed, node, output);
  return output.status == OUTPUT_FOUND || feed->type;
}

static void check_against_graph(const Model *model, const ConfigEntry *entry, DataType type,
                                TensorShape shape, Severity severity) {
  if (entry->type && type && data_type_base(entry->type) != type)
    report_entry(model, entry, PART_TYPE, severity, "%s is given as %s, but in the graph it is %s",
                 config_describe(model->config, entry), data_type_name(entry->type),
                 data_type_name(type));
  if (tensor_shapes_agree(entry->shape, shape)) return;
  Diagnostic *diagnostic = report_entry(
      model, entry, PART_SHAPE, severity, "%s is given the shape %s, but in the graph it has %s",
      config_describe(model->config, entry), tensor_shape_text(model->arena, entry->shape),
      tensor_shape_text(model->arena, shape));
  if (entry->role == ROLE_FEED && entry->shape.rank == 0)
    report_hint(model->context, diagnostic, "a feed with no dimensions is a scalar");
}

static void warn_of_fetches(const Model *model) {
  for (size_t i = 0; i < model->config->fetches.count; i++) {
    const ConfigEntry *fetch = &model->config->fetches.items[i];
    Edge tensor = model_find_tensor(model, fetch);
    OutputInfo output =
        node_output(model->graph, graph_node(model->graph, tensor.node), tensor.port);
    check_against_graph(model, fetch, output.type, output.shape, SEVERITY_WARNING);
  }
}

static void check_name_is_free(const Model *model, const FedTensor *fed) {
  Span name = fed->remapping->placeholder;
  if (fed->placeholder != NO_NODE || graph_find(model->graph, name) == NO_NODE) return;
  report_entry(model, fed->feed, PART_NODE, SEVERITY_ERROR,
               "%s needs a placeholder named %s, but another kind of node has that name",
               config_describe(model->config, fed->feed), quoted(model->context, name));
}

static void study_feed(Model *model, FedTensor *fed, Severity severity) {
  TensorId id = user_tensor_id(fed->feed->id);
  TableEntry *slot = model_remapping_entry(model, tensor_id_text(model->arena, id));
  bool is_known = slot->value && fed->placeholder != NO_NODE;
  if (!is_known) slot->value = NEW(model->arena, Remapping);
  fed->remapping = slot->value;
  fed->remapping->tensor = slot->key;
  fed->remapping->placeholder = placeholder_name(model->arena, id);
  if (!is_known && !read_declaration(model, fed, severity)) return;
  // A stream that is past its feed stage has had its warning.
  if (!is_known || severity == SEVERITY_ERROR)
    check_against_graph(model, fed->feed, fed->remapping->type, fed->remapping->shape, severity);
  check_name_is_free(model, fed);
}

static void add_placeholder(Model *model, FedTensor *fed) {
  Buffer node = {.arena = model->arena};
  wire_put_bytes(&node, NodeDef_name, fed->remapping->placeholder);
  wire_put_bytes(&node, NodeDef_op, SPAN("Placeholder"));
  attr_put_type(&node, "dtype", fed->feed->type ? fed->feed->type : fed->remapping->type);
  AttrMark shape = attr_begin(&node, SPAN("shape"));
  config_write_shape(&node, AttrValue_shape, fed->feed);
  attr_end(&node, shape);
  fed->placeholder = graph_add_node(model->graph, buffer_span(&node));
}

// What the placeholders of a node's outputs take from it. It is read once, as a node with very many
// outputs may be long.
typedef struct {
  NodeId node;
  PromisedBounds bounds;
  NodeId placed_like; // NO_NODE if there is no placement to copy.
} FedNode;

static FedNode read_fed_node(const Model *model, NodeId id) {
  const Node *node = graph_node(model->graph, id);
  // The shard stage will not run again, so what it found for the old placeholder must carry over.
  bool is_placed = model->is_sharded && node_asks_placement(model->graph, node);
  return (FedNode){id, node_promised_bounds(model->graph, node), is_placed ? id : NO_NODE};
}

// The feeds of each node are side by side.
static void add_placeholders(Model *model, FedTensors feeds) {
  FedNode source = {NO_NODE};
  for (FedTensor *fed = feeds.items; fed != feeds.items + feeds.count; fed++) {
    if (fed->placeholder != NO_NODE) continue;
    if (fed->tensor.node != source.node) source = read_fed_node(model, fed->tensor.node);
    add_placeholder(model, fed);
    PromisedBounds bounds = source.bounds;
    for (PromisedBound bound; promised_bounds_next(&bounds, &bound);)
      if (bound.port == fed->tensor.port)
        node_promise_bound(model->graph, fed->placeholder, (PromisedBound){0, bound.most});
    if (source.placed_like == NO_NODE) continue;
    node_copy_placement(model->graph, fed->placeholder, source.placed_like);
    source.placed_like = fed->placeholder;
  }
}

typedef struct {
  size_t node_count;
  bool *has_fed_output; // For each node, which spares most edges the table.
  Table by_edge;
  const FedTensor *last;
} FedIndex;

static Span edge_key(const Edge *edge) { return (Span){(const char *)edge, sizeof *edge}; }

static const FedTensor *find_fed(const FedIndex *index, Edge edge) {
  // An edge may lead to no node, or be left over from one that was pruned.
  if (edge.node >= index->node_count || !index->has_fed_output[edge.node]) return NULL;
  // Most Configs have one feed, whose consumers need no hashing.
  if (edge.node == index->last->tensor.node && edge.port == index->last->tensor.port)
    return index->last;
  return table_get(&index->by_edge, edge_key(&edge));
}

// The index after the last of these edges that is fed, or 0.
static size_t end_of_fed(const FedIndex *index, const Edge *edges, size_t count) {
  while (count && !find_fed(index, edges[count - 1])) count--;
  return count;
}

static NodeIds find_consumers(const Graph *graph, const FedIndex *index, Arena *arena) {
  NodeIds consumers = {0};
  // When a stage is repeated there are none, which the edges show sooner than the nodes.
  if (!end_of_fed(index, graph->edges.items, graph->edges.count)) return consumers;
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    if (end_of_fed(index, node_inputs(graph, node), node->input_count))
      vec_push(arena, &consumers, id);
  }
  return consumers;
}

static void rewire_node(Graph *graph, NodeId id, const FedIndex *index, Buffer *scratch) {
  const Node *node = graph_node(graph, id);
  Edge *edge = &graph->edges.items[node->first_input];
  const Edge *end = edge + end_of_fed(index, edge, node->input_count);
  Span rest = node->wire;
  const char *copied = rest.data;
  scratch->size = 0;
  for (WireField input; edge != end && wire_next_of(&rest, NodeDef_input, WIRE_BYTES, &input);
       edge++) {
    const FedTensor *fed = find_fed(index, *edge);
    if (!fed) continue;
    buffer_append(scratch, span_between(copied, input.whole.data));
    wire_put_bytes(scratch, NodeDef_input, fed->remapping->placeholder);
    copied = span_end(input.whole);
    *edge = (Edge){fed->placeholder, 0};
  }
  buffer_append(scratch, rest);
  graph_respell_inputs(graph, id, buffer_span(scratch));
}

// Only some nodes are read, which the processor cannot foresee. A node is fetched before its bytes.
PREFETCHER prefetch_ahead(const Graph *graph, NodeIds ids, size_t at) {
  enum { BYTES_AHEAD = 8, NODE_AHEAD = 16 };
  if (at + NODE_AHEAD >= ids.count) return;
  prefetch_bytes(graph_node(graph, ids.items[at + NODE_AHEAD]), 0);
  prefetch_bytes(graph_node(graph, ids.items[at + BYTES_AHEAD])->wire.data, 0);
}

static void rewire(Graph *graph, FedTensors *feeds) {
  Buffer scratch = {.arena = arena_new(graph->context)};
  FedIndex index = {
      graph_size(graph), NEW_ARRAY(scratch.arena, bool, graph_size(graph)), {scratch.arena}};
  for (size_t i = 0; i < feeds->count; i++) {
    FedTensor *fed = &feeds->items[i];
    if (fed->tensor.node == NO_NODE) continue;
    index.has_fed_output[fed->tensor.node] = true;
    index.last = fed;
    table_set(&index.by_edge, edge_key(&fed->tensor), fed);
  }
  NodeIds consumers = find_consumers(graph, &index, scratch.arena);
  for (size_t i = 0; i < consumers.count; i++) {
    prefetch_ahead(graph, consumers, i);
    rewire_node(graph, consumers.items[i], &index, &scratch);
  }
  arena_free(scratch.arena);
}

static int compare_tensors(const void *a, const void *b) {
  return span_compare(((const FedTensor *)a)->remapping->tensor,
                      ((const FedTensor *)b)->remapping->tensor);
}

static FedTensor find_feed(const Model *model, const ConfigEntry *feed) {
  TensorId id = user_tensor_id(feed->id);
  return (FedTensor){
      .feed = feed,
      .tensor = graph_find_tensor(model->graph, id),
      .placeholder = model_feed_placeholder(model, feed),
  };
}

static bool is_placeholder_output(const Graph *graph, Edge tensor) {
  return tensor.port == 0 && node_is_placeholder(graph_node(graph, tensor.node));
}

static bool feed_tensors(Model *model, bool of_placeholders, Severity severity) {
  ReportMark mark = report_mark(model->context);
  model_check_nodes(model);
  FedTensors feeds = {0};
  for (size_t i = 0; i < model->config->feeds.count; i++) {
    FedTensor fed = find_feed(model, &model->config->feeds.items[i]);
    if (fed.placeholder == NO_NODE &&
        (fed.tensor.node == NO_NODE ||
         (!of_placeholders && is_placeholder_output(model->graph, fed.tensor))))
      continue;
    study_feed(model, &fed, severity);
    vec_push(model->arena, &feeds, fed);
  }
  if (!no_errors_since(model->context, mark)) return false;
  if (feeds.count == 0) return true;
  // TensorFlow adds the placeholders in the order of their tensors' names.
  qsort(feeds.items, feeds.count, sizeof *feeds.items, compare_tensors);
  add_placeholders(model, feeds);
  rewire(model->graph, &feeds);
  return true;
}

bool stage_feed(Model *model, Severity contradiction) {
  graph_begin_stage(model->graph, "feed");
  bool is_fed = feed_tensors(model, true, contradiction);
  // Lowering checks the fetches itself, against what it computes.
  if (is_fed && contradiction == SEVERITY_WARNING) warn_of_fetches(model);
  return graph_end_stage(model->graph, is_fed);
}

bool stage_feed_inner_tensors(Model *model) { return feed_tensors(model, false, SEVERITY_WARNING); }

void stage_place_feeds(Model *model) {
  Graph *graph = model->graph;
  for (size_t i = 0; i < model->config->feeds.count; i++) {
    FedTensor fed = find_feed(model, &model->config->feeds.items[i]);
    if (fed.placeholder == NO_NODE || fed.tensor.node == NO_NODE) continue;
    const Node *original = graph_node(graph, fed.tensor.node);
    bool is_input = node_is_placeholder(original) || node_is(original, "PlaceholderWithDefault") ||
                    node_is(original, "_Arg");
    if (is_input && node_asks_placement(graph, original) &&
        !node_asks_placement(graph, graph_node(graph, fed.placeholder)))
      node_copy_placement(graph, fed.placeholder, fed.tensor.node);
  }
}

void remappings_to_json(const Model *model, Buffer *out) {
  const char *separator = "\n  ";
  buffer_append_byte(out, '{');
  for (TableEntry *each = NULL; (each = table_next(&model->remappings, each));
       separator = ",\n  ") {
    const Remapping *remapping = each->value;
    buffer_append_text(out, separator);
    buffer_append_json(out, remapping->tensor);
    buffer_append_text(out, ": ");
    buffer_append_json(out, remapping->placeholder);
  }
  buffer_append_text(out, table_count(&model->remappings) ? "\n}\n" : "}\n");
}
