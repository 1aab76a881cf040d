// One pass over each specialization, in the order of its edges, works out each node's facts from
// those of its inputs. Calls that know the same of their arguments share a specialization. What
// cannot be followed is taken to read and write everything that it could reach.
#include "tf2xla/freeze/effects.h"

#include "base/limits.h"
#include "graph/ops/signature.h"
#include "graph/ops/variables.h"
#include "graph/value/tensor.h"
#include "proto/fields.h"
#include "proto/schema/tf_op.pb-c.h"
#include "tf2xla/freeze/evaluate.h"
#include "tf2xla/freeze/references.h"
#include "tf2xla/ops/catalog.h"

// What all the specializations of a graph or a body share.
typedef struct {
  const Graph *graph;
  const FunctionBody *body;
  EdgeVec roots;
  NodeIds order;
  bool *decides;          // By node: whether a condition may depend on its value.
  const Fact **constants; // By node, so that a Const is the same fact each time.
  bool was_followed;
} Outline;

typedef struct {
  const Tf__OpDef *signature;
  bool is_function, has_rule, only_reads, takes_references;
} OpTraits;

typedef struct {
  Arena *arena;
  const Graph *graph;
  Effects *effects;
  EffectsOptions options;
  Table ops;             // Name to OpTraits.
  Table outlines;        // A call's node to Outline.
  Table specializations; // That and the arguments' facts, to Specialization.
  Table handles;         // resource_identity to Fact.
  Table constants;       // A small TensorProto to Fact.
  Vec(Span) opaque_calls;
  int64_t budget; // Of nodes in bodies that are followed more than once.
  int depth;
} Finder;

typedef struct {
  const Fact **items;
  size_t count;
} Facts;

enum { SMALL_CONSTANT = 64 }; // In bytes, as a TensorProto.

const Fact *edge_fact(const Specialization *in, Edge edge) {
  if (!edge_carries_data(edge)) return NULL;
  const NodeEffect *producer = &in->nodes[edge.node];
  return (size_t)edge.port < producer->output_count ? producer->outputs[edge.port] : NULL;
}

size_t site_input_count(Site site) {
  const Node *node = site_node(site);
  const Edge *inputs = node_inputs(site.in->graph, node);
  size_t count = 0;
  while (count < node->input_count && !edge_is_control(inputs[count])) count++;
  return count;
}

const Fact *site_input(Site site, size_t index) {
  const Node *node = site_node(site);
  return index < node->input_count ? edge_fact(site.in, node_inputs(site.in->graph, node)[index])
                                   : NULL;
}

Resource *site_resource(Site site, size_t index) {
  const Fact *fact = site_input(site, index);
  return fact ? fact->resource : NULL;
}

Resource *find_resource(const Effects *effects, const Node *node) {
  if (!node_variable_kind(node) && !node_is_table(node)) return NULL;
  return table_get(&effects->resources, resource_identity(effects->top->graph, node));
}

static const OpTraits *traits_of(Finder *finder, Span op) {
  static const char *const readers[] = {
      "DisableCopyOnRead", "IsVariableInitialized", "LookupTableFind", "LookupTableFindV2",
      "LookupTableSize",   "LookupTableSizeV2",     "ReadVariableOp",  "ResourceGather",
      "ResourceGatherNd",  "VarIsInitializedOp",    "VariableShape",   "_ReadVariablesOp"};
  TableEntry *slot = table_entry(&finder->ops, op);
  if (slot->value) return slot->value;
  OpTraits *traits = slot->value = NEW(finder->arena, OpTraits);
  traits->signature = graph_find_op(finder->graph, op);
  traits->is_function = graph_find_function(finder->graph, op);
  traits->has_rule = traits->is_function || rule_find(op);
  for (size_t i = 0; i < COUNT_OF(readers); i++) traits->only_reads |= span_is(op, readers[i]);
  for (size_t i = 0; traits->signature && i < traits->signature->n_input_arg; i++)
    traits->takes_references |= op_takes_reference(traits->signature, i);
  return traits;
}

static const Fact *new_fact(Finder *finder, Fact fact) {
  return arena_copy(finder->arena, &fact, sizeof fact);
}

