// `hlo optimize`: a simpler module that computes the same.
#include "driver/optimize.h"

#include "cli/frame/progress.h"
#include "cli/hlo/module_files.h"

static const Option passes_option = {"passes", 0, "A,B", "run only these passes, in this order"};

static void print_changes(void *state, const Pass *pass, size_t change_count) {
  print_note(
      arena_format(state, "tfprep: %-11s %9zu %s\n", pass->name, change_count, pass->summary));
}

static PassOptions pass_options(const Invocation *call) {
  return (PassOptions){.strict_math = option_given(call, &strict_math_option),
                       .note = option_given(call, &verbose_option) ? print_changes : NULL,
                       .state = call->arena};
}

static void run(Invocation *call) {
  Passes passes;
  if (!driver_choose_passes(call->arena, option_value(call, &passes_option), &passes)) return;
  HloGroup *group = read_modules(call, true);
  for (size_t i = 0; group && i < group->modules.count; i++) {
    HloModule **module = &group->modules.items[i];
    if (!(*module = driver_optimize(call->arena, *module, passes, pass_options(call)))) return;
  }
  if (group) write_modules(call, group, false);
}

const Command hlo_optimize_command = {
    .name = "hlo optimize",
    .operands = "[MODULE]",
    .most_operands = 1,
    .summary = "Simplify an HLO module",
    .details = "Inlines calls, folds constants, applies algebra, merges equal instructions and\n"
               "folds scales into weights, until nothing is left to do. The result is plain HLO\n"
               "with the same parameters and results. With -v, says what each pass did.",
    .example = "tfprep hlo optimize model.hlo -v -o simpler.hlo",
    .options = OPTIONS(&passes_option, &strict_math_option, &mixed_precision_option,
                       &newer_xla_option, MODULE_INPUT_OPTIONS, MODULE_OUTPUT_OPTIONS),
    .run = run,
};
