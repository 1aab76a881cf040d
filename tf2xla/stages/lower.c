// The entry computation: the Config's feeds and variables go in, and its fetches come out.
#include "tf2xla/stages/lower.h"

#include "graph/ops/signature.h"
#include "graph/ops/variables.h"
#include "hlo/ir/metadata.h"
#include "tf2xla/flow/flow.h"
#include "tf2xla/ops/catalog.h"
#include "tf2xla/ops/function.h"
#include "tf2xla/rule/sharding.h"
#include "tf2xla/rule/sizes.h"
#include "tf2xla/rule/store.h"
#include "tf2xla/walk/blockers.h"

typedef struct {
  Translation *translation;
  const Config *config;
  Walk walk;
  const ConfigEntry *entry; // The one being worked on.
  Vec(Store *) variables;
  const NodeId *variable_nodes;
  ValueVec parameters;
  DatumVec fetched;
  HloModule *module;
  bool has_failed; // Perhaps for a fault that was reported before lowering began.
} Entry;

// Makes a feed's or a variable's parameter. `node` may be NULL.
static Value add_parameter(Entry *entry, const Node *node, DataType type) {
  Translation *translation = entry->translation;
  Builder *builder = translation->builder;
  const ConfigEntry *config = entry->entry;
  if (!element_type_of(type))
    builder_fail(builder, "its type is %s, which HLO cannot hold", data_type_name(type));
  if (!tensor_shape_is_defined(config->shape))
    builder_fail(builder, "its shape is not fully defined");
  Span name = user_tensor_id(config->id).node;
  Span op = config->role == ROLE_FEED ? SPAN("Placeholder") : SPAN("VarHandleOp");
  builder->metadata = hlo_metadata_new(builder->arena, op, name);
  Ints dims = {config->shape.dims, config->shape.rank};
  Value value = parameter(builder, array_shape(builder, element_type_of(type), dims),
                          config_describe(entry->config, config));
  instruction_of(value)->name = config->name.size ? config->name : name;
  const Sharding *sharding = node ? node_sharding(translation, entry->walk.graph, node) : NULL;
  if (sharding) set_sharding(value, sharding);
  vec_push(builder->arena, &entry->parameters, value);
  return value;
}

static void add_feed(void *state) {
  Entry *entry = state;
  const Graph *graph = entry->walk.graph;
  TensorShape shape = entry->entry->shape;
  // Validation has said that a size is missing, and lowering goes on only to find other faults.
  if (graph->context->error_count && !tensor_shape_is_defined(shape) &&
      (!shape.unknown_rank || entry->entry->shape_from_graph))
    builder_abandon(entry->translation->builder);
  NodeId id = model_find_tensor(entry->translation->model, entry->entry).node;
  const Node *placeholder = graph_node(graph, id);
  Value value = add_parameter(entry, placeholder, node_output(graph, placeholder, 0).type);
  walk_bind(&entry->walk, id, (Datum){value});
  apply_promised_bounds(entry->translation->builder, graph, placeholder, entry->walk.results[id]);
  // A control edge may still lead to the placeholder that the feed replaced.
  NodeId original = graph_find(graph, user_tensor_id(entry->entry->id).node);
  const Node *replaced = original == NO_NODE ? NULL : graph_node(graph, original);
  if (replaced && (node_is_placeholder(replaced) || node_is(replaced, "_Arg")))
    entry->walk.results[original] = entry->walk.results[id];
}

static void add_variable(void *state) {
  Entry *entry = state;
  const ConfigEntry *config = entry->entry;
  const Graph *graph = entry->walk.graph;
  NodeId id = entry->variable_nodes[entry->variables.count];
  const Node *node = id == NO_NODE ? NULL : graph_node(graph, id);
  Store *store = NEW(graph->arena, Store);
  *store = (Store){.name = config->id.node, .flags = config->readonly ? STORE_READ_ONLY : 0};
  vec_push(graph->arena, &entry->variables, store);
  Span identity = resource_identity(graph, node ? node : &(Node){.name = config->id.node});
  TableEntry *slot = table_entry(&entry->translation->variables, identity);
  if (slot->value)
    builder_fail(entry->translation->builder, "the Config lists the same variable twice");
  slot->value = store;
  if (!config->type) builder_fail(entry->translation->builder, "it has no type");
  store->contents = add_parameter(entry, node, config->type);
  store->type = type_of(store->contents);
}

