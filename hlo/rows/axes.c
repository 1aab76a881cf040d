// A rule for each opcode reads its dimension numbers backwards: from an axis of the result to the
// axis of an operand that it runs along.
#include "hlo/rows/axes.h"

RowAxis row_axis_of(const Shape *shape, int64_t rows, int64_t inner) {
  int64_t after = 1;
  for (size_t axis = shape_rank(shape); inner && after && axis-- > 0;) {
    int64_t within = after * shape_dim(shape, axis);
    if (inner % after == 0 && within % (inner * rows) == 0)
      return (RowAxis){(int64_t)axis, inner / after, rows};
    after = within;
  }
  return (RowAxis){NO_AXIS, 0, rows};
}

int64_t row_inner(const Shape *shape, int64_t axis, int64_t step) {
  if (axis < 0) return 0;
  for (size_t later = (size_t)axis + 1; later < shape_rank(shape); later++)
    step *= shape_dim(shape, later);
  return step;
}

bool works_by_element(const HloInstruction *instruction) {
  if (instruction->opcode == HLO_BITCAST_CONVERT)
    return shape_rank(instruction->shape) == shape_rank(hlo_operand_shape(instruction, 0));
  return instruction->opcode == HLO_MAP || hlo_opcode_is(instruction->opcode, OPCODE_ELEMENTWISE);
}

static int64_t unless(bool mixes, int64_t axis) { return mixes ? MIXES_ROWS : axis; }

static int64_t nth_axis_except(Arena *arena, const Shape *shape, Ints taken, int64_t n) {
  return ints_except(arena, shape_rank(shape), taken).items[n];
}

static int64_t operand_dim(const HloInstruction *instruction, size_t operand, int64_t axis) {
  return shape_dim(hlo_operand_shape(instruction, operand), (size_t)axis);
}

static int64_t result_dim(const HloInstruction *instruction, int64_t axis) {
  return shape_dim(first_array(instruction->shape), (size_t)axis);
}

static bool window_mixes(const HloInstruction *instruction, int64_t axis) {
  WindowDimension window = hlo_get(instruction, ATTR_WINDOW).window.items[axis];
  return window.size != 1 || window.stride != 1 || window.base_dilation != 1 ||
         window.padding_low || window.padding_high;
}

// The result has the batch axes, then the left side's free ones, then the right side's.
static int64_t dot_axis(Arena *arena, const HloInstruction *dot, int64_t axis, size_t operand) {
  if (dot->operand_count != 2) return NO_RULE;
  Ints batch = hlo_ints(dot, operand ? ATTR_RHS_BATCH_DIMS : ATTR_LHS_BATCH_DIMS);
  Ints summed = hlo_ints(dot, operand ? ATTR_RHS_CONTRACTING_DIMS : ATTR_LHS_CONTRACTING_DIMS);
  if ((size_t)axis < batch.count) return batch.items[axis];
  Ints own = ints_except(arena, shape_rank(hlo_operand_shape(dot, operand)),
                         ints_join(arena, batch, summed));
  int64_t place = axis - (int64_t)(operand ? shape_rank(dot->shape) - own.count : batch.count);
  return place >= 0 && (size_t)place < own.count ? own.items[place] : NO_AXIS;
}

static int64_t convolution_axis(const HloInstruction *convolution, int64_t axis, size_t operand) {
  const ConvDims *dims = hlo_get(convolution, ATTR_DIM_LABELS).conv_dims;
  if (axis == dims->output.feature || hlo_int(convolution, ATTR_BATCH_GROUP_COUNT) != 1)
    return NO_RULE;
  int64_t spatial = ints_find(dims->output.spatial, axis);
  if (spatial >= 0 && window_mixes(convolution, spatial)) return MIXES_ROWS;
  if (operand) return NO_AXIS;
  return spatial >= 0 ? dims->input.spatial.items[spatial] : dims->input.batch;
}

// A slice as long as its axis starts at 0 whatever its index, since that is clamped.
static int64_t gather_axis(Arena *arena, const HloInstruction *gather, int64_t axis,
                           size_t operand) {
  Ints offsets = hlo_ints(gather, ATTR_OFFSET_DIMS);
  Ints batching = hlo_ints(gather, ATTR_OPERAND_BATCHING_DIMS);
  if (ints_contain(offsets, axis)) {
    Ints absent = ints_join(arena, hlo_ints(gather, ATTR_COLLAPSED_SLICE_DIMS), batching);
    int64_t own =
        nth_axis_except(arena, hlo_operand_shape(gather, 0), absent, ints_find(offsets, axis));
    return unless(operand_dim(gather, 0, own) != result_dim(gather, axis), operand ? NO_AXIS : own);
  }
  int64_t own = ints_find(ints_except(arena, shape_rank(gather->shape), offsets), axis);
  own += own >= hlo_int(gather, ATTR_GATHER_INDEX_VECTOR_DIM);
  if (operand) return own;
  int64_t pair = ints_find(hlo_ints(gather, ATTR_START_INDICES_BATCHING_DIMS), own);
  return pair < 0 ? NO_AXIS : batching.items[pair];
}

