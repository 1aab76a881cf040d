// One pass over each specialization, in the order of its edges, computes each node's facts from
// those of its inputs. What cannot be followed is taken to read and write all that it could reach.
#include "tf2xla/freeze/effects/effects.h"

#include "base/limits.h"
#include "graph/ops/variables.h"
#include "proto/fields.h"
#include "tf2xla/freeze/effects/finder.h"
#include "tf2xla/freeze/references.h"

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

bool edge_is_dead(const Specialization *in, Edge edge) {
  if (edge.node == NO_NODE) return false;
  const NodeEffect *producer = &in->nodes[edge.node];
  return producer->is_dead ||
         (producer->live_port >= 0 && !edge_is_control(edge) && edge.port != producer->live_port);
}

Resource *find_resource(const Effects *effects, const Node *node) {
  if (!node_variable_kind(node) && !node_is_table(node)) return NULL;
  return table_get(&effects->resources, resource_identity(effects->top->graph, node));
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
      finder_check_merged_handles(finder, site);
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
    if (site_effect(site)->role == FLOW_MERGE && node_takes_list(node)) return true;
    for (size_t k = 0; site_effect(site)->runs && k < node->input_count; k++)
      if (is_shifted_index(in, node_inputs(in->graph, node)[k])) return true;
  }
  return false;
}

void finder_follow_nodes(Finder *finder, Specialization *in, Outline *outline, Facts arguments) {
  size_t size = graph_size(in->graph);
  in->order = outline->order;
  for (bool decides_switches = true;; decides_switches = false) {
    in->nodes = NEW_ARRAY(finder->arena, NodeEffect, size);
    for (NodeId id = 0; id < size; id++) in->nodes[id].live_port = -1;
    NodeId first_argument = in->body ? in->body->first_argument : (NodeId)size;
    for (size_t i = 0; i < arguments.count; i++)
      site_set_output(finder, (Site){in, first_argument + (NodeId)i}, arguments.items[i]);
    for (size_t i = 0; i < in->order.count; i++)
      if (in->order.items[i] < first_argument)
        finder_follow_node(finder, (Site){in, in->order.items[i]}, outline, decides_switches);
    bool is_whole = find_running(finder, in, outline->roots);
    if (!decides_switches || (is_whole && !needs_dead_edge(in, outline->roots))) return;
  }
}

static void record_write(Finder *finder, Site site) {
  const OpTraits *traits = finder_op_traits(finder, site_node(site)->op);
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
    if (!resource && !finder_op_traits(finder, site_node(site)->op)->has_rule)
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
        fact_let_escape(finder_handle_fact(finder, &node, (Site){0}));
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
  finder_follow_nodes(&finder, effects->top, finder_new_outline(&finder, graph, NULL, roots),
                      (Facts){0});
  record_sites(&finder, effects->top);
  let_named_escape(&finder);
  report_rewind(graph->context, mark);
  return effects;
}
