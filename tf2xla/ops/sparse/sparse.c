// Ops on sparse tensors whose indices are known at compile time, and on sets, whose values are too.
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/math/formula.h"
#include "tf2xla/ops/sparse/entries.h"

// Moving entries.

static void lower_reorder(Lowering *op) {
  Sparse sparse = sparse_input(op, 0, 1, 2);
  sparse_sort(&sparse);
  set_sparse_outputs(op, &sparse);
}

static Ints fitted_dims(Lowering *op, Ints wanted, int64_t total) {
  for (size_t axis = 0; axis < wanted.count; axis++) {
    if (wanted.items[axis] != -1) continue;
    int64_t others = dims_product(op->builder, dims_remove(op->builder, wanted, (int64_t)axis));
    if (others > 0) wanted = dims_with(op->builder, wanted, (int64_t)axis, total / others);
    break;
  }
  for (size_t axis = 0; axis < wanted.count; axis++)
    require(op, wanted.items[axis] >= 0, "it cannot infer the shape %s",
            dims_text(op->builder, wanted));
  require(op, dims_product(op->builder, wanted) == total,
          "the shape %s does not hold %lld elements", dims_text(op->builder, wanted),
          (long long)total);
  return wanted;
}

// How far apart each axis's neighbours are, in row-major order. There are none in an empty array.
static Value strides_of(Lowering *op, Ints dims) {
  IntVec strides = {0};
  for (int64_t axis = 0; axis < length_of(dims); axis++)
    vec_push(op->arena, &strides,
             size_max(1, dims_product(op->builder, dims_from(op->builder, dims, axis + 1))));
  return constant_ints(op->builder, TYPE_S64, INTS_OF(strides));
}

static void lower_reshape(Lowering *op) {
  Ints old = shape_input(op, 1),
       dims = fitted_dims(op, ints_input(op, 2), dims_product(op->builder, old));
  Value indices = input_of_dims(op, 0, INTS(dim(input_of_rank(op, 0, 2), 0), length_of(old)));
  Value offsets = reduce_keeping(HLO_ADD, multiply(indices, strides_of(op, old)), INTS(1));
  set_output(op, 0,
             truncated_remainder(divide(offsets, strides_of(op, dims)),
                                 constant_ints(op->builder, TYPE_S64, dims)));
  set_ints_output(op, 1, dims);
}

static void lower_concat(Lowering *op) {
  size_t count = op->input_count / 3;
  Sparse joined = {.dims = shape_input(op, 2 * count)};
  int64_t axis = normal_axis(op, int_attr(op, "concat_dim"), length_of(joined.dims));
  int64_t length = 0, rows = 0;
  joined.dims = dims_with(op->builder, joined.dims, axis, 0);
  for (size_t k = 0; k < count; k++) {
    Sparse part = sparse_input(op, k, count + k, 2 * count + k);
    require(op, ints_equal(dims_with(op->builder, part.dims, axis, 0), joined.dims),
            "its inputs' shapes differ on another axis");
    int64_t end = size_add(op->builder, length, part.dims.items[axis]);
    for (size_t i = 0; i < part.entries.count; i++) {
      Ints place = part.entries.items[i].place;
      sparse_add_entry(op, &joined, dims_with(op->builder, place, axis, length + place.items[axis]),
                       rows++);
    }
    length = end;
  }
  joined.dims = dims_with(op->builder, joined.dims, axis, length);
  joined.values = concatenate(input_list(op, count, count), 0);
  sparse_sort(&joined);
  set_sparse_outputs(op, &joined);
}

static void lower_slice(Lowering *op) {
  Sparse whole = sparse_input(op, 0, 1, 2), part = {.values = whole.values};
  size_t rank = whole.dims.count;
  Ints starts = shape_input(op, 3), sizes = shape_input(op, 4);
  require(op, starts.count == rank && sizes.count == rank,
          "it needs a start and a size for each axis");
  int64_t *dims = NEW_ARRAY(op->arena, int64_t, rank);
  for (size_t axis = 0; axis < rank; axis++)
    dims[axis] =
        size_max(0, size_min(sizes.items[axis], whole.dims.items[axis] - starts.items[axis]));
  part.dims = (Ints){dims, rank};
  for (size_t i = 0; i < whole.entries.count; i++) {
    int64_t *place = NEW_ARRAY(op->arena, int64_t, rank);
    bool is_inside = true;
    for (size_t axis = 0; axis < rank; axis++) {
      place[axis] = whole.entries.items[i].place.items[axis] - starts.items[axis];
      is_inside &= place[axis] >= 0 && place[axis] < dims[axis];
    }
    if (is_inside) sparse_add_entry(op, &part, (Ints){place, rank}, (int64_t)i);
  }
  set_sparse_outputs(op, &part);
}

