// Ops that treat each element, or each item of a batch, by itself, so that padding reaches only
// padding.
#include "tf2xla/ops/bounded/bounded.h"
#include "tf2xla/ops/nn/window.h"

static Bounded *all_inputs(Lowering *op) {
  Bounded *arrays = NEW_ARRAY(op->arena, Bounded, op->input_count);
  for (size_t i = 0; i < op->input_count; i++) arrays[i] = bounded_input(op, i);
  return arrays;
}

static void lower_broadcasting(Lowering *op) {
  Bounded *arrays = all_inputs(op);
  require(
      op,
      !has_attr(op, "incompatible_shape_error") || bool_attr(op, "incompatible_shape_error") ||
          !rank_of(arrays[0].data) || !rank_of(arrays[1].data),
      "whether its operands' shapes fit depends on data, and so then does the rank of its result");
  Extents extents = broadcast_bounds(arrays, op->input_count, 0);
  for (size_t i = 0; i < op->input_count; i++) replace_input(op, i, arrays[i].data);
  run_own_rule(op);
  size_output(op, 0, extents);
}

// The inputs that the rule takes agree on their first axes, and only those may be bounded. Returns
// their extents.
static Extents share_leading_axes(Lowering *op, int64_t count, bool clears_padding) {
  Bounded *arrays = all_inputs(op), *longest = NULL;
  for (size_t i = 0; i < op->input_count; i++)
    if (is_among(op->bounded->takes, i) &&
        (!longest || rank_of(arrays[i].data) > rank_of(longest->data)))
      longest = &arrays[i];
  require(op, longest, "it has too few inputs");
  count = size_min(count > 0 ? count : rank_of(longest->data) + count, rank_of(longest->data));
  for (int round = 0; round < 2; round++)
    for (size_t i = 0; i < op->input_count; i++)
      if (is_among(op->bounded->takes, i) && &arrays[i] != longest)
        agree_on_leading_axes(longest, &arrays[i], count);
  for (size_t i = 0; i < op->input_count; i++) {
    Bounded x = arrays[i];
    require_static_axes(
        op, i,
        axes_range(op->builder, size_min(size_max(count, 0), rank_of(x.data)), rank_of(x.data)));
    replace_input(op, i, clears_padding ? bounded_fill_all(x, scalar_like(x.data, 0)) : x.data);
  }
  Extents extents = {0};
  extents_append(&extents, *longest, 0, count);
  return extents;
}

static void lower_alike(Lowering *op) {
  Extents extents = share_leading_axes(op, 0, false);
  run_own_rule(op);
  size_output(op, 0, extents);
}

// The padding is cleared, since an op that iterates waits for every item.
void lower_bounded_batch(Lowering *op) {
  Extents extents = share_leading_axes(op, op->bounded->variant, true);
  run_own_rule(op);
  for (size_t i = 0; i < op->output_count; i++)
    if (rank_of(op->outputs[i].tensor) >= (int64_t)extents.count) size_output(op, i, extents);
}

// The main diagonal may be of any length, and any other only in a batch of any size.
static void lower_diagonal(Lowering *op) {
  bool makes_matrices = op->bounded->variant == -1;
  Ints offsets = ints_input(op, 1);
  if (!ints_equal(offsets, INTS(0)) ||
      (makes_matrices && (int_input(op, 2) != -1 || int_input(op, 3) != -1))) {
    lower_bounded_batch(op);
    return;
  }
  Bounded x = bounded_input(op, 0);
  Extents extents = extents_of(x);
  run_own_rule(op);
  if (makes_matrices) {
    vec_push(op->arena, &extents, extent_of(x, -1));
  } else {
    extents.count--;
    vec_last(&extents) = extent_within(index_min(size_of(x, -1), size_of(x, -2)),
                                       size_min(dim(x.data, -1), dim(x.data, -2)));
  }
  set_bounded_output(op, 0, bounded(op->outputs[0].tensor, extents));
}

