// `convert`: a graph or a Config, between binary and text.
#include "cli/graph/model_files.h"
#include "proto/schema/tf_config.pb-c.h"

static const Option kind_option = {"kind", 0, "graph|config",
                                   "what the input is; else its content decides"};

static void convert_config(Invocation *call, const Source *source, Form from) {
  Form to;
  if (!output_form(call, FORM_PBTXT, FORM_PBTXT, &to)) return;
  Config *config = config_read(call->arena, source, proto_form(from));
  if (config) write_message(call, output_path(call), &tf__config__descriptor, config->wire, to);
}

static void convert_graph(Invocation *call, const Source *source, Form from) {
  Form to;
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
  Form to;
  MetaGraph meta;
  Stream stream;
  if (!output_form(call, FORM_PBTXT, FORM_PB, &to) ||
      !read_meta_graph(call, source, FORM_UNKNOWN, &meta, &stream))
    return;
  Rope graph = graph_write(meta.graph, call->arena);
  write_graph(call, &graph, SPAN(""), to);
}

static void run(Invocation *call) {
  Form from;
  const char *path = operand_or_null(call, 0);
  const Source *source = input_form(call, FORM_PBTXT, &from) ? open_graph(call, path, from) : NULL;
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
