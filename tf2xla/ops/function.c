// Each function is instantiated and scheduled once for each choice of its attrs, and then lowered
// as often as its arguments differ.
#include "tf2xla/ops/function.h"

#include "base/limits.h"
#include "graph/function_body.h"
#include "graph/traversal.h"
#include "proto/fields.h"
#include "tf2xla/flow/flow.h"
#include "tf2xla/rule/sizes.h"

enum { NOT_SEARCHED = -2, NO_ARGUMENT = -1, MOST_IDENTITIES = 64 };

struct Instance {
  Span name;
  const FunctionBody *body;
  Schedule schedule;
  const FlowPlan *plan; // NULL unless the body has TensorFlow 1 control flow.
  int64_t *sources;     // For each result, the argument that it is, NO_ARGUMENT or NOT_SEARCHED.
  Table lowered;        // From the arguments' description to Variants.
  bool was_lowered;
  bool has_failed; // And has been reported, so further uses fail in silence.
};

// One lowering of a function, as a computation.
typedef struct {
  Callee *callee;
  Datums outcome;
} Variant;

// The lowerings for arguments of one description. They differ in the constants that they folded.
typedef struct {
  Vec(const Callee *) patterns; // One for each set of folded arguments.
  Table by_constants;           // To Variant.
} Variants;

static void prepare_instance(Arena *arena, Instance *instance) {
  const FunctionBody *body = instance->body;
  Schedule roots = {0};
  instance->sources = NEW_ARRAY(arena, int64_t, body->results.count);
  for (size_t i = 0; i < body->results.count; i++) {
    vec_push(arena, &roots, body->results.items[i].node);
    instance->sources[i] = NOT_SEARCHED;
  }
  for (size_t i = 0; i < body->effects.count; i++) vec_push(arena, &roots, body->effects.items[i]);
  instance->schedule = schedule_nodes(arena, body->graph, roots.items, roots.count);
  instance->plan =
      flow_plan(body->graph, instance->schedule, body->results.items, body->results.count);
}

static Instance *find_instance(Lowering *op, const Function *function, Span message,
                               uint32_t attrs_field) {
  Span call = function_call_node(op->arena, function, message, attrs_field);
  TableEntry *entry = table_entry(&op->translation->instances, call);
  if (entry->value) return entry->value;
  Instance *instance = entry->value = NEW(op->arena, Instance);
  ReportMark mark = report_mark(op->graph->context);
  *instance = (Instance){function->name, function_body_new(op->graph, function, entry->key),
                         .lowered = {op->arena}};
  if (instance->body) prepare_instance(op->arena, instance);
  instance->has_failed = !no_errors_since(op->graph->context, mark);
  return instance;
}

// NULL if the library has no such function.
static Instance *find_named_instance(Lowering *op, Span name_and_attrs) {
  const Function *function =
      graph_find_function(op->graph, wire_get_bytes(name_and_attrs, NameAttrList_name));
  return function ? find_instance(op, function, name_and_attrs, NameAttrList_attr) : NULL;
}

Instance *instance_named(Lowering *op, Span name_and_attrs) {
  Instance *instance = find_named_instance(op, name_and_attrs);
  require(op, instance, "the graph's library has no function %s",
          quoted(op->graph->context, wire_get_bytes(name_and_attrs, NameAttrList_name)));
  return instance;
}

Instance *instance_attr(Lowering *op, const char *name) {
  return instance_named(op, attr_of_kind(op, name, ATTR_FUNC).bytes);
}

static void refuse_recursion(Lowering *op, Span name) {
  const Caller *first = op->translation->caller;
  while (first && !span_equal(first->function, name)) first = first->outer;
  if (!first) return;
  Context *context = op->graph->context;
  const char *cycle = quoted(context, name);
  for (const Caller *each = op->translation->caller; each != first->outer; each = each->outer)
    cycle = arena_format(op->arena, "%s -> %s", quoted(context, each->function), cycle).data;
  refuse(op, "HLO has no recursion, but functions call each other in a cycle: %s", cycle);
}

