// The commands that only look at a graph: `inspect`, `config`, `why` and `dot`.
#include "driver/inspect.h"

#include "cli/graph/model_files.h"
#include "cli/inspect/picture_options.h"

#define INSPECT_OPTIONS                                                                            \
  &config_option, &feed_option, &fetch_option, &batch_option, &op_defs_option, &signature_option,  \
      &tags_option, &format_option, &output_option

static const Option json_option = {"json", 0, NULL, "write JSON, with every list in full"};
static const Option nodes_option = {"nodes", 0, "PATTERN",
                                    "list the nodes whose names match or contain it"};

// Returns the path of the graph, which is this operand, or NULL after reporting.
static const char *read_options(Invocation *call, size_t operand, ModelOptions *reading) {
  if (!read_model_options(call, reading)) return NULL;
  return claim_input(call, operand_or_null(call, operand));
}

static void run_inspect(Invocation *call) {
  ModelOptions reading;
  InspectOptions options = {option_value(call, &nodes_option), option_given(call, &json_option)};
  Buffer text = {.arena = call->arena};
  const char *path = read_options(call, 0, &reading);
  if (path && driver_inspect(path, &reading, options, &text)) write_text(call, &text);
  else hint_at_help(call);
}

const Command inspect_command = {
    .name = "inspect",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Describe a graph, with its likely inputs and outputs",
    .details = "--nodes lists each node's op, inputs and types, and with a Config its shapes.",
    .example = "tfprep inspect graph.pb\ntfprep inspect graph.pb -c config.pbtxt --nodes 'dense/*'",
    .options = OPTIONS(&json_option, &nodes_option, INSPECT_OPTIONS),
    .run = run_inspect,
};

static void run_config(Invocation *call) {
  ModelOptions reading;
  Buffer text = {.arena = call->arena};
  const char *path = read_options(call, 0, &reading);
  if (path && driver_draft_config(path, &reading, &text)) write_text(call, &text);
  else hint_at_help(call);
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
    .run = run_config,
};

static void run_why(Invocation *call) {
  ModelOptions reading;
  Buffer text = {.arena = call->arena};
  Span node = span_of(call->operands.items[0]);
  const char *path = read_options(call, 1, &reading);
  if (path && driver_explain_need(path, &reading, node, &text)) write_text(call, &text);
  else hint_at_help(call);
}

const Command why_command = {
    .name = "why",
    .operands = "NODE [GRAPH]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "Show the shortest path by which a fetch needs a node",
    .example = "tfprep why keep_prob graph.pb -c config.pbtxt",
    .options = OPTIONS(INSPECT_OPTIONS),
    .run = run_why,
};

static void run_dot(Invocation *call) {
  ModelOptions reading;
  Picture picture;
  const char *path = read_options(call, 0, &reading);
  if (path && driver_draw_model(path, &reading, &picture)) write_picture(call, picture);
  else hint_at_help(call);
}

const Command dot_command = {
    .name = "dot",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Draw a graph for Graphviz",
    .details = "Feeds are green, fetches blue, and nodes that no fetch needs grey. Each core has\n"
               "a colour, and a control edge is dashed.",
    .example = "tfprep dot graph.pb -c config.pbtxt | dot -Tsvg > graph.svg",
    .options = OPTIONS(PICTURE_OPTIONS, INSPECT_OPTIONS),
    .run = run_dot,
};
