#include "graph/value/attr.h"

#include "proto/fields.h"

static WireType wire_type_of(AttrKind kind) {
  if (kind == ATTR_FLOAT) return WIRE_FIXED32;
  return kind == ATTR_INT || kind == ATTR_BOOL || kind == ATTR_TYPE ? WIRE_VARINT : WIRE_BYTES;
}

static bool is_message(AttrKind kind) {
  return wire_type_of(kind) == WIRE_BYTES && kind != ATTR_STRING && kind != ATTR_PLACEHOLDER;
}

static Attr attr_of(AttrKind kind, uint64_t value, Span bytes) {
  Attr attr = {.kind = kind};
  uint32_t low_bits = (uint32_t)value;
  if (kind == ATTR_INT) attr.integer = (int64_t)value;
  else if (kind == ATTR_BOOL) attr.integer = value != 0;
  else if (kind == ATTR_TYPE) attr.integer = (int32_t)low_bits;
  else if (kind == ATTR_FLOAT) memcpy(&attr.real, &low_bits, sizeof attr.real);
  else attr.bytes = bytes;
  return attr;
}

// The value is a oneof: the last member wins, and a message that is given in a row merges.
Attr attr_read(Arena *arena, Span wire) {
  Attr attr = {0};
  Span rest = wire, run = {0};
  bool repeats = false;
  for (WireField field; wire_next(&rest, &field);) {
    AttrKind kind = field.number <= ATTR_FUNC ? (AttrKind)field.number : ATTR_NONE;
    if (kind == ATTR_NONE || field.type != wire_type_of(kind)) continue;
    repeats = kind == attr.kind;
    if (!repeats) run = span_between(field.whole.data, span_end(wire));
    attr = attr_of(kind, field.value, field.bytes);
  }
  if (repeats && is_message(attr.kind)) attr.bytes = wire_get_message(arena, run, attr.kind);
  attr.wire = wire;
  return attr;
}

MapEntry map_entry_read(Arena *arena, Span wire) {
  Span value = wire_get_message(arena, wire, MapEntry_value);
  return (MapEntry){wire_get_bytes(wire, MapEntry_key), value.data ? value : (Span){wire.data, 0}};
}

// Nearly every entry is a short key and then one short value, which two lengths show.
static inline Span entry_key(Span entry) {
  enum { KEY_TAG = MapEntry_key << 3 | WIRE_BYTES, VALUE_TAG = MapEntry_value << 3 | WIRE_BYTES };
  const uint8_t *bytes = (const uint8_t *)entry.data;
  size_t value =
      entry.size > 2 && bytes[0] == KEY_TAG && bytes[1] < 0x80 ? 2U + bytes[1] : entry.size;
  bool is_plain = value + 2 <= entry.size && bytes[value] == VALUE_TAG && bytes[value + 1] < 0x80 &&
                  value + 2 + bytes[value + 1] == entry.size;
  return is_plain ? (Span){entry.data + 2, bytes[1]} : wire_get_bytes(entry, MapEntry_key);
}

Attr attr_find(Arena *arena, Span message, uint32_t field_number, Span name) {
  Span found = {0};
  for (WireField entry; wire_next_of(&message, field_number, WIRE_BYTES, &entry);)
    if (entry.bytes.size >= name.size && span_equal(entry_key(entry.bytes), name))
      found = entry.bytes;
  return found.data ? attr_read(arena, map_entry_read(arena, found).value) : (Attr){0};
}

Attr node_attr(const Graph *graph, const Node *node, const char *name) {
  Attr own = attr_find(graph->arena, node->wire, NodeDef_attr, span_of(name));
  if (own.wire.data) return own;
  const Function *function = table_get(graph->functions, node->op);
  if (!function)
    return attr_read(graph->arena, op_registry_default(graph->ops, node->op, span_of(name)));
  Span signature = wire_get_message(graph->arena, function->wire, FunctionDef_signature);
  for (WireField def; wire_next_of(&signature, OpDef_attr, WIRE_BYTES, &def);)
    if (span_is(wire_get_bytes(def.bytes, AttrDef_name), name))
      return attr_read(graph->arena,
                       wire_get_message(graph->arena, def.bytes, AttrDef_default_value));
  return own;
}

AttrItems attr_items(Attr list, AttrKind kind) {
  uint32_t number = kind == ATTR_FUNC ? ListValue_func : (uint32_t)kind;
  bool has_items = list.kind == ATTR_LIST && kind != ATTR_PLACEHOLDER;
  return (AttrItems){kind, {has_items ? list.bytes : (Span){0}, number, wire_type_of(kind)}};
}

bool attr_next_item(AttrItems *items, Attr *item) {
  WireScalars *values = &items->items;
  WireField field = {0};
  bool found = values->type == WIRE_BYTES
                   ? wire_next_of(&values->rest, values->number, WIRE_BYTES, &field)
                   : wire_next_scalar(values, &field.value);
  if (found) *item = attr_of(items->kind, field.value, field.bytes);
  return found;
}

size_t attr_count_items(Attr list, AttrKind kind) {
  AttrItems items = attr_items(list, kind);
  size_t count = 0;
  for (Attr item; attr_next_item(&items, &item);) count++;
  return count;
}

AttrMark attr_begin(Buffer *node, Span name) {
  size_t entry = wire_begin(node, NodeDef_attr);
  wire_put_bytes(node, MapEntry_key, name);
  return (AttrMark){entry, wire_begin(node, MapEntry_value)};
}

void attr_end(Buffer *node, AttrMark mark) {
  wire_end(node, mark.value);
  wire_end(node, mark.entry);
}

void attr_put(Buffer *node, Span name, Span value) {
  AttrMark mark = attr_begin(node, name);
  buffer_append(node, value);
  attr_end(node, mark);
}

void attr_put_type(Buffer *node, const char *name, DataType type) {
  AttrMark mark = attr_begin(node, span_of(name));
  wire_put_varint(node, AttrValue_type, (uint64_t)type);
  attr_end(node, mark);
}
