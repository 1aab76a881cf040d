// The text format: its grammar, its errors, and how it is printed.
#include "base/limits.h"
#include "proto/schema/tf_graph.pb-c.h"
#include "proto/schema/tf_structure.pb-c.h"
#include "proto/schema/xla_shape.pb-c.h"
#include "tests/support/protos.h"

#define GRAPH (&tf__graph_def__descriptor)
#define NODE (&tf__node_def__descriptor)
#define ATTR (&tf__attr_value__descriptor)
#define LIST (&tf__attr_value__list_value__descriptor)
#define TENSOR (&tf__tensor_proto__descriptor)

typedef struct {
  ProtoType type;
  const char *text, *expected;
} Case;

static const Case accepted[] = {
    {NODE, " # nothing\r\n\t", ""},
    {NODE, "op:'A';name : \"a\" # b\n 'c',", "name: \"ac\" op: \"A\""},
    {NODE, "input: ['a', 'b'] input: [] input: ''", "input: \"a\" input: \"b\" input: \"\""},
    {GRAPH, "node: [{}, <op: 'A'>] node: <> node []", "node { } node { op: \"A\" } node { }"},
    {NODE, "name: '' name: 'a'", "name: \"a\""},
    {NODE, "attr { key: 'b' value { i: 1 } } attr { key: 'a' } attr { key: 'b' value { i: 0 } }",
     "attr { key: \"a\" value { } } attr { key: \"b\" value { i: 0 } }"},
    {ATTR, "s: '\\a\\b\\f\\n\\r\\t\\v\\\\\\?\\'\\\"\"'",
     "s: \"\\007\\010\\014\\n\\r\\t\\013\\\\?\\'\\\"\\\"\""},
    {ATTR, "s: '\\0\\18\\1011\\x7\\x414\\XfF'", "s: \"\\000\\0018A1\\007A4\\377\""},
    {ATTR, "s: '\\u00e9\\u20ac\\ud83d\\ude00\\U0001F600'",
     "s: \"\\303\\251\\342\\202\\254\\360\\237\\230\\200\\360\\237\\230\\200\""},
    {LIST, "i: [0x1F, 017, - 5, -9223372036854775808]",
     "i: 31 i: 15 i: -5 i: -9223372036854775808"},
    {LIST, "f: [1, .5f, 2.E+1, 1e39, -INF, NaN, -nan, -0, 0.1]",
     "f: 1 f: 0.5 f: 20 f: inf f: -inf f: nan f: -nan f: -0 f: 0.1"},
    {LIST, "type: [dt_half,\xc2\xa0 Dt_Int32] // b: t", "type: DT_HALF type: DT_INT32"},
    {LIST, "b: [t, True, 1, f, False, 0]", "b: true b: true b: true b: false b: false b: false"},
    {LIST, "type: [DT_HALF, 3, 77, -1]", "type: DT_HALF type: DT_INT32 type: 77 type: -1"},
    {TENSOR, "int_val: -2147483648 uint64_val: 0xffffffffffffffff int_val: 1 double_val: 1e-320",
     "double_val: 9.99988867182683e-321 int_val: -2147483648 int_val: 1 "
     "uint64_val: 18446744073709551615"},
    {&tf__structured_value__descriptor, "int64_value: -3", "int64_value: -3"},
    {&tf__graph_debug_info__descriptor, "frames_by_id { key: 7 value { line: 0 func: '\\377' } }",
     "frames_by_id { key: 7 value { line: 0 func: \"\\377\" } }"},
    {&xla__layout_proto__descriptor, "format: DENSE padded_dimensions: [{ a: -1 }] memory_space: 2",
     "memory_space: 2"},
};

static const Case refused[] = {
    {NODE, "name: 'a'\n  inptu: 'b'", "in:2:3: error: NodeDef has no field \"inptu\""},
    {NODE, "inptu: 'b'", "did you mean \"input\"?"},
    {NODE, "zzz: 1", "it has name, op, input, device"},
    {ATTR, "type: DT_FLAOT", "did you mean \"DT_FLOAT\"?"},
    {ATTR, "type: 'DT_FLOAT'", "expected the name of a DataType for \"type\", found a string"},
    {NODE, "name: 'a' name: 'b'", "1:11: error: \"name\" is given twice in one NodeDef"},
    {ATTR, "i: 0 f: 1", "one AttrValue cannot have both \"i\" and \"f\""},
    {NODE, "name 'a'", "expected \":\" after \"name\", found a string"},
    {NODE, "name: a", "expected a string in quotes for \"name\", found \"a\""},
    {NODE, "name: ['a']", "found \"[\""},
    {NODE, "input: ['a',]", "found \"]\""},
    {NODE, "input: ['a' ", "expected \",\" or \"]\", found the end of the input"},
    {NODE, "name: 'a\nb'", "1:7: error: this string is not closed on its line"},
    {NODE, "name: 'a\\q'", "1:9: error: this backslash starts no valid escape"},
    {NODE, "name: '\\u12'", "no valid escape"},
    {NODE, "name: '\\377'", "the string for \"name\" is not UTF-8"},
    {NODE, "/ name: 'a'", "expected a field of NodeDef, found \"/\""},
    {GRAPH, "node { attr { }", "1:6: error: this \"{\" is never closed"},
    {GRAPH, "node < }", "expected a field of NodeDef, found \"}\""},
    {GRAPH, "node: 1", "expected \"{\" after \"node\""},
    {GRAPH, "version: 2147483648", "does not fit \"version\", a signed 32-bit integer"},
    {TENSOR, "uint32_val: -1", "an unsigned 32-bit integer"},
    {ATTR, "i: 18446744073709551616", "does not fit"},
    {ATTR, "i: 1.0", "expected an integer for \"i\", found \"1.0\""},
    {ATTR, "i: 08", "expected an integer"},
    {ATTR, "f: 0x1", "expected a decimal number"},
    {ATTR, "f: 01.5", "expected a decimal number"},
    {ATTR, "b: 2", "expected true or false"},
};

