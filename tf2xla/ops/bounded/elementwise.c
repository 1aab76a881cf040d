// Ops that treat each element, or each item of a batch, by itself, so that padding reaches only
// padding; and those that only pass values on, or whose own rules see to sizes.
#include "tf2xla/ops/bounded/bounded.h"
#include "tf2xla/ops/nn/window.h"

void agree_on_axes(Bounded *a, int64_t a_axis, Bounded *b, int64_t b_axis) {
  Extent first = extent_of(*a, a_axis), second = extent_of(*b, b_axis);
  if (!first.size && !second.size) return;
  *a = bounded_with(*a, a_axis, extent_agreed(first, second));
  *b = bounded_with(*b, b_axis, extent_agreed(first, second));
}

void agree_on_leading_axes(Bounded *a, Bounded *b, int64_t count) {
  for (int64_t axis = 0; axis < count && axis < rank_of(a->data) && axis < rank_of(b->data); axis++)
    agree_on_axes(a, axis, b, axis);
}

Extents broadcast_bounds(Bounded *arrays, size_t count, int64_t spared) {
  int64_t rank = 0;
  for (size_t i = 0; i < count; i++) rank = size_max(rank, rank_of(arrays[i].data));
  Extents extents = {0};
  for (int64_t back = rank; back > spared; back--) {
    Extent common = {1};
    for (size_t i = 0; i < count; i++)
      if (back <= rank_of(arrays[i].data))
        common = extent_broadcast(common, extent_of(arrays[i], -back));
    for (size_t i = 0; i < count; i++)
      if (back <= rank_of(arrays[i].data) && extent_of(arrays[i], -back).size)
        arrays[i] = bounded_stretch(arrays[i], -back, common);
    vec_push(builder_of(arrays[0].data)->arena, &extents, common);
  }
  return extents;
}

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

// The variant is how many axes the batch has, or if it is negative, how many follow them. The
// padding is cleared, since an op that iterates waits for every item.
static void lower_batch(Lowering *op) {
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
    lower_batch(op);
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
  require(op, !has_attr(op, "is_training") || !bool_attr(op, "is_training"),
          "in training it needs a batch of a fixed size");
  Bounded x = bounded_input(op, 0), each = bounded_input(op, 1);
  agree_on_axes(&x, image_axes(op, rank_of(input_of_least_rank(op, 0, 2))).feature, &each, 0);
  replace_input(op, 0, x.data);
  replace_input(op, 1, each.data);
  run_own_rule(op);
  size_output(op, 0, extents_of(x));
}

static void lower_crop(Lowering *op) {
  Bounded boxes = bounded_input(op, 1), images = bounded_input(op, 2);
  require_static_axes(op, 0, axes_range(op->builder, 1, rank_of(input(op, 0))));
  require_static_axes(op, 1, axes_range(op->builder, 1, rank_of(boxes.data)));
  agree_on_leading_axes(&boxes, &images, 1);
  replace_input(op, 1, bounded_fill_all(boxes, scalar_like(boxes.data, 0)));
  replace_input(op, 2, images.data);
  run_own_rule(op);
  size_output(op, 0, (Extents){(Extent[]){extent_of(boxes, 0)}, 1, 1});
}

// Its first input is the shape of its result.
static void lower_transposed_convolution(Lowering *op) {
  Extents extents = extents_input(op, 0);
  Bounded x = bounded_input(op, 2);
  require_static_axes(op, 2, axes_range(op->builder, 1, rank_of(x.data)));
  for (size_t axis = 1; axis < extents.count; axis++)
    require(op, !extents.items[axis].size, "only the batch of its result may vary in size");
  if (extents.count == dims_of(x.data).count && extents.count &&
      (extents.items[0].size || x.sizes)) {
    extents.items[0] = extent_agreed(extents.items[0], extent_of(x, 0));
    x = bounded_with(x, 0, extents.items[0]);
  }
  replace_input(op, 0, constant_ints(op->builder, TYPE_S32, extents_bounds(op->builder, extents)));
  replace_input(op, 2, x.data);
  run_own_rule(op);
  size_output(op, 0, (Extents){(Extent[]){extent_of(x, 0)}, 1, 1});
}

