// What fusion and the memory plan make of small modules.
#include "aot/compile.h"
#include "tests/support/fixture.h"
#include "tests/support/modules.h"

#define SUM "sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT s = f32[] add(a, b) }\n"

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

static void so_does_a_swap_of_two_elements(void **state) {
  Outcome outcome =
      compile(*state, loop_around(*state, "",
                                  "x = f32[1] dynamic-slice(a, i), dynamic_slice_sizes={1}\n"
                                  "y = f32[1] dynamic-slice(a, n), dynamic_slice_sizes={1}\n"
                                  "half = f32[100] dynamic-update-slice(a, y, i)\n"
                                  "next_a = f32[100] dynamic-update-slice(half, x, n)\n"
                                  "next_b = f32[100] negate(b)"));
  assert_int_equal(outcome.copied_bytes_in_loops, 0);
}

static void so_does_a_scatter_whose_old_element_is_needed_afterwards(void **state) {
  Outcome outcome = compile(
      *state,
      loop_around(*state, SUM,
                  "old = f32[1] dynamic-slice(a, i), dynamic_slice_sizes={1}\n"
                  "at = s32[2] broadcast(n), dimensions={}\n"
                  "next_a = f32[100] scatter(a, at, f32[2] constant({1, 2})), "
                  "update_window_dims={}, inserted_window_dims={0}, "
                  "scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=sum\n"
                  "new = f32[1] dynamic-slice(next_a, i), dynamic_slice_sizes={1}\n"
                  "next_b = f32[100] dynamic-update-slice(b, f32[1] subtract(new, old), i)"));
  assert_int_equal(outcome.copied_bytes_in_loops, 0);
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
      *state, "HloModule m\n" SUM "ENTRY e { x = f32[9,50] parameter(0) zero = f32[] constant(0)\n"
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

// An epilogue runs for each block of rows, and would take the long sums again each time.
static void a_large_total_is_not_part_of_an_epilogue(void **state) {
  Outcome outcome = compile(
      *state,
      "HloModule m\n" SUM "ENTRY e { x = f32[512,64] parameter(0) w = f32[64,64] parameter(1)\n"
      "  u = f32[100,1000] parameter(2) zero = f32[] constant(0)\n"
      "  rows = f32[100] reduce(u, zero), dimensions={1}, to_apply=sum\n"
      "  total = f32[] reduce(f32[100] abs(rows), zero), dimensions={0}, to_apply=sum\n"
      "  totals = f32[512,64] broadcast(total), dimensions={}\n"
      "  d = f32[512,64] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}\n"
      "  ROOT y = f32[512,64] multiply(d, totals) }");
  assert_int_equal(outcome.kernel_calls, 2);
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

static void aliases_count_the_arrays_of_nested_tuples(void **state) {
  Context *context = *state;
  const HloModule *module = module_of(
      context,
      SPAN("HloModule m, input_output_alias={ {1}: (1, {2}, may-alias), {0,1}: (0, {}, may-alias) "
           "}\n"
           "ENTRY e { a = f32[2] parameter(0) b = ((s32[], s32[]), token[], f32[3]) parameter(1)\n"
           "  c = f32[3] get-tuple-element(b), index=2 i = (f32[3], f32[2]) tuple(c, a)\n"
           "  ROOT t = ((f32[3], f32[2]), f32[3]) tuple(i, c) }"));
  Ports ports = ports_of_module(context->arena, module);
  SharedPointers shared = ports_shared(context->arena, &ports, module);
  assert_int_equal(shared.count, 2);
  for (size_t i = 0; i < shared.count; i++) {
    assert_in_range(shared.items[i].result, 1, 2);
    assert_int_equal(shared.items[i].argument, shared.items[i].result == 1 ? 0 : 3);
  }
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
  return RUN_TESTS(
      TEST(a_loop_updates_arrays_that_it_also_reads_in_place), TEST(so_does_a_swap_of_two_elements),
      TEST(so_does_a_scatter_whose_old_element_is_needed_afterwards),
      TEST(so_does_one_branch_of_two), TEST(arrays_that_change_places_are_copied),
      TEST(a_normalisation_is_one_kernel), TEST(a_large_total_is_not_part_of_an_epilogue),
      TEST(aliases_count_the_arrays_of_nested_tuples), TEST(a_long_chain_needs_room_for_few_values),
      TEST(too_many_weights_are_refused_before_they_are_read));
}
