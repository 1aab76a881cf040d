#include "tf2xla/sniff.h"

#include "proto/fields.h"
#include "proto/message.h"
#include "proto/wire.h"

static Span first_text_field(Span text) {
  for (text = span_trim(text); text.size && text.data[0] == '#'; text = span_trim(text))
    span_split(&text, '\n');
  size_t length = 0;
  while (length < text.size && (is_letter(text.data[length]) || text.data[length] == '_')) length++;
  return span_take(text, length);
}

static bool text_looks_like_config(Span text) {
  Span field = first_text_field(text);
  return span_is(field, "feed") || span_is(field, "fetch") || span_is(field, "variable");
}

// In a GraphDef this place holds a node's name or a function, and neither reads as a TensorId.
static bool is_tensor_id(Span wire) {
  Span name = wire_get_bytes(wire, TensorId_node_name);
  for (size_t i = 0; i < name.size; i++)
    if ((unsigned char)name.data[i] < ' ') return false;
  for (WireField field; wire_next(&wire, &field);)
    if (!wire_is(&field, TensorId_node_name, WIRE_BYTES) &&
        !wire_is(&field, TensorId_output_index, WIRE_VARINT))
      return false;
  return name.size > 0 && wire.size == 0;
}

bool looks_like_config(Span content) {
  if (proto_detect_form(content) == PROTO_TEXT) return text_looks_like_config(content);
  WireField first;
  if (!wire_next(&content, &first) || first.type != WIRE_BYTES) return false;
  if (first.number == Config_variable) return true; // A GraphDef has a number there.
  return first.number <= Config_fetch && is_tensor_id(wire_get_bytes(first.bytes, Feed_id));
}

// Its graph comes first or second. In a GraphDef that field is the library, and a function, read as
// a node, has no op.
bool looks_like_meta_graph(Span content) {
  if (proto_detect_form(content) == PROTO_TEXT)
    return span_is(first_text_field(content), "meta_info_def") ||
           span_is(first_text_field(content), "graph_def");
  WireField field, node;
  if (!wire_next(&content, &field)) return false;
  if (field.number == MetaGraphDef_meta_info_def && !wire_next(&content, &field)) return false;
  return wire_is(&field, MetaGraphDef_graph_def, WIRE_BYTES) &&
         wire_next_of(&field.bytes, GraphDef_node, WIRE_BYTES, &node) &&
         wire_get_bytes(node.bytes, NodeDef_op).size > 0;
}
