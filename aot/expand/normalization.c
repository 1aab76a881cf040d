// Batch normalisation, in f32 or f64.
#include "aot/expand/rules.h"

static int64_t feature_axis(const Site *site) { return hlo_int(site->old, ATTR_FEATURE_INDEX); }

static Value input(const Site *site, size_t index) {
  ElementType type = TYPE_F32;
  for (size_t i = 0; i < site->operands.count; i++)
    if (type_of(site_operand(site, i)) == TYPE_F64) type = TYPE_F64;
  return convert(site_operand(site, index), type);
}

// A vector with an element for each feature, over the whole operand.
static Value spread(const Site *site, Value vector) {
  return broadcast_in_dim(vector, dims_of(site_operand(site, 0)), INTS(feature_axis(site)));
}

static Value feature_sums(const Site *site, Value x) {
  return reduce(HLO_ADD, x, axes_except(site->builder, rank_of(x), INTS(feature_axis(site))));
}

static Value over_count(const Site *site, Value sums) {
  int64_t count = element_count(site_operand(site, 0)) / size_max(dim(sums, 0), 1);
  return divide(sums, int_like(sums, count));
}

static Value with_epsilon(const Site *site, Value variance) {
  return add(variance, scalar_like(variance, hlo_get(site->old, ATTR_EPSILON).real));
}

// Operands 1 and 2 are the scale and the offset.
static Value normalized(const Site *site, Value centred, Value variance) {
  Value factor = divide(input(site, 1), square_root(with_epsilon(site, variance)));
  return add(multiply(centred, spread(site, factor)), spread(site, input(site, 2)));
}

Value expand_batch_norm_inference(const Site *site) {
  return normalized(site, subtract(input(site, 0), spread(site, input(site, 3))), input(site, 4));
}

Value expand_batch_norm_training(const Site *site) {
  Value x = input(site, 0), mean = over_count(site, feature_sums(site, x));
  Value centred = subtract(x, spread(site, mean));
  Value variance = over_count(site, feature_sums(site, square(centred)));
  return tuple(site->builder, VALUES(normalized(site, centred, variance), mean, variance));
}

// The operands are x, scale, mean, variance and the gradient of the result.
Value expand_batch_norm_grad(const Site *site) {
  Value centred = subtract(input(site, 0), spread(site, input(site, 2))), gradient = input(site, 4);
  Value variance = with_epsilon(site, input(site, 3)), deviation = square_root(variance);
  Value sum = feature_sums(site, gradient),
        moment = feature_sums(site, multiply(gradient, centred));
  Value slope = spread(site, divide(over_count(site, moment), variance));
  Value rest =
      subtract(subtract(gradient, spread(site, over_count(site, sum))), multiply(centred, slope));
  return tuple(site->builder,
               VALUES(multiply(spread(site, divide(input(site, 1), deviation)), rest),
                      divide(moment, deviation), sum));
}
