// What the command can do to a model or a module, the library can do too.
#include "tests/support/fixture.h"
#include "tfprep/tfprep.h"

#define MODULE TESTDATA "/saved/module"
#define CHECKPOINT TESTDATA "/saved/checkpoint/"
#define OPEN(context, path, model, ...)                                                            \
  tfp_model_open(context, path, NULL, (tfp_option[]){__VA_ARGS__},                                 \
                 COUNT_OF(((tfp_option[]){__VA_ARGS__})), model)

// The results for `rows` rows of two ones, if that is not 0.
static const tfp_array *results_of(tfp_model *model, int64_t rows) {
  static const float ones[] = {1, 1};
  tfp_array x = {"f32", 2, (int64_t[]){rows, 2}, ones, sizeof ones};
  tfp_hlo_module *module;
  tfp_arrays *results;
  assert_int_equal(tfp_model_lower(model, &module), TFP_OK);
  assert_int_equal(tfp_hlo_run(module, &x, (size_t)rows, NULL, &results), TFP_OK);
  return tfp_arrays_items(results);
}

static void assert_floats(const tfp_array *array, const float *expected, size_t count) {
  assert_int_equal(array->size, count * sizeof *expected);
  assert_memory_equal(array->data, expected, array->size);
}

static void a_saved_model_opens_with_a_constant(void **state) {
  tfp_model *model;
  assert_int_equal(OPEN(*state, MODULE, &model, {"batch", "1"}, {"constant", "row=2"}), TFP_OK);
  const tfp_array *results = results_of(model, 1);
  assert_floats(&results[0], (float[]){100, 200}, 2);
  assert_floats(&results[1], (float[]){4, 9}, 2);
}

static void a_constant_needs_no_config(void **state) {
  static const char graph[] =
      "node { name: 'k' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } } }"
      "node { name: 'y' op: 'Neg' input: 'k' attr { key: 'T' value { type: DT_FLOAT } } }";
  tfp_model *model;
  tfp_config *config;
  assert_int_equal(tfp_model_parse(*state, NULL, graph, strlen(graph), TFP_FORM_PBTXT, &model),
                   TFP_OK);
  assert_int_equal(tfp_model_set_constant(model, "k", "2.5"), TFP_OK);
  assert_int_equal(tfp_config_new(*state, &config), TFP_OK);
  assert_int_equal(tfp_config_add_fetch(config, "y"), TFP_OK);
  assert_int_equal(tfp_model_set_config(model, config, 0), TFP_OK);
  assert_floats(results_of(model, 0), (float[]){-2.5F}, 1);
  assert_int_equal(tfp_model_set_constant(model, "absent", "1"), TFP_REFUSED);
}

static void a_meta_file_names_its_checkpoint(void **state) {
  tfp_config *config;
  tfp_model *model;
  assert_int_equal(tfp_config_new(*state, &config), TFP_OK);
  assert_int_equal(tfp_config_add_feed(config, "x"), TFP_OK);
  assert_int_equal(tfp_config_add_fetch(config, "y"), TFP_OK);
  tfp_freeze_options options = {.batch = 1, .config = config};
  assert_int_equal(tfp_model_freeze(*state, CHECKPOINT "model.meta", &options, &model), TFP_OK);
  assert_floats(results_of(model, 1), (float[]){61, 62, 63, 64}, 4);
  assert_int_equal(tfp_model_freeze(*state, CHECKPOINT "bare.pb", NULL, &model), TFP_REFUSED);
}

static void variables_come_with_their_values_in_the_configs_order(void **state) {
  static const char text[] =
      "feed { id { node_name: 'x' } shape { dim { size: 1 } dim { size: 2 } } }"
      "fetch { id { node_name: 'y' } }"
      "variable { node_name: 'second' type: DT_FLOAT readonly: true }";
  tfp_option options[] = {{"keep-variables", "first"}, {"variable-values"}};
  tfp_config *config;
  tfp_model *model;
  tfp_arrays *values;
  assert_int_equal(tfp_config_parse(*state, NULL, text, strlen(text), TFP_FORM_PBTXT, &config),
                   TFP_OK);
  assert_int_equal(tfp_model_open(*state, CHECKPOINT "model.meta", config, options, 2, &model),
                   TFP_OK);
  assert_int_equal(tfp_model_variable_values(model, &values), TFP_OK);
  assert_int_equal(tfp_arrays_count(values), 2);
  assert_floats(&tfp_arrays_items(values)[0], (float[]){-7}, 1);
  assert_floats(&tfp_arrays_items(values)[1], (float[]){0.5F}, 1);
  assert_int_equal(tfp_model_open(*state, CHECKPOINT "model.meta", config, options, 1, &model),
                   TFP_OK);
  assert_int_equal(tfp_model_variable_values(model, &values), TFP_USAGE);
}

