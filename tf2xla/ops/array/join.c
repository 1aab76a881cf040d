// Ops that join tensors, repeat them or cut them into parts.
#include "tf2xla/rule/rule.h"

static void lower_pack(Lowering *op) {
  set_output(op, 0, stack(input_list(op, 0, op->input_count), int_attr(op, "axis")));
}

static void lower_unpack(Lowering *op) {
  Value x = input(op, 0);
  int64_t axis = axis_of(x, int_attr(op, "axis"));
  require(op, dim(x, axis) == (int64_t)op->output_count,
          "it cannot unpack axis %lld of %s into %zu", (long long)axis, shape_text(x),
          op->output_count);
  for (int64_t i = 0; i < dim(x, axis); i++)
    set_output(op, (size_t)i, squeeze(slice_axis(x, axis, i, i + 1), axis));
}

// The variant says whether the axis is the first input or the last.
static void lower_concat(Lowering *op) {
  size_t count = op->input_count - 1, first = (size_t)op->rule->variant;
  int64_t axis = int_input(op, first ? 0 : count);
  set_output(op, 0, concatenate(input_list(op, first, count), axis));
}

static void lower_parallel_concat(Lowering *op) {
  Values rows = input_list(op, 0, op->input_count);
  for (size_t i = 0; i < rows.count; i++)
    require(op, dim(rows.items[i], 0) == 1, "%s should be one row", input_name(op, i));
  set_output(op, 0, concatenate(rows, 0));
}

static void split_into(Lowering *op, Value x, int64_t axis, Ints sizes) {
  int64_t start = 0;
  for (size_t i = 0; i < sizes.count; i++) {
    set_output(op, i, slice_axis(x, axis, start, start + sizes.items[i]));
    start += sizes.items[i];
  }
}

static void lower_split(Lowering *op) {
  Value x = input(op, 1);
  int64_t axis = axis_input(op, 0, rank_of(x)), count = (int64_t)op->output_count;
  require(op, count && dim(x, axis) % count == 0,
          "axis %lld of %s does not split into %lld equal parts", (long long)axis, shape_text(x),
          (long long)count);
  split_into(op, x, axis, dims_filled(op->builder, count, dim(x, axis) / count));
}

static void lower_split_v(Lowering *op) {
  Value x = input(op, 0);
  int64_t axis = axis_input(op, 2, rank_of(x)), rest = dim(x, axis), open = -1;
  Ints sizes = ints_input_of_length(op, 1, (int64_t)op->output_count);
  bool fits = true;
  for (int64_t i = 0; fits && i < length_of(sizes); i++) {
    int64_t size = sizes.items[i];
    if (size == -1 && open < 0) open = i;
    else if ((fits = size >= 0 && size <= rest)) rest -= size;
  }
  require(op, fits && (open >= 0 || !rest), "axis %lld of %s does not split into the sizes %s",
          (long long)axis, shape_text(x), dims_text(op->builder, sizes));
  split_into(op, x, axis, open < 0 ? sizes : dims_with(op->builder, sizes, open, rest));
}

// A start, or -1 if it is known only at run time.
static int64_t known_start(Lowering *op, Value start, bool sets_size) {
  const char *why = NULL;
  const Literal *literal = sets_size || is_constant(start) ? fold(start, &why) : NULL;
  require(op, literal || !sets_size,
          "where a size is -1, its start must be known at compile time, but it %s", why);
  require(op, !literal || literal_int(literal, 0) >= 0, "a start is negative");
  return literal ? literal_int(literal, 0) : -1;
}

static void lower_slice(Lowering *op) {
  Value x = input(op, 0);
  Values starts = item_inputs(op, 1, rank_of(x));
  Ints given = ints_input_of_length(op, 2, rank_of(x));
  IntVec firsts = {0}, sizes = {0}, limits = {0};
  for (int64_t axis = 0; axis < rank_of(x); axis++) {
    int64_t size = given.items[axis], first = known_start(op, starts.items[axis], size == -1);
    int64_t room = dim(x, axis) - (first < 0 ? 0 : first);
    if (size == -1) size = room;
    require(op, size >= 0 && size <= room, "the slice does not fit on axis %lld of %s",
            (long long)axis, shape_text(x));
    vec_push(op->arena, &firsts, first);
    vec_push(op->arena, &sizes, size);
    vec_push(op->arena, &limits, first + size);
  }
  if (ints_contain(INTS_OF(firsts), -1))
    set_output(op, 0, dynamic_slice(x, starts, INTS_OF(sizes)));
  else set_output(op, 0, slice(x, INTS_OF(firsts), INTS_OF(limits), NO_INTS));
}

// Each axis that repeats gets a new one before it, and the two are then read as one.
static void lower_tile(Lowering *op) {
  Value x = input(op, 0);
  Ints counts = ints_input_of_length(op, 1, rank_of(x));
  IntVec spread = {0}, own_axes = {0}, tiled = {0};
  for (int64_t axis = 0; axis < rank_of(x); axis++) {
    int64_t count = counts.items[axis];
    require(op, count >= 0, "it repeats an axis a negative number of times");
    if (count != 1) vec_push(op->arena, &spread, count);
    vec_push(op->arena, &own_axes, (int64_t)spread.count);
    vec_push(op->arena, &spread, dim(x, axis));
    vec_push(op->arena, &tiled, size_multiply(op->builder, count, dim(x, axis)));
  }
  x = broadcast_in_dim(x, INTS_OF(spread), INTS_OF(own_axes));
  set_output(op, 0, reshape(x, INTS_OF(tiled)));
}

const LoweringRule join_rules[] = {
    {"Concat", lower_concat, .variant = 1},
    {"ConcatV2", lower_concat, .variant = 0},
    {"Pack", lower_pack},
    {"ParallelConcat", lower_parallel_concat},
    {"Slice", lower_slice},
    {"Split", lower_split},
    {"SplitV", lower_split_v},
    {"Tile", lower_tile},
    {"Unpack", lower_unpack},
    {0},
};
