// `dot`: a picture of a graph.
#include "cli/inspect/inspect_files.h"
#include "cli/inspect/picture_options.h"
#include "tf2xla/inspect/needs.h"

static void run(Invocation *call) {
  MetaGraph meta;
  Model *model = read_model_as_it_is(call, operand_or_null(call, 0), &meta);
  if (model) write_picture(call, model_picture(model));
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
    .run = run,
};
