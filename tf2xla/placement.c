#include "tf2xla/placement.h"

#include "base/format/number.h"
#include "graph/value/attr.h"
#include "proto/fields.h"
#include "proto/schema/xla_sharding.pb-c.h"

#define SHARDING_ATTR SPAN("_XlaSharding")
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

bool node_placement(const Graph *graph, const Node *node, Placement *placement) {
  Context *context = graph->context;
  *placement = (Placement){.core = NO_CORE};
  Attr attr = attr_find(graph->arena, node->wire, NodeDef_attr, SHARDING_ATTR);
  if (attr.wire.data) {
    if (read_sharding(attr, placement)) return true;
    node_error(graph, node, "the _XlaSharding attr of node %s is not a valid OpSharding",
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

static bool holds_placement(const WireField *field) {
  return wire_is(field, NodeDef_device, WIRE_BYTES) ||
         (wire_is(field, NodeDef_attr, WIRE_BYTES) &&
          span_equal(wire_get_bytes(field->bytes, MapEntry_key), SHARDING_ATTR));
}

static void copy_fields(Buffer *out, Span node, bool of_placement) {
  for (WireField field; wire_next(&node, &field);)
    if (holds_placement(&field) == of_placement) buffer_append(out, field.whole);
}

void node_copy_placement(Graph *graph, NodeId id, NodeId from) {
  Buffer wire = {.arena = graph->arena};
  buffer_reserve(&wire, graph_node(graph, id)->wire.size + graph_node(graph, from)->device.size);
  copy_fields(&wire, graph_node(graph, id)->wire, false);
  copy_fields(&wire, graph_node(graph, from)->wire, true);
  graph_restate_node(graph, id, buffer_span(&wire));
}
