// `prepare`: the three graph stages at once.
#include "cli/graph/model_files.h"
#include "tf2xla/stages/stages.h"

static bool prepare(Invocation *call, Model *model) {
  (void)call;
  return stage_prepare(model);
}

static void run(Invocation *call) { run_stage(call, CONFIG_REQUIRED, prepare); }

const Command prepare_command = {
    .name = "prepare",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Feed, prune and shard in one process",
    .example = "tfprep prepare graph.pb -c config.pbtxt -o g.pb --config-out g.config.pbtxt",
    .options = OPTIONS(MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS),
    .run = run,
};
