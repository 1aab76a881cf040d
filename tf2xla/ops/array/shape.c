// Ops that read a tensor's shape or change it.
#include "tf2xla/rule/rule.h"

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
  require(op, tensor_shapes_agree(expected, tensor_shape_of(x)),
          "its input should have the shape %s, but is %s", tensor_shape_text(op->arena, expected),
          shape_text(x));
  set_output(op, 0, x);
}

static void lower_broadcast_to(Lowering *op) {
  set_output(op, 0, broadcast_to(input(op, 0), shape_input(op, 1)));
}

const LoweringRule shape_rules[] = {
    {"BroadcastTo", lower_broadcast_to},
    {"EnsureShape", lower_ensure_shape},
    {"ExpandDims", lower_expand_dims},
    {"Rank", lower_rank},
    {"Reshape", lower_reshape},
    {"Shape", lower_shape},
    {"ShapeN", lower_shape},
    {"Size", lower_size},
    {"Squeeze", lower_squeeze},
    {0},
};
