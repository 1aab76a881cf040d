// First a walk back from what is wanted marks the nodes that stay and the values that are used.
// Using a resource's contents keeps every write to it, wherever that is, since the next call of the
// model sees it. Then each specialization is written out again. No signature changes: an argument
// or a result that is not used is given a filler, so that its producer can go.
#include "tf2xla/freeze/trim.h"

#include "graph/dense_tensor.h"
#include "graph/ops/signature.h"
#include "graph/ops/variables.h"
#include "proto/fields.h"
#include "proto/schema/tf_op.pb-c.h"
#include "tf2xla/rule/types.h"

typedef struct {
  bool *used_ports; // Of a call.
  Substitute substitute;
  bool is_kept, is_used;
  bool orders;        // It is kept, or comes after a node that is.
  bool has_anchor[2]; // Of a Switch: the Identity of each port has been added.
} NodeUse;

typedef struct Use {
  NodeUse *nodes;
  bool *used_results;
  bool is_called;  // By a node that is kept.
  bool has_effect; // It holds a write that is kept, so every call of it is.
  Span name;       // Of the function that it is written as.
} Use;

// With CONTROL_PORT, to keep the node; else to use an output too.
typedef struct {
  Site site;
  int32_t port;
} Demand;

typedef struct {
  Arena *arena;
  Graph *graph;
  Effects *effects;
  TrimOptions options;
  Vec(Demand) pending;
  Table written; // A FunctionDef under its old name, to the Span of its new one.
} Trimmer;

static Use *use_of(Trimmer *trimmer, Specialization *in) {
  if (in->use) return in->use;
  size_t results = in->body ? in->body->results.count : 0;
  Use use = {NEW_ARRAY(trimmer->arena, NodeUse, graph_size(in->graph)),
             NEW_ARRAY(trimmer->arena, bool, results)};
  return in->use = arena_copy(trimmer->arena, &use, sizeof use);
}

static NodeUse *node_use(Trimmer *trimmer, Site site) {
  return &use_of(trimmer, site.in)->nodes[site.id];
}

static Edge input_edge(Site site, size_t index) {
  return node_inputs(site.in->graph, site_node(site))[index];
}

static const CallKind *kind_of(Site call) {
  return node_call_kind(call.in->graph, site_node(call));
}

// A loop's condition gives none of its node's results.
static size_t first_giver(Site call) { return kind_of(call)->is_loop; }

static bool has_filler(DataType type) {
  return element_type_of(type) || type == DT_STRING || type == DT_VARIANT;
}

// Marking.

static void demand(Trimmer *trimmer, Site site, int32_t port) {
  vec_push(trimmer->arena, &trimmer->pending, (Demand){site, port});
}

static void keep_effect(Trimmer *trimmer, Site site) {
  demand(trimmer, site, CONTROL_PORT);
  Use *use = use_of(trimmer, site.in);
  if (use->has_effect) return;
  use->has_effect = true;
  for (size_t i = 0; i < site.in->callers.count; i++)
    keep_effect(trimmer, site.in->callers.items[i]);
}

// Whatever has escaped may be any of the state that is not followed.
static void make_live(Trimmer *trimmer, Resource *resource) {
  if (resource->is_live) return;
  resource->is_live = true;
  for (size_t i = 0; i < resource->writes.count; i++)
    keep_effect(trimmer, resource->writes.items[i]);
  Effects *effects = trimmer->effects;
  if (resource->escapes) make_live(trimmer, &effects->unknown);
  if (resource != &effects->unknown) return;
  for (TableEntry *each = NULL; (each = table_next(&effects->resources, each));)
    if (((Resource *)each->value)->escapes) make_live(trimmer, each->value);
}

static void use_edge(Trimmer *trimmer, Specialization *in, Edge edge, bool passes_handle,
                     bool passes_reference) {
  if (!edge_carries_data(edge) || edge_is_dead(in, edge)) return;
  const Fact *fact = edge_fact(in, edge);
  if (fact && fact->resource && !(fact->resource->is_reference ? passes_reference : passes_handle))
    make_live(trimmer, fact->resource);
  demand(trimmer, (Site){in, edge.node}, edge.port);
}

