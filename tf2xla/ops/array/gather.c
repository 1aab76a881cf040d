// Ops that read or write the slices of a tensor that indices pick.
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/rule/rule.h"

static bool ignores_bad_indices(Lowering *op) {
  enum { DEFAULT, ERROR, IGNORE };
  const char *name = "bad_indices_policy";
  return has_attr(op, name) && string_attr(op, name).size &&
         choice_attr(op, name, "DEFAULT|ERROR|IGNORE") == IGNORE;
}

static bool is_written(Value x) { return instruction_of(x)->opcode == HLO_CONSTANT; }

// TensorFlow stops at an index out of range. One that is written in the graph can be refused now.
// The indices run through `bounds` again and again.
static void check_written_indices(Lowering *op, size_t index, Ints bounds) {
  if (!is_written(input(op, index)) || !bounds.count) return;
  const Literal *indices = constant_input(op, index);
  for (size_t i = 0; i < indices->count; i++) {
    int64_t given = literal_int(indices, i), bound = bounds.items[i % bounds.count];
    require(op, given >= 0 && given < bound, "index %lld is out of range for an axis of size %lld",
            (long long)given, (long long)bound);
  }
}

static void lower_gather(Lowering *op) {
  Value x = input_of_least_rank(op, 0, 1);
  int64_t axis = op->input_count > 2 ? axis_input(op, 2, rank_of(x)) : 0;
  int64_t batch_dims = op->input_count > 2 ? int_attr(op, "batch_dims") : 0;
  Value result = gather_along(x, input(op, 1), axis, batch_dims);
  if (element_count(result)) check_written_indices(op, 1, INTS(dim(x, axis)));
  // One item is a slice, which keeps an item of a packed shape constant whatever the others are.
  if (element_count(result) && element_count(input(op, 1)) == 1 && is_written(input(op, 1)))
    result = reshape(gather_listed(x, ints_input(op, 1), axis), dims_of(result));
  set_output(op, 0, result);
}

static Value are_in_range(Value indices, Ints bounds) {
  Value wide = convert(indices, TYPE_S64);
  Value fits = bit_and(greater_equal(wide, scalar_like(wide, 0)),
                       less(wide, constant_ints(builder_of(wide), TYPE_S64, bounds)));
  return reduce(HLO_AND, fits, INTS(rank_of(fits) - 1));
}

static void lower_gather_nd(Lowering *op) {
  Value x = input(op, 0), indices = input(op, 1), result = gather_nd(x, indices);
  Ints bounds = dims_slice(op->builder, dims_of(x), 0, dim(indices, -1));
  if (ignores_bad_indices(op)) {
    Value fits = broadcast_in_dim(are_in_range(indices, bounds), dims_of(result),
                                  axes_range(op->builder, 0, rank_of(indices) - 1));
    result = choose(fits, result, scalar_like(result, 0));
  } else if (element_count(result)) {
    check_written_indices(op, 1, bounds);
  }
  set_output(op, 0, result);
}

static Scope *combiner_for(Lowering *op, Value x) {
  return scatter_combiner(op->builder, op->rule->opcode, type_of(x));
}

static void scatter_into(Lowering *op, Value x, size_t indices_input) {
  Value indices = input(op, indices_input);
  set_output(op, 0, scatter_nd(x, indices, input(op, indices_input + 1), combiner_for(op, x)));
  if (!ignores_bad_indices(op) && rank_of(indices) > 1 && element_count(indices))
    check_written_indices(op, indices_input,
                          dims_slice(op->builder, dims_of(x), 0, dim(indices, -1)));
}

static void lower_tensor_scatter(Lowering *op) { scatter_into(op, input(op, 0), 1); }

static void lower_scatter_nd(Lowering *op) {
  scatter_into(op, full(op->builder, type_of(input(op, 1)), shape_input(op, 2), 0), 0);
}

static void lower_sparse_dense_add(Lowering *op) {
  Value dense = input(op, 3);
  require(op, dim(input_of_rank(op, 0, 2), 1) == rank_of(dense),
          "each index should name one element of %s", shape_text(dense));
  scatter_into(op, dense, 0);
}