// The operands are the arrays, the indices, and the updates.
static int64_t scatter_axis(Arena *arena, const HloInstruction *scatter, int64_t axis,
                            size_t operand) {
  size_t indices = scatter->operand_count / 2;
  Ints windows = hlo_ints(scatter, ATTR_UPDATE_WINDOW_DIMS);
  Ints batching = hlo_ints(scatter, ATTR_INPUT_BATCHING_DIMS);
  if (ints_contain(hlo_ints(scatter, ATTR_SCATTER_DIMS_TO_OPERAND_DIMS), axis)) return MIXES_ROWS;
  if (operand < indices) return axis;
  if (ints_contain(batching, axis)) {
    int64_t own =
        hlo_ints(scatter, ATTR_SCATTER_INDICES_BATCHING_DIMS).items[ints_find(batching, axis)];
    if (operand == indices) return own;
    return nth_axis_except(arena, hlo_operand_shape(scatter, operand), windows,
                           own - (own > hlo_int(scatter, ATTR_SCATTER_INDEX_VECTOR_DIM)));
  }
  Ints absent = ints_join(arena, hlo_ints(scatter, ATTR_INSERTED_WINDOW_DIMS), batching);
  int64_t place =
      ints_find(ints_except(arena, shape_rank(hlo_operand_shape(scatter, 0)), absent), axis);
  if (place < 0) return MIXES_ROWS;
  if (operand == indices) return NO_AXIS;
  return unless(operand_dim(scatter, operand, windows.items[place]) != result_dim(scatter, axis),
                windows.items[place]);
}

// Whole copies of the batch may be joined and taken apart, as two towers with shared weights do.
static int64_t movement_axis(const HloInstruction *instruction, RowAxis result, size_t operand) {
  int64_t axis = result.axis, period = result.rows * result.step;
  Ints listed = hlo_ints(instruction, ATTR_DIMENSIONS);
  switch (instruction->opcode) {
  case HLO_TRANSPOSE: return listed.items[axis];
  case HLO_BROADCAST: {
    int64_t own = ints_find(listed, axis);
    return own < 0 || operand_dim(instruction, 0, own) == 1 ? NO_AXIS : own;
  }
  case HLO_CONCATENATE: return unless(operand_dim(instruction, operand, axis) % period, axis);
  case HLO_SLICE: {
    SliceDimension cut = hlo_get(instruction, ATTR_SLICE).slice.items[axis];
    return unless(
        cut.stride != 1 || cut.start % period || operand_dim(instruction, 0, axis) % period, axis);
  }
  case HLO_PAD: {
    PaddingDimension pad = hlo_get(instruction, ATTR_PADDING).padding.items[axis];
    return unless(pad.low || pad.high || pad.interior, operand ? NO_AXIS : axis);
  }
  case HLO_DYNAMIC_SLICE:
  case HLO_DYNAMIC_UPDATE_SLICE:
    if (operand > (instruction->opcode == HLO_DYNAMIC_UPDATE_SLICE)) return NO_AXIS;
    return unless(operand_dim(instruction, operand, axis) != result_dim(instruction, axis), axis);
  case HLO_REVERSE:
  case HLO_SORT: return unless(ints_contain(listed, axis), axis);
  default: return NO_RULE;
  }
}

// Of those that work on their last few axes: how many. Else -1.
static int64_t trailing_axes(const HloInstruction *instruction) {
  switch (instruction->opcode) {
  case HLO_FFT: return (int64_t)hlo_ints(instruction, ATTR_FFT_LENGTH).count;
  case HLO_CHOLESKY:
  case HLO_TRIANGULAR_SOLVE: return 2;
  case HLO_TOPK: return 1;
  case HLO_BITCAST_CONVERT:
    return shape_rank(instruction->shape) > shape_rank(hlo_operand_shape(instruction, 0));
  default: return -1;
  }
}

int64_t operand_row_axis(Arena *arena, const HloInstruction *instruction, RowAxis result,
                         size_t operand) {
  int64_t axis = result.axis, trailing = trailing_axes(instruction);
  bool is_initial = operand >= instruction->operand_count / 2;
  if (trailing >= 0)
    return unless(axis + trailing >= (int64_t)shape_rank(first_array(instruction->shape)), axis);
  switch (instruction->opcode) {
  case HLO_DOT: return dot_axis(arena, instruction, axis, operand);
  case HLO_CONVOLUTION: return convolution_axis(instruction, axis, operand);
  case HLO_GATHER: return gather_axis(arena, instruction, axis, operand);
  case HLO_SCATTER: return scatter_axis(arena, instruction, axis, operand);
  case HLO_REDUCE:
    if (is_initial) return NO_AXIS;
    return nth_axis_except(arena, hlo_operand_shape(instruction, operand),
                           hlo_ints(instruction, ATTR_DIMENSIONS), axis);
  case HLO_REDUCE_WINDOW:
    return unless(window_mixes(instruction, axis), is_initial ? NO_AXIS : axis);
  case HLO_SELECT_AND_SCATTER:
    return unless(window_mixes(instruction, axis), operand == 2 ? NO_AXIS : axis);
  case HLO_BATCH_NORM_INFERENCE:
    if (axis == hlo_int(instruction, ATTR_FEATURE_INDEX)) return NO_RULE;
    return operand ? NO_AXIS : axis;
  case HLO_BATCH_NORM_TRAINING:
  case HLO_BATCH_NORM_GRAD: return MIXES_ROWS;
  default: return movement_axis(instruction, result, operand);
  }
}
