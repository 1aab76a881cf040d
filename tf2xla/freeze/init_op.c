// The init op is trimmed to what reaches the wanted resources, so that the rest need not lower.
// Each resource then becomes a local one that starts with its restored value, and is read last.
#include "tf2xla/freeze/init_op.h"

#include "graph/ops/variables.h"
#include "proto/fields.h"
#include "tf2xla/freeze/references.h"
#include "tf2xla/freeze/tables.h"
#include "tf2xla/freeze/trim.h"

enum { MOST_NAMES_SHOWN = 4 };

typedef struct {
  InitOp *init;
  SavedValues *values;
  Graph *graph;
  Arena *arena;
  Effects *effects;
  Table locals; // resource_identity to Local.
} Loader;

// The resource that stands for a saved one.
typedef struct {
  Span handle;
  Span restore; // A control input; empty if it starts out unset.
} Local;

static Span path_const(Arena *arena, Span name, const char *path) {
  Buffer tensor = {.arena = arena};
  buffer_append(&tensor, dense_tensor_wire(arena, (DenseTensor){DT_STRING}));
  wire_put_bytes(&tensor, TensorProto_string_val, span_of(path));
  return draft_wire(draft_constant(arena, name, buffer_span(&tensor)));
}

// A Const that is written by hand may leave its type to its value.
static Span with_dtype(const Graph *graph, const Node *node) {
  if (!node_is(node, "Const") || node_attr(graph, node, "dtype").kind != ATTR_NONE)
    return node->wire;
  NodeDraft *draft = draft_of(graph->arena, node);
  Span tensor = node_attr(graph, node, "value").bytes;
  draft_set_number(draft, "dtype", ATTR_TYPE, (int64_t)wire_get_varint(tensor, TensorProto_dtype));
  return draft_wire(draft);
}

InitOp init_op_new(const MetaGraph *meta) {
  const Graph *whole = meta->graph;
  Arena *arena = whole->arena;
  InitOp init = {graph_new_child(arena, whole), meta_graph_init_ops(meta), meta_graph_assets(meta)};
  NodeIds needed = graph_needed(arena, whole, init.roots);
  Span *nodes = NEW_ARRAY(arena, Span, needed.count);
  for (size_t i = 0; i < needed.count; i++) {
    const Node *node = graph_node(whole, needed.items[i]);
    const char *path = table_get(&init.assets, node->name);
    nodes[i] = path ? path_const(arena, node->name, path) : with_dtype(whole, node);
  }
  graph_fill(init.graph, nodes, needed.count);
  for (size_t i = 0; i < init.roots.count; i++)
    init.roots.items[i].node =
        graph_find(init.graph, graph_node(whole, init.roots.items[i].node)->name);
  init.effects = find_effects(init.graph, init.roots, (EffectsOptions){0});
  return init;
}

bool init_op_may_write(const InitOp *init, const Node *resource) {
  const Resource *found = find_resource(init->effects, resource);
  return found && resource_is_written(found);
}

// TensorFlow 2 keeps an asset's path in a variable, which the init op sets once.
static Span stored_path(void *state, const Resource *variable) {
  const Loader *loader = state;
  const Resource *first = table_get(&loader->init->effects->resources, variable->identity);
  if (!first || first->escapes || first->writes.count != 1 ||
      node_attr(loader->graph, &first->node, "dtype").integer != DT_STRING ||
      saved_values_restored(loader->values, &first->node))
    return (Span){0};
  const Fact *path = site_input(first->writes.items[0], 1);
  return path && node_is(site_node(first->writes.items[0]), "AssignVariableOp") ? path->constant
                                                                                : (Span){0};
}

static Substitute read_text_file(void *state, Site site) {
  const Loader *loader = state;
  if (!span_starts_with(site_node(site)->op, SPAN("InitializeTableFromTextFile")) ||
      !table_holds_numbers(loader->graph, &site_resource(site, 0)->node))
    return (Substitute){0};
  return (Substitute){table_text_function(loader->graph, site, &loader->init->assets), 1};
}