// The first parts are longer by one, if the length does not divide.
static void lower_split(Lowering *op) {
  Sparse whole = sparse_input(op, 1, 2, 3);
  int64_t axis = axis_input(op, 0, length_of(whole.dims));
  int64_t count = int_attr_in(op, "num_split", 1, whole.dims.items[axis]);
  int64_t size = whole.dims.items[axis] / count, longer = whole.dims.items[axis] % count;
  Sparse *parts = NEW_ARRAY(op->arena, Sparse, (size_t)count);
  for (size_t i = 0; i < whole.entries.count; i++) {
    Ints place = whole.entries.items[i].place;
    int64_t at = place.items[axis],
            k = at < longer * (size + 1) ? at / (size + 1) : (at - longer) / size;
    sparse_add_entry(op, &parts[k],
                     dims_with(op->builder, place, axis, at - k * size - size_min(k, longer)),
                     (int64_t)i);
  }
  for (int64_t k = 0; k < count; k++) {
    parts[k].values = whole.values;
    parts[k].dims = dims_with(op->builder, whole.dims, axis, size + (k < longer));
    set_output(op, (size_t)k, sparse_indices(op, &parts[k]));
    set_output(op, (size_t)(count + k), sparse_values(op, &parts[k]));
    set_ints_output(op, (size_t)(2 * count + k), parts[k].dims);
  }
}

// Serves the ragged op too, whose indices are only the rows. The entries of a row keep their order.
static void fill_empty_rows(Lowering *op, Sparse given, bool is_ragged) {
  require(op, given.dims.count, "a scalar has no rows");
  Sparse by_row = {0}, filled = {.dims = given.dims};
  int64_t count = (int64_t)given.entries.count;
  for (int64_t i = 0; i < count; i++)
    sparse_add_entry(op, &by_row, (Ints){given.entries.items[i].place.items, 1}, i);
  sparse_sort(&by_row);
  int64_t *positions = NEW_ARRAY(op->arena, int64_t, (size_t)count);
  Ints origin = dims_filled(op->builder, length_of(given.dims), 0);
  IntVec is_empty = {0};
  for (int64_t row = 0, next = 0; row < given.dims.items[0]; row++) {
    int64_t first = next;
    for (; next < count && by_row.entries.items[next].place.items[0] == row; next++) {
      int64_t source = by_row.entries.items[next].source;
      positions[source] = (int64_t)filled.entries.count;
      sparse_add_entry(op, &filled, given.entries.items[source].place, source);
    }
    if (next == first) sparse_add_entry(op, &filled, dims_with(op->builder, origin, 0, row), count);
    vec_push(op->arena, &is_empty, next == first);
  }
  filled.values = concatenate(VALUES(given.values, flatten(input_of_rank(op, 3, 0))), 0);
  set_output(op, 0, is_ragged ? flatten(sparse_indices(op, &filled)) : sparse_indices(op, &filled));
  set_output(op, 1, sparse_values(op, &filled));
  set_ints_output(op, 2, INTS_OF(is_empty));
  set_ints_output(op, 3, (Ints){positions, (size_t)count});
}

static void lower_fill_empty_rows(Lowering *op) {
  fill_empty_rows(op, sparse_input(op, 0, 1, 2), false);
}

static void lower_fill_ragged_rows(Lowering *op) {
  Sparse given = {.values = input_of_rank(op, 1, 1), .dims = shape_input(op, 2)};
  Ints rows = ints_input_of_length(op, 0, dim(given.values, 0));
  for (size_t i = 0; i < rows.count; i++) {
    require(op, given.dims.count == 1 && rows.items[i] >= 0 && rows.items[i] < given.dims.items[0],
            "value %zu lies in no row", i);
    sparse_add_entry(op, &given, (Ints){&rows.items[i], 1}, (int64_t)i);
  }
  fill_empty_rows(op, given, true);
}

// Arithmetic.