static const Fact *constant_fact(Finder *finder, Span tensor, bool is_computed) {
  if (!tensor.data) return NULL;
  uint64_t type = wire_get_varint(tensor, TensorProto_dtype);
  if (tensor.size > SMALL_CONSTANT || (is_computed && type != DT_BOOL))
    return new_fact(finder, (Fact){.constant = tensor, .is_local = type != DT_STRING});
  TableEntry *slot = table_entry(&finder->constants, tensor);
  if (!slot->value) slot->value = (void *)new_fact(finder, (Fact){.constant = tensor});
  return slot->value;
}

// A function's own unnamed resource is a new one in each call, so it is not followed.
static const Fact *handle_fact(Finder *finder, const Node *node, Site site) {
  bool is_in_function = site.in != finder->effects->top;
  if (is_in_function && !node_shared_name(finder->graph, node).size) return NULL;
  TableEntry *slot = table_entry(&finder->handles, resource_identity(finder->graph, node));
  if (!slot->value) {
    const Tf__OpDef *signature = traits_of(finder, node->op)->signature;
    Resource *resource = NEW(finder->arena, Resource);
    *resource =
        (Resource){*node, site, slot->key, node_is_table(node),
                   signature && signature->n_output_arg && signature->output_arg[0]->is_ref};
    table_set(&finder->effects->resources, slot->key, resource);
    slot->value = (void *)new_fact(finder, (Fact){resource});
  }
  const Fact *fact = slot->value;
  fact->resource->is_made_in_function |= is_in_function;
  return fact;
}

static const Fact *fixed_value(Finder *finder, const Resource *variable) {
  EffectsOptions options = finder->options;
  if (!variable || variable->is_table || !options.fixed_value) return NULL;
  return constant_fact(finder, options.fixed_value(options.state, variable), false);
}

// An input for an op that takes no references, and so reads any that it is given.
static const Fact *input_value(Finder *finder, Site site, size_t index) {
  const Resource *resource = site_resource(site, index);
  return resource && resource->is_reference ? fixed_value(finder, resource)
                                            : site_input(site, index);
}

static const Fact **give_outputs(Finder *finder, Site site, size_t count) {
  site_effect(site)->output_count = count;
  return site_effect(site)->outputs = NEW_ARRAY(finder->arena, const Fact *, count);
}

static void give_output(Finder *finder, Site site, const Fact *fact) {
  if (fact) *give_outputs(finder, site, 1) = fact;
}

// Returns false unless the fact is one truth value or integer.
static bool read_integer(Finder *finder, const Fact *fact, int64_t *value) {
  Tensor tensor;
  if (!finder->options.decides_branches || !fact || !fact->constant.data ||
      fact->constant.size > SMALL_CONSTANT || tensor_read(finder->arena, fact->constant, &tensor) ||
      tensor.shape.rank || !type_set_has(INTEGER | BOOLEAN, tensor.type))
    return false;
  *value = element_load_int(element_type_of(tensor.type), tensor.data.data);
  return true;
}

// Outlines.

static bool is_truth(const Graph *graph, Edge edge) {
  return edge_carries_data(edge) &&
         node_output(graph, graph_node(graph, edge.node), edge.port).type == DT_BOOL;
}

// The cone of each condition, and of each truth value that passes into or out of a function.
static void find_deciding(Finder *finder, Outline *outline) {
  const Graph *graph = outline->graph;
  bool *decides = outline->decides = NEW_ARRAY(finder->arena, bool, graph_size(graph));
  if (!finder->options.decides_branches) return;
  for (size_t i = 0; outline->body && i < outline->body->results.count; i++)
    if (is_truth(graph, outline->body->results.items[i]))
      decides[outline->body->results.items[i].node] = true;
  for (size_t i = outline->order.count; i-- > 0;) {
    const Node *node = graph_node(graph, outline->order.items[i]);
    const CallKind *kind = node_call_kind(graph, node);
    const Edge *inputs = node_inputs(graph, node);
    for (size_t k = 0; k < node->input_count; k++) {
      bool is_deciding =
          kind ? k < kind->first_argument || is_truth(graph, inputs[k])
               : decides[outline->order.items[i]] || (k == 1 && flow_role(node) == FLOW_SWITCH);
      if (is_deciding && edge_carries_data(inputs[k])) decides[inputs[k].node] = true;
    }
  }
}

