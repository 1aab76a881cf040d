// What fusion and the memory plan make of small modules.
#include "aot/compile.h"
#include "tests/support/fixture.h"
#include "tests/support/modules.h"

static const AotOptions options = {"model", "model", .threads = 1};

typedef struct {
  int64_t workspace_bytes, copied_bytes_in_loops;
  size_t kernel_calls;
} Outcome;

static void count(Outcome *outcome, Actions actions, bool is_in_loop) {
  for (size_t i = 0; i < actions.count; i++) {
    const Action *action = actions.items[i];
    outcome->kernel_calls += action->kind == ACTION_CALL;
    if (action->kind == ACTION_COPY && is_in_loop && action->buffers[0]->bytes > 4 &&
        buffer_home(action->buffers[0]) != buffer_home(action->buffers[1]))
      outcome->copied_bytes_in_loops += action->buffers[0]->bytes;
    for (size_t k = 0; k < action->block_count; k++)
      count(outcome, action->blocks[k], is_in_loop || action->kind == ACTION_LOOP);
  }
}

static Outcome compile(Context *context, const char *text) {
  const HloModule *module = module_of(context, span_of(text));
  Ports ports = ports_of_module(context->arena, module);
  Routine routine;
  HloModule *fused;
  assert_true(
      aot_add_module(program_new(context->arena, &options), module, &ports, &routine, &fused));
  Outcome outcome = {routine.plan->workspace_bytes};
  count(&outcome, routine.plan->actions, false);
  return outcome;
}

static const char *loop_around(Context *context, const char *helpers, const char *next) {
  return arena_format(
             context->arena,
             "HloModule m\n%s\n"
             "test { s = (s32[], f32[100], f32[100], s32[]) parameter(0)\n"
             "  i = s32[] get-tuple-element(s), index=0 n = s32[] get-tuple-element(s), index=3\n"
             "  ROOT c = pred[] compare(i, n), direction=LT }\n"
             "body { s = (s32[], f32[100], f32[100], s32[]) parameter(0)\n"
             "  i = s32[] get-tuple-element(s), index=0 a = f32[100] get-tuple-element(s), "
             "index=1\n"
             "  b = f32[100] get-tuple-element(s), index=2 n = s32[] get-tuple-element(s), "
             "index=3\n"
             "  j = s32[] add(i, s32[] constant(1))\n%s\n"
             "  ROOT t = (s32[], f32[100], f32[100], s32[]) tuple(j, next_a, next_b, n) }\n"
             "ENTRY e { s = (s32[], f32[100], f32[100], s32[]) parameter(0)\n"
             "  ROOT w = (s32[], f32[100], f32[100], s32[]) while(s), condition=test, body=body }",
             helpers, next)
      .data;
}

static void a_loop_updates_arrays_that_it_also_reads_in_place(void **state) {
  Outcome outcome = compile(
      *state, loop_around(*state, "",
                          "old_a = f32[1] dynamic-slice(a, i), dynamic_slice_sizes={1}\n"
                          "next_a = f32[100] dynamic-update-slice(a, f32[1] sine(old_a), j)\n"
                          "more_a = f32[2] dynamic-slice(a, j), dynamic_slice_sizes={2}\n"
                          "next_b = f32[100] dynamic-update-slice(b, f32[2] cosine(more_a), i)"));
  assert_int_equal(outcome.copied_bytes_in_loops, 0);
  assert_true(outcome.workspace_bytes < 400);
}

static void so_does_one_branch_of_two(void **state) {
  Outcome outcome = compile(
      *state,
      loop_around(
          *state,
          "write { p = (f32[100], s32[]) parameter(0)\n"
          "  a = f32[100] get-tuple-element(p), index=0 i = s32[] get-tuple-element(p), index=1\n"
          "  ROOT u = f32[100] dynamic-update-slice(a, f32[1] constant({7}), i) }\n"
          "keep { ROOT p = f32[100] parameter(0) }",
          "odd = pred[] convert(s32[] and(i, s32[] constant(1)))\n"
          "next_a = f32[100] conditional(odd, (f32[100], s32[]) tuple(a, i), a), "
          "true_computation=write, false_computation=keep\n"
          "next_b = f32[100] negate(b)"));
  assert_int_equal(outcome.copied_bytes_in_loops, 0);
}

