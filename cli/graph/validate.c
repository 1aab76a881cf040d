// `validate`: a Config, alone or against its graph.
#include "base/decode/unportable.h"
#include "cli/graph/model_files.h"
#include "tf2xla/stages/stages.h"

static const Option graph_option = {"graph", 0, "GRAPH", "check the Config against this graph too"};

// tfcompile takes the form from the suffix. A pipe's name, or a compressed file's, says nothing.
static void check_suffix(Context *context, const ProtoFile *file) {
  Span name = span_of(file->source->name);
  bool is_text = file->form == PROTO_TEXT;
  if (is_text == span_ends_with(name, SPAN(".pbtxt")) || file->content.size == 0 ||
      span_is(name, "<stdin>") || span_starts_with(name, SPAN("/dev/")) ||
      span_starts_with(name, SPAN("/proc/")) || span_ends_with(name, SPAN(".gz")))
    return;
  report_unportable(context, location_of_file(file->source),
                    is_text ? "it is text, and its name does not end in .pbtxt"
                            : "it is binary, and its name ends in .pbtxt");
}

static void validate_with_graph(Invocation *call, Config *config, const char *path, int64_t batch) {
  const Source *source = open_graph(call, path, FORM_UNKNOWN);
  if (source && needs_freezing(call, source)) {
    Model *frozen = read_frozen_model(call, source, (FreezeOptions){config, .batch = batch});
    if (frozen) stage_lower(frozen);
    return;
  }
  MetaGraph meta;
  Stream stream;
  Model *model = read_graph(call, source, FORM_UNKNOWN, &meta, &stream);
  if (model && stream.graph.source) check_suffix(call->context, &stream.graph);
  else if (model)
    report_unportable(call->context, location_of_file(source),
                      "it is a MetaGraphDef, not a GraphDef");
  if (!model) config_validate(config);
  else if (model_set_config(model, config, batch)) stage_lower(model);
  else stage_find_faults(model);
}

static void run(Invocation *call) {
  Form form;
  int64_t batch = 0;
  if (!input_form(call, FORM_PBTXT, &form) || !option_integer(call, &batch_option, 1, &batch))
    return;
  call->context->reading.warns_if_unportable = true; // The files may go on to tfcompile.
  const Source *source = open_input(call);
  Config *config = source ? config_read(call->arena, source, proto_form(form)) : NULL;
  if (!config) return;
  check_suffix(call->context, &config->file);
  if (option_given(call, &graph_option)) {
    validate_with_graph(call, config, option_value(call, &graph_option), batch);
    return;
  }
  config_set_batch(config, batch);
  config_validate(config);
}

const Command validate_command = {
    .name = "validate",
    .operands = "[CONFIG]",
    .most_operands = 1,
    .summary = "Check a Config, alone or against its graph",
    .details = "Lists every problem, and prints nothing if there is none. With --graph it finds\n"
               "all that `lower` would.",
    .example = "tfprep validate config.pbtxt --graph graph.pb",
    .options = OPTIONS(&graph_option, &batch_option, &op_defs_option, &format_option, &tags_option,
                       &checkpoint_option),
    .run = run,
};
