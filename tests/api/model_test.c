#include "tests/support/fixture.h"
#include "tfprep/freeze.h"

#define DEMO_GRAPH TESTDATA "/demo/graph.pbtxt"

static tfp_model *demo_model(tfp_context *context) {
  tfp_model *model;
  tfp_config *config;
  assert_int_equal(tfp_model_load(context, DEMO_GRAPH, TFP_FORM_DETECT, &model), TFP_OK);
  assert_int_equal(tfp_config_new(context, &config), TFP_OK);
  assert_int_equal(tfp_config_add_feed(config, "x"), TFP_OK);
  assert_int_equal(tfp_config_add_fetch(config, "dense/Relu"), TFP_OK);
  assert_int_equal(tfp_model_set_config(model, config, 5), TFP_OK);
  tfp_config_free(config);
  return model;
}

static void feed_returns_the_remapping(void **state) {
  tfp_model *model = demo_model(*state);
  const char *tensor, *placeholder;
  assert_false(tfp_model_remapping(model, 0, &tensor, &placeholder));
  assert_int_equal(tfp_model_feed(model), TFP_OK);
  assert_true(tfp_model_remapping(model, 0, &tensor, &placeholder));
  assert_string_equal(tensor, "x:0");
  assert_string_equal(placeholder, "aot_feed_0/x");
  assert_false(tfp_model_remapping(model, 1, &tensor, &placeholder));
}

static void a_stream_carries_the_config_to_another_model(void **state) {
  tfp_model *first = demo_model(*state), *second;
  tfp_buffer *stream, *piped, *direct;
  assert_int_equal(tfp_model_feed(first), TFP_OK);
  assert_int_equal(tfp_model_write_stream(first, TFP_FORM_PB, &stream), TFP_OK);
  assert_int_equal(tfp_model_parse(*state, NULL, tfp_buffer_data(stream), tfp_buffer_size(stream),
                                   TFP_FORM_DETECT, &second),
                   TFP_OK);
  tfp_buffer_free(stream);
  assert_int_equal(tfp_model_prune(second), TFP_OK);
  assert_int_equal(tfp_model_shard(second), TFP_OK);
  assert_int_equal(tfp_model_write(second, TFP_FORM_PBTXT, &piped), TFP_OK);
  assert_int_equal(tfp_model_prepare(first), TFP_OK);
  assert_int_equal(tfp_model_write(first, TFP_FORM_PBTXT, &direct), TFP_OK);
  assert_string_equal(tfp_buffer_data(piped), tfp_buffer_data(direct));
  assert_non_null(strstr(tfp_buffer_data(piped), "dense/Relu"));
  assert_null(strstr(tfp_buffer_data(piped), "dense/Softmax"));
}

static void the_fitted_config_outlives_its_model(void **state) {
  tfp_model *model = demo_model(*state);
  tfp_config *config;
  tfp_buffer *text;
  assert_int_equal(tfp_model_prepare(model), TFP_OK);
  assert_int_equal(tfp_model_fitted_config(model, &config), TFP_OK);
  tfp_model_free(model);
  assert_int_equal(tfp_config_validate(config), TFP_OK);
  assert_int_equal(tfp_config_write(config, TFP_FORM_PBTXT, &text), TFP_OK);
  assert_non_null(strstr(tfp_buffer_data(text), "node_name: \"aot_feed_0/x\""));
  assert_non_null(strstr(tfp_buffer_data(text), "size: 5"));
}

static void a_diagnostic_points_into_a_config_that_has_been_freed(void **state) {
  static const char text[] = "\nfetch { id { node_name: \"los\" } }";
  tfp_model *model = demo_model(*state);
  tfp_config *config;
  tfp_diagnostic diagnostic;
  assert_int_equal(tfp_config_parse(*state, "c.pbtxt", text, strlen(text), TFP_FORM_PBTXT, &config),
                   TFP_OK);
  assert_int_equal(tfp_model_set_config(model, config, 0), TFP_OK);
  tfp_config_free(config);
  assert_int_equal(tfp_model_prune(model), TFP_REFUSED);
  assert_true(tfp_context_diagnostic(*state, 0, &diagnostic));
  assert_string_equal(diagnostic.file, "c.pbtxt");
  assert_int_equal(diagnostic.line, 2);
  assert_int_equal(diagnostic.column, 25);
  assert_false(tfp_context_diagnostic(*state, 1, &diagnostic));
  assert_non_null(strstr(tfp_context_report(*state), "did you mean \"loss\"?"));
}

