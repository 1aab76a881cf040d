// Reductions of the rows that share an id, and counts of values. An id out of range is dropped.
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/bounded/bounded.h"
#include "tf2xla/ops/math/formula.h"

// What a segment's total is divided by.
enum { BY_NOTHING, BY_COUNT, BY_ROOT_OF_COUNT };

// The leading axes of `data` are those of `ids`, and become one of `count` segments.
static Value reduce_segments(HloOpcode opcode, Value data, Value ids, int64_t count) {
  Builder *builder = builder_of(data);
  int64_t leading = rank_of(ids);
  if (leading > rank_of(data) ||
      !ints_equal(dims_slice(builder, dims_of(data), 0, leading), dims_of(ids)))
    builder_fail(builder, "the ids %s do not fit the data %s", shape_text(ids), shape_text(data));
  Ints dims = dims_insert(builder, dims_from(builder, dims_of(data), leading), 0, count);
  Value start = broadcast_to(identity_value(builder, opcode, type_of(data)), dims);
  if (!element_count(start) || !element_count(data)) return start;
  return scatter_rows(start, ids, data, faithful_reducer(builder, opcode, type_of(data)));
}

// How many rows each segment has, for each element of its total.
static Value segment_sizes(Value ids, Value totals, ElementType type) {
  Value ones = full(builder_of(ids), TYPE_S32, dims_of(ids), 1);
  Value sizes = convert(reduce_segments(HLO_ADD, ones, ids, dim(totals, 0)), type);
  return broadcast_in_dim(sizes, dims_of(totals), INTS(0));
}

static Value segment_totals(Lowering *op, Value data, Value ids, int64_t count) {
  HloOpcode opcode = op->rule->opcode;
  Value wide = is_extreme(opcode) ? data : widen(data);
  Value totals = reduce_segments(opcode, wide, ids, count);
  if (op->rule->variant != BY_NOTHING) {
    Value sizes = segment_sizes(ids, totals, type_component(type_of(totals)));
    sizes = maximum(sizes, scalar_like(sizes, 1));
    if (op->rule->variant == BY_ROOT_OF_COUNT) sizes = square_root(sizes);
    totals = divide(totals, convert(sizes, type_of(totals)));
  }
  return convert(totals, type_of(data));
}

// Makes input `index` and the ids agree on the ids' axes, and gives a row out of use the id -1.
static void drop_unused_rows(Lowering *op, size_t index, size_t ids_index) {
  Bounded data = bounded_input(op, index), ids = bounded_input(op, ids_index);
  if (!data.sizes && !ids.sizes) return;
  agree_on_leading_axes(&ids, &data, rank_of(ids.data));
  op->inputs[index] = bounded_datum(data);
  replace_input(op, ids_index, indices_in_use(ids));
}

// The axes of input 0 from `first` on follow that of the segments.
static void size_segments(Lowering *op, Extent count, int64_t first) {
  Extents extents = {0};
  vec_push(op->arena, &extents, count);
  extents_append(&extents, bounded_input(op, 0), first, rank_of(input(op, 0)));
  size_output(op, 0, extents);
}

static void lower_counted_segments(Lowering *op) {
  HloOpcode opcode = op->rule->opcode;
  Extent count = extent_input(op, 2);
  drop_unused_rows(op, 0, 1);
  Value totals = segment_totals(op, input(op, 0), input(op, 1), count.bound);
  // These ops start a maximum or a minimum from a finite number.
  if (is_extreme(opcode) && has_kind(totals, KIND_FLOAT)) {
    double start = type_largest_finite(type_of(totals)) * (opcode == HLO_MAXIMUM ? -1 : 1);
    totals = extreme(opcode, totals, scalar_like(totals, start));
  }
  set_output(op, 0, totals);
  size_segments(op, count, rank_of(input(op, 1)));
}