// Two tensors over the places of both, with zeros where one has no entry. Each is in order.
static void align(Lowering *op, Sparse *a, Sparse *b) {
  require(op, ints_equal(a->dims, b->dims), "its inputs' shapes differ");
  Sparse *sides[] = {a, b}, aligned[] = {{.dims = a->dims}, {.dims = a->dims}};
  for (size_t next[2] = {0}; next[0] < a->entries.count || next[1] < b->entries.count;) {
    int order = next[0] == a->entries.count   ? 1
                : next[1] == b->entries.count ? -1
                                              : compare_places(a->entries.items[next[0]].place,
                                                               b->entries.items[next[1]].place);
    Ints place = sides[order > 0]->entries.items[next[order > 0]].place;
    for (size_t k = 0; k < 2; k++) {
      bool has_entry = k ? order >= 0 : order <= 0;
      sparse_add_entry(op, &aligned[k], place,
                       (int64_t)(has_entry ? next[k]++ : sides[k]->entries.count));
    }
  }
  for (size_t k = 0; k < 2; k++) {
    aligned[k].values = with_length(sides[k]->values, 0, (int64_t)sides[k]->entries.count + 1);
    *sides[k] = aligned[k];
  }
}

// A sum of two entries that is smaller than the threshold is dropped.
static void lower_combine(Lowering *op) {
  Sparse a = sparse_input(op, 0, 1, 2), b = sparse_input(op, 3, 4, 5), result = {.dims = a.dims};
  int64_t a_count = (int64_t)a.entries.count, b_count = (int64_t)b.entries.count;
  align(op, &a, &b);
  HloOpcode opcode = op->rule->opcode;
  result.values =
      (is_extreme(opcode) ? extreme : binary)(opcode, sparse_values(op, &a), sparse_values(op, &b));
  const Literal *is_small = NULL;
  if (op->input_count > 6 && float_input(op, 6) > 0) {
    is_small = fold(less(absolute(result.values), number_input(op, 6)), NULL);
    require(op, is_small, "with a threshold, its values must be known at compile time");
  }
  for (size_t i = 0; i < a.entries.count; i++) {
    bool is_sum = a.entries.items[i].source < a_count && b.entries.items[i].source < b_count;
    if (!is_sum || !is_small || !literal_int(is_small, i))
      sparse_add_entry(op, &result, a.entries.items[i].place, (int64_t)i);
  }
  set_sparse_outputs(op, &result);
}

// The dense side broadcasts, and only its elements at the entries count.
static void lower_with_dense(Lowering *op) {
  Ints dims = shape_input(op, 2);
  Value values = input_of_rank(op, 1, 1), dense = input(op, 3);
  Value indices = input_of_dims(op, 0, INTS(dim(values, 0), length_of(dims)));
  require(op, ints_equal(dims_broadcast(op->builder, dims, dims_of(dense)), dims),
          "%s does not broadcast to %s", shape_text(dense), dims_text(op->builder, dims));
  // A gather takes the nearest position, which on an axis of size 1 is the only one.
  if (rank_of(dense))
    dense =
        gather_nd(dense, slice_axis(indices, 1, length_of(dims) - rank_of(dense), length_of(dims)));
  set_output(op, 0, binary(op->rule->opcode, values, dense));
}

// The entries that differ only on some axes, as one entry each.
typedef struct {
  Sparse merged; // With no values yet.
  Value ids;     // For each of the values, which of those it belongs to.
} Groups;

static Groups group_along(Lowering *op, const Sparse *sparse, Ints axes, bool keeps_axes) {
  Ints others = axes_except(op->builder, length_of(sparse->dims), axes), dims = sparse->dims;
  for (size_t k = 0; k < axes.count; k++) dims = dims_with(op->builder, dims, axes.items[k], 1);
  Groups groups = {{.dims = keeps_axes ? dims : dims_pick(op->builder, dims, others)}};
  Sparse moved = {0};
  for (size_t i = 0; i < sparse->entries.count; i++) {
    Ints place = sparse->entries.items[i].place;
    for (size_t k = 0; keeps_axes && k < axes.count; k++)
      place = dims_with(op->builder, place, axes.items[k], 0);
    sparse_add_entry(op, &moved, keeps_axes ? place : dims_pick(op->builder, place, others),
                     sparse->entries.items[i].source);
  }
  sparse_sort(&moved);
  int64_t *ids = NEW_ARRAY(op->arena, int64_t, moved.entries.count);
  for (size_t i = 0; i < moved.entries.count; i++) {
    SparseEntry entry = moved.entries.items[i];
    if (!i || compare_places(entry.place, moved.entries.items[i - 1].place))
      sparse_add_entry(op, &groups.merged, entry.place, (int64_t)groups.merged.entries.count);
    ids[entry.source] = (int64_t)groups.merged.entries.count - 1;
  }
  groups.ids = constant_ints(op->builder, TYPE_S64, (Ints){ids, moved.entries.count});
  return groups;
}

