// Ops that move blocks of an image into its features or its batch, and back.
#include "tf2xla/ops/array/blocks.h"

enum { NHWC, NCHW, NCHW_VECT_C };
enum { TO_SPACE, FROM_SPACE };

int64_t block_count(Lowering *op, int64_t size, int64_t block, const char *what) {
  require(op, size % block == 0, "its %s of %lld is not a multiple of %lld", what, (long long)size,
          (long long)block);
  return size / block;
}

// In every format, the features are read as [block row, block column, depth].
static Value depth_to_space(Lowering *op, Value x, int64_t block, bool features_first) {
  int64_t depth = block_count(op, dim(x, features_first ? 1 : 3), block * block, "depth");
  int64_t batch = dim(x, 0), rows = dim(x, 1 + features_first),
          columns = dim(x, 2 + features_first);
  int64_t height = size_multiply(op->builder, rows, block);
  int64_t width = size_multiply(op->builder, columns, block);
  if (features_first) {
    x = reshape(x, INTS(batch, block, block, depth, rows, columns));
    return reshape(transpose(x, INTS(0, 3, 4, 1, 5, 2)), INTS(batch, depth, height, width));
  }
  x = reshape(x, INTS(batch, rows, columns, block, block, depth));
  return reshape(swap_axes(x, 2, 3), INTS(batch, height, width, depth));
}

static Value space_to_depth(Lowering *op, Value x, int64_t block, bool features_first) {
  int64_t batch = dim(x, 0), depth = dim(x, features_first ? 1 : 3);
  int64_t rows = block_count(op, dim(x, 1 + features_first), block, "height");
  int64_t columns = block_count(op, dim(x, 2 + features_first), block, "width");
  int64_t features = size_multiply(op->builder, depth, block * block);
  if (features_first) {
    x = reshape(x, INTS(batch, depth, rows, block, columns, block));
    return reshape(transpose(x, INTS(0, 3, 5, 1, 2, 4)), INTS(batch, features, rows, columns));
  }
  x = reshape(x, INTS(batch, rows, block, columns, block, depth));
  return reshape(swap_axes(x, 2, 3), INTS(batch, rows, columns, features));
}

// NCHW_VECT_C keeps a few neighbouring features together, on a fifth axis.
static void lower_depth_and_space(Lowering *op) {
  int format = choice_attr(op, "data_format", "NHWC|NCHW|NCHW_VECT_C");
  int64_t block = int_attr_in(op, "block_size", 1, INT32_MAX);
  Value x = input_of_rank(op, 0, format == NCHW_VECT_C ? 5 : 4);
  int64_t lanes = dim(x, -1);
  if (format == NCHW_VECT_C) {
    require(op, lanes, "its vectors of features are empty");
    int64_t features = size_multiply(op->builder, dim(x, 1), lanes);
    x = reshape(move_axis(x, 4, 2), INTS(dim(x, 0), features, dim(x, 2), dim(x, 3)));
  }
  x = (op->rule->variant == TO_SPACE ? depth_to_space : space_to_depth)(op, x, block,
                                                                        format != NHWC);
  if (format == NCHW_VECT_C) {
    int64_t vectors = block_count(op, dim(x, 1), lanes, "new depth");
    x = move_axis(reshape(x, INTS(dim(x, 0), vectors, lanes, dim(x, 2), dim(x, 3))), 2, 4);
  }
  set_output(op, 0, x);
}

// The first versions have one attr for both of an image's axes.
Ints block_sizes(Lowering *op) {
  if (op->input_count == 2) {
    input_of_rank(op, 0, 4);
    return dims_filled(op->builder, 2, int_attr_in(op, "block_size", 1, INT32_MAX));
  }
  Ints block = shape_input(op, 1);
  require(op, !ints_contain(block, 0), "its blocks are empty");
  input_of_least_rank(op, 0, 1 + length_of(block));
  return block;
}

// A list with an item for each spatial axis, extended to all of the axes of `x`.
static Ints among_zeros(Value x, Ints spatial) {
  Builder *builder = builder_of(x);
  Ints rest = dims_filled(builder, rank_of(x) - 1 - length_of(spatial), 0);
  return dims_concat(builder, dims_insert(builder, spatial, 0, 0), rest);
}

// From [batch, blocks 1, block 1, blocks 2, block 2, ..., rest]
// to [block 1, block 2, ..., batch, blocks 1, blocks 2, ..., rest].
static Ints blocks_first(Lowering *op, int64_t spatial, int64_t rank) {
  IntVec order = {0};
  for (int64_t i = 1; i <= spatial; i++) vec_push(op->arena, &order, 2 * i);
  return dims_concat(op->builder, INTS_OF(order), axes_except(op->builder, rank, INTS_OF(order)));
}

static void lower_space_to_batch(Lowering *op) {
  Builder *builder = op->builder;
  Value x = input(op, 0);
  Ints block = block_sizes(op);
  Edges edges = edges_input(op, op->input_count - 1, length_of(block));
  x = pad(x, scalar_like(x, 0), among_zeros(x, edges.low), among_zeros(x, edges.high), NO_INTS);
  Ints split = dims_of(x), joined = dims_of(x);
  for (int64_t axis = length_of(block); axis > 0; axis--) {
    int64_t size = block.items[axis - 1],
            count = block_count(op, dim(x, axis), size, "padded size");
    split = dims_insert(builder, dims_with(builder, split, axis, size), axis, count);
    joined = dims_with(builder, joined, axis, count);
  }
  int64_t batch = size_multiply(builder, dim(x, 0), dims_product(builder, block));
  x = transpose(reshape(x, split), blocks_first(op, length_of(block), length_of(split)));
  set_output(op, 0, reshape(x, dims_with(builder, joined, 0, batch)));
}

static void lower_batch_to_space(Lowering *op) {
  Builder *builder = op->builder;
  Value x = input(op, 0);
  Ints block = block_sizes(op);
  Edges crops = edges_input(op, op->input_count - 1, length_of(block));
  int64_t batch = block_count(op, dim(x, 0), dims_product(builder, block), "batch");
  Ints joined = dims_with(builder, dims_of(x), 0, batch), limits = joined;
  Ints split = dims_concat(builder, block, joined);
  for (int64_t i = 0; i < length_of(block); i++) {
    int64_t size = size_multiply(builder, dim(x, i + 1), block.items[i]);
    require(op, crops.low.items[i] <= size - crops.high.items[i],
            "it crops more than the size %lld of axis %lld", (long long)size, (long long)i + 1);
    joined = dims_with(builder, joined, i + 1, size);
    limits = dims_with(builder, limits, i + 1, size - crops.high.items[i]);
  }
  Ints order = axes_inverse(builder, blocks_first(op, length_of(block), length_of(split)));
  x = reshape(transpose(reshape(x, split), order), joined);
  set_output(op, 0, slice(x, among_zeros(x, crops.low), limits, NO_INTS));
}

const LoweringRule blocks_rules[] = {
    {"BatchToSpace", lower_batch_to_space},
    {"BatchToSpaceND", lower_batch_to_space},
    {"DepthToSpace", lower_depth_and_space, .variant = TO_SPACE},
    {"SpaceToBatch", lower_space_to_batch},
    {"SpaceToBatchND", lower_space_to_batch},
    {"SpaceToDepth", lower_depth_and_space, .variant = FROM_SPACE},
    {0},
};
