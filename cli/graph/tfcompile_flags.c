#include "cli/graph/tfcompile_flags.h"

#include <stdlib.h>

#include "cli/graph/model_files.h"
#include "driver/module.h"

const Option graph_option = {"graph", 0, "GRAPH", "the graph, as tfcompile takes it"};
const Option dump_fetches_option = {
    "dump_fetch_nodes", 0, NULL, "only print the fetched nodes, with commas", .takes_truth = true};
const Option session_module_option = {"out_session_module", 0, "FILE",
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

bool take_tfcompile_flags(Invocation *call) {
  const char *graph = option_value(call, &graph_option);
  if (graph) vec_push(call->arena, &call->operands, graph);
  if (call->operands.count > 1) return usage_error(call, "the graph is given twice: drop --graph");
  if (!option_given(call, &dump_fetches_option)) return true;
  dump_fetch_nodes(call);
  return false;
}

bool write_session_module(Invocation *call, HloModule *module) {
  const char *path = option_value(call, &session_module_option);
  if (!path || !*path) return false; // For tfcompile, an empty path asks for none.
  Rope content = {.arena = call->arena};
  if (driver_write_module(&content, module, (HloWriteOptions){HLO_FORM_PB, WRAP_SNAPSHOT}))
    outputs_add(&call->outputs, path, &content);
  return true;
}
