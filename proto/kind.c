// Text is known by its first field's name. Binary has no names, and one message often reads as
// another, so it is known by where its first strings are.
#include "proto/kind.h"

#include "proto/fields.h"
#include "proto/text/scan.h"

enum { ONNX_GRAPH_FIELD = 7 };

static const struct {
  const char *first_words;
  FileKind kind;
} text_kinds[] = {
    {"feed fetch variable", KIND_CONFIG},
    {"node library versions", KIND_GRAPH},
    {"meta_info_def graph_def", KIND_META_GRAPH},
    {"saved_model_schema_version meta_graphs", KIND_SAVED_MODEL},
    {"op", KIND_OP_LIST},
    {"hlo hlo_module", KIND_HLO},
    {"model_checkpoint_path", KIND_CHECKPOINT},
};

static FileKind kind_of_text(Span text) {
  Scanner scanner = {.end = span_end(text)};
  scan_from(&scanner, text.data);
  Span word = scan_word(&scanner);
  if (span_is(word, "HloModule") || span_is(word, "ENTRY")) return KIND_HLO;
  if (!scan_takes_field_value(&scanner)) return KIND_UNKNOWN;
  for (size_t i = 0; i < COUNT_OF(text_kinds); i++)
    for (Span rest = span_of(text_kinds[i].first_words); rest.size;)
      if (span_equal(span_split(&rest, ' '), word)) return text_kinds[i].kind;
  return KIND_UNKNOWN;
}

// The field, if it is among the message's first few: a large graph is not walked to its end.
static Span early_field(Span wire, uint32_t number) {
  enum { MOST_PASSED = 8 };
  WireField field;
  for (int i = 0; i < MOST_PASSED && wire_next(&wire, &field); i++)
    if (wire_is(&field, number, WIRE_BYTES)) return field.bytes;
  return (Span){0};
}

// A message in a name's place would have a control character, as a tag or a length.
static bool is_name(Span bytes) {
  for (size_t i = 0; i < bytes.size; i++)
    if ((uint8_t)bytes.data[i] < ' ') return false;
  return bytes.size > 0;
}

// A NodeDef and an HloInstructionProto both start with a name and an operation.
static bool is_operation(Span wire) {
  return is_name(early_field(wire, NodeDef_op)) && is_name(early_field(wire, NodeDef_name));
}

bool looks_like_hlo_module(Span wire) {
  Span computation = early_field(wire, HloModuleProto_computations);
  return is_operation(early_field(computation, HloComputationProto_instructions));
}

// Alone, in an HloProto, in the HloProto of a snapshot, or in a group.
static bool is_hlo(Span wire) {
  Span first = early_field(wire, HloProto_hlo_module);
  return looks_like_hlo_module(wire) || looks_like_hlo_module(first) ||
         looks_like_hlo_module(early_field(first, HloProto_hlo_module)) ||
         looks_like_hlo_module(early_field(wire, HloModuleGroupProto_hlo_modules));
}

// A module with no computations also starts with two names, but goes on with a shape or a number.
static bool is_graph(Span wire) {
  Span node = early_field(wire, GraphDef_node), device = early_field(node, NodeDef_device);
  if (!is_operation(node) || (device.size && !is_name(device))) return false;
  for (WireField field; wire_next(&node, &field);)
    if (field.type != WIRE_BYTES && field.number <= NodeDef_experimental_debug_info) return false;
  return true;
}

static bool is_tensor_id(Span wire) {
  Span name = early_field(wire, TensorId_node_name);
  for (WireField field; wire_next(&wire, &field);)
    if (!wire_is(&field, TensorId_node_name, WIRE_BYTES) &&
        !wire_is(&field, TensorId_output_index, WIRE_VARINT))
      return false;
  return is_name(name) && wire.size == 0;
}

static bool is_config(Span wire) {
  WireField first;
  if (!wire_next(&wire, &first) || first.type != WIRE_BYTES) return false;
  if (first.number == Config_variable) return is_name(early_field(first.bytes, Variable_node_name));
  return first.number <= Config_fetch && is_tensor_id(early_field(first.bytes, Feed_id));
}

static bool is_op_list(Span wire) {
  Span op = early_field(wire, OpList_op), argument = early_field(op, OpDef_input_arg);
  if (!argument.size) argument = early_field(op, OpDef_output_arg);
  return is_name(early_field(op, OpDef_name)) && span_starts_with(argument, SPAN("\n")) &&
         is_name(early_field(argument, ArgDef_name));
}

// An ONNX model starts with a version, as a SavedModel does; a SavedModel's has always been 1.
static bool is_onnx(Span wire) {
  return wire.size > 1 && wire.data[0] == '\x08' && wire.data[1] > 1 &&
         early_field(wire, ONNX_GRAPH_FIELD).size;
}

static bool is_meta_graph(Span wire) { return is_graph(early_field(wire, MetaGraphDef_graph_def)); }

static bool is_saved_model(Span wire) {
  return span_starts_with(wire, SPAN("\x08\x01\x12")) ||
         is_meta_graph(early_field(wire, SavedModel_meta_graphs));
}

static FileKind kind_of_binary(Span wire) {
  if (span_starts_with(wire, STREAM_HEADER_TAG)) return KIND_GRAPH;
  if (is_hlo(wire)) return KIND_HLO; // A module's first two strings read as a node's.
  if (is_graph(wire)) return KIND_GRAPH;
  if (is_config(wire)) return KIND_CONFIG;
  if (is_meta_graph(wire)) return KIND_META_GRAPH;
  if (is_saved_model(wire)) return KIND_SAVED_MODEL;
  if (is_op_list(wire)) return KIND_OP_LIST;
  if (is_onnx(wire)) return KIND_ONNX;
  bool is_table = span_ends_with(wire, SPAN("\x57\xfb\x80\x8b\x24\x75\x47\xdb"));
  return is_table ? KIND_CHECKPOINT : KIND_UNKNOWN;
}

FileKind file_kind(Span content) {
  if (span_starts_with(content, SPAN("\x93NUMPY"))) return KIND_NPY;
  FileKind kind = kind_of_text(content);
  return kind || proto_detect_form(content) == PROTO_TEXT ? kind : kind_of_binary(content);
}
