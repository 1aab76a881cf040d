// The rewriter and the runner, with passes made for the test.
#include "hlo/build/elementwise.h"
#include "hlo/passes/clone.h"
#include "hlo/passes/passes.h"
#include "tests/support/modules.h"

static bool is_negation(const HloInstruction *old) { return old->opcode == HLO_NEGATE; }

static Value to_absolute(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  (void)rewriter, (void)old;
  return absolute(operands.items[0]);
}

static Value refuse(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  (void)old, (void)operands;
  builder_fail(rewriter->builder, "it is negative");
}

static const Pass absolute_pass = {"absolute", "", is_negation, .rewrite = to_absolute};
static const Pass refusing_pass = {"refusing", "", is_negation, .rewrite = refuse};

static HloModule *run(Context *context, const char *text, Passes passes) {
  return hlo_run_passes(context->arena, module_of(context, span_of(text)), passes,
                        (PassOptions){.verifies = true});
}

// In the order that the builder gives, and with nothing that a pass may replace.
static const char annotated[] =
    "HloModule m, input_output_alias={ {}: (0, {}, may-alias) }\n"
    "ENTRY e { x = f32[2,2] parameter(0)  t = token[] after-all()\n"
    "  out = token[] outfeed(x, t), outfeed_shape=f32[2,2], outfeed_config=\"c\"\n"
    "  a = f32[2,2] negate(x), metadata={op_name=\"first\"}\n"
    "  b = f32[2,2] negate(x), control-predecessors={a}, frontend_attributes={k=\"v\"}\n"
    "  c = f32[2,2] negate(b), sharding={devices=[2,1]0,1}\n"
    "  d = f32[2,2]{0,1} negate(c)  w = f32[2,2] constant({{1,2},{3,4}})\n"
    "  ROOT y = f32[2,2] add(d, w) }";

static void keeps_effects_and_annotations(void **state) {
  Context *context = *state;
  const char *before = module_text(module_of(context, span_of(annotated)));
  assert_string_equal(module_text(run(context, annotated, PASSES(&absolute_pass))), before);
}

static void a_replacement_inherits_metadata_and_constants_are_shared(void **state) {
  Context *context = *state;
  const HloModule *old =
      module_of(context, SPAN("ENTRY e { w = f32[2] constant({1,2})  dead = f32[2] add(w, w)\n"
                              "  ROOT y = f32[2] negate(w), metadata={op_name=\"layer\"} }"));
  HloModule *module = hlo_run_passes(context->arena, old, PASSES(&absolute_pass), (PassOptions){0});
  const HloInstruction *root = module->entry->root;
  assert_int_equal(hlo_instruction_count(module), 2);
  assert_contains(module_text(module), "abs(");
  assert_contains(module_text(module), "op_name=\"layer\"");
  assert_ptr_equal(root->at, old->entry->root->at);
  assert_ptr_equal(hlo_literal(root->operands[0])->data,
                   hlo_literal(old->entry->root->operands[0])->data);
}

static void a_failure_is_located(void **state) {
  Context *context = *state;
  assert_null(run(context, "ENTRY e { x = f32[] parameter(0)\nROOT y = f32[] negate(x) }",
                  PASSES(&refusing_pass)));
  assert_contains(rendered_diagnostics(context), "in:2:");
  assert_reported(context, "cannot rewrite the negate \"y\": it is negative");
}

static void inlines_calls_of_any_depth(void **state) {
  enum { DEPTH = 5000 };
  Context *context = *state;
  Buffer text = {.arena = context->arena};
  buffer_append_text(&text, "f0 { ROOT x = f32[] parameter(0) }\n");
  for (int i = 1; i <= DEPTH; i++)
    buffer_format(&text,
                  "f%d { x = f32[] parameter(0)  n = f32[] negate(x)\n"
                  "ROOT y = f32[] call(n), to_apply=f%d }\n",
                  i, i - 1);
  const HloModule *module = run(context, buffer_text(&text), PASSES(&inline_pass));
  assert_int_equal(module->computations.count, 1);
  assert_int_equal(hlo_instruction_count(module), DEPTH + 1);
}

static void a_clone_outlives_its_original(void **state) {
  Context *context = *state, *other = context_new();
  Span text = arena_copy_span(other->arena, span_of(annotated));
  HloModule *clone = hlo_module_clone(context->arena, module_of(other, text));
  memset((char *)text.data, '?', text.size);
  context_free(other);
  assert_string_equal(module_text(clone), module_text(module_of(context, span_of(annotated))));
}

int main(void) {
  return RUN_TESTS(TEST(keeps_effects_and_annotations),
                   TEST(a_replacement_inherits_metadata_and_constants_are_shared),
                   TEST(a_failure_is_located), TEST(inlines_calls_of_any_depth),
                   TEST(a_clone_outlives_its_original));
}
