// Freezing: prune to the fetches, follow each variable to its users, and build a new graph from the
// rewritten nodes, the checkpoint's values and the functions that are still called.
#include "tf2xla/freeze/freeze.h"

#include "base/report/suggest.h"
#include "graph/ops/variables.h"
#include "graph/saved/restore.h"
#include "graph/traversal.h"
#include "proto/fields.h"
#include "tf2xla/freeze/branches.h"
#include "tf2xla/freeze/handles.h"
#include "tf2xla/freeze/references.h"
#include "tf2xla/freeze/values.h"

typedef struct {
  Handle handle;
  NodeId node; // The first of those that stand for it.
  bool is_in_config;
  size_t index; // Among the Config's variables, if it is.
} Variable;

typedef struct {
  Context *context;
  Arena *arena;
  Graph *graph;
  Model *model;
  FreezeOptions options;
  SavedValues values;
  Table kept_names; // Those that the Config gives map to their entries.
  Table variables;  // resource_identity to Variable.
} Freezer;

static TableEntry *find_kept_name(const Freezer *freezer, const Node *node) {
  TableEntry *found = table_get(&freezer->kept_names, node->name);
  Span shared_name = node_attr(freezer->graph, node, "shared_name").bytes;
  return found || !shared_name.size ? found : table_get(&freezer->kept_names, shared_name);
}

static bool keeps_all(const Freezer *freezer) {
  return span_is(span_of(freezer->options.keep), "all");
}

static void check_is_variable(const Freezer *freezer, Span name) {
  Suggestions near = {.typed = name};
  for (NodeId id = 0; id < graph_size(freezer->graph); id++) {
    const Node *node = graph_node(freezer->graph, id);
    if (node_variable_kind(node) == NOT_A_VARIABLE) continue;
    if (span_equal(node->name, name) ||
        span_equal(node_attr(freezer->graph, node, "shared_name").bytes, name))
      return;
    suggest_offer(&near, node->name);
  }
  Diagnostic *error = report_error(freezer->context, NOWHERE, "no variable is named %s",
                                   quoted(freezer->context, name));
  suggest_hint(freezer->context, error, &near);
}

static void keep_name(Freezer *freezer, Span name, const ConfigEntry *entry) {
  TableEntry *slot = table_entry(&freezer->kept_names, name);
  if (!slot->value)
    slot->value =
        arena_copy(freezer->arena, &(TableEntry){name, (void *)entry}, sizeof(TableEntry));
}

static void read_kept_names(Freezer *freezer) {
  const ConfigEntries *entries = &freezer->model->config->variables;
  for (size_t i = 0; i < entries->count; i++)
    keep_name(freezer, entries->items[i].id.node, &entries->items[i]);
  for (Span rest = span_of(keeps_all(freezer) ? "" : freezer->options.keep); rest.size;) {
    Span name = span_split(&rest, ',');
    check_is_variable(freezer, name);
    keep_name(freezer, name, NULL);
  }
}

static Variable *variable_of(Freezer *freezer, NodeId id) {
  const Node *node = graph_node(freezer->graph, id);
  if (node_variable_kind(node) == NOT_A_VARIABLE) return NULL;
  TableEntry *slot = table_entry(&freezer->variables, resource_identity(freezer->graph, node));
  DataType type = data_type_base((DataType)node_attr(freezer->graph, node, "dtype").integer);
  Handle handle = {type, !keeps_all(freezer), node_variable_kind(node) == VARIABLE_REFERENCE};
  if (!slot->value)
    slot->value = arena_copy(freezer->arena, &(Variable){handle, id}, sizeof(Variable));
  return slot->value;
}

