// Inputs that are large enough to be read in two halves, and with remembered attrs.
#include "proto/fields.h"
#include "proto/schema/tf_graph.pb-c.h"
#include "proto/wire.h"
#include "tests/support/protos.h"

#define GRAPH (&tf__graph_def__descriptor)

enum { NODES = 40000 };

// Every third node has `odd_attr` in the place of an everyday one.
static void append_nodes(Buffer *text, int first, int end, const char *odd_attr) {
  for (int i = first; i < end; i++)
    buffer_format(text, "node {\n  name: \"n%d\"\n  attr { %s }\n}\n", i,
                  i % 3 ? "key: 'T' value { type: DT_FLOAT }" : odd_attr);
}

static Span graph_text(Context *context, const char *head, const char *middle, const char *tail) {
  static const char attr[] = "key: 'T' value { type: DT_FLOAT } # a comment\n";
  Buffer text = {.arena = context->arena};
  buffer_append_text(&text, head);
  append_nodes(&text, 0, NODES / 2, "key: 'T' value { type: DT_HALF }");
  buffer_append_text(&text, middle);
  append_nodes(&text, NODES / 2, NODES, attr);
  buffer_append_text(&text, tail);
  return buffer_span(&text);
}

static void long_text_reads_as_its_nodes_do_one_by_one(void **state) {
  Span text = graph_text(*state, "", "", "versions { producer: 7 }");
  Buffer expected = {.arena = ((Context *)*state)->arena};
  for (Span rest = text; rest.size;) {
    size_t end = span_find(rest, SPAN("}\nnode {"));
    Span one = span_take(rest, end == SPAN_NOT_FOUND ? end : end + 2);
    buffer_append(&expected,
                  wire_of_text(*state, GRAPH, arena_copy_span(expected.arena, one).data));
    rest = span_drop(rest, one.size);
  }
  ProtoFile file;
  assert_true(read_message(*state, GRAPH, text, PROTO_TEXT, &file));
  assert_bytes_equal(file.wire, buffer_span(&expected));
  assert_int_equal(file.message_count, NODES + 1);
  assert_int_equal(location_found(*state, proto_locate(&file, span_end(file.wire) - 1)).offset,
                   text.size - 3);
}

static void long_text_is_judged_as_a_whole(void **state) {
  static const char *const cases[][4] = {
      {"versions {}\n", "", "versions {}", "\"versions\" is given twice"},
      {"", "", "node { nam: 'x' }", "NodeDef has no field \"nam\""},
      {"node { nam: 'x' }\n", "", "", "in:1:8: error: NodeDef has no field"},
      {"", "}\n", "", "in:80001:1: error: expected a field of GraphDef"},
      {"library { function {\n", "", "} }", "FunctionDef has no field \"node\""},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Span text = graph_text(*state, cases[i][0], cases[i][1], cases[i][2]);
    assert_false(read_message(*state, GRAPH, text, PROTO_TEXT, &(ProtoFile){0}));
    assert_reported(*state, cases[i][3]);
  }
}

static void each_repeat_of_an_attr_is_remarked_on(void **state) {
  Context *context = *state;
  Buffer text = {.arena = context->arena};
  append_nodes(&text, 0, NODES, "key: 'T' novel: 1");
  context->reading.ignores_unknown_fields = true;
  assert_true(read_message(context, GRAPH, buffer_span(&text), PROTO_TEXT, &(ProtoFile){0}));
  assert_reported(context, "skipped 13334 unknown fields");
  context->reading.warns_if_unportable = true;
  assert_true(read_message(context, GRAPH, graph_text(context, "", "", "// end"), PROTO_TEXT,
                           &(ProtoFile){0}));
  assert_reported(context, "its comments start with #");
}

static void the_first_fault_in_a_long_binary_is_found(void **state) {
  Context *context = *state;
  Buffer wire = {.arena = context->arena}, nested = {.arena = context->arena};
  size_t names[NODES], function = wire_begin(&nested, FunctionDefLibrary_function);
  for (size_t i = 0; i < NODES; i++) {
    size_t start = wire_begin(&wire, GraphDef_node);
    wire_put_bytes(&wire, NodeDef_name, SPAN("a name that is long enough to matter"));
    wire_end(&wire, start);
    wire_put_bytes(&nested, FunctionDef_node_def, span_drop(buffer_span(&wire), start));
    names[i] = wire.size - 1;
  }
  ProtoFile file;
  assert_true(read_message(context, GRAPH, buffer_span(&wire), PROTO_BINARY, &file));
  assert_int_equal(file.message_count, NODES);
  const size_t spoilt[] = {NODES - 1, NODES * 4 / 7 + 1, NODES * 4 / 7, NODES * 4 / 7 - 1, 0};
  for (size_t i = 0; i < COUNT_OF(spoilt); i++) {
    wire.data[names[spoilt[i]]] = '\xff';
    assert_false(read_message(context, GRAPH, buffer_span(&wire), PROTO_BINARY, &file));
    assert_reported(context, arena_format(context->arena, "(node[%zu].name)", spoilt[i]).data);
  }
  nested.data[nested.size - 1] = '\xff';
  wire_end(&nested, function);
  wire.size = 0;
  wire_put_bytes(&wire, GraphDef_library, buffer_span(&nested));
  assert_false(read_message(context, GRAPH, buffer_span(&wire), PROTO_BINARY, &file));
  assert_reported(context, "(library.function[0].node_def[39999].name)");
}

static void a_fault_past_the_middle_of_a_node_comes_before_one_after_the_node(void **state) {
  enum { LONG = 2 << 20 };
  Context *context = *state;
  Buffer wire = {.arena = context->arena};
  size_t node = wire_begin(&wire, GraphDef_node);
  wire_put_bytes(&wire, NodeDef_op, (Span){arena_alloc(context->arena, LONG), LONG});
  size_t attr = wire_begin(&wire, NodeDef_attr);
  wire_put_bytes(&wire, MapEntry_key, SPAN("\xff"));
  wire_end(&wire, attr);
  wire_end(&wire, node);
  buffer_append_byte(&wire, '\x0f');
  assert_false(read_message(context, GRAPH, buffer_span(&wire), PROTO_BINARY, &(ProtoFile){0}));
  assert_reported(context, "(node[0].attr[0].key)");
}

int main(void) {
  return RUN_TESTS(
      TEST(long_text_reads_as_its_nodes_do_one_by_one), TEST(long_text_is_judged_as_a_whole),
      TEST(each_repeat_of_an_attr_is_remarked_on), TEST(the_first_fault_in_a_long_binary_is_found),
      TEST(a_fault_past_the_middle_of_a_node_comes_before_one_after_the_node));
}
