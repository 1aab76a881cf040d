// Lowers each recorded graph, verifies and runs the module, and compares with TensorFlow's answer.
// An argument picks families by a shell pattern.
#include "hlo/verify/verify.h"
#include "tests/support/fixture.h"
#include "tests/support/recording.h"
#include "tf2xla/stages/stages.h"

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
  Literals results;
  if (!module || !hlo_verify(context, module, (HloVerifyOptions){0}) ||
      !hlo_run(arena, module, (RunRequest){.arguments = recorded->arguments, .seed = 1}, &results))
    return rendered_diagnostics(context);
  return recorded_difference(arena, recorded, results);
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