static void add_parameters(Entry *entry, const ConfigEntries *entries, void (*add_one)(void *)) {
  Builder *builder = entry->translation->builder;
  for (size_t i = 0; i < entries->count; i++) {
    entry->entry = &entries->items[i];
    if (builder_try(builder, add_one, entry)) continue;
    entry->has_failed = true;
    if (!builder->error) continue;
    report_error(entry->config->context, config_locate(entry->config, entry->entry, PART_NODE),
                 "%s cannot be a parameter: %s", config_describe(entry->config, entry->entry),
                 builder->error);
  }
}

static Schedule lower_nodes(const Model *model, Entry *entry) {
  const ConfigEntries *fetches = &model->config->fetches;
  NodeId *roots = NEW_ARRAY(model->arena, NodeId, fetches->count);
  Edge *results = NEW_ARRAY(model->arena, Edge, fetches->count);
  for (size_t i = 0; i < fetches->count; i++) {
    results[i] = model_find_tensor(model, &fetches->items[i]);
    roots[i] = results[i].node;
  }
  Schedule schedule = schedule_nodes(model->arena, model->graph, roots, fetches->count);
  const FlowPlan *plan = flow_plan(model->graph, schedule, results, fetches->count);
  entry->has_failed |= !(plan ? flow_run(&entry->walk, plan) : walk_run(&entry->walk, schedule));
  return schedule;
}

static void check_fetch(const Config *config, const ConfigEntry *fetch, Datum datum) {
  Value value = datum.tensor;
  if (fetch->type && element_type_of(fetch->type) != type_of(value))
    report_error(config->context, config_locate(config, fetch, PART_TYPE),
                 "%s is given as %s, but it is %s", config_describe(config, fetch),
                 data_type_name(fetch->type), datum_text(datum));
  if (!tensor_shapes_agree(fetch->shape, known_shape(datum_bounded(datum))))
    report_error(config->context, config_locate(config, fetch, PART_SHAPE),
                 "%s is given the shape %s, but it is %s", config_describe(config, fetch),
                 tensor_shape_text(config->arena, fetch->shape), datum_text(datum));
}

static void add_fetch(Entry *entry, const ConfigEntry *fetch) {
  const Config *config = entry->config;
  Edge edge = model_find_tensor(entry->translation->model, fetch);
  NodeResult result = entry->walk.results[edge.node];
  // A node that lacks an input is passed over in silence, which must never be all that is said.
  if (!result.outputs && !config->context->error_count)
    report_error(config->context, config_locate(config, fetch, PART_NODE), "%s gets no value",
                 config_describe(config, fetch));
  entry->has_failed |= !result.outputs;
  if (!result.outputs) return;
  if ((size_t)edge.port >= result.count) {
    report_error(config->context, config_locate(config, fetch, PART_PORT),
                 "%s does not exist: its node has %zu output%s", config_describe(config, fetch),
                 result.count, plural(result.count));
    return;
  }
  Datum datum = result.outputs[edge.port];
  if (!datum.tensor) {
    report_error(config->context, config_locate(config, fetch, PART_NODE),
                 "%s is %s, which cannot be a result", config_describe(config, fetch),
                 datum_text(datum));
    return;
  }
  check_fetch(config, fetch, datum);
  vec_push(config->arena, &entry->fetched, datum);
}

