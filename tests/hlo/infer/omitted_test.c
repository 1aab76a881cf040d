// The shapes that instructions get when text leaves them out.
#include "hlo/load.h"
#include "tests/support/fixture.h"

static HloModule *load(Context *context, const char *text) {
  return hlo_load_unverified(context->arena, text_source(context, "case.hlo", text),
                             (HloLoadOptions){0});
}

static void infers_types_bounds_and_layouts(void **state) {
  static const struct {
    const char *a, *b, *instruction, *shape;
  } cases[] = {
      {"f32[2,3]{0,1}", "f32[2,3]", "add(a, b)", "f32[2,3]{0,1}"},
      {"f16[2]", "bf16[2]", "add(a, b)", "bf16[2]{0}"},
      {"f32[2]", "f32[<=2]", "maximum(a, b)", "f32[<=2]{0}"},
      {"f32[?]", "f32[2]", "multiply(a, b)", "f32[2]{0}"},
      {"pred[2,3]{0,1}", "f32[2,3]", "select(a, b, b)", "f32[2,3]{0,1}"},
      {"f32[2,3,4]", "f32[]", "transpose(a), dimensions={2,0,1}", "f32[4,2,3]{0,2,1}"},
      {"f32[3]", "f32[]", "broadcast(a), dimensions={5,4}", "f32[5,4,3]{2,1,0}"},
      {"f32[<=2]", "f32[3]", "concatenate(a, b), dimensions={0}", "f32[<=5]{0}"},
      {"f32[?,2]", "f32[]", "pad(a, b), padding=1_1x1_1", "f32[?,4]{1,0}"},
      {"s8[<=2]", "u16[3]", "dot(a, b)", "u16[<=2,3]{1,0}"},
      {"f32[4]", "s32[]", "set-dimension-size(a, b), dimensions={0}", "f32[<=4]{0}"},
      {"f32[2,3]{0,1}", "f32[]", "while(a), condition=stop, body=keep", "f32[2,3]{0,1}"},
  };
  Context *context = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Span text = arena_format(context->arena,
                             "keep { x = f32[2,3] parameter(0) }\n"
                             "stop { x = f32[2,3] parameter(0)  no = pred[] constant(false) }\n"
                             "ENTRY main { a = %s parameter(0)  b = %s parameter(1)  r = %s }",
                             cases[i].a, cases[i].b, cases[i].instruction);
    const HloModule *module = load(context, text.data);
    assert_nothing_reported(context);
    assert_string_equal(shape_string_with_layout(context->arena, module->entry->root->shape),
                        cases[i].shape);
  }
}

static void refuses_a_tuple_that_keeps_doubling(void **state) {
  Context *context = *state;
  Buffer text = {.arena = context->arena};
  buffer_append_text(&text, "ENTRY main { t0 = f32[] parameter(0)\n");
  for (int i = 1; i < 60; i++) buffer_format(&text, "t%d = tuple(t%d, t%d)\n", i, i - 1, i - 1);
  buffer_append_text(&text, "}");
  assert_null(load(context, buffer_text(&text)));
  assert_reported(context, "too large or too deeply nested");
}

int main(void) {
  return RUN_TESTS(TEST(infers_types_bounds_and_layouts),
                   TEST(refuses_a_tuple_that_keeps_doubling));
}