// Adds a node for the root that waits for all the others, and trims the graph to it.
static Span trim_to(Loader *loader, Nodes wanted) {
  Graph *graph = loader->graph;
  NodeDraft *done = draft_new(loader->arena, SPAN("(init op)"), "NoOp");
  for (size_t i = 0; i < loader->init->roots.count; i++) {
    Span root = graph_node(graph, loader->init->roots.items[i].node)->name;
    draft_add_input(done, arena_format(loader->arena, "^%.*s", SPAN_ARGS(root)));
  }
  while (graph_find(graph, done->name) != NO_NODE)
    done->name = arena_format(loader->arena, "(%s)", done->name.data);
  EdgeVec roots = {0};
  vec_push(loader->arena, &roots, (Edge){graph_add_node(graph, draft_wire(done)), CONTROL_PORT});
  loader->effects = find_effects(graph, roots, (EffectsOptions){true, stored_path, loader});
  for (size_t i = 0; i < wanted.count; i++) {
    Resource *resource = find_resource(loader->effects, &wanted.items[i]);
    if (resource) resource->is_live = true;
  }
  trim(graph, loader->effects, (TrimOptions){roots, read_text_file, loader});
  return arena_format(loader->arena, "^%s", done->name.data);
}

// Messages show the name, so the first for a resource has no number.
static NodeDraft *new_node(Loader *loader, const Node *resource, const char *op) {
  Span name = arena_format(loader->arena, "%.*s (loading)", SPAN_ARGS(resource->name));
  for (size_t number = graph_size(loader->graph); graph_find(loader->graph, name) != NO_NODE;
       number++)
    name = arena_format(loader->arena, "%.*s (%zu)", SPAN_ARGS(resource->name), number);
  return draft_new(loader->arena, name, op);
}

static Span add_node(Loader *loader, const NodeDraft *draft) {
  graph_add_node(loader->graph, draft_wire(draft));
  return draft->name;
}

static Span add_constant(Loader *loader, const Node *resource, Span tensor) {
  return add_node(loader,
                  draft_constant(loader->arena, new_node(loader, resource, "")->name, tensor));
}

// Adds a write that takes constants, after any that came before.
static void add_write(Loader *loader, const Node *resource, Local *local, const char *op,
                      const char *const *type_attrs, const Span *tensors, size_t count) {
  Span inputs[2];
  for (size_t i = 0; i < count; i++) inputs[i] = add_constant(loader, resource, tensors[i]);
  NodeDraft *write = new_node(loader, resource, op);
  draft_add_input(write, local->handle);
  for (size_t i = 0; i < count; i++) {
    draft_add_input(write, inputs[i]);
    draft_set_number(write, type_attrs[i], ATTR_TYPE,
                     (int64_t)wire_get_varint(tensors[i], TensorProto_dtype));
  }
  if (local->restore.size) draft_add_input(write, local->restore);
  local->restore = arena_format(loader->arena, "^%s", add_node(loader, write).data);
}

static void start_variable(Loader *loader, const Node *variable, Local *local) {
  NodeDraft *handle = new_node(loader, variable, "VarHandleOp");
  draft_set_number(handle, "dtype", ATTR_TYPE,
                   data_type_base((DataType)node_attr(loader->graph, variable, "dtype").integer));
  draft_set_bytes(handle, "shared_name", ATTR_STRING, ANONYMOUS_NAME);
  local->handle = add_node(loader, handle);
  TensorShape shape;
  if (!saved_values_restored(loader->values, variable) &&
      !saved_values_peek_shape(loader->values, variable, &shape))
    return;
  Span constant = saved_values_const(loader->values, variable);
  Span tensor = attr_find(loader->arena, constant, NodeDef_attr, SPAN("value")).bytes;
  if (tensor.data)
    add_write(loader, variable, local, "AssignVariableOp", (const char *[]){"dtype"}, &tensor, 1);
}

