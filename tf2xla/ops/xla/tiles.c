// Ops that cut a tensor into a grid of equal tiles, listed in row-major order, or put it together.
#include "tf2xla/rule/store.h"

// How many tiles lie along each axis.
static Ints grid_attr(Lowering *op, const char *name, Value x, size_t tiles) {
  Ints grid = ints_attr_of_length(op, name, rank_of(x));
  require(op, ints_product(grid) == (int64_t)tiles, "attr \"%s\" does not make %zu tiles", name,
          tiles);
  return grid;
}

// The zeros at the end of each axis that fill up the last tiles.
static Ints paddings_attr(Lowering *op, Value x) {
  if (!ints_attr(op, "paddings").count) return dims_filled(op->builder, rank_of(x), 0);
  Ints paddings = ints_attr_of_length(op, "paddings", rank_of(x));
  for (size_t i = 0; i < paddings.count; i++)
    require(op, paddings.items[i] >= 0, "a padding is negative");
  return paddings;
}

static void split_tiles(Lowering *op, Value x) {
  Ints grid = grid_attr(op, "num_splits", x, op->output_count);
  x = pad(x, scalar_like(x, 0), NO_INTS, paddings_attr(op, x), NO_INTS);
  int64_t *starts = NEW_ARRAY(op->arena, int64_t, grid.count);
  int64_t *limits = NEW_ARRAY(op->arena, int64_t, grid.count);
  for (size_t tile = 0; tile < op->output_count; tile++) {
    for (int64_t axis = rank_of(x) - 1, rest = (int64_t)tile; axis >= 0; axis--) {
      int64_t count = grid.items[axis], size = dim(x, axis) / count;
      require(op, dim(x, axis) % count == 0, "axis %lld of %s does not split into %lld equal parts",
              (long long)axis, shape_text(x), (long long)count);
      starts[axis] = rest % count * size;
      limits[axis] = starts[axis] + size;
      rest /= count;
    }
    set_output(op, tile, slice(x, (Ints){starts, grid.count}, (Ints){limits, grid.count}, NO_INTS));
  }
}

static Value joined_tiles(Lowering *op, size_t first_input) {
  Value first = input(op, first_input);
  Values tiles = input_list(op, first_input, op->input_count - first_input);
  Ints grid = grid_attr(op, "num_concats", first, tiles.count), paddings = paddings_attr(op, first);
  for (size_t i = 0; i < tiles.count; i++)
    require(op, ints_equal(dims_of(tiles.items[i]), dims_of(first)), "its tiles differ in shape");
  for (int64_t axis = rank_of(first) - 1; axis >= 0; axis--) {
    size_t count = (size_t)grid.items[axis];
    ValueVec joined = {0};
    for (size_t i = 0; i < tiles.count; i += count) {
      Value line = concatenate((Values){tiles.items + i, count}, axis);
      vec_push(op->arena, &joined,
               slice_axis(line, axis, 0, dim(line, axis) - paddings.items[axis]));
    }
    tiles = VALUES_OF(joined);
  }
  return tiles.items[0];
}

static void lower_split(Lowering *op) { split_tiles(op, input(op, 0)); }
static void lower_read_split(Lowering *op) { split_tiles(op, read_variable(op, 0)); }
static void lower_concat(Lowering *op) { set_output(op, 0, joined_tiles(op, 0)); }
static void lower_assign_concat(Lowering *op) { write_variable(op, 0, joined_tiles(op, 1)); }

const LoweringRule xla_tiles_rules[] = {
    {"AssignVariableXlaConcatND", lower_assign_concat},
    {"ReadVariableXlaSplitND", lower_read_split},
    {"XlaConcatND", lower_concat},
    {"XlaSplitND", lower_split},
    {0},
};
