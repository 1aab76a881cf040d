// `validate`: a Config, alone or against its graph.
#include "cli/graph/model_files.h"

static const Option graph_option = {"graph", 0, "GRAPH", "check the Config against this graph too"};

static void run(Invocation *call) {
  ModelOptions options;
  if (!read_model_options(call, &options)) return;
  call->context->reading.warns_if_unportable = true; // The files may go on to tfcompile.
  options.config = driver_read_config(call->arena, open_input(call), options.form);
  if (!options.config) return;
  options.form = PROTO_DETECT; // --format is the Config's.
  const char *graph = option_value(call, &graph_option);
  LoweredModel lowered = {0};
  if (graph) lower_model_at(call, graph, &options, &lowered);
  if (lowered.opened.meta.graph) return;
  config_set_batch(options.config, options.batch);
  config_validate(options.config);
}

const Command validate_command = {
    .name = "validate",
    .operands = "[CONFIG]",
    .most_operands = 1,
    .summary = "Check a Config, alone or against its graph",
    .details = "Lists every problem, and prints nothing if there is none. With --graph it finds\n"
               "all that `lower` would.",
    .example = "tfprep validate config.pbtxt --graph graph.pb",
    .options = OPTIONS(&graph_option, &batch_option, &op_defs_option, &format_option, &tags_option,
                       &checkpoint_option),
    .run = run,
};
