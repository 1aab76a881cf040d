// Replays what the fuzzers have found, from testdata/fuzz/TARGET/, and checks the fuzzers' parts.
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/targets.h"
#include "tests/support/fixture.h"

static bool is_clean(const FuzzTarget *target, const char *name, Span input) {
  Context *context = context_new();
  const char *finding = fuzz_try(context, target, input);
  if (finding) print_error("%s, %s: %s\n", target->name, name, finding);
  context_free(context);
  return !finding;
}

static void past_findings_stay_fixed(void **state) {
  Arena *arena = ((Context *)*state)->arena;
  size_t clean = 0;
  for (const FuzzTarget *target = fuzz_targets; target < fuzz_targets + fuzz_target_count;
       target++) {
    Sources files = testdata_files(arena, arena_format(arena, "fuzz/%s/*", target->name).data);
    for (size_t i = 0; i < files.count; i++)
      clean += is_clean(target, files.items[i]->name, files.items[i]->bytes);
  }
  assert_true(clean > 0);
  assert_int_equal(clean, testdata_files(arena, "fuzz/*/*").count);
}

static void seeds_show_nothing_whole_or_cut_short(void **state) {
  for (const FuzzTarget *target = fuzz_targets; target < fuzz_targets + fuzz_target_count;
       target++) {
    Seeds seeds = {0};
    target->add_seeds(((Context *)*state)->arena, &seeds);
    assert_true(seeds.count > 0);
    for (size_t i = 0; i < seeds.count; i += 1 + (seeds.count / 64)) {
      Span seed = seeds.items[i];
      assert_true(is_clean(target, "a seed", seed));
      assert_true(is_clean(target, "a cut seed", span_take(seed, span_hash(seed) % seed.size)));
    }
  }
}

static void mutations_change_a_message_and_keep_it_valid(void **state) {
  Arena *arena = ((Context *)*state)->arena;
  Seeds seeds = {0};
  seed_lowerings(arena, &seeds);
  size_t changed = 0;
  for (size_t i = 0; i < seeds.count; i++) {
    Span mutant = mutate_message(arena, &fuzz__lowering__descriptor, seeds.items[i], i);
    assert_true(proto_is_valid(&fuzz__lowering__descriptor, mutant));
    changed += !span_equal(mutant, seeds.items[i]);
  }
  for (uint64_t seed = 0; seed < 16; seed++)
    assert_true(mutate_message(arena, &fuzz__lowering__descriptor, SPAN(""), seed).size > 0);
  assert_true(changed > seeds.count / 2);
}

static void refuse_in_silence(Trial *trial) { trial_may_refuse(trial, false, "reading"); }

static void a_refusal_with_no_error_is_a_finding(void **state) {
  assert_string_equal(fuzz_try(*state, &(FuzzTarget){.run = refuse_in_silence}, SPAN("")),
                      "reading fails with no error: ");
}

int main(void) {
  return RUN_TESTS(TEST(past_findings_stay_fixed), TEST(seeds_show_nothing_whole_or_cut_short),
                   TEST(mutations_change_a_message_and_keep_it_valid),
                   TEST(a_refusal_with_no_error_is_a_finding));
}