static void accepts_the_whole_grammar(void **state) {
  for (const Case *each = accepted; each < accepted + COUNT_OF(accepted); each++) {
    Span wire = wire_of_text(*state, each->type, each->text);
    assert_string_equal(text_of_wire(*state, each->type, wire), each->expected);
  }
}

static void says_what_is_wrong(void **state) {
  for (const Case *each = refused; each < refused + COUNT_OF(refused); each++) {
    assert_false(
        read_message(*state, each->type, span_of(each->text), PROTO_TEXT, &(ProtoFile){0}));
    assert_reported(*state, each->expected);
  }
}

static void writes_the_bytes_that_protobuf_writes(void **state) {
  assert_bytes_equal(
      wire_of_text(*state, TENSOR, "dtype: 0 int_val: 1 int_val: [300] float_val: 1"),
      SPAN("\x3a\x03\x01\xac\x02\x2a\x04\x00\x00\x80\x3f"));
  assert_bytes_equal(wire_of_text(*state, ATTR, "f: -nan"), SPAN("\x25\x00\x00\xc0\xff"));
}

static void reports_independent_errors_together(void **state) {
  Context *context = *state;
  Span text = SPAN("node { nam: 'a' atr { x: [1] } attr { value { type: FLOAT } } } version: 1.5");
  assert_false(read_message(context, GRAPH, text, PROTO_TEXT, &(ProtoFile){0}));
  assert_int_equal(context->error_count, 4);
}

// Each cut is in memory of its own, so that the sanitizer sees a read past its end.
static void refuses_every_cut(void **state) {
  Context *context = *state;
  Span text = SPAN("node { name: 'a long name\\u00e9\\x41' # c\n attr <value { f: -1e+3 }> }");
  for (size_t size = 1; size < text.size; size++) {
    Span cut = {arena_copy(context->arena, text.data, size), size};
    assert_false(read_message(context, GRAPH, cut, PROTO_TEXT, &(ProtoFile){0}));
    assert_reported(context, "error: ");
  }
}

static void limits_nesting(void **state) {
  Context *context = *state;
  for (int depth = LIMIT_MESSAGE_DEPTH; depth <= LIMIT_MESSAGE_DEPTH + 1; depth++) {
    Buffer text = {.arena = context->arena};
    for (int i = 0; i < 2 * depth; i++) buffer_append_text(&text, i < depth ? "args {" : "}");
    assert_int_equal(read_message(context, &tf__full_type_def__descriptor, buffer_span(&text),
                                  PROTO_TEXT, &(ProtoFile){0}),
                     depth == LIMIT_MESSAGE_DEPTH);
  }
  assert_reported(context, "messages nest more than 100 deep");
}

static void long_strings_of_any_bytes_round_trip(void **state) {
  Context *context = *state;
  Tf__TensorProto tensor = TF__TENSOR_PROTO__INIT;
  tensor.tensor_content = (ProtobufCBinaryData){20000, arena_alloc(context->arena, 20000)};
  for (size_t i = 0; i < tensor.tensor_content.len; i++)
    tensor.tensor_content.data[i] = (uint8_t)(i % 1000 < 600 ? i * 7 : 'a' + i % 26);
  Span wire = proto_pack(context->arena, &tensor);
  assert_bytes_equal(wire_of_text(context, TENSOR, text_of_wire(context, TENSOR, wire)), wire);
}

static void prints_a_field_a_line_and_counts_unknown_ones(void **state) {
  Buffer text = {.arena = ((Context *)*state)->arena};
  Span wire = SPAN("\x0a\x08\x0a\x01x\x12\x00\xa0\x06\x01"
                   "\x1a\x01z\x22\x02\x08\x07");
  assert_int_equal(proto_print(GRAPH, wire, &text).unknown_count, 2);
  assert_string_equal(buffer_text(&text),
                      "node {\n  name: \"x\"\n}\nversions {\n  producer: 7\n}\n");
}

int main(void) {
  return RUN_TESTS(TEST(accepts_the_whole_grammar), TEST(says_what_is_wrong),
                   TEST(writes_the_bytes_that_protobuf_writes),
                   TEST(reports_independent_errors_together), TEST(refuses_every_cut),
                   TEST(limits_nesting), TEST(long_strings_of_any_bytes_round_trip),
                   TEST(prints_a_field_a_line_and_counts_unknown_ones));
}