static void use_input(Trimmer *trimmer, Site site, size_t index) {
  Effect effect = site_effect(site)->effect;
  bool is_condition = site_effect(site)->role == FLOW_SWITCH && index == 1;
  use_edge(trimmer, site.in, input_edge(site, index),
           effect == EFFECT_PASSES || effect == EFFECT_CALLS,
           effect == EFFECT_PASSES && !is_condition &&
               span_starts_with(site_node(site)->op, SPAN("Ref")));
}

// A loop's variable is its input, its argument, its result and its output, all or none.
static void use_argument(Trimmer *trimmer, Site call, size_t index) {
  if (kind_of(call)->is_loop) demand(trimmer, call, (int32_t)index);
  else use_input(trimmer, call, kind_of(call)->first_argument + index);
}

// The functions of one node must agree on which results are real, for their shapes to match.
static void use_result(Trimmer *trimmer, Specialization *callee, size_t index) {
  bool *is_used = &use_of(trimmer, callee)->used_results[index];
  if (*is_used) return;
  *is_used = true;
  use_edge(trimmer, callee, callee->body->results.items[index], true, false);
  for (size_t i = 0; i < callee->callers.count; i++) {
    Site call = callee->callers.items[i];
    bool is_condition = first_giver(call) && site_effect(call)->callees[1] != callee;
    if (node_use(trimmer, call)->is_kept && site_effect(call)->callee_count > 1 && !is_condition)
      demand(trimmer, call, (int32_t)index);
  }
}

// TensorFlow 1's control flow stays whole, since it says where each node runs.
static void keep_structure(Trimmer *trimmer, Specialization *in) {
  Use *use = use_of(trimmer, in);
  if (use->is_called) return;
  use->is_called = true;
  for (size_t i = 0; i < in->order.count; i++) {
    Site site = {in, in->order.items[i]};
    const NodeEffect *own = site_effect(site);
    if (own->runs && own->role != FLOW_PLAIN && own->role != FLOW_IDENTITY && !own->is_decided)
      demand(trimmer, site, CONTROL_PORT);
  }
}

static void keep_call(Trimmer *trimmer, Site call) {
  const NodeEffect *own = site_effect(call);
  node_use(trimmer, call)->used_ports = NEW_ARRAY(trimmer->arena, bool, own->output_count);
  if (kind_of(call)->first_argument && !own->decided_branch.data) use_input(trimmer, call, 0);
  for (size_t k = 0; k < own->callee_count; k++) {
    Specialization *callee = own->callees[k];
    const FunctionBody *body = callee->body;
    const Use *use = use_of(trimmer, callee);
    keep_structure(trimmer, callee);
    for (size_t i = 0; i < body->argument_types.count; i++)
      if (use->nodes[body->first_argument + i].is_used ||
          !has_filler(body->argument_types.items[i]))
        use_argument(trimmer, call, i);
    for (size_t i = 0; i < body->results.count; i++) {
      if (k < first_giver(call)) use_result(trimmer, callee, i);
      else if (!has_filler(body->result_types.items[i]) ||
               (use->used_results[i] && own->callee_count > 1))
        demand(trimmer, call, (int32_t)i);
    }
  }
}

// Whether a Switch or an Enter that only says where nodes run can do without its value.
static bool can_pass_filler(Site site) {
  const NodeEffect *own = site_effect(site);
  const Node *node = site_node(site);
  if ((own->role != FLOW_SWITCH && own->role != FLOW_ENTER) || own->effect != EFFECT_PASSES ||
      span_starts_with(node->op, SPAN("Ref")) || !site_input_count(site) ||
      !has_filler((DataType)node_attr(site.in->graph, node, "T").integer))
    return false;
  NodeId producer = input_edge(site, 0).node;
  return producer != NO_NODE && site.in->nodes[producer].role != FLOW_MERGE;
}

