// Ops that join, cut, pad, repeat or reorder along axes.
#include "tf2xla/ops/array/blocks.h"
#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/bounded/bounded.h"

static void lower_concat(Lowering *op) {
  size_t count = op->input_count - 1, first = (size_t)op->rule->variant;
  Bounded *parts = NEW_ARRAY(op->arena, Bounded, count);
  for (size_t i = 0; i < count; i++) parts[i] = bounded_input(op, first + i);
  set_bounded_output(op, 0, bounded_concatenate(parts, count, int_input(op, first ? 0 : count)));
}

static void lower_pack(Lowering *op) {
  Bounded *parts = NEW_ARRAY(op->arena, Bounded, op->input_count);
  int64_t axis = normal_axis(op, int_attr(op, "axis"), rank_of(input(op, 0)) + 1);
  for (size_t i = 0; i < op->input_count; i++)
    parts[i] = bounded_expand_dims(bounded_input(op, i), axis);
  set_bounded_output(op, 0, bounded_concatenate(parts, op->input_count, axis));
}

static void lower_unpack(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  int64_t axis = axis_of(x.data, int_attr(op, "axis"));
  if (is_bounded_on(x, axis)) x = bounded_with(x, axis, (Extent){(int64_t)op->output_count});
  replace_input(op, 0, x.data);
  run_own_rule(op);
  Extents extents = {0};
  extents_append(&extents, x, 0, axis);
  extents_append(&extents, x, axis + 1, rank_of(x.data));
  for (size_t i = 0; i < op->output_count; i++) size_output(op, i, extents);
}

// Of a part that TensorFlow requires to lie within the axis.
static Bounded part_of(Lowering *op, Bounded x, int64_t axis, Value start, Value size) {
  const Literal *known = fold(size, NULL);
  int64_t room = dim(x.data, axis) -
                 (int64_t)fmin(fmax(interval_of(start).least, 0), (double)dim(x.data, axis));
  require(op,
          !known || (literal_int(known, 0) >= 0 &&
                     (is_bounded_on(x, axis) || literal_int(known, 0) <= room)),
          "the slice does not fit on axis %lld of %s", (long long)axis, bounded_text(x));
  return bounded_slice_axis(x, axis, start, 1,
                            known ? (Extent){literal_int(known, 0)} : extent_within(size, room));
}

// A size of -1 stands for `rest`.
static Value size_or_rest(Value size, Value rest) {
  Interval known = interval_of(size);
  if (known.least >= 0) return size;
  return known.most < 0 ? rest : choose(less(size, int_like(size, 0)), rest, size);
}

static void lower_slice(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  if (!x.sizes && is_constant(input(op, 2)) && !ints_contain(ints_input(op, 2), -1)) {
    run_own_rule(op);
    return;
  }
  Values starts = item_inputs(op, 1, rank_of(x.data)), sizes = item_inputs(op, 2, rank_of(x.data));
  for (int64_t axis = 0; axis < rank_of(x.data); axis++) {
    Value start = starts.items[axis],
          rest = index_subtract(convert(size_of(x, axis), type_of(start)), start);
    x = part_of(op, x, axis, start, size_or_rest(sizes.items[axis], rest));
  }
  set_bounded_output(op, 0, x);
}

static void lower_split(Lowering *op) {
  Bounded x = bounded_input(op, 1);
  int64_t axis = axis_input(op, 0, rank_of(x.data)), count = (int64_t)op->output_count;
  require(op, count && (is_bounded_on(x, axis) || dim(x.data, axis) % count == 0),
          "axis %lld of %s does not split into %lld equal parts", (long long)axis, bounded_text(x),
          (long long)count);
  Value size = size_of(x, axis), each = divide(size, int_like(size, count));
  for (int64_t i = 0; i < count; i++)
    set_bounded_output(op, (size_t)i,
                       part_of(op, x, axis, index_multiply(each, int_like(each, i)), each));
}

static void lower_split_v(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  int64_t axis = axis_input(op, 2, rank_of(x.data));
  Values sizes = item_inputs(op, 1, (int64_t)op->output_count);
  Value zero = int_like(input(op, 1), 0), start = zero,
        rest = convert(size_of(x, axis), type_of(zero));
  for (size_t i = 0; i < sizes.count; i++)
    rest = index_subtract(rest, index_max(sizes.items[i], zero));
  for (size_t i = 0; i < sizes.count; i++) {
    Value size = size_or_rest(sizes.items[i], rest);
    set_bounded_output(op, i, part_of(op, x, axis, start, size));
    start = index_add(start, size);
  }
}

