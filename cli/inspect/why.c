// `why`: the path from a fetch to a node.
#include "cli/inspect/inspect_files.h"
#include "tf2xla/inspect/needs.h"

static void run(Invocation *call) {
  MetaGraph meta;
  Model *model = read_model_as_it_is(call, operand_or_null(call, 1), &meta);
  if (!model) return;
  Buffer text = {.arena = call->arena};
  if (!model->config || model->config->fetches.count == 0) report_no_config(call);
  else if (explain_need(model, span_of(call->operands.items[0]), &text)) write_text(call, &text);
}

const Command why_command = {
    .name = "why",
    .operands = "NODE [GRAPH]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "Show the shortest path by which a fetch needs a node",
    .example = "tfprep why keep_prob graph.pb -c config.pbtxt",
    .options = OPTIONS(INSPECT_OPTIONS),
    .run = run,
};
