// Lowers a graph's nodes in order. A node that fails leaves no result, and those that need it are
// passed over in silence, so each problem is reported once and all in one run.
#include "tf2xla/walk/walk.h"

#include "hlo/ir/metadata.h"
#include "tf2xla/rule/sharding.h"
#include "tf2xla/rule/sizes.h"
#include "tf2xla/walk/blockers.h"

typedef struct {
  Lowering op;
  const OpInfo *info;
  void (*instead)(Lowering *op, void *state); // Of the rule, unless it is NULL.
  void *state;
} NodeWork;

Walk walk_new(Translation *translation, const Graph *graph) {
  return (Walk){translation, graph, NEW_ARRAY(translation->arena, NodeResult, graph_size(graph))};
}

void walk_bind(Walk *walk, NodeId id, Datum datum) {
  walk->results[id] = (NodeResult){arena_copy(walk->translation->arena, &datum, sizeof datum), 1};
}

static void report_missing_output(const Walk *walk, const Node *node, Edge edge) {
  Context *context = walk->translation->context;
  size_t count = walk->results[edge.node].count;
  Span producer = user_tensor_id((TensorId){graph_node(walk->graph, edge.node)->name}).node;
  Diagnostic *error = node_error(
      walk->graph, node, "node %s takes output %d of node %s, which has %zu output%s",
      quoted(context, node->name), edge.port, quoted(context, producer), count, plural(count));
  translation_hint_callers(walk->translation, error);
}

// False if a data input is missing. A failed control input does not stop the search for problems.
static bool gather_inputs(const Walk *walk, const Node *node, DatumVec *inputs) {
  const Edge *edges = node_inputs(walk->graph, node);
  bool is_complete = true;
  inputs->count = 0;
  for (size_t i = 0; i < node->input_count; i++) {
    Edge edge = edges[i];
    NodeResult result = edge.node == NO_NODE ? (NodeResult){0} : walk->results[edge.node];
    if (edge.node == NO_NODE) graph_report_missing_input(walk->graph, node, i);
    else if (edge_is_control(edge)) continue;
    if (result.outputs && (size_t)edge.port < result.count) {
      vec_push(walk->translation->arena, inputs, result.outputs[edge.port]);
      continue;
    }
    if (result.outputs) report_missing_output(walk, node, edge);
    is_complete = false;
  }
  return is_complete;
}

static void run_rule(void *state) {
  NodeWork *work = state;
  Lowering *op = &work->op;
  op->builder->metadata = hlo_metadata_new(op->arena, op->node->op, op->node->name);
  const Sharding *sharding = node_sharding(op->translation, op->graph, op->node);
  op->builder->sharding = sharding && sharding->kind == SHARDING_MAXIMAL ? sharding : NULL;
  if (work->instead) {
    work->instead(op, work->state);
    return;
  }
  run_checked_rule(op, work->info);
  apply_promised_bounds(op->builder, op->graph, op->node,
                        (NodeResult){op->outputs, op->output_count});
  if (sharding) shard_outputs(op, sharding);
}

static void report_refusal(const Walk *walk, const Node *node) {
  Context *context = walk->translation->context;
  Builder *builder = walk->translation->builder;
  if (!builder->error) return;
  bool is_function = graph_find_function(walk->graph, node->op);
  Diagnostic *error = node_error(
      walk->graph, node, "cannot lower node %s (%s): %s", quoted(context, node->name),
      is_function ? "a call" : arena_copy_span(builder->arena, node->op).data, builder->error);
  if (builder->hint) report_hint(context, error, "%s", builder->hint);
  translation_hint_callers(walk->translation, error);
  builder->error = builder->hint = NULL;
}

bool walk_try(Walk *walk, NodeId id, void (*work)(Lowering *op, void *state), void *state) {
  Translation *translation = walk->translation;
  Lowering op = {translation->builder,
                 translation->arena,
                 NULL,
                 walk->graph,
                 graph_node(walk->graph, id),
                 .translation = translation,
                 .results = walk->results};
  if (builder_try(op.builder, run_rule, &(NodeWork){op, NULL, work, state})) return true;
  report_refusal(walk, op.node);
  return false;
}

bool walk_node(Walk *walk, NodeId id, DatumVec *inputs) {
  Translation *translation = walk->translation;
  const Node *node = graph_node(walk->graph, id);
  const OpInfo *info = translation_find_op(translation, node->op);
  if (!gather_inputs(walk, node, inputs) || !info->rule) {
    blockers_scan(translation, node);
    return false;
  }
  NodeWork work = {{translation->builder, translation->arena, info->rule, walk->graph, node,
                    info->signature, inputs->items, .input_count = inputs->count,
                    .translation = translation, .results = walk->results, .bounded = info->bounded},
                   info};
  if (!builder_try(translation->builder, run_rule, &work)) {
    report_refusal(walk, node);
    return false;
  }
  walk->results[id] = (NodeResult){work.op.outputs, work.op.output_count};
  return true;
}

bool walk_run(Walk *walk, Schedule schedule) {
  DatumVec inputs = {0};
  bool is_sound = true;
  for (size_t i = 0; i < schedule.count; i++)
    if (!walk->results[schedule.items[i]].outputs)
      is_sound &= walk_node(walk, schedule.items[i], &inputs);
  return is_sound;
}