static Value reduce_groups(const Groups *groups, HloOpcode opcode, Value values) {
  Builder *builder = builder_of(values);
  Value start = broadcast_to(identity_value(builder, opcode, type_of(values)),
                             INTS((int64_t)groups->merged.entries.count));
  if (!element_count(values)) return start;
  return scatter_rows(start, groups->ids, values,
                      faithful_reducer(builder, opcode, type_of(values)));
}

// The zeros between the entries take no part, even in a maximum.
static void lower_reduce(Lowering *op) {
  Sparse sparse = sparse_input(op, 0, 1, 2);
  Groups groups = group_along(op, &sparse, axes_input(op, 3, length_of(sparse.dims)),
                              bool_attr(op, "keep_dims"));
  Sparse *result = &groups.merged;
  result->values = reduce_groups(&groups, op->rule->opcode, sparse.values);
  if (op->output_count > 1) {
    set_sparse_outputs(op, result);
    return;
  }
  Value dense = full(op->builder, type_of(sparse.values), result->dims, 0);
  if (result->entries.count && !result->dims.count) dense = reshape(result->values, NO_INTS);
  else if (result->entries.count)
    dense = scatter_nd(dense, sparse_indices(op, result), result->values,
                       overwriter(op->builder, type_of(dense)));
  set_output(op, 0, dense);
}

static void lower_softmax(Lowering *op) {
  Sparse sparse = sparse_input(op, 0, 1, 2);
  require(op, sparse.dims.count >= 2, "it needs at least two axes");
  Groups rows = group_along(op, &sparse, INTS(length_of(sparse.dims) - 1), false);
  if (sparse.entries.count) {
    Value x = widen(sparse.values);
    x = exponential(
        subtract(x, gather_along(reduce_groups(&rows, HLO_MAXIMUM, x), rows.ids, 0, 0)));
    sparse.values = divide(x, gather_along(reduce_groups(&rows, HLO_ADD, x), rows.ids, 0, 0));
  }
  sparse_sort(&sparse);
  set_converted_output(op, 0, sparse_values(op, &sparse));
}

static void lower_bincount(Lowering *op) {
  Sparse sparse = sparse_input(op, 0, 1, 2);
  bool is_matrix = sparse.dims.count == 2;
  require(op, is_matrix || sparse.dims.count == 1, "it needs one or two axes");
  IntVec rows = {0};
  for (size_t i = 0; i < sparse.entries.count; i++)
    vec_push(op->arena, &rows, is_matrix ? sparse.entries.items[i].place.items[0] : 0);
  Value counts =
      count_in_rows(op, sparse.values, constant_ints(op->builder, TYPE_S64, INTS_OF(rows)),
                    is_matrix ? sparse.dims.items[0] : 1);
  set_output(op, 0, is_matrix ? counts : flatten(counts));
}

// Sets: each row along the last axis is one.

enum { DENSE = 1, SPARSE = 3 }; // How many inputs each kind takes.

// Adds an entry for each member, with its value in place of its last index, and `side` as its
// source. Returns the shape of the array of sets.
static Ints add_members(Lowering *op, Sparse *members, size_t first, size_t kind, int64_t side) {
  Ints values = ints_input(op, first + (kind == SPARSE));
  Sparse sets = kind == SPARSE ? sparse_input(op, first, first + 1, first + 2)
                               : (Sparse){.dims = dims_of(input(op, first))};
  size_t rank = sets.dims.count;
  require(op, rank >= 2, "its sets need at least two axes");
  for (size_t i = 0; i < values.count; i++) {
    int64_t *place = NEW_ARRAY(op->arena, int64_t, rank), rest = (int64_t)i;
    for (size_t axis = rank; axis-- > 0; rest /= sets.dims.items[axis])
      place[axis] =
          kind == SPARSE ? sets.entries.items[i].place.items[axis] : rest % sets.dims.items[axis];
    place[rank - 1] = values.items[i];
    sparse_add_entry(op, members, (Ints){place, rank}, side);
  }
  return dims_slice(op->builder, sets.dims, 0, -1);
}

