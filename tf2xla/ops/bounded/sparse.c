// Sparse tensors whose indices are known only at run time. The number of entries is bounded, and
// so is each size of the dense shape.
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/bounded/bounded.h"
#include "tf2xla/ops/math/formula.h"
#include "tf2xla/ops/sparse/entries.h"

// The two have one number of rows.
typedef struct {
  Bounded indices, values;
} Entries;

static Entries entries_input(Lowering *op, size_t indices, size_t values) {
  Entries entries = {ranked_input(op, indices, 2), ranked_input(op, values, 1)};
  require_static_axes(op, indices, INTS(1));
  agree_on_leading_axes(&entries.indices, &entries.values, 1);
  require(op, dim(entries.indices.data, 0) == dim(entries.values.data, 0),
          "it has the indices %s for the values %s", bounded_text(entries.indices),
          bounded_text(entries.values));
  return entries;
}

static Extents dense_shape_input(Lowering *op, size_t index, Entries entries) {
  input_of_dims(op, index, INTS(dim(entries.indices.data, 1)));
  Extents shape = extents_input(op, index);
  require(op, shape.count, "its dense shape has no axes");
  return shape;
}

static Value column(Value indices, int64_t axis) {
  return squeeze(slice_axis(indices, 1, axis, axis + 1), 1);
}

static void set_entries(Lowering *op, Entries entries, Bounded places) {
  set_bounded_output(op, 0, rows_at(entries.indices, places));
  set_bounded_output(op, 1, rows_at(entries.values, places));
}

// In row-major order.
static void set_sorted_entries(Lowering *op, Entries entries) {
  ValueVec keys = {0};
  vec_push(op->arena, &keys, convert(bit_not(rows_in_use(entries.values)), TYPE_S32));
  for (int64_t axis = 0; axis < dim(entries.indices.data, 1); axis++)
    vec_push(op->arena, &keys, column(entries.indices.data, axis));
  set_entries(op, entries,
              (Bounded){sort_by_keys(VALUES_OF(keys)).items[keys.count], entries.values.sizes});
}

static void lower_reorder(Lowering *op) { set_sorted_entries(op, entries_input(op, 0, 1)); }

static void lower_reshape(Lowering *op) {
  Bounded indices = ranked_input(op, 0, 2);
  require_static_axes(op, 0, INTS(1));
  Values old = item_inputs(op, 1, dim(indices.data, 1));
  Values wanted = item_inputs(op, 2, element_count(input(op, 2)));
  require(op, old.count && wanted.count, "its dense shape has no axes");
  Value one = scalar(op->builder, TYPE_S64, 1), total = one, offsets = int_like(one, 0);
  for (size_t axis = 0; axis < old.count; axis++) {
    total = index_multiply(total, old.items[axis]);
    offsets = add(multiply(offsets, old.items[axis]), column(indices.data, (int64_t)axis));
  }
  Value *sizes = NEW_ARRAY(op->arena, Value, wanted.count);
  Value *columns = NEW_ARRAY(op->arena, Value, wanted.count);
  for (size_t axis = wanted.count; axis-- > 0;) {
    sizes[axis] = size_or_missing(wanted, axis, total);
    Value size = index_max(sizes[axis], one);
    columns[axis] = truncated_remainder(offsets, size);
    offsets = divide(offsets, size);
  }
  set_bounded_output(op, 0, (Bounded){stack((Values){columns, wanted.count}, 1), indices.sizes});
  set_output(op, 1, stack((Values){sizes, wanted.count}, 0));
}

static void lower_slice(Lowering *op) {
  Entries entries = entries_input(op, 0, 1);
  Ints rank = INTS(dim(entries.indices.data, 1));
  Value starts = input_of_dims(op, 3, rank), rest = subtract(input_of_dims(op, 2, rank), starts);
  Value shape = maximum(minimum(input_of_dims(op, 4, rank), rest), int_like(rest, 0));
  Value moved = entries.indices.data = subtract(entries.indices.data, starts);
  Value is_inside =
      reduce(HLO_AND, bit_and(bit_not(is_below(moved, 0)), less(moved, shape)), INTS(1));
  set_entries(op, entries, places_where(bit_and(is_inside, rows_in_use(entries.values))));
  set_output(op, 2, shape);
}

