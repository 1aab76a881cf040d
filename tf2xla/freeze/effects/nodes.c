// The facts and the effect of one node, from the facts of its inputs.
#include "base/limits.h"
#include "graph/ops/signature.h"
#include "graph/ops/variables.h"
#include "graph/value/tensor.h"
#include "proto/fields.h"
#include "tf2xla/freeze/effects/finder.h"
#include "tf2xla/freeze/evaluate.h"
#include "tf2xla/freeze/references.h"
#include "tf2xla/ops/catalog.h"

enum { SMALL_CONSTANT = 64 }; // In bytes, as a TensorProto.

// Facts.

const OpTraits *finder_op_traits(Finder *finder, Span op) {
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

const Fact *finder_handle_fact(Finder *finder, const Node *node, Site site) {
  bool is_in_function = site.in != finder->effects->top;
  if (is_in_function && !node_shared_name(finder->graph, node).size) return NULL;
  TableEntry *slot = table_entry(&finder->handles, resource_identity(finder->graph, node));
  if (!slot->value) {
    const Tf__OpDef *signature = finder_op_traits(finder, node->op)->signature;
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

const Fact *finder_input_value(Finder *finder, Site site, size_t index) {
  const Resource *resource = site_resource(site, index);
  return resource && resource->is_reference ? fixed_value(finder, resource)
                                            : site_input(site, index);
}

const Fact **site_new_outputs(Finder *finder, Site site, size_t count) {
  site_effect(site)->output_count = count;
  return site_effect(site)->outputs = NEW_ARRAY(finder->arena, const Fact *, count);
}

void site_set_output(Finder *finder, Site site, const Fact *fact) {
  if (fact) *site_new_outputs(finder, site, 1) = fact;
}

bool finder_read_integer(Finder *finder, const Fact *fact, int64_t *value) {
  Tensor tensor;
  if (!finder->options.decides_branches || !fact || !fact->constant.data ||
      fact->constant.size > SMALL_CONSTANT || tensor_read(finder->arena, fact->constant, &tensor) ||
      tensor.shape.rank || !type_set_has(INTEGER | BOOLEAN, tensor.type))
    return false;
  *value = element_load_int(element_type_of(tensor.type), tensor.data.data);
  return true;
}

// Nodes.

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
  return span_starts_with(site_node(site)->op, SPAN("Ref"))
             ? site_input(site, index)
             : finder_input_value(finder, site, index);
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
  if (common && (!returning || common->resource)) site_set_output(finder, site, common);
}

void finder_check_merged_handles(Finder *finder, Site site) {
  const Edge *edges = node_inputs(site.in->graph, site_node(site));
  const Fact *merged = edge_fact(site.in, (Edge){site.id, 0});
  for (size_t i = 0, count = site_input_count(site); i < count; i++) {
    const Fact *fact = passed_input(finder, site, i);
    if (edge_is_dead(site.in, edges[i]) || fact == merged) continue;
    fact_let_escape(fact);
    fact_let_escape(merged);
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
    const Fact **outputs = site_new_outputs(finder, site, 2);
    outputs[0] = outputs[1] = passed_input(finder, site, 0);
    if (decides_switches &&
        finder_read_integer(finder, finder_input_value(finder, site, 1), &condition))
      own->live_port = (int8_t)(condition != 0);
  } else if (own->role == FLOW_PLAIN ? node_is(node, "PlaceholderWithDefault")
                                     : own->role != FLOW_LOOP_CONDITION) {
    const Fact **outputs = site_new_outputs(finder, site, site_input_count(site));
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
  const Fact **outputs = site_new_outputs(finder, site, count);
  for (size_t i = 0; i < count; i++)
    outputs[i] =
        new_fact(finder, (Fact){.key = i < keys.count ? keys.items[i] : vec_last(&keys),
                                .slice = i < slices.count ? slices.items[i] : vec_last(&slices)});
}

static void follow_arithmetic(Finder *finder, Site site) {
  size_t count = site_input_count(site);
  Span *inputs = NEW_ARRAY(finder->arena, Span, count);
  for (size_t i = 0; i < count; i++) {
    const Fact *fact = finder_input_value(finder, site, i);
    if (!fact || !fact->constant.data) return;
    inputs[i] = fact->constant;
  }
  Span value = evaluate_small_node(site.in->graph, site_node(site), inputs, count);
  site_set_output(finder, site, constant_fact(finder, value, true));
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
    site_set_output(finder, site, fixed_value(finder, site_resource(site, 0)));
  if (traits->only_reads || !takes_handle) return;
  const Tf__OpDef *signature = traits->signature;
  if (!signature || may_pass_handles(site)) finder_give_up_on(finder, site);
  else if (signature->n_output_arg && signature->output_arg[0]->is_ref)
    site_set_output(finder, site, site_input(site, 0));
}

void finder_follow_node(Finder *finder, Site site, Outline *outline, bool decides_switches) {
  const Node *node = site_node(site);
  NodeEffect *own = site_effect(site);
  *own = (NodeEffect){.role = flow_role(node), .live_port = -1};
  own->is_dead = is_dead_node(site);
  if (own->is_dead || follow_passing(finder, site, decides_switches)) return;
  const OpTraits *traits = finder_op_traits(finder, node->op);
  const CallKind *kind = node_call_kind(site.in->graph, node);
  if (kind) {
    own->effect = EFFECT_CALLS;
    if (!finder_follow_call(finder, site, kind)) finder_give_up_on(finder, site);
  } else if (node_is(node, "Const")) {
    const Fact **constant = &outline->constants[site.id];
    if (!*constant)
      *constant = constant_fact(finder, node_attr(site.in->graph, node, "value").bytes, false);
    site_set_output(finder, site, *constant);
  } else if (node_variable_kind(node) || node_is_table(node)) {
    site_set_output(finder, site, finder_handle_fact(finder, node, site));
  } else {
    follow_use(finder, site, traits);
    if (node_is(node, "RestoreV2")) follow_restore(finder, site);
    else if (outline->decides[site.id] && !own->effect && !own->role && traits->has_rule)
      follow_arithmetic(finder, site);
  }
}
