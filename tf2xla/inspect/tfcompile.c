// Each of these limits was found by running tfcompile.
#include "tf2xla/inspect/tfcompile.h"

#include "graph/function_body.h"
#include "graph/ops/variables.h"
#include "graph/traversal.h"
#include "graph/value/attr.h"
#include "hlo/ir/module.h"
#include "tf2xla/rule/types.h"

// Letters, digits and `marks`.
static bool has_only(Span text, const char *marks) {
  for (size_t i = 0; i < text.size; i++) {
    char c = text.data[i];
    if (!is_letter(c) && !is_digit(c) && !(c && strchr(marks, c))) return false;
  }
  return true;
}

// It ends up in the name of a C++ method. A variable that has none goes by its node's.
static void check_name(const Config *config, const ConfigEntry *entry, Table *variable_names) {
  Context *context = config->context;
  Span name = entry->name.size || entry->role != ROLE_VARIABLE ? entry->name : entry->id.node;
  EntryPart part = entry->name.size ? PART_NAME : PART_NODE;
  if (name.size && (is_digit(name.data[0]) || !has_only(name, "_"))) {
    Diagnostic *error = report_error(context, config_locate(config, entry, part),
                                     "tfcompile needs a C++ identifier to name %s, and %s is none",
                                     config_describe(config, entry), quoted(context, name));
    report_hint(context, error,
                "give it a `name` of letters, digits and \"_\", with no digit first");
  }
  if (entry->role != ROLE_VARIABLE) return;
  if (table_get(variable_names, name))
    report_error(context, config_locate(config, entry, part),
                 "tfcompile would declare the methods of two variables as %s",
                 quoted(context, name));
  table_set(variable_names, name, variable_names);
}

// Without --batch, validation refuses an unknown size.
static void check_batch(const Config *config, const ConfigEntry *feed) {
  if (feed->shape.rank && feed->shape.dims[0] == UNKNOWN_DIM)
    report_error(config->context, config_locate(config, feed, PART_SHAPE),
                 "tfcompile has no --batch, so %s needs its first size in the Config",
                 config_describe(config, feed));
}

void tfcompile_check_config(const Config *config, int64_t batch) {
  for (size_t i = 0; batch && i < config->feeds.count; i++)
    check_batch(config, &config->feeds.items[i]);
  Table variable_names = {.arena = config->arena}, taken = {.arena = config->arena};
  for (Role role = ROLE_FEED; role < ROLE_COUNT; role++) {
    for (size_t i = 0; i < config->by_role[role].count; i++) {
      ConfigEntry *entry = &config->by_role[role].items[i];
      check_name(config, entry, &variable_names);
      if (role == ROLE_VARIABLE) continue;
      TableEntry *slot = table_entry(&taken, tensor_id_text(config->arena, entry->id));
      const ConfigEntry *earlier = slot->value;
      slot->value = entry;
      if (!earlier || role == ROLE_FEED) continue;
      Diagnostic *error =
          report_error(config->context, config_locate(config, entry, PART_NODE),
                       "tfcompile refuses %s, whose tensor is %s", config_describe(config, entry),
                       earlier->role == ROLE_FEED ? "fed" : "fetched already");
      report_hint(config->context, error, "drop it, or fetch an Identity of the tensor");
    }
  }
}

typedef struct {
  const char *op;
  struct {
    const char *attr;
    uint64_t types;
  } limits[4];
} TfcompileKernel;

static const TfcompileKernel kernels[] = {
#include "tf2xla/inspect/tfcompile_kernels.def"
};

// These need no kernel: tfcompile rewrites them first.
static const char *const rewritten_ops[] = {"Placeholder", "PlaceholderV2", "VarHandleOp",
                                            "Switch",      "Merge",         "Enter",
                                            "Exit",        "NextIteration", "LoopCond"};

