// Freezing: prune to the fetches, drop the writes that cannot reach them, follow each variable to
// its users, and build a new graph from the rewritten nodes, the values that loading gives, and the
// functions that are still called.
#include "tf2xla/freeze/freeze.h"

#include "base/checked.h"
#include "base/limits.h"
#include "base/report/suggest.h"
#include "graph/ops/variables.h"
#include "proto/fields.h"
#include "tf2xla/freeze/handles.h"
#include "tf2xla/freeze/init_op.h"
#include "tf2xla/freeze/references.h"
#include "tf2xla/freeze/tables.h"

// A variable, or a table that leaves the graph.
typedef struct {
  Handle handle;
  Node node;         // The first of those that stand for it, as it was saved.
  bool is_unused;    // It is only passed around, so any constant will do in its place.
  ConfigEntry entry; // Of one that is kept.
} Variable;

typedef struct {
  Context *context;
  Arena *arena;
  Graph *graph;
  Model *model;
  FreezeOptions options;
  SavedValues values;
  InitOp init;
  const Effects *as_saved; // Of the pruned graph, with no branch decided.
  Effects *trimmed;        // NULL if there was nothing to gain from trimming it.
  // Each of these is keyed by resource_identity.
  Table kept;      // To its index in the Config, a size_t; or else to the Freezer.
  Table scalars;   // To the Span of a variable's value, which may decide a branch.
  Table tables;    // To FrozenTable.
  Table variables; // To Variable.
} Freezer;

// Which variables are kept.

static bool keeps_all(const Freezer *freezer) {
  return span_is(span_of(freezer->options.keep), "all");
}

static bool is_kept(const Freezer *freezer, Span identity) {
  return keeps_all(freezer) || table_get(&freezer->kept, identity);
}

// A node's name comes before a shared one.
static void keep_named(Freezer *freezer, Span name) {
  const Graph *graph = freezer->graph;
  NodeId named = graph_find(graph, name);
  if (named != NO_NODE && node_variable_kind(graph_node(graph, named))) {
    table_set(&freezer->kept, resource_identity(graph, graph_node(graph, named)), freezer);
    return;
  }
  Suggestions near = {.typed = name};
  bool is_found = false;
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    if (!node_variable_kind(node)) continue;
    suggest_offer(&near, node->name);
    if (!span_equal(node_attr(graph, node, "shared_name").bytes, name)) continue;
    table_set(&freezer->kept, resource_identity(graph, node), freezer);
    is_found = true;
  }
  if (is_found) return;
  Diagnostic *error = report_error(freezer->context, NOWHERE, "no variable is named %s",
                                   quoted(freezer->context, name));
  suggest_hint(freezer->context, error, &near);
}

static void find_kept(Freezer *freezer) {
  for (Span rest = span_of(keeps_all(freezer) ? "" : freezer->options.keep); rest.size;)
    keep_named(freezer, span_split(&rest, ','));
}

static void find_listed(Freezer *freezer) {
  const ConfigEntries *entries = &freezer->model->config->variables;
  const NodeId *ids = model_find_variables(freezer->model);
  for (size_t i = 0; i < entries->count; i++)
    if (ids[i] != NO_NODE)
      table_set(&freezer->kept,
                resource_identity(freezer->graph, graph_node(freezer->graph, ids[i])),
                arena_copy(freezer->arena, &i, sizeof i));
}

// Trimming.

// A graph that would freeze and lower as it is stays as it is, with its assertions and its flags.
static bool gains_from_trimming(const Freezer *freezer) {
  for (TableEntry *each = NULL; (each = table_next(&freezer->as_saved->resources, each));) {
    const Resource *resource = each->value;
    if (resource->is_table || resource->is_made_in_function ||
        (resource_is_written(resource) && !is_kept(freezer, resource->identity)))
      return true;
  }
  return freezer->options.pins.count || freezer->as_saved->has_blocker;
}

// A flag may be a variable that nothing writes.
static Span frozen_scalar(void *state, const Resource *variable) {
  Freezer *freezer = state;
  TableEntry *slot = table_entry(&freezer->scalars, variable->identity);
  if (slot->value) return *(const Span *)slot->value;
  const Resource *saved = table_get(&freezer->as_saved->resources, variable->identity);
  Span value = {0};
  if (saved && !resource_is_written(saved) && !is_kept(freezer, variable->identity) &&
      !init_op_may_write(&freezer->init, &variable->node))
    value = saved_values_peek_scalar(&freezer->values, &variable->node);
  slot->value = arena_copy(freezer->arena, &value, sizeof value);
  return value;
}

