// Text that is printed as it was written, also where the printer and the parser take short cuts.
#include "tests/support/modules.h"

static void a_large_module_prints_whole_and_in_order(void **state) {
  enum { COMPUTATIONS = 5, LINES = 1500 };
  Buffer text = {.arena = ((Context *)*state)->arena};
  buffer_append_text(&text, "HloModule m, entry_computation_layout={(f32[])->f32[]}\n\n");
  for (int c = 0; c < COMPUTATIONS; c++) {
    buffer_format(&text, "%s%%c%d (v%d.0: f32[]) -> f32[] {\n  %%v%d.0 = f32[] parameter(0)\n",
                  c + 1 == COMPUTATIONS ? "ENTRY " : "", c, c, c);
    for (int i = 1; i < LINES; i++)
      buffer_format(&text, "  %s%%v%d.%d = f32[] negate(%%v%d.%d)\n", i + 1 == LINES ? "ROOT " : "",
                    c, i, c, i - 1);
    buffer_append_text(&text, "}\n\n");
  }
  assert_string_equal(module_text(module_of(*state, buffer_span(&text))), buffer_text(&text));
}

static void floats_keep_their_bits_wherever_they_stand_in_a_row(void **state) {
  HloModule *module = module_of(
      *state, SPAN("c = f32[12] constant({-1.5, 0.333333343, -0, -0.0, 1e-45, -inf, 3.4028235e+38,"
                   " 2,3, /* four */ 4, -.5, nan(0x1), })"));
  assert_contains(
      module_text(module),
      "{-1.5, 0.333333343, 0, -0.0, 1.4013e-45, -inf, 3.40282347e+38, 2, 3, 4, -0.5, nan(0x1)}");
  assert_null(try_module(*state, SPAN("c = f32[3] constant({1, 1e39, 2})")));
  assert_reported(*state, "in:1:25: error: this number is too large for f32");
  assert_null(try_module(*state, SPAN("c = f32[2] constant({1, 2, 3, })")));
  assert_reported(*state, "these braces hold 3");
}

int main(void) {
  return RUN_TESTS(TEST(a_large_module_prints_whole_and_in_order),
                   TEST(floats_keep_their_bits_wherever_they_stand_in_a_row));
}