static Outline *new_outline(Finder *finder, const Graph *graph, const FunctionBody *body,
                            EdgeVec roots) {
  Outline *outline = NEW(finder->arena, Outline);
  *outline = (Outline){graph, body, roots, graph_needed(finder->arena, graph, roots),
                       .constants = NEW_ARRAY(finder->arena, const Fact *, graph_size(graph))};
  find_deciding(finder, outline);
  return outline;
}

// Its body is NULL if it is not valid, or takes or gives a list.
static Outline *find_outline(Finder *finder, const Function *function, Span call) {
  TableEntry *slot = table_entry(&finder->outlines, call);
  if (slot->value) return slot->value;
  const FunctionBody *body = function_body_new(finder->graph, function, call);
  if (!body || body->argument_types.count != function->signature->n_input_arg ||
      body->results.count != function->signature->n_output_arg)
    return slot->value = NEW(finder->arena, Outline);
  EdgeVec roots = {0};
  for (size_t i = 0; i < body->results.count; i++)
    vec_push(finder->arena, &roots, body->results.items[i]);
  for (size_t i = 0; i < body->effects.count; i++)
    vec_push(finder->arena, &roots, (Edge){body->effects.items[i], CONTROL_PORT});
  return slot->value = new_outline(finder, body->graph, body, roots);
}

// Calls.

static void follow_nodes(Finder *finder, Specialization *in, Outline *outline, Facts arguments);

static bool is_within_limits(Finder *finder, Outline *outline) {
  if (outline->was_followed) finder->budget -= (int64_t)graph_size(outline->graph) + 1;
  bool is_within = !outline->was_followed || finder->budget > 0;
  outline->was_followed = true;
  return is_within && table_count(&finder->specializations) <= LIMIT_FROZEN_FUNCTIONS;
}

// `attrs` is the node or the NameAttrList that names the function. NULL if it cannot be followed.
static Specialization *specialize(Finder *finder, Span name, Span attrs, uint32_t attrs_field,
                                  Facts arguments, bool is_conditional) {
  const Function *function = graph_find_function(finder->graph, name);
  if (!function || finder->depth >= LIMIT_CALL_DEPTH) return NULL;
  Outline *outline = find_outline(finder, function,
                                  function_call_node(finder->arena, function, attrs, attrs_field));
  if (!outline->body || outline->body->argument_types.count != arguments.count) return NULL;
  Buffer key = {.arena = finder->arena};
  buffer_append(&key, (Span){(const char *)&outline, sizeof(Outline *)});
  buffer_append_byte(&key, (char)is_conditional);
  buffer_append(&key, (Span){(const char *)arguments.items, arguments.count * sizeof(Fact *)});
  size_t known = table_count(&finder->specializations);
  TableEntry *slot = table_entry(&finder->specializations, buffer_span(&key));
  // It stays NULL while it is being followed, which ends a recursion.
  if (table_count(&finder->specializations) == known || !is_within_limits(finder, outline))
    return slot->value;
  Specialization *made = NEW(finder->arena, Specialization);
  *made =
      (Specialization){outline->graph, function, outline->body, .is_conditional = is_conditional};
  finder->depth++;
  follow_nodes(finder, made, outline, arguments);
  finder->depth--;
  return slot->value = made;
}

static Facts call_arguments(Finder *finder, Site site, size_t first) {
  size_t count = site_input_count(site) - first;
  Facts arguments = {NEW_ARRAY(finder->arena, const Fact *, count), count};
  for (size_t i = 0; i < count; i++) {
    const Fact *fact = input_value(finder, site, first + i);
    arguments.items[i] = fact && fact->is_local ? NULL : fact;
  }
  return arguments;
}

typedef Vec(Span) Spans;