static bool collect_variables(Freezer *freezer) {
  size_t count = graph_size(freezer->graph);
  for (NodeId id = 0; id < count; id++) {
    Variable *variable = variable_of(freezer, id);
    const TableEntry *kept =
        variable ? find_kept_name(freezer, graph_node(freezer->graph, id)) : NULL;
    if (!kept) continue;
    variable->handle.is_frozen = false;
    variable->is_in_config |= kept->value != NULL;
    if (kept->value)
      variable->index =
          (size_t)((ConfigEntry *)kept->value - freezer->model->config->variables.items);
  }
  bool *is_kept_reference = NEW_ARRAY(freezer->arena, bool, count);
  for (NodeId id = 0; id < count; id++) {
    Variable *variable = variable_of(freezer, id);
    if (!variable || variable->handle.is_frozen) continue;
    is_kept_reference[id] =
        node_variable_kind(graph_node(freezer->graph, id)) == VARIABLE_REFERENCE;
    variable->handle.is_reference = false;
  }
  return references_to_resources(freezer->graph, is_kept_reference);
}

static bool is_write(Span op) {
  return span_contains(op, SPAN("Assign")) || span_contains(op, SPAN("Scatter")) ||
         span_contains(op, SPAN("Apply")) || span_contains(op, SPAN("CountUpTo"));
}

// Whether there is a bool with a default value, as a training flag usually is.
static bool has_default_condition(const Graph *graph) {
  for (NodeId id = 0; id < graph_size(graph); id++)
    if (node_is(graph_node(graph, id), "PlaceholderWithDefault") &&
        node_attr(graph, graph_node(graph, id), "dtype").integer == DT_BOOL)
      return true;
  return false;
}

static void report_writer(const Freezer *freezer, const Variable *variable) {
  Context *context = freezer->context;
  const Node *writer = variable->handle.writer;
  const char *name = quoted(context, graph_node(freezer->graph, variable->node)->name);
  Diagnostic *error =
      node_error(freezer->graph, writer, "variable %s cannot be frozen: node %s (%.*s) %s", name,
                 quoted(context, writer->name), SPAN_ARGS(writer->op),
                 is_write(writer->op) ? "writes it" : "needs it as a variable");
  report_hint(context, error, "to make it a parameter and a result, pass --keep-variables %s",
              name);
  if (error && has_default_condition(freezer->graph))
    report_hint(context, error, "if only training does that, pin its flag: --constant NAME=false");
}

static void keep_variable(Freezer *freezer, const Variable *variable, Table *names,
                          Frozen *frozen) {
  const Node *node = graph_node(freezer->graph, variable->node);
  ConfigEntry entry = {
      ROLE_VARIABLE,
      {node->name, 0},
      config_claim_name(names, node->name),
      tensor_shape_read(freezer->arena, node_attr(freezer->graph, node, "shape").bytes),
      variable->handle.type,
      .readonly = !variable->handle.writer};
  SavedValue value;
  bool needs_value = freezer->options.wants_kept_values || !tensor_shape_is_defined(entry.shape);
  if (needs_value && saved_values_read(&freezer->values, node, &value)) {
    entry.shape = value.shape;
    vec_push(freezer->arena, &frozen->kept_values,
             (KeptValue){entry.name, entry.type, entry.shape, value.bytes,
                         variable->is_in_config ? variable->index
                                                : freezer->model->config->variables.count});
  }
  if (!variable->is_in_config) config_add(freezer->model->config, entry);
}

static void classify_variables(Freezer *freezer, Frozen *frozen) {
  Table names = {.arena = freezer->arena};
  for (TableEntry *each = NULL; (each = table_next(&freezer->variables, each));) {
    const Variable *variable = each->value;
    if (!variable->handle.is_frozen) keep_variable(freezer, variable, &names, frozen);
    else if (variable->handle.writer) report_writer(freezer, variable);
  }
}

// TensorFlow will not import a node that is to sit with one that is gone.
static void drop_lost_colocation(HandleTrace *trace, NodeId id) {
  const Graph *graph = trace->graph;
  AttrItems items =
      attr_items(attr_find(graph->arena, graph_node(graph, id)->wire, NodeDef_attr, SPAN("_class")),
                 ATTR_STRING);
  for (Attr item; attr_next_item(&items, &item);)
    if (span_consume(&item.bytes, SPAN("loc:@")) && graph_find(graph, item.bytes) == NO_NODE)
      draft_drop_attr(trace_draft(trace, id), "_class");
}