// A dense table saves its keys and values as columns, with its free slots among them.
static bool read_entries(Loader *loader, const Node *table, const Restored *restored,
                         DenseTensor *entries) {
  if (!restored->parts[0] || !restored->parts[1]) {
    node_error(loader->graph, table, "table %s is given computed entries by the restore op",
               quoted(loader->graph->context, table->name));
    return false;
  }
  for (size_t i = 0; i < 2; i++)
    if (!saved_values_read_source(loader->values, table, *restored->parts[i], &entries[i]))
      return false;
  for (size_t i = 0; i < 2; i++) {
    TensorShape *shape = &entries[i].shape;
    bool is_scalar = i == 0 || !table_value_shape(loader->graph, table).rank;
    if (is_scalar && shape->rank == 2 && shape->dims[1] == 1) shape->rank = 1;
  }
  return true;
}

static void start_table(Loader *loader, const Node *table, Local *local) {
  static const char *const types[] = {"Tin", "Tout"};
  Arena *arena = loader->arena;
  bool is_mutable = span_contains(table->op, SPAN("Mutable"));
  DenseTensor entries[2] = {{(DataType)node_attr(loader->graph, table, "key_dtype").integer},
                            {(DataType)node_attr(loader->graph, table, "value_dtype").integer}};
  NodeDraft *handle =
      new_node(loader, table, is_mutable ? "MutableHashTableOfTensorsV2" : "HashTableV2");
  draft_set_number(handle, "key_dtype", ATTR_TYPE, entries[0].type);
  draft_set_number(handle, "value_dtype", ATTR_TYPE, entries[1].type);
  TensorShape value_shape = table_value_shape(loader->graph, table);
  draft_set_bytes(handle, "value_shape", ATTR_SHAPE,
                  node_attr(loader->graph, table, "value_shape").bytes);
  local->handle = add_node(loader, handle);
  int64_t *no_rows = NEW_ARRAY(arena, int64_t, value_shape.rank + 1);
  for (size_t i = 0; i < value_shape.rank; i++) no_rows[i + 1] = value_shape.dims[i];
  entries[0].shape = (TensorShape){no_rows, 1};
  entries[1].shape = (TensorShape){no_rows, value_shape.rank + 1};
  const Restored *restored = saved_values_restored(loader->values, table);
  if (restored ? !read_entries(loader, table, restored, entries) : !is_mutable) return;
  Span tensors[] = {dense_tensor_wire(arena, entries[0]), dense_tensor_wire(arena, entries[1])};
  add_write(loader, table, local, "LookupTableImportV2", types, tensors, 2);
  for (size_t i = 0; restored && i < COUNT_OF(restored->markers) && restored->markers[i].data; i++)
    add_write(loader, table, local, "LookupTableRemoveV2", types, &restored->markers[i], 1);
}

// `resource` must not lie in the graph, whose nodes move.
static const Local *local_for(Loader *loader, const Node *resource) {
  TableEntry *slot = table_entry(&loader->locals, resource_identity(loader->graph, resource));
  if (slot->value) return slot->value;
  slot->value = NEW(loader->arena, Local);
  (node_is_table(resource) ? start_table : start_variable)(loader, resource, slot->value);
  return slot->value;
}

static NodeDraft *use_local(NodeDraft *user, const Local *local) {
  draft_insert_input(user, 0, local->handle);
  if (local->restore.size) draft_add_input(user, local->restore);
  return user;
}

static void replace_resource(Loader *loader, NodeId id, const Node *node) {
  const Resource *resource = find_resource(loader->effects, node);
  if (!resource) return;
  if (!resource->is_live) {
    graph_replace_node(loader->graph, id, unused_resource_const(loader->graph, node));
    return;
  }
  NodeDraft *alias = draft_new(loader->arena, node->name, "Identity");
  for (size_t i = 0; i < node->input_count; i++)
    if (span_starts_with(node_input_text(node, i), SPAN("^")))
      draft_add_input(alias, node_input_text(node, i));
  draft_set_number(alias, "T", ATTR_TYPE, DT_RESOURCE);
  graph_replace_node(loader->graph, id, draft_wire(use_local(alias, local_for(loader, node))));
}