// Types that a kernel is registered for, and then fails on.
static const struct {
  const char *op, *attr;
  TypeSet refused;
} failing_types[] = {
    {"Bitcast", "T", COMPLEX},
    {"Bitcast", "type", COMPLEX},
    {"ConjugateTranspose", "T", BOOLEAN | INTEGER | TYPE_BIT(DT_HALF) | TYPE_BIT(DT_BFLOAT16)},
    {"If", "Tcond", NUMERIC},
    {"StatelessIf", "Tcond", NUMERIC},
    {"Round", "T", INTEGER},
    {"SelfAdjointEigV2", "T", COMPLEX},
};

typedef struct {
  Table kernels;   // By op.
  Table reported;  // The reasons that have been given, each of which may hold for many nodes.
  Table variables; // The Config's, by node_name.
} TfcompileCheck;

static const char *refused_type(const Graph *graph, const Node *node, const char *name,
                                uint64_t allowed) {
  Attr attr = node_attr(graph, node, name);
  AttrItems items = attr_items(attr, ATTR_TYPE);
  for (bool has_one = attr.kind == ATTR_TYPE; has_one || attr_next_item(&items, &attr);
       has_one = false) {
    DataType type = data_type_base((DataType)attr.integer);
    if (data_type_is_known(type) && !(allowed >> type & 1))
      return arena_format(graph->arena, "it has no kernel for this op with %s = %s", name,
                          data_type_name(type))
          .data;
  }
  return NULL;
}

static const char *refused_attr(const Graph *graph, const Node *node) {
  if (node_is(node, "TensorArrayV3") && node_attr(graph, node, "dynamic_size").integer)
    return "it has no arrays with dynamic_size";
  if (node_is(node, "TridiagonalSolve") && node_attr(graph, node, "partial_pivoting").integer)
    return "it has no partial_pivoting";
  if (span_starts_with(node->op, SPAN("MaxPool")) &&
      span_is(node_attr(graph, node, "padding").bytes, "EXPLICIT"))
    return "it has no pooling with explicit padding";
  if (node_is(node, "Dequantize") &&
      (node_attr(graph, node, "axis").integer != -1 ||
       !span_is(node_attr(graph, node, "mode").bytes, "MIN_COMBINED")))
    return "it dequantises only in the mode MIN_COMBINED, with no axis";
  if (node_is(node, "Merge") && node_attr(graph, node, "N").integer != 2)
    return "it merges only two inputs";
  return NULL;
}

static const char *refused_input(const Graph *graph, const Node *node) {
  for (size_t i = 0; i < node->input_count; i++) {
    Edge edge = node_inputs(graph, node)[i];
    const Node *input = edge.node == NO_NODE ? NULL : graph_node(graph, edge.node);
    if (input && edge.port == 1 && node_is(input, "Merge"))
      return "it cannot give the value_index of a Merge";
    if (input && edge_is_control(edge) && node_is_placeholder(input))
      return "it cannot follow a control edge from a placeholder";
  }
  return NULL;
}

// Why tfcompile refuses the node, or NULL.
static const char *refusal(const TfcompileCheck *checker, const Graph *graph, const Node *node) {
  if (!has_only(node->name, "_.-/>")) return "its name has a character that TensorFlow forbids";
  const TfcompileKernel *kernel = table_get(&checker->kernels, node->op);
  if (!kernel && !graph_find_function(graph, node->op))
    return "it has no kernel for this op, which only tfprep lowers";
  const char *reason = NULL;
  for (size_t i = 0; kernel && !reason && i < COUNT_OF(kernel->limits) && kernel->limits[i].attr;
       i++)
    reason = refused_type(graph, node, kernel->limits[i].attr, kernel->limits[i].types);
  for (size_t i = 0; !reason && i < COUNT_OF(failing_types); i++)
    if (node_is(node, failing_types[i].op))
      reason =
          refused_type(graph, node, failing_types[i].attr, ~(uint64_t)failing_types[i].refused);
  if (!reason) reason = refused_attr(graph, node);
  return reason ? reason : refused_input(graph, node);
}

static void check_handle(const TfcompileCheck *checker, const Graph *graph, const Node *node) {
  Span shared_name = node_attr(graph, node, "shared_name").bytes;
  if (shared_name.size && table_get(&checker->variables, shared_name)) return;
  Context *context = graph->context;
  Diagnostic *error = node_error(
      graph, node, "tfcompile finds variable %s only by its shared_name, which %s",
      quoted(context, node->name), shared_name.size ? "the Config does not list" : "is empty");
  if (shared_name.size)
    report_hint(context, error, "make its node_name %s", quoted(context, shared_name));
}