static Spans called_names(Finder *finder, Site site, const CallKind *kind) {
  Spans names = {0};
  for (size_t i = 0; i < COUNT_OF(kind->functions) && kind->functions[i]; i++) {
    Attr attr = node_attr(site.in->graph, site_node(site), kind->functions[i]);
    AttrItems items = attr_items(attr, ATTR_FUNC);
    if (attr.kind != ATTR_LIST) vec_push(finder->arena, &names, attr.bytes);
    for (Attr item; attr_next_item(&items, &item);) vec_push(finder->arena, &names, item.bytes);
  }
  return names;
}

// An If takes its first function when true. A Case takes its last for an index out of range.
static void decide_branch(Finder *finder, Site site, const CallKind *kind, Spans *names) {
  int64_t value;
  if (!kind->first_argument || !names->count ||
      !read_integer(finder, input_value(finder, site, 0), &value))
    return;
  uint64_t taken = kind->functions[1] ? value == 0 : (uint64_t)value;
  names->items[0] = names->items[taken < names->count ? taken : names->count - 1];
  names->count = 1;
  site_effect(site)->decided_branch = names->items[0];
}

static bool specialize_all(Finder *finder, Site site, Spans names, Facts arguments) {
  NodeEffect *own = site_effect(site);
  bool is_conditional = site.in->is_conditional || names.count > 1;
  own->callee_count = names.count ? names.count : 1;
  own->callees = NEW_ARRAY(finder->arena, Specialization *, own->callee_count);
  for (size_t i = 0; i < own->callee_count; i++) {
    const Node *node = site_node(site);
    own->callees[i] =
        names.count
            ? specialize(finder, wire_get_bytes(names.items[i], NameAttrList_name), names.items[i],
                         NameAttrList_attr, arguments, is_conditional)
            : specialize(finder, node->op, node->wire, NodeDef_attr, arguments, is_conditional);
    if (!own->callees[i] || finder->depth + own->callees[i]->height >= LIMIT_CALL_DEPTH)
      return false;
    if (site.in->height <= own->callees[i]->height) site.in->height = own->callees[i]->height + 1;
  }
  return true;
}

static const Fact *result_fact(const Specialization *callee, size_t index) {
  const Fact *fact = edge_fact(callee, callee->body->results.items[index]);
  return fact && fact->is_local ? NULL : fact;
}

static void let_escape(const Fact *fact) {
  if (fact && fact->resource) fact->resource->escapes = true;
}

// What is known of a loop's variable must hold after a turn too, or else it is followed again.
static bool follow_loop(Finder *finder, Site site, Spans names, Facts arguments) {
  NodeEffect *own = site_effect(site);
  for (bool is_stable = false; !is_stable;) {
    if (names.count != 2 || !specialize_all(finder, site, names, arguments) ||
        own->callees[1]->body->results.count != arguments.count)
      return false;
    is_stable = true;
    for (size_t i = 0; i < arguments.count; i++) {
      const Fact *first = arguments.items[i], *next = result_fact(own->callees[1], i);
      if (first == next) continue;
      let_escape(first);
      let_escape(next);
      is_stable &= !first;
      arguments.items[i] = NULL;
    }
  }
  own->outputs = arguments.items;
  own->output_count = arguments.count;
  return true;
}

// In a function one input may stand for several edges, which could then not be edited one by one.
static bool takes_list(const Node *node) {
  return wire_count(node->wire, NodeDef_input) != node->input_count;
}

static bool follow_call(Finder *finder, Site site, const CallKind *kind) {
  NodeEffect *own = site_effect(site);
  size_t inputs = site_input_count(site);
  if (inputs < kind->first_argument || takes_list(site_node(site))) return false;
  Spans names = called_names(finder, site, kind);
  Facts arguments = call_arguments(finder, site, kind->first_argument);
  if (kind->is_loop) return follow_loop(finder, site, names, arguments);
  decide_branch(finder, site, kind, &names);
  if (!specialize_all(finder, site, names, arguments)) return false;
  size_t count = own->callees[0]->body->results.count;
  const Fact **outputs = give_outputs(finder, site, count);
  for (size_t i = 0; i < count; i++) outputs[i] = result_fact(own->callees[0], i);
  for (size_t b = 1; b < own->callee_count; b++) {
    if (own->callees[b]->body->results.count != count) return false;
    for (size_t i = 0; i < count; i++) {
      if (result_fact(own->callees[b], i) == outputs[i]) continue;
      let_escape(outputs[i]);
      let_escape(result_fact(own->callees[b], i));
      outputs[i] = NULL;
    }
  }
  return true;
}

