// `lower`, which also takes tfcompile's spelling of its inputs and of --out_session_module.
#include "cli/graph/model_files.h"
#include "cli/graph/tfcompile_flags.h"
#include "cli/hlo/module_files.h"

static const Option prepared_out_option = {"prepared-out", 0, "FILE",
                                           "write the graph that `prepare` would"};

static void write_prepared(Invocation *call, const char *path, const Model *model) {
  Rope content = {.arena = call->arena};
  bool is_text = form_of_path(path, FORM_PBTXT) == FORM_PBTXT;
  if (driver_write_model(&content, model, is_text ? PROTO_TEXT : PROTO_BINARY, false))
    outputs_add(&call->outputs, path, &content);
}

static void lower(Invocation *call) {
  HloWriteOptions early; // Wrong usage should not wait for the work.
  LoweredModel lowered;
  if (!take_tfcompile_flags(call) || !module_write_options(call, FORM_PB, &early) ||
      !read_lowered_model(call, !early.elides, &lowered))
    return;
  const char *prepared = option_value(call, &prepared_out_option);
  bool has_snapshot = write_session_module(call, lowered.module);
  if (!has_snapshot || option_given(call, &output_option)) write_module(call, lowered.module);
  if (prepared) write_prepared(call, prepared, lowered.opened.model);
  write_model_notes(call, lowered.opened.model);
}

const Command lower_command = {
    .name = "lower",
    .operands = "[GRAPH]",
    .most_operands = 1,
    .summary = "Prepare a graph and translate it to HLO",
    .details = "The parameters are the feeds, then the variables. The result is one tuple of the\n"
               "fetches, then the variables that are not read-only.",
    .example = "tfprep lower graph.pb -c config.pbtxt -o model.hlo",
    .options = OPTIONS(MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS, &wrap_option, &elide_option,
                       &signature_out_option, &prepared_out_option, TFCOMPILE_GRAPH_OPTIONS),
    .run = lower,
};
