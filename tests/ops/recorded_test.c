// Lowers each recorded graph, verifies and runs the module, and compares with TensorFlow's answer.
// It does so again after all the passes. An argument picks families by a shell pattern.
#include "hlo/passes/passes.h"
#include "hlo/verify/verify.h"
#include "tests/support/fixture.h"
#include "tests/support/recording.h"
#include "tf2xla/stages/stages.h"

static const char *judge_module(Arena *arena, const RecordedCase *recorded,
                                const HloModule *module) {
  Context *context = arena_context(arena);
  Literals results;
  if (!module || !hlo_verify(context, module, (HloVerifyOptions){0}) ||
      !hlo_run(arena, module, (RunRequest){.arguments = recorded->arguments, .seed = 1}, &results))
    return rendered_diagnostics(context);
  return recorded_difference(arena, recorded, results);
}

// What is wrong with a case, or NULL.
static const char *judge(Context *context, const RecordedCase *recorded) {
  Arena *arena = context->arena;
  Model *model = recorded_model(arena, recorded);
  HloModule *module = model ? stage_lower(model) : NULL;
  if (recorded->refusal.size) {
    if (module) return "it is not refused";
    const char *said = rendered_diagnostics(context);
    return span_contains(span_of(said), recorded->refusal) ? NULL : said;
  }
  const char *fault = judge_module(arena, recorded, module);
  if (fault) return fault;
  module = hlo_run_passes(arena, module, hlo_back_end_passes(), (PassOptions){0});
  fault = judge_module(arena, recorded, module);
  return fault ? arena_format(arena, "once optimised, %s", fault).data : NULL;
}

static const char *families = "*";

static void each_graph_gives_tensorflows_answer(void **state) {
  RecordedCases cases = recorded_cases(((Context *)*state)->arena, families);
  size_t failures = 0;
  for (size_t i = 0; i < cases.count; i++) {
    Context *context = context_new();
    const char *fault = judge(context, &cases.items[i]);
    if (fault) print_error("%s: %s\n", cases.items[i].name, fault);
    failures += fault != NULL;
    context_free(context);
  }
  print_message("%zu of %zu recorded cases pass\n", cases.count - failures, cases.count);
  assert_true(cases.count > 0 && failures == 0);
}

int main(int argc, char **argv) {
  if (argc > 1) families = argv[1];
  return RUN_TESTS(TEST(each_graph_gives_tensorflows_answer));
}
