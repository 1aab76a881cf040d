// Indexing, editing and writing a graph's nodes, and diagnostics about them.
#include "graph/graph.h"

#include "base/report/suggest.h"
#include "graph/library.h"
#include "proto/fields.h"
#include "proto/wire.h"

// Names enter the index a batch at a time, so that their slots are fetched from memory together.
enum { BATCH_SIZE = 32 };

typedef Vec(Span) Spans;

static Span name_of_node(const void *graph, uint32_t id) { return graph_node(graph, id)->name; }

NodeId graph_find(const Graph *graph, Span name) { return name_index_find(&graph->names, name); }

bool node_is_placeholder(const Node *node) {
  return node_is(node, "Placeholder") || node_is(node, "PlaceholderV2");
}

Span node_input_text(const Node *node, size_t index) {
  Span rest = node->wire;
  for (WireField field; wire_next_of(&rest, NodeDef_input, WIRE_BYTES, &field); index--)
    if (index == 0) return field.bytes;
  return (Span){0};
}

// Sets the node's views, and appends the text of its inputs to `inputs` unless that is NULL.
static inline void scan_node(Node *node, Span wire, Arena *arena, Spans *inputs) {
  node->wire = wire;
  node->name = (Span){wire.data, 0};
  node->op = node->device = (Span){0};
  for (WireField field; wire_next(&wire, &field);) {
    if (field.type != WIRE_BYTES || field.number > NodeDef_device) continue;
    if (field.number == NodeDef_name) node->name = field.bytes;
    else if (field.number == NodeDef_op) node->op = field.bytes;
    else if (field.number == NodeDef_device) node->device = field.bytes;
    else if (inputs) vec_push(arena, inputs, field.bytes);
  }
}

// No node has INT32_MAX outputs, so that stands for any larger port.
Edge graph_find_tensor(const Graph *graph, TensorId id) {
  return (Edge){graph_find(graph, id.node), id.port < INT32_MAX ? (int32_t)id.port : INT32_MAX};
}

static Edge resolve(const Graph *graph, Span input) {
  return graph_find_tensor(graph, tensor_id_parse(input));
}

typedef struct {
  Graph *graph;
  Arena *scratch;
  uint32_t hashes[BATCH_SIZE]; // Of the last `count` nodes, which are not in the index yet.
  size_t count;
  Spans inputs; // Theirs.
  Spans early;  // Inputs that came before their node. Their edges have an index here for a port.
  Vec(NodeId) duplicates; // The nodes whose names were taken.
} Batch;

static void report_duplicate(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  NodeId first = graph_find(graph, node->name);
  Diagnostic *error =
      node_error(graph, node, "two nodes are named %s", quoted(graph->context, node->name));
  report_hint(graph->context, error, "they are node[%u] and node[%u]; rename or remove one", first,
              id);
}

static Edge resolve_or_defer(Batch *batch, Span input) {
  Spans *early = &batch->early;
  if (!early->count || !span_equal(vec_last(early), input)) { // A placeholder has many consumers.
    Edge edge = resolve(batch->graph, input);
    if (edge.node != NO_NODE) return edge;
    vec_push(batch->scratch, early, input);
  }
  return (Edge){NO_NODE, (int32_t)early->count - 1};
}

static void resolve_early_inputs(const Batch *batch) {
  Graph *graph = batch->graph;
  Edge *found = NEW_ARRAY(batch->scratch, Edge, batch->early.count);
  for (size_t i = 0; i < batch->early.count; i++) found[i] = resolve(graph, batch->early.items[i]);
  for (size_t i = 0; batch->early.count && i < graph->edges.count; i++)
    if (graph->edges.items[i].node == NO_NODE)
      graph->edges.items[i] = found[graph->edges.items[i].port];
}

static void finish_batch(Batch *batch) {
  Graph *graph = batch->graph;
  NodeId id = (NodeId)(graph_size(graph) - batch->count);
  for (size_t i = 0; i < batch->count; i++, id++)
    if (name_index_add(&graph->names, id, batch->hashes[i]) != id)
      vec_push(graph->arena, &batch->duplicates, id);
  for (size_t i = 0; i < batch->inputs.count; i++)
    vec_push(graph->arena, &graph->edges, resolve_or_defer(batch, batch->inputs.items[i]));
  batch->count = batch->inputs.count = 0;
}