static Substitute freeze_lookup(void *state, Site site) {
  Freezer *freezer = state;
  const Resource *table = site_resource(site, 0);
  if (!table_holds_numbers(freezer->graph, &table->node) || resource_is_written(table) ||
      !span_starts_with(site_node(site)->op, SPAN("LookupTable")))
    return (Substitute){0};
  TableEntry *slot = table_entry(&freezer->tables, table->identity);
  if (!slot->value)
    slot->value = arena_copy(freezer->arena, &(FrozenTable){table->node}, sizeof(FrozenTable));
  return table_substitute(freezer->graph, slot->value, site_node(site));
}

static bool prune_to_live_nodes(Freezer *freezer) {
  Model *model = freezer->model;
  if (!stage_prune(model)) return false;
  find_listed(freezer);
  EdgeVec wanted = {0};
  for (Role role = ROLE_FEED; role <= ROLE_FETCH; role++)
    for (size_t i = 0; i < model->config->by_role[role].count; i++)
      vec_push(freezer->arena, &wanted,
               model_find_tensor(model, &model->config->by_role[role].items[i]));
  freezer->as_saved = find_effects(freezer->graph, wanted, (EffectsOptions){0});
  if (!gains_from_trimming(freezer)) return true;
  freezer->trimmed =
      find_effects(freezer->graph, wanted, (EffectsOptions){true, frozen_scalar, freezer});
  for (TableEntry *each = NULL; (each = table_next(&freezer->trimmed->resources, each));) {
    Resource *resource = each->value;
    resource->is_live = !resource->is_table && is_kept(freezer, each->key);
  }
  trim(freezer->graph, freezer->trimmed, (TrimOptions){wanted, freeze_lookup, freezer});
  return stage_prune(model);
}

// Variables.

static Variable *new_variable(Freezer *freezer, const Node *node, Span identity) {
  const Graph *graph = freezer->graph;
  const Resource *resource = freezer->trimmed ? find_resource(freezer->trimmed, node) : NULL;
  bool is_unused = resource && (!resource->is_live || table_get(&freezer->tables, identity));
  if (node_is_table(node) && !is_unused) return NULL;
  bool is_state = freezer->options.keeps_state && resource && resource_is_written(resource);
  Handle handle = {is_unused ? unused_resource_type(graph, node)
                             : data_type_base((DataType)node_attr(graph, node, "dtype").integer),
                   is_unused || !(is_state || is_kept(freezer, identity)),
                   resource ? resource->is_reference
                            : node_variable_kind(node) == VARIABLE_REFERENCE};
  return arena_copy(freezer->arena, &(Variable){handle, *node, is_unused}, sizeof(Variable));
}

static Variable *variable_of(Freezer *freezer, NodeId id) {
  const Node *node = graph_node(freezer->graph, id);
  if (!node_variable_kind(node) && !node_is_table(node)) return NULL;
  Span identity = resource_identity(freezer->graph, node);
  Variable *variable = table_get(&freezer->variables, identity);
  if (!variable && (variable = new_variable(freezer, node, identity)))
    table_set(&freezer->variables, identity, variable);
  return variable;
}

static bool convert_kept_references(Freezer *freezer) {
  size_t count = graph_size(freezer->graph);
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
  const char *name = quoted(context, variable->node.name);
  Diagnostic *error =
      node_error(freezer->graph, writer, "variable %s cannot be frozen: node %s (%.*s) %s", name,
                 quoted(context, writer->name), SPAN_ARGS(writer->op),
                 is_write(writer->op) ? "writes it" : "needs it as a variable");
  report_hint(context, error,
              "to make it a parameter and a result, pass --keep-state, or --keep-variables %s",
              name);
  if (error && has_default_condition(freezer->graph))
    report_hint(context, error, "if only training does that, pin its flag: --constant NAME=false");
}

// NULL unless the Config lists it.
static const size_t *index_in_config(const Freezer *freezer, Span identity) {
  const void *kept = table_get(&freezer->kept, identity);
  return kept == freezer ? NULL : kept;
}

