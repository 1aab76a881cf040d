// Gathers and scatters in TensorFlow's terms, built on HLO's more general ones.
#include "tf2xla/ops/array/indexing.h"

#include "hlo/build/constant.h"
#include "hlo/build/dims.h"
#include "hlo/build/elementwise.h"
#include "hlo/build/movement.h"
#include "hlo/build/reduction.h"

// XLA compares an index with its bound in the index's own type, which must hold that bound.
static Value wide_indices(Value indices, Value x) {
  if (!has_kind(indices, KIND_INTEGER))
    builder_fail(builder_of(x), "the indices should be integers, but are %s", shape_text(indices));
  bool is_narrow = type_of(indices) == TYPE_S32 || type_bits(type_of(indices)) < 32;
  return convert(indices, is_narrow && element_count(x) <= INT32_MAX ? TYPE_S32 : TYPE_S64);
}

// What a gather gives where either side is empty, and HLO's would not be valid.
static Value gather_nothing(Value x, Ints dims) {
  Value zeros = full(builder_of(x), type_of(x), dims, 0);
  if (element_count(zeros))
    builder_fail(builder_of(x), "cannot gather from %s, which is empty", shape_text(x));
  return zeros;
}

// `x` has size 1 on these axes in each slice.
static Ints slice_sizes(Value x, Ints indexed) {
  Ints sizes = dims_of(x);
  for (size_t i = 0; i < indexed.count; i++)
    sizes = dims_with(builder_of(x), sizes, indexed.items[i], 1);
  return sizes;
}

// Puts its place in the batch before each index. Older XLA has no batching dimensions to do this.
static Value with_batch_positions(Value indices, int64_t batch_dims) {
  Builder *builder = builder_of(indices);
  Value column = expand_dims(indices, -1);
  ValueVec columns = {0};
  for (int64_t axis = 0; axis < batch_dims; axis++)
    vec_push(builder->arena, &columns, iota(builder, type_of(column), dims_of(column), axis));
  vec_push(builder->arena, &columns, column);
  return concatenate(VALUES_OF(columns), -1);
}

static int64_t checked_batch_dims(Value x, Value indices, int64_t axis, int64_t given) {
  Builder *builder = builder_of(x);
  int64_t count = given < 0 ? given + rank_of(indices) : given;
  if (count < 0 || count > rank_of(indices) || count > axis)
    builder_fail(builder, "batch_dims %lld does not suit the indices %s and axis %lld",
                 (long long)given, shape_text(indices), (long long)axis);
  if (!ints_equal(dims_slice(builder, dims_of(x), 0, count),
                  dims_slice(builder, dims_of(indices), 0, count)))
    builder_fail(builder, "%s and the indices %s differ in their first %lld sizes", shape_text(x),
                 shape_text(indices), (long long)count);
  return count;
}

Value gather_along(Value x, Value indices, int64_t axis, int64_t batch_dims) {
  Builder *builder = builder_of(x);
  axis = axis_of(x, axis);
  batch_dims = checked_batch_dims(x, indices, axis, batch_dims);
  Ints dims = dims_concat(builder, dims_slice(builder, dims_of(x), 0, axis),
                          dims_from(builder, dims_of(indices), batch_dims));
  Ints later_axes = axes_range(builder, length_of(dims), length_of(dims) + rank_of(x) - axis - 1);
  dims = dims_concat(builder, dims, dims_from(builder, dims_of(x), axis + 1));
  if (!element_count(x) || !element_count(indices)) return gather_nothing(x, dims);
  Ints indexed = dims_insert(builder, axes_range(builder, 0, batch_dims), -1, axis);
  GatherDims numbers = {
      .offset_dims = dims_concat(builder, axes_range(builder, batch_dims, axis), later_axes),
      .collapsed_slice_dims = indexed,
      .start_index_map = indexed,
      .index_vector_dim = rank_of(indices),
      .slice_sizes = slice_sizes(x, indexed),
  };
  indices = wide_indices(indices, x);
  return gather(x, batch_dims ? with_batch_positions(indices, batch_dims) : indices, &numbers);
}

Value gather_listed(Value x, Ints indices, int64_t axis) {
  bool is_run = true;
  for (size_t i = 1; i < indices.count; i++) is_run &= indices.items[i] == indices.items[i - 1] + 1;
  int64_t first = indices.count ? indices.items[0] : 0;
  if (is_run) return slice_axis(x, axis, first, first + length_of(indices));
  ElementType type = dim(x, axis) <= INT32_MAX ? TYPE_S32 : TYPE_S64;
  return gather_along(x, constant_ints(builder_of(x), type, indices), axis, 0);
}

