// `inspect`: a summary of a graph, or a list of its nodes.
#include "cli/inspect/inspect_files.h"
#include "tf2xla/inspect/describe.h"
#include "tf2xla/inspect/summary.h"

static const Option json_option = {"json", 0, NULL, "write JSON, with nothing cut short"};
static const Option nodes_option = {"nodes", 0, "PATTERN",
                                    "list the nodes whose names match or contain it"};

static void run(Invocation *call) {
  MetaGraph meta;
  Model *model = read_model_as_it_is(call, operand_or_null(call, 0), &meta);
  if (!model) return;
  Buffer text = {.arena = call->arena};
  bool as_json = option_given(call, &json_option);
  if (option_given(call, &nodes_option)) {
    int64_t batch = 0;
    option_integer(call, &batch_option, 1, &batch);
    describe_nodes(model, batch, option_value(call, &nodes_option), as_json, &text);
  } else {
    Summary summary = summarise(&meta);
    (as_json ? summary_print_json : summary_print)(&summary, &text);
  }
  write_text(call, &text);
}

const Command inspect_command = {
    .name = "inspect",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Describe a graph, with its likely inputs and outputs",
    .details = "--nodes lists each node's op, inputs and types, and with a Config its shapes.",
    .example = "tfprep inspect graph.pb\ntfprep inspect graph.pb -c config.pbtxt --nodes 'dense/*'",
    .options = OPTIONS(&json_option, &nodes_option, INSPECT_OPTIONS),
    .run = run,
};