static void keep_node(Trimmer *trimmer, Site site) {
  NodeUse *use = node_use(trimmer, site);
  const NodeEffect *own = site_effect(site);
  if (use->is_kept) return;
  use->is_kept = true;
  if (own->touches_unknown) make_live(trimmer, &trimmer->effects->unknown);
  if (own->effect == EFFECT_CALLS) {
    keep_call(trimmer, site);
    return;
  }
  if (site_resource(site, 0) && own->effect != EFFECT_PASSES && trimmer->options.substitute)
    use->substitute = trimmer->options.substitute(trimmer->options.state, site);
  if (use->substitute.function.data) make_live(trimmer, site_resource(site, 0));
  for (size_t i = can_pass_filler(site), count = site_input_count(site); i < count; i++)
    if (!use->substitute.function.data || i != use->substitute.unused_input)
      use_input(trimmer, site, i);
}

static void use_call_output(Trimmer *trimmer, Site call, size_t port) {
  const NodeEffect *own = site_effect(call);
  bool *used_ports = node_use(trimmer, call)->used_ports;
  if (port >= own->output_count || used_ports[port]) return;
  used_ports[port] = true;
  if (kind_of(call)->is_loop) use_input(trimmer, call, port);
  for (size_t k = first_giver(call); k < own->callee_count; k++)
    use_result(trimmer, own->callees[k], port);
}

static void meet_demand(Trimmer *trimmer, Demand wanted) {
  Site site = wanted.site;
  NodeUse *use = node_use(trimmer, site);
  const FunctionBody *body = site.in->body;
  bool is_argument = body && site.id >= body->first_argument;
  if (!is_argument) keep_node(trimmer, site);
  if (wanted.port == CONTROL_PORT) return;
  if (site_effect(site)->effect == EFFECT_CALLS)
    use_call_output(trimmer, site, (size_t)wanted.port);
  if (use->is_used) return;
  use->is_used = true;
  if (can_pass_filler(site)) use_input(trimmer, site, 0);
  for (size_t i = 0; is_argument && i < site.in->callers.count; i++)
    if (node_use(trimmer, site.in->callers.items[i])->is_kept)
      use_argument(trimmer, site.in->callers.items[i], site.id - body->first_argument);
}

static void mark_wanted(Trimmer *trimmer) {
  Effects *effects = trimmer->effects;
  for (TableEntry *each = NULL; (each = table_next(&effects->resources, each));) {
    Resource *resource = each->value;
    if (!resource->is_live) continue;
    resource->is_live = false;
    make_live(trimmer, resource);
  }
  keep_structure(trimmer, effects->top);
  for (size_t i = 0; i < trimmer->options.wanted.count; i++) {
    Edge edge = trimmer->options.wanted.items[i];
    if (!effects->top->nodes[edge.node].runs) continue;
    demand(trimmer, (Site){effects->top, edge.node}, CONTROL_PORT);
    use_edge(trimmer, effects->top, edge, false, false);
  }
  while (trimmer->pending.count) meet_demand(trimmer, vec_pop(&trimmer->pending));
}

// Writing.

typedef struct {
  Trimmer *trimmer;
  Specialization *in;
  Span *wires; // By node; NULL data for one that goes.
  Vec(Span) additions;
} Writer;

static Span fresh_name(const Writer *writer, Span stem, const char *suffix, size_t number) {
  Arena *arena = writer->trimmer->arena;
  Span name = arena_format(arena, "%.*s/%s_%zu", SPAN_ARGS(stem), suffix, number);
  while (graph_find(writer->in->graph, name) != NO_NODE)
    name = arena_format(arena, "%s_", name.data);
  return name;
}

// A control edge cannot tell a Switch's outputs apart, so it leads from an Identity of one.
static Span switch_anchor(Writer *writer, Edge edge) {
  Arena *arena = writer->trimmer->arena;
  const Node *node = graph_node(writer->in->graph, edge.node);
  Span name = fresh_name(writer, node->name, "taken", (size_t)edge.port);
  bool *has_anchor = &writer->in->use->nodes[edge.node].has_anchor[edge.port];
  if (*has_anchor) return name;
  *has_anchor = true;
  const char *in_function = edge.port ? "output_true:0" : "output_false:0";
  NodeDraft *anchor = draft_new(arena, name, "Identity");
  draft_add_input(anchor, arena_format(arena, "%.*s:%s", SPAN_ARGS(node->name),
                                       writer->in->body ? in_function
                                       : edge.port      ? "1"
                                                        : "0"));
  draft_set_attr(anchor, "T", node_attr(writer->in->graph, node, "T").wire);
  vec_push(arena, &writer->additions, draft_wire(anchor));
  return name;
}

