// Rounding to the levels of a quantised type while staying in floating point, and its gradients.
#include "tf2xla/ops/quantize/range.h"

// Where a FakeQuant op has its range.
enum { IN_ATTRS, IN_SCALARS, IN_VECTORS };

// Evenly spaced levels, moved so that one of them is zero.
typedef struct {
  Range range;
  Value step, per_step;
  Value is_unset; // Both bounds were zero, as they are before training has seen any data.
} Grid;

static Range fake_quant_range(Lowering *op, Value x) {
  if (op->rule->variant != IN_ATTRS)
    return range_input(op, op->input_count - 2, x,
                       op->rule->variant == IN_VECTORS ? axis_of(x, -1) : -1);
  double low = float_attr(op, "min"), high = float_attr(op, "max");
  require(op, low < high, "attr \"min\" is not below \"max\"");
  return (Range){scalar_like(x, low), scalar_like(x, high)};
}

static Grid fake_quant_grid(Lowering *op, Value x) {
  Levels levels =
      levels_of(int_attr_in(op, "num_bits", 2, 16), false, bool_attr(op, "narrow_range"));
  Range given = fake_quant_range(op, x);
  Range ends = {scalar_like(x, levels.least), scalar_like(x, levels.most)};
  Value steps = scalar_like(x, levels.most - levels.least), width = subtract(given.high, given.low);
  Value step = folded_if_constant(exact_divide(width, steps));
  Value zero = round_away_from_zero(clip(subtract(ends.low, exact_divide(given.low, step)), ends));
  return (Grid){{folded_if_constant(multiply(subtract(ends.low, zero), step)),
                 folded_if_constant(multiply(subtract(ends.high, zero), step))},
                step,
                folded_if_constant(exact_divide(steps, width)),
                folded_if_constant(bit_and(is_exactly(given.low, 0), is_exactly(given.high, 0)))};
}

// Whether any of these flags may be set when the module runs.
static bool may_hold(Value flags) {
  const Literal *known = fold(flags, NULL);
  for (size_t i = 0; known && i < known->count; i++)
    if (literal_int(known, i)) return true;
  return !known;
}

static void lower_fake_quant(Lowering *op) {
  Value x = input(op, 0);
  Grid grid = fake_quant_grid(op, x);
  Value offset = subtract(clip(x, grid.range), grid.range.low);
  // The two round differently, and TensorFlow's kernels differ in just this way.
  Value level = op->rule->variant == IN_SCALARS ? exact_divide(offset, grid.step)
                                                : multiply(offset, grid.per_step);
  Value zero = folded_if_constant(round_half_up(multiply(negate(grid.range.low), grid.per_step)));
  Value y = multiply(round_half_up(subtract(level, zero)), grid.step);
  set_output(op, 0, may_hold(grid.is_unset) ? replace_where(grid.is_unset, 0, y) : y);
}

static Value is_within(Value x, Range range) {
  return bit_and(greater_equal(x, range.low), less_equal(x, range.high));
}

static void lower_fake_quant_gradient(Lowering *op) {
  require_inputs_alike(op, 0, 1);
  Value dy = input(op, 0), x = input(op, 1);
  Grid grid = fake_quant_grid(op, x);
  set_output(op, 0, zero_unless(bit_or(is_within(x, grid.range), grid.is_unset), dy));
  if (op->rule->variant == IN_ATTRS) return;
  Ints axes = axes_range(op->builder, 0, rank_of(x) - (op->rule->variant == IN_VECTORS));
  Value beyond[] = {less(x, grid.range.low), greater(x, grid.range.high)};
  for (size_t i = 0; i < 2; i++) {
    Value sum = reduce(HLO_ADD, zero_unless(beyond[i], dy), axes);
    set_output(op, i + 1, replace_where(grid.is_unset, 0, sum));
  }
}

