// `lower`, which also takes tfcompile's spelling of its inputs and of --out_session_module.
#include <stdlib.h>

#include "cli/graph/model_files.h"
#include "cli/hlo/module_files.h"
#include "tf2xla/interface.h"
#include "tf2xla/stages/stages.h"

static const Option signature_out_option = {"signature-out", 0, "FILE",
                                            "write the parameters and results, as JSON"};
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

// Sorted, each once, and with no line end: scripts paste the text into other commands.
static void dump_fetch_nodes(Invocation *call) {
  const char *path = option_value(call, &config_option);
  bool needs_graph = !path || option_given(call, &fetch_option);
  const Model *model = needs_graph ? read_model(call, CONFIG_REQUIRED) : NULL;
  const Config *config = model ? model->config : NULL;
  if (!needs_graph) config = read_config(call, path, FORM_UNKNOWN);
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
  if (hlo_write(&content, module, (HloWriteOptions){HLO_FORM_PB, WRAP_SNAPSHOT}))
    outputs_add(&call->outputs, path, &content);
}

static void write_signature(Invocation *call, const char *path, const Model *model,
                            const HloModule *module) {
  Buffer json = {.arena = call->arena};
  HloSignature signature = hlo_signature(module);
  if (interface_print_json(&json, model->config, &signature))
    outputs_add_span(&call->outputs, path, buffer_span(&json));
}

static void write_prepared(Invocation *call, const char *path, const Model *model) {
  Rope graph = graph_write(model->graph, call->arena), content = {.arena = call->arena};
  bool is_text = form_of_path(path, FORM_PBTXT) == FORM_PBTXT;
  if (graph_encode(&graph, is_text ? PROTO_TEXT : PROTO_BINARY, &content))
    outputs_add(&call->outputs, path, &content);
}

static void lower(Invocation *call) {
  HloWriteOptions early; // Wrong usage should not wait for the work.
  if (!module_write_options(call, FORM_PB, &early)) return;
  Model *model = read_model(call, CONFIG_TO_LOWER);
  HloModule *module = model ? stage_lower(model) : NULL;
  if (!module) return;
  const char *snapshot = option_value(call, &session_module_option);
  const char *signature = option_value(call, &signature_out_option);
  const char *prepared = option_value(call, &prepared_out_option);
  bool has_snapshot = snapshot && *snapshot; // For tfcompile, an empty path asks for none.
  if (!has_snapshot || option_given(call, &output_option)) write_module(call, module);
  if (has_snapshot) write_snapshot(call, snapshot, module);
  if (signature) write_signature(call, signature, model, module);
  if (prepared) write_prepared(call, prepared, model);
  write_model_notes(call, model);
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
    .options =
        OPTIONS(MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS, &wrap_option, &signature_out_option,
                &prepared_out_option, &graph_option, &dump_fetches_option, &session_module_option),
    .run = run,
};
