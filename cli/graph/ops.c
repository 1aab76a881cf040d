// `ops`: the ops that lower, or whether a graph does.
#include "cli/graph/model_files.h"
#include "proto/schema/tf_op.pb-c.h"
#include "tf2xla/ops/kernel_list.h"

static void list_ops(Invocation *call) {
  FileForm form;
  if (!output_form(call, FORM_LISTING, FORM_LISTING, &form)) return;
  if (form != FORM_LISTING) {
    write_message(call, output_path(call), &tf__kernel_list__descriptor, kernel_list(call->arena),
                  form);
    return;
  }
  Buffer text = {.arena = call->arena};
  kernel_list_text(&text);
  write_text(call, &text);
}

static void try_graph(Invocation *call) {
  LoweredModel lowered;
  if (!read_lowered_model(call, false, &lowered)) return;
  size_t count = graph_size(lowered.opened.model->graph);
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
    .details = "Lists each supported op with its types; --to pbtxt writes them as a KernelList.\n"
               "With a graph, lists its unsupported ops, and the feeds or fetches that avoid them.",
    .example = "tfprep ops\ntfprep ops graph.pb -c config.pbtxt",
    .options = OPTIONS(MODEL_INPUT_OPTIONS, &output_option, &to_option),
    .run = run,
};
