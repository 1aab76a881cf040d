// Ragged tensors whose rows are known only at run time. Row i of a level holds the items of the
// next from its start up to that of row i + 1. Any row may hold them all, which is its bound.
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/bounded/bounded.h"
#include "tf2xla/ops/math/formula.h"
#include "tf2xla/ops/math/ordering.h"

// How one level's items are parted into rows, in s32. The rows past those in use are empty.
typedef struct {
  Value splits;    // Each row's start, and then the end of the last;
  Bounded row_ids; // or else each item's row.
  Extent rows;     // With splits.
  int64_t most_items;
} Level;

// For each of `values`, how many elements of a sorted vector are less.
static Value search(Value sorted, Value values) {
  return reshape(count_below(expand_dims(sorted, 0), expand_dims(flatten(values), 0)),
                 dims_of(values));
}

static Level level_of_splits(Bounded splits, int64_t most_items) {
  Value data = convert(splits.data, TYPE_S32), size = size_of(splits, 0);
  Value last = index_subtract(size, int_like(size, 1));
  data = bounded_fill_all((Bounded){data, splits.sizes},
                          squeeze(dynamic_slice_axis(data, 0, last, 1), 0));
  return (Level){data, .rows = extent_within(last, dim(data, 0) - 1), most_items};
}

// The items are no more than the length of input `next`.
static Level splits_input(Lowering *op, size_t index, size_t next) {
  Bounded splits = ranked_input(op, index, 1);
  require(op, dim(splits.data, 0), "%s is empty", input_name(op, index));
  Value items = input_of_least_rank(op, next, 1);
  require_countable(items);
  return level_of_splits(splits, dim(items, 0));
}

static Level row_ids_input(Lowering *op, size_t index) {
  Bounded ids = ranked_input(op, index, 1);
  ids.data = convert(ids.data, TYPE_S32);
  ids.data = bounded_fill_all(ids, highest_value(op->builder, TYPE_S32));
  return (Level){.row_ids = ids, .most_items = dim(ids.data, 0)};
}

static Value starts_of(Level level, Value rows) {
  return level.splits ? gather_along(level.splits, rows, 0, 0) : search(level.row_ids.data, rows);
}

static Value lengths_of(Level level, Value rows) {
  Value lengths = subtract(starts_of(level, plus(rows, 1)), starts_of(level, rows));
  return clamp(int_like(lengths, 0), lengths, int_like(lengths, level.most_items));
}

// With splits. An item past the last is in a row past the last.
static Value rows_of(Level level, Value items) {
  return search(slice_axis(level.splits, 0, 1, dim(level.splits, 0)), plus(items, 1));
}

static Value counting_to(Builder *builder, int64_t count) {
  return iota(builder, TYPE_S32, INTS(count), 0);
}

static Extent item_count(Level level) {
  int64_t length = dim(level.splits, 0);
  return extent_within(squeeze(slice_axis(level.splits, 0, length - 1, length), 0),
                       level.most_items);
}

static Extent longest_row(Lowering *op, Level level) {
  Bounded rows =
      level.splits ? (Bounded){counting_to(op->builder, level.rows.bound)} : level.row_ids;
  Value lengths =
      bounded_fill_all((Bounded){lengths_of(level, rows.data), rows.sizes}, int_like(rows.data, 0));
  return extent_within(
      reduce(HLO_MAXIMUM, with_length(lengths, 0, size_max(dim(lengths, 0), 1)), INTS(0)),
      level.most_items);
}

// With a row to read even if it has none.
static Bounded values_input(Lowering *op, size_t index) {
  Bounded values = ranked_input(op, index, -1);
  values.data = with_length(values.data, 0, size_max(dim(values.data, 0), 1));
  return values;
}

// Ranges.

// Rows of these lengths, of which none is more than `longest`.
static Level level_of_lengths(Bounded lengths, int64_t longest) {
  Builder *builder = builder_of(lengths.data);
  Value zero = scalar(builder, TYPE_S32, 0);
  lengths.data = convert(lengths.data, TYPE_S32);
  Value splits = pad_axis(running(HLO_ADD, bounded_fill_all(lengths, zero)), zero, 0, 1, 0);
  int64_t most_items = size_multiply(builder, dim(lengths.data, 0), longest);
  if (most_items > INT32_MAX)
    builder_fail(builder, "its rows may hold %lld items, which s32 cannot count",
                 (long long)most_items);
  assume_interval(splits, (Interval){0, (double)most_items});
  return (Level){splits, .rows = extent_of(lengths, 0), most_items};
}

