// What the nodes of one lowering share: its callers, its warnings and its budget.
#include "tf2xla/rule/translation.h"

#include "base/limits.h"

enum { MOST_CALLERS_SHOWN = 4 };

Translation *translation_new(const Model *model) {
  Arena *arena = model->arena;
  Translation *translation = NEW(arena, Translation);
  *translation = (Translation){
      .context = model->context,
      .arena = arena,
      .model = model,
      .builder = builder_new(arena, SPAN("model")),
      .ops = {arena},
      .variables = {arena},
      .instances = {arena},
      .blockers = {arena},
      .scanned = {arena},
      .cores = {arena},
      .warned = {arena},
      .node_budget = LIMIT_RELOWERED_NODES,
  };
  return translation;
}

void translation_hint_callers(const Translation *translation, Diagnostic *diagnostic) {
  Context *context = translation->context;
  size_t shown = 0;
  for (const Caller *caller = translation->caller; caller; caller = caller->outer)
    if (++shown < MOST_CALLERS_SHOWN || !caller->outer)
      report_hint(context, diagnostic, "in function %s, called by node %s",
                  quoted(context, caller->function), quoted(context, caller->op->node->name));
}

void warn_of_assumption(Lowering *op, const char *assumption, const char *hint) {
  const Span *name = &op->node->name;
  TableEntry *entry =
      table_entry(&op->translation->warned, (Span){(const char *)name, sizeof *name});
  if (entry->value) return;
  entry->value = entry;
  Context *context = op->graph->context;
  Diagnostic *warning =
      report_warning(context, graph_locate(op->graph, name->data), "node %s is lowered as if %s",
                     quoted(context, *name), assumption);
  report_hint(context, warning, "%s", hint);
  translation_hint_callers(op->translation, warning);
}

void spend_node_budget(Lowering *op, bool *was_lowered, size_t nodes, const char *what) {
  Translation *translation = op->translation;
  if (translation->node_budget < 0) builder_abandon(op->builder);
  if (*was_lowered) translation->node_budget -= (int64_t)nodes;
  *was_lowered = true;
  require(op, translation->node_budget >= 0, "its %s expand to more than %d nodes", what,
          LIMIT_RELOWERED_NODES);
}
