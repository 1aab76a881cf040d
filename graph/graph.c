// Indexing, editing and writing a graph's nodes.
#include "graph/graph.h"

#include "graph/library.h"
#include "proto/fields.h"
#include "proto/wire.h"

// Names enter the index a batch at a time, so that their slots are fetched from memory together.
enum { BATCH_SIZE = 32 };
enum { READ_AHEAD = 2048 };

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

// Appends the text of the node's inputs to `inputs`, unless that is NULL.
static Node scan_node(Arena *arena, Span wire, Spans *inputs) {
  Node node = {.wire = wire, .name = {wire.data, 0}};
  for (WireField field; wire_next(&wire, &field);) {
    if (field.type != WIRE_BYTES || field.number > NodeDef_device) continue;
    if (field.number == NodeDef_name) node.name = field.bytes;
    else if (field.number == NodeDef_op) node.op = field.bytes;
    else if (field.number == NodeDef_device) node.device = field.bytes;
    else if (inputs) vec_push(arena, inputs, field.bytes), node.input_count++;
  }
  return node;
}

// No node has INT32_MAX outputs, so that stands for any larger port.
Edge graph_find_tensor(const Graph *graph, TensorId id) {
  return (Edge){graph_find(graph, id.node), id.port < INT32_MAX ? (int32_t)id.port : INT32_MAX};
}

static Edge resolve(const Graph *graph, Span input) {
  return graph_find_tensor(graph, tensor_id_parse(input));
}

static void resolve_node(Graph *graph, const Node *node) {
  Span rest = node->wire;
  size_t at = node->first_input;
  for (WireField field; wire_next_of(&rest, NodeDef_input, WIRE_BYTES, &field);)
    graph->edges.items[at++] = resolve(graph, field.bytes);
}

void graph_resolve_inputs(Graph *graph) {
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    const Edge *inputs = node_inputs(graph, node);
    size_t known = 0;
    while (known < node->input_count && inputs[known].node != NO_NODE) known++;
    if (known < node->input_count) resolve_node(graph, node);
  }
}

typedef struct {
  Graph *graph;
  uint32_t hashes[BATCH_SIZE]; // Of the last `count` nodes, which are not in the index yet.
  size_t count;
  Spans inputs; // Theirs.
  bool has_unresolved, has_duplicates;
} Batch;

static void report_duplicate(const Graph *graph, NodeId id, NodeId first) {
  const Node *node = graph_node(graph, id);
  Diagnostic *error =
      node_error(graph, node, "two nodes are named %s", quoted(graph->context, node->name));
  report_hint(graph->context, error, "they are node[%u] and node[%u]; rename or remove one", first,
              id);
}

static void finish_batch(Batch *batch) {
  Graph *graph = batch->graph;
  NodeId id = (NodeId)(graph_size(graph) - batch->count);
  for (size_t i = 0; i < batch->count; i++, id++) {
    NodeId holder = name_index_add(&graph->names, id, batch->hashes[i]);
    if (holder == id) continue;
    report_duplicate(graph, id, holder);
    batch->has_duplicates = true;
  }
  for (size_t i = 0; i < batch->inputs.count; i++) {
    vec_push(graph->arena, &graph->edges, resolve(graph, batch->inputs.items[i]));
    batch->has_unresolved |= vec_last(&graph->edges).node == NO_NODE;
  }
  batch->count = batch->inputs.count = 0;
}

static void add_to_batch(Batch *batch, Span wire) {
  Graph *graph = batch->graph;
  uint32_t first_input = (uint32_t)(graph->edges.count + batch->inputs.count);
  Node node = scan_node(graph->arena, wire, &batch->inputs);
  node.first_input = first_input;
  vec_push(graph->arena, &graph->nodes, node);
  batch->hashes[batch->count] = name_hash(node.name);
  name_index_prefetch(&graph->names, batch->hashes[batch->count]);
  if (++batch->count == BATCH_SIZE) finish_batch(batch);
}