static void arrays_that_change_places_are_copied(void **state) {
  Outcome outcome = compile(
      *state, loop_around(*state, "", "next_a = f32[100] copy(b) next_b = f32[100] copy(a)"));
  assert_in_range(outcome.copied_bytes_in_loops, 3 * 400, 4 * 400);
}

static void a_normalisation_is_one_kernel(void **state) {
  Outcome outcome = compile(
      *state, "HloModule m\n"
              "sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT s = f32[] add(a, b) }\n"
              "ENTRY e { x = f32[9,50] parameter(0) zero = f32[] constant(0)\n"
              "  total = f32[9] reduce(x, zero), dimensions={1}, to_apply=sum\n"
              "  totals = f32[9,50] broadcast(total), dimensions={0}\n"
              "  centred = f32[9,50] subtract(x, totals)\n"
              "  squares = f32[9,50] multiply(centred, centred)\n"
              "  spread = f32[9] reduce(squares, zero), dimensions={1}, to_apply=sum\n"
              "  scales = f32[9,50] broadcast(f32[9] rsqrt(spread)), dimensions={0}\n"
              "  ROOT y = f32[9,50] multiply(centred, scales) }");
  assert_int_equal(outcome.kernel_calls, 1);
  assert_int_equal(outcome.workspace_bytes, 0);
}

// More values than are fitted into gaps, each of which needs the one before at another index.
static void a_long_chain_needs_room_for_few_values(void **state) {
  Context *context = *state;
  Buffer text = {.arena = context->arena};
  buffer_append_text(&text, "HloModule m\nENTRY e { v0 = f32[64] parameter(0)\n");
  for (int i = 0; i < 5000; i++)
    buffer_format(
        &text,
        "r%1$d = f32[64] reverse(v%1$d), dimensions={0} v%2$d = f32[64] atan2(v%1$d, r%1$d)\n", i,
        i + 1);
  buffer_append_text(&text, "}");
  Outcome outcome = compile(context, buffer_text(&text));
  assert_int_equal(outcome.kernel_calls, 5000);
  assert_in_range(outcome.workspace_bytes, 2 * 256, 4 * 256);
}

static void too_many_weights_are_refused_before_they_are_read(void **state) {
  Context *context = *state;
  HloModule *module =
      module_of(context, SPAN("HloModule m\nENTRY e { ROOT c = f32[2] constant({1, 2}) }"));
  Literal huge = *hlo_literal(module->entry->root);
  huge.count = 150 << 20;
  hlo_set(module->entry->root, ATTR_LITERAL, (HloValue){.literal = &huge});
  assert_true(weights_may_fit(context->arena, module, WEIGHTS_AUTOMATIC));
  assert_false(weights_may_fit(context->arena, module, WEIGHTS_SOURCE));
  assert_reported(context, "600 MiB, and a C file holds at most 512");
  huge.count *= 4;
  assert_true(weights_may_fit(context->arena, module, WEIGHTS_EXTERN));
  assert_false(weights_may_fit(context->arena, module, WEIGHTS_AUTOMATIC));
  assert_reported(context, "--weights extern");
}

int main(void) {
  return RUN_TESTS(TEST(a_loop_updates_arrays_that_it_also_reads_in_place),
                   TEST(so_does_one_branch_of_two), TEST(arrays_that_change_places_are_copied),
                   TEST(a_normalisation_is_one_kernel),
                   TEST(a_long_chain_needs_room_for_few_values),
                   TEST(too_many_weights_are_refused_before_they_are_read));
}