// How far SAME pads the start of an axis depends on its size. The op's own rule pads least for a
// bound that is a multiple of the stride, so the elements are moved along by what that lacks.
static Bounded with_same_start(Bounded x, int64_t axis, WindowDimension window, Value filler) {
  Builder *builder = builder_of(filler);
  Value size = x.sizes[axis], stride = int_like(size, window.stride), zero = int_like(size, 0);
  int64_t span = window_extent(builder, &window);
  Value spare = subtract(multiply(index_divide_up(size, window.stride), stride), size);
  Value low =
      divide(maximum(add(spare, int_like(size, span - window.stride)), zero), int_like(size, 2));
  Value shift = subtract(low, int_like(size, size_max(span - window.stride, 0) / 2));
  return bounded_pad_axis(x, filler, axis, shift,
                          (Extent){(dim(x.data, axis) / window.stride + 2) * window.stride});
}

enum { CONVOLVES, TAKES_MAXIMUM, AVERAGES };

static void lower_windowed(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  ImageAxes axes = image_axes(op, rank_of(input_of_least_rank(op, 0, 3)));
  require_static_axes(op, 0, INTS(axes.feature));
  Extents extents = extents_of(x);
  int64_t kind = op->bounded->variant;
  Value filler =
      kind == TAKES_MAXIMUM ? lowest_value(op->builder, type_of(x.data)) : scalar_like(x.data, 0);
  for (size_t i = 0; i < axes.spatial.count; i++) {
    int64_t axis = axes.spatial.items[i];
    if (!is_bounded_on(x, axis)) continue;
    Ints sizes = kind == CONVOLVES
                     ? dims_slice(op->builder, dims_of(input_of_rank(op, 1, axes.rank)), 0, -2)
                     : spatial_attr(op, axes, "ksize");
    WindowDimension window =
        padded_window(op, dims_of(x.data), axes.spatial, sizes, spatial_attr(op, axes, "strides"),
                      spatial_attr(op, axes, "dilations"))[i];
    bool is_same = choice_attr(op, "padding", "VALID|SAME|EXPLICIT") == PADDING_SAME;
    require(op, !is_same || kind != AVERAGES, "with SAME padding it needs images of a fixed size");
    int64_t lost = is_same ? 0
                           : window_extent(op->builder, &window) - 1 - window.padding_low -
                                 window.padding_high;
    Value size = x.sizes[axis],
          starts = index_max(index_subtract(size, int_like(size, lost)), int_like(size, 0));
    extents.items[axis] = extent_within(index_divide_up(starts, window.stride),
                                        window_placings(op->builder, &window, dim(x.data, axis)));
    if (is_same && window.stride > 1) x = with_same_start(x, axis, window, filler);
  }
  replace_input(op, 0, bounded_fill_all(x, filler));
  run_own_rule(op);
  size_output(op, 0, extents);
}