static void each_kind_of_failure_has_its_status(void **state) {
  tfp_model *model;
  assert_int_equal(tfp_model_load(*state, TESTDATA "/absent", TFP_FORM_DETECT, &model), TFP_SYSTEM);
  assert_null(model);
  assert_int_equal(tfp_model_load(*state, DEMO_GRAPH, TFP_FORM_HLO, &model), TFP_USAGE);
  assert_int_equal(tfp_model_parse(*state, NULL, "", 0, TFP_FORM_DETECT, &model), TFP_REFUSED);
  assert_int_equal(tfp_model_load(*state, DEMO_GRAPH, TFP_FORM_DETECT, &model), TFP_OK);
  assert_string_equal(tfp_context_report(*state), "");
  assert_int_equal(tfp_model_feed(model), TFP_USAGE);
}

static void a_saved_model_freezes_to_a_model_with_its_config(void **state) {
  tfp_model *model;
  tfp_buffer *text;
  assert_int_equal(tfp_model_freeze(*state, TESTDATA "/saved/session", NULL, &model), TFP_REFUSED);
  assert_int_equal(tfp_model_freeze(*state, TESTDATA "/saved/session",
                                    &(tfp_freeze_options){.batch = 3}, &model),
                   TFP_OK);
  assert_int_equal(tfp_model_prepare(model), TFP_OK);
  assert_int_equal(tfp_model_write(model, TFP_FORM_PBTXT, &text), TFP_OK);
  assert_non_null(strstr(tfp_buffer_data(text), "name: \"second\"\n  op: \"Const\""));
}

static void tensor_ids_go_to_and_from_text(void **state) {
  (void)state;
  char text[8];
  size_t length;
  int64_t port;
  assert_true(tfp_tensor_id_parse("a/b:12", &length, &port));
  assert_true(length == 3 && port == 12);
  assert_true(tfp_tensor_id_parse("a:b", &length, &port));
  assert_true(length == 3 && port == 0);
  assert_false(tfp_tensor_id_parse("^a", &length, &port));
  assert_int_equal(tfp_tensor_id_format(text, sizeof text, "a/b", 12), 6);
  assert_string_equal(text, "a/b:12");
}

static void the_signature_is_of_the_models_own_module(void **state) {
  tfp_model *model = demo_model(*state);
  tfp_hlo_module *module;
  tfp_buffer *json;
  assert_int_equal(tfp_model_lower(model, &module), TFP_OK);
  assert_int_equal(tfp_model_signature_json(model, module, &json), TFP_OK);
  assert_non_null(strstr(tfp_buffer_data(json), "\"dense/Relu:0\", \"shape\": \"f32[5,3]"));
  const char other[] = "HloModule m ENTRY e { ROOT p = f32[] parameter(0) }";
  assert_int_equal(tfp_hlo_parse(*state, NULL, other, sizeof other - 1, NULL, &module), TFP_OK);
  assert_int_equal(tfp_model_signature_json(model, module, &json), TFP_USAGE);
}

static void a_diagnostic_has_its_place_and_hints(void **state) {
  tfp_model *model = demo_model(*state);
  tfp_config *config;
  tfp_diagnostic error;
  const char text[] = "fetch { id { node_name: 'los' } }";
  assert_int_equal(tfp_config_parse(*state, "c", text, sizeof text - 1, TFP_FORM_PBTXT, &config),
                   TFP_OK);
  assert_int_equal(tfp_model_set_config(model, config, 0), TFP_OK);
  assert_int_equal(tfp_model_prune(model), TFP_REFUSED);
  assert_true(tfp_context_diagnostic(*state, 0, &error));
  assert_int_equal(error.offset, 24);
  assert_int_equal(error.hint_count, 1);
  assert_string_equal(error.hints[0], "did you mean \"loss\"?");
}

int main(void) {
  return RUN_TESTS(
      TEST(the_signature_is_of_the_models_own_module), TEST(a_diagnostic_has_its_place_and_hints),
      TEST(feed_returns_the_remapping), TEST(a_stream_carries_the_config_to_another_model),
      TEST(the_fitted_config_outlives_its_model),
      TEST(a_diagnostic_points_into_a_config_that_has_been_freed),
      TEST(each_kind_of_failure_has_its_status),
      TEST(a_saved_model_freezes_to_a_model_with_its_config), TEST(tensor_ids_go_to_and_from_text));
}
