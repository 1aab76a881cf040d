#include "tf2xla/placement.h"

#include "base/format/number.h"
#include "graph/value/attr.h"
#include "proto/fields.h"
#include "proto/schema/xla_sharding.pb-c.h"

#define SHARDING_ATTR SPAN("_XlaSharding")
#define COLOCATION_PREFIX SPAN("loc:@")
#define CORE_TYPE SPAN("REPLICATED_CORE")

// A device is a path such as /job:worker/task:1/device:TPU_REPLICATED_CORE:3, where the number may
// be "*" or left out. Returns false if it speaks of a core in some other form.
static bool read_core(Span device, int64_t *core) {
  if (!span_contains(device, CORE_TYPE)) return true;
  while (device.size) {
    Span part = span_split(&device, '/');
    Span key = span_split(&part, ':');
    if (!span_is(key, "device")) {
      if (span_contains(key, CORE_TYPE)) return false;
      continue;
    }
    bool is_core = span_contains(span_split(&part, ':'), CORE_TYPE);
    *core = NO_CORE;
    if (!is_core || part.size == 0 || span_is(part, "*")) continue;
    if (!parse_int64(part, core) || *core < 0 || *core > INT32_MAX) return false;
  }
  return true;
}

static bool read_sharding(Attr attr, Placement *placement) {
  if (attr.kind != ATTR_STRING || !proto_is_valid(&xla__op_sharding__descriptor, attr.bytes))
    return false;
  *placement = (Placement){.is_sharded = true, .core = NO_CORE, .sharding = attr.bytes};
  if (wire_get_varint(attr.bytes, OpSharding_type) != XLA__OP_SHARDING__TYPE__MAXIMAL) return true;
  WireScalars devices = {attr.bytes, OpSharding_tile_assignment_devices, WIRE_VARINT};
  uint64_t core;
  if (!wire_next_scalar(&devices, &core)) return false;
  if (core <= INT32_MAX) placement->core = (int64_t)core;
  return true;
}

// An XlaSharding node that has neither attr takes the op's default, which is to replicate.
static Attr find_sharding(const Graph *graph, const Node *node, Span *name) {
  *name = SHARDING_ATTR;
  Attr general = attr_find(graph->arena, node->wire, NodeDef_attr, SHARDING_ATTR);
  if (!node_is(node, "XlaSharding")) return general;
  Attr own = attr_find(graph->arena, node->wire, NodeDef_attr, SPAN("sharding"));
  if (general.wire.data && !own.wire.data) return general;
  *name = SPAN("sharding");
  return own.wire.data ? own : attr_read(graph->arena, SPAN("\x12\x00"));
}

bool node_asks_placement(const Graph *graph, const Node *node) {
  ReportMark mark = report_mark(graph->context);
  Placement placement;
  bool asks = !node_placement(graph, node, &placement) || placement.is_sharded;
  report_rewind(graph->context, mark);
  return asks;
}

bool node_placement(const Graph *graph, const Node *node, Placement *placement) {
  Context *context = graph->context;
  *placement = (Placement){.core = NO_CORE};
  Span name;
  Attr attr = find_sharding(graph, node, &name);
  if (attr.wire.data) {
    if (read_sharding(attr, placement)) return true;
    node_error(graph, node, "the %s attr of node %s is not a valid OpSharding", name.data,
               quoted(context, node->name));
  } else {
    bool is_read = read_core(node->device, &placement->core);
    placement->is_sharded = placement->core != NO_CORE;
    if (is_read) return true;
    Diagnostic *error = node_error(graph, node, "cannot read %s, the device of node %s",
                                   quoted(context, node->device), quoted(context, node->name));
    report_hint(context, error, "a core is written as /device:TPU_REPLICATED_CORE:0");
  }
  *placement = (Placement){.core = NO_CORE};
  return false;
}

static bool is_attr(const WireField *field, Span name) {
  return wire_is(field, NodeDef_attr, WIRE_BYTES) &&
         span_equal(wire_get_bytes(field->bytes, MapEntry_key), name);
}

static bool holds_placement(const WireField *field) {
  return wire_is(field, NodeDef_device, WIRE_BYTES) || is_attr(field, SHARDING_ATTR);
}

void node_copy_placement(Graph *graph, NodeId id, NodeId from) {
  const Node *model = graph_node(graph, from);
  Span rest = graph_node(graph, id)->wire, name;
  Buffer wire = {.arena = graph->arena};
  buffer_reserve(&wire, rest.size + model->device.size);
  for (WireField field; wire_next(&rest, &field);)
    if (!holds_placement(&field)) buffer_append(&wire, field.whole);
  if (model->device.size) wire_put_bytes(&wire, NodeDef_device, model->device);
  Attr sharding = find_sharding(graph, model, &name);
  if (sharding.wire.data) attr_put(&wire, SHARDING_ATTR, sharding.wire);
  graph_restate_node(graph, id, buffer_span(&wire));
}

static bool is_lost(const Graph *graph, Span group) {
  return span_consume(&group, COLOCATION_PREFIX) && graph_find(graph, group) == NO_NODE;
}

static void drop_lost_colocations_of(Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  Attr groups = attr_find(graph->arena, node->wire, NodeDef_attr, SPAN("_class"));
  bool has_lost = false;
  AttrItems items = attr_items(groups, ATTR_STRING);
  for (Attr item; attr_next_item(&items, &item);) has_lost |= is_lost(graph, item.bytes);
  if (!has_lost) return;
  Buffer kept = {.arena = graph->arena};
  items = attr_items(groups, ATTR_STRING);
  for (Attr item; attr_next_item(&items, &item);)
    if (!is_lost(graph, item.bytes)) wire_put_bytes(&kept, ListValue_s, item.bytes);
  Buffer wire = {.arena = graph->arena};
  Span rest = node->wire;
  for (WireField field; wire_next(&rest, &field);)
    if (!is_attr(&field, SPAN("_class"))) buffer_append(&wire, field.whole);
  if (kept.size) {
    AttrMark mark = attr_begin(&wire, SPAN("_class"));
    wire_put_bytes(&wire, AttrValue_list, buffer_span(&kept));
    attr_end(&wire, mark);
  }
  graph_restate_node(graph, id, buffer_span(&wire));
}

void graph_drop_lost_colocations(Graph *graph) {
  // To search a short node is quicker than to read it, but a long one's weights must stay unread.
  enum { LONGEST_SEARCHED = 1024 };
  for (NodeId id = 0; id < graph_size(graph); id++) {
    Span wire = graph_node(graph, id)->wire;
    if (wire.size > LONGEST_SEARCHED || memchr(wire.data, '@', wire.size))
      drop_lost_colocations_of(graph, id);
  }
}
