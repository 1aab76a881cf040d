// Ops on ragged tensors whose rows are known at compile time. Row i of a level holds the items of
// the next from splits[i] up to splits[i + 1].
#include <math.h>

#include "base/limits.h"
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/sparse/entries.h"

static const int64_t MOST_ITEMS = LIMIT_FOLD_BYTES / sizeof(int64_t);

static void check_item_count(Lowering *op, double count) {
  require(op, count <= (double)MOST_ITEMS, "it has too many items to compute at compile time");
}

static Ints splits_input(Lowering *op, size_t index) {
  input_of_rank(op, index, 1);
  Ints splits = ints_input(op, index);
  require(op, splits.count && splits.items[0] == 0, "%s does not start at 0",
          input_name(op, index));
  for (size_t i = 1; i < splits.count; i++)
    require(op, splits.items[i] >= splits.items[i - 1], "%s is not sorted", input_name(op, index));
  check_item_count(op, (double)splits.items[splits.count - 1]);
  return splits;
}

// Each item's row.
static Ints rows_of(Lowering *op, Ints splits) {
  IntVec rows = {0};
  for (size_t row = 0; row + 1 < splits.count; row++)
    while ((int64_t)rows.count < splits.items[row + 1]) vec_push(op->arena, &rows, (int64_t)row);
  return INTS_OF(rows);
}

// Ranges.

static double rounded(ElementType type, double value) {
  uint64_t element;
  element_store_double(type, &element, value);
  return element_load_double(type, &element);
}

// TensorFlow adds each step to the value before it, so the rounding errors add up.
static void append_reals(Lowering *op, Buffer *out, const Literal *const *bounds, size_t row) {
  ElementType type = bounds[0]->shape->type;
  double value = literal_double(bounds[0], row), step = literal_double(bounds[2], row);
  double count = ceil(rounded(type, rounded(type, literal_double(bounds[1], row) - value) / step));
  size_t size = type_size(type), before = out->size / size;
  check_item_count(op, (double)before + count);
  for (int64_t i = 0; (double)i < count; i++) {
    element_store_double(type, buffer_reserve(out, size), value);
    out->size += size;
    value = rounded(type, value + step);
  }
}

static void append_integers(Lowering *op, Buffer *out, const Literal *const *bounds, size_t row) {
  ElementType type = bounds[0]->shape->type;
  int64_t limit = literal_int(bounds[1], row), step = literal_int(bounds[2], row);
  size_t size = type_size(type);
  for (int64_t value = literal_int(bounds[0], row); step > 0 ? value < limit : value > limit;) {
    size_t before = out->size / size;
    check_item_count(op, (double)before + 1);
    element_store_int(type, buffer_reserve(out, size), value);
    out->size += size;
    if (__builtin_add_overflow(value, step, &value)) break;
  }
}

static void lower_range(Lowering *op) {
  int64_t rows = -1;
  for (size_t i = 0; i < 3; i++) {
    constant_input(op, i);
    if (!rank_of(input(op, i))) continue;
    if (rows < 0) rows = dim(input(op, i), 0);
    input_of_dims(op, i, INTS(rows));
  }
  if (rows < 0) rows = 1;
  const Literal *bounds[3];
  for (size_t i = 0; i < 3; i++) {
    bounds[i] = fold(broadcast_to(input(op, i), INTS(rows)), NULL);
    require(op, bounds[i], "it has too many rows to compute at compile time");
  }
  ElementType type = type_of(input(op, 0));
  Buffer values = {.arena = op->arena};
  IntVec splits = {0};
  vec_push(op->arena, &splits, 0);
  for (size_t row = 0; row < (size_t)rows; row++) {
    require(op, literal_double(bounds[2], row) != 0, "its step is zero");
    (type_is(type, KIND_FLOAT) ? append_reals : append_integers)(op, &values, bounds, row);
    vec_push(op->arena, &splits, (int64_t)(values.size / type_size(type)));
  }
  const Shape *shape = array_shape(op->builder, type, INTS(vec_last(&splits)));
  set_ints_output(op, 0, INTS_OF(splits));
  set_output(op, 1, constant(op->builder, literal_view(op->arena, shape, buffer_text(&values))));
}

// The indices' own axes but the first become levels of equal rows.
static void lower_gather(Lowering *op) {
  size_t levels = op->input_count - 2, output = 0;
  Value values = input_of_least_rank(op, levels, 1);
  Ints dims = dims_of(input_of_least_rank(op, levels + 1, 1)), rows = ints_input(op, levels + 1);
  require(op, op->output_count == levels + dims.count, "its output should have %zu levels",
          levels + dims.count - 1);
  for (int64_t axis = 1; axis < length_of(dims); axis++) {
    int64_t count = dims_product(op->builder, dims_slice(op->builder, dims, 0, axis));
    Value splits = iota(op->builder, output_type(op, 0), INTS(size_add(op->builder, count, 1)), 0);
    set_output(op, output++, multiply(splits, int_like(splits, dims.items[axis])));
  }
  for (size_t level = 0; level < levels; level++) {
    Ints splits = splits_input(op, level);
    IntVec items = {0}, taken = {0};
    vec_push(op->arena, &taken, 0);
    for (size_t i = 0; i < rows.count; i++) {
      int64_t row = rows.items[i];
      require(op, row >= 0 && row < length_of(splits) - 1, "there is no row %lld", (long long)row);
      check_item_count(op,
                       (double)items.count + (double)(splits.items[row + 1] - splits.items[row]));
      for (int64_t item = splits.items[row]; item < splits.items[row + 1]; item++)
        vec_push(op->arena, &items, item);
      vec_push(op->arena, &taken, (int64_t)items.count);
    }
    require(op, level + 1 < levels || splits.items[splits.count - 1] <= dim(values, 0),
            "it has too few values");
    set_ints_output(op, output++, INTS_OF(taken));
    rows = INTS_OF(items);
  }
  set_output(op, output, gather_listed(values, rows, 0));
}

