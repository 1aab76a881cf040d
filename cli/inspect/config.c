// `config`: a draft of a graph's Config.
#include "cli/inspect/inspect_files.h"
#include "tf2xla/inspect/draft_config.h"

static void run(Invocation *call) {
  MetaGraph meta;
  int64_t batch = 0;
  Model *model = read_model_as_it_is(call, operand_or_null(call, 0), &meta);
  if (!model || !option_integer(call, &batch_option, 1, &batch)) return;
  Buffer text = {.arena = call->arena};
  draft_config(model, batch, meta.wire.size > 0, &text);
  write_text(call, &text);
}

const Command config_command = {
    .name = "config",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Draft a commented Config for a graph or a signature",
    .details = "It guesses the fetches unless --fetch gives them, and feeds each placeholder that\n"
               "they need. What is left to fill in is marked \"To do\".",
    .example = "tfprep config graph.pb --batch 1 -o config.pbtxt",
    .options = OPTIONS(INSPECT_OPTIONS),
    .run = run,
};