// `function` is NULL for the model's own graph.
static void check_nodes(TfcompileCheck *checker, const Graph *graph, const Function *function) {
  Context *context = graph->context;
  for (NodeId id = 0; id < graph_size(graph); id++) {
    const Node *node = graph_node(graph, id);
    if (!function && node_variable_kind(node) == VARIABLE_HANDLE)
      check_handle(checker, graph, node);
    const char *reason = refusal(checker, graph, node);
    if (!reason) continue;
    Span key = arena_format(graph->arena, "%.*s %s", SPAN_ARGS(node->op), reason);
    if (table_get(&checker->reported, key)) continue;
    table_set(&checker->reported, key, checker);
    Diagnostic *error = node_error(graph, node, "tfcompile refuses node %s (%.*s): %s",
                                   quoted(context, node->name), SPAN_ARGS(node->op), reason);
    if (function) report_hint(context, error, "in function %s", quoted(context, function->name));
  }
}

static void check_graph(const Model *model) {
  static const TfcompileKernel unlimited = {0};
  Arena *arena = model->arena;
  const Graph *graph = model->graph;
  TfcompileCheck checker = {{arena}, {arena}, {arena}};
  for (size_t i = 0; i < COUNT_OF(kernels); i++)
    table_set(&checker.kernels, span_of(kernels[i].op), (void *)&kernels[i]);
  for (size_t i = 0; i < COUNT_OF(rewritten_ops); i++)
    table_set(&checker.kernels, span_of(rewritten_ops[i]), (void *)&unlimited);
  for (size_t i = 0; i < model->config->variables.count; i++)
    table_set(&checker.variables, model->config->variables.items[i].id.node, &checker);
  check_nodes(&checker, graph, NULL);
  Span *nodes = NEW_ARRAY(arena, Span, graph_size(graph));
  for (NodeId id = 0; id < graph_size(graph); id++) nodes[id] = graph_node(graph, id)->wire;
  Functions called = called_functions(graph, nodes, graph_size(graph));
  for (size_t i = 0; i < called.count; i++) {
    const Graph *body = function_graph_as_written(graph, called.items[i]);
    if (body) check_nodes(&checker, body, called.items[i]);
  }
}

static void check_element_type(const Config *config, const ConfigEntry *entry, const Shape *shape) {
  ElementType type = shape->type;
  if (type_is(type, KIND_COMPLEX) ||
      (type_is(type, KIND_FLOAT) && type != TYPE_F32 && type != TYPE_F64))
    report_error(config->context, config_locate(config, entry, PART_NODE),
                 "tfcompile has no C++ type for %s, which is %s", config_describe(config, entry),
                 shape_string(config->arena, shape));
}

void tfcompile_check_model(const Model *model, const HloModule *module) {
  const Config *config = model->config;
  HloInstruction *const *parameters = module->entry->parameters;
  const HloInstruction *root = module->entry->root;
  check_graph(model);
  for (size_t i = 0; i < config->feeds.count; i++)
    check_element_type(config, &config->feeds.items[i], parameters[i]->shape);
  for (size_t i = 0; i < config->fetches.count; i++)
    check_element_type(config, &config->fetches.items[i], root->shape->elements[i]);
  for (size_t i = 0, result = config->fetches.count; i < config->variables.count; i++) {
    const ConfigEntry *variable = &config->variables.items[i];
    const HloInstruction *parameter = parameters[config->feeds.count + i];
    check_element_type(config, variable, parameter->shape);
    if (variable->readonly || root->opcode != HLO_TUPLE || root->operands[result++] != parameter)
      continue;
    Diagnostic *error =
        report_error(config->context, config_locate(config, variable, PART_NODE),
                     "tfcompile refuses %s: nothing writes it, and it is not readonly",
                     config_describe(config, variable));
    report_hint(config->context, error, "add readonly: true");
  }
}
