// `lower`, which also takes tfcompile's spelling of its inputs and of --out_session_module.
#include <stdlib.h>

#include "cli/graph/model_files.h"
#include "cli/hlo/module_files.h"

static const Option prepared_out_option = {"prepared-out", 0, "FILE",
                                           "write the graph that `prepare` would"};
static const Option graph_option = {"graph", 0, "GRAPH", "the graph, as tfcompile takes it"};
static const Option dump_fetches_option = {
    "dump_fetch_nodes", 0, NULL, "only print the fetched nodes, with commas", .takes_truth = true};
static const Option session_module_option = {"out_session_module", 0, "FILE",
                                             "write the module as a binary HloSnapshot"};

static int compare_names(const void *a, const void *b) {
  return span_compare(*(const Span *)a, *(const Span *)b);
}

static const Config *read_fetches(Invocation *call) {
  const char *path = option_value(call, &config_option);
  if (path && !option_given(call, &fetch_option))
    return driver_read_config(call->arena, open_path(call, path), PROTO_DETECT);
  const Model *model = read_model(call, OPEN_WITH_CONFIG, false);
  return model ? model->config : NULL;
}

// Sorted, each once, and with no line end: scripts paste the text into other commands.
static void dump_fetch_nodes(Invocation *call) {
  const Config *config = read_fetches(call);
  if (!config || !config_validate(config)) return;
  size_t count = config->fetches.count;
  Span *names = NEW_ARRAY(call->arena, Span, count);
  for (size_t i = 0; i < count; i++) names[i] = config->fetches.items[i].id.node;
  qsort(names, count, sizeof *names, compare_names);
  Buffer text = {.arena = call->arena};
  for (size_t i = 0; i < count; i++) {
    if (i && span_equal(names[i], names[i - 1])) continue;
    if (i) buffer_append_byte(&text, ',');
    buffer_append(&text, names[i]);
  }
  outputs_add_span(&call->outputs, output_path(call), buffer_span(&text));
}

static void write_snapshot(Invocation *call, const char *path, HloModule *module) {
  Rope content = {.arena = call->arena};
  if (driver_write_module(&content, module, (HloWriteOptions){HLO_FORM_PB, WRAP_SNAPSHOT}))
    outputs_add(&call->outputs, path, &content);
}

static void write_prepared(Invocation *call, const char *path, const Model *model) {
  Rope content = {.arena = call->arena};
  bool is_text = form_of_path(path, FORM_PBTXT) == FORM_PBTXT;
  if (driver_write_model(&content, model, is_text ? PROTO_TEXT : PROTO_BINARY, false))
    outputs_add(&call->outputs, path, &content);
}

static void lower(Invocation *call) {
  HloWriteOptions early; // Wrong usage should not wait for the work.
  LoweredModel lowered;
  if (!module_write_options(call, FORM_PB, &early) ||
      !read_lowered_model(call, !early.elides, &lowered))
    return;
  const char *snapshot = option_value(call, &session_module_option);
  const char *prepared = option_value(call, &prepared_out_option);
  bool has_snapshot = snapshot && *snapshot; // For tfcompile, an empty path asks for none.
  if (!has_snapshot || option_given(call, &output_option)) write_module(call, lowered.module);
  if (has_snapshot) write_snapshot(call, snapshot, lowered.module);
  if (prepared) write_prepared(call, prepared, lowered.opened.model);
  write_model_notes(call, lowered.opened.model);
}

static void run(Invocation *call) {
  const char *graph = option_value(call, &graph_option);
  if (graph) vec_push(call->arena, &call->operands, graph);
  if (call->operands.count > 1) usage_error(call, "the graph is given twice: drop --graph");
  else if (option_given(call, &dump_fetches_option)) dump_fetch_nodes(call);
  else lower(call);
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
                       &signature_out_option, &prepared_out_option, &graph_option,
                       &dump_fetches_option, &session_module_option),
    .run = run,
};