static bool edge_orders(const Writer *writer, Edge edge) {
  return edge.node != NO_NODE && writer->in->use->nodes[edge.node].orders &&
         !edge_is_dead(writer->in, edge);
}

// Makes the draft wait for an edge whose value it does not take.
static void wait_for(Writer *writer, NodeDraft *draft, Edge edge) {
  if (!edge_orders(writer, edge)) return;
  bool is_branch = writer->in->nodes[edge.node].role == FLOW_SWITCH &&
                   (edge.port == 0 || edge.port == 1) &&
                   writer->in->nodes[edge.node].effect == EFFECT_PASSES;
  Span name =
      is_branch ? switch_anchor(writer, edge) : graph_node(writer->in->graph, edge.node)->name;
  draft_add_input(draft, arena_format(draft->arena, "^%.*s", SPAN_ARGS(name)));
}

// Returns the node's output as inputs spell it. `output` is its name in the op's signature.
static Span add_node(Writer *writer, const NodeDraft *node, const char *output) {
  Arena *arena = writer->trimmer->arena;
  vec_push(arena, &writer->additions, draft_wire(node));
  return writer->in->body ? arena_format(arena, "%.*s:%s:0", SPAN_ARGS(node->name), output)
                          : node->name;
}

static Span add_zeros(Writer *writer, Span name, DataType type, TensorShape shape, Edge edge) {
  Arena *arena = writer->trimmer->arena;
  NodeDraft *zeros =
      draft_constant(arena, name, dense_tensor_wire(arena, (DenseTensor){type, shape}));
  wait_for(writer, zeros, edge);
  return add_node(writer, zeros, "output");
}

// Returns the input that stands in the place of `edge`. For a variant it is a list of one zero.
static Span add_filler(Writer *writer, Span name, DataType type, Edge edge) {
  if (type != DT_VARIANT) return add_zeros(writer, name, type, (TensorShape){0}, edge);
  static const int64_t one = 1, none = 0;
  NodeDraft *list = draft_new(writer->trimmer->arena, name, "TensorListFromTensor");
  draft_add_input(list, add_zeros(writer, fresh_name(writer, name, "input", 0), DT_FLOAT,
                                  (TensorShape){&one, 1}, edge));
  draft_add_input(list, add_zeros(writer, fresh_name(writer, name, "input", 1), DT_INT32,
                                  (TensorShape){&none, 1}, edge));
  draft_set_number(list, "element_dtype", ATTR_TYPE, DT_FLOAT);
  draft_set_number(list, "shape_type", ATTR_TYPE, DT_INT32);
  return add_node(writer, list, "output_handle");
}

static void fill_input(Writer *writer, Site site, NodeDraft *draft, size_t index, DataType type) {
  draft->inputs.items[index] = add_filler(writer, fresh_name(writer, draft->name, "unused", index),
                                          type, input_edge(site, index));
  draft_drop_attr(draft, "_output_shapes");
}

static void remove_input(NodeDraft *draft, size_t index) {
  Span *at = draft->inputs.items + index;
  memmove(at, at + 1, (--draft->inputs.count - index) * sizeof *at);
}

static Span write_function(Trimmer *trimmer, Specialization *in);

static void append_renamed(Buffer *out, uint32_t field_number, Span func, Span name) {
  size_t start = wire_begin(out, field_number);
  wire_put_bytes(out, NameAttrList_name, name);
  for (WireField attr; wire_next_of(&func, NameAttrList_attr, WIRE_BYTES, &attr);)
    buffer_append(out, attr.whole);
  wire_end(out, start);
}