static void lower_concat(Lowering *op) {
  size_t count = op->input_count / 3;
  if (has_known_inputs(op, 0, count) && has_known_inputs(op, 2 * count, count) &&
      !has_bounded_input(op)) {
    run_own_rule(op);
    return;
  }
  Value shape = input_of_rank(op, 2 * count, 1), offset = full_like(shape, 0);
  int64_t axis = normal_axis(op, int_attr(op, "concat_dim"), dim(shape, 0));
  Value is_joined = is_exactly(positions_of(shape), (double)axis);
  Bounded *indices = NEW_ARRAY(op->arena, Bounded, count),
          *values = NEW_ARRAY(op->arena, Bounded, count);
  for (size_t i = 0; i < count; i++) {
    Entries part = entries_input(op, i, count + i);
    indices[i] = (Bounded){add(part.indices.data, offset), part.indices.sizes};
    values[i] = part.values;
    offset = add(offset, zero_unless(is_joined, input_of_dims(op, 2 * count + i, dims_of(shape))));
  }
  set_sorted_entries(
      op, (Entries){bounded_concatenate(indices, count, 0), bounded_concatenate(values, count, 0)});
  set_output(op, 2, choose(is_joined, offset, shape));
}

// Each row gets an entry with the default, which counts if the row is empty. Those that count are
// sorted by row, ahead of the rest. The indices are held within the shape, which gives them a
// bound.
static void lower_fill_empty_rows(Lowering *op) {
  Entries given = entries_input(op, 0, 1);
  Extents shape = dense_shape_input(op, 2, given);
  Extent rows = shape.items[0];
  int64_t count = dim(given.values.data, 0), total = size_add(op->builder, count, rows.bound);
  Value row_ids = iota(op->builder, TYPE_S64, INTS(rows.bound, 1), 0);
  Value is_empty =
      scatter_rows(rows_in_use(bounded_with((Bounded){row_ids}, 0, rows)),
                   column(indices_in_use(given.indices), 0), scalar(op->builder, TYPE_PRED, 0),
                   overwriter(op->builder, TYPE_PRED));
  Value indices =
      concatenate(VALUES(given.indices.data, with_length(row_ids, 1, (int64_t)shape.count)), 0);
  Value limits = constant_ints(op->builder, TYPE_S64, extents_bounds(op->builder, shape));
  indices = maximum(minimum(indices, plus(limits, -1)), int_like(indices, 0));
  Value defaults = broadcast_to(input_of_rank(op, 3, 0), INTS(rows.bound));
  Value counts = concatenate(VALUES(rows_in_use(given.values), is_empty), 0);
  Value order =
      sort_by_keys(VALUES(choose(counts, column(indices, 0), int_like(indices, rows.bound))))
          .items[1];
  Extent filled = extent_within(reduce(HLO_ADD, convert(counts, TYPE_S32), INTS(0)), total);
  set_entries(op, (Entries){{indices}, {concatenate(VALUES(given.values.data, defaults), 0)}},
              bounded_with((Bounded){order}, 0, filled));
  set_bounded_output(op, 2, bounded_with((Bounded){is_empty}, 0, rows));
  Value positions = convert(positions_of(order), TYPE_S64);
  positions =
      scatter_rows(full_like(positions, 0), order, positions, overwriter(op->builder, TYPE_S64));
  set_bounded_output(op, 3, bounded_with((Bounded){positions}, 0, extent_of(given.values, 0)));
}

// For an op whose own rule takes any indices, and skips or clamps one that is out of range.
static void lower_with_dense(Lowering *op) {
  Entries entries = entries_input(op, 0, 1);
  replace_input(op, 0, indices_in_use(entries.indices));
  replace_input(op, 1, entries.values.data);
  run_own_rule(op);
  if (op->bounded->variant) size_output(op, 0, extents_of(entries.values));
}

