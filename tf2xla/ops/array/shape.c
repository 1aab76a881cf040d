// Ops that read a tensor's shape, change it, or make a tensor of a given one.
#include <math.h>

#include "tf2xla/lower/rule.h"

static void check_fits(Lowering *op, ElementType type, int64_t size) {
  require(op, type != TYPE_S32 || size <= INT32_MAX, "the size %lld does not fit in s32",
          (long long)size);
}

static void lower_shape(Lowering *op) {
  ElementType type = type_attr(op, "out_type");
  for (size_t i = 0; i < op->input_count; i++) {
    Ints dims = dims_of(input(op, i));
    for (size_t axis = 0; axis < dims.count; axis++) check_fits(op, type, dims.items[axis]);
    set_output(op, i, constant_ints(op->builder, type, dims));
  }
}

static void lower_size(Lowering *op) {
  int64_t size = element_count(input(op, 0));
  check_fits(op, output_type(op, 0), size);
  set_output(op, 0, scalar_int(op->builder, output_type(op, 0), size));
}

static void lower_rank(Lowering *op) {
  set_output(op, 0, scalar_int(op->builder, TYPE_S32, rank_of(input(op, 0))));
}

// The size that -1 stands for. Axes of size 0 are left out on both sides if the target has any.
static int64_t missing_size(Lowering *op, Value x, Ints others) {
  bool skips_zeros = ints_contain(others, 0);
  int64_t have = 1, given = 1;
  for (int64_t axis = 0; axis < rank_of(x); axis++)
    if (dim(x, axis) || !skips_zeros) have *= dim(x, axis);
  for (size_t i = 0; i < others.count; i++) {
    require(op, others.items[i] >= 0, "only one size of the new shape may be -1, and none less");
    if (others.items[i]) given = size_multiply(op->builder, given, others.items[i]);
  }
  require(op, skips_zeros || have % given == 0,
          "cannot reshape %s, since its %lld elements are not a multiple of %lld", shape_text(x),
          (long long)have, (long long)given);
  return have / given;
}

static void lower_reshape(Lowering *op) {
  Value x = input(op, 0);
  require(op, rank_of(input(op, 1)) <= 1, "the new shape should be a vector, but is %s",
          shape_text(input(op, 1)));
  Ints dims = ints_input(op, 1);
  for (int64_t axis = 0; axis < length_of(dims); axis++)
    if (dims.items[axis] == -1)
      dims = dims_with(op->builder, dims, axis,
                       missing_size(op, x, dims_remove(op->builder, dims, axis)));
  set_output(op, 0, reshape(x, dims));
}

static void lower_expand_dims(Lowering *op) {
  set_output(op, 0, expand_dims(input(op, 0), int_input(op, 1)));
}

static void lower_squeeze(Lowering *op) {
  Value x = input(op, 0);
  Ints listed = ints_attr(op, "squeeze_dims");
  IntVec kept = {0};
  for (size_t i = 0; i < listed.count; i++)
    require(op, dim(x, listed.items[i]) == 1, "axis %lld of %s does not have size 1",
            (long long)listed.items[i], shape_text(x));
  for (int64_t axis = 0; axis < rank_of(x); axis++) {
    bool is_listed = ints_contain(listed, axis) || ints_contain(listed, axis - rank_of(x));
    if (listed.count ? !is_listed : dim(x, axis) != 1) vec_push(op->arena, &kept, dim(x, axis));
  }
  set_output(op, 0, reshape(x, INTS_OF(kept)));
}

static void lower_ensure_shape(Lowering *op) {
  Value x = input(op, 0);
  TensorShape expected = shape_attr(op, "shape");
  require(op, tensor_shapes_agree(expected, (TensorShape){dims_of(x).items, dims_of(x).count}),
          "its input should have the shape %s, but is %s", tensor_shape_text(op->arena, expected),
          shape_text(x));
  set_output(op, 0, x);
}

// Old graphs give a scalar as a vector of one element.
static Value scalar_input(Lowering *op, size_t index) {
  Value x = input(op, index);
  require(op, element_count(x) == 1, "%s should be a scalar, but is %s", input_name(op, index),
          shape_text(x));
  return reshape(x, NO_INTS);
}

static void lower_fill(Lowering *op) {
  Ints dims = shape_input(op, 0);
  set_output(op, 0, broadcast_to(scalar_input(op, 1), dims));
}

static void lower_full_like(Lowering *op) {
  set_output(op, 0, full_like(input(op, 0), (double)op->rule->variant));
}

static int64_t integer_range_length(Lowering *op) {
  int64_t start = int_input(op, 0), limit = int_input(op, 1), delta = int_input(op, 2);
  uint64_t span = delta > 0 ? (uint64_t)limit - (uint64_t)start : (uint64_t)start - (uint64_t)limit;
  uint64_t step = delta > 0 ? (uint64_t)delta : -(uint64_t)delta;
  uint64_t length = span / step + (span % step != 0);
  require(op, length <= INT64_MAX, "the range is too long");
  return (int64_t)length;
}

// Worked out in the op's own precision, since that decides whether the limit is reached.
static int64_t float_range_length(Lowering *op) {
  Value quotient = divide(subtract(scalar_input(op, 1), scalar_input(op, 0)), scalar_input(op, 2));
  const Literal *steps = fold(quotient, NULL);
  double length = steps ? ceil(fabs(literal_double(steps, 0))) : NAN;
  require(op, length < 0x1p62, "the range is too long");
  return (int64_t)length;
}

static void lower_range(Lowering *op) {
  double start = float_input(op, 0), limit = float_input(op, 1), delta = float_input(op, 2);
  require(op, delta != 0, "its step is zero");
  require(op, delta > 0 ? start <= limit : start >= limit, "its step leads away from its limit");
  Value first = scalar_input(op, 0), step = scalar_input(op, 2);
  int64_t length = has_kind(first, KIND_FLOAT) ? float_range_length(op) : integer_range_length(op);
  Value range = iota(op->builder, type_of(first), INTS(length), 0);
  if (delta != 1) range = multiply(range, step);
  set_output(op, 0, start != 0 ? add(range, first) : range);
}

const LoweringRule shape_rules[] = {
    {"EnsureShape", lower_ensure_shape},
    {"ExpandDims", lower_expand_dims},
    {"Fill", lower_fill},
    {"OnesLike", lower_full_like, .variant = 1},
    {"Range", lower_range, REAL},
    {"Rank", lower_rank},
    {"Reshape", lower_reshape},
    {"Shape", lower_shape},
    {"ShapeN", lower_shape},
    {"Size", lower_size},
    {"Squeeze", lower_squeeze},
    {"ZerosLike", lower_full_like, .variant = 0},
    {0},
};