static void rename_callees(Writer *writer, Site call, NodeDraft *draft) {
  const CallKind *kind = kind_of(call);
  Specialization **callee = site_effect(call)->callees;
  if (!kind->functions[0]) draft->op = write_function(writer->trimmer, *callee);
  for (size_t i = 0; i < COUNT_OF(kind->functions) && kind->functions[i]; i++) {
    Attr attr = draft_attr(draft, kind->functions[i]);
    Buffer value = {.arena = draft->arena};
    AttrItems items = attr_items(attr, ATTR_FUNC);
    for (Attr item; attr_next_item(&items, &item);)
      append_renamed(&value, ListValue_func, item.bytes,
                     write_function(writer->trimmer, *callee++));
    if (attr.kind != ATTR_LIST)
      append_renamed(&value, AttrValue_func, attr.bytes,
                     write_function(writer->trimmer, *callee++));
    if (attr.kind == ATTR_LIST)
      draft_set_bytes(draft, kind->functions[i], ATTR_LIST, buffer_span(&value));
    else draft_set_attr(draft, kind->functions[i], buffer_span(&value));
  }
}

static void call_decided_branch(Writer *writer, Site call, NodeDraft *draft) {
  const NodeEffect *own = site_effect(call);
  Attr inputs = draft_attr(draft, "Tin"), outputs = draft_attr(draft, "Tout");
  Buffer function = {.arena = draft->arena};
  append_renamed(&function, AttrValue_func, own->decided_branch,
                 write_function(writer->trimmer, own->callees[0]));
  draft->op = span_starts_with(draft->op, SPAN("Stateless")) ? SPAN("PartitionedCall")
                                                             : SPAN("StatefulPartitionedCall");
  draft->attrs.count = 0;
  draft_set_bytes(draft, "Tin", ATTR_LIST, inputs.bytes);
  draft_set_bytes(draft, "Tout", ATTR_LIST, outputs.bytes);
  draft_set_attr(draft, "f", buffer_span(&function));
  remove_input(draft, 0);
  wait_for(writer, draft, input_edge(call, 0));
}

static bool is_argument_used(Site call, size_t index) {
  const NodeEffect *own = site_effect(call);
  if (kind_of(call)->is_loop) return call.in->use->nodes[call.id].used_ports[index];
  for (size_t k = 0; k < own->callee_count; k++) {
    const FunctionBody *body = own->callees[k]->body;
    if (own->callees[k]->use->nodes[body->first_argument + index].is_used ||
        !has_filler(body->argument_types.items[index]))
      return true;
  }
  return false;
}

static void edit_call(Writer *writer, Site call, NodeDraft *draft) {
  const NodeEffect *own = site_effect(call);
  const FunctionBody *body = own->callees[0]->body;
  for (size_t i = 0; i < body->argument_types.count; i++)
    if (!is_argument_used(call, i))
      fill_input(writer, call, draft, kind_of(call)->first_argument + i,
                 body->argument_types.items[i]);
  for (size_t i = 0; i < own->output_count; i++) {
    if (call.in->use->nodes[call.id].used_ports[i]) continue;
    draft_drop_attr(draft, "_output_shapes");
    draft_drop_attr(draft, "output_shapes");
  }
  if (own->decided_branch.data) call_decided_branch(writer, call, draft);
  else rename_callees(writer, call, draft);
}

// A call that only makes a resource becomes the node that does, where freezing can reach it.
static NodeDraft *hoist_resource(Site call) {
  const NodeEffect *own = site_effect(call);
  if (call.in->body || site_node(call)->input_count || own->output_count != 1 || !own->outputs[0] ||
      !own->outputs[0]->resource || own->callees[0]->writes)
    return NULL;
  const Node *node = &own->outputs[0]->resource->node;
  NodeDraft *draft = draft_of(call.in->graph->arena, node);
  Span shared_name = node_shared_name(call.in->graph, node);
  draft->name = site_node(call)->name;
  draft->inputs.count = 0;
  draft_set_bytes(draft, "shared_name", ATTR_STRING, shared_name.size ? shared_name : node->name);
  return draft;
}

// A Merge that only one input can reach passes it on.
static void edit_merge(Site site, NodeDraft *draft) {
  size_t count = site_input_count(site), live = 0;
  for (size_t i = 0; i < count; i++) live += !edge_is_dead(site.in, input_edge(site, i));
  if (live == count) return;
  for (size_t i = count; i-- > 0;)
    if (edge_is_dead(site.in, input_edge(site, i))) remove_input(draft, i);
  draft_drop_attr(draft, "_output_shapes");
  draft_set_number(draft, "N", ATTR_INT, (int64_t)live);
  if (live > 1) return;
  draft->op = node_is(site_node(site), "Merge") ? SPAN("Identity") : SPAN("RefIdentity");
  draft_drop_attr(draft, "N");
}

