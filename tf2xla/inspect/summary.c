// Counts a graph's ops, devices, shardings and weights.
#include "tf2xla/inspect/summary.h"

#include <stdlib.h>

#include "base/checked.h"
#include "graph/value/attr.h"
#include "proto/fields.h"
#include "proto/schema/xla_sharding.pb-c.h"

typedef struct {
  Arena *arena;
  Table ops, devices, shardings, functions; // Each to a size_t.
  uint64_t weight_bytes;
} Census;

static void count(Table *table, Span name, size_t more) {
  TableEntry *slot = table_entry(table, name);
  if (!slot->value) slot->value = NEW(table->arena, size_t);
  *(size_t *)slot->value += more;
}

static uint64_t tensor_bytes(Arena *arena, Span tensor) {
  TensorShape shape =
      tensor_shape_read(arena, wire_get_message(arena, tensor, TensorProto_tensor_shape));
  size_t element = data_type_size((DataType)wire_get_varint(tensor, TensorProto_dtype));
  int64_t size;
  bool is_sized = checked_product(shape.dims, shape.rank, &size) &&
                  checked_multiply(size, (int64_t)element, &size);
  return is_sized ? (uint64_t)size : 0;
}

static Span sharding_text(Arena *arena, Span wire) {
  if (!proto_is_valid(&xla__op_sharding__descriptor, wire)) return SPAN("invalid");
  Buffer text = {.arena = arena};
  proto_print_line(&xla__op_sharding__descriptor, wire, &text);
  return text.size ? buffer_span(&text) : SPAN("type: REPLICATED");
}

static void count_node(Census *census, Span node) {
  Arena *arena = census->arena;
  Span op = wire_get_bytes(node, NodeDef_op), device = wire_get_bytes(node, NodeDef_device);
  Attr sharding = attr_find(arena, node, NodeDef_attr, SPAN("_XlaSharding"));
  count(&census->ops, op, 1);
  if (device.size) count(&census->devices, device, 1);
  if (sharding.kind == ATTR_STRING)
    count(&census->shardings, sharding_text(arena, sharding.bytes), 1);
  if (!span_is(op, "Const")) return;
  uint64_t bytes = tensor_bytes(arena, attr_find(arena, node, NodeDef_attr, SPAN("value")).bytes);
  if (__builtin_add_overflow(census->weight_bytes, bytes, &census->weight_bytes))
    census->weight_bytes = UINT64_MAX;
}

static void count_function(Census *census, const Function *function) {
  Span rest = function->wire;
  size_t nodes = 0;
  for (WireField node; wire_next_of(&rest, FunctionDef_node_def, WIRE_BYTES, &node); nodes++)
    count_node(census, node.bytes);
  count(&census->functions, function->name, nodes);
}

static int compare_tallies(const void *left, const void *right) {
  const Tally *a = left, *b = right;
  return a->count != b->count ? (a->count > b->count ? -1 : 1) : span_compare(a->name, b->name);
}

static Tallies tallies_of(const Table *table) {
  Tallies tallies = {0};
  for (TableEntry *each = NULL; (each = table_next(table, each));)
    vec_push(table->arena, &tallies, (Tally){each->key, *(size_t *)each->value});
  if (tallies.count) qsort(tallies.items, tallies.count, sizeof(Tally), compare_tallies);
  return tallies;
}

Summary summarise(const MetaGraph *meta) {
  const Graph *graph = meta->graph;
  Arena *arena = graph->arena;
  Census census = {arena, {arena}, {arena}, {arena}, {arena}};
  for (NodeId id = 0; id < graph_size(graph); id++)
    count_node(&census, graph_node(graph, id)->wire);
  for (TableEntry *each = NULL; (each = table_next(graph->functions, each));)
    count_function(&census, each->value);
  return (Summary){
      .producer = graph->producer,
      .min_consumer = graph->min_consumer,
      .node_count = graph_size(graph),
      .weight_bytes = census.weight_bytes,
      .ops = tallies_of(&census.ops),
      .devices = tallies_of(&census.devices),
      .shardings = tallies_of(&census.shardings),
      .functions = tallies_of(&census.functions),
      .signatures = meta_graph_signatures(meta),
      .guess = guess_interface(graph),
  };
}