// The oldest graphs write an unknown shape as a scalar one.
static TensorShape declared_shape(const Freezer *freezer, const Variable *variable) {
  const Node *node = &variable->node;
  TensorShape shape =
      tensor_shape_read(freezer->arena, node_attr(freezer->graph, node, "shape").bytes);
  if (node_variable_kind(node) == VARIABLE_REFERENCE && !shape.rank && !shape.unknown_rank)
    saved_values_peek_shape(&freezer->values, node, &shape);
  return shape;
}

static bool needs_value(const Freezer *freezer, const Variable *variable, Span identity) {
  if (variable->handle.is_frozen) return !variable->is_unused && !variable->handle.writer;
  return freezer->options.wants_kept_values ||
         (!index_in_config(freezer, identity) &&
          !tensor_shape_is_defined(declared_shape(freezer, variable)));
}

void hint_at_keeping_weights(Context *context) {
  report_hint(context, context->last_diagnostic,
              "to leave a checkpoint's weights out, pass --keep-variables all --variables-out DIR");
}

static bool check_weights_fit(const Freezer *freezer) {
  int64_t total = 0, bytes;
  for (TableEntry *each = NULL; (each = table_next(&freezer->variables, each));) {
    const Variable *variable = each->value;
    if (!variable->handle.is_frozen || variable->is_unused) continue;
    TensorShape shape = declared_shape(freezer, variable);
    if (checked_product(shape.dims, shape.rank, &bytes) &&
        checked_multiply(bytes, (int64_t)data_type_size(variable->handle.type), &bytes) &&
        checked_add(total, bytes, &bytes))
      total = bytes;
  }
  if (total <= LIMIT_MESSAGE_BYTES) return true;
  report_error(freezer->context, NOWHERE,
               "the weights take %zu bytes, past the limit of 2 GiB for a graph or a module",
               (size_t)total);
  hint_at_keeping_weights(freezer->context);
  return false;
}

static bool run_init_op(Freezer *freezer) {
  Nodes resources = {0};
  for (TableEntry *each = NULL; (each = table_next(&freezer->variables, each));)
    if (needs_value(freezer, each->value, each->key))
      vec_push(freezer->arena, &resources, ((const Variable *)each->value)->node);
  for (TableEntry *each = NULL; (each = table_next(&freezer->tables, each));)
    vec_push(freezer->arena, &resources, ((const FrozenTable *)each->value)->node);
  if (!init_op_run(&freezer->init, &freezer->values, resources)) return false;
  for (TableEntry *each = NULL; (each = table_next(&freezer->tables, each));) {
    const DenseTensor *entries = table_get(&freezer->values.computed, each->key);
    table_add_functions(freezer->graph, each->value, entries[0], entries[1]);
  }
  return true;
}

// tfcompile finds a variable by its shared name, so that is what its entry gives, unless another
// has it too. The nodes then take the name from the entry.
static Span claim_shared_name(const Freezer *freezer, const Node *node, Table *taken) {
  Span name = node_shared_name(freezer->graph, node);
  if (!name.size || table_get(taken, name)) name = node->name;
  for (size_t number = table_count(taken); table_get(taken, name); number++)
    name = arena_format(freezer->arena, "%.*s_%zu", SPAN_ARGS(node->name), number);
  table_set(taken, name, taken);
  return name;
}

typedef struct {
  Table in_code, shared;
} TakenNames;

static void keep_variable(Freezer *freezer, Variable *variable, Span identity, TakenNames *taken,
                          Frozen *frozen) {
  Config *config = freezer->model->config;
  const size_t *index = index_in_config(freezer, identity);
  Span name = config_claim_name(&taken->in_code, variable->node.name);
  ConfigEntry *entry = &variable->entry;
  *entry = index ? config->variables.items[*index]
                 : (ConfigEntry){ROLE_VARIABLE,
                                 {claim_shared_name(freezer, &variable->node, &taken->shared)},
                                 name,
                                 declared_shape(freezer, variable),
                                 variable->handle.type,
                                 .readonly = !variable->handle.writer};
  DenseTensor value;
  if (needs_value(freezer, variable, identity) &&
      saved_values_read(&freezer->values, &variable->node, &value)) {
    entry->shape = value.shape;
    vec_push(freezer->arena, &frozen->kept_values,
             (KeptValue){name, value.type, value.shape, value.bytes,
                         index ? *index : config->variables.count});
  }
  if (!index) config_add(config, *entry);
}

