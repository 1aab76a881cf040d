// The library reads files as the command does.
#include "tests/support/fixture.h"
#include "tfprep/tfprep.h"

#define WITH_NEW_FIELD "fetch { id { node_name: 'dense/Softmx' } fresh: 1 }"

static tfp_status parse_config(tfp_context *context, Span text, tfp_config **config) {
  return tfp_config_parse(context, "in", text.data, text.size, TFP_FORM_DETECT, config);
}

static void warns_of_an_unportable_file_only_when_asked(void **state) {
  Span text = SPAN("\xef\xbb\xbf```\r\nfetch { id { node_name: 'y' } }\r\n```\r\n\x1a");
  tfp_config *config;
  assert_int_equal(parse_config(*state, text, &config), TFP_OK);
  assert_nothing_reported(*state);
  tfp_context_set_read_flags(*state, TFP_READ_WARN_IF_UNPORTABLE);
  assert_int_equal(parse_config(*state, text, &config), TFP_OK);
  assert_reported(*state, "in: warning: TensorFlow would refuse this file: it starts with a byte");
}

static void a_config_with_skipped_fields_outlasts_the_flag(void **state) {
  tfp_config *config;
  tfp_model *model;
  assert_int_equal(parse_config(*state, SPAN(WITH_NEW_FIELD), &config), TFP_REFUSED);
  tfp_context_set_read_flags(*state, TFP_READ_IGNORE_UNKNOWN_FIELDS);
  assert_int_equal(parse_config(*state, SPAN(WITH_NEW_FIELD), &config), TFP_OK);
  assert_reported(*state, "in:1:42: warning: skipped 1 unknown field");
  tfp_context_set_read_flags(*state, 0);
  assert_int_equal(tfp_model_load(*state, TESTDATA "/demo/graph.pbtxt", TFP_FORM_DETECT, &model),
                   TFP_OK);
  assert_int_equal(tfp_model_set_config(model, config, 0), TFP_OK);
  assert_int_equal(tfp_model_prune(model), TFP_REFUSED);
  assert_reported(*state, "in:1:25: error: no node is named");
}

static void a_model_loads_from_whatever_holds_a_graph(void **state) {
  static const char *const paths[] = {TESTDATA "/saved/checkpoint/model.meta",
                                      TESTDATA "/saved/session/saved_model.pb"};
  tfp_model *model;
  tfp_config *config;
  assert_int_equal(parse_config(*state, SPAN("fetch { id { node_name: 'y' } }"), &config), TFP_OK);
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    assert_int_equal(tfp_model_load(*state, paths[i], TFP_FORM_DETECT, &model), TFP_OK);
    assert_int_equal(tfp_model_set_config(model, config, 0), TFP_OK);
  }
  assert_int_equal(tfp_model_load(*state, TESTDATA "/demo/config.pbtxt", TFP_FORM_DETECT, &model),
                   TFP_REFUSED);
  assert_reported(*state, "expected a GraphDef, but this is a Config");
}

int main(void) {
  return RUN_TESTS(TEST(warns_of_an_unportable_file_only_when_asked),
                   TEST(a_config_with_skipped_fields_outlasts_the_flag),
                   TEST(a_model_loads_from_whatever_holds_a_graph));
}