static void give_up_on(Finder *finder, Site site) {
  NodeEffect *own = site_effect(site);
  *own = (NodeEffect){.effect = EFFECT_WRITES, .live_port = -1, .touches_unknown = true};
  for (size_t i = 0, count = site_input_count(site); i < count; i++)
    let_escape(site_input(site, i));
  vec_push(finder->arena, &finder->opaque_calls, site_node(site)->wire);
}

// Other nodes.

bool edge_is_dead(const Specialization *in, Edge edge) {
  if (edge.node == NO_NODE) return false;
  const NodeEffect *producer = &in->nodes[edge.node];
  return producer->is_dead ||
         (producer->live_port >= 0 && !edge_is_control(edge) && edge.port != producer->live_port);
}

static bool is_back_edge(const Specialization *in, Edge edge) {
  return edge.node != NO_NODE && flow_role(graph_node(in->graph, edge.node)) == FLOW_NEXT_ITERATION;
}

// A Merge runs if any data input does, leaving aside a loop's back edge. Other nodes need all.
static bool is_dead_node(Site site) {
  const Node *node = site_node(site);
  FlowRole role = site_effect(site)->role;
  size_t dead = 0, counted = 0;
  for (size_t i = 0; i < node->input_count; i++) {
    Edge edge = node_inputs(site.in->graph, node)[i];
    if (role == FLOW_MERGE && (edge_is_control(edge) || is_back_edge(site.in, edge))) continue;
    dead += edge_is_dead(site.in, edge);
    counted++;
  }
  return dead > 0 && (role != FLOW_MERGE || dead == counted) && role != FLOW_TRIGGER;
}

static const Fact *passed_input(Finder *finder, Site site, size_t index) {
  return span_starts_with(site_node(site)->op, SPAN("Ref")) ? site_input(site, index)
                                                            : input_value(finder, site, index);
}

// What all that may arrive have in common. A loop's handle is taken to stay, and checked later.
static void follow_merge(Finder *finder, Site site) {
  const Edge *edges = node_inputs(site.in->graph, site_node(site));
  const Fact *common = NULL;
  size_t count = site_input_count(site), arriving = 0, returning = 0;
  for (size_t i = 0; i < count; i++) {
    returning += is_back_edge(site.in, edges[i]);
    if (edge_is_dead(site.in, edges[i]) || is_back_edge(site.in, edges[i])) continue;
    const Fact *fact = passed_input(finder, site, i);
    common = !arriving++ || fact == common ? fact : NULL;
  }
  site_effect(site)->is_decided = arriving == 1 && !returning && count > 1;
  if (common && (!returning || common->resource)) give_output(finder, site, common);
}

static void check_merged_handles(Finder *finder, Site site) {
  const Edge *edges = node_inputs(site.in->graph, site_node(site));
  const Fact *merged = edge_fact(site.in, (Edge){site.id, 0});
  for (size_t i = 0, count = site_input_count(site); i < count; i++) {
    const Fact *fact = passed_input(finder, site, i);
    if (edge_is_dead(site.in, edges[i]) || fact == merged) continue;
    let_escape(fact);
    let_escape(merged);
  }
}

// Returns false if the node does more than pass its inputs on.
static bool follow_passing(Finder *finder, Site site, bool decides_switches) {
  NodeEffect *own = site_effect(site);
  const Node *node = site_node(site);
  int64_t condition;
  if (own->role == FLOW_MERGE) {
    follow_merge(finder, site);
  } else if (own->role == FLOW_SWITCH) {
    if (node_is(node, "_SwitchN")) return false;
    const Fact **outputs = give_outputs(finder, site, 2);
    outputs[0] = outputs[1] = passed_input(finder, site, 0);
    if (decides_switches && read_integer(finder, input_value(finder, site, 1), &condition))
      own->live_port = (int8_t)(condition != 0);
  } else if (own->role == FLOW_PLAIN ? node_is(node, "PlaceholderWithDefault")
                                     : own->role != FLOW_LOOP_CONDITION) {
    const Fact **outputs = give_outputs(finder, site, site_input_count(site));
    for (size_t i = 0; i < own->output_count; i++) outputs[i] = passed_input(finder, site, i);
  } else {
    return false;
  }
  own->effect = EFFECT_PASSES;
  return true;
}

