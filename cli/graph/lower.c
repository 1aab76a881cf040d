#include "cli/graph/model_files.h"
#include "cli/hlo/module_files.h"
#include "tf2xla/stages/stages.h"

static void run(Invocation *call) {
  HloWriteOptions early; // Wrong usage should not wait for the work.
  if (!module_write_options(call, FORM_PB, &early)) return;
  Model *model = read_model(call, CONFIG_REQUIRED);
  HloModule *module = model ? stage_lower(model) : NULL;
  if (!module) return;
  write_module(call, module);
  write_model_notes(call, model);
}

const Command lower_command = {
    .name = "lower",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Prepare a graph and translate it to HLO",
    .details = "The parameters are the feeds, then the variables. The result is one tuple of the\n"
               "fetches, then the variables that are not read-only.",
    .example = "tfprep lower graph.pb -c config.pbtxt -o model.hlo",
    .options = OPTIONS(MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS, &wrap_option),
    .run = run,
};
