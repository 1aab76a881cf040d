// Choosing between an op's rules, and the inputs and outputs whose sizes vary.
#include "tf2xla/rule/sizes.h"

#include "graph/traversal.h"
#include "tf2xla/promised_bounds.h"
#include "tf2xla/rule/translation.h"

enum { MOST_STEPS_BACK = 1000 };

// Makes it a constant if its intervals allow only one value. Returns whether it is one.
static bool pin(Datum *datum) {
  if (!datum->tensor || datum->sizes) return false;
  if (is_constant(datum->tensor)) return true;
  const Literal *literal = pinned_value(datum->tensor);
  if (literal) *datum = (Datum){constant(builder_of(datum->tensor), literal)};
  return literal != NULL;
}

_Noreturn static void refuse_bounded(Lowering *op, size_t index) {
  op->builder->hint = "pad it to a fixed size first, or move the op ahead of what selects from it";
  refuse(op, "%s is %s, whose size depends on data, and this op needs a fixed one",
         input_name(op, index), bounded_text(datum_bounded(op->inputs[index])));
}

// Of a shape with one bounded size, the others are constants, and so is all that follows from them.
// A loop's condition is left as it is written, since it may say how far a size grows.
static void pin_outputs(Lowering *op) {
  unsigned kinds = KIND_INTEGER | (op->translation->condition_depth ? 0 : KIND_PRED);
  for (Datum *output = op->outputs; output && output < op->outputs + op->output_count; output++)
    if (output->tensor && has_kind(output->tensor, kinds) &&
        element_count(output->tensor) <= MOST_PINNED_ITEMS)
      output->is_from_sizes = !pin(output);
}

void run_fitting_rule(Lowering *op) {
  const BoundedRule *bounded = op->bounded;
  bool varies = false, is_from_sizes = false;
  for (size_t i = 0; i < op->input_count; i++) {
    Datum *datum = &op->inputs[i];
    if (datum->sizes && !(bounded && is_among(bounded->takes, i))) refuse_bounded(op, i);
    varies |= datum->sizes || (bounded && is_among(bounded->sizing, i) && !pin(datum));
    is_from_sizes |= datum->is_from_sizes;
  }
  (varies && bounded->lower ? bounded->lower : op->rule->lower)(op);
  if (is_from_sizes) pin_outputs(op);
}

Bounded bounded_input(Lowering *op, size_t index) {
  Value data = input(op, index);
  return (Bounded){data, op->inputs[index].sizes};
}

Bounded ranked_input(Lowering *op, size_t index, int64_t rank) {
  if (rank < 0) input_of_least_rank(op, index, -rank);
  else input_of_rank(op, index, rank);
  return bounded_input(op, index);
}

void set_bounded_output(Lowering *op, size_t index, Bounded x) {
  x = bounded_tightened(x);
  set_output(op, index, x.data);
  op->outputs[index].sizes = x.sizes;
}

void replace_input(Lowering *op, size_t index, Value value) { op->inputs[index] = (Datum){value}; }

void size_output(Lowering *op, size_t index, Extents extents) {
  Value data = op->outputs[index].tensor;
  Extents all = {0}; // The caller's list may be on its stack, where it cannot grow.
  for (size_t axis = 0; axis < extents.count; axis++) {
    Extent extent = extents.items[axis];
    if (!extent.size && axis < dims_of(data).count) extent.bound = dims_of(data).items[axis];
    vec_push(op->builder->arena, &all, extent);
  }
  extents_append(&all, (Bounded){data}, (int64_t)all.count, rank_of(data));
  set_bounded_output(op, index, bounded(data, all));
}

TensorShape known_shape(Bounded x) {
  Ints dims = dims_of(x.data);
  for (int64_t axis = 0; axis < length_of(dims); axis++)
    if (is_bounded_on(x, axis)) dims = dims_with(builder_of(x.data), dims, axis, UNKNOWN_DIM);
  return (TensorShape){dims.items, dims.count};
}

void require_static_axes(Lowering *op, size_t index, Ints axes) {
  Bounded x = bounded_input(op, index);
  for (size_t i = 0; i < axes.count; i++)
    require(op, !extent_of(x, axes.items[i]).size,
            "%s is %s, but this op needs a fixed size on its axis %lld", input_name(op, index),
            bounded_text(x), (long long)axis_of(x.data, axes.items[i]));
}

// A tensor, in the function that `op` is in.
typedef struct {
  const Lowering *op;
  const Caller *caller;
  Edge edge;
} Place;

static Edge data_edge(const Graph *graph, const Node *node, size_t index) {
  const Edge *edges = node_inputs(graph, node);
  for (size_t i = 0; i < node->input_count; i++)
    if (edge_carries_data(edges[i]) && index-- == 0) return edges[i];
  return (Edge){NO_NODE};
}

