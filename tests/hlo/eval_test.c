// Folding, the arguments of a run, random numbers, limits and memory.
#include "hlo/eval/eval.h"

#include <math.h>

#include "base/limits.h"
#include "hlo/eval/machine.h"
#include "hlo/load.h"
#include "tests/support/fixture.h"

// Takes whole computations, or the bare instructions of one.
static const HloModule *load(Context *context, const char *text) {
  if (!strstr(text, " { ")) text = arena_format(context->arena, "ENTRY e {\n%s\n}", text).data;
  const HloModule *module = hlo_load(context->arena, text_source(context, "m.hlo", text),
                                     (HloLoadOptions){0}, (HloVerifyOptions){.strict = true});
  assert_nothing_reported(context);
  return module;
}

// Folds the root, whose operands are constants.
static Folded fold_root(Context *context, const char *text) {
  const HloInstruction *root = load(context, text)->entry->root;
  const Literal **operands = NEW_ARRAY(context->arena, const Literal *, root->operand_count);
  for (size_t i = 0; i < root->operand_count; i++) operands[i] = hlo_literal(root->operands[i]);
  Folded folded = hlo_fold(context->arena, root, operands);
  assert_nothing_reported(context);
  return folded;
}

static void assert_does_not_fold(Context *context, const char *text, const char *reason) {
  Folded folded = fold_root(context, text);
  assert_null(folded.literal);
  assert_string_equal(folded.reason, reason);
}

static const char *counting_loop(Context *context, int end) {
  return arena_format(context->arena,
                      "c { i = s32[] parameter(0)  n = s32[] constant(%d)\n"
                      "    ROOT more = pred[] compare(i, n), direction=NE }\n"
                      "b { i = s32[] parameter(0)  two = s32[] constant(2)\n"
                      "    ROOT next = s32[] add(i, two) }\n"
                      "ENTRY e { i = s32[] constant(0)\n"
                      "    ROOT w = s32[] while(i), condition=c, body=b }",
                      end)
      .data;
}

static void folds_a_loop_unless_it_never_ends(void **state) {
  assert_int_equal(literal_int(fold_root(*state, counting_loop(*state, 2000)).literal, 0), 2000);
  assert_does_not_fold(*state, counting_loop(*state, 1),
                       "it takes too many steps: the limit is 4194304");
}

static void does_not_fold_what_is_huge_or_unknown(void **state) {
  assert_does_not_fold(*state, "ROOT i = f32[100000,100000] iota(), iota_dimension=0",
                       "its result is too large: the limit is 64 MiB");
  assert_does_not_fold(*state, "ROOT r = u32[] replica-id()",
                       "it depends on the devices that run it");
  assert_does_not_fold(*state, "ROOT p = f32[] parameter(0)",
                       "it is only known when the module runs");
  assert_does_not_fold(*state,
                       "a = f32[] constant(0)\nROOT r = f32[2] rng(a, a), distribution=rng_normal",
                       "it draws random numbers");
}

static void stops_at_calls_nested_too_deeply(void **state) {
  Context *context = *state;
  Buffer text = {.arena = context->arena};
  buffer_append_text(&text, "f0 { ROOT x = s32[] constant(7) }\n");
  for (int i = 1; i <= LIMIT_EVAL_DEPTH; i++) {
    buffer_format(&text, "f%d { ROOT x = s32[] call(), to_apply=f%d }\n", i, i - 1);
    if (i == LIMIT_EVAL_DEPTH - 1)
      assert_int_equal(literal_int(fold_root(context, buffer_text(&text)).literal, 0), 7);
  }
  assert_does_not_fold(context, buffer_text(&text),
                       "it lies under too many nested calls: the limit is 500");
}

static void flattens_tuples_and_fills_dynamic_parameters(void **state) {
  Context *context = *state;
  Arena *arena = context->arena;
  const HloModule *module = load(context, "p = (s32[], (token[], s32[<=4])) parameter(0)\n"
                                          "q = (token[], s32[<=4]) get-tuple-element(p), index=1\n"
                                          "v = s32[<=4] get-tuple-element(q), index=1\n"
                                          "r = s32[<=4] reverse(v), dimensions={0}\n"
                                          "ROOT t = tuple(r, p)");
  const Literal *arguments[] = {literal_from_int(arena, TYPE_S32, 9),
                                literal_from_ints(arena, TYPE_S32, INTS(1, 2, 3))};
  Literals results;
  assert_true(hlo_run(arena, module, (RunRequest){{arguments, 2}}, &results));
  assert_int_equal(results.count, 3);
  assert_true(ints_equal(literal_ints(arena, results.items[0]), INTS(3, 2, 1)));
  assert_true(literal_equal(results.items[1], arguments[0]));
  assert_true(literal_equal(results.items[2], arguments[1]));
  arguments[1] = literal_from_ints(arena, TYPE_S32, INTS(1, 2, 3, 4, 5));
  assert_false(hlo_run(arena, module, (RunRequest){{arguments, 2}}, &results));
  assert_reported(context, "argument 1 is s32[5], but the module takes s32[<=4]");
}

