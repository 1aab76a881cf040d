// Batch and local response normalisation and their gradients, written out elementwise so that no
// back end need expand them.
#include "tf2xla/ops/nn/normalization.h"

#include "tf2xla/rule/sizes.h"

enum { X, SCALE, OFFSET, MEAN, VARIANCE };

typedef struct {
  Value x; // Widened.
  int64_t feature;
  Value mean, variance;
  const Value *sizes; // Of x, as in Bounded.
} Batch;

static Value feature_input(Lowering *op, size_t index, const Batch *batch) {
  Value vector = input_of_rank(op, index, 1);
  require(op, dim(vector, 0) == dim(batch->x, batch->feature),
          "%s is %s, which does not fit the features of %s", input_name(op, index),
          shape_text(vector), dims_text(op->builder, dims_of(batch->x)));
  return convert(vector, type_of(batch->x));
}

static Value for_each_element(const Batch *batch, Value per_feature) {
  return broadcast_in_dim(per_feature, dims_of(batch->x), INTS(batch->feature));
}

static double sample_count(const Batch *batch) {
  Builder *builder = builder_of(batch->x);
  return (double)dims_product(builder, dims_remove(builder, dims_of(batch->x), batch->feature));
}

// The same for a batch of a bounded size.
static Value samples_in_use(const Batch *batch) {
  Value count = scalar_like(batch->x, 1);
  for (int64_t axis = 0; axis < rank_of(batch->x); axis++)
    if (axis != batch->feature)
      count = multiply(count,
                       convert(size_of((Bounded){batch->x, batch->sizes}, axis), type_of(count)));
  return count;
}

static Value feature_sums(const Batch *batch, Value x) {
  x = bounded_fill_all((Bounded){x, batch->sizes}, scalar_like(x, 0));
  return reduce(HLO_ADD, x, axes_except(builder_of(x), rank_of(x), INTS(batch->feature)));
}

static Value per_sample(const Batch *batch, Value sums) {
  return divide(sums,
                batch->sizes ? samples_in_use(batch) : scalar_like(sums, sample_count(batch)));
}

static Value centred(const Batch *batch) {
  return subtract(batch->x, for_each_element(batch, batch->mean));
}

// 1 / sqrt(variance + epsilon)
static Value inverse_deviation(const Batch *batch, double epsilon) {
  return reciprocal_root(add(batch->variance, scalar_like(batch->x, epsilon)));
}

static Value normalised(const Batch *batch, Value gain, Value offset) {
  return add(multiply(centred(batch), for_each_element(batch, gain)),
             for_each_element(batch, offset));
}

static Batch batch_of(Lowering *op, Value x) {
  return (Batch){widen(x), image_axes(op, rank_of(x)).feature};
}

static Value running_average(Lowering *op, size_t old_input, const Batch *batch, Value latest) {
  double factor =
      has_attr(op, "exponential_avg_factor") ? float_attr(op, "exponential_avg_factor") : 1;
  if (factor == 1) return latest;
  Value kept = multiply(feature_input(op, old_input, batch), scalar_like(latest, 1 - factor));
  return add(kept, multiply(latest, scalar_like(latest, factor)));
}

static Value bessel_correction(const Batch *batch) {
  double bound = sample_count(batch);
  if (!batch->sizes) return scalar_like(batch->x, bound > 1 ? bound / (bound - 1) : 1);
  Value count = samples_in_use(batch), one = scalar_like(count, 1);
  return divide(count, maximum(subtract(count, one), one));
}

static void measure_batch(Lowering *op, Batch *batch) {
  batch->mean = per_sample(batch, feature_sums(batch, batch->x));
  batch->variance = per_sample(batch, feature_sums(batch, square(centred(batch))));
  Value unbiased = multiply(batch->variance, bessel_correction(batch));
  set_output(op, 1, running_average(op, MEAN, batch, batch->mean));
  set_output(op, 2, running_average(op, VARIANCE, batch, unbiased));
}

Value normalise_batch(Lowering *op) {
  Batch batch = batch_of(op, input_of_least_rank(op, X, 4));
  batch.sizes = bounded_input(op, X).sizes;
  if (bool_attr(op, "is_training")) {
    measure_batch(op, &batch);
  } else {
    set_output(op, 1, batch.mean = feature_input(op, MEAN, &batch));
    set_output(op, 2, batch.variance = feature_input(op, VARIANCE, &batch));
  }
  // What the gradient op takes back.
  set_output(op, 3, batch.mean);
  set_output(op, 4, batch.variance);
  if (op->output_count > 5) set_output(op, 5, scalar_like(batch.x, 0));
  Value gain = multiply(feature_input(op, SCALE, &batch),
                        inverse_deviation(&batch, float_attr(op, "epsilon")));
  return convert(normalised(&batch, gain, feature_input(op, OFFSET, &batch)),
                 type_of(input(op, X)));
}

static void lower_fused_batch_norm(Lowering *op) { set_output(op, 0, normalise_batch(op)); }