static void only_state_is_kept(void **state) {
  tfp_model *model;
  tfp_arrays *values;
  assert_int_equal(OPEN(*state, MODULE, &model, {"signature", "step"}, {"feed", "x=[1,2]"}),
                   TFP_REFUSED);
  assert_int_equal(OPEN(*state, MODULE, &model, {"signature", "step"}, {"feed", "x=[1,2]"},
                        {"keep-state"}, {"variable-values"}),
                   TFP_OK);
  assert_int_equal(tfp_model_variable_values(model, &values), TFP_OK);
  assert_int_equal(tfp_arrays_count(values), 1);
  assert_int_equal(*(const int32_t *)tfp_arrays_items(values)->data, 5);
  assert_int_equal(OPEN(*state, MODULE, &model, {"keep-state", "false"}), TFP_USAGE);
}

static void lowering_verifies(void **state) {
  static const char graph[] =
      "node { name: 'x' op: 'Const' attr { key: 'dtype' value { type: DT_FLOAT } } attr { key: "
      "'value' value { tensor { dtype: DT_FLOAT tensor_shape { dim { size: 4 } } } } } }"
      "node { name: 'c' op: 'Neg' input: 'x' attr { key: 'T' value { type: DT_FLOAT } } "
      "attr { key: '_XlaSharding' value { s: '\\010\\003\\032\\001\\002\\042\\002\\000\\000' } } }";
  tfp_model *model;
  tfp_config *config;
  tfp_hlo_module *module;
  assert_int_equal(tfp_model_parse(*state, NULL, graph, strlen(graph), TFP_FORM_PBTXT, &model),
                   TFP_OK);
  assert_int_equal(tfp_config_new(*state, &config), TFP_OK);
  assert_int_equal(tfp_config_add_fetch(config, "c"), TFP_OK);
  assert_int_equal(tfp_model_set_config(model, config, 0), TFP_OK);
  assert_int_equal(tfp_model_lower(model, &module), TFP_REFUSED);
  assert_null(module);
  assert_reported(*state, "node \"c\" (Neg) lowers to HLO that XLA would refuse");
}

static void a_wrong_option_is_wrong_usage(void **state) {
  tfp_model *model;
  assert_int_equal(OPEN(*state, MODULE, &model, {"bach", "1"}), TFP_USAGE);
  assert_reported(*state, "did you mean \"batch\"?");
  assert_int_equal(OPEN(*state, MODULE, &model, {"batch", "0"}), TFP_USAGE);
  assert_int_equal(OPEN(*state, MODULE, &model, {"constant"}), TFP_USAGE);
  assert_int_equal(OPEN(*state, MODULE, &model, {"format", "hlo"}), TFP_USAGE);
  assert_null(model);
}

static void the_newer_xla_is_a_flag_of_the_context(void **state) {
  static const char text[] =
      "HloModule m, num_partitions=2 ENTRY e { x = f32[2] parameter(0)\n"
      "all = f32[4] all-gather(x), channel_id=1, dimensions={0}\n"
      "ROOT y = f32[4] collective-permute(all), channel_id=1, source_target_pairs={{0,1}} }";
  tfp_hlo_module *module;
  assert_int_equal(tfp_hlo_parse(*state, NULL, text, strlen(text), NULL, &module), TFP_REFUSED);
  tfp_context_set_read_flags(*state, TFP_READ_NEWER_XLA);
  assert_int_equal(tfp_hlo_parse(*state, NULL, text, strlen(text), NULL, &module), TFP_OK);
  assert_int_equal(tfp_hlo_verify(module, NULL), TFP_OK);
}

static void converting_only_warns_of_a_loss(void **state) {
  static const char text[] =
      "ENTRY e { x = f32[2] parameter(0) ROOT y = f32[4] all-gather(x), dimensions={0}, "
      "channel_id=0, use_global_device_ids=true, replica_groups={{0,1}} }";
  tfp_hlo_module *module;
  tfp_buffer *proto;
  assert_int_equal(tfp_hlo_parse(*state, NULL, text, strlen(text), NULL, &module), TFP_OK);
  assert_int_equal(tfp_hlo_write(module, NULL, &proto), TFP_REFUSED);
  assert_int_equal(tfp_hlo_convert(module, NULL, &proto), TFP_OK);
  assert_reported(*state, "warning: all-gather \"y\" would not mean the same");
}

int main(void) {
  return RUN_TESTS(
      TEST(a_saved_model_opens_with_a_constant), TEST(a_constant_needs_no_config),
      TEST(a_meta_file_names_its_checkpoint),
      TEST(variables_come_with_their_values_in_the_configs_order), TEST(only_state_is_kept),
      TEST(lowering_verifies), TEST(a_wrong_option_is_wrong_usage),
      TEST(the_newer_xla_is_a_flag_of_the_context), TEST(converting_only_warns_of_a_loss));
}
