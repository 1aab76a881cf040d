// `convert`: a graph or a Config, between binary and text.
#include "cli/graph/model_files.h"
#include "proto/schema/tf_config.pb-c.h"

static const Option kind_option = {"kind", 0, "graph|config",
                                   "the kind of input (default: detected)"};

static void convert_config(Invocation *call, const Source *source, FileForm from) {
  FileForm to;
  if (!output_form(call, FORM_PBTXT, FORM_PBTXT, &to)) return;
  Config *config = config_read(call->arena, source, proto_form(from));
  if (config) write_message(call, output_path(call), &tf__config__descriptor, config->wire, to);
}

// As a stream with this state, if the output is standard output.
static void write_graph(Invocation *call, const Rope *graph, Span state, FileForm form) {
  warn_of_suffix(call, "the graph");
  Rope content = {.arena = call->arena};
  bool is_encoded = writes_to_stdout(call) ? stream_encode(graph, state, proto_form(form), &content)
                                           : graph_encode(graph, proto_form(form), &content);
  if (is_encoded) outputs_add(&call->outputs, output_path(call), &content);
}

static void convert_graph(Invocation *call, const Source *source, FileForm from) {
  FileForm to;
  Stream stream;
  if (!output_form(call, FORM_PBTXT, FORM_PB, &to) ||
      !stream_read(call->arena, source, proto_form(from), &stream))
    return;
  Rope graph = {.arena = call->arena};
  rope_append_view(&graph, stream.graph.wire);
  write_graph(call, &graph, stream_state_as_read(call->arena, &stream), to);
}

// With its variables still variables: `freeze` is the command that makes them constants.
static void convert_meta_graph(Invocation *call, const Source *source) {
  FileForm to;
  ModelOptions options;
  OpenedModel opened;
  if (!output_form(call, FORM_PBTXT, FORM_PB, &to) || !read_model_options(call, &options) ||
      !driver_read(source, &options, OPEN_UNFROZEN, &opened))
    return;
  Rope graph = graph_write(opened.model->graph, call->arena);
  write_graph(call, &graph, SPAN(""), to);
}

static void run(Invocation *call) {
  FileForm from;
  const char *path =
      input_form(call, FORM_PBTXT, &from) ? claim_input(call, operand_or_null(call, 0)) : NULL;
  const Source *source = path ? driver_open_source(call->arena, path, proto_form(from)) : NULL;
  if (!source) return;
  const char *given = option_value(call, &kind_option);
  FileKind kind = graph_source_kind(source);
  if (given ? strcmp(given, "config") == 0 : kind == KIND_CONFIG)
    convert_config(call, source, from);
  else if (kind == KIND_SAVED_MODEL || kind == KIND_META_GRAPH) convert_meta_graph(call, source);
  else convert_graph(call, source, from);
}

const Command convert_command = {
    .name = "convert",
    .operands = "[FILE]",
    .most_operands = 1,
    .summary = "Convert a graph or a Config between binary and text",
    .example = "tfprep convert graph.pb -o graph.pbtxt",
    .options = OPTIONS(&kind_option, &tags_option, &format_option, &output_option, &to_option),
    .run = run,
};
