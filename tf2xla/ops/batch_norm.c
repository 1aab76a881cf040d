// Batch normalisation, written out elementwise so that it needs no expansion by a back end.
#include "tf2xla/ops/window.h"

enum { X, SCALE, OFFSET, MEAN, VARIANCE };

typedef struct {
  Value x; // In the type of the statistics.
  int64_t feature;
  Value mean, variance;
} Batch;

static Value feature_input(Lowering *op, size_t index, const Batch *batch) {
  Value vector = input_of_rank(op, index, 1);
  require(op, dim(vector, 0) == dim(batch->x, batch->feature),
          "%s is %s, which does not fit the features of %s", input_name(op, index),
          shape_text(vector), shape_text(input(op, X)));
  return vector;
}

static Value for_each_element(const Batch *batch, Value per_feature) {
  return broadcast_in_dim(per_feature, dims_of(batch->x), INTS(batch->feature));
}

static double sample_count(const Batch *batch) {
  Builder *builder = builder_of(batch->x);
  return (double)dims_product(builder, dims_remove(builder, dims_of(batch->x), batch->feature));
}

static Value feature_means(const Batch *batch, Value x) {
  Value sums = reduce(HLO_ADD, x, axes_except(builder_of(x), rank_of(x), INTS(batch->feature)));
  return divide(sums, scalar_like(x, sample_count(batch)));
}

static Value running_average(Lowering *op, size_t old_input, const Batch *batch, Value latest) {
  double factor =
      has_attr(op, "exponential_avg_factor") ? float_attr(op, "exponential_avg_factor") : 1;
  if (factor == 1) return latest;
  Value kept = multiply(feature_input(op, old_input, batch), scalar_like(latest, 1 - factor));
  return add(kept, multiply(latest, scalar_like(latest, factor)));
}

static void measure_batch(Lowering *op, Batch *batch) {
  batch->mean = feature_means(batch, batch->x);
  batch->variance =
      feature_means(batch, square(subtract(batch->x, for_each_element(batch, batch->mean))));
  double count = sample_count(batch), correction = count > 1 ? count / (count - 1) : 1;
  Value unbiased = multiply(batch->variance, scalar_like(batch->x, correction));
  set_output(op, 1, running_average(op, MEAN, batch, batch->mean));
  set_output(op, 2, running_average(op, VARIANCE, batch, unbiased));
}

static void lower_fused_batch_norm(Lowering *op) {
  Value x = input_of_least_rank(op, X, 4);
  Batch batch = {convert(x, type_of(input(op, SCALE))), image_axes(op, rank_of(x)).feature};
  if (bool_attr(op, "is_training")) {
    measure_batch(op, &batch);
  } else {
    set_output(op, 1, batch.mean = feature_input(op, MEAN, &batch));
    set_output(op, 2, batch.variance = feature_input(op, VARIANCE, &batch));
  }
  Value spread = add(batch.variance, scalar_like(batch.x, float_attr(op, "epsilon")));
  Value gain = multiply(feature_input(op, SCALE, &batch), reciprocal_root(spread));
  Value y = subtract(batch.x, for_each_element(&batch, batch.mean));
  y = multiply(y, for_each_element(&batch, gain));
  y = add(y, for_each_element(&batch, feature_input(op, OFFSET, &batch)));
  set_output(op, 0, convert(y, type_of(x)));
  // What the gradient op takes back.
  set_output(op, 3, batch.mean);
  set_output(op, 4, batch.variance);
  if (op->output_count > 5) set_output(op, 5, scalar_like(batch.x, 0));
}

const LoweringRule batch_norm_rules[] = {
    {"FusedBatchNorm", lower_fused_batch_norm, FLOATING},
    {"FusedBatchNormV2", lower_fused_batch_norm, FLOATING},
    {"FusedBatchNormV3", lower_fused_batch_norm, FLOATING},
    {0},
};