static void add_to_batch(Batch *batch, const WireField *field) {
  Graph *graph = batch->graph;
  size_t known_inputs = batch->inputs.count, size = field->bytes.size;
  vec_reserve(graph->arena, &graph->nodes, graph->nodes.count + 1);
  Node *node = &graph->nodes.items[graph->nodes.count++];
  prefetch_bytes(field->bytes.data, READ_AHEAD);
  prefetch_bytes(node, READ_AHEAD);
  scan_node(node, field->bytes, batch->scratch, &batch->inputs);
  node->first_input = (uint32_t)(graph->edges.count + known_inputs);
  node->input_count = (batch->inputs.count - known_inputs) & INT32_MAX;
  node->follows_prefix = field->whole.size == 1 + wire_varint_size(size) + size;
  batch->hashes[batch->count] = name_hash(node->name);
  name_index_prefetch(&graph->names, batch->hashes[batch->count]);
  if (++batch->count == BATCH_SIZE) finish_batch(batch);
}

static void finish_nodes(Batch *batch) {
  finish_batch(batch);
  resolve_early_inputs(batch);
  arena_free(batch->scratch);
}

NodeId graph_fill(Graph *graph, const Span *nodes, size_t count) {
  Batch batch = {graph, arena_new(graph->context)};
  for (size_t i = 0; i < count; i++) add_to_batch(&batch, &(WireField){.bytes = nodes[i]});
  finish_nodes(&batch);
  return batch.duplicates.count ? batch.duplicates.items[0] : NO_NODE;
}

static void add_other_field(Graph *graph, const WireField *field) {
  WireField version;
  vec_push(graph->arena, &graph->other_fields, field->whole);
  if (wire_is(field, GraphDef_library, WIRE_BYTES)) library_index(graph, field->bytes);
  if (!wire_is(field, GraphDef_versions, WIRE_BYTES)) return;
  if (wire_find(field->bytes, VersionDef_producer, WIRE_VARINT, &version))
    graph->producer = (int32_t)version.value;
  if (wire_find(field->bytes, VersionDef_min_consumer, WIRE_VARINT, &version))
    graph->min_consumer = (int32_t)version.value;
}

static Graph *empty_graph(Arena *arena, const ProtoFile *file, OpRegistry *ops, size_t capacity) {
  Graph *graph = NEW(arena, Graph);
  *graph = (Graph){.context = arena_context(arena), .arena = arena, .file = *file, .ops = ops};
  graph->names = name_index_new(arena, capacity, name_of_node, graph);
  vec_reserve(arena, &graph->nodes, capacity + BATCH_SIZE);
  vec_reserve(arena, &graph->edges, 2 * capacity);
  graph->wide_nodes = arena_copy(arena, &(Table){arena}, sizeof(Table));
  return graph;
}

Graph *graph_new(Arena *arena, const ProtoFile *file, OpRegistry *ops) {
  Graph *graph = empty_graph(arena, file, ops, file->message_count);
  graph->functions = NEW(arena, Table);
  graph->functions->arena = arena;
  Batch batch = {graph, arena_new(graph->context)};
  Span rest = file->wire;
  for (WireField field; wire_next(&rest, &field);) {
    if (wire_is(&field, GraphDef_node, WIRE_BYTES)) add_to_batch(&batch, &field);
    else add_other_field(graph, &field);
  }
  finish_nodes(&batch);
  for (size_t i = 0; i < batch.duplicates.count; i++)
    report_duplicate(graph, batch.duplicates.items[i]);
  return batch.duplicates.count ? NULL : graph;
}

Graph *graph_new_child(Arena *arena, const Graph *parent) {
  Graph *graph = empty_graph(arena, &parent->file, parent->ops, 0);
  graph->functions = parent->functions;
  graph->producer = parent->producer;
  return graph;
}

// Scans a node, and gives it edges at the end of the list unless `old`'s have room.
static Node place_node(Graph *graph, Span wire, const Node *old) {
  Spans inputs = {0};
  Node node = {0};
  scan_node(&node, wire, graph->arena, &inputs);
  node.input_count = inputs.count & INT32_MAX;
  bool fits = old && node.input_count <= old->input_count;
  node.first_input = fits ? old->first_input : (uint32_t)graph->edges.count;
  if (!fits) {
    vec_reserve(graph->arena, &graph->edges, graph->edges.count + node.input_count);
    graph->edges.count += node.input_count;
  }
  for (size_t i = 0; i < inputs.count; i++)
    graph->edges.items[node.first_input + i] = resolve(graph, inputs.items[i]);
  return node;
}

NodeId graph_add_node(Graph *graph, Span wire) {
  NodeId id = (NodeId)graph_size(graph);
  Node node = place_node(graph, wire, NULL);
  vec_push(graph->arena, &graph->nodes, node);
  if (name_index_add(&graph->names, id, name_hash(node.name)) == id) return id;
  graph->nodes.count--;
  return NO_NODE;
}

void graph_replace_node(Graph *graph, NodeId id, Span wire) {
  Node node = place_node(graph, wire, graph_node(graph, id));
  node.name = graph_node(graph, id)->name;
  graph->nodes.items[id] = node;
}

