// Products, convolutions, decompositions, transforms and random numbers.
#include "hlo/build/numeric.h"

#include "hlo/build/constant.h"
#include "hlo/build/dims.h"
#include "hlo/build/movement.h"

Value dot(Value lhs, Value rhs, const DotDims *dims) {
  Value value = value_start(builder_of(lhs), HLO_DOT, VALUES(lhs, rhs), NULL);
  HloInstruction *made = instruction_of(value);
  hlo_set_ints(made, ATTR_LHS_CONTRACTING_DIMS, dims->lhs_contracting);
  hlo_set_ints(made, ATTR_RHS_CONTRACTING_DIMS, dims->rhs_contracting);
  if (dims->lhs_batch.count || dims->rhs_batch.count) {
    hlo_set_ints(made, ATTR_LHS_BATCH_DIMS, dims->lhs_batch);
    hlo_set_ints(made, ATTR_RHS_BATCH_DIMS, dims->rhs_batch);
  }
  return value_finish(value);
}

Value with_batch(Value x, Ints batch) {
  Builder *builder = builder_of(x);
  return broadcast_to(x, dims_concat(builder, batch, dims_from(builder, dims_of(x), -2)));
}

Value matmul_transposed(Value a, bool transpose_a, Value b, bool transpose_b) {
  Builder *builder = builder_of(a);
  int64_t a_inner = transpose_a ? -2 : -1, b_inner = transpose_b ? -1 : -2;
  if (rank_of(a) < 2 || rank_of(b) < 2 || dim(a, a_inner) != dim(b, b_inner))
    builder_fail(builder, "cannot multiply the matrices %s%s and %s%s", shape_text(a),
                 transpose_a ? " (transposed)" : "", shape_text(b),
                 transpose_b ? " (transposed)" : "");
  // One matrix on the right serves a whole batch without being repeated.
  Ints batch = NO_INTS;
  if (rank_of(b) > 2) {
    Ints sizes = dims_broadcast(builder, dims_slice(builder, dims_of(a), 0, -2),
                                dims_slice(builder, dims_of(b), 0, -2));
    a = with_batch(a, sizes);
    b = with_batch(b, sizes);
    batch = axes_range(builder, 0, length_of(sizes));
  }
  return dot(a, b, &(DotDims){INTS(axis_of(a, a_inner)), INTS(axis_of(b, b_inner)), batch, batch});
}

Value matmul(Value a, Value b) { return matmul_transposed(a, false, b, false); }

// XLA's CPU back end misreads a convolution's negative padding, so that is done beforehand.
static Value cut_edges(Value x, Ints spatial, size_t index, WindowDimension *window) {
  if (window->padding_low >= 0 && window->padding_high >= 0) return x;
  Builder *builder = builder_of(x);
  if (window->base_dilation < 1) builder_fail(builder, "a dilation should be positive");
  int64_t axis = dims_at(builder, spatial, (int64_t)index);
  Ints none = dims_filled(builder, rank_of(x), 0);
  x = pad(x, scalar_like(x, 0), dims_with(builder, none, axis, window->padding_low),
          dims_with(builder, none, axis, window->padding_high),
          dims_with(builder, none, axis, window->base_dilation - 1));
  window->padding_low = window->padding_high = 0;
  window->base_dilation = 1;
  return x;
}

Value convolve(Value x, Value kernel, const Convolution *convolution) {
  Builder *builder = builder_of(x);
  size_t count = convolution->window.count;
  WindowDimension *window =
      arena_copy(builder->arena, convolution->window.items, count * sizeof *window);
  for (size_t i = 0; i < count; i++)
    x = cut_edges(x, convolution->dims.input.spatial, i, &window[i]);
  Value value = value_start(builder, HLO_CONVOLUTION, VALUES(x, kernel), NULL);
  HloInstruction *made = instruction_of(value);
  hlo_set_conv_dims(made, &convolution->dims);
  hlo_set_window(made, (Window){window, count});
  if (convolution->feature_groups > 1)
    hlo_set_int(made, ATTR_FEATURE_GROUP_COUNT, convolution->feature_groups);
  if (convolution->batch_groups > 1)
    hlo_set_int(made, ATTR_BATCH_GROUP_COUNT, convolution->batch_groups);
  return value_finish(value);
}

Value fft(Value x, int64_t kind, Ints lengths) {
  Value value = value_start(builder_of(x), HLO_FFT, VALUES(x), NULL);
  hlo_set_int(instruction_of(value), ATTR_FFT_TYPE, kind);
  hlo_set_ints(instruction_of(value), ATTR_FFT_LENGTH, lengths);
  return value_finish(value);
}

Value cholesky(Value a, bool lower) {
  Value value = value_start(builder_of(a), HLO_CHOLESKY, VALUES(a), NULL);
  hlo_set_int(instruction_of(value), ATTR_CHOLESKY_LOWER, lower);
  return value_finish(value);
}

Value triangular_solve(Value a, Value b, TriangularSolve options) {
  Value value = value_start(builder_of(a), HLO_TRIANGULAR_SOLVE, VALUES(a, b), NULL);
  HloInstruction *made = instruction_of(value);
  hlo_set_int(made, ATTR_LEFT_SIDE, options.left_side);
  hlo_set_int(made, ATTR_SOLVE_LOWER, options.lower);
  hlo_set_int(made, ATTR_UNIT_DIAGONAL, options.unit_diagonal);
  hlo_set_int(made, ATTR_TRANSPOSE_A,
              options.transpose_a ? options.transpose_a : SOLVE_NO_TRANSPOSE);
  return value_finish(value);
}

Value rng(int64_t distribution, Value a, Value b, Ints dims) {
  Builder *builder = builder_of(a);
  Value value = value_start(builder, HLO_RNG, VALUES(a, b), array_shape(builder, type_of(a), dims));
  hlo_set_int(instruction_of(value), ATTR_DISTRIBUTION, distribution);
  return value_finish(value);
}

Values rng_bit_generator(int64_t algorithm, Value state, ElementType type, Ints dims) {
  Builder *builder = builder_of(state);
  const Shape *parts[] = {shape_of(state), array_shape(builder, type, dims)};
  const Shape *shape = shape_tuple(builder->arena, parts, COUNT_OF(parts));
  Value value = value_start(builder, HLO_RNG_BIT_GENERATOR, VALUES(state), shape);
  hlo_set_int(instruction_of(value), ATTR_RNG_ALGORITHM, algorithm);
  return untuple(value_finish(value));
}