static bool make_resources_local(Loader *loader) {
  Graph *graph = loader->graph;
  size_t count = graph_size(graph);
  const Node *originals = arena_copy(loader->arena, graph->nodes.items, count * sizeof(Node));
  bool *is_reference = NEW_ARRAY(loader->arena, bool, count);
  for (NodeId id = 0; id < count; id++) {
    const Resource *resource = find_resource(loader->effects, &originals[id]);
    is_reference[id] =
        resource && resource->is_live && node_variable_kind(&originals[id]) == VARIABLE_REFERENCE;
    if (node_is_placeholder(&originals[id]))
      node_error(graph, &originals[id],
                 "the init op needs placeholder %s, which loading does not feed",
                 quoted(graph->context, originals[id].name));
  }
  if (!references_to_resources(graph, is_reference)) return false;
  for (NodeId id = 0; id < count; id++) replace_resource(loader, id, &originals[id]);
  return true;
}

static void fetch_contents(Loader *loader, const Node *resource, Span done, Config *config) {
  static const char *const of_table[][2] = {{"key_dtype", "Tkeys"}, {"value_dtype", "Tvalues"}};
  static const char *const of_variable[][2] = {{"dtype", "dtype"}};
  bool is_table = node_is_table(resource);
  const Local *local = local_for(loader, resource);
  NodeDraft *read = new_node(loader, resource, is_table ? "LookupTableExportV2" : "ReadVariableOp");
  draft_add_input(read, done);
  for (int64_t port = 0; port <= is_table; port++) {
    const char *const *attrs = is_table ? of_table[port] : of_variable[port];
    DataType type = data_type_base((DataType)node_attr(loader->graph, resource, attrs[0]).integer);
    draft_set_number(read, attrs[1], ATTR_TYPE, type);
    config_add(config,
               (ConfigEntry){ROLE_FETCH, {read->name, port}, .shape = UNKNOWN_SHAPE, .type = type});
  }
  add_node(loader, use_local(read, local));
}

static void report_failure(const Graph *graph, Nodes wanted) {
  Context *context = graph->context;
  Buffer names = {.arena = graph->arena};
  bool has_variable = false;
  for (size_t i = 0; i < wanted.count; i++) {
    bool is_table = node_is_table(&wanted.items[i]);
    has_variable |= !is_table;
    if (i < MOST_NAMES_SHOWN)
      buffer_format(&names, "%s%s %s", i ? ", " : "", is_table ? "table" : "variable",
                    quoted(context, wanted.items[i].name));
  }
  if (wanted.count > MOST_NAMES_SHOWN)
    buffer_format(&names, " and %zu more", wanted.count - MOST_NAMES_SHOWN);
  Diagnostic *error =
      node_error(graph, &wanted.items[0], "cannot compute what loading the model leaves in %s",
                 buffer_text(&names));
  if (has_variable)
    report_hint(context, error, "to make a variable a parameter, pass --keep-variables NAME");
}

static const DenseTensor *compute(Loader *loader, Nodes wanted) {
  Context *context = loader->graph->context;
  ReportMark mark = report_mark(context);
  Span done = trim_to(loader, wanted);
  if (!no_errors_since(context, mark) || !make_resources_local(loader)) return NULL;
  Config *config = config_new(loader->arena);
  for (size_t i = 0; i < wanted.count; i++) fetch_contents(loader, &wanted.items[i], done, config);
  return no_errors_since(context, mark) ? evaluate_fetches(loader->graph, config) : NULL;
}

bool init_op_run(InitOp *init, SavedValues *values, Nodes resources) {
  Arena *arena = init->graph->arena;
  Nodes wanted = {0};
  for (size_t i = 0; i < resources.count; i++)
    if (node_is_table(&resources.items[i]) || init_op_may_write(init, &resources.items[i]))
      vec_push(arena, &wanted, resources.items[i]);
  if (!wanted.count) return true;
  const DenseTensor *next =
      compute(&(Loader){init, values, init->graph, arena, .locals = {arena}}, wanted);
  if (!next) report_failure(init->graph, wanted);
  for (size_t i = 0; next && i < wanted.count; i++) {
    table_set(&values->computed, resource_identity(init->graph, &wanted.items[i]), (void *)next);
    next += node_is_table(&wanted.items[i]) ? 2 : 1;
  }
  return next != NULL;
}