static const Literal *draw(Context *context, const char *type, const char *distribution, int a,
                           int b, uint64_t seed) {
  Span text = arena_format(context->arena,
                           "a = %s[] constant(%d)\nb = %s[] constant(%d)\n"
                           "ROOT r = %s[10000] rng(a, b), distribution=rng_%s",
                           type, a, type, b, type, distribution);
  Literals results;
  assert_true(
      hlo_run(context->arena, load(context, text.data), (RunRequest){.seed = seed}, &results));
  return results.items[0];
}

static void assert_moments(const Literal *sample, double mean, double variance) {
  double sum = 0, squares = 0;
  for (size_t i = 0; i < sample->count; i++) {
    sum += literal_double(sample, i) - mean;
    squares += pow(literal_double(sample, i) - mean, 2);
  }
  assert_true(fabs(sum / (double)sample->count) < 0.05 * sqrt(variance));
  assert_true(fabs(squares / (double)sample->count / variance - 1) < 0.05);
}

static void random_numbers_follow_their_seed_and_distribution(void **state) {
  assert_moments(draw(*state, "f32", "normal", 5, 2, 1), 5, 4);
  assert_moments(draw(*state, "f64", "uniform", -1, 3, 1), 1, 16.0 / 12);
  assert_moments(draw(*state, "s8", "uniform", -2, 3, 1), 0, 2);
  const Literal *coarse = draw(*state, "bf16", "uniform", 128, 130, 1);
  for (size_t i = 0; i < coarse->count; i++) assert_in_range(literal_int(coarse, i), 128, 129);
  assert_true(literal_equal(coarse, draw(*state, "bf16", "uniform", 128, 130, 1)));
  assert_false(literal_equal(coarse, draw(*state, "bf16", "uniform", 128, 130, 2)));
}

static void a_loop_updates_its_state_in_place(void **state) {
  Context *context = *state;
  const HloModule *module =
      load(context, "c { s = (s32[], s32[50000]) parameter(0)  i = get-tuple-element(s), index=0\n"
                    "  n = s32[] constant(1000)  ROOT more = compare(i, n), direction=LT }\n"
                    "b { s = (s32[], s32[50000]) parameter(0)  v = get-tuple-element(s), index=1\n"
                    "  one = s32[] constant(1)  row = s32[1] constant({4})\n"
                    "  w = s32[50000] dynamic-update-slice(v, row, one)\n"
                    "  i = get-tuple-element(s), index=0  j = add(i, one)  ROOT t = tuple(j, w) }\n"
                    "ENTRY e { i = s32[] constant(0)  v = s32[50000] iota(), iota_dimension=0\n"
                    "  s = tuple(i, v)  ROOT w = while(s), condition=c, body=b }");
  Machine *machine = machine_new(context);
  const Object *result = machine_call(machine, module->entry, NULL);
  assert_memory_equal(result->elements[1]->array.data, ((int32_t[]){0, 4, 2}), 12);
  assert_int_equal(machine->heap.large.count, 1);
  machine_free(machine);
}

static bool run_beside_huge_value(Context *context, const char *end, Literals *results) {
  Span text = arena_format(
      context->arena,
      "sum { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = f32[] add(a, b) }\n"
      "pair { z = f32[] parameter(0)  big = f32[100000,100000,100] broadcast(z), dimensions={}\n"
      "  total = f32[] reduce(big, z), dimensions={0,1,2}, to_apply=sum\n"
      "  n = f32[] negate(z)  ROOT t = (f32[], f32[]) tuple(n, total) }\n"
      "ENTRY e { z = f32[] constant(2)  both = (f32[], f32[]) call(z), to_apply=pair\n%s }",
      end);
  return hlo_run(context->arena, load(context, text.data), (RunRequest){0}, results);
}

static void only_a_value_that_is_needed_can_stop_a_run(void **state) {
  Literals results;
  assert_true(run_beside_huge_value(*state, "ROOT r = f32[] abs(z)", &results));
  assert_int_equal(literal_int(results.items[0], 0), 2);
  assert_true(
      run_beside_huge_value(*state, "ROOT r = f32[] get-tuple-element(both), index=0", &results));
  assert_int_equal(literal_int(results.items[0], 0), -2);
  assert_false(run_beside_huge_value(
      *state, "x = f32[] get-tuple-element(both), index=1  ROOT r = f32[] abs(x)", &results));
  assert_reported(*state, "cannot run the broadcast \"big\": its result is too large");
}

int main(void) {
  return RUN_TESTS(
      TEST(only_a_value_that_is_needed_can_stop_a_run), TEST(folds_a_loop_unless_it_never_ends),
      TEST(does_not_fold_what_is_huge_or_unknown), TEST(stops_at_calls_nested_too_deeply),
      TEST(flattens_tuples_and_fills_dynamic_parameters),
      TEST(random_numbers_follow_their_seed_and_distribution),
      TEST(a_loop_updates_its_state_in_place));
}
