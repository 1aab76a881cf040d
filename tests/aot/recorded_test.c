// Each recorded graph as generated C, against TensorFlow's answer. An argument picks families by a
// shell pattern, and $TFPREP_TEST_EVERY takes only every so many cases.
#include "tests/support/compiled.h"
#include "tests/support/fixture.h"
#include "tests/support/recording.h"
#include "tf2xla/stages/stages.h"

enum { BATCH = 200 };

static const char *families = "*";

static size_t count_failures(const RecordedCase *const *cases, size_t count) {
  Context *context = context_new();
  Arena *arena = context->arena;
  CompiledBatch *batch = compiled_batch_new(arena, (AotOptions){0});
  for (size_t i = 0; i < count; i++) {
    Model *model = recorded_model(arena, cases[i]);
    const HloModule *module = model ? stage_lower(model) : NULL;
    if (!module || !compiled_batch_add(batch, cases[i]->name, module, cases[i]->arguments))
      fail_msg("%s: %s", cases[i]->name, rendered_diagnostics(context));
  }
  const Literals *found = compiled_batch_run(batch);
  size_t failures = 0;
  for (size_t i = 0; i < count; i++) {
    const char *difference = recorded_difference(arena, cases[i], found[i]);
    if (difference) print_error("%s: %s\n", cases[i]->name, difference);
    failures += difference != NULL;
  }
  context_free(context);
  return failures;
}

static void each_graph_gives_tensorflows_answer(void **state) {
  Arena *arena = ((Context *)*state)->arena;
  RecordedCases all = recorded_cases(arena, families);
  Vec(const RecordedCase *) chosen = {0};
  for (size_t i = 0; i < all.count; i += number_from_environment("TFPREP_TEST_EVERY", 1))
    if (!all.items[i].refusal.size) vec_push(arena, &chosen, &all.items[i]);
  size_t failures = 0;
  for (size_t done = 0; done < chosen.count; done += BATCH)
    failures += count_failures(chosen.items + done,
                               chosen.count - done < BATCH ? chosen.count - done : BATCH);
  print_message("%zu of %zu recorded cases pass\n", chosen.count - failures, chosen.count);
  assert_true(chosen.count > 0 && failures == 0);
}

int main(int argc, char **argv) {
  if (argc > 1) families = argv[1];
  return RUN_TESTS(TEST(each_graph_gives_tensorflows_answer));
}
