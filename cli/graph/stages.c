// The commands that read a model, edit it and write it out: `feed`, `prune`, `shard`, `prepare`
// and `freeze`.
#include "cli/graph/model_files.h"

// `stage` may be NULL.
static void run_stage(Invocation *call, OpenMode mode, bool (*stage)(Invocation *, Model *)) {
  FileForm form;
  Model *model =
      output_form(call, FORM_PBTXT, FORM_PB, &form) ? read_model(call, mode, true) : NULL;
  if (!model || (stage && !stage(call, model))) return;
  warn_of_suffix(call, "the graph");
  Rope content = {.arena = call->arena};
  if (!driver_write_model(&content, model, proto_form(form), writes_to_stdout(call))) return;
  outputs_add(&call->outputs, output_path(call), &content);
  write_model_notes(call, model);
}

static bool feed(Invocation *call, Model *model) {
  (void)call;
  return stage_feed(model, SEVERITY_WARNING);
}

static void run_feed(Invocation *call) { run_stage(call, OPEN_WITH_CONFIG, feed); }

const Command feed_command = {
    .name = "feed",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Add a placeholder for each fed tensor",
    .details = "The consumers of a fed tensor x:0 then read the placeholder aot_feed_0/x.",
    .example = "tfprep feed graph.pb -c config.pbtxt | tfprep prune -o pruned.pb",
    .options = OPTIONS(MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS),
    .run = run_feed,
};

static const Option exact_option = {"exact", 0, NULL, "remove fed nodes, as TensorFlow does"};

static bool prune(Invocation *call, Model *model) {
  return option_given(call, &exact_option) ? stage_prune_exact(model) : stage_prune(model);
}

static void run_prune(Invocation *call) { run_stage(call, OPEN_WITH_CONFIG, prune); }

const Command prune_command = {
    .name = "prune",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Keep what the fetches need, and each feed's placeholder",
    .details = "A fed Placeholder is kept, and any other fed tensor gets a placeholder, so the\n"
               "result loads in TensorFlow. With --exact their consumers are left dangling.",
    .example = "tfprep prune graph.pb --feed 'x=[1,4]' --fetch y -o pruned.pb",
    .options = OPTIONS(&exact_option, MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS),
    .run = run_prune,
};

static const Option all_option = {"all", 0, NULL, "then spread shardings to every node"};
static const Option node_option = {"node", 0, "NAME",
                                   "shard only this node, replacing its sharding"};
static const Option from_option = {"from", 0, "inputs|outputs",
                                   "the neighbours that --node copies from"};
static const Option explain_option = {"explain", 0, NULL,
                                      "print the neighbour that each sharding came from"};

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

static void run_shard(Invocation *call) {
  bool has_node = option_given(call, &node_option);
  if (has_node != option_given(call, &from_option))
    usage_error(call, "--node and --from go together");
  else if (has_node && option_given(call, &all_option))
    usage_error(call, "--all cannot go with --node");
  else run_stage(call, OPEN_CONFIG_OPTIONAL, shard);
}

const Command shard_command = {
    .name = "shard",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Give nodes the sharding of their neighbours",
    .details = "Feeds and _Arg nodes copy from their consumers, then fetched and _Retval nodes\n"
               "from their producers. The neighbour on the lowest single core wins.",
    .example = "tfprep prune graph.pb -c config.pbtxt | tfprep shard > sharded.pb",
    .options = OPTIONS(&all_option, &node_option, &from_option, &explain_option,
                       MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS),
    .run = run_shard,
};

static bool prepare(Invocation *call, Model *model) {
  (void)call;
  return stage_prepare(model);
}

static void run_prepare(Invocation *call) { run_stage(call, OPEN_WITH_CONFIG, prepare); }

const Command prepare_command = {
    .name = "prepare",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Feed, prune and shard in one process",
    .example = "tfprep prepare graph.pb -c config.pbtxt -o g.pb --config-out g.config.pbtxt",
    .options = OPTIONS(MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS),
    .run = run_prepare,
};

static void run_freeze(Invocation *call) { run_stage(call, OPEN_FROZEN, NULL); }

const Command freeze_command = {
    .name = "freeze",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Turn a SavedModel into a graph of constants, with its Config",
    .details =
        "The feeds and fetches are a signature's, in the order of their keys. --feed takes a\n"
        "key too, as in 'image=[1,224,224,3]'. In place of DIR, a GraphDef or a .meta file\n"
        "can be frozen with --checkpoint and a Config.",
    .example = "tfprep freeze model/ --batch 1 -o graph.pb --config-out config.pbtxt",
    .options = OPTIONS(MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS),
    .run = run_freeze,
};
