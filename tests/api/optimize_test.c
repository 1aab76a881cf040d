#include "tfprep/optimize.h"

#include "tests/support/fixture.h"
#include "tfprep/run.h"

static tfp_hlo_module *parse(tfp_context *context, const char *text) {
  tfp_hlo_module *module;
  assert_int_equal(tfp_hlo_parse_unverified(context, "m.hlo", text, strlen(text), NULL, &module),
                   TFP_OK);
  return module;
}

static void count_folds(const char *pass, size_t changes, void *state) {
  if (strcmp(pass, "fold") == 0) *(size_t *)state += changes;
}

static void the_result_outlives_the_original(void **state) {
  tfp_hlo_module *optimized,
      *module =
          parse(*state,
                "ENTRY e { c = s32[2] constant({3,4})  s = multiply(c, c)  ROOT t = tuple(s, c) }");
  size_t folds = 0;
  tfp_optimize_options options = {.passes = "merge,fold", .note = count_folds, .state = &folds};
  assert_int_equal(tfp_hlo_optimize(module, &options, &optimized), TFP_OK);
  assert_int_equal(folds, 1);
  tfp_hlo_free(module);
  tfp_arrays *results;
  assert_int_equal(tfp_hlo_run(optimized, NULL, 0, NULL, &results), TFP_OK);
  assert_memory_equal(tfp_arrays_items(results)[0].data, ((int32_t[]){9, 16}), 8);
  assert_memory_equal(tfp_arrays_items(results)[1].data, ((int32_t[]){3, 4}), 8);
}

static void refuses_bad_modules_and_names(void **state) {
  tfp_hlo_module *optimized,
      *bad = parse(*state, "ENTRY e { x = f32[2] parameter(0)  y = f32[9] negate(x) }");
  assert_int_equal(tfp_hlo_optimize(bad, NULL, &optimized), TFP_REFUSED);
  assert_reported(*state, "should be f32[2], not f32[9]");
  assert_int_equal(tfp_hlo_optimize(bad, &(tfp_optimize_options){"folds"}, &optimized), TFP_USAGE);
  assert_reported(*state, "did you mean \"fold\"");
  assert_null(optimized);
}

int main(void) {
  return RUN_TESTS(TEST(the_result_outlives_the_original), TEST(refuses_bad_modules_and_names));
}
