// Ops that only pass values on, or whose own rules see to sizes.
#include "tf2xla/ops/bounded/bounded.h"

const BoundedRule bounded_passing_rules[] = {
    {"Assert CheckNumerics Enter Exit GuaranteeConst Identity IdentityN Merge NextIteration "
     "OptionalFromValue PartitionedCall PlaceholderWithDefault PreventGradient Print Rank "
     "Snapshot StatefulPartitionedCall StatelessWhile StopGradient StringFormat Switch While "
     "_SwitchN",
     .takes = EVERY_INPUT},
    {"Case If StatelessCase StatelessIf", .takes = INPUTS_FROM(1)},
    {"Einsum XlaRemoveDynamicDimensionSize XlaSetDynamicDimensionSize",
     .takes = INPUT(0) | INPUT(1)},
    {"StridedSlice", .takes = INPUT(0)},
    {"TensorStridedSliceUpdate", .takes = INPUT(0) | INPUT(4)},
    {"ResourceStridedSliceAssign StridedSliceGrad", .takes = INPUT(4)},
    {"CombinedNonMaxSuppression NonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3 "
     "NonMaxSuppressionV4 NonMaxSuppressionV5 NonMaxSuppressionWithOverlaps SegmentMax "
     "SegmentMean SegmentMin SegmentProd SegmentSum TensorListScatter TensorListScatterV2 "
     "UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum",
     .takes = INPUT(0) | INPUT(1)},
    {"SparseSegmentMean SparseSegmentMeanWithNumSegments SparseSegmentSqrtN "
     "SparseSegmentSqrtNWithNumSegments SparseSegmentSum SparseSegmentSumWithNumSegments",
     .takes = INPUT(0) | INPUT(1) | INPUT(2)},
    {"Bincount DenseBincount", .takes = INPUT(0) | INPUT(2)},
    {"TensorListFromTensor", .takes = INPUT(0)},
    {"StackPushV2 TensorArrayGatherV3 TensorListGather TensorListPushBack", .takes = INPUT(1)},
    {"TensorArrayWriteV3 TensorListSetItem", .takes = INPUT(2)},
    {"TensorArrayScatterV3 TensorListScatterIntoExistingList", .takes = INPUT(1) | INPUT(2)},
    {0},
};