// The zeros between the entries take no part, even in a maximum.
static void lower_reduce(Lowering *op) {
  Entries entries = entries_input(op, 0, 1);
  Extents shape = dense_shape_input(op, 2, entries), kept = {0}, result = {0};
  Ints axes = axes_input(op, 3, (int64_t)shape.count);
  Value indices = indices_in_use(entries.indices), values = entries.values.data;
  // An axis of size 1 comes first, so that there is one to put an unused entry out of range on.
  ValueVec columns = {0};
  vec_push(op->arena, &columns, convert(bit_not(rows_in_use(entries.values)), TYPE_S64));
  vec_push(op->arena, &kept, (Extent){1});
  for (int64_t axis = 0; axis < (int64_t)shape.count; axis++) {
    if (!ints_contain(axes, axis)) {
      vec_push(op->arena, &columns, column(indices, axis));
      vec_push(op->arena, &kept, shape.items[axis]);
      vec_push(op->arena, &result, shape.items[axis]);
    } else if (bool_attr(op, "keep_dims")) {
      vec_push(op->arena, &result, (Extent){1});
    }
  }
  Value places = stack(VALUES_OF(columns), 1);
  ElementType type = type_of(values);
  Value dense = full(op->builder, type, extents_bounds(op->builder, kept), 0);
  if (op->rule->opcode == HLO_MAXIMUM)
    dense = scatter_nd(dense, places, values, overwriter(op->builder, type));
  dense = scatter_nd(dense, places, values, faithful_reducer(op->builder, op->rule->opcode, type));
  set_bounded_output(op, 0, bounded(reshape(dense, extents_bounds(op->builder, result)), result));
}

void set_counts_in_rows(Lowering *op, Bounded values, Value rows, Extent row_count) {
  size_t size = op->input_count - 2, weights = op->input_count - 1;
  Extent bins = extent_input(op, size);
  replace_input(op, size, int_like(values.data, bins.bound));
  if (element_count(input(op, weights)) && (op->inputs[weights].sizes || values.sizes))
    replace_input(op, weights, with_length(input_of_rank(op, weights, 1), 0, dim(values.data, 0)));
  Value counts = count_in_rows(op, values.data, convert(rows, TYPE_S64), row_count.bound);
  set_bounded_output(op, 0, bounded(counts, (Extents){(Extent[]){row_count, bins}, 2}));
}

static void lower_bincount(Lowering *op) {
  Entries entries = entries_input(op, 0, 1);
  int64_t rank = dim(entries.indices.data, 1);
  require(op, rank == 1 || rank == 2, "it needs one or two axes");
  Value rows = column(indices_in_use(entries.indices), 0);
  if (rank == 2) {
    set_counts_in_rows(op, entries.values, rows,
                       extent_from_input(op, 2, item_inputs(op, 2, 2).items[0]));
    return;
  }
  set_counts_in_rows(op, entries.values, minimum(rows, int_like(rows, 0)), (Extent){1});
  set_bounded_output(op, 0, bounded_flatten(datum_bounded(op->outputs[0])));
}

#define ENTRIES (INPUT(0) | INPUT(1))

const BoundedRule bounded_sparse_rules[] = {
    {"SparseReorder", lower_reorder, ENTRIES, INPUT(0) | INPUT(2)},
    {"SparseReshape", lower_reshape, INPUT(0), INPUTS_FROM(1)},
    {"SparseSlice", lower_slice, ENTRIES, INPUT(0) | INPUTS_FROM(2)},
    {"SparseConcat", lower_concat, EVERY_INPUT, EVERY_INPUT},
    {"SparseFillEmptyRows", lower_fill_empty_rows, ENTRIES, INPUT(0) | INPUT(2)},
    {"SparseTensorDenseAdd SparseTensorDenseMatMul", lower_with_dense, ENTRIES},
    {"SparseDenseCwiseAdd SparseDenseCwiseDiv SparseDenseCwiseMul", lower_with_dense, ENTRIES,
     .variant = true},
    {"SparseReduceMax SparseReduceSum", lower_reduce, ENTRIES, INPUT(0) | INPUT(2)},
    {"SparseBincount", lower_bincount, ENTRIES | INPUT(4), INPUT(0) | INPUT(2) | INPUT(3)},
    {0},
};
