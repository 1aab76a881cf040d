// Reading binary messages, telling the two forms apart, and finding a value in the user's file.
#include "base/limits.h"
#include "proto/fields.h"
#include "proto/schema/tf_graph.pb-c.h"
#include "proto/wire.h"
#include "tests/support/protos.h"

#define GRAPH (&tf__graph_def__descriptor)
#define TENSOR (&tf__tensor_proto__descriptor)

static const struct {
  ProtoType type;
  Span wire;
  const char *report;
} faults[] = {
    {GRAPH, SPAN_INIT("\x0a\x00\x0a\x05\x0a\x01x"),
     "in: byte 2 (node[1]): error: not a valid GraphDef: a field is 5 bytes long, but its message "
     "ends after 3\n  hint: the input may be cut off"},
    {GRAPH, SPAN_INIT("\x0a\x06\x1a\x01x\x1a\x01\xff"),
     "byte 5 (node[0].input[1]): error: not a valid GraphDef: a string is not UTF-8"},
    {GRAPH, SPAN_INIT("\x0a\x05\x0a\x03\xed\xa0\x80"), "not UTF-8"},
    {GRAPH, SPAN_INIT("\x0a\x04\x0a\x02\xc0\x80"), "not UTF-8"},
    {GRAPH, SPAN_INIT("\x0a\x0c\x0a\x0axxxxxxxxx\x80"), "not UTF-8"},
    {GRAPH, SPAN_INIT("\x00\x00"), "no field can start with these bytes"},
    {GRAPH, SPAN_INIT("\x0f\x00"), "no field can start with these bytes"},
    {GRAPH, SPAN_INIT("\x0c"), "no field can start with these bytes"},
    {GRAPH, SPAN_INIT("\x80"), "the tag of a field is cut short"},
    {GRAPH, SPAN_INIT("\x18\x80"), "(version): error: not a valid GraphDef: a number is cut short"},
    {GRAPH, SPAN_INIT("\x18\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x00"), "takes more bytes"},
    {GRAPH, SPAN_INIT("\x0a\x80\x80\x80\x80\x80\x00"), "takes more bytes"},
    {GRAPH, SPAN_INIT("\x4b\x08\x01\x54"), "a group is malformed"},
    {TENSOR, SPAN_INIT("\x2a\x03xyz"),
     "(float_val): error: not a valid TensorProto: a packed list"},
    {TENSOR, SPAN_INIT("\x3a\x02\x01\x80"), "does not divide into whole values"},
};

static void says_where_and_why_bytes_are_invalid(void **state) {
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    assert_false(proto_is_valid(faults[i].type, faults[i].wire));
    assert_false(
        read_message(*state, faults[i].type, faults[i].wire, PROTO_BINARY, &(ProtoFile){0}));
    assert_reported(*state, faults[i].report);
  }
}

static void takes_groups_and_other_wire_types_as_unknown_fields(void **state) {
  Span wire = SPAN("\x4b\x08\x01\x4c\x08\x05\x1a\x01\xff\x0a\x04\x0a\x02\xc3\xa9");
  assert_string_equal(text_of_wire(*state, GRAPH, wire), "node { name: \"\\303\\251\" }");
}

static void limits_nesting(void **state) {
  Context *context = *state;
  ProtoType type = &tf__full_type_def__descriptor;
  Span wire = {0};
  for (int depth = 0; depth <= LIMIT_MESSAGE_DEPTH; depth++) {
    assert_true(proto_is_valid(type, wire));
    Buffer outer = {.arena = context->arena};
    wire_put_bytes(&outer, FullTypeDef_args, wire);
    wire = buffer_span(&outer);
  }
  assert_null(proto_unpack(context->arena, type, wire));
  assert_false(read_message(context, type, wire, PROTO_BINARY, &(ProtoFile){0}));
  assert_reported(context, "args[0]...): error: not a valid FullTypeDef: messages nest more than");
}

static ProtoForm form_read(Context *context, ProtoType type, Span content) {
  ProtoFile file;
  assert_true(read_message(context, type, content, PROTO_DETECT, &file));
  assert_nothing_reported(context);
  return file.form;
}

static void tells_the_forms_apart(void **state) {
  assert_int_equal(form_read(*state, GRAPH, SPAN("\nnode {}")), PROTO_TEXT);
  assert_int_equal(form_read(*state, GRAPH, SPAN("\n\x03\n\x01x")), PROTO_BINARY);
  assert_int_equal(form_read(*state, GRAPH, SPAN("node { name: '\x01' }")), PROTO_TEXT);
  assert_int_equal(form_read(*state, GRAPH, SPAN("\n\v\n\tprintable")), PROTO_BINARY);
  assert_false(read_message(*state, GRAPH, SPAN("hi there!\n"), PROTO_DETECT, &(ProtoFile){0}));
  assert_reported(*state, "GraphDef has no field \"hi\"");
}

static const char located_text[] = "version: 0 versions { bad_consumers: [4, 300, 6] }\n"
                                   "node { name: '' op: 'Add' input: ['x', '', 'y'] }";

static Location locate_bytes(Context *context, const ProtoFile *file, Span bytes, size_t skipped) {
  size_t offset = span_find(file->wire, bytes);
  assert_true(offset != SPAN_NOT_FOUND);
  return location_found(context, proto_locate(file, file->wire.data + offset + skipped));
}

static void assert_points_at(Location location, const char *text) {
  assert_int_equal(location.kind, LOCATION_TEXT);
  assert_span_equal(span_take(span_of(located_text + location.offset), strlen(text)), text);
}

static void locates_values_in_text(void **state) {
  ProtoFile file;
  assert_true(read_message(*state, GRAPH, span_of(located_text), PROTO_TEXT, &file));
  assert_points_at(locate_bytes(*state, &file, SPAN("Add"), 0), "'Add'");
  assert_points_at(locate_bytes(*state, &file, SPAN("Add"), 2), "'Add'");
  assert_points_at(locate_bytes(*state, &file, SPAN("y"), 0), "'y'");
  assert_points_at(locate_bytes(*state, &file, SPAN("\x1a\x00"), 2), "'', 'y'");
  assert_points_at(locate_bytes(*state, &file, SPAN("\xac\x02"), 0), "300");
  assert_points_at(
      location_found(*state, proto_locate(&file, wire_get_bytes(file.wire, GraphDef_node).data)),
      "node {");
  assert_int_equal(location_found(*state, proto_locate(&file, located_text)).kind, LOCATION_FILE);
}

static void locates_values_in_binary(void **state) {
  ProtoFile file;
  Span wire = wire_of_text(*state, GRAPH, located_text);
  assert_true(read_message(*state, GRAPH, wire, PROTO_BINARY, &file));
  Location location = locate_bytes(*state, &file, SPAN("y"), 0);
  assert_string_equal(location.path, "node[0].input[2]");
  assert_int_equal(location.offset, wire.size - 1);
  assert_string_equal(locate_bytes(*state, &file, SPAN("\xac"), 0).path, "versions.bad_consumers");
}

int main(void) {
  return RUN_TESTS(TEST(says_where_and_why_bytes_are_invalid),
                   TEST(takes_groups_and_other_wire_types_as_unknown_fields), TEST(limits_nesting),
                   TEST(tells_the_forms_apart), TEST(locates_values_in_text),
                   TEST(locates_values_in_binary));
}