// Each row of the level filled with its start, start + step...
static Bounded ranges_in(Level level, Value starts, Value steps) {
  Value items = counting_to(builder_of(starts), level.most_items), rows = rows_of(level, items);
  Value offsets = convert(subtract(items, starts_of(level, rows)), type_of(starts));
  Value ranges =
      add(gather_along(starts, rows, 0, 0), multiply(offsets, gather_along(steps, rows, 0, 0)));
  return bounded_with((Bounded){ranges}, 0, item_count(level));
}

static void set_splits_output(Lowering *op, size_t index, Level level) {
  Value rows = extent_value(op->builder, level.rows);
  set_converted_output(op, index, level.splits);
  Extent length = extent_within(index_add(rows, int_like(rows, 1)), level.rows.bound + 1);
  size_output(op, index, (Extents){&length, 1});
}

static void lower_range(Lowering *op) {
  require(op, has_kind(input(op, 0), KIND_INTEGER),
          "a range of real numbers must be known at compile time");
  Bounded given[] = {bounded_input(op, 0), bounded_input(op, 1), bounded_input(op, 2)};
  Extents shape = broadcast_bounds(given, 3, 0);
  require(op, shape.count <= 1, "its inputs should be scalars or vectors");
  Extent rows = shape.count ? shape.items[0] : (Extent){1};
  Value starts = broadcast_to(given[0].data, INTS(rows.bound)), limits = given[1].data;
  Value steps = broadcast_to(given[2].data, INTS(rows.bound)), zero = int_like(steps, 0);
  Value spans = choose(less(steps, zero), subtract(starts, limits), subtract(limits, starts));
  spans = maximum(spans, zero);
  int64_t longest = size_max(bound_from_input(op, is_constant(limits) ? 0 : 1, spans), 0);
  Value strides = maximum(absolute(steps), int_like(steps, 1));
  Value lengths = divide(add(spans, plus(strides, -1)), strides);
  Level level = level_of_lengths(bounded_with((Bounded){lengths}, 0, rows), longest);
  Bounded ranges = ranges_in(level, starts, steps);
  set_splits_output(op, 0, level);
  set_bounded_output(op, 1, ranges);
}

static void lower_gather(Lowering *op) {
  size_t levels = op->input_count - 2;
  if (has_known_inputs(op, 0, levels) && has_known_inputs(op, levels + 1, 1) &&
      !has_bounded_input(op)) {
    run_own_rule(op);
    return;
  }
  Bounded rows = ranked_input(op, levels + 1, 1);
  require(op, op->output_count == levels + 1, "its output should have %zu levels", levels);
  for (size_t i = 0; i < levels; i++) {
    Level level = splits_input(op, i, i + 1);
    Value at = convert(rows.data, TYPE_S32);
    Level taken = level_of_lengths((Bounded){lengths_of(level, at), rows.sizes}, level.most_items);
    set_splits_output(op, i, taken);
    rows = ranges_in(taken, starts_of(level, at), full_like(at, 1));
  }
  set_bounded_output(op, levels, rows_at(values_input(op, levels), rows));
}

// Other forms.

static void lower_to_sparse(Lowering *op) {
  size_t levels = op->input_count - 1;
  if (has_known_inputs(op, 0, levels) && !has_bounded_input(op)) {
    run_own_rule(op);
    return;
  }
  Bounded values = ranked_input(op, levels, 1);
  Value *columns = NEW_ARRAY(op->arena, Value, levels + 1),
        *sizes = NEW_ARRAY(op->arena, Value, levels + 1);
  Value items = positions_of(values.data);
  for (size_t i = levels; i-- > 0;) {
    Level level = splits_input(op, i, i + 1);
    Value rows = rows_of(level, items), within = subtract(items, starts_of(level, rows));
    columns[i + 1] = maximum(within, int_like(within, 0));
    sizes[i + 1] = extent_value(op->builder, longest_row(op, level));
    columns[i] = items = minimum(rows, int_like(rows, size_max(level.rows.bound - 1, 0)));
    sizes[i] = extent_value(op->builder, level.rows);
  }
  set_bounded_output(
      op, 0,
      bounded_with((Bounded){convert(stack((Values){columns, levels + 1}, 1), TYPE_S64)}, 0,
                   extent_of(values, 0)));
  set_bounded_output(op, 1, values);
  op->outputs[2] =
      (Datum){convert(stack((Values){sizes, levels + 1}, 0), TYPE_S64), .is_from_sizes = true};
}