void graph_restate_node(Graph *graph, NodeId id, Span wire) {
  Node *node = &graph->nodes.items[id];
  Span name = node->name;
  scan_node(node, wire, NULL, NULL);
  node->name = name;
  node->follows_prefix = false;
}

// Returns the end of the tag and length that a node of this size has in a GraphDef.
static char *put_prefix(char *at, size_t size) {
  *at = GraphDef_node << 3 | WIRE_BYTES;
  return wire_encode_varint(at + 1, size);
}

void graph_respell_inputs(Graph *graph, NodeId id, Span wire) {
  char *room = arena_alloc(graph->arena, 1 + wire_varint_size(wire.size) + wire.size);
  Node *node = &graph->nodes.items[id];
  node->wire = (Span){memcpy(put_prefix(room, wire.size), wire.data, wire.size), wire.size};
  node->follows_prefix = true;
}

void graph_keep(Graph *graph, const bool *keep) {
  if (!graph_size(graph) || !memchr(keep, false, graph_size(graph))) return;
  NodeId *new_ids = NEW_ARRAY(graph->arena, NodeId, graph_size(graph));
  NodeId kept = 0;
  for (NodeId id = 0; id < graph_size(graph); id++) new_ids[id] = keep[id] ? kept++ : NO_NODE;
  for (NodeId id = 0; id < graph_size(graph); id++) {
    if (!keep[id]) continue;
    const Node *node = graph_node(graph, id);
    for (size_t i = 0; i < node->input_count; i++) {
      Edge *edge = &graph->edges.items[node->first_input + i];
      if (edge->node != NO_NODE) edge->node = new_ids[edge->node];
    }
    graph->nodes.items[new_ids[id]] = *node;
  }
  name_index_renumber(&graph->names, new_ids, kept);
  graph->nodes.count = kept;
}

// With the tag and length that an untouched node has before it, a run of them is a single view.
static void write_node(const Node *node, Rope *out) {
  char head[1 + LONGEST_VARINT];
  size_t before = node->follows_prefix ? 1 + wire_varint_size(node->wire.size) : 0;
  if (!before) rope_append_copy(out, span_between(head, put_prefix(head, node->wire.size)));
  rope_append_view(out, (Span){node->wire.data - before, before + node->wire.size});
}

Rope graph_write(const Graph *graph, Arena *arena) {
  Rope out = {.arena = arena};
  for (NodeId id = 0; id < graph_size(graph); id++) write_node(graph_node(graph, id), &out);
  library_write_other_fields(graph, &out);
  return out;
}

Location graph_locate(const Graph *graph, const char *at) {
  return graph->file.source ? proto_locate(&graph->file, at) : NOWHERE;
}

Diagnostic *node_error(const Graph *graph, const Node *node, const char *format, ...) {
  Location where = graph_locate(graph, node->name.data);
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *error = vreport(graph->context, SEVERITY_ERROR, where, format, arguments);
  va_end(arguments);
  return error;
}

static void suggest_nodes(const Graph *graph, Diagnostic *error, Span name) {
  Suggestions suggestions = {.typed = name};
  for (NodeId id = 0; error && id < graph_size(graph); id++)
    suggest_offer(&suggestions, graph_node(graph, id)->name);
  suggest_hint(graph->context, error, &suggestions);
}

Diagnostic *graph_report_missing(const Graph *graph, Location where, Span name) {
  Diagnostic *error =
      report_error(graph->context, where, "no node is named %s", quoted(graph->context, name));
  suggest_nodes(graph, error, name);
  return error;
}

void graph_report_missing_input(const Graph *graph, const Node *node, size_t index) {
  Context *context = graph->context;
  if (!report_has_room(context, SEVERITY_ERROR)) { // Spare the search for the input's text.
    report_error(context, NOWHERE, "an input is missing");
    return;
  }
  Span input = node_input_text(node, index);
  Span name = tensor_id_parse(input).node;
  Diagnostic *error = report_error(context, graph_locate(graph, input.data),
                                   "node %s takes an input from %s, but no node has that name",
                                   quoted(context, node->name), quoted(context, name));
  suggest_nodes(graph, error, name);
}

void graph_begin_stage(const Graph *graph, const char *stage) {
  context_begin_stage(graph->context, stage, graph_size(graph));
}

bool graph_end_stage(const Graph *graph, bool is_done) {
  if (!graph->context->watcher.end || !is_done) return is_done;
  size_t bytes = 0;
  for (NodeId id = 0; id < graph_size(graph); id++) bytes += graph_node(graph, id)->wire.size;
  for (size_t i = 0; i < graph->other_fields.count; i++) bytes += graph->other_fields.items[i].size;
  context_end_stage(graph->context, graph_size(graph), bytes);
  return true;
}