// The elements of a constant vector of strings. The last repeats.
static Spans constant_strings(Finder *finder, const Fact *fact) {
  Spans strings = {0};
  Span rest = fact->constant;
  for (WireField each; wire_next_of(&rest, TensorProto_string_val, WIRE_BYTES, &each);)
    vec_push(finder->arena, &strings, each.bytes);
  if (!strings.count) vec_push(finder->arena, &strings, SPAN(""));
  return strings;
}

static void follow_restore(Finder *finder, Site site) {
  const Fact *names = site_input(site, 1), *specs = site_input(site, 2);
  if (!names || !specs || !names->constant.data || !specs->constant.data) return;
  Spans keys = constant_strings(finder, names), slices = constant_strings(finder, specs);
  size_t count = attr_count_items(node_attr(site.in->graph, site_node(site), "dtypes"), ATTR_TYPE);
  const Fact **outputs = give_outputs(finder, site, count);
  for (size_t i = 0; i < count; i++)
    outputs[i] =
        new_fact(finder, (Fact){.key = i < keys.count ? keys.items[i] : vec_last(&keys),
                                .slice = i < slices.count ? slices.items[i] : vec_last(&slices)});
}

static void follow_arithmetic(Finder *finder, Site site) {
  size_t count = site_input_count(site);
  Span *inputs = NEW_ARRAY(finder->arena, Span, count);
  for (size_t i = 0; i < count; i++) {
    const Fact *fact = input_value(finder, site, i);
    if (!fact || !fact->constant.data) return;
    inputs[i] = fact->constant;
  }
  Span value = evaluate_small_node(site.in->graph, site_node(site), inputs, count);
  give_output(finder, site, constant_fact(finder, value, true));
}

static bool is_unfollowed_handle(Site site, const OpTraits *traits, size_t index) {
  const Graph *graph = site.in->graph;
  Edge edge = node_inputs(graph, site_node(site))[index];
  return op_takes_reference(traits->signature, index) ||
         (edge.node != NO_NODE &&
          node_output(graph, graph_node(graph, edge.node), edge.port).type == DT_RESOURCE);
}

// Whether a handle that it takes could come out again, or go to a function.
static bool may_pass_handles(Site site) {
  const Graph *graph = site.in->graph;
  Functions callees = {0};
  node_append_callees(graph, site_node(site)->wire, &callees);
  for (int64_t port = 0; !callees.count; port++) {
    OutputInfo output = node_output(graph, site_node(site), port);
    if (output.status == OUTPUT_NO_SUCH_PORT) return false;
    if (!element_type_of(output.type) || port == LIMIT_SWITCH_OUTPUTS) break;
  }
  return true;
}

static void follow_use(Finder *finder, Site site, const OpTraits *traits) {
  NodeEffect *own = site_effect(site);
  bool is_stateful = !traits->signature || traits->signature->is_stateful;
  bool takes_handle = false;
  for (size_t i = 0, count = site_input_count(site); i < count; i++) {
    const Resource *resource = site_resource(site, i);
    if (resource)
      takes_handle |= !resource->is_reference || op_takes_reference(traits->signature, i);
    else if (is_stateful || traits->takes_references)
      own->touches_unknown |= is_unfollowed_handle(site, traits, i);
  }
  own->touches_unknown |= is_stateful && !traits->has_rule && !takes_handle;
  if (!takes_handle && !own->touches_unknown) return;
  own->effect = traits->only_reads ? EFFECT_READS : EFFECT_WRITES;
  if (node_is(site_node(site), "ReadVariableOp"))
    give_output(finder, site, fixed_value(finder, site_resource(site, 0)));
  if (traits->only_reads || !takes_handle) return;
  const Tf__OpDef *signature = traits->signature;
  if (!signature || may_pass_handles(site)) give_up_on(finder, site);
  else if (signature->n_output_arg && signature->output_arg[0]->is_ref)
    give_output(finder, site, site_input(site, 0));
}