// `wanted` has a bit for each of: only in the first set, only in the second, and in both.
static Sparse choose_members(Lowering *op, Sparse *members, Ints set_dims, unsigned wanted,
                             ElementType type) {
  Sparse result = {0};
  IntVec values = {0};
  int64_t largest = 0;
  unsigned sides = 0;
  sparse_sort(members);
  for (size_t i = 0; i < members->entries.count; i++) {
    Ints place = members->entries.items[i].place;
    sides |= 1U << members->entries.items[i].source;
    if (i + 1 < members->entries.count &&
        !compare_places(place, members->entries.items[i + 1].place))
      continue;
    if (wanted >> (sides - 1) & 1) {
      Ints set = {place.items, set_dims.count},
           last = result.entries.count ? vec_last(&result.entries).place : NO_INTS;
      int64_t position = last.count && !compare_places(set, last) ? last.items[set.count] + 1 : 0;
      sparse_add_entry(op, &result, dims_with(op->builder, place, -1, position),
                       (int64_t)values.count);
      vec_push(op->arena, &values, place.items[set.count]);
      largest = size_max(largest, position + 1);
    }
    sides = 0;
  }
  result.dims = dims_insert(op->builder, set_dims, -1, largest);
  result.values = constant_ints(op->builder, type, INTS_OF(values));
  return result;
}

static void lower_set_operation(Lowering *op) {
  static const unsigned wanted[] = {1, 2, 4, 7};
  size_t first_kind = (size_t)op->rule->variant;
  Sparse members = {0};
  Ints dims = add_members(op, &members, 0, first_kind, 0);
  require(op,
          ints_equal(dims, add_members(op, &members, first_kind, op->input_count - first_kind, 1)),
          "its inputs' shapes differ before the last axis");
  int operation = choice_attr(op, "set_operation", "a-b|b-a|intersection|union");
  Sparse result = choose_members(op, &members, dims, wanted[operation], output_type(op, 1));
  set_sparse_outputs(op, &result);
}

static void lower_set_size(Lowering *op) {
  Sparse members = {0};
  Ints dims = add_members(op, &members, 0, SPARSE, 0);
  Sparse distinct = choose_members(op, &members, dims, 1, TYPE_S64);
  Value sizes = full(op->builder, TYPE_S32, dims, 0);
  if (distinct.entries.count)
    sizes = scatter_nd(sizes, slice_axis(sparse_indices(op, &distinct), 1, 0, length_of(dims)),
                       full(op->builder, TYPE_S32, dims_of(distinct.values), 1),
                       reducer(op->builder, HLO_ADD, TYPE_S32));
  set_output(op, 0, sizes);
}

const LoweringRule sparse_rules[] = {
    {"DenseToDenseSetOperation", lower_set_operation, INTEGER, .variant = DENSE},
    {"DenseToSparseSetOperation", lower_set_operation, INTEGER, .variant = DENSE},
    {"RaggedFillEmptyRows", lower_fill_ragged_rows},
    {"SetSize", lower_set_size, INTEGER},
    {"SparseAdd", lower_combine, NUMERIC, HLO_ADD},
    {"SparseBincount", lower_bincount, REAL},
    {"SparseConcat", lower_concat},
    {"SparseDenseCwiseAdd", lower_with_dense, NUMERIC, HLO_ADD},
    {"SparseDenseCwiseDiv", lower_with_dense, NUMERIC, HLO_DIVIDE},
    {"SparseDenseCwiseMul", lower_with_dense, NUMERIC, HLO_MULTIPLY},
    {"SparseFillEmptyRows", lower_fill_empty_rows},
    {"SparseReduceMax", lower_reduce, REAL, HLO_MAXIMUM},
    {"SparseReduceMaxSparse", lower_reduce, REAL, HLO_MAXIMUM},
    {"SparseReduceSum", lower_reduce, NUMERIC, HLO_ADD},
    {"SparseReduceSumSparse", lower_reduce, NUMERIC, HLO_ADD},
    {"SparseReorder", lower_reorder},
    {"SparseReshape", lower_reshape},
    {"SparseSlice", lower_slice},
    {"SparseSoftmax", lower_softmax, FLOATING},
    {"SparseSparseMaximum", lower_combine, REAL, HLO_MAXIMUM},
    {"SparseSparseMinimum", lower_combine, REAL, HLO_MINIMUM},
    {"SparseSplit", lower_split},
    {"SparseToSparseSetOperation", lower_set_operation, INTEGER, .variant = SPARSE},
    {0},
};