static Extent padded_extent(Lowering *op, size_t index, Bounded x, int64_t axis, EdgePair edges) {
  Value added = index_add(edges.low, edges.high);
  return extent_from_input(op, index, index_add(convert(size_of(x, axis), type_of(added)), added));
}

static bool adds_nothing(EdgePair edges) {
  return interval_of(edges.low).most == 0 && interval_of(edges.high).most == 0;
}

static void lower_pad(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  Value filler = op->input_count > 2 ? input_of_rank(op, 2, 0) : scalar_like(x.data, 0);
  for (int64_t axis = 0; axis < rank_of(x.data); axis++) {
    EdgePair edges = edge_pair_input(op, 1, rank_of(x.data), axis);
    if (!adds_nothing(edges))
      x = bounded_pad_axis(x, filler, axis, edges.low, padded_extent(op, 1, x, axis, edges));
  }
  set_bounded_output(op, 0, x);
}

// A place before the start or past the end is reflected once, which is all that TensorFlow allows.
static void lower_mirror_pad(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  int64_t skipped = choice_attr(op, "mode", "SYMMETRIC|REFLECT");
  for (int64_t axis = 0; axis < rank_of(x.data); axis++) {
    EdgePair edges = edge_pair_input(op, 1, rank_of(x.data), axis);
    if (adds_nothing(edges)) continue;
    Extent total = padded_extent(op, 1, x, axis, edges);
    Value size = size_of(x, axis), before_start = int_like(size, skipped - 1);
    Value past_end = subtract(add(size, size), int_like(size, skipped + 1));
    Value places =
        subtract(iota(op->builder, TYPE_S32, INTS(total.bound), 0), convert(edges.low, TYPE_S32));
    places = minimum(maximum(places, subtract(before_start, places)), subtract(past_end, places));
    x = bounded_with((Bounded){gather_along(x.data, places, axis, 0), x.sizes}, axis, total);
  }
  set_bounded_output(op, 0, x);
}

// How many blocks make up an axis, which TensorFlow requires to be a whole number.
static Extent blocks_along(Lowering *op, Bounded x, int64_t axis, int64_t block) {
  if (!is_bounded_on(x, axis)) return (Extent){block_count(op, dim(x.data, axis), block, "size")};
  return extent_within(divide(x.sizes[axis], int_like(x.sizes[axis], block)),
                       dim(x.data, axis) / block);
}

// Makes two axes of one.
static Bounded split_axis(Bounded x, int64_t axis, Extent outer, Extent inner) {
  Extents extents = extents_with_axis(x, axis, outer);
  extents.items[axis + 1] = inner;
  return bounded_reshape(x, extents);
}

// Makes one axis of this one and the next.
static Bounded merge_axes(Bounded x, int64_t axis) {
  Builder *builder = builder_of(x.data);
  Extents extents = {0};
  extents_append(&extents, x, 0, axis);
  vec_push(builder->arena, &extents,
           extent_within(index_multiply(size_of(x, axis), size_of(x, axis + 1)),
                         size_multiply(builder, dim(x.data, axis), dim(x.data, axis + 1))));
  extents_append(&extents, x, axis + 2, rank_of(x.data));
  return bounded_reshape(x, extents);
}

static Bounded with_axis_moved(Bounded x, int64_t from, int64_t to) {
  Builder *builder = builder_of(x.data);
  return bounded_transpose(
      x, dims_insert(builder, axes_except(builder, rank_of(x.data), INTS(from)), to, from));
}

// An axis at a time, from the last: the position within a block moves in front of the batch.
static void lower_space_to_batch(Lowering *op) {
  Ints block = block_sizes(op);
  Bounded x = bounded_input(op, 0);
  for (int64_t axis = length_of(block); axis > 0; axis--) {
    EdgePair edges = edge_pair_input(op, 2, length_of(block), axis - 1);
    int64_t size = block.items[axis - 1];
    x = bounded_pad_axis(x, scalar_like(x.data, 0), axis, edges.low,
                         padded_extent(op, 2, x, axis, edges));
    x = split_axis(x, axis, blocks_along(op, x, axis, size), (Extent){size});
    x = merge_axes(with_axis_moved(x, axis + 1, 0), 0);
  }
  set_bounded_output(op, 0, x);
}

