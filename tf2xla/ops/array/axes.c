// Ops that compute with lists of sizes and axes, mostly on behalf of gradients and layout changes.
#include <string.h>

#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/rule/rule.h"

static Value with_leading_ones(Value sizes, int64_t length) {
  return pad_axis(sizes, scalar_like(sizes, 1), 0, length - dim(sizes, 0), 0);
}

static void lower_broadcast_args(Lowering *op) {
  Value a = input_of_rank(op, 0, 1), b = input_of_rank(op, 1, 1);
  if (is_constant(a) && is_constant(b)) {
    set_ints_output(op, 0, dims_broadcast(op->builder, shape_input(op, 0), shape_input(op, 1)));
    return;
  }
  int64_t rank = size_max(dim(a, 0), dim(b, 0));
  a = with_leading_ones(a, rank);
  set_output(op, 0, choose(equal(a, scalar_like(a, 1)), with_leading_ones(b, rank), a));
}

// The axes to sum over, for each operand. Unless the shapes are equal, these are all of size 1.
static void lower_broadcast_gradient_args(Lowering *op) {
  Ints shapes[] = {shape_input(op, 0), shape_input(op, 1)};
  int64_t rank = length_of(dims_broadcast(op->builder, shapes[0], shapes[1]));
  if (ints_equal(shapes[0], shapes[1])) rank = 0;
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    int64_t added = rank - length_of(shapes[i]);
    IntVec axes = {0};
    for (int64_t axis = 0; axis < rank; axis++)
      if (axis < added || shapes[i].items[axis - added] == 1) vec_push(op->arena, &axes, axis);
    set_ints_output(op, i, INTS_OF(axes));
  }
}

static void lower_concat_offset(Lowering *op) {
  Ints first = shape_input(op, 1);
  int64_t axis = axis_input(op, 0, length_of(first)), offset = 0;
  Ints zeros = dims_filled(op->builder, length_of(first), 0);
  for (size_t i = 0; i < op->output_count; i++) {
    Ints dims = shape_input(op, i + 1);
    require(op, ints_equal(dims_with(op->builder, dims, axis, first.items[axis]), first),
            "cannot join the shapes %s and %s along axis %lld", dims_text(op->builder, first),
            dims_text(op->builder, dims), (long long)axis);
    set_ints_output(op, i, dims_with(op->builder, zeros, axis, offset));
    offset = size_add(op->builder, offset, dims.items[axis]);
  }
}

static void lower_unravel_index(Lowering *op) {
  Value rest = input(op, 0);
  Values sizes = item_inputs(op, 1, dim(input_of_rank(op, 1, 1), 0));
  require(op, sizes.count && rank_of(rest) <= 1,
          "it needs sizes, and a scalar or vector of indices");
  Value *places = NEW_ARRAY(op->arena, Value, sizes.count);
  for (size_t axis = sizes.count; axis-- > 0;) {
    places[axis] = truncated_remainder(rest, sizes.items[axis]);
    rest = divide(rest, sizes.items[axis]);
  }
  set_output(op, 0, stack((Values){places, sizes.count}, 0));
}

// For each letter of the new format, such as NCHW, its place in the old one.
static Ints format_order(Lowering *op) {
  Span from = string_attr(op, "src_format"), to = string_attr(op, "dst_format");
  require(op, (from.size == 4 || from.size == 5) && to.size == from.size,
          "its formats should both have 4 letters, or both 5");
  IntVec order = {0};
  for (size_t i = 0; i < to.size; i++) {
    const char *found = memchr(from.data, to.data[i], from.size);
    vec_push(op->arena, &order, found ? found - from.data : -1);
  }
  require(op, ints_are_permutation(op->arena, INTS_OF(order)),
          "its formats should be two orders of the same letters");
  return INTS_OF(order);
}

// The table is there twice, so that a negative axis finds its place too.
static void lower_dim_map(Lowering *op) {
  Value axes = input(op, 0);
  Ints places = axes_inverse(op->builder, format_order(op));
  Value table = constant_ints(op->builder, type_of(axes), dims_concat(op->builder, places, places));
  Value entries = add(axes, scalar_int(op->builder, type_of(axes), length_of(places)));
  set_output(op, 0, gather_along(table, entries, 0, 0));
}

// The same order, for a list that leaves out the batch and the features.
static Ints spatial_order(Lowering *op, Ints order) {
  Span from = string_attr(op, "src_format");
  IntVec spatial = {0};
  for (size_t i = 0; i < from.size; i++)
    if (from.data[i] == 'H' || from.data[i] == 'W' || (from.data[i] == 'D' && from.size == 5))
      vec_push(op->arena, &spatial, (int64_t)i);
  IntVec kept = {0};
  for (size_t i = 0; i < order.count; i++)
    for (size_t k = 0; k < spatial.count; k++)
      if (spatial.items[k] == order.items[i]) vec_push(op->arena, &kept, (int64_t)k);
  return INTS_OF(kept);
}

static void lower_vec_permute(Lowering *op) {
  Value x = input_of_least_rank(op, 0, 1);
  Ints order = format_order(op);
  if (dim(x, 0) == length_of(order) - 2) order = spatial_order(op, order);
  require(op, dim(x, 0) == length_of(order) && rank_of(x) <= 2,
          "%s does not have a row for each letter of its formats", shape_text(x));
  set_output(op, 0, gather_listed(x, order, 0));
}

const LoweringRule axes_rules[] = {
    {"BroadcastArgs", lower_broadcast_args},
    {"BroadcastGradientArgs", lower_broadcast_gradient_args},
    {"ConcatOffset", lower_concat_offset},
    {"DataFormatDimMap", lower_dim_map},
    {"DataFormatVecPermute", lower_vec_permute},
    {"UnravelIndex", lower_unravel_index},
    {0},
};
