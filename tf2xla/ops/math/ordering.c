// Ops that depend on order: the greatest elements, and searches in sorted rows.
#include "tf2xla/ops/math/ordering.h"

#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/math/formula.h"

// Up to this length, comparing with a whole row is cheaper than bisecting it.
enum { SHORT_ROW = 32 };

// Unlike the total order, this ties the two zeros, and takes every NaN as the greatest number.
static Scope *ranking(Builder *builder, ElementType type, bool descending) {
  computation_open(builder, "ranks_before");
  Value a = scalar_parameter(builder, type), b = scalar_parameter(builder, type);
  scalar_parameter(builder, TYPE_S32);
  scalar_parameter(builder, TYPE_S32);
  Value high = descending ? a : b, low = descending ? b : a, wins = greater(high, low);
  if (has_kind(a, KIND_FLOAT)) wins = bit_or(wins, bit_and(is_nan(high), equal(low, low)));
  return computation_close(wins);
}

// The elements in order along an axis, then where each came from. Ties keep their order.
static Values ranked(Value x, int64_t axis, bool descending) {
  Builder *builder = builder_of(x);
  Value indices = iota(builder, TYPE_S32, dims_of(x), axis);
  return sort(VALUES(x, indices), ranking(builder, type_of(x), descending), axis);
}

Value sorted_along(Value x, int64_t axis, bool descending) {
  return ranked(x, axis, descending).items[0];
}

static void set_top_outputs(Lowering *op, int64_t axis, int64_t k, bool descending) {
  Value x = input(op, 0);
  require(op, k >= 0 && k <= dim(x, axis), "it takes %lld elements along axis %lld of %s",
          (long long)k, (long long)axis, shape_text(x));
  Values sorted = ranked(x, axis, descending);
  for (size_t i = 0; i < 2; i++)
    set_converted_output(op, i, slice_axis(sorted.items[i], axis, 0, k));
}

// The first version has k as an attr. A sorted result also serves when any order would do.
static int64_t top_count(Lowering *op) {
  return op->input_count > 1 ? int_input(op, 1) : int_attr(op, "k");
}

static void lower_top_k(Lowering *op) {
  set_top_outputs(op, rank_of(input_of_least_rank(op, 0, 1)) - 1, top_count(op), true);
}

// The exact answer meets any recall target.
static void lower_approximate_top_k(Lowering *op) {
  require(op, bool_attr(op, "aggregate_to_topk"), "attr \"aggregate_to_topk\" must be true");
  int64_t axis = normal_axis(op, int_attr(op, "reduction_dimension"), rank_of(input(op, 0)));
  set_top_outputs(op, axis, top_count(op), bool_attr(op, "is_max_k"));
}

static void lower_nth_element(Lowering *op) {
  Value x = input_of_least_rank(op, 0, 1);
  int64_t n = int_input(op, 1);
  require(op, n >= 0 && n < dim(x, -1), "the rows of %s have no element %lld", shape_text(x),
          (long long)n);
  Value sorted = sorted_along(x, -1, bool_attr(op, "reverse"));
  set_output(op, 0, squeeze(slice_axis(sorted, -1, n, n + 1), -1));
}

// False for a target out of range, and for a row that is not all finite.
static void lower_in_top_k(Lowering *op) {
  Value scores = input_of_rank(op, 0, 2), targets = input_of_rank(op, 1, 1);
  require(op, dim(targets, 0) == dim(scores, 0), "the targets %s do not fit the predictions %s",
          shape_text(targets), shape_text(scores));
  Value k = op->input_count > 2 ? input_of_rank(op, 2, 0)
                                : scalar_int(op->builder, TYPE_S64, int_attr(op, "k"));
  Value classes = iota(op->builder, type_of(targets), dims_of(scores), 1);
  Value is_other = not_equal(classes, expand_dims(targets, 1));
  Value own = reduce_keeping(HLO_MAXIMUM, replace_where(is_other, -INFINITY, scores), INTS(1));
  Value better = reduce(HLO_ADD, convert(greater(scores, own), type_of(k)), INTS(1));
  Value is_sound = reduce(HLO_AND, is_finite(scores), INTS(1));
  set_output(op, 0, bit_and(less(better, k), bit_and(is_sound, is_finite(squeeze(own, 1)))));
}

// Whether a value belongs after an element of a row.
typedef Value (*Passes)(Value element, Value value);

static Value is_not_above(Value element, Value value) { return bit_not(less(value, element)); }

static Value bisect(Value rows, Value values, Passes passes) {
  Builder *builder = builder_of(rows);
  Value length = scalar_int(builder, TYPE_S32, dim(rows, 1));
  Value count = full(builder, TYPE_S32, dims_of(values), 0);
  int64_t step = 1;
  while (step <= dim(rows, 1) / 2) step *= 2;
  for (; step; step /= 2) {
    Value further = minimum(plus(count, (double)step), length);
    Value element = gather_along(rows, plus(further, -1), 1, 1);
    count = choose(passes(element, values), further, count);
  }
  return count;
}

// For each of a row of values, how many elements of the same row of `rows` it passes.
static Value count_passed(Value rows, Value values, Passes passes) {
  if (dim(rows, 1) > SHORT_ROW && element_count(values)) return bisect(rows, values, passes);
  Value passed = passes(expand_dims(rows, 1), expand_dims(values, 2));
  return reduce(HLO_ADD, convert(passed, TYPE_S32), INTS(2));
}

Value count_below(Value rows, Value values) { return count_passed(rows, values, less); }

static void lower_search(Lowering *op) {
  Value rows = input_of_rank(op, 0, 2), values = input_of_rank(op, 1, 2);
  require(op, dim(rows, 0) == dim(values, 0) && dim(rows, 1) <= INT32_MAX / 2,
          "it cannot look up %s in %s", shape_text(values), shape_text(rows));
  set_converted_output(op, 0, count_passed(rows, values, op->rule->binary));
}

static void lower_bucketize(Lowering *op) {
  size_t count;
  const double *boundaries = floats_attr(op, "boundaries", &count);
  for (size_t i = 1; i < count; i++)
    require(op, !(boundaries[i] < boundaries[i - 1]), "attr \"boundaries\" is not sorted");
  Value x = input(op, 0);
  if (has_kind(x, KIND_INTEGER)) x = convert(x, TYPE_F32);
  Value row = constant_doubles(op->builder, type_of(x), INTS(1, (int64_t)count), boundaries);
  Value buckets = count_passed(row, reshape(x, INTS(1, element_count(x))), is_not_above);
  set_output(op, 0, reshape(buckets, dims_of(x)));
}

const LoweringRule ordering_rules[] = {
    {"ApproxTopK", lower_approximate_top_k, FLOATING},
    {"Bucketize", lower_bucketize, REAL},
    {"InTopK", lower_in_top_k, INDEX},
    {"InTopKV2", lower_in_top_k, INDEX},
    {"LowerBound", lower_search, REAL, .binary = less},
    {"NthElement", lower_nth_element, REAL},
    {"TopK", lower_top_k, REAL},
    {"TopKV2", lower_top_k, REAL},
    {"UpperBound", lower_search, REAL, .binary = is_not_above},
    {0},
};
