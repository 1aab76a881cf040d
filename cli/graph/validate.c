// `validate`: a Config, alone or against its graph.
#include "driver/validate.h"
#include "cli/graph/model_files.h"

static const Option graph_option = {"graph", 0, "GRAPH", "check the Config against this graph too"};
static const Option for_tfcompile_option = {"for-tfcompile", 0, NULL,
                                            "also refuse what tfcompile would refuse"};

static void run(Invocation *call) {
  ModelOptions options;
  if (!read_model_options(call, &options)) return;
  call->context->reading.warns_if_unportable = true; // The files may go on to tfcompile.
  bool is_for_tfcompile = option_given(call, &for_tfcompile_option);
  call->context->reading.refuses_unportable = is_for_tfcompile;
  options.config = driver_read_config(call->arena, open_input(call), options.form);
  if (!options.config) return;
  options.form = PROTO_DETECT; // --format is the Config's.
  const char *graph = option_value(call, &graph_option);
  if (graph) graph = claim_input(call, graph);
  driver_validate(graph, &options, is_for_tfcompile);
  hint_at_help(call);
}

const Command validate_command = {
    .name = "validate",
    .operands = "[CONFIG]",
    .most_operands = 1,
    .summary = "Check a Config, alone or against its graph",
    .details = "Lists every problem, and prints nothing if there is none. With --graph it finds\n"
               "every error that `lower` would.",
    .example = "tfprep validate config.pbtxt --graph graph.pb",
    .options = OPTIONS(&graph_option, &for_tfcompile_option, &batch_option, &op_defs_option,
                       &format_option, &tags_option, &checkpoint_option),
    .run = run,
};
