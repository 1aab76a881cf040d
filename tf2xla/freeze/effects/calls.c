// Following calls, branches and loops into their functions. Calls that know the same of their
// arguments share a specialization.
#include "base/limits.h"
#include "graph/ops/signature.h"
#include "proto/fields.h"
#include "tf2xla/freeze/effects/finder.h"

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

Outline *finder_new_outline(Finder *finder, const Graph *graph, const FunctionBody *body,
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
  return slot->value = finder_new_outline(finder, body->graph, body, roots);
}

// Calls.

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
  finder_follow_nodes(finder, made, outline, arguments);
  finder->depth--;
  return slot->value = made;
}

static Facts call_arguments(Finder *finder, Site site, size_t first) {
  size_t count = site_input_count(site) - first;
  Facts arguments = {NEW_ARRAY(finder->arena, const Fact *, count), count};
  for (size_t i = 0; i < count; i++) {
    const Fact *fact = finder_input_value(finder, site, first + i);
    arguments.items[i] = fact && fact->is_local ? NULL : fact;
  }
  return arguments;
}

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
      !finder_read_integer(finder, finder_input_value(finder, site, 0), &value))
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

void fact_let_escape(const Fact *fact) {
  if (fact && fact->resource) fact->resource->escapes = true;
}

// What is known of a loop's variable must hold after an iteration too, or else it is followed
// again.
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
      fact_let_escape(first);
      fact_let_escape(next);
      is_stable &= !first;
      arguments.items[i] = NULL;
    }
  }
  own->outputs = arguments.items;
  own->output_count = arguments.count;
  return true;
}

bool node_takes_list(const Node *node) {
  return wire_count(node->wire, NodeDef_input) != node->input_count;
}

bool finder_follow_call(Finder *finder, Site site, const CallKind *kind) {
  NodeEffect *own = site_effect(site);
  size_t inputs = site_input_count(site);
  if (inputs < kind->first_argument || node_takes_list(site_node(site))) return false;
  Spans names = called_names(finder, site, kind);
  Facts arguments = call_arguments(finder, site, kind->first_argument);
  if (kind->is_loop) return follow_loop(finder, site, names, arguments);
  decide_branch(finder, site, kind, &names);
  if (!specialize_all(finder, site, names, arguments)) return false;
  size_t count = own->callees[0]->body->results.count;
  const Fact **outputs = site_new_outputs(finder, site, count);
  for (size_t i = 0; i < count; i++) outputs[i] = result_fact(own->callees[0], i);
  for (size_t b = 1; b < own->callee_count; b++) {
    if (own->callees[b]->body->results.count != count) return false;
    for (size_t i = 0; i < count; i++) {
      if (result_fact(own->callees[b], i) == outputs[i]) continue;
      fact_let_escape(outputs[i]);
      fact_let_escape(result_fact(own->callees[b], i));
      outputs[i] = NULL;
    }
  }
  return true;
}

void finder_give_up_on(Finder *finder, Site site) {
  NodeEffect *own = site_effect(site);
  *own = (NodeEffect){.effect = EFFECT_WRITES, .live_port = -1, .touches_unknown = true};
  for (size_t i = 0, count = site_input_count(site); i < count; i++)
    fact_let_escape(site_input(site, i));
  vec_push(finder->arena, &finder->opaque_calls, site_node(site)->wire);
}
