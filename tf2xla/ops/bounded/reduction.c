// Ops that combine or order the elements along an axis, whose padding must not count.
#include "tf2xla/ops/bounded/bounded.h"
#include "tf2xla/ops/math/formula.h"
#include "tf2xla/ops/math/ordering.h"
#include "tf2xla/ops/nn/window.h"

// Fills the padding of input 0 on these axes with what an opcode starts from.
static Bounded fill_with_identity(Lowering *op, Ints axes, HloOpcode opcode) {
  Bounded x = bounded_input(op, 0);
  replace_input(op, 0, bounded_fill(x, axes, identity_value(op->builder, opcode, type_of(x.data))));
  return x;
}

static Extents without_axes(Lowering *op, Bounded x, Ints axes, bool keeps_ones) {
  Extents extents = {0};
  for (int64_t axis = 0; axis < rank_of(x.data); axis++)
    if (!ints_contain(axes, axis)) vec_push(op->arena, &extents, extent_of(x, axis));
    else if (keeps_ones) vec_push(op->arena, &extents, (Extent){1});
  return extents;
}

static void reduce_along(Lowering *op, Ints axes) {
  Bounded x = fill_with_identity(op, axes, op->rule->opcode ? op->rule->opcode : HLO_ADD);
  run_own_rule(op);
  size_output(op, 0,
              without_axes(op, x, axes, has_attr(op, "keep_dims") && bool_attr(op, "keep_dims")));
}

static void lower_reduction(Lowering *op) {
  reduce_along(op, axes_input(op, 1, rank_of(input(op, 0))));
}
static void lower_total(Lowering *op) {
  reduce_along(op, axes_range(op->builder, 0, rank_of(input(op, 0))));
}

static void lower_bias_gradient(Lowering *op) {
  int64_t rank = rank_of(input_of_least_rank(op, 0, 2));
  reduce_along(op, axes_except(op->builder, rank, INTS(image_axes(op, rank).feature)));
}

static void lower_mean(Lowering *op) {
  Ints axes = axes_input(op, 1, rank_of(input(op, 0)));
  Bounded x = fill_with_identity(op, axes, HLO_ADD);
  Value count = scalar(op->builder, TYPE_S64, 1), filled = input(op, 0);
  for (size_t i = 0; i < axes.count; i++)
    count = index_multiply(count, convert(size_of(x, axes.items[i]), TYPE_S64));
  Value wide = has_kind(filled, KIND_INTEGER)
                   ? convert(filled, type_integer(64, has_kind(filled, KIND_SIGNED)))
                   : widen(filled);
  if (!has_kind(wide, KIND_FLOAT)) count = index_max(count, int_like(count, 1));
  Value mean = divide(reduce(HLO_ADD, wide, axes), convert(count, type_of(wide)));
  Extents extents = without_axes(op, x, axes, bool_attr(op, "keep_dims"));
  set_converted_output(op, 0, reshape(mean, extents_bounds(op->builder, extents)));
  size_output(op, 0, extents);
}

static void lower_running_total(Lowering *op) {
  Bounded x =
      fill_with_identity(op, INTS(axis_input(op, 1, rank_of(input(op, 0)))), op->rule->opcode);
  run_own_rule(op);
  size_output(op, 0, extents_of(x));
}

static void lower_softmax(Lowering *op) {
  Bounded x = fill_with_identity(op, INTS(rank_of(input(op, 0)) - 1), HLO_MAXIMUM);
  run_own_rule(op);
  size_output(op, 0, extents_of(x));
}

// The padding ties with the least elements at worst, and ties keep their order.
static void lower_top_k(Lowering *op) {
  int64_t last = rank_of(input_of_least_rank(op, 0, 1)) - 1;
  Bounded x = fill_with_identity(op, INTS(last), HLO_MAXIMUM);
  Extents extents = extents_of(x);
  Value k = number_input(op, 1);
  extents.items[last] = is_constant(k) ? extent_input(op, 1) : extent_within(k, dim(x.data, last));
  replace_input(op, 1, int_like(k, size_min(extents.items[last].bound, dim(x.data, last))));
  run_own_rule(op);
  for (size_t i = 0; i < 2; i++) set_bounded_output(op, i, bounded(op->outputs[i].tensor, extents));
}