const BoundedRule bounded_elementwise_rules[] = {
    {"Abs Acos Acosh Add AddV2 Angle Asin Asinh Atan Atan2 Atanh BesselI0e BesselI1e BitwiseAnd "
     "BitwiseOr BitwiseXor Bucketize Cast Ceil Complex ComplexAbs Conj Cos Cosh Digamma Div "
     "DivNoNan Elu "
     "EluGrad Equal Erf Erfc Erfinv Exp Expm1 FakeQuantWithMinMaxArgs Floor FloorDiv FloorMod "
     "Greater GreaterEqual Imag Inv "
     "Invert IsFinite IsInf IsNan LeakyRelu LeakyReluGrad LeftShift Less LessEqual Lgamma Log "
     "Log1p LogicalAnd "
     "LogicalNot LogicalOr Maximum Minimum Mod Mul MulNoNan Ndtri Neg NextAfter NotEqual OnesLike "
     "PopulationCount Pow Real RealDiv Reciprocal ReciprocalGrad Relu Relu6 Relu6Grad ReluGrad "
     "RightShift Rint Round Rsqrt RsqrtGrad SelectV2 Selu SeluGrad Sigmoid SigmoidGrad Sign Sin "
     "Sinh "
     "Softplus SoftplusGrad Softsign SoftsignGrad Sqrt SqrtGrad Square SquaredDifference Sub Tan "
     "Tanh "
     "TanhGrad TruncateDiv TruncateMod Xdivy Xlog1py Xlogy ZerosLike",
     lower_broadcasting, EVERY_INPUT},
    {"AddN ApproximateEqual ClipByValue Select", lower_alike, EVERY_INPUT},
    {"FakeQuantWithMinMaxVars MatrixBandPart", lower_alike, INPUT(0)},
    {"BiasAdd", lower_per_feature, INPUT(0) | INPUT(1)},
    {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", lower_per_feature, INPUT(0)},
    {"AdjustContrastv2 AdjustHue AdjustSaturation DepthToSpace ExtractImagePatches LRN ResizeArea "
     "ResizeBicubic ResizeBilinear ResizeNearestNeighbor ScaleAndTranslate SpaceToDepth",
     lower_batch, INPUT(0), .variant = 1},
    {"InTopKV2 SoftmaxCrossEntropyWithLogits SparseSoftmaxCrossEntropyWithLogits", lower_batch,
     INPUT(0) | INPUT(1), .variant = 1},
    {"FFT HSVToRGB IFFT IRFFT RFFT RGBToHSV", lower_batch, INPUT(0), .variant = -1},
    {"Cholesky FFT2D IFFT2D IRFFT2D MatrixDeterminant MatrixInverse RFFT2D", lower_batch, INPUT(0),
     .variant = -2},
    {"MatrixDiagV3", lower_diagonal, INPUT(0), .variant = -1},
    {"MatrixDiagPartV3", lower_diagonal, INPUT(0), .variant = -2},
    {"Cross", lower_batch, INPUT(0) | INPUT(1), .variant = -1},
    {"MatrixSolve", lower_batch, INPUT(0) | INPUT(1), .variant = -2},
    {"CropAndResize", lower_crop, INPUT(0) | INPUT(1) | INPUT(2)},
    {"Conv2D Conv3D DepthwiseConv2dNative", lower_windowed, INPUT(0), .variant = CONVOLVES},
    {"Conv2DBackpropInput", lower_transposed_convolution, INPUT(2), INPUT(0)},
    {"MaxPool MaxPool3D", lower_windowed, INPUT(0), .variant = TAKES_MAXIMUM},
    {"AvgPool AvgPool3D", lower_windowed, INPUT(0), .variant = AVERAGES},
    {0},
};

const BoundedRule bounded_passing_rules[] = {
    {"Assert CheckNumerics Enter Exit Identity IdentityN Merge NextIteration OptionalFromValue "
     "PartitionedCall PlaceholderWithDefault PreventGradient Print Rank Snapshot "
     "StatefulPartitionedCall "
     "StatelessWhile StopGradient StringFormat Switch While _SwitchN",
     .takes = EVERY_INPUT},
    {"Case If StatelessCase StatelessIf", .takes = INPUTS_FROM(1)},
    {"Einsum XlaSetDynamicDimensionSize XlaRemoveDynamicDimensionSize",
     .takes = INPUT(0) | INPUT(1)},
    {"StridedSlice", .takes = INPUT(0)},
    {"TensorStridedSliceUpdate", .takes = INPUT(0) | INPUT(4)},
    {"ResourceStridedSliceAssign StridedSliceGrad", .takes = INPUT(4)},
    {"CombinedNonMaxSuppression NonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3 "
     "NonMaxSuppressionV4 "
     "NonMaxSuppressionV5 NonMaxSuppressionWithOverlaps SegmentMax SegmentMean SegmentMin "
     "SegmentProd SegmentSum "
     "TensorListScatter TensorListScatterV2 UnsortedSegmentMax UnsortedSegmentMin "
     "UnsortedSegmentProd UnsortedSegmentSum",
     .takes = INPUT(0) | INPUT(1)},
    {"SparseSegmentMean SparseSegmentMeanWithNumSegments SparseSegmentSqrtN "
     "SparseSegmentSqrtNWithNumSegments "
     "SparseSegmentSum SparseSegmentSumWithNumSegments",
     .takes = INPUT(0) | INPUT(1) | INPUT(2)},
    {"Bincount DenseBincount", .takes = INPUT(0) | INPUT(2)},
    {"TensorListFromTensor", .takes = INPUT(0)},
    {"StackPushV2 TensorArrayGatherV3 TensorListGather TensorListPushBack", .takes = INPUT(1)},
    {"TensorArrayWriteV3 TensorListSetItem", .takes = INPUT(2)},
    {"TensorArrayScatterV3 TensorListScatterIntoExistingList", .takes = INPUT(1) | INPUT(2)},
    {0},
};
