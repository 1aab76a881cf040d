#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/io/input.h"
#include "tests/support/fixture.h"
#include "tfprep/compile.h"

// The content of a file that a test has written, which is then removed.
static Span take_file(Context *context, const char *prefix, const char *suffix) {
  const char *path = arena_format(context->arena, "%s%s", prefix, suffix).data;
  const Source *file = input_open(context->arena, path);
  assert_non_null(file);
  assert_int_equal(unlink(path), 0);
  return file->bytes;
}

static void a_saved_model_compiles_with_its_state(void **state) {
  Context *context = *state;
  char folder[] = P_tmpdir "/tfprep-test-XXXXXX";
  assert_non_null(mkdtemp(folder));
  const char *prefix = arena_format(context->arena, "%s/step", folder).data;
  const tfp_option options[] = {
      {"signature", "step"}, {"feed", "x=[1,2]"}, {"name", "counter"}, {"weights", "extern"}};
  assert_int_equal(tfp_compile(context, TESTDATA "/saved/module", NULL, options, 4, prefix),
                   TFP_OK);
  assert_true(
      span_contains(take_file(context, prefix, ".h"), SPAN("int counter_reset(counter_state *")));
  assert_true(
      span_contains(take_file(context, prefix, ".c"), SPAN("memcpy(state->count, WEIGHTS(")));
  assert_true(span_starts_with(take_file(context, prefix, ".weights"), SPAN("tfprep weights")));
  assert_int_equal(rmdir(folder), 0);
}

static void a_model_compiles_to_an_object_with_a_class(void **state) {
  Context *context = *state;
  char folder[] = P_tmpdir "/tfprep-test-XXXXXX";
  assert_non_null(mkdtemp(folder));
  const char *prefix = arena_format(context->arena, "%s/net", folder).data;
  const tfp_option options[] = {{"batch", "1"},
                                {"cpp-class", "app::Net"},
                                {"out_header", arena_format(context->arena, "%s.hpp", prefix).data},
                                {"cc", "cc -O0"}};
  assert_int_equal(tfp_compile(context, TESTDATA "/saved/module", NULL, options, 4, prefix),
                   TFP_OK);
  assert_true(span_contains(take_file(context, prefix, ".hpp"), SPAN("float& result_looped(")));
  assert_true(span_contains(take_file(context, prefix, ".o"), SPAN("tfprep_3app3Net_invoke")));
  take_file(context, prefix, "_metadata.o");
  assert_int_equal(rmdir(folder), 0);
}

static void a_module_compiles_or_leaves_no_file(void **state) {
  static const char text[] = "HloModule m\nENTRY e { ROOT c = f32[2] constant({...}) }";
  Context *context = *state;
  char folder[] = P_tmpdir "/tfprep-test-XXXXXX";
  assert_non_null(mkdtemp(folder));
  const char *prefix = arena_format(context->arena, "%s/zeros", folder).data;
  tfp_hlo_module *module;
  assert_int_equal(tfp_hlo_parse(context, "m", text, sizeof text - 1, NULL, &module), TFP_OK);
  assert_int_equal(tfp_hlo_compile(module, NULL, 0, prefix), TFP_REFUSED);
  assert_int_equal(tfp_hlo_compile(module, &(tfp_option){"self-tset"}, 1, prefix), TFP_USAGE);
  assert_reported(context, "did you mean \"self-test\"?");
  assert_int_equal(tfp_hlo_compile(module, &(tfp_option){"zero-elided", "no"}, 1, prefix),
                   TFP_USAGE);
  assert_int_equal(tfp_hlo_compile(module, &(tfp_option){"strict-math", "0"}, 1, prefix),
                   TFP_USAGE);
  assert_reported(context, "strict-math takes no value, not \"0\"");
  assert_int_equal(access(arena_format(context->arena, "%s.c", prefix).data, F_OK), -1);
  assert_int_equal(tfp_hlo_compile(module, &(tfp_option){"zero-elided"}, 1, prefix), TFP_OK);
  assert_true(span_contains(take_file(context, prefix, ".h"),
                            SPAN("void zeros_run(void *workspace, float *output);")));
  take_file(context, prefix, ".c");
  assert_int_equal(rmdir(folder), 0);
}

int main(void) {
  return RUN_TESTS(TEST(a_saved_model_compiles_with_its_state),
                   TEST(a_model_compiles_to_an_object_with_a_class),
                   TEST(a_module_compiles_or_leaves_no_file));
}