// The padding sorts last, and a NaN is the greatest number.
static void lower_nth_element(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  Value n = number_input(op, 1), data = input_of_least_rank(op, 0, 1);
  bool descends = bool_attr(op, "reverse");
  Value last = descends                     ? lowest_value(op->builder, type_of(data))
               : has_kind(data, KIND_FLOAT) ? scalar_like(data, NAN)
                                            : highest_value(op->builder, type_of(data));
  Ints axis = INTS(rank_of(data) - 1);
  Value sorted = sorted_along(bounded_fill(x, axis, last), -1, descends);
  set_output(op, 0, squeeze(dynamic_slice_axis(sorted, -1, n, 1), -1));
  size_output(op, 0, without_axes(op, x, axis, false));
}

// The padding is counted in the first bin, and taken out again.
static void lower_histogram(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  Value is_padding = bit_not(bounded_mask(x, axes_range(op->builder, 0, rank_of(x.data))));
  replace_input(op, 0, choose(is_padding, slice_axis(input_of_rank(op, 1, 1), 0, 0, 1), x.data));
  run_own_rule(op);
  Value counts = op->outputs[0].tensor;
  Value padding = reduce_keeping(HLO_ADD, convert(flatten(is_padding), type_of(counts)), INTS(0));
  set_output(op, 0, subtract(counts, with_length(padding, 0, dim(counts, 0))));
}

static void lower_search(Lowering *op) {
  input_of_rank(op, 0, 2);
  Bounded rows = bounded_input(op, 0), values = bounded_input(op, 1);
  agree_on_leading_axes(&rows, &values, 1);
  replace_input(op, 0, bounded_fill(rows, INTS(1), highest_value(op->builder, type_of(rows.data))));
  replace_input(op, 1, values.data);
  run_own_rule(op);
  set_output(op, 0, minimum(op->outputs[0].tensor, convert(size_of(rows, 1), output_type(op, 0))));
  size_output(op, 0, extents_of(values));
}

static void lower_product(Lowering *op) {
  bool is_batched = has_attr(op, "adj_x");
  int64_t inner[] = {bool_attr(op, is_batched ? "adj_x" : "transpose_a") ? -2 : -1,
                     bool_attr(op, is_batched ? "adj_y" : "transpose_b") ? -1 : -2};
  Bounded sides[] = {bounded_input(op, 0), bounded_input(op, 1)};
  agree_on_axes(&sides[0], inner[0], &sides[1], inner[1]);
  Extents extents = broadcast_bounds(sides, 2, 2);
  for (size_t i = 0; i < 2; i++) {
    Value data = sides[i].data;
    vec_push(op->arena, &extents, extent_of(sides[i], -3 - inner[i]));
    replace_input(op, i,
                  bounded_fill(sides[i], INTS(axis_of(data, inner[i])), scalar_like(data, 0)));
  }
  run_own_rule(op);
  size_output(op, 0, extents);
}

const BoundedRule bounded_reduction_rules[] = {
    {"All Any ArgMax ArgMin EuclideanNorm Max Min Prod Sum", lower_reduction, INPUT(0)},
    {"L2Loss", lower_total, INPUT(0)},
    {"BiasAddGrad", lower_bias_gradient, INPUT(0)},
    {"Mean", lower_mean, INPUT(0)},
    {"Cumprod Cumsum CumulativeLogsumexp", lower_running_total, INPUT(0)},
    {"LogSoftmax Softmax", lower_softmax, INPUT(0)},
    {"TopKV2", lower_top_k, INPUT(0), INPUT(1)},
    {"NthElement", lower_nth_element, INPUT(0), INPUT(1)},
    {"HistogramFixedWidth", lower_histogram, INPUT(0)},
    {"LowerBound UpperBound", lower_search, INPUT(0) | INPUT(1)},
    {"BatchMatMul BatchMatMulV2 BatchMatMulV3 MatMul", lower_product, INPUT(0) | INPUT(1)},
    {0},
};
