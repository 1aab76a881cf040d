#include "tfprep/run.h"

#include "tests/support/fixture.h"

static const int64_t two[] = {2};
static const float numbers[] = {1.5F, -2};
static const tfp_array vector = {"f32", 1, two, numbers, sizeof numbers};

static tfp_hlo_module *parse(tfp_context *context, const char *text) {
  tfp_hlo_module *module;
  assert_int_equal(tfp_hlo_parse_unverified(context, "m.hlo", text, strlen(text), NULL, &module),
                   TFP_OK);
  return module;
}

static void results_outlive_their_module(void **state) {
  tfp_hlo_module *module = parse(*state, "ENTRY e { x = f32[2] parameter(0)  y = multiply(x, x)\n"
                                         "  c = s8[] constant(7)  ROOT t = tuple(y, c) }");
  tfp_arrays *results;
  assert_int_equal(tfp_hlo_run(module, &vector, 1, NULL, &results), TFP_OK);
  tfp_hlo_free(module);
  const tfp_array *items = tfp_arrays_items(results);
  assert_int_equal(tfp_arrays_count(results), 2);
  assert_int_equal(items[0].dimensions[0], 2);
  assert_memory_equal(items[0].data, ((float[]){2.25F, 4}), items[0].size);
  assert_string_equal(items[1].type, "s8");
  assert_int_equal(*(const int8_t *)items[1].data, 7);
  tfp_arrays_free(results);
}

static void refuses_bad_modules_and_arguments(void **state) {
  tfp_arrays *results;
  tfp_hlo_module *bad = parse(*state, "ENTRY e { x = f32[2] parameter(0)  y = f32[9] negate(x) }");
  assert_int_equal(tfp_hlo_run(bad, &vector, 1, NULL, &results), TFP_REFUSED);
  assert_reported(*state, "should be f32[2], not f32[9]");
  tfp_hlo_module *module = parse(*state, "ENTRY e { x = s32[2] parameter(0) }");
  assert_int_equal(tfp_hlo_run(module, &vector, 1, NULL, &results), TFP_REFUSED);
  assert_reported(*state, "argument 0 is f32[2], but the module takes s32[2]");
  assert_int_equal(tfp_hlo_run(module, &(tfp_array){"s32", 1, two, numbers, 4}, 1, NULL, &results),
                   TFP_USAGE);
  assert_reported(*state, "cannot have 4 bytes");
  assert_int_equal(tfp_hlo_run(module, &(tfp_array){"int32"}, 1, NULL, &results), TFP_USAGE);
  assert_null(results);
}

static void any_byte_but_zero_is_a_true_pred(void **state) {
  tfp_hlo_module *module = parse(*state, "ENTRY e { x = pred[2] parameter(0)  y = not(x) }");
  tfp_array flags = {"pred", 1, two, (uint8_t[]){2, 0}, 2};
  tfp_arrays *results;
  assert_int_equal(tfp_hlo_run(module, &flags, 1, NULL, &results), TFP_OK);
  assert_memory_equal(tfp_arrays_items(results)->data, ((uint8_t[]){0, 1}), 2);
}

static double draw(tfp_hlo_module *module, const tfp_run_options *options) {
  tfp_arrays *results;
  assert_int_equal(tfp_hlo_run(module, NULL, 0, options, &results), TFP_OK);
  return *(const double *)tfp_arrays_items(results)->data;
}

static void only_a_seed_makes_runs_repeat(void **state) {
  tfp_hlo_module *module = parse(*state, "ENTRY e { one = f64[] constant(1)\n"
                                         "  r = f64[] rng(one, one), distribution=rng_normal }");
  tfp_run_options seeded = {.has_seed = 1, .seed = 5};
  double first = draw(module, &seeded), fresh = draw(module, NULL);
  assert_true(draw(module, &seeded) == first);
  assert_true(draw(module, NULL) != fresh);
  uint64_t seed = tfp_random_seed();
  assert_int_equal(tfp_random_seed(), seed + 2);
}

static void assert_holds(tfp_buffer *buffer, const char *fragment) {
  assert_true(
      span_contains((Span){tfp_buffer_data(buffer), tfp_buffer_size(buffer)}, span_of(fragment)));
}

static void a_module_can_be_tried_and_looked_at_without_data(void **state) {
  tfp_hlo_module *module =
      parse(*state,
            "ENTRY e { x = u8[11] parameter(0)\n"
            "  w = u8[11] constant({20, 20, 20, 20, 20, 20, 20, 20, 20, 20, 21})  y = add(x, w) }");
  tfp_buffer *text;
  assert_int_equal(tfp_hlo_write_elided(module, NULL, &text), TFP_OK);
  assert_holds(text, "constant({...})");
  assert_int_equal(tfp_hlo_stats_json(module, NULL, &text), TFP_OK);
  assert_holds(text, "\"weight_bytes\": 11,");
  tfp_arrays *arguments, *results;
  assert_int_equal(tfp_hlo_random_arguments(module, 3, &arguments), TFP_OK);
  assert_int_equal(tfp_hlo_run(module, tfp_arrays_items(arguments), 1, NULL, &results), TFP_OK);
  const uint8_t *given = tfp_arrays_items(arguments)->data, *sums = tfp_arrays_items(results)->data;
  assert_in_range(given[10], 0, 9);
  assert_int_equal(sums[10], given[10] + 21);
}

int main(void) {
  return RUN_TESTS(TEST(a_module_can_be_tried_and_looked_at_without_data),
                   TEST(results_outlive_their_module), TEST(refuses_bad_modules_and_arguments),
                   TEST(any_byte_but_zero_is_a_true_pred), TEST(only_a_seed_makes_runs_repeat));
}