static void follow_node(Finder *finder, Site site, Outline *outline, bool decides_switches) {
  const Node *node = site_node(site);
  NodeEffect *own = site_effect(site);
  *own = (NodeEffect){.role = flow_role(node), .live_port = -1};
  own->is_dead = is_dead_node(site);
  if (own->is_dead || follow_passing(finder, site, decides_switches)) return;
  const OpTraits *traits = traits_of(finder, node->op);
  const CallKind *kind = node_call_kind(site.in->graph, node);
  if (kind) {
    own->effect = EFFECT_CALLS;
    if (!follow_call(finder, site, kind)) give_up_on(finder, site);
  } else if (node_is(node, "Const")) {
    const Fact **constant = &outline->constants[site.id];
    if (!*constant)
      *constant = constant_fact(finder, node_attr(site.in->graph, node, "value").bytes, false);
    give_output(finder, site, *constant);
  } else if (node_variable_kind(node) || node_is_table(node)) {
    give_output(finder, site, handle_fact(finder, node, site));
  } else {
    follow_use(finder, site, traits);
    if (node_is(node, "RestoreV2")) follow_restore(finder, site);
    else if (outline->decides[site.id] && !own->effect && !own->role && traits->has_rule)
      follow_arithmetic(finder, site);
  }
}

// Specializations.

static bool site_writes(Site site) {
  const NodeEffect *own = site_effect(site);
  for (size_t i = 0; i < own->callee_count; i++)
    if (own->callees[i]->writes) return true;
  return own->effect == EFFECT_WRITES;
}

// Returns false if leaving out what is dead would lose a write that only dead nodes wait for.
static bool find_running(Finder *finder, Specialization *in, EdgeVec roots) {
  NodeIds pending = {0};
  for (size_t i = 0; i < roots.count; i++)
    if (roots.items[i].node != NO_NODE) vec_push(finder->arena, &pending, roots.items[i].node);
  while (pending.count) {
    NodeId id = vec_pop(&pending);
    if (in->nodes[id].runs) continue;
    in->nodes[id].runs = !in->nodes[id].is_dead;
    const Node *node = graph_node(in->graph, id);
    for (size_t i = 0; in->nodes[id].runs && i < node->input_count; i++) {
      Edge edge = node_inputs(in->graph, node)[i];
      if (edge.node != NO_NODE && !edge_is_dead(in, edge))
        vec_push(finder->arena, &pending, edge.node);
    }
  }
  bool is_whole = true;
  for (size_t i = 0; i < in->order.count; i++) {
    Site site = {in, in->order.items[i]};
    bool writes = site_writes(site);
    if (site_effect(site)->role == FLOW_MERGE && site_effect(site)->runs)
      check_merged_handles(finder, site);
    in->writes |= writes;
    is_whole &= !writes || site_effect(site)->runs;
  }
  return is_whole;
}

// The second output of a Merge counts its inputs, those that are ruled out too.
static bool is_shifted_index(Specialization *in, Edge edge) {
  if (edge.node == NO_NODE || edge.port != 1 || in->nodes[edge.node].role != FLOW_MERGE)
    return false;
  const Node *merge = graph_node(in->graph, edge.node);
  for (size_t i = 0; i < merge->input_count; i++)
    if (edge_is_dead(in, node_inputs(in->graph, merge)[i])) return true;
  return false;
}

static bool needs_dead_edge(Specialization *in, EdgeVec roots) {
  for (size_t i = 0; i < roots.count; i++) {
    Edge root = roots.items[i];
    if (!edge_is_control(root) && (edge_is_dead(in, root) || is_shifted_index(in, root)))
      return true;
  }
  for (size_t i = 0; i < in->order.count; i++) {
    Site site = {in, in->order.items[i]};
    const Node *node = site_node(site);
    if (site_effect(site)->role == FLOW_MERGE && takes_list(node)) return true;
    for (size_t k = 0; site_effect(site)->runs && k < node->input_count; k++)
      if (is_shifted_index(in, node_inputs(in->graph, node)[k])) return true;
  }
  return false;
}