// Returns whether there was any.
static bool drop_lost_control_inputs(const Writer *writer, Site site, NodeDraft *draft) {
  size_t kept = 0, count = draft->inputs.count;
  for (size_t i = 0; i < count; i++) {
    Span input = draft->inputs.items[i], name = input;
    NodeId id = span_consume(&name, SPAN("^")) ? graph_find(site.in->graph, name) : NO_NODE;
    if (id == NO_NODE || edge_orders(writer, (Edge){id, CONTROL_PORT}))
      draft->inputs.items[kept++] = input;
  }
  draft->inputs.count = kept;
  return kept < count;
}

static Span write_kept_node(Writer *writer, Site site) {
  const Node *node = site_node(site);
  const NodeUse *use = &site.in->use->nodes[site.id];
  const NodeEffect *own = site_effect(site);
  NodeDraft *draft = own->effect == EFFECT_CALLS ? hoist_resource(site) : NULL;
  if (draft) return draft_wire(draft);
  draft = draft_of(writer->trimmer->arena, node);
  bool is_edited = drop_lost_control_inputs(writer, site, draft);
  if (own->effect == EFFECT_CALLS) {
    edit_call(writer, site, draft);
  } else if (use->substitute.function.data) {
    draft->op = use->substitute.function;
    draft->attrs.count = 0;
    remove_input(draft, use->substitute.unused_input);
    wait_for(writer, draft, input_edge(site, use->substitute.unused_input));
  } else if (own->role == FLOW_MERGE) {
    edit_merge(site, draft);
  } else if (can_pass_filler(site) && !use->is_used) {
    fill_input(writer, site, draft, 0, (DataType)draft_attr(draft, "T").integer);
  } else if (!is_edited) {
    return node->wire;
  }
  return draft_wire(draft);
}

static void write_nodes(Writer *writer) {
  Specialization *in = writer->in;
  NodeUse *uses = use_of(writer->trimmer, in)->nodes;
  writer->wires = NEW_ARRAY(writer->trimmer->arena, Span, graph_size(in->graph));
  for (size_t i = 0; i < in->order.count; i++) {
    Site site = {in, in->order.items[i]};
    const Node *node = site_node(site);
    if (!site_effect(site)->runs) continue;
    uses[site.id].orders = uses[site.id].is_kept;
    for (size_t k = 0; k < node->input_count; k++)
      uses[site.id].orders |= edge_orders(writer, input_edge(site, k));
    if (!uses[site.id].orders) continue;
    if (uses[site.id].is_kept) {
      writer->wires[site.id] = write_kept_node(writer, site);
      continue;
    }
    NodeDraft *no_op = draft_new(writer->trimmer->arena, node->name, "NoOp");
    for (size_t k = 0; k < node->input_count; k++) wait_for(writer, no_op, input_edge(site, k));
    writer->wires[site.id] = draft_wire(no_op);
  }
}

static void write_results(Writer *writer, Buffer *out) {
  const Specialization *in = writer->in;
  Span rest = in->function->wire;
  Table sources = {out->arena};
  for (WireField entry; wire_next_of(&rest, FunctionDef_ret, WIRE_BYTES, &entry);)
    table_set(&sources, wire_get_bytes(entry.bytes, MapEntry_key),
              arena_copy(out->arena, &entry.whole, sizeof entry.whole));
  for (size_t i = 0; i < in->body->results.count; i++) {
    Span name = span_of(in->function->signature->output_arg[i]->name);
    if (in->use->used_results[i]) {
      buffer_append(out, *(const Span *)table_get(&sources, name));
      continue;
    }
    size_t start = wire_begin(out, FunctionDef_ret);
    wire_put_bytes(out, MapEntry_key, name);
    wire_put_bytes(out, MapEntry_value,
                   add_filler(writer, fresh_name(writer, name, "unused_result", i),
                              in->body->result_types.items[i], in->body->results.items[i]));
    wire_end(out, start);
  }
}

