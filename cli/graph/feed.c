// `feed`: a placeholder for each fed tensor.
#include "cli/graph/model_files.h"
#include "tf2xla/stages/stages.h"

static bool feed(Invocation *call, Model *model) {
  (void)call;
  return stage_feed(model, SEVERITY_WARNING);
}

static void run(Invocation *call) { run_stage(call, CONFIG_REQUIRED, feed); }

const Command feed_command = {
    .name = "feed",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Add a placeholder for each fed tensor",
    .details = "The consumers of a fed tensor x:0 then read the placeholder aot_feed_0/x.",
    .example = "tfprep feed graph.pb -c config.pbtxt | tfprep prune -o pruned.pb",
    .options = OPTIONS(MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS),
    .run = run,
};