// With no count given, the last id decides the result's shape.
static Extent count_from_ids(Lowering *op, size_t index) {
  if (!is_constant(input_of_rank(op, index, 1)) || op->inputs[index].sizes)
    return extent_from_input(op, index, count_to_hold(bounded_input(op, index)));
  Ints ids = ints_input(op, index);
  for (size_t i = 0; i < ids.count; i++)
    require(op, ids.items[i] >= (i ? ids.items[i - 1] : 0), "%s is negative or not sorted",
            input_name(op, index));
  return (Extent){ids.count ? size_add(op->builder, ids.items[ids.count - 1], 1) : 0};
}

static void lower_sorted_segments(Lowering *op) {
  Extent count = count_from_ids(op, 1);
  drop_unused_rows(op, 0, 1);
  Value ids = input(op, 1), totals = segment_totals(op, input(op, 0), ids, count.bound);
  // Here the maximum or minimum of no rows is zero.
  if (is_extreme(op->rule->opcode))
    totals = replace_where(is_exactly(segment_sizes(ids, totals, TYPE_S32), 0), 0, totals);
  set_output(op, 0, totals);
  size_segments(op, count, 1);
}

static void lower_sparse_segments(Lowering *op) {
  Extent count = op->input_count > 3 ? extent_input(op, 3) : count_from_ids(op, 2);
  drop_unused_rows(op, 1, 2);
  Value data = input_of_least_rank(op, 0, 1), indices = input_of_rank(op, 1, 1);
  require_inputs_alike(op, 1, 2);
  Value picked = gather_along(data, indices, 0, 0);
  set_output(op, 0, segment_totals(op, picked, input(op, 2), count.bound));
  size_segments(op, count, 1);
}

// Empty weights stand for ones.
static Value bin_weights(Lowering *op) {
  Value values = input(op, 0), weights = input(op, 2);
  if (!element_count(weights)) return full(op->builder, type_of(weights), dims_of(values), 1);
  require(op, element_count(weights) == element_count(values), "the weights %s do not fit %s",
          shape_text(weights), shape_text(values));
  return reshape(weights, dims_of(values));
}

// Returns the extents of the values.
static Extents drop_unused_values(Lowering *op) {
  Bounded values = bounded_input(op, 0), weights = bounded_input(op, 2);
  if (element_count(weights.data) && (values.sizes || weights.sizes)) {
    require(op, rank_of(weights.data) == rank_of(values.data), "the weights %s do not fit %s",
            bounded_text(weights), bounded_text(values));
    agree_on_leading_axes(&values, &weights, rank_of(values.data));
    replace_input(op, 2, weights.data);
  }
  replace_input(op, 0, indices_in_use(values));
  return extents_of(values);
}

static void lower_bincount(Lowering *op) {
  Extent size = extent_input(op, 1);
  drop_unused_values(op);
  set_output(op, 0, reduce_segments(HLO_ADD, bin_weights(op), input(op, 0), size.bound));
  size_output(op, 0, (Extents){&size, 1, 1});
}

// Each row of a matrix has bins of its own. The rows are a batch axis of the scatter, by which
// hlo/rows can tell that they stay apart.
static Value row_bins(Value values, Value weights, int64_t size) {
  Builder *builder = builder_of(values);
  Value bins = full(builder, type_of(weights), INTS(dim(values, 0), size), 0);
  if (!element_count(bins) || !element_count(values)) return bins;
  return scatter(bins, values, weights, faithful_reducer(builder, HLO_ADD, type_of(weights)),
                 &(ScatterDims){.inserted_window_dims = INTS(1),
                                .scatter_dims_to_operand_dims = INTS(1),
                                .input_batching_dims = INTS(0),
                                .scatter_indices_batching_dims = INTS(0),
                                .index_vector_dim = 2});
}

