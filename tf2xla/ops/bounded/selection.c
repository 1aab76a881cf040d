// Ops that choose elements by their values at run time. Each flags what it keeps, and the places of
// the flags are packed to the front.
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/bounded/bounded.h"
#include "tf2xla/ops/math/formula.h"

enum { MOST_SORT_KEYS = 256 };

// Zeros, as many as `like` has elements, with `values` combined into them at `places`.
static Value put(Value like, Value places, Value values, HloOpcode combiner) {
  return scatter_rows(full_like(like, 0), places, values,
                      scatter_combiner(builder_of(places), combiner, TYPE_S32));
}

// False in the padding, and all in one row.
static Value flags_in_use(Bounded x, Value flags) {
  return flatten(bounded_fill_all((Bounded){flags, x.sizes}, scalar_like(flags, 0)));
}

static void set_converted(Lowering *op, size_t index, Value data, Extent length) {
  set_bounded_output(op, index,
                     bounded_with((Bounded){convert(data, output_type(op, index))}, 0, length));
}

static void lower_where(Lowering *op) {
  Bounded x = bounded_input(op, 0),
          places = places_where(flags_in_use(x, convert(x.data, TYPE_PRED)));
  size_t rank = dims_of(x.data).count;
  Value *columns = NEW_ARRAY(op->arena, Value, rank), rest = places.data;
  for (size_t axis = rank; axis-- > 0;) {
    Value size = int_like(rest, size_max(dim(x.data, (int64_t)axis), 1));
    columns[axis] = axis ? truncated_remainder(rest, size) : rest;
    rest = divide(rest, size);
  }
  set_converted(
      op, 0, rank ? stack((Values){columns, rank}, 1) : full(op->builder, TYPE_S64, INTS(1, 0), 0),
      extent_of(places, 0));
}

// For each row of a matrix, the first that equals it. A row that is out of use or holds a NaN
// equals no other. Sorting brings equal rows together, in their order.
static Value first_equal_rows(Lowering *op, Value rows, Value in_use) {
  require_countable(rows);
  require(op, dim(rows, 1) <= MOST_SORT_KEYS && !has_kind(rows, KIND_COMPLEX),
          "at run time it can only compare up to %d real numbers at once", MOST_SORT_KEYS);
  Value is_alone = bit_not(in_use);
  if (has_kind(rows, KIND_FLOAT))
    is_alone = bit_or(is_alone, reduce(HLO_OR, is_nan(rows), INTS(1)));
  ValueVec keys = {0};
  vec_push(op->arena, &keys,
           choose(is_alone, positions_of(rows), scalar(op->builder, TYPE_S32, -1)));
  if (type_of(rows) == TYPE_PRED) rows = convert(rows, TYPE_S32);
  for (int64_t i = 0; i < dim(rows, 1); i++)
    vec_push(op->arena, &keys, squeeze(slice_axis(rows, 1, i, i + 1), 1));
  Values sorted = sort_by_keys(VALUES_OF(keys));
  Value origins = sorted.items[sorted.count - 1], is_new = full_like(is_alone, 0);
  for (size_t i = 0; i + 1 < sorted.count; i++)
    is_new = bit_or(
        is_new, not_equal(sorted.items[i],
                          pad_axis(sorted.items[i], scalar_like(sorted.items[i], 0), 0, 1, -1)));
  Value starts = running(HLO_MAXIMUM, zero_unless(is_new, positions_of(rows)));
  return put(origins, origins, gather_along(origins, starts, 0, 0), HLO_COPY);
}

static void lower_unique(Lowering *op) {
  Ints axes = op->input_count > 1 ? ints_input(op, 1) : NO_INTS;
  require(op, axes.count <= 1, "it names more than one axis");
  Value x = axes.count ? input(op, 0) : input_of_rank(op, 0, 1);
  int64_t axis = axes.count ? axis_of(x, axes.items[0]) : 0;
  require_static_axes(op, 0, axes_except(op->builder, rank_of(x), INTS(axis)));
  Extent length = extent_of(bounded_input(op, 0), axis);
  require(op, length.bound, "its input is empty");
  Value rows = reshape(move_axis(x, axis, 0), INTS(length.bound, element_count(x) / length.bound));
  Value in_use = rows_in_use(bounded_with((Bounded){rows}, 0, length)),
        firsts = first_equal_rows(op, rows, in_use);
  Value is_first = bit_and(in_use, equal(firsts, positions_of(firsts)));
  Bounded places = places_where(is_first);
  Value ids = gather_along(plus(running(HLO_ADD, convert(is_first, TYPE_S32)), -1), firsts, 0, 0);
  assume_interval(ids, (Interval){0, (double)length.bound - 1});
  set_bounded_output(
      op, 0,
      bounded_with((Bounded){gather_along(x, places.data, axis, 0)}, axis, extent_of(places, 0)));
  set_converted(op, 1, ids, length);
  if (op->output_count < 3) return;
  Value counts = put(ids, ids, convert(in_use, TYPE_S32), HLO_ADD);
  set_converted(op, 2, assume_interval(counts, (Interval){0, (double)length.bound}),
                extent_of(places, 0));
}