static void check_arguments(Lowering *op, const Instance *instance, Datums arguments) {
  Context *context = op->graph->context;
  size_t count = instance->body->argument_types.count;
  require(op, arguments.count == count, "function %s takes %zu argument%s, but is given %zu",
          quoted(context, instance->name), count, plural(count), arguments.count);
  for (size_t i = 0; i < count; i++) {
    DataType type = instance->body->argument_types.items[i];
    require(op, datum_fits(arguments.items[i], type),
            "argument %zu of function %s should have the type %s, but is %s", i,
            quoted(context, instance->name), data_type_short_name(type),
            datum_text(arguments.items[i]));
  }
}

static Datums gather_results(Lowering *op, const Instance *instance, const Walk *walk) {
  const FunctionBody *body = instance->body;
  Datums results = {NEW_ARRAY(op->arena, Datum, body->results.count), body->results.count};
  for (size_t i = 0; i < results.count; i++) {
    Edge edge = body->results.items[i];
    NodeResult node = walk->results[edge.node];
    DataType type = body->result_types.items[i];
    require(op, (size_t)edge.port < node.count && datum_fits(node.outputs[edge.port], type),
            "result %zu of function %s is not of its declared type %s", i,
            quoted(op->graph->context, instance->name), data_type_short_name(type));
    results.items[i] = node.outputs[edge.port];
  }
  return results;
}

Datums instance_inline(Lowering *op, Instance *instance, Datums arguments) {
  Translation *translation = op->translation;
  if (instance->has_failed) builder_abandon(op->builder);
  const Caller *outer = translation->caller;
  Caller caller = {op, instance->name, instance->body->first_argument, outer ? outer->depth + 1 : 1,
                   outer};
  refuse_recursion(op, instance->name);
  check_nesting(op->builder, caller.depth);
  check_arguments(op, instance, arguments);
  spend_node_budget(op, &instance->was_lowered, graph_size(instance->body->graph), "functions");
  Walk walk = walk_new(translation, instance->body->graph);
  for (size_t i = 0; i < arguments.count; i++)
    walk_bind(&walk, instance->body->first_argument + (NodeId)i, arguments.items[i]);
  translation->caller = &caller;
  instance->has_failed =
      !(instance->plan ? flow_run(&walk, instance->plan) : walk_run(&walk, instance->schedule));
  translation->caller = outer;
  if (instance->has_failed) builder_abandon(op->builder);
  return gather_results(op, instance, &walk);
}

enum { USES_VALUE = 1, USES_INTERVALS = 2 };

// What lowering a callee learnt of an argument, which another call's must match.
static int argument_use(const Callee *callee, size_t index) {
  return (callee_folded(callee, index) ? USES_VALUE : 0) |
         (interval_was_used(callee_parameters(callee).items[index]) ? USES_INTERVALS : 0);
}

static void append_intervals(Buffer *key, Value x) {
  int64_t items = element_count(x) <= MOST_PINNED_ITEMS ? element_count(x) : 0;
  for (int64_t item = ANY_ITEM; item < items; item++) {
    Interval interval = interval_of_item(x, item);
    buffer_append(key, (Span){(const char *)&interval, sizeof interval});
  }
}

// What `pattern` learnt of its arguments, said of these. It begins with which those are.
static Span constants_key(Arena *arena, const Callee *pattern, Values arguments) {
  Buffer key = {.arena = arena};
  for (size_t i = 0; i < arguments.count; i++)
    buffer_append_byte(&key, (char)argument_use(pattern, i));
  for (size_t i = 0; i < arguments.count; i++) {
    const Literal *literal = callee_folded(pattern, i) ? fold(arguments.items[i], NULL) : NULL;
    buffer_append_byte(&key, (char)(literal != NULL));
    if (literal)
      buffer_append(&key, (Span){(const char *)literal->data, literal_byte_size(literal)});
    else if (argument_use(pattern, i) & USES_INTERVALS) append_intervals(&key, arguments.items[i]);
  }
  return buffer_span(&key);
}

static Variant *lower_variant(Lowering *op, Instance *instance, Datums arguments, Values values) {
  Variant *variant = NEW(op->arena, Variant);
  variant->callee = callee_open(op->builder, instance->name, values);
  Datums inner = datums_copy(op->arena, arguments);
  datums_assign(inner, callee_parameters(variant->callee));
  Datums results = instance_inline(op, instance, inner);
  variant->outcome = datums_outcome(op->arena, inner, results);
  callee_close(variant->callee, datums_values(op->arena, variant->outcome));
  return variant;
}