static void lower_dense_bincount(Lowering *op) {
  Extent count = extent_input(op, 1);
  Extents extents = drop_unused_values(op);
  Value values = input(op, 0);
  require(op, rank_of(values) <= 2, "%s has more than two axes", shape_text(values));
  bool is_binary = bool_attr(op, "binary_output");
  Value weights = is_binary ? full(op->builder, TYPE_S32, dims_of(values), 1) : bin_weights(op);
  int64_t size = count.bound;
  Value bins = rank_of(values) == 2 ? row_bins(values, weights, size)
                                    : reduce_segments(HLO_ADD, weights, values, size);
  set_converted_output(op, 0, is_binary ? is_above(bins, 0) : bins);
  extents.count = rank_of(values) == 2;
  vec_push(op->arena, &extents, count);
  size_output(op, 0, extents);
}

// Values outside the range count in the bins at its ends.
static void lower_histogram(Lowering *op) {
  Value range = convert(input_of_rank(op, 1, 1), TYPE_F64);
  int64_t count = count_input(op, 2);
  require(op, dim(range, 0) == 2 && count > 0, "it needs two bounds and at least one bin");
  Value low = squeeze(slice_axis(range, 0, 0, 1), 0), high = squeeze(slice_axis(range, 0, 1, 2), 0);
  Value bins = scalar_int(op->builder, TYPE_F64, count);
  // Dividing each bound first, as TensorFlow does, decides the bin of a value on an edge.
  Value step = subtract(exact_divide(high, bins), exact_divide(low, bins));
  Value offsets = subtract(maximum(convert(input(op, 0), TYPE_F64), low), low);
  Value ids = convert(minimum(exact_divide(offsets, step), plus(bins, -1)), TYPE_S32);
  Value ones = full(op->builder, output_type(op, 0), dims_of(ids), 1);
  set_output(op, 0, reduce_segments(HLO_ADD, ones, ids, count));
}

const LoweringRule segment_rules[] = {
    {"Bincount", lower_bincount, REAL},
    {"DenseBincount", lower_dense_bincount, REAL},
    {"HistogramFixedWidth", lower_histogram, REAL},
    {"SegmentMax", lower_sorted_segments, REAL, HLO_MAXIMUM},
    {"SegmentMaxV2", lower_counted_segments, REAL, HLO_MAXIMUM},
    {"SegmentMean", lower_sorted_segments, NUMERIC, HLO_ADD, BY_COUNT},
    {"SegmentMin", lower_sorted_segments, REAL, HLO_MINIMUM},
    {"SegmentMinV2", lower_counted_segments, REAL, HLO_MINIMUM},
    {"SegmentProd", lower_sorted_segments, NUMERIC, HLO_MULTIPLY},
    {"SegmentProdV2", lower_counted_segments, NUMERIC, HLO_MULTIPLY},
    {"SegmentSum", lower_sorted_segments, NUMERIC, HLO_ADD},
    {"SegmentSumV2", lower_counted_segments, NUMERIC, HLO_ADD},
    {"SparseSegmentMean", lower_sparse_segments, FLOATING, HLO_ADD, BY_COUNT},
    {"SparseSegmentMeanWithNumSegments", lower_sparse_segments, FLOATING, HLO_ADD, BY_COUNT},
    {"SparseSegmentSqrtN", lower_sparse_segments, FLOATING, HLO_ADD, BY_ROOT_OF_COUNT},
    {"SparseSegmentSqrtNWithNumSegments", lower_sparse_segments, FLOATING, HLO_ADD,
     BY_ROOT_OF_COUNT},
    {"SparseSegmentSum", lower_sparse_segments, REAL, HLO_ADD},
    {"SparseSegmentSumWithNumSegments", lower_sparse_segments, REAL, HLO_ADD},
    {"UnsortedSegmentMax", lower_counted_segments, REAL, HLO_MAXIMUM},
    {"UnsortedSegmentMin", lower_counted_segments, REAL, HLO_MINIMUM},
    {"UnsortedSegmentProd", lower_counted_segments, NUMERIC, HLO_MULTIPLY},
    {"UnsortedSegmentSum", lower_counted_segments, NUMERIC, HLO_ADD},
    {0},
};
