// The built-in ops, and those that a user adds.
#include "graph/ops/op_registry.h"

#include "base/io/input.h"
#include "proto/schema/tf_op.pb-c.h"
#include "tests/support/protos.h"

static void assert_signature(Context *context, const char *name, const char *text) {
  const Tf__OpDef *op = op_registry_find(op_registry_new(context->arena), span_of(name));
  assert_non_null(op);
  assert_bytes_equal(proto_pack(context->arena, op),
                     wire_of_text(context, &tf__op_def__descriptor, text));
}

static const char *default_of(Context *context, OpRegistry *ops, const char *op, const char *attr) {
  Span value = op_registry_default(ops, span_of(op), span_of(attr));
  return value.data ? text_of_wire(context, &tf__attr_value__descriptor, value) : "none";
}

static void every_built_in_op_is_found(void **state) {
  Context *context = *state;
  OpRegistry *ops = op_registry_new(context->arena);
  assert_true(op_registry_count() > 1800);
  for (size_t i = 0; i < op_registry_count(); i++) {
    const Tf__OpDef *op = op_registry_find(ops, op_registry_name(i));
    assert_nothing_reported(context);
    assert_non_null(op);
    assert_span_equal(op_registry_name(i), op->name);
  }
  assert_null(op_registry_find(ops, SPAN("Conv2")));
  assert_null(op_registry_find(ops, SPAN("")));
}

static void signatures_are_complete(void **state) {
  assert_signature(*state, "NoOp", "name: 'NoOp'");
  assert_signature(*state, "_Arg",
                   "name: '_Arg' output_arg { name: 'output' type_attr: 'T' }"
                   "attr { name: 'T' type: 'type' }"
                   "attr { name: 'index' type: 'int' has_minimum: true } is_stateful: true");
  assert_signature(*state, "RefMerge",
                   "name: 'RefMerge'"
                   "input_arg { name: 'inputs' type_attr: 'T' number_attr: 'N' is_ref: true }"
                   "output_arg { name: 'output' type_attr: 'T' is_ref: true }"
                   "output_arg { name: 'value_index' type: DT_INT32 }"
                   "attr { name: 'T' type: 'type' }"
                   "attr { name: 'N' type: 'int' has_minimum: true minimum: 1 }");
  OpRegistry *ops = op_registry_new(((Context *)*state)->arena);
  assert_string_equal(op_registry_find(ops, SPAN("If"))->output_arg[0]->type_list_attr, "Tout");
  assert_int_equal(op_registry_find(ops, SPAN("TopK"))->deprecation->version, 7);
  const Tf__AttrValue *allowed = op_registry_find(ops, SPAN("Conv2D"))->attr[0]->allowed_values;
  assert_int_equal(allowed->list->type[1], TF__DATA_TYPE__DT_BFLOAT16);
}

static void gives_defaults_of_every_kind(void **state) {
  static const char *const cases[][3] = {
      {"Conv2D", "data_format", "s: \"NHWC\""},
      {"Conv2D", "dilations", "list { i: 1 i: 1 i: 1 i: 1 }"},
      {"Conv2D", "explicit_paddings", "list { }"},
      {"MatMul", "transpose_a", "b: false"},
      {"LeakyRelu", "alpha", "f: 0.2"},
      {"Shape", "out_type", "type: DT_INT32"},
      {"Placeholder", "shape", "shape { unknown_rank: true }"},
      {"StringFormat", "template", "s: \"%s\""},
      {"Conv2D", "strides", "none"},
      {"NoSuchOp", "T", "none"},
  };
  OpRegistry *ops = op_registry_new(((Context *)*state)->arena);
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(default_of(*state, ops, cases[i][0], cases[i][1]), cases[i][2]);
}

static void added_ops_take_precedence(void **state) {
  Context *context = *state;
  OpRegistry *ops = op_registry_new(context->arena);
  assert_int_equal(op_registry_find(ops, SPAN("Relu"))->n_input_arg, 1);
  assert_true(op_registry_add(ops, text_source(context, "ops.pbtxt", "op { name: 'Relu' }")));
  assert_int_equal(op_registry_find(ops, SPAN("Relu"))->n_input_arg, 0);
  Span binary = wire_of_text(context, &tf__op_list__descriptor,
                             "op { name: 'Mine' attr { name: 'k' default_value { i: 3 } } }");
  assert_true(op_registry_add(ops, input_from_memory(context->arena, "ops.pb", binary)));
  assert_string_equal(default_of(context, ops, "Mine", "k"), "i: 3");
}

static void refuses_a_bad_op_list(void **state) {
  Context *context = *state;
  OpRegistry *ops = op_registry_new(context->arena);
  assert_false(op_registry_add(ops, text_source(context, "ops", "op { name: 'A' }\nop { }")));
  assert_reported(context, "ops:2:1: error: this op has no name");
  assert_false(op_registry_add(ops, text_source(context, "ops", "")));
  assert_reported(context, "this OpList has no ops");
  assert_false(op_registry_add(ops, text_source(context, "ops", "node { }")));
  assert_reported(context, "expected an OpList, but this is a GraphDef");
}

int main(void) {
  return RUN_TESTS(TEST(every_built_in_op_is_found), TEST(signatures_are_complete),
                   TEST(gives_defaults_of_every_kind), TEST(added_ops_take_precedence),
                   TEST(refuses_a_bad_op_list));
}