static void classify_variables(Freezer *freezer, Frozen *frozen) {
  TakenNames taken = {{freezer->arena}, {freezer->arena}};
  const ConfigEntries *listed = &freezer->model->config->variables;
  for (size_t i = 0; i < listed->count; i++)
    table_set(&taken.shared, listed->items[i].id.node, &taken);
  for (TableEntry *each = NULL; (each = table_next(&freezer->variables, each));) {
    Variable *variable = each->value;
    if (!variable->handle.is_frozen) keep_variable(freezer, variable, each->key, &taken, frozen);
    else if (variable->handle.writer) report_writer(freezer, variable);
  }
}

// The new graph.

static void match_entry(HandleTrace *trace, NodeId id, const Variable *variable) {
  const Node *node = graph_node(trace->graph, id);
  const ConfigEntry *entry = &variable->entry;
  if (!span_equal(node_attr(trace->graph, node, "shared_name").bytes, entry->id.node))
    draft_set_bytes(trace_draft(trace, id), "shared_name", ATTR_STRING, entry->id.node);
  Span declared = node_attr(trace->graph, node, "shape").bytes;
  if (node_variable_kind(&variable->node) != VARIABLE_REFERENCE || declared.size) return;
  Buffer shape = {.arena = trace->graph->arena};
  tensor_shape_write(&shape, ATTR_SHAPE, entry->shape);
  draft_set_attr(trace_draft(trace, id), "shape", buffer_span(&shape));
}

static Graph *build_graph(const Graph *old, NodeWires nodes) {
  Graph *graph = graph_new(old->arena, &(ProtoFile){0}, old->ops);
  graph->file = old->file;
  graph->producer = old->producer;
  NodeId clash = graph_fill(graph, nodes.items, nodes.count);
  if (clash != NO_NODE)
    report_error(old->context, location_of_file(old->file.source),
                 "freezing needs the name %s, which a node has",
                 quoted(old->context, graph_node(graph, clash)->name));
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
  if (!run_init_op(freezer)) return NULL;
  classify_variables(freezer, frozen);
  NodeWires nodes = {0};
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Variable *variable = variable_of(freezer, id);
    const Node *node = graph_node(graph, id);
    if (variable && !variable->handle.is_frozen) match_entry(&trace, id, variable);
    if (!variable || !variable->handle.is_frozen) trace_write_node(&trace, id, &nodes);
    else if (variable->is_unused)
      vec_push(freezer->arena, &nodes, unused_resource_const(graph, node));
    else if (!variable->handle.writer)
      vec_push(freezer->arena, &nodes, saved_values_const(&freezer->values, node));
  }
  return no_errors_since(freezer->context, mark) ? build_graph(graph, nodes) : NULL;
}

static bool set_config(Model *model, const MetaGraph *meta, FreezeOptions options) {
  Signature signature;
  if ((options.signature || !options.config) && !chosen_signature(meta, options, &signature))
    return false;
  Config *config =
      options.config ? options.config : signature_config(meta->graph, &signature, options);
  if (!config) return false;
  model_attach_config(model, config);
  return stage_pin_constants(model, options.pins) && model_set_config(model, config, options.batch);
}

bool freeze(const MetaGraph *meta, FreezeOptions options, Frozen *frozen) {
  Graph *graph = meta->graph;
  ReportMark mark = report_mark(graph->context);
  Model *model = model_new(graph);
  *frozen = (Frozen){model};
  Arena *arena = graph->arena;
  Freezer freezer = {graph->context,
                     arena,
                     graph,
                     model,
                     options,
                     saved_values_new(meta, options.checkpoint),
                     init_op_new(meta),
                     .kept = {arena},
                     .scalars = {arena},
                     .tables = {arena},
                     .variables = {arena}};
  if (!set_config(model, meta, options)) return false;
  find_kept(&freezer);
  if (!no_errors_since(graph->context, mark) || !prune_to_live_nodes(&freezer) ||
      !convert_kept_references(&freezer) ||
      (options.limits_weights && !check_weights_fit(&freezer)))
    return false;
  graph_begin_stage(graph, "freeze");
  model->graph = rewrite_graph(&freezer, frozen);
  return model->graph && graph_end_stage(model->graph, no_errors_since(graph->context, mark));
}