// The inputs are dy, x, the scale, and the mean and variance that the forward op used.
static void lower_fused_gradient(Lowering *op) {
  Batch batch = batch_of(op, input_of_least_rank(op, 1, 4));
  batch.mean = feature_input(op, MEAN, &batch);
  batch.variance = feature_input(op, VARIANCE, &batch);
  Value dy = widen(input_of_dims(op, 0, dims_of(batch.x))), deviations = centred(&batch);
  Value inverse = inverse_deviation(&batch, float_attr(op, "epsilon"));
  Value d_offset = feature_sums(&batch, dy);
  Value d_scale = multiply(feature_sums(&batch, multiply(dy, deviations)), inverse);
  if (bool_attr(op, "is_training")) { // Then x also acts through its mean and variance.
    Value slope = multiply(per_sample(&batch, d_scale), inverse);
    dy = subtract(dy, for_each_element(&batch, per_sample(&batch, d_offset)));
    dy = subtract(dy, multiply(deviations, for_each_element(&batch, slope)));
  }
  Value gain = multiply(feature_input(op, 2, &batch), inverse);
  set_converted_output(op, 0, multiply(dy, for_each_element(&batch, gain)));
  set_output(op, 1, d_scale);
  set_output(op, 2, d_offset);
  for (size_t unused = 3; unused < 5; unused++)
    set_output(op, unused, full(op->builder, output_type(op, unused), INTS(0), 0));
}

// The oldest ops start with the inputs x, mean and variance.
static Batch global_batch(Lowering *op) {
  Batch batch = batch_of(op, input_of_rank(op, 0, 4));
  batch.mean = feature_input(op, 1, &batch);
  batch.variance = feature_input(op, 2, &batch);
  return batch;
}

static void lower_global_batch_norm(Lowering *op) {
  Batch batch = global_batch(op);
  Value gain = inverse_deviation(&batch, float_attr(op, "variance_epsilon"));
  if (bool_attr(op, "scale_after_normalization"))
    gain = multiply(gain, feature_input(op, 4, &batch));
  set_converted_output(op, 0, normalised(&batch, gain, feature_input(op, 3, &batch)));
}

static void lower_global_gradient(Lowering *op) {
  Batch batch = global_batch(op);
  Value dy = widen(input_of_dims(op, 4, dims_of(batch.x)));
  bool is_scaled = bool_attr(op, "scale_after_normalization");
  Value inverse = inverse_deviation(&batch, float_attr(op, "variance_epsilon"));
  Value gain = is_scaled ? multiply(inverse, feature_input(op, 3, &batch)) : inverse;
  Value d_offset = feature_sums(&batch, dy);
  Value d_scale = multiply(feature_sums(&batch, multiply(dy, centred(&batch))), inverse);
  Value gradients[] = {
      multiply(dy, for_each_element(&batch, gain)),
      negate(multiply(d_offset, gain)),
      multiply(multiply(d_scale, gain), multiply(inverse, scalar_like(dy, -0.5))),
      d_offset,
      is_scaled ? d_scale : full_like(d_scale, 0),
  };
  for (size_t i = 0; i < COUNT_OF(gradients); i++) set_converted_output(op, i, gradients[i]);
}

static void lower_bias_gradient(Lowering *op) {
  Batch batch = batch_of(op, input_of_least_rank(op, 0, 2));
  set_converted_output(op, 0, feature_sums(&batch, batch.x));
}

// Local response normalisation: y = x / (bias + alpha * the sum of nearby features' squares)^beta.

static Value nearby_sums(Lowering *op, Value x) {
  int64_t radius = int_attr_in(op, "depth_radius", 0, INT32_MAX);
  if (radius > dim(x, 3)) radius = dim(x, 3);
  WindowDimension *window = window_new(op->builder, 4);
  window[3].size = size_multiply(op->builder, 2, radius) + 1;
  window[3].padding_low = window[3].padding_high = radius;
  return reduce_window(HLO_ADD, x, (Window){window, 4});
}

static Value energy_of(Lowering *op, Value x) {
  Value scaled = multiply(nearby_sums(op, square(x)), scalar_like(x, float_attr(op, "alpha")));
  return add(scaled, scalar_like(x, float_attr(op, "bias")));
}

static Value damped(Lowering *op, Value x, Value energy) {
  return multiply(x, power(energy, scalar_like(x, -float_attr(op, "beta"))));
}

static void lower_local_response(Lowering *op) {
  Value x = widen(input_of_rank(op, 0, 4));
  set_converted_output(op, 0, damped(op, x, energy_of(op, x)));
}

static void lower_local_response_gradient(Lowering *op) {
  Value dy = widen(input_of_rank(op, 0, 4));
  Value x = widen(input_of_dims(op, 1, dims_of(dy))), y = widen(input_of_dims(op, 2, dims_of(dy)));
  Value energy = energy_of(op, x);
  Value slope = scalar_like(x, 2 * float_attr(op, "alpha") * float_attr(op, "beta"));
  Value through_energy =
      multiply(multiply(x, slope), nearby_sums(op, divide(multiply(dy, y), energy)));
  set_converted_output(op, 0, subtract(damped(op, dy, energy), through_energy));
}

const LoweringRule normalization_rules[] = {
    {"BatchNormWithGlobalNormalization", lower_global_batch_norm, FLOATING},
    {"BatchNormWithGlobalNormalizationGrad", lower_global_gradient, FLOATING},
    {"BiasAddGrad", lower_bias_gradient, NUMERIC},
    {"FusedBatchNorm", lower_fused_batch_norm, FLOATING},
    {"FusedBatchNormGrad", lower_fused_gradient, FLOATING},
    {"FusedBatchNormGradV2", lower_fused_gradient, FLOATING},
    {"FusedBatchNormGradV3", lower_fused_gradient, FLOATING},
    {"FusedBatchNormV2", lower_fused_batch_norm, FLOATING},
    {"FusedBatchNormV3", lower_fused_batch_norm, FLOATING},
    {"LRN", lower_local_response, FLOATING},
    {"LRNGrad", lower_local_response_gradient, FLOATING},
    {0},
};
