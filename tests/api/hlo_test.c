#include "tests/support/fixture.h"
#include "tfprep/hlo.h"
#include "tfprep/model.h"

static const char negate[] =
    "HloModule first\nENTRY e { x = f32[2,<=3] parameter(0) y = negate(x) }";
static const char wrong[] =
    "HloModule second\nENTRY e { x = f32[2] parameter(0) y = s32[2] negate(x) }";
static const char four_replicas[] =
    "ENTRY e { x = f32[1] parameter(0)\n"
    "y = f32[4] all-gather(x), dimensions={0}, replica_groups={{0,1,2,3}} }";

static tfp_hlo_module *parse(tfp_context *context, const char *text) {
  tfp_hlo_module *module;
  assert_int_equal(tfp_hlo_parse_unverified(context, NULL, text, strlen(text), NULL, &module),
                   TFP_OK);
  return module;
}

static void verifying_is_the_default_and_can_be_put_off(void **state) {
  tfp_hlo_module *module;
  assert_int_equal(tfp_hlo_parse(*state, "w.hlo", wrong, strlen(wrong), NULL, &module),
                   TFP_REFUSED);
  assert_null(module);
  assert_non_null(strstr(tfp_context_report(*state), "w.hlo:2:"));
  assert_int_equal(tfp_hlo_verify(parse(*state, wrong), NULL), TFP_REFUSED);
  assert_int_equal(tfp_hlo_load(*state, TESTDATA "/hlo/language.hlo", NULL, &module), TFP_OK);
  assert_string_equal(tfp_hlo_name(module), "language");
  assert_int_equal(tfp_hlo_load_unverified(*state, TESTDATA "/hlo/none", NULL, &module),
                   TFP_SYSTEM);
}

static void a_channel_that_a_proto_would_lose_is_refused(void **state) {
  tfp_hlo_module *module =
      parse(*state, "ENTRY e { x = f32[1] parameter(0)\n"
                    "y = f32[1] collective-permute(x), channel_id=0, source_target_pairs={} }");
  tfp_hlo_group *group;
  tfp_buffer *buffer;
  tfp_hlo_write_options as_text = {.form = TFP_FORM_HLO};
  assert_int_equal(tfp_hlo_write(module, &as_text, &buffer), TFP_OK);
  assert_int_equal(tfp_hlo_write(module, NULL, &buffer), TFP_REFUSED);
  assert_reported(*state, "read back as no channel");
  assert_int_equal(tfp_hlo_group_new(*state, "g", &module, 1, &group), TFP_OK);
  assert_int_equal(tfp_hlo_group_write(group, NULL, &buffer), TFP_REFUSED);
  assert_reported(*state, "read back as no channel");
}

static void double_replicas(tfp_hlo_config *config, void *calls) {
  config->replica_count *= 2;
  ++*(int *)calls;
}

static void the_hook_edits_the_config_before_it_is_verified(void **state) {
  tfp_hlo_module *module;
  int calls = 0;
  tfp_hlo_load_options options = {.configs = &(tfp_hlo_config){.replica_count = 2},
                                  .config_count = 1};
  size_t size = strlen(four_replicas);
  assert_int_equal(tfp_hlo_parse(*state, NULL, four_replicas, size, &options, &module),
                   TFP_REFUSED);
  options.edit_config = double_replicas;
  options.state = &calls;
  assert_int_equal(tfp_hlo_parse(*state, NULL, four_replicas, size, &options, &module), TFP_OK);
  assert_int_equal(calls, 1);
  assert_int_equal(tfp_hlo_get_config(module).replica_count, 4);
  assert_int_equal(tfp_hlo_get_config(module).partition_count, 1);
}

static void a_buffer_assignment_can_be_set_and_removed(void **state) {
  tfp_hlo_module *module = parse(*state, negate);
  tfp_hlo_write_options as_text = {.form = TFP_FORM_PBTXT};
  tfp_buffer *text;
  assert_int_equal(tfp_hlo_set_buffer_assignment(module, "\x0a\x05", 2), TFP_REFUSED);
  assert_int_equal(tfp_hlo_set_buffer_assignment(module, "\x0a\x02\x08\x07", 4), TFP_OK);
  assert_int_equal(tfp_hlo_write(module, &as_text, &text), TFP_OK);
  assert_non_null(strstr(tfp_buffer_data(text), "logical_buffers {\n    id: 7"));
  assert_int_equal(tfp_hlo_set_buffer_assignment(module, NULL, 0), TFP_OK);
  assert_int_equal(tfp_hlo_write(module, &as_text, &text), TFP_OK);
  assert_null(strstr(tfp_buffer_data(text), "buffer_assignment"));
}