// The first version has the range in attrs.
static Range round_trip_range(Lowering *op, Value x) {
  int64_t axis = channel_axis(op, "axis", x);
  if (!bool_attr(op, "range_given")) {
    Ints axes = axes_except(op->builder, rank_of(x), axis < 0 ? NO_INTS : INTS(axis));
    return (Range){reduce_keeping(HLO_MINIMUM, x, axes), reduce_keeping(HLO_MAXIMUM, x, axes)};
  }
  if (op->input_count == 1)
    return (Range){scalar_like(x, float_attr(op, "input_min")),
                   scalar_like(x, float_attr(op, "input_max"))};
  Range given = range_input(op, 1, x, axis);
  return (Range){widen(given.low), widen(given.high)};
}

// The third version has the number of bits as an input.
static Levels round_trip_levels(Lowering *op) {
  bool is_signed = bool_attr(op, "signed_input");
  int64_t bits = op->input_count > 3 ? int_input(op, 3) : int_attr(op, "num_bits");
  require(op, bits > 0 && bits < 63 - is_signed, "\"num_bits\" cannot be %lld", (long long)bits);
  return levels_of(bits, is_signed,
                   is_signed && has_attr(op, "narrow_range") && bool_attr(op, "narrow_range"));
}

// One bound sets the scale, and the other moves out to the last level.
static void lower_round_trip(Lowering *op) {
  Value x = widen(input(op, 0));
  Levels levels = round_trip_levels(op);
  Range range = round_trip_range(op, x);
  Value from_low = fitting_scale(range.low, levels.least);
  Value from_high = fitting_scale(range.high, levels.most), low_decides = less(from_low, from_high);
  Value step =
      folded_if_constant(choose(low_decides, exact_divide(range.low, scalar_like(x, levels.least)),
                                exact_divide(range.high, scalar_like(x, levels.most))));
  if (bool_attr(op, "range_given"))
    x = clip(
        x, (Range){folded_if_constant(choose(low_decides, range.low, times(step, levels.least))),
                   folded_if_constant(choose(low_decides, times(step, levels.most), range.high))});
  Value level = multiply(x, folded_if_constant(minimum(from_low, from_high)));
  bool rounds_up =
      has_attr(op, "round_mode") && choice_attr(op, "round_mode", "HALF_TO_EVEN|HALF_UP");
  level = rounds_up ? round_half_up(level) : round_to_even(level);
  set_converted_output(op, 0, multiply(level, step));
}

static void lower_round_trip_gradient(Lowering *op) {
  require_inputs_alike(op, 0, 1);
  Value x = input(op, 1);
  Range range = range_input(op, 2, x, channel_axis(op, "axis", x));
  set_output(op, 0, zero_unless(is_within(x, range), input(op, 0)));
  for (size_t i = 1; i < 3; i++) set_output(op, i, full_like(input(op, i + 1), 0));
}

const LoweringRule fake_quantize_rules[] = {
    {"FakeQuantWithMinMaxArgs", lower_fake_quant, .variant = IN_ATTRS},
    {"FakeQuantWithMinMaxArgsGradient", lower_fake_quant_gradient, .variant = IN_ATTRS},
    {"FakeQuantWithMinMaxVars", lower_fake_quant, .variant = IN_SCALARS},
    {"FakeQuantWithMinMaxVarsGradient", lower_fake_quant_gradient, .variant = IN_SCALARS},
    {"FakeQuantWithMinMaxVarsPerChannel", lower_fake_quant, .variant = IN_VECTORS},
    {"FakeQuantWithMinMaxVarsPerChannelGradient", lower_fake_quant_gradient, .variant = IN_VECTORS},
    {"QuantizeAndDequantize", lower_round_trip, FLOATING},
    {"QuantizeAndDequantizeV2", lower_round_trip, FLOATING},
    {"QuantizeAndDequantizeV3", lower_round_trip, FLOATING},
    {"QuantizeAndDequantizeV4", lower_round_trip, FLOATING},
    {"QuantizeAndDequantizeV4Grad", lower_round_trip_gradient, FLOATING},
    {0},
};
