#include "driver/lower.h"

#include "hlo/ir/metadata.h"
#include "proto/fields.h"
#include "proto/wire.h"

typedef struct {
  const HloInstruction *instruction;
  const char *problem;
} VerifierError;

// A parameter takes its sharding from a node, and the result from both, errors included. So each
// of these is blamed only if none before it is.
enum { OF_NODE, OF_PARAMETER, OF_RESULT, BLAME_COUNT };

typedef struct {
  Arena *arena;
  Vec(VerifierError) by_blame[BLAME_COUNT];
} VerifierErrors;

static void note_error(void *state, const HloInstruction *instruction, const char *problem) {
  VerifierErrors *errors = state;
  const HloComputation *entry = instruction->parent->module->entry;
  bool is_parameter = instruction->parent == entry && instruction->opcode == HLO_PARAMETER;
  size_t blame = instruction == entry->root ? OF_RESULT : is_parameter ? OF_PARAMETER : OF_NODE;
  vec_push(errors->arena, &errors->by_blame[blame],
           (VerifierError){instruction, arena_copy_span(errors->arena, span_of(problem)).data});
}

Location driver_locate_node(const Graph *graph, Span name, Span op) {
  NodeId id = graph_find(graph, name);
  if (id != NO_NODE && (!op.size || span_equal(graph_node(graph, id)->op, op)))
    return graph_locate(graph, graph_node(graph, id)->name.data);
  const char *found = NULL;
  for (TableEntry *each = NULL; (each = table_next(graph->functions, each));) {
    Span rest = ((const Function *)each->value)->wire;
    for (WireField node; wire_next_of(&rest, FunctionDef_node_def, WIRE_BYTES, &node);) {
      Span own_name = wire_get_bytes(node.bytes, NodeDef_name);
      if (!span_equal(own_name, name) || !span_equal(wire_get_bytes(node.bytes, NodeDef_op), op))
        continue;
      if (found) return location_of_file(graph->file.source);
      found = own_name.data;
    }
  }
  return found ? graph_locate(graph, found) : location_of_file(graph->file.source);
}

static void report_errors(const Graph *graph, const VerifierError *errors, size_t count) {
  Context *context = graph->context;
  Table blamed = {.arena = graph->arena};
  for (size_t i = 0; i < count; i++) {
    Span metadata = errors[i].instruction->metadata;
    if (table_get(&blamed, metadata)) continue;
    table_set(&blamed, metadata, &blamed);
    Span name = hlo_metadata_op_name(metadata), op = wire_get_bytes(metadata, OpMetadata_op_type);
    Location where =
        report_has_room(context, SEVERITY_ERROR) ? driver_locate_node(graph, name, op) : NOWHERE;
    report_error(context, where, "node %s (%.*s) lowers to HLO that XLA would refuse: %s",
                 quoted(context, name), SPAN_ARGS(op), errors[i].problem);
  }
}

static bool verify_lowered(const Model *model, const HloModule *module) {
  VerifierErrors errors = {model->arena};
  bool is_valid = hlo_verify_built(model->context, module, (HloBlame){note_error, &errors});
  for (size_t i = 0; i < BLAME_COUNT; i++) {
    if (!errors.by_blame[i].count) continue;
    report_errors(model->graph, errors.by_blame[i].items, errors.by_blame[i].count);
    return false;
  }
  return is_valid;
}

bool driver_lower_opened(const OpenedModel *opened, LoweredModel *lowered) {
  Model *model = opened->model;
  *lowered = (LoweredModel){*opened, stage_lower(model)};
  if (!lowered->module || !verify_lowered(model, lowered->module)) return false;
  HloSignature signature = hlo_signature(lowered->module);
  lowered->variable_values = driver_variable_values(model->arena, opened);
  return lowered->variable_values &&
         interface_of(model->arena, model->config, &signature, &lowered->interface);
}

// Reading a model changes its Config, so each size has a copy.
static bool lower_at_size(const Source *source, ModelOptions options, int64_t batch,
                          LoweredModel *lowered) {
  options.batch = batch;
  if (options.config) options.config = config_copy(options.arena, options.config);
  options.changes = config_copy(options.arena, options.changes);
  OpenedModel opened;
  bool is_open = driver_read(source, &options, OPEN_TO_LOWER, &opened);
  *lowered = (LoweredModel){opened};
  if (!is_open || !driver_lower_opened(&opened, lowered)) return false;
  lowered->batch = batch;
  return true;
}

static bool lower_at_each_size(const char *path, const ModelOptions *options,
                               LoweredModel *lowered) {
  Context *context = arena_context(options->arena);
  const Source *source = driver_open_source(options->arena, path, options->form);
  if (!lower_at_size(source, *options, options->batch, lowered)) return false;
  for (size_t i = 0; i < options->later_batches.count; i++) {
    ReportMark mark = report_mark(context);
    LoweredModel *next = NEW(options->arena, LoweredModel);
    if (!lower_at_size(source, *options, options->later_batches.items[i], next)) return false;
    report_rewind(context, mark); // Its warnings have been given once.
    lowered->next = next;
    lowered = next;
  }
  return true;
}

bool driver_lower(const char *path, const ModelOptions *options, LoweredModel *lowered) {
  if (options->takes_batch_list && options->later_batches.count)
    return lower_at_each_size(path, options, lowered);
  OpenedModel opened;
  bool is_open = driver_open(path, options, OPEN_TO_LOWER, &opened);
  *lowered = (LoweredModel){opened};
  return is_open && driver_lower_opened(&opened, lowered);
}
