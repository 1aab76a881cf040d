#include "graph/ops/signature.h"
#include "proto/schema/tf_graph.pb-c.h"
#include "tests/support/fixture.h"

static OutputInfo output_of(Context *context, const char *text, int64_t port) {
  ProtoFile file;
  const Source *source = text_source(context, "graph", text);
  assert_true(proto_read(context->arena, source, source->bytes, &tf__graph_def__descriptor,
                         PROTO_TEXT, &file));
  Graph *graph = graph_new(context->arena, &file, op_registry_new(context->arena));
  return node_output(graph, graph_node(graph, 0), port);
}

#define NODE(op, attrs) "node { name: 'n' op: '" op "' " attrs " }"
#define ATTR(key, value) "attr { key: '" key "' value { " value " } }"

static void outputs_have_the_types_of_their_signature(void **state) {
  static const struct {
    const char *graph;
    int64_t port;
    DataType type;
  } cases[] = {
      {NODE("Less", ATTR("T", "type: DT_FLOAT")), 0, DT_BOOL},
      {NODE("Shape", ATTR("T", "type: DT_FLOAT")), 0, DT_INT32},
      {NODE("Split", ATTR("T", "type: DT_HALF") ATTR("num_split", "i: 3")), 2, DT_HALF},
      {NODE("IdentityN", ATTR("T", "list { type: [DT_FLOAT, DT_INT64] }")), 1, DT_INT64},
      {NODE("VariableV2", ATTR("dtype", "type: DT_DOUBLE")), 0, DT_DOUBLE},
      {NODE("Identity", ATTR("T", "type: DT_INT8") ATTR("T", "type: DT_FLOAT_REF")), 0, DT_FLOAT},
      {NODE("f",
            "") "library { function { signature { name: 'f' output_arg { name: 'y' type_attr: 'T' }"
                "attr { name: 'T' type: 'type' default_value { type: DT_UINT8 } } } } }",
       0, DT_UINT8},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_int_equal(output_of(*state, cases[i].graph, cases[i].port).type, cases[i].type);
}

static void an_output_without_a_type_says_why(void **state) {
  OutputInfo past =
      output_of(*state, NODE("Split", ATTR("T", "type: DT_HALF") ATTR("num_split", "i: 3")), 3);
  assert_true(past.status == OUTPUT_NO_SUCH_PORT && past.output_count == 3);
  assert_string_equal(output_of(*state, NODE("Neg", ""), 0).bad_attr, "T");
  assert_int_equal(output_of(*state, NODE("Custom", ""), 0).status, OUTPUT_UNKNOWN_OP);
}

static void an_old_placeholders_empty_shape_is_unknown(void **state) {
#define SCALAR NODE("Placeholder", ATTR("dtype", "type: DT_FLOAT") ATTR("shape", "shape {}"))
  assert_true(output_of(*state, SCALAR "versions { producer: 21 }", 0).shape.unknown_rank);
  assert_false(output_of(*state, SCALAR "versions { producer: 22 }", 0).shape.unknown_rank);
}

int main(void) {
  return RUN_TESTS(TEST(outputs_have_the_types_of_their_signature),
                   TEST(an_output_without_a_type_says_why),
                   TEST(an_old_placeholders_empty_shape_is_unknown));
}