static void a_signature_outlives_its_module(void **state) {
  tfp_hlo_module *module = parse(*state, negate);
  tfp_hlo_signature *signature;
  tfp_buffer *json;
  assert_int_equal(tfp_hlo_signature_of(module, &signature), TFP_OK);
  tfp_hlo_free(module);
  assert_int_equal(tfp_hlo_parameter_count(signature), 1);
  assert_string_equal(tfp_hlo_parameter_name(signature, 0), "x");
  assert_null(tfp_hlo_parameter_shape(signature, 1));
  const tfp_hlo_shape *shape = tfp_hlo_parameter_shape(signature, 0);
  assert_string_equal(tfp_hlo_shape_type(shape), "f32");
  assert_int_equal(tfp_hlo_shape_rank(shape), 2);
  assert_int_equal(tfp_hlo_shape_dimension(shape, 1), 3);
  assert_int_equal(tfp_hlo_shape_byte_size(tfp_hlo_result_shape(signature)), 24);
  assert_int_equal(tfp_hlo_signature_json(signature, &json), TFP_OK);
  assert_non_null(strstr(tfp_buffer_data(json), "\"dynamic\": [false, true]"));
  tfp_hlo_signature_free(signature);
  assert_int_equal(
      tfp_hlo_signature_parse(*state, NULL, "hlo_module {}", 13, TFP_FORM_DETECT, &signature),
      TFP_REFUSED);
}

static void fragments_and_log_prefixes(void **state) {
  static const char logged[] = "I0521 12:04:45.883483    1509 service.cc:186] a\nI0521 b";
  tfp_buffer *out;
  assert_int_equal(
      tfp_hlo_parse_fragment(*state, TFP_FRAGMENT_PADDING, "1_2_0", 5, TFP_FORM_HLO, &out), TFP_OK);
  assert_string_equal(tfp_buffer_data(out), "1_2");
  assert_int_equal(
      tfp_hlo_parse_fragment(*state, TFP_FRAGMENT_SHAPE, "s8[] x", 6, TFP_FORM_PB, &out),
      TFP_REFUSED);
  assert_int_equal(tfp_hlo_strip_log_prefixes(*state, logged, strlen(logged), &out), TFP_OK);
  assert_string_equal(tfp_buffer_data(out), "a\nI0521 b");
}

static void a_group_round_trips_and_hands_its_modules_over(void **state) {
  tfp_hlo_group *group;
  tfp_buffer *wire;
  tfp_hlo_module *modules[2] = {parse(*state, negate)};
  assert_int_equal(tfp_hlo_group_new(*state, NULL, modules, 1, &group), TFP_OK);
  assert_int_equal(tfp_hlo_group_append(group, parse(*state, wrong)), TFP_OK);
  assert_int_equal(tfp_hlo_group_write(group, NULL, &wire), TFP_OK);
  tfp_hlo_group_free(group);
  const char *data = tfp_buffer_data(wire);
  size_t size = tfp_buffer_size(wire);
  tfp_hlo_load_options one_config = {.configs = &(tfp_hlo_config){0}, .config_count = 1};
  assert_int_equal(tfp_hlo_group_parse(*state, NULL, data, size, NULL, &group), TFP_REFUSED);
  assert_int_equal(tfp_hlo_group_parse_unverified(*state, NULL, data, size, &one_config, &group),
                   TFP_USAGE);
  assert_int_equal(tfp_hlo_group_parse_unverified(*state, NULL, data, size, NULL, &group), TFP_OK);
  assert_string_equal(tfp_hlo_group_name(group), "first");
  assert_string_equal(tfp_hlo_name(tfp_hlo_group_module(group, 1)), "second");
  tfp_hlo_group_take(group, modules);
  assert_int_equal(tfp_hlo_group_size(group), 0);
  assert_int_equal(tfp_hlo_group_write(group, NULL, &wire), TFP_REFUSED);
  tfp_hlo_group_free(group);
  tfp_hlo_free(modules[1]);
  assert_int_equal(tfp_hlo_verify(modules[0], NULL), TFP_OK);
  assert_int_equal(tfp_hlo_group_new(*state, "", modules, 1, &group), TFP_OK);
  assert_int_equal(tfp_hlo_group_write(group, NULL, &wire), TFP_REFUSED);
}

static void a_lowered_module_outlives_its_model(void **state) {
  tfp_model *model;
  tfp_config *config;
  tfp_hlo_module *module;
  tfp_hlo_signature *signature;
  assert_int_equal(tfp_model_load(*state, TESTDATA "/demo/graph.pbtxt", TFP_FORM_DETECT, &model),
                   TFP_OK);
  assert_int_equal(tfp_config_new(*state, &config), TFP_OK);
  assert_int_equal(tfp_config_add_feed(config, "x"), TFP_OK);
  assert_int_equal(tfp_config_add_fetch(config, "dense/Relu"), TFP_OK);
  assert_int_equal(tfp_model_set_config(model, config, 5), TFP_OK);
  assert_int_equal(tfp_model_lower(model, &module), TFP_OK);
  tfp_model_free(model);
  assert_int_equal(tfp_hlo_verify(module, NULL), TFP_OK);
  assert_int_equal(tfp_hlo_signature_of(module, &signature), TFP_OK);
  assert_int_equal(
      tfp_hlo_shape_dimension(tfp_hlo_shape_element(tfp_hlo_result_shape(signature), 0), 0), 5);
}

int main(void) {
  return RUN_TESTS(TEST(verifying_is_the_default_and_can_be_put_off),
                   TEST(a_channel_that_a_proto_would_lose_is_refused),
                   TEST(the_hook_edits_the_config_before_it_is_verified),
                   TEST(a_buffer_assignment_can_be_set_and_removed),
                   TEST(a_signature_outlives_its_module), TEST(fragments_and_log_prefixes),
                   TEST(a_group_round_trips_and_hands_its_modules_over),
                   TEST(a_lowered_module_outlives_its_model));
}