static Graph *build_graph(const Graph *old, NodeWires nodes) {
  Graph *graph = graph_new(old->arena, &(ProtoFile){0}, old->ops);
  graph->file = old->file;
  graph->producer = old->producer;
  for (size_t i = 0; i < nodes.count; i++) {
    if (graph_add_node(graph, nodes.items[i]) != NO_NODE) continue;
    report_error(old->context, location_of_file(old->file.source),
                 "freezing needs the name %s, which a node has",
                 quoted(old->context, wire_get_bytes(nodes.items[i], NodeDef_name)));
  }
  graph_resolve_inputs(graph);
  Functions called = called_functions(old, nodes.items, nodes.count);
  for (size_t i = 0; i < called.count; i++) graph_set_function(graph, called.items[i]->wire);
  for (size_t i = 0; i < old->other_fields.count; i++) {
    WireField library;
    if (!wire_find(old->other_fields.items[i], GraphDef_library, WIRE_BYTES, &library))
      vec_push(graph->arena, &graph->other_fields, old->other_fields.items[i]);
  }
  return graph;
}

// NULL after reporting.
static Graph *rewrite_graph(Freezer *freezer, Frozen *frozen) {
  Graph *graph = freezer->graph;
  ReportMark mark = report_mark(freezer->context);
  Table variants = {.arena = freezer->arena};
  HandleTrace trace = trace_new(graph, graph, &variants, 0);
  for (NodeId id = 0; id < graph_size(graph); id++)
    if (variable_of(freezer, id)) trace_bind(&trace, id, &variable_of(freezer, id)->handle);
  trace_follow(&trace);
  classify_variables(freezer, frozen);
  NodeWires nodes = {0};
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Variable *variable = variable_of(freezer, id);
    drop_lost_colocation(&trace, id);
    if (!variable || !variable->handle.is_frozen) trace_write_node(&trace, id, &nodes);
    else if (!variable->handle.writer)
      vec_push(freezer->arena, &nodes, saved_values_const(&freezer->values, graph_node(graph, id)));
  }
  return no_errors_since(freezer->context, mark) ? build_graph(graph, nodes) : NULL;
}

static bool set_config(Model *model, const MetaGraph *meta, FreezeOptions options) {
  Signature signature;
  if ((options.signature || !options.config) &&
      !meta_graph_find_signature(meta, options.signature, &signature))
    return false;
  Config *config =
      options.config ? options.config : signature_config(meta->graph, &signature, options);
  if (!config) return false;
  model_attach_config(model, config);
  return stage_pin_constants(model, options.pins) && model_set_config(model, config, options.batch);
}

static bool prune_to_live_nodes(Model *model, Pins pins) {
  if (!stage_prune(model)) return false;
  if (pins.count == 0) return true;
  fold_constant_branches(model);
  return stage_prune(model);
}

bool freeze(const MetaGraph *meta, FreezeOptions options, Frozen *frozen) {
  Graph *graph = meta->graph;
  ReportMark mark = report_mark(graph->context);
  Model *model = model_new(graph);
  *frozen = (Frozen){model};
  if (!set_config(model, meta, options)) return false;
  Freezer freezer = {graph->context,
                     graph->arena,
                     graph,
                     model,
                     options,
                     saved_values_new(meta, options.checkpoint),
                     .kept_names = {graph->arena},
                     .variables = {graph->arena}};
  read_kept_names(&freezer);
  if (!no_errors_since(graph->context, mark) || !prune_to_live_nodes(model, options.pins) ||
      !collect_variables(&freezer))
    return false;
  graph_begin_stage(graph, "freeze");
  model->graph = rewrite_graph(&freezer, frozen);
  return model->graph && graph_end_stage(model->graph, no_errors_since(graph->context, mark));
}
