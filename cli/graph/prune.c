// `prune`: only what the fetches need.
#include "cli/graph/model_files.h"
#include "tf2xla/stages/stages.h"

static const Option exact_option = {"exact", 0, NULL, "cut fed nodes off, as TensorFlow does"};

static bool prune(Invocation *call, Model *model) {
  return option_given(call, &exact_option) ? stage_prune_exact(model) : stage_prune(model);
}

static void run(Invocation *call) { run_stage(call, CONFIG_REQUIRED, prune); }

const Command prune_command = {
    .name = "prune",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Keep what the fetches need, and each feed's placeholder",
    .details = "A fed Placeholder is kept, and any other fed tensor gets a placeholder, so the\n"
               "result loads in TensorFlow. With --exact their consumers are left dangling.",
    .example = "tfprep prune graph.pb --feed 'x=[1,4]' --fetch y -o pruned.pb",
    .options = OPTIONS(&exact_option, MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS),
    .run = run,
};