// The shape of the `positions` slices of `x` that are left when `depth` axes are indexed.
static Ints slices_dims(Value x, Ints positions, int64_t depth) {
  Builder *builder = builder_of(x);
  if (depth > rank_of(x))
    builder_fail(builder, "the indices are for %lld axes, which is more than %s has",
                 (long long)depth, shape_text(x));
  return dims_concat(builder, positions, dims_from(builder, dims_of(x), depth));
}

static Ints positions_of(Value indices) {
  if (!rank_of(indices)) builder_fail(builder_of(indices), "the indices should not be a scalar");
  return dims_slice(builder_of(indices), dims_of(indices), 0, -1);
}

Value gather_nd(Value x, Value indices) {
  Builder *builder = builder_of(x);
  Ints positions = positions_of(indices), dims = slices_dims(x, positions, dim(indices, -1));
  if (dim(indices, -1) == 0) return broadcast_to(x, dims);
  if (!element_count(x) || !element_count(indices)) return gather_nothing(x, dims);
  Ints indexed = axes_range(builder, 0, dim(indices, -1));
  GatherDims numbers = {
      .offset_dims = axes_range(builder, length_of(positions), length_of(dims)),
      .collapsed_slice_dims = indexed,
      .start_index_map = indexed,
      .index_vector_dim = length_of(positions),
      .slice_sizes = slice_sizes(x, indexed),
  };
  return gather(x, wide_indices(indices, x), &numbers);
}

Scope *scatter_combiner(Builder *builder, HloOpcode opcode, ElementType type) {
  if (opcode == HLO_COPY) return overwriter(builder, type);
  if (opcode == HLO_ADD && type == TYPE_PRED) return reducer(builder, HLO_OR, type);
  if (!type_is(type, KIND_FLOAT) || (opcode != HLO_MAXIMUM && opcode != HLO_MINIMUM))
    return reducer(builder, opcode, type);
  computation_open(builder, hlo_opcode_name(opcode));
  Value old = scalar_parameter(builder, type), update = scalar_parameter(builder, type);
  Value wins = (opcode == HLO_MAXIMUM ? greater : less)(update, old);
  return computation_close(choose(wins, update, old));
}

static Value scatter_slices(Value x, Value indices, Value updates, Scope *combiner, Ints positions,
                            int64_t depth) {
  Builder *builder = builder_of(x);
  Ints dims = slices_dims(x, positions, depth);
  if (!rank_of(updates)) updates = broadcast_to(updates, dims);
  if (!dims_product(builder, positions) && !element_count(updates)) return x;
  if (!ints_equal(dims_of(updates), dims))
    builder_fail(builder, "the updates to %s at the indices %s should have the shape %s, not %s",
                 shape_text(x), shape_text(indices), dims_text(builder, dims),
                 dims_text(builder, dims_of(updates)));
  if (!element_count(x)) return x;
  ScatterDims numbers = {
      .update_window_dims = axes_range(builder, length_of(positions), length_of(dims)),
      .inserted_window_dims = axes_range(builder, 0, depth),
      .scatter_dims_to_operand_dims = axes_range(builder, 0, depth),
      .index_vector_dim = length_of(positions),
  };
  return scatter(x, wide_indices(indices, x), updates, combiner, &numbers);
}

Value scatter_rows(Value x, Value indices, Value updates, Scope *combiner) {
  return scatter_slices(x, indices, updates, combiner, dims_of(indices), 1);
}

Value scatter_nd(Value x, Value indices, Value updates, Scope *combiner) {
  // TensorFlow's kernels for variables read a vector as a list of rows.
  if (rank_of(indices) == 1 && rank_of(x) && rank_of(updates) == rank_of(x))
    return scatter_rows(x, indices, updates, combiner);
  Ints positions = positions_of(indices);
  if (dim(indices, -1))
    return scatter_slices(x, indices, updates, combiner, positions, dim(indices, -1));
  // An index on no axes stands for the whole tensor.
  Value first = full(builder_of(x), TYPE_S32, positions, 0);
  return squeeze(scatter_rows(expand_dims(x, 0), first, updates, combiner), 0);
}