// How many of a tensor's items are integers with no bound.
static int64_t unbounded_items(Place place) {
  NodeResult result =
      place.edge.node == NO_NODE ? (NodeResult){0} : place.op->results[place.edge.node];
  Value x = result.outputs && (size_t)place.edge.port < result.count
                ? result.outputs[place.edge.port].tensor
                : NULL;
  if (!x || !has_kind(x, KIND_INTEGER)) return 0;
  if (element_count(x) > MOST_PINNED_ITEMS)
    return interval_of(x).most > INT32_MAX ? element_count(x) : 0;
  int64_t count = 0;
  for (int64_t i = 0; i < element_count(x); i++) count += interval_of_item(x, i).most > INT32_MAX;
  return count;
}

// A step towards a tensor that is fit to be given a bound: out of a function's argument, and out of
// a shape, where a bound would hold the other sizes too. Returns whether there is one.
static bool step_back(Place *place) {
  const Graph *graph = place->op->graph;
  if (place->caller && place->edge.node >= place->caller->first_argument) {
    const Lowering *outer = place->caller->op;
    size_t from_end = graph_size(graph) - place->edge.node;
    Place passed = {outer, place->caller->outer,
                    data_edge(outer->graph, outer->node, outer->input_count - from_end)};
    if (passed.edge.node != NO_NODE) *place = passed;
    return passed.edge.node != NO_NODE;
  }
  const Node *node = graph_node(graph, place->edge.node);
  Value x = place->op->results[place->edge.node].outputs[place->edge.port].tensor;
  bool passes_on = node_is(node, "Identity") || node_is(node, "Enter") || node_is(node, "Switch");
  if (!passes_on && unbounded_items(*place) == element_count(x) && !node_is(node, "Pack"))
    return false;
  Place earlier = *place;
  for (size_t i = 0; (earlier.edge = data_edge(graph, node, i)).node != NO_NODE; i++)
    if (unbounded_items(earlier)) return *place = earlier, true;
  return false;
}

static Span tensor_to_bound(Lowering *op, size_t index) {
  Place place = {op, op->translation->caller, data_edge(op->graph, op->node, index)};
  for (int step = 0; step < MOST_STEPS_BACK && step_back(&place);) step++;
  TensorId id = user_tensor_id(
      (TensorId){graph_node(place.op->graph, place.edge.node)->name, place.edge.port});
  Span name = tensor_id_text(op->arena, id);
  return place.caller ? arena_format(op->arena, "%.*s@%.*s", SPAN_ARGS(name),
                                     SPAN_ARGS(place.caller->function))
                      : name;
}

int64_t bound_from_input(Lowering *op, size_t index, Value x) {
  double most = interval_of(x).most;
  if (most <= INT32_MAX) return (int64_t)fmax(most, -1);
  const char *why = "is too large", *name = quoted(op->graph->context, tensor_to_bound(op, index));
  fold(input(op, index), &why);
  op->builder->hint =
      arena_format(op->arena, "if it is never more than some N, pass --bound %s=N", name).data;
  refuse(op, "%s sets a size, but no bound is known for tensor %s: it %s", input_name(op, index),
         name, why);
}

Extent extent_from_input(Lowering *op, size_t index, Value size) {
  const Literal *known = is_constant(size) ? fold(size, NULL) : NULL;
  int64_t bound = known ? literal_int(known, 0) : bound_from_input(op, index, size);
  require(op, bound >= 0, "%s gives a negative size", input_name(op, index));
  return known ? (Extent){bound} : extent_within(size, bound);
}

Extent extent_input(Lowering *op, size_t index) {
  return extent_from_input(op, index, number_input(op, index));
}

Extents extents_input(Lowering *op, size_t index) {
  Values sizes = item_inputs(op, index, element_count(input(op, index)));
  Extents extents = {0};
  for (size_t i = 0; i < sizes.count; i++)
    vec_push(op->arena, &extents, extent_from_input(op, index, sizes.items[i]));
  return extents;
}

EdgePair edge_pair_input(Lowering *op, size_t index, int64_t count, int64_t axis) {
  Value edges = flatten(input_of_dims(op, index, INTS(count, 2)));
  return (EdgePair){squeeze(slice_axis(edges, 0, 2 * axis, 2 * axis + 1), 0),
                    squeeze(slice_axis(edges, 0, 2 * axis + 1, 2 * axis + 2), 0)};
}

void apply_promised_bounds(Builder *builder, const Graph *graph, const Node *node,
                           NodeResult result) {
  PromisedBounds bounds = node_promised_bounds(graph, node);
  for (PromisedBound bound; promised_bounds_next(&bounds, &bound);) {
    Value x = (uint64_t)bound.port < result.count ? result.outputs[bound.port].tensor : NULL;
    if (!x || !has_kind(x, KIND_INTEGER))
      builder_fail(builder, "output %lld has been given a bound, but is not an integer",
                   (long long)bound.port);
    for (int64_t i = 0; i < element_count(x) && i < MOST_PINNED_ITEMS; i++)
      if (is_constant(x) || element_count(x) > 1)
        if (interval_of_item(x, i).least > (double)bound.most)
          builder_fail(builder, "it has been given the bound %lld, but holds %.0f",
                       (long long)bound.most, interval_of_item(x, i).least);
    Value most = int_like(x, bound.most);
    if (interval_of(most).least == (double)bound.most) // Else the type itself holds it lower.
      result.outputs[bound.port].tensor = minimum(x, most);
  }
}
