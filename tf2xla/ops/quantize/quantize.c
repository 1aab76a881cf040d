// Conversion between floating point and quantised integers that span a given range.
#include "tf2xla/ops/quantize/range.h"

typedef enum { MIN_COMBINED, MIN_FIRST, SCALED } Mode;

static Mode mode_attr(Lowering *op) {
  return (Mode)choice_attr(op, "mode", "MIN_COMBINED|MIN_FIRST|SCALED");
}

static Levels type_levels(Lowering *op, ElementType type) {
  bool is_narrow = mode_attr(op) == SCALED && bool_attr(op, "narrow_range");
  return levels_of(type_bits(type), type_is(type, KIND_SIGNED), is_narrow);
}

static Value divide_by(Value x, double divisor) { return exact_divide(x, scalar_like(x, divisor)); }

static Value dequantize_scaled(Value x, Range range, Levels levels) {
  Value step = divide_by(range.high, levels.most);
  if (levels.least < 0) step = maximum(step, divide_by(range.low, levels.least));
  return multiply(x, folded_if_constant(step));
}

static void lower_dequantize(Lowering *op) {
  Levels levels = type_levels(op, type_of(input(op, 0)));
  Value x = convert(input(op, 0), TYPE_F32);
  Range range = range_input(op, 1, x, channel_axis(op, "axis", x));
  Value step =
      folded_if_constant(divide_by(subtract(range.high, range.low), levels.most - levels.least));
  Value start = range.low;
  if (mode_attr(op) == MIN_FIRST) // The least level is moved to a whole number of steps from zero.
    start =
        folded_if_constant(choose(is_exactly(step, 0), start,
                                  multiply(round_away_from_zero(exact_divide(start, step)), step)));
  Value y = mode_attr(op) == SCALED ? dequantize_scaled(x, range, levels)
                                    : add(multiply(plus(x, -levels.least), step), start);
  set_converted_output(op, 0, y);
}

// The range grows to hold zero, and to be no narrower than an attr asks.
static Range usable_range(Lowering *op, Range given) {
  Value zero = scalar_like(given.low, 0), low = minimum(given.low, zero);
  Value size = maximum(maximum(absolute(given.low), absolute(given.high)), scalar_like(low, 1));
  Value least_high = add(low, times(size, float_attr(op, "ensure_minimum_range")));
  return (Range){folded_if_constant(low),
                 folded_if_constant(maximum(maximum(given.high, least_high), zero))};
}

static Value quantize_from_low(Mode mode, Value x, Range range, Levels levels) {
  Value steps = scalar_like(x, levels.most - levels.least);
  Value scale = folded_if_constant(exact_divide(steps, subtract(range.high, range.low)));
  if (mode == MIN_FIRST) {
    Value first =
        folded_if_constant(plus(round_away_from_zero(multiply(range.low, scale)), -levels.least));
    Value level = subtract(round_away_from_zero(multiply(x, scale)), first);
    return clip(level, (Range){scalar_like(x, levels.least), scalar_like(x, levels.most)});
  }
  Value level = multiply(subtract(clip(x, range), range.low), scale);
  return levels.least < 0 ? round_away_from_zero(plus(level, levels.least)) : round_half_up(level);
}

static void lower_quantize(Lowering *op) {
  Value x = input(op, 0), level;
  Levels levels = type_levels(op, output_type(op, 0));
  int64_t axis = channel_axis(op, "axis", x);
  Range range = usable_range(op, range_input(op, 1, x, axis));
  bool to_even = choice_attr(op, "round_mode", "HALF_AWAY_FROM_ZERO|HALF_TO_EVEN");
  if (mode_attr(op) == SCALED) {
    Value scale = folded_if_constant(
        minimum(fitting_scale(range.low, levels.least), fitting_scale(range.high, levels.most)));
    range = (Range){folded_if_constant(exact_divide(scalar_like(x, levels.least), scale)),
                    folded_if_constant(exact_divide(scalar_like(x, levels.most), scale))};
    level = multiply(clip(x, range), scale);
    level = to_even ? round_to_even(level) : round_away_from_zero(level);
  } else {
    require(op, !to_even, "attr \"round_mode\" can be HALF_TO_EVEN only in the mode SCALED");
    level = quantize_from_low(mode_attr(op), x, range, levels);
  }
  set_converted_output(op, 0, level);
  set_output(op, 1, axis < 0 ? range.low : flatten(range.low));
  set_output(op, 2, axis < 0 ? range.high : flatten(range.high));
}

const LoweringRule quantize_rules[] = {
    {"Dequantize", lower_dequantize, QUANTIZED},
    {"QuantizeV2", lower_quantize, QUANTIZED},
    {0},
};