// XLA's CPU back end merges dynamic results that are equal, and then loses the sizes of the copies.
// So each one but the first has a size that looks different, though only where it could not be one.
static Value result_of_fetch(Datum fetched, int64_t *dynamic_count) {
  Bounded x = datum_bounded(fetched);
  int64_t axis = 0, earlier = x.sizes ? (*dynamic_count)++ : 0;
  if (!earlier) return bounded_as_dynamic(x);
  while (!is_bounded_on(x, axis)) axis++;
  Extent extent = extent_of(x, axis);
  extent.size = choose(equal(extent.size, int_like(extent.size, -earlier)),
                       int_like(extent.size, 0), extent.size);
  return bounded_as_dynamic(bounded_with(x, axis, extent));
}

static void finish_module(void *state) {
  Entry *entry = state;
  Builder *builder = entry->translation->builder;
  builder->metadata = hlo_metadata_new(builder->arena, SPAN("_Retval"), SPAN("results"));
  ValueVec results = {0}, placed_like = {0}; // A variable's result stays where its parameter is.
  int64_t dynamic_count = 0;
  for (size_t i = 0; i < entry->fetched.count; i++) {
    vec_push(builder->arena, &results, result_of_fetch(entry->fetched.items[i], &dynamic_count));
    vec_push(builder->arena, &placed_like, entry->fetched.items[i].tensor);
  }
  for (size_t i = 0; i < entry->variables.count; i++) {
    const Store *variable = entry->variables.items[i];
    if (variable->flags & STORE_READ_ONLY) continue;
    Alias alias = {ints_range(builder->arena, (int64_t)results.count, 1),
                   (int64_t)(entry->config->feeds.count + i)};
    vec_push(builder->arena, &builder->module->aliases, alias);
    vec_push(builder->arena, &results, variable->contents);
    vec_push(builder->arena, &placed_like, entry->parameters.items[alias.operand]);
  }
  Value root = tuple(builder, VALUES_OF(results));
  shard_tuple_like(root, VALUES_OF(placed_like));
  entry->module = builder_finish(root);
}

static void record_shapes(const Walk *walk, Table *shapes) {
  for (NodeId id = 0; id < graph_size(walk->graph); id++) {
    NodeResult result = walk->results[id];
    for (size_t port = 0; result.outputs && port < result.count; port++) {
      Value value = result.outputs[port].tensor;
      if (!value) continue;
      TensorId tensor = {graph_node(walk->graph, id)->name, (int64_t)port};
      TensorShape shape = known_shape(datum_bounded(result.outputs[port]));
      table_set(shapes, tensor_id_text(shapes->arena, tensor),
                arena_copy(shapes->arena, &shape, sizeof shape));
    }
  }
}

static const LoweringRule *find_rule(const Graph *graph, Span op) {
  return graph_find_function(graph, op) ? &function_rule : rule_find(op);
}

static const BoundedRule *find_bounded_rule(const Graph *graph, Span op) {
  return graph_find_function(graph, op) ? &bounded_function_rule : bounded_rule_find(op);
}

HloModule *lower_model(Model *model) {
  ReportMark mark = report_mark(model->context);
  Translation *translation = translation_new(model);
  translation->find_rule = find_rule;
  translation->find_bounded_rule = find_bounded_rule;
  const Config *config = model->config;
  Entry entry = {translation, config, walk_new(translation, model->graph)};
  add_parameters(&entry, &config->feeds, add_feed);
  entry.variable_nodes = model_find_variables(model);
  add_parameters(&entry, &config->variables, add_variable);
  Schedule schedule = lower_nodes(model, &entry);
  if (model->lowered_shapes) record_shapes(&entry.walk, model->lowered_shapes);
  blockers_report(translation, schedule);
  for (size_t i = 0; i < config->fetches.count; i++) add_fetch(&entry, &config->fetches.items[i]);
  if (entry.has_failed && !model->context->error_count)
    report_error(model->context, NOWHERE, "a node that the fetches need gets no value");
  if (entry.has_failed || !no_errors_since(model->context, mark)) return NULL;
  if (!builder_try(translation->builder, finish_module, &entry))
    report_error(model->context, NOWHERE, "%s", translation->builder->error);
  return entry.module;
}
