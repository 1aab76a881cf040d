// Unpacking and packing give protobuf's meaning in each place where protobuf-c alone would not.
#include "proto/schema/tf_graph.pb-c.h"
#include "proto/schema/tf_structure.pb-c.h"
#include "proto/schema/xla_hlo.pb-c.h"
#include "tests/support/protos.h"

#define NODE (&tf__node_def__descriptor)
#define ATTR (&tf__attr_value__descriptor)

// Concatenated messages are one message, in which the later is merged into the earlier.
static void *unpack_merged(Context *context, ProtoType type, const char *const *texts) {
  Buffer wire = {.arena = context->arena};
  for (; *texts; texts++) buffer_append(&wire, wire_of_text(context, type, *texts));
  return proto_unpack(context->arena, type, buffer_span(&wire));
}

static void assert_round_trip(Context *context, ProtoType type, Span wire) {
  assert_bytes_equal(proto_pack(context->arena, proto_unpack(context->arena, type, wire)), wire);
}

static void merges_a_repeated_singular_message(void **state) {
  const char *texts[] = {"versions { producer: 1 min_consumer: 2 bad_consumers: 3 }", "version: 9",
                         "versions { producer: 4 bad_consumers: 5 }", NULL};
  const Tf__GraphDef *graph = unpack_merged(*state, &tf__graph_def__descriptor, texts);
  assert_int_equal(graph->versions->producer, 4);
  assert_int_equal(graph->versions->min_consumer, 2);
  assert_int_equal(graph->versions->n_bad_consumers, 2);
  assert_int_equal(graph->versions->bad_consumers[1], 5);
}

static void another_member_clears_a_oneof(void **state) {
  const char *texts[] = {"list { i: 1 }", "b: true", "list { i: 2 }", "list { i: 3 }", NULL};
  const Tf__AttrValue *value = unpack_merged(*state, ATTR, texts);
  assert_int_equal(value->value_case, TF__ATTR_VALUE__VALUE_LIST);
  assert_int_equal(value->list->n_i, 2);
  assert_int_equal(value->list->i[0], 2);
}

static void the_last_key_of_a_map_wins(void **state) {
  const char *texts[] = {"attr { key: 'k' value { list { i: 1 } } } attr { key: 'a' }",
                         "attr { key: 'k' value { list { i: 2 } } }", NULL};
  const Tf__NodeDef *node = unpack_merged(*state, NODE, texts);
  assert_int_equal(node->n_attr, 2);
  assert_int_equal(node->attr[0]->value->value_case, TF__ATTR_VALUE__VALUE__NOT_SET);
  assert_int_equal(node->attr[1]->value->list->n_i, 1);
  assert_int_equal(node->attr[1]->value->list->i[0], 2);
}

static void a_nul_does_not_end_a_string(void **state) {
  Context *context = *state;
  Span wire = wire_of_text(context, NODE, "name: 'a\\0b'");
  const Tf__NodeDef *node = proto_unpack(context->arena, NODE, wire);
  assert_string_equal(node->name, "a\300\200b");
  assert_round_trip(context, NODE, wire);
}

static void unknown_fields_survive(void **state) {
  assert_round_trip(*state, NODE, SPAN("\x0a\x01x\x4b\x08\x01\x4c\x10\x07\xa2\x06\x01y"));
}

static void every_kind_of_field_survives(void **state) {
  static const struct {
    ProtoType type;
    const char *text;
  } cases[] = {
      {&xla__hlo_instruction_proto__descriptor,
       "name: 'n' shape { is_dynamic_dimension: [true, false] } literal { f64s: -0 s8s: '\\0' } "
       "dimensions: [-1, 0] exponent_bits: -2 epsilon: -0 cross_program_prefetch_index: 0"},
      {&tf__graph_debug_info__descriptor, "frames_by_id { key: 0 value { col: 0 code: '' } }"},
      {&tf__structured_value__descriptor, "int64_value: -70"},
      {&tf__structured_value__descriptor, "none_value {}"},
      {ATTR, "s: ''"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_round_trip(*state, cases[i].type, wire_of_text(*state, cases[i].type, cases[i].text));
}

int main(void) {
  return RUN_TESTS(TEST(merges_a_repeated_singular_message), TEST(another_member_clears_a_oneof),
                   TEST(the_last_key_of_a_map_wins), TEST(a_nul_does_not_end_a_string),
                   TEST(unknown_fields_survive), TEST(every_kind_of_field_survives));
}
