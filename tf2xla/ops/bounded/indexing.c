// Gathers and scatters. An index that is out of use reads into padding, and writes nothing.
#include "tf2xla/ops/bounded/bounded.h"
#include "tf2xla/rule/store.h"

// Input 0, which may be a variable.
static Bounded table_input(Lowering *op) {
  return op->inputs[0].store ? (Bounded){read_variable(op, 0)} : bounded_input(op, 0);
}

static void replace_table(Lowering *op, Value table) {
  if (!op->inputs[0].store) replace_input(op, 0, table);
}

// If there is nothing to gather from, then no index is in use.
static void gather_as(Lowering *op, Bounded x, Bounded indices, Extents extents) {
  replace_table(op, x.data);
  replace_input(op, 1, indices.data);
  if (element_count(x.data)) run_own_rule(op);
  else
    set_output(op, 0, full(op->builder, type_of(x.data), extents_bounds(op->builder, extents), 0));
  size_output(op, 0, extents);
}

static void lower_gather(Lowering *op) {
  Bounded x = table_input(op), indices = bounded_input(op, 1);
  int64_t rank = rank_of(indices.data);
  int64_t batch = has_attr(op, "batch_dims") ? int_attr_in(op, "batch_dims", -rank, rank) : 0;
  if (batch < 0) batch += rank;
  int64_t axis = axis_of(x.data, op->input_count > 2 ? int_input(op, 2) : batch);
  agree_on_leading_axes(&x, &indices, batch);
  Extents extents = {0};
  extents_append(&extents, x, 0, axis);
  extents_append(&extents, indices, batch, rank);
  extents_append(&extents, x, axis + 1, rank_of(x.data));
  gather_as(op, x, indices, extents);
}

static void require_indices_checked(Lowering *op, Bounded x) {
  require(op,
          !x.sizes || !has_attr(op, "bad_indices_policy") ||
              !span_is(string_attr(op, "bad_indices_policy"), "IGNORE"),
          "to ignore bad indices it needs a tensor of a fixed size, and not %s", bounded_text(x));
}

static void lower_gather_nd(Lowering *op) {
  Bounded x = table_input(op), indices = bounded_input(op, 1);
  require_static_axes(op, 1, INTS(-1));
  require_indices_checked(op, x);
  Extents extents = {0};
  extents_append(&extents, indices, 0, rank_of(indices.data) - 1);
  extents_append(&extents, x, dim(indices.data, -1), rank_of(x.data));
  gather_as(op, x, indices, extents);
}

// The indices are input `index` and the updates come `gap` later. An index is a vector along the
// last axis, unless `are_rows`. Returns `x` with the bounds that suit the updates.
static Bounded ready_updates(Lowering *op, Bounded x, size_t index, size_t gap, bool are_rows) {
  Bounded indices = bounded_input(op, index), updates = bounded_input(op, index + gap);
  int64_t places = rank_of(indices.data) - !are_rows;
  if (!are_rows) require_static_axes(op, index, INTS(-1));
  int64_t depth = are_rows ? 1 : dim(indices.data, -1);
  require(op, depth || !indices.sizes, "its indices vary in number, and index no axis");
  agree_on_leading_axes(&indices, &updates, places);
  for (int64_t i = 0; depth + i < rank_of(x.data) && places + i < rank_of(updates.data); i++)
    agree_on_axes(&x, depth + i, &updates, places + i);
  replace_input(op, index, indices_in_use(indices));
  replace_input(op, index + gap, updates.data);
  return x;
}

static void lower_tensor_scatter(Lowering *op) {
  Bounded x = ready_updates(op, bounded_input(op, 0), 1, 1, false);
  replace_input(op, 0, x.data);
  run_own_rule(op);
  size_output(op, 0, extents_of(x));
}

enum { BY_POSITION, BY_ROW };

static void lower_variable_scatter(Lowering *op) {
  ready_updates(op, (Bounded){read_variable(op, 0)}, 1, 1, op->bounded->variant == BY_ROW);
  run_own_rule(op);
}

// The variant is the input that has the shape. The updates are the other of inputs 1 and 2.
static void lower_scatter_into_new(Lowering *op) {
  size_t shape = (size_t)op->bounded->variant;
  Extents extents = extents_input(op, shape);
  Bounded x =
      bounded(full(op->builder, TYPE_PRED, extents_bounds(op->builder, extents), 0), extents);
  x = ready_updates(op, x, 0, 3 - shape, shape == 1 && rank_of(input(op, 0)) < 2);
  replace_input(op, shape, constant_ints(op->builder, type_of(input(op, shape)), dims_of(x.data)));
  run_own_rule(op);
  size_output(op, 0, extents_of(x));
}

static void lower_invert_permutation(Lowering *op) {
  Bounded order = bounded_input(op, 0);
  replace_input(op, 0, indices_in_use(order));
  run_own_rule(op);
  size_output(op, 0, extents_of(order));
}

static void lower_lookup(Lowering *op) {
  require(op, element_count(input(op, 2)) == 1,
          "with keys that vary in number it needs one default for all");
  run_own_rule(op);
  size_output(op, 0, extents_of(bounded_input(op, 1)));
}

const BoundedRule bounded_indexing_rules[] = {
    {"Gather GatherV2 ResourceGather", lower_gather, INPUT(0) | INPUT(1)},
    {"GatherNd ResourceGatherNd", lower_gather_nd, INPUT(0) | INPUT(1)},
    {"TensorScatterAdd TensorScatterMax TensorScatterMin TensorScatterSub TensorScatterUpdate",
     lower_tensor_scatter, EVERY_INPUT},
    {"ResourceScatterAdd ResourceScatterSub ResourceScatterUpdate", lower_variable_scatter,
     INPUT(1) | INPUT(2), .variant = BY_ROW},
    {"ResourceScatterNdAdd ResourceScatterNdSub ResourceScatterNdUpdate", lower_variable_scatter,
     INPUT(1) | INPUT(2), .variant = BY_POSITION},
    {"ScatterNd", lower_scatter_into_new, INPUT(0) | INPUT(1), INPUT(2), .variant = 2},
    {"SparseToDense", lower_scatter_into_new, INPUT(0) | INPUT(2), INPUT(1), .variant = 1},
    {"InvertPermutation", lower_invert_permutation, INPUT(0)},
    {"LookupTableFindV2", lower_lookup, INPUT(1)},
    {0},
};