// Input 1 has an item for each feature.
static void lower_per_feature(Lowering *op) {
  Bounded x = bounded_input(op, 0), each = bounded_input(op, 1);
  agree_on_axes(&x, image_axes(op, rank_of(input_of_least_rank(op, 0, 2))).feature, &each, 0);
  op->inputs[0] = bounded_datum(x); // Batch statistics need its sizes.
  replace_input(op, 1, each.data);
  run_own_rule(op);
  size_output(op, 0, extents_of(x));
}

const BoundedRule bounded_elementwise_rules[] = {
    {"Abs Acos Acosh Add AddV2 Angle Asin Asinh Atan Atan2 Atanh BesselI0 BesselI0e BesselI1 "
     "BesselI1e Betainc BitwiseAnd BitwiseOr BitwiseXor Bucketize Cast Ceil Complex ComplexAbs "
     "Conj Cos Cosh Digamma Div DivNoNan Elu EluGrad Equal Erf Erfc Erfinv Exp Expm1 "
     "FakeQuantWithMinMaxArgs Floor FloorDiv FloorMod Greater GreaterEqual Igamma Igammac Imag "
     "Inv Invert IsFinite IsInf IsNan LeakyRelu LeakyReluGrad LeftShift Less LessEqual Lgamma Log "
     "Log1p LogicalAnd LogicalNot LogicalOr Maximum Minimum Mod Mul MulNoNan Ndtri Neg NextAfter "
     "NotEqual OnesLike Polygamma PopulationCount Pow Real RealDiv Reciprocal ReciprocalGrad Relu "
     "Relu6 Relu6Grad ReluGrad RightShift Rint Round Rsqrt RsqrtGrad SelectV2 Selu SeluGrad "
     "Sigmoid SigmoidGrad Sign Sin Sinh Softplus SoftplusGrad Softsign SoftsignGrad Sqrt SqrtGrad "
     "Square SquaredDifference Sub Tan Tanh TanhGrad TruncateDiv TruncateMod Xdivy Xlog1py Xlogy "
     "ZerosLike Zeta",
     lower_broadcasting, EVERY_INPUT},
    {"AccumulateNV2 AddN ApproximateEqual ClipByValue Select", lower_alike, EVERY_INPUT},
    {"FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel MatrixBandPart", lower_alike,
     INPUT(0)},
    {"BiasAdd", lower_per_feature, INPUT(0) | INPUT(1)},
    {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", lower_per_feature, INPUT(0)},
    {"AdjustContrastv2 AdjustHue AdjustSaturation DepthToSpace Dilation2D ExtractImagePatches LRN "
     "MaxPoolV2 ResizeArea ResizeBicubic ScaleAndTranslate SpaceToDepth",
     lower_bounded_batch, INPUT(0), .variant = 1},
    {"InTopKV2 SoftmaxCrossEntropyWithLogits SparseSoftmaxCrossEntropyWithLogits",
     lower_bounded_batch, INPUT(0) | INPUT(1), .variant = 1},
    {"FFT HSVToRGB IFFT IRFFT Mfcc RFFT RGBToHSV", lower_bounded_batch, INPUT(0), .variant = -1},
    {"Cholesky FFT2D IFFT2D IRFFT2D LogMatrixDeterminant MatrixDeterminant MatrixInverse Qr "
     "RFFT2D",
     lower_bounded_batch, INPUT(0), .variant = -2},
    {"MatrixDiagV3", lower_diagonal, INPUT(0), .variant = -1},
    {"MatrixDiagPartV3", lower_diagonal, INPUT(0), .variant = -2},
    {"Cross", lower_bounded_batch, INPUT(0) | INPUT(1), .variant = -1},
    {"MatrixSolve MatrixTriangularSolve", lower_bounded_batch, INPUT(0) | INPUT(1), .variant = -2},
    {0},
};
