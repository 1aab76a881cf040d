// Lets products read their operands where they lie: a transpose becomes part of a dot's dimension
// numbers, or of a convolution's labels where that puts the features last, as kernels like them.
#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

static Value dot_of_transpose(Value value, size_t side) {
  Arena *arena = arena_of(value);
  Value operands[] = {operand_of(value, 0), operand_of(value, 1)};
  if (!is_plain(operands[side], HLO_TRANSPOSE)) return NULL;
  Ints order = axes_of(operands[side]);
  if (!ints_ascend(ints_pick(arena, order, dot_free_axes(value, side)))) return NULL;
  DotDims dims = dot_dims_of(value);
  Ints *summed = side ? &dims.rhs_contracting : &dims.lhs_contracting;
  Ints *batch = side ? &dims.rhs_batch : &dims.lhs_batch;
  *summed = ints_pick(arena, order, *summed);
  *batch = ints_pick(arena, order, *batch);
  operands[side] = operand_of(operands[side], 0);
  return dot_like(value, operands[0], operands[1], &dims);
}

// A dense layer on a batch of sequences is lowered between two reshapes, to a matrix and back.
static Value dot_of_flattened_rows(Value value) {
  Value rows = operand_of(value, 0), weights = operand_of(value, 1);
  DotDims dims = dot_dims_of(value);
  if (!is_plain(rows, HLO_RESHAPE) || rank_of(rows) != 2 || dims.lhs_batch.count ||
      !ints_equal(dims.lhs_contracting, INTS(1)))
    return NULL;
  Value x = operand_of(rows, 0);
  if (rank_of(x) < 3 || dim(x, -1) != dim(rows, 1) || dim(x, -2) == 1) return NULL;
  int64_t last = rank_of(x) - 1;
  dims.lhs_contracting = (Ints){&last, 1};
  return reshape(dot_like(value, x, weights, &dims), dims_of(value));
}

static Value simplify_dot(Value value) {
  if (!element_count(operand_of(value, 0))) return full_like(value, 0);
  Value simpler = dot_of_transpose(value, 0);
  if (!simpler) simpler = dot_of_transpose(value, 1);
  return simpler ? simpler : dot_of_flattened_rows(value);
}

// The transpose of (weights times x) is x times weights.
static Value transpose_of_dot(Value value, Value product) {
  Builder *builder = builder_of(value);
  Value lhs = operand_of(product, 0), rhs = operand_of(product, 1);
  if (constant_literal(rhs) || hlo_has(instruction_of(product), ATTR_OPERAND_PRECISION))
    return NULL;
  DotDims dims = dot_dims_of(product);
  int64_t batch = length_of(dims.lhs_batch), middle = batch + length_of(dot_free_axes(product, 0));
  Ints swapped = dims_concat(builder, axes_range(builder, middle, rank_of(value)),
                             axes_range(builder, batch, middle));
  if (!ints_equal(axes_of(value), dims_concat(builder, axes_range(builder, 0, batch), swapped)))
    return NULL;
  return dot_like(
      product, rhs, lhs,
      &(DotDims){dims.rhs_contracting, dims.lhs_contracting, dims.rhs_batch, dims.lhs_batch});
}

static ConvSide relabelled(Arena *arena, ConvSide side, Ints order) {
  return (ConvSide){order.items[side.batch], order.items[side.feature],
                    ints_pick(arena, order, side.spatial)};
}

static bool has_features_last(ConvSide side) {
  return side.batch == 0 && side.feature == length_of(side.spatial) + 1;
}

static Value convolution_like(Value model, Value x, Value kernel, const ConvDims *dims) {
  Value value = value_start_like(model, VALUES(x, kernel), shape_scalar(type_of(model)));
  hlo_set_conv_dims(instruction_of(value), dims);
  return value_finish(value);
}

static Value convolution_of_transpose(Value value) {
  Value x = operand_of(value, 0);
  if (!is_plain(x, HLO_TRANSPOSE)) return NULL;
  ConvDims dims = *conv_dims_of(value);
  dims.input = relabelled(arena_of(value), dims.input, axes_of(x));
  if (!has_features_last(dims.input) || !ints_ascend(dims.input.spatial)) return NULL;
  return convolution_like(value, operand_of(x, 0), operand_of(value, 1), &dims);
}

static Value transpose_of_convolution(Value value, Value product) {
  ConvDims dims = *conv_dims_of(product);
  Ints inverse = axes_inverse(builder_of(value), axes_of(value));
  dims.output = relabelled(arena_of(value), dims.output, inverse);
  if (!has_features_last(dims.output) || !ints_ascend(dims.output.spatial)) return NULL;
  return convolution_like(product, operand_of(product, 0), operand_of(product, 1), &dims);
}

static Value simplify_product(Rewriter *rewriter, Value value) {
  (void)rewriter;
  if (is_product(value))
    return opcode_of(value) == HLO_DOT ? simplify_dot(value) : convolution_of_transpose(value);
  if (opcode_of(value) != HLO_TRANSPOSE) return NULL;
  Value product = operand_of(value, 0);
  if (!is_product(product) || !has_one_user(product)) return NULL;
  return opcode_of(product) == HLO_DOT ? transpose_of_dot(value, product)
                                       : transpose_of_convolution(value, product);
}

const Pass products_pass = {"products", "moves taken into products", .simplify = simplify_product,
                            .is_local = true};
