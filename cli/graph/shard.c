// `shard`: shardings from neighbours.
#include "cli/graph/model_files.h"
#include "tf2xla/stages/stages.h"

static const Option all_option = {"all", 0, NULL, "then spread shardings to every node"};
static const Option node_option = {"node", 0, "NAME", "shard this node alone, whatever it had"};
static const Option from_option = {"from", 0, "inputs|outputs", "the side that --node takes after"};
static const Option explain_option = {"explain", 0, NULL,
                                      "say which neighbour each node took after"};

static bool shard_as_asked(const Invocation *call, Model *model, Buffer *explanation) {
  const char *node = option_value(call, &node_option);
  if (option_given(call, &all_option)) return stage_shard_all(model, explanation);
  if (!node) return stage_shard(model, explanation);
  bool from_inputs = strcmp(option_value(call, &from_option), "inputs") == 0;
  return stage_shard_node(model, span_of(node), from_inputs ? FROM_INPUTS : FROM_OUTPUTS,
                          explanation);
}

static bool shard(Invocation *call, Model *model) {
  Buffer explanation = {.arena = call->arena};
  if (!shard_as_asked(call, model, option_given(call, &explain_option) ? &explanation : NULL))
    return false;
  print_note(buffer_span(&explanation));
  return true;
}

static void run(Invocation *call) {
  bool has_node = option_given(call, &node_option);
  if (has_node != option_given(call, &from_option))
    usage_error(call, "--node and --from go together");
  else if (has_node && option_given(call, &all_option))
    usage_error(call, "--all cannot go with --node");
  else run_stage(call, CONFIG_OPTIONAL, shard);
}

const Command shard_command = {
    .name = "shard",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Give nodes the sharding of their neighbours",
    .details = "Feeds and _Arg nodes take after their consumers, then fetched and _Retval nodes\n"
               "after their producers. The neighbour on the lowest single core wins.",
    .example = "tfprep prune graph.pb -c config.pbtxt | tfprep shard > sharded.pb",
    .options = OPTIONS(&all_option, &node_option, &from_option, &explain_option,
                       MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS),
    .run = run,
};
