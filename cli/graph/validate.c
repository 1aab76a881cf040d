#include "cli/graph/model_files.h"
#include "tf2xla/stages/stages.h"

static const Option graph_option = {"graph", 0, "GRAPH", "check the Config against this graph too"};

static void validate_with_graph(Invocation *call, Config *config, const char *path, int64_t batch) {
  if (needs_freezing(call, path)) {
    Model *frozen = read_frozen_model(call, path, (FreezeOptions){config, .batch = batch});
    if (frozen) stage_lower(frozen);
    return;
  }
  Stream stream;
  Model *model = read_graph(call, open_path(call, path), FORM_UNKNOWN, &stream);
  if (!model) config_validate(config);
  else if (model_set_config(model, config, batch)) stage_lower(model);
  else model_check_nodes(model);
}

static void run(Invocation *call) {
  Form form;
  int64_t batch = 0;
  if (!input_form(call, FORM_PBTXT, &form) || !option_integer(call, &batch_option, 1, &batch))
    return;
  const Source *source = open_input(call);
  Config *config = source ? config_read(call->arena, source, proto_form(form)) : NULL;
  if (!config) return;
  if (option_given(call, &graph_option)) {
    validate_with_graph(call, config, option_value(call, &graph_option), batch);
    return;
  }
  config_set_batch(config, batch);
  config_validate(config);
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
