// Reads the ranges of quantisation ops, and scales between them.
#include "tf2xla/ops/quantize/range.h"

Levels levels_of(int64_t bits, bool is_signed, bool is_narrow) {
  double count = ldexp(1, (int)bits), least = is_signed ? -count / 2 : 0;
  return (Levels){least + is_narrow, least + count - 1};
}

int64_t channel_axis(Lowering *op, const char *name, Value x) {
  return has_attr(op, name) ? int_attr_in(op, name, -1, rank_of(x) - 1) : -1;
}

Value channel_input(Lowering *op, size_t index, Value x, int64_t axis) {
  Value value = input(op, index);
  int64_t count = axis < 0 ? 1 : dim(x, axis);
  require(op, element_count(value) == count, "%s is %s, but must have %lld elements",
          input_name(op, index), shape_text(value), (long long)count);
  if (axis < 0) return reshape(value, NO_INTS);
  return reshape(value,
                 dims_with(op->builder, dims_filled(op->builder, rank_of(x) - axis, 1), 0, count));
}

Range range_input(Lowering *op, size_t first, Value x, int64_t axis) {
  Value low = channel_input(op, first, x, axis);
  return (Range){low, channel_input(op, first + 1, x, axis)};
}

Value fitting_scale(Value bound, double level) {
  Value unlimited = scalar_like(bound, type_largest_finite(type_of(bound)));
  return choose(is_above(times(bound, level), 0), exact_divide(scalar_like(bound, level), bound),
                unlimited);
}

Value fixed_point_product(Value x, Value factor) {
  enum { MANTISSA_BITS = 52, KEPT_BITS = 31, DROPPED = MANTISSA_BITS + 1 - KEPT_BITS, BIAS = 1022 };
  Value bits = float_bits(factor), one = scalar_like(bits, 1);
  Value exponent = shift_right_logical(bits, scalar_like(bits, MANTISSA_BITS));
  Value mantissa =
      subtract(bits, shift_left(subtract(exponent, one), scalar_like(bits, MANTISSA_BITS)));
  Value multiplier =
      shift_right_logical(plus(mantissa, 1 << (DROPPED - 1)), scalar_like(bits, DROPPED));
  Value shift = subtract(scalar_like(bits, KEPT_BITS + BIAS), exponent);
  multiplier = replace_where(is_below(shift, 1), INT32_MAX, multiplier);
  multiplier = folded_if_constant(replace_where(is_above(shift, 2 * KEPT_BITS), 0, multiplier));
  shift = folded_if_constant(clamp(one, shift, scalar_like(bits, 2 * KEPT_BITS)));
  Value half = folded_if_constant(shift_left(one, subtract(shift, one)));
  return shift_right_arithmetic(add(multiply(convert(x, TYPE_S64), multiplier), half), shift);
}