static bool fold_alike(const Callee *a, const Callee *b, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (argument_use(a, i) != argument_use(b, i)) return false;
  return true;
}

static const Variant *find_variant(Lowering *op, Instance *instance, Datums arguments,
                                   Values values) {
  Buffer description = {.arena = op->arena};
  datums_describe(&description, arguments);
  TableEntry *entry = table_entry(&instance->lowered, buffer_span(&description));
  if (!entry->value)
    entry->value =
        arena_copy(op->arena, &(Variants){.by_constants = {op->arena}}, sizeof(Variants));
  Variants *variants = entry->value;
  for (size_t i = 0; i < variants->patterns.count; i++) {
    Span key = constants_key(op->arena, variants->patterns.items[i], values);
    const Variant *found = table_get(&variants->by_constants, key);
    if (found) return found;
  }
  Variant *made = lower_variant(op, instance, arguments, values);
  table_set(&variants->by_constants, constants_key(op->arena, made->callee, values), made);
  for (size_t i = 0; i < variants->patterns.count; i++)
    if (fold_alike(variants->patterns.items[i], made->callee, values.count)) return made;
  vec_push(op->arena, &variants->patterns, made->callee);
  return made;
}

void instance_call(Lowering *op, Instance *instance) {
  Datums arguments = input_datums(op, 0);
  Values values = datums_values(op->arena, arguments);
  const Variant *variant = find_variant(op, instance, arguments, values);
  Datums outcome = datums_copy(op->arena, variant->outcome);
  datums_assign(outcome, call(variant->callee, values));
  datums_commit(op, arguments, outcome);
}

static int64_t find_source(Lowering *op, Instance *instance, size_t result, int depth);

// The input that a node passes on as this output, or NO_ARGUMENT.
static int64_t passed_input(Lowering *op, const Graph *graph, Edge output, int depth) {
  const Node *node = graph_node(graph, output.node);
  if (node_is(node, "Identity") || node_is(node, "IdentityN")) return output.port;
  bool is_loop = node_is(node, "While") || node_is(node, "StatelessWhile");
  if (!is_loop && !span_ends_with(node->op, SPAN("PartitionedCall"))) return NO_ARGUMENT;
  Instance *callee = find_named_instance(op, node_attr(graph, node, is_loop ? "body" : "f").bytes);
  int64_t source = callee ? find_source(op, callee, (size_t)output.port, depth + 1) : NO_ARGUMENT;
  return is_loop && source != output.port ? NO_ARGUMENT : source;
}

static int64_t find_source(Lowering *op, Instance *instance, size_t result, int depth) {
  const FunctionBody *body = instance->body;
  if (!body || result >= body->results.count || depth > LIMIT_CALL_DEPTH) return NO_ARGUMENT;
  int64_t *source = &instance->sources[result];
  if (*source != NOT_SEARCHED) return *source;
  *source = NO_ARGUMENT;
  Edge edge = body->results.items[result];
  for (int step = 0; step < MOST_IDENTITIES && edge_carries_data(edge); step++) {
    if (edge.node >= body->first_argument) return *source = edge.node - body->first_argument;
    const Node *node = graph_node(body->graph, edge.node);
    int64_t input = passed_input(op, body->graph, edge, depth);
    if (input == NO_ARGUMENT || input >= node->input_count) break;
    // Data inputs stand first. In a node where they do not, this position may be another's.
    const Edge *inputs = node_inputs(body->graph, node);
    for (int64_t i = 0; i < input; i++)
      if (edge_is_control(inputs[i])) return NO_ARGUMENT;
    edge = inputs[input];
  }
  return NO_ARGUMENT;
}

bool instance_keeps_argument(Lowering *op, Instance *instance, size_t index) {
  return find_source(op, instance, index, 0) == (int64_t)index;
}

static void lower_function_op(Lowering *op) {
  const Function *function = graph_find_function(op->graph, op->node->op);
  instance_call(op, find_instance(op, function, op->node->wire, NodeDef_attr));
}

const BoundedRule bounded_function_rule = {"", .takes = EVERY_INPUT};
const LoweringRule function_rule = {"", lower_function_op, ANY_TYPE};