// A function's control results are the nodes that a call must run: those that are left, and each
// that stands in the place of a stateful one.
static void write_control_results(const Writer *writer, Buffer *signature, Buffer *out) {
  const FunctionBody *body = writer->in->body;
  for (size_t i = 0; i < body->effects.count; i++) {
    NodeId id = body->effects.items[i];
    if (!writer->wires[id].data) continue;
    Span name = graph_node(body->graph, id)->name;
    wire_put_bytes(signature, OpDef_control_output, name);
    size_t start = wire_begin(out, FunctionDef_control_ret);
    wire_put_bytes(out, MapEntry_key, name);
    wire_put_bytes(out, MapEntry_value, name);
    wire_end(out, start);
  }
}

static Span trimmed_name(const Trimmer *trimmer, Span name) {
  Span fresh = arena_format(trimmer->arena, "%.*s_trimmed", SPAN_ARGS(name));
  for (size_t number = table_count(&trimmer->written); table_get(trimmer->graph->functions, fresh);
       number++)
    fresh = arena_format(trimmer->arena, "%.*s_trimmed_%zu", SPAN_ARGS(name), number);
  return fresh;
}

// Specializations that come out alike share a function. Returns its name.
static Span add_function(Trimmer *trimmer, Span old_name, Buffer *signature, Span rest) {
  Buffer wire = {.arena = trimmer->arena};
  wire_put_bytes(&wire, OpDef_name, old_name);
  buffer_append(&wire, rest);
  TableEntry *slot = table_entry(&trimmer->written, buffer_span(&wire));
  if (slot->value) return *(const Span *)slot->value;
  Span name = trimmed_name(trimmer, old_name);
  slot->value = arena_copy(trimmer->arena, &name, sizeof name);
  wire_put_bytes(signature, OpDef_name, name);
  wire.size = 0;
  wire_put_bytes(&wire, FunctionDef_signature, buffer_span(signature));
  buffer_append(&wire, rest);
  graph_set_function(trimmer->graph, buffer_span(&wire));
  return name;
}

// The function's attrs and those of its arguments go, since they may give shapes, or let TensorFlow
// swap in another function.
static Span write_function(Trimmer *trimmer, Specialization *in) {
  if (in->use->name.data) return in->use->name;
  Writer writer = {trimmer, in};
  Buffer signature = {.arena = trimmer->arena}, rest = {.arena = trimmer->arena};
  Span old = wire_get_message(trimmer->arena, in->function->wire, FunctionDef_signature);
  for (WireField field; wire_next(&old, &field);)
    if (field.number != OpDef_name && field.number != OpDef_control_output)
      buffer_append(&signature, field.whole);
  write_nodes(&writer);
  write_results(&writer, &rest);
  write_control_results(&writer, &signature, &rest);
  for (NodeId id = 0; id < in->body->first_argument; id++)
    if (writer.wires[id].data) wire_put_bytes(&rest, FunctionDef_node_def, writer.wires[id]);
  for (size_t i = 0; i < writer.additions.count; i++)
    wire_put_bytes(&rest, FunctionDef_node_def, writer.additions.items[i]);
  return in->use->name = add_function(trimmer, in->function->name, &signature, buffer_span(&rest));
}

void trim(Graph *graph, Effects *effects, TrimOptions options) {
  Trimmer trimmer = {graph->arena, graph, effects, options, .written = {graph->arena}};
  mark_wanted(&trimmer);
  Writer writer = {&trimmer, effects->top};
  write_nodes(&writer);
  size_t count = graph_size(graph);
  bool *stays = NEW_ARRAY(graph->arena, bool, count + writer.additions.count);
  for (size_t i = 0; i < writer.additions.count; i++)
    stays[graph_add_node(graph, writer.additions.items[i])] = true;
  for (NodeId id = 0; id < count; id++) {
    stays[id] = writer.wires[id].data;
    if (stays[id] && writer.wires[id].data != graph_node(graph, id)->wire.data)
      graph_replace_node(graph, id, writer.wires[id]);
  }
  graph_keep(graph, stays);
}