// Places.

static Sparse outer_rows(Lowering *op, int64_t count) {
  Sparse rows = {.dims = dims_filled(op->builder, 1, count)};
  for (int64_t row = 0; row < count; row++)
    sparse_add_entry(op, &rows, dims_filled(op->builder, 1, row), row);
  return rows;
}

// The items one level down, in a shape that just holds them. `rows` gives each one's row.
static Sparse descend(Lowering *op, const Sparse *outer, Ints rows) {
  Sparse items = {0};
  int64_t position = 0, longest = 0;
  for (size_t i = 0; i < rows.count; i++) {
    int64_t row = rows.items[i];
    require(op, row >= (i ? rows.items[i - 1] : 0) && row < (int64_t)outer->entries.count,
            "its rows are not sorted, or do not fit the level above");
    position = i && row == rows.items[i - 1] ? position + 1 : 0;
    longest = size_max(longest, position + 1);
    sparse_add_entry(op, &items,
                     dims_insert(op->builder, outer->entries.items[row].place, -1, position),
                     (int64_t)i);
  }
  items.dims = dims_insert(op->builder, outer->dims, -1, longest);
  return items;
}

static void check_values(Lowering *op, const Sparse *items, Value values) {
  require(op, dim(values, 0) == (int64_t)items->entries.count,
          "its rows hold %zu values, but it has %s", items->entries.count, shape_text(values));
}

// The values' own axes become levels too.
static void lower_to_sparse(Lowering *op) {
  size_t levels = op->input_count - 1;
  Value values = input_of_least_rank(op, levels, 1);
  Sparse items = outer_rows(op, length_of(splits_input(op, 0)) - 1);
  for (size_t level = 0; level < levels; level++)
    items = descend(op, &items, rows_of(op, splits_input(op, level)));
  check_values(op, &items, values);
  for (int64_t axis = 1; axis < rank_of(values); axis++) {
    IntVec rows = {0};
    check_item_count(op, (double)items.entries.count * (double)dim(values, axis));
    for (int64_t i = 0; i < (int64_t)items.entries.count * dim(values, axis); i++)
      vec_push(op->arena, &rows, i / dim(values, axis));
    items = descend(op, &items, INTS_OF(rows));
    items.dims = dims_with(op->builder, items.dims, -1, dim(values, axis));
  }
  items.values = flatten(values);
  set_sparse_outputs(op, &items);
}

static Sparse partitioned_items(Lowering *op, size_t first_input) {
  Sparse items = {0};
  size_t index = first_input;
  AttrItems kinds = attr_items(attr_of_kind(op, "row_partition_types", ATTR_LIST), ATTR_STRING);
  for (Attr kind; attr_next_item(&kinds, &kind); index++) {
    bool is_first = index == first_input, has_splits = span_is(kind.bytes, "ROW_SPLITS");
    require(op,
            index < op->input_count &&
                (has_splits || span_is(kind.bytes, is_first ? "FIRST_DIM_SIZE" : "VALUE_ROWIDS")),
            "it cannot take rows that are given as %s there",
            quoted(op->graph->context, kind.bytes));
    if (is_first)
      items = outer_rows(op, has_splits ? length_of(splits_input(op, index)) - 1
                                        : count_input(op, index));
    if (has_splits || !is_first)
      items = descend(op, &items,
                      has_splits ? rows_of(op, splits_input(op, index)) : ints_input(op, index));
  }
  require(op, items.dims.count >= 2, "it has no ragged axis");
  return items;
}

// What lies outside the given shape is cut off, as a scatter does by itself.
static void lower_to_dense(Lowering *op) {
  Value values = input_of_least_rank(op, 1, 1);
  Sparse items = partitioned_items(op, 3);
  check_values(op, &items, values);
  Ints dims = dims_concat(op->builder, items.dims, dims_from(op->builder, dims_of(values), 1));
  Ints wanted = rank_of(input(op, 0)) ? ints_input_of_length(op, 0, length_of(dims)) : NO_INTS;
  for (size_t axis = 0; axis < wanted.count; axis++) {
    if (wanted.items[axis] < 0) continue;
    require(op, axis < items.dims.count || wanted.items[axis] == dims.items[axis],
            "the shape %s does not fit the values %s", dims_text(op->builder, wanted),
            shape_text(values));
    dims = dims_with(op->builder, dims, (int64_t)axis, wanted.items[axis]);
  }
  Value dense = broadcast_to(input(op, 2), dims);
  if (element_count(dense) && element_count(values))
    dense = scatter_nd(dense, sparse_indices(op, &items), values,
                       overwriter(op->builder, type_of(dense)));
  set_output(op, 0, dense);
}

static void lower_bincount(Lowering *op) {
  Ints splits = splits_input(op, 0);
  Value rows = constant_ints(op->builder, TYPE_S64, rows_of(op, splits));
  set_output(op, 0, count_in_rows(op, input(op, 1), rows, length_of(splits) - 1));
}

const LoweringRule ragged_rules[] = {
    {"RaggedBincount", lower_bincount, REAL}, {"RaggedGather", lower_gather},
    {"RaggedRange", lower_range, REAL},       {"RaggedTensorToSparse", lower_to_sparse},
    {"RaggedTensorToTensor", lower_to_dense}, {0},
};