static void lower_sparse_to_dense(Lowering *op) {
  Value indices = input(op, 0);
  Value dense = broadcast_to(input_of_rank(op, 3, 0), shape_input(op, 1));
  if (rank_of(indices) < 2) indices = reshape(indices, INTS(element_count(indices), 1));
  require(op, rank_of(indices) == 2 && dim(indices, 1) == rank_of(dense),
          "each index should name one element of %s", shape_text(dense));
  set_output(op, 0, scatter_nd(dense, indices, input(op, 2), combiner_for(op, dense)));
}

// Each entry of the sparse matrix scales one row of the dense one, and adds it to a row of the
// result.
static void lower_sparse_dense_product(Lowering *op) {
  Value indices = input_of_rank(op, 0, 2), entries = input_of_rank(op, 1, 1);
  Value dense = input_of_rank(op, 3, 2);
  Ints sparse_dims = ints_input_of_length(op, 2, 2);
  int64_t outer = bool_attr(op, "adjoint_a"), inner = 1 - outer;
  if (outer) entries = conjugate(entries);
  if (bool_attr(op, "adjoint_b")) dense = conjugate(swap_axes(dense, 0, 1));
  require(op, ints_equal(dims_of(indices), INTS(dim(entries, 0), 2)),
          "each entry should have a row and a column");
  require(op, sparse_dims.items[inner] == dim(dense, 0), "the matrices' inner sizes differ");
  Value rows = gather_nd(widen(dense), slice_axis(indices, 1, inner, inner + 1));
  rows = multiply(rows, expand_dims(widen(entries), 1));
  Value sum = full(op->builder, type_of(rows), INTS(sparse_dims.items[outer], dim(dense, 1)), 0);
  sum = scatter_nd(sum, slice_axis(indices, 1, outer, outer + 1), rows, combiner_for(op, sum));
  set_output(op, 0, convert(sum, type_of(dense)));
}

// These count rows round and round, in either direction.
static void lower_inplace(Lowering *op) {
  Value x = input_of_least_rank(op, 0, 1), rows = input_of_rank(op, 1, 1);
  if (dim(x, 0)) {
    Value count = scalar_int(op->builder, TYPE_S64, dim(x, 0));
    rows = truncated_remainder(convert(rows, TYPE_S64), count);
    rows = truncated_remainder(add(rows, count), count);
  }
  set_output(op, 0, scatter_rows(x, rows, input(op, 2), combiner_for(op, x)));
}

static void lower_invert_permutation(Lowering *op) {
  Value order = input_of_rank(op, 0, 1);
  if (is_written(order))
    require(op, ints_are_permutation(op->arena, ints_input(op, 0)), "its input is no permutation");
  Value places = iota(op->builder, type_of(order), dims_of(order), 0);
  set_output(op, 0, scatter_rows(places, order, places, combiner_for(op, order)));
}

const LoweringRule gather_rules[] = {
    {"Gather", lower_gather},
    {"GatherNd", lower_gather_nd},
    {"GatherV2", lower_gather},
    {"InplaceAdd", lower_inplace, NUMERIC, HLO_ADD},
    {"InplaceSub", lower_inplace, NUMERIC, HLO_SUBTRACT},
    {"InplaceUpdate", lower_inplace, ANY_TENSOR, HLO_COPY},
    {"InvertPermutation", lower_invert_permutation, INDEX, HLO_COPY},
    {"ScatterNd", lower_scatter_nd, NUMERIC | BOOLEAN, HLO_ADD},
    {"ScatterNdNonAliasingAdd", lower_tensor_scatter, NUMERIC | BOOLEAN, HLO_ADD},
    {"SparseTensorDenseAdd", lower_sparse_dense_add, NUMERIC, HLO_ADD},
    {"SparseTensorDenseMatMul", lower_sparse_dense_product, NUMERIC, HLO_ADD},
    {"SparseToDense", lower_sparse_to_dense, ANY_TENSOR, HLO_COPY},
    {"TensorScatterAdd", lower_tensor_scatter, NUMERIC | BOOLEAN, HLO_ADD},
    {"TensorScatterMax", lower_tensor_scatter, REAL, HLO_MAXIMUM},
    {"TensorScatterMin", lower_tensor_scatter, REAL, HLO_MINIMUM},
    {"TensorScatterSub", lower_tensor_scatter, NUMERIC, HLO_SUBTRACT},
    {"TensorScatterUpdate", lower_tensor_scatter, ANY_TENSOR, HLO_COPY},
    {0},
};