// The size that input 0 asks for on an axis. With -1, or for a scalar, it is `natural`.
static Extent wanted_extent(Lowering *op, int64_t axis, Extent natural) {
  Value shape = input(op, 0);
  if (!rank_of(shape)) return natural;
  require(op, axis < dim(shape, 0), "its shape has too few axes");
  Value size = item_inputs(op, 0, dim(shape, 0)).items[axis];
  if (interval_of(size).most < 0) return natural;
  Value own = convert(extent_value(op->builder, natural), type_of(size));
  return extent_from_input(
      op, 0, interval_of(size).least >= 0 ? size : choose(is_below(size, 0), own, size));
}

// Each place of the result is followed down the levels to the item that it shows, if there is one.
static void lower_to_dense(Lowering *op) {
  enum { VALUES_INPUT = 1, DEFAULT_INPUT, FIRST_LEVEL };
  size_t index = FIRST_LEVEL;
  Extents shape = {0};
  Value items = NULL, exists = NULL;
  AttrItems kinds = attr_items(attr_of_kind(op, "row_partition_types", ATTR_LIST), ATTR_STRING);
  for (Attr kind; attr_next_item(&kinds, &kind); index++) {
    bool has_splits = span_is(kind.bytes, "ROW_SPLITS"), is_first = !items;
    require(op,
            index < op->input_count &&
                (has_splits || span_is(kind.bytes, is_first ? "FIRST_DIM_SIZE" : "VALUE_ROWIDS")),
            "it cannot take rows that are given as %s there",
            quoted(op->graph->context, kind.bytes));
    Level level = {0};
    if (has_splits)
      level = splits_input(op, index, index + 1 < op->input_count ? index + 1 : VALUES_INPUT);
    else if (!is_first) level = row_ids_input(op, index);
    if (is_first) {
      vec_push(op->arena, &shape,
               wanted_extent(op, 0, has_splits ? level.rows : extent_input(op, index)));
      items = counting_to(op->builder, shape.items[0].bound);
      exists = full(op->builder, TYPE_PRED, dims_of(items), 1);
      if (!has_splits) continue;
    }
    vec_push(op->arena, &shape, wanted_extent(op, rank_of(items), longest_row(op, level)));
    Value within = counting_to(op->builder, vec_last(&shape).bound);
    exists =
        bit_and(expand_dims(exists, -1), less(within, expand_dims(lengths_of(level, items), -1)));
    items = add(expand_dims(starts_of(level, items), -1), within);
  }
  require(op, shape.count >= 2, "it has no ragged axis");
  Bounded values = values_input(op, VALUES_INPUT);
  for (int64_t axis = 1; axis < rank_of(values.data); axis++) {
    Extent own = extent_of(values, axis), wanted = wanted_extent(op, (int64_t)shape.count, own);
    require(op, extents_equal(own, wanted), "its shape does not fit the values %s",
            bounded_text(values));
    vec_push(op->arena, &shape, own);
    exists = expand_dims(exists, -1);
  }
  Value dense = gather_along(values.data, items, 0, 0);
  set_bounded_output(
      op, 0,
      bounded(choose(exists, dense, broadcast_to(input(op, DEFAULT_INPUT), dims_of(dense))),
              shape));
}

static void lower_bincount(Lowering *op) {
  Level level = splits_input(op, 0, 1);
  Bounded values = ranked_input(op, 1, 1);
  set_counts_in_rows(op, values, rows_of(level, positions_of(values.data)), level.rows);
}

const BoundedRule bounded_ragged_rules[] = {
    {"RaggedRange", lower_range, EVERY_INPUT, EVERY_INPUT},
    {"RaggedGather", lower_gather, EVERY_INPUT, EVERY_INPUT},
    {"RaggedTensorToSparse", lower_to_sparse, EVERY_INPUT, EVERY_INPUT},
    {"RaggedTensorToTensor", lower_to_dense, INPUT(1) | INPUTS_FROM(3), INPUT(0) | INPUTS_FROM(3)},
    {"RaggedBincount", lower_bincount, INPUT(0) | INPUT(1) | INPUT(3), INPUT(0) | INPUT(2)},
    {0},
};