// TensorFlow 1's branches are decided, unless that loses something.
static void follow_nodes(Finder *finder, Specialization *in, Outline *outline, Facts arguments) {
  size_t size = graph_size(in->graph);
  in->order = outline->order;
  for (bool decides_switches = true;; decides_switches = false) {
    in->nodes = NEW_ARRAY(finder->arena, NodeEffect, size);
    for (NodeId id = 0; id < size; id++) in->nodes[id].live_port = -1;
    NodeId first_argument = in->body ? in->body->first_argument : (NodeId)size;
    for (size_t i = 0; i < arguments.count; i++)
      give_output(finder, (Site){in, first_argument + (NodeId)i}, arguments.items[i]);
    for (size_t i = 0; i < in->order.count; i++)
      if (in->order.items[i] < first_argument)
        follow_node(finder, (Site){in, in->order.items[i]}, outline, decides_switches);
    bool is_whole = find_running(finder, in, outline->roots);
    if (!decides_switches || (is_whole && !needs_dead_edge(in, outline->roots))) return;
  }
}

static void record_write(Finder *finder, Site site) {
  const OpTraits *traits = traits_of(finder, site_node(site)->op);
  for (size_t i = 0, count = site_input_count(site); i < count; i++) {
    Resource *resource = site_resource(site, i);
    if (resource && (!resource->is_reference || op_takes_reference(traits->signature, i)))
      vec_push(finder->arena, &resource->writes, site);
  }
  if (site_effect(site)->touches_unknown)
    vec_push(finder->arena, &finder->effects->unknown.writes, site);
}

// Only now is it known which specializations are called, and which were only tried.
static void record_sites(Finder *finder, Specialization *in) {
  for (size_t i = 0; i < in->order.count; i++) {
    Site site = {in, in->order.items[i]};
    const NodeEffect *own = site_effect(site);
    if (!own->runs) continue;
    if (own->effect == EFFECT_WRITES) record_write(finder, site);
    const Resource *resource = site_resource(site, 0);
    if (!resource && !traits_of(finder, site_node(site)->op)->has_rule)
      finder->effects->has_blocker = true;
    for (size_t k = 0; k < own->callee_count; k++) {
      vec_push(finder->arena, &own->callees[k]->callers, site);
      if (own->callees[k]->callers.count == 1) record_sites(finder, own->callees[k]);
    }
  }
}

// A function that is not followed can still reach a resource by its name.
static void let_named_escape(Finder *finder) {
  Functions functions =
      called_functions(finder->graph, finder->opaque_calls.items, finder->opaque_calls.count);
  for (size_t i = 0; i < functions.count; i++) {
    Span rest = functions.items[i]->wire;
    for (WireField each; wire_next_of(&rest, FunctionDef_node_def, WIRE_BYTES, &each);) {
      Node node = {each.bytes, wire_get_bytes(each.bytes, NodeDef_name),
                   wire_get_bytes(each.bytes, NodeDef_op)};
      if (node_variable_kind(&node) || node_is_table(&node))
        let_escape(handle_fact(finder, &node, (Site){0}));
    }
  }
}

Effects *find_effects(const Graph *graph, EdgeVec roots, EffectsOptions options) {
  Arena *arena = graph->arena;
  Effects *effects = NEW(arena, Effects);
  *effects = (Effects){NEW(arena, Specialization), {arena}};
  Finder finder = {arena,   graph,   effects, options, {arena},
                   {arena}, {arena}, {arena}, {arena}, .budget = LIMIT_RELOWERED_NODES};
  ReportMark mark = report_mark(graph->context);
  effects->top->graph = graph;
  follow_nodes(&finder, effects->top, new_outline(&finder, graph, NULL, roots), (Facts){0});
  record_sites(&finder, effects->top);
  let_named_escape(&finder);
  report_rewind(graph->context, mark);
  return effects;
}