static void add_other_field(Graph *graph, const WireField *field) {
  WireField producer;
  vec_push(graph->arena, &graph->other_fields, field->whole);
  if (wire_is(field, GraphDef_library, WIRE_BYTES)) library_index(graph, field->bytes);
  if (wire_is(field, GraphDef_versions, WIRE_BYTES) &&
      wire_find(field->bytes, VersionDef_producer, WIRE_VARINT, &producer))
    graph->producer = (int32_t)producer.value;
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

static size_t count_nodes(Span wire) {
  size_t count = 0;
  // Each node's length gives the place of the next, so without a hint every step would wait on
  // memory.
  for (WireField field; wire_next_of(&wire, GraphDef_node, WIRE_BYTES, &field); count++)
    for (size_t line = 0; line < 3; line++)
      __builtin_prefetch(span_drop(wire, READ_AHEAD + (line * 64)).data);
  return count;
}

Graph *graph_new(Arena *arena, const ProtoFile *file, OpRegistry *ops) {
  Graph *graph = empty_graph(arena, file, ops, count_nodes(file->wire));
  graph->functions = NEW(arena, Table);
  graph->functions->arena = arena;
  Batch batch = {.graph = graph};
  Span rest = file->wire;
  for (WireField field; wire_next(&rest, &field);) {
    if (wire_is(&field, GraphDef_node, WIRE_BYTES)) add_to_batch(&batch, field.bytes);
    else add_other_field(graph, &field);
  }
  finish_batch(&batch);
  if (batch.has_unresolved) graph_resolve_inputs(graph);
  return batch.has_duplicates ? NULL : graph;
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
  Node node = scan_node(graph->arena, wire, &inputs);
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
  Node scanned = scan_node(graph->arena, wire, NULL);
  node->wire = wire;
  node->op = scanned.op;
  node->device = scanned.device;
}

void graph_keep(Graph *graph, const bool *keep) {
  Arena *scratch = arena_new(graph->context);
  NodeId *new_ids = NEW_ARRAY(scratch, NodeId, graph_size(graph));
  NodeId kept = 0;
  for (NodeId id = 0; id < graph_size(graph); id++) new_ids[id] = keep[id] ? kept++ : NO_NODE;
  for (NodeId id = 0; kept < graph_size(graph) && id < graph_size(graph); id++) {
    if (!keep[id]) continue;
    const Node *node = graph_node(graph, id);
    for (size_t i = 0; i < node->input_count; i++) {
      Edge *edge = &graph->edges.items[node->first_input + i];
      if (edge->node != NO_NODE) edge->node = new_ids[edge->node];
    }
    graph->nodes.items[new_ids[id]] = *node;
  }
  if (kept < graph_size(graph)) name_index_renumber(&graph->names, new_ids, kept);
  graph->nodes.count = kept;
  arena_free(scratch);
}

// An untouched node still has its tag and length before it, so a run of them is a single view.
static void write_node(const Graph *graph, Span wire, Rope *out) {
  char head[1 + LONGEST_VARINT] = {GraphDef_node << 3 | WIRE_BYTES};
  Span prefix = span_between(head, wire_encode_varint(head + 1, wire.size));
  size_t offset = (uintptr_t)wire.data - (uintptr_t)graph->file.wire.data;
  bool is_in_file = offset >= prefix.size && offset < graph->file.wire.size;
  if (is_in_file && span_equal(prefix, (Span){wire.data - prefix.size, prefix.size})) {
    rope_append_view(out, (Span){wire.data - prefix.size, prefix.size + wire.size});
    return;
  }
  rope_append_copy(out, prefix);
  rope_append_view(out, wire);
}

Rope graph_write(const Graph *graph, Arena *arena) {
  Rope out = {.arena = arena};
  for (NodeId id = 0; id < graph_size(graph); id++)
    write_node(graph, graph_node(graph, id)->wire, &out);
  library_write_other_fields(graph, &out);
  return out;
}
