#include "tests/support/fixture.h"
#include "tfprep/tfprep.h"

#define GRAPH TESTDATA "/demo/graph.pbtxt"

static void assert_holds(const tfp_buffer *text, const char *part) {
  assert_non_null(strstr(tfp_buffer_data(text), part));
}

static void a_summary_has_the_signatures_and_the_variables(void **state) {
  tfp_buffer *text;
  assert_int_equal(
      tfp_inspect(*state, TESTDATA "/saved/module", NULL, &(tfp_option){"json"}, 1, &text), TFP_OK);
  assert_holds(text, "\"serving_default\": {\"inputs\": {\"row\"");
  assert_holds(text, "\"VarHandleOp\": ");
}

static void nodes_are_listed_with_their_shapes(void **state) {
  const tfp_option options[] = {
      {"feed", "x"}, {"fetch", "dense/Softmax"}, {"batch", "5"}, {"nodes", "Softmax"}};
  tfp_buffer *text;
  assert_int_equal(tfp_inspect(*state, GRAPH, NULL, options, COUNT_OF(options), &text), TFP_OK);
  assert_string_equal(tfp_buffer_data(text), "dense/Softmax = Softmax(dense/Relu) -> f32[5,3]\n");
}

static void a_drafted_config_lowers(void **state) {
  tfp_buffer *text;
  tfp_config *config;
  tfp_model *model;
  tfp_hlo_module *module;
  assert_int_equal(tfp_config_draft(*state, GRAPH, NULL, &(tfp_option){"batch", "5"}, 1, &text),
                   TFP_OK);
  assert_int_equal(tfp_config_parse(*state, NULL, tfp_buffer_data(text), tfp_buffer_size(text),
                                    TFP_FORM_DETECT, &config),
                   TFP_OK);
  assert_int_equal(tfp_model_open(*state, GRAPH, config, NULL, 0, &model), TFP_OK);
  assert_int_equal(tfp_model_lower(model, &module), TFP_OK);
  assert_int_equal(tfp_model_signature_json(model, module, &text), TFP_OK);
  assert_holds(text, "\"tensor\": \"dense/Softmax:0\", \"shape\": \"f32[5,3]");
}

static void an_option_that_would_be_ignored_is_refused(void **state) {
  tfp_buffer *text;
  assert_int_equal(tfp_inspect(*state, GRAPH, NULL, &(tfp_option){"constant", "x=1"}, 1, &text),
                   TFP_USAGE);
  assert_reported(*state, "inspect reads the graph as it is");
  assert_null(text);
  assert_int_equal(tfp_inspect(*state, GRAPH, NULL, &(tfp_option){"json", "false"}, 1, &text),
                   TFP_USAGE);
  assert_reported(*state, "json takes no value, not \"false\"");
}

int main(void) {
  return RUN_TESTS(TEST(a_summary_has_the_signatures_and_the_variables),
                   TEST(nodes_are_listed_with_their_shapes), TEST(a_drafted_config_lowers),
                   TEST(an_option_that_would_be_ignored_is_refused));
}