static void lower_batch_to_space(Lowering *op) {
  Ints block = block_sizes(op);
  Bounded x = bounded_input(op, 0);
  for (int64_t axis = 1; axis <= length_of(block); axis++) {
    EdgePair crops = edge_pair_input(op, 2, length_of(block), axis - 1);
    int64_t size = block.items[axis - 1];
    x = split_axis(x, 0, (Extent){size}, blocks_along(op, x, 0, size));
    x = merge_axes(with_axis_moved(x, 0, axis + 1), axis);
    Value whole = convert(size_of(x, axis), type_of(crops.low));
    x = part_of(op, x, axis, crops.low, index_subtract(whole, index_add(crops.low, crops.high)));
  }
  set_bounded_output(op, 0, x);
}

static void lower_tile(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  Values counts = item_inputs(op, 1, rank_of(x.data));
  for (int64_t axis = 0; axis < rank_of(x.data); axis++) {
    Extent times = extent_from_input(op, 1, counts.items[axis]), own = extent_of(x, axis);
    if (!times.size && times.bound == 1) continue;
    Value size = size_of(x, axis);
    Extents extents = extents_of(x);
    Extent total = extents.items[axis] =
        extent_within(index_multiply(size, extent_value(op->builder, times)),
                      size_multiply(op->builder, own.bound, times.bound));
    Value places = truncated_remainder(iota(op->builder, TYPE_S32, INTS(total.bound), 0),
                                       index_max(size, int_like(size, 1)));
    x = bounded(own.bound == 1 ? broadcast_to(x.data, extents_bounds(op->builder, extents))
                               : gather_along(x.data, places, axis, 0),
                extents);
  }
  set_bounded_output(op, 0, x);
}

static void lower_transpose(Lowering *op) {
  run_own_rule(op);
  Ints order = ints_input(op, 1);
  Extents extents = {0};
  for (size_t i = 0; i < order.count; i++)
    vec_push(op->arena, &extents, extent_of(bounded_input(op, 0), order.items[i]));
  size_output(op, 0, extents);
}

static void lower_reverse(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  set_bounded_output(op, 0, bounded_reverse(x, axes_input(op, 1, rank_of(x.data))));
}

static void lower_reverse_sequence(Lowering *op) {
  Bounded x = bounded_input(op, 0), lengths = bounded_input(op, 1);
  agree_on_axes(&x, int_attr(op, "batch_dim"), &lengths, 0);
  replace_input(op, 0, x.data);
  replace_input(op, 1, lengths.data);
  run_own_rule(op);
  size_output(op, 0, extents_of(x));
}

static void lower_roll(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  Ints axes = ints_input(op, 2);
  Values shifts = item_inputs(op, 1, length_of(axes));
  for (size_t i = 0; i < axes.count && element_count(x.data); i++) {
    Value period =
        convert(index_max(size_of(x, axes.items[i]), scalar(op->builder, TYPE_S32, 1)), TYPE_S64);
    Value back = subtract(period, truncated_remainder(convert(shifts.items[i], TYPE_S64), period));
    Value places = add(iota(op->builder, TYPE_S64, INTS(dim(x.data, axes.items[i])), 0), back);
    x.data = gather_along(x.data, truncated_remainder(places, period), axes.items[i], 0);
  }
  set_bounded_output(op, 0, x);
}

const BoundedRule bounded_movement_rules[] = {
    {"Concat ConcatV2", lower_concat, EVERY_INPUT},
    {"Pack", lower_pack, EVERY_INPUT},
    {"Unpack", lower_unpack, INPUT(0)},
    {"Slice", lower_slice, INPUT(0), INPUT(1) | INPUT(2)},
    {"Split", lower_split, INPUT(1)},
    {"SplitV", lower_split_v, INPUT(0), INPUT(1)},
    {"Pad PadV2", lower_pad, INPUT(0), INPUT(1)},
    {"MirrorPad", lower_mirror_pad, INPUT(0), INPUT(1)},
    {"SpaceToBatchND", lower_space_to_batch, INPUT(0), INPUT(2)},
    {"BatchToSpaceND", lower_batch_to_space, INPUT(0), INPUT(2)},
    {"Tile", lower_tile, INPUT(0), INPUT(1)},
    {"ConjugateTranspose Transpose", lower_transpose, INPUT(0)},
    {"ReverseV2", lower_reverse, INPUT(0)},
    {"ReverseSequence", lower_reverse_sequence, INPUT(0) | INPUT(1)},
    {"Roll", lower_roll, INPUT(0)},
    {0},
};