// With the unwanted ones first, an element is kept unless the first that equals it is among those.
static void lower_list_diff(Lowering *op) {
  Value offered = input_of_rank(op, 0, 1), unwanted = input_of_rank(op, 1, 1);
  Value is_kept = rows_in_use(bounded_input(op, 0));
  if (dim(offered, 0)) {
    Value rows = expand_dims(concatenate(VALUES(unwanted, offered), 0), 1);
    Value firsts = first_equal_rows(
        op, rows, concatenate(VALUES(rows_in_use(bounded_input(op, 1)), is_kept), 0));
    firsts = slice_axis(firsts, 0, dim(unwanted, 0), dim(firsts, 0));
    is_kept = bit_and(is_kept, greater_equal(firsts, int_like(firsts, dim(unwanted, 0))));
  }
  Bounded places = places_where(is_kept);
  set_converted(op, 0, gather_along(offered, places.data, 0, 0), extent_of(places, 0));
  set_converted(op, 1, places.data, extent_of(places, 0));
}

// The data, with one row for each of the indices, in use or not.
static Bounded rows_for(Lowering *op, Bounded data, Bounded *indices) {
  int64_t rank = rank_of(indices->data);
  agree_on_leading_axes(&data, indices, rank);
  require(
      op,
      rank <= rank_of(data.data) &&
          ints_equal(dims_slice(op->builder, dims_of(data.data), 0, rank), dims_of(indices->data)),
      "the shape of the data %s does not start with that of its indices %s", bounded_text(data),
      bounded_text(*indices));
  Extents extents = {0};
  vec_push(op->arena, &extents, (Extent){element_count(indices->data)});
  extents_append(&extents, data, rank, rank_of(data.data));
  return bounded(reshape(data.data, extents_bounds(op->builder, extents)), extents);
}

static void lower_partition(Lowering *op) {
  Bounded ids = bounded_input(op, 1), rows = rows_for(op, bounded_input(op, 0), &ids);
  for (size_t i = 0; i < op->output_count; i++)
    set_bounded_output(
        op, i, rows_at(rows, places_where(flags_in_use(ids, is_exactly(ids.data, (double)i)))));
}

// Of the rows that name one place the last counts, and a place that none names holds zeros.
static void lower_stitch(Lowering *op) {
  size_t count = op->input_count / 2;
  if (has_known_inputs(op, 0, count) && !has_bounded_input(op)) {
    run_own_rule(op);
    return;
  }
  Bounded *parts = NEW_ARRAY(op->arena, Bounded, count);
  Value *targets = NEW_ARRAY(op->arena, Value, count);
  int64_t bound = 0;
  for (size_t i = 0; i < count; i++) {
    Bounded indices = bounded_input(op, i);
    parts[i] = rows_for(op, bounded_input(op, count + i), &indices);
    targets[i] = flatten(indices_in_use(indices));
    if (element_count(targets[i])) bound = size_max(bound, bound_from_input(op, i, targets[i]) + 1);
  }
  Bounded rows = bounded_concatenate(parts, count, 0);
  Value all = concatenate((Values){targets, count}, 0);
  Value sources = put(full(op->builder, TYPE_S32, INTS(bound), 0), all, plus(positions_of(all), 1),
                      HLO_MAXIMUM);
  rows.data = pad_axis(rows.data, scalar_like(rows.data, 0), 0, 1, 0);
  set_bounded_output(
      op, 0,
      rows_at(rows, bounded_with((Bounded){sources}, 0,
                                 extent_within(count_to_hold((Bounded){all}), bound))));
}

const BoundedRule bounded_selection_rules[] = {
    {"Where", lower_where, INPUT(0), INPUT(0)},
    {"Unique UniqueV2 UniqueWithCounts UniqueWithCountsV2", lower_unique, INPUT(0), INPUT(0)},
    {"ListDiff", lower_list_diff, EVERY_INPUT, EVERY_INPUT},
    {"DynamicPartition", lower_partition, EVERY_INPUT, INPUT(1)},
    {"DynamicStitch ParallelDynamicStitch", lower_stitch, EVERY_INPUT, EVERY_INPUT},
    {0},
};
