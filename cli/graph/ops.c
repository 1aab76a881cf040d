// `ops`: the ops that lower, or whether a graph does.
#include "cli/graph/model_files.h"
#include "proto/schema/tf_op.pb-c.h"
#include "tf2xla/kernel_list.h"
#include "tf2xla/stages/stages.h"

static void list_ops(Invocation *call) {
  Form form;
  if (!output_form(call, FORM_PBTXT, FORM_UNKNOWN, &form)) return;
  bool names_a_proto = option_given(call, &to_option)
                           ? strcmp(option_value(call, &to_option), "txt") != 0
                           : form_of_path(output_path(call), FORM_UNKNOWN) != FORM_UNKNOWN;
  if (names_a_proto) {
    write_message(call, output_path(call), &tf__kernel_list__descriptor, kernel_list(call->arena),
                  form);
    return;
  }
  Buffer text = {.arena = call->arena};
  kernel_list_text(&text);
  write_text(call, &text);
}

static void try_graph(Invocation *call) {
  Model *model = read_model(call, CONFIG_TO_LOWER);
  if (!model || !stage_lower(model)) return;
  size_t count = graph_size(model->graph);
  outputs_add_span(&call->outputs, output_path(call),
                   arena_format(call->arena,
                                "the graph lowers: its fetches and feeds need %zu node%s\n", count,
                                plural(count)));
}

static void run(Invocation *call) {
  if (call->operands.count || option_given(call, &config_option) ||
      option_given(call, &fetch_option))
    try_graph(call);
  else list_ops(call);
}

const Command ops_command = {
    .name = "ops",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "List the ops that lower, or say whether a graph will",
    .details = "Alone, it lists each op with its types; --to pbtxt writes them as a KernelList.\n"
               "With a graph, it lists the ops that block it and the tensors that cut them off.",
    .example = "tfprep ops\ntfprep ops graph.pb -c config.pbtxt",
    .options = OPTIONS(MODEL_INPUT_OPTIONS, &output_option, &to_option),
    .run = run,
};
