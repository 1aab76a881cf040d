// Ops that join, pad or reorder the elements of tensors.
#include "tf2xla/lower/rule.h"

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

static void lower_pad(Lowering *op) {
  Value x = input(op, 0), paddings = input(op, 1);
  require(op, ints_equal(dims_of(paddings), INTS(rank_of(x), 2)),
          "the paddings should have the shape [%lld,2], but are %s", (long long)rank_of(x),
          shape_text(paddings));
  Ints edges = ints_input(op, 1);
  IntVec sides[2] = {{0}};
  for (size_t i = 0; i < edges.count; i++) {
    require(op, edges.items[i] >= 0, "a padding is negative");
    vec_push(op->arena, &sides[i % 2], edges.items[i]);
  }
  Value filler = op->input_count > 2 ? input_of_rank(op, 2, 0) : scalar_like(x, 0);
  set_output(op, 0, pad(x, filler, INTS_OF(sides[0]), INTS_OF(sides[1]), NO_INTS));
}

static void lower_transpose(Lowering *op) {
  Value x = input(op, 0);
  Ints given = ints_input_of_length(op, 1, rank_of(x));
  IntVec order = {0};
  for (size_t i = 0; i < given.count; i++) vec_push(op->arena, &order, axis_of(x, given.items[i]));
  x = transpose(x, INTS_OF(order));
  set_output(op, 0, op->rule->unary ? op->rule->unary(x) : x);
}

static void lower_reverse_v2(Lowering *op) {
  Value x = input(op, 0);
  Ints axes = axes_input(op, 1, rank_of(x));
  require(op, length_of(axes) == element_count(input(op, 1)), "it names an axis twice");
  set_output(op, 0, reverse(x, axes));
}

// In either format, the features are read as [block row, block column, depth].
static void lower_depth_to_space(Lowering *op) {
  Value x = input_of_rank(op, 0, 4);
  bool features_first = choice_attr(op, "data_format", "NHWC|NCHW");
  int64_t block = int_attr_in(op, "block_size", 1, INT32_MAX);
  int64_t features = dim(x, features_first ? 1 : 3), depth = features / (block * block);
  require(op, features % (block * block) == 0, "its %lld features do not fill blocks of size %lld",
          (long long)features, (long long)block);
  int64_t batch = dim(x, 0), rows = dim(x, 1 + features_first),
          columns = dim(x, 2 + features_first);
  if (features_first) {
    x = transpose(reshape(x, INTS(batch, block, block, depth, rows, columns)),
                  INTS(0, 3, 4, 1, 5, 2));
    set_output(op, 0, reshape(x, INTS(batch, depth, rows * block, columns * block)));
  } else {
    x = swap_axes(reshape(x, INTS(batch, rows, columns, block, block, depth)), 2, 3);
    set_output(op, 0, reshape(x, INTS(batch, rows * block, columns * block, depth)));
  }
}

const LoweringRule layout_rules[] = {
    {"Concat", lower_concat, .variant = 1},
    {"ConcatV2", lower_concat, .variant = 0},
    {"ConjugateTranspose", lower_transpose, .unary = conjugate},
    {"DepthToSpace", lower_depth_to_space},
    {"Pack", lower_pack},
    {"Pad", lower_pad},
    {"PadV2", lower_pad},
    {"ReverseV2", lower_reverse_v2},
    {"Transpose", lower_transpose},
    {"Unpack", lower_unpack},
    {0},
};
