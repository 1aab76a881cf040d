// Colour spaces and adjustments. A pixel is the last axis, and a hue runs from 0 to 1.
#include "tf2xla/rule/rule.h"

// Each channel keeps a last axis of size 1.
typedef struct {
  Value first, second, third;
} Channels;

static Channels channels_input(Lowering *op, int64_t least_rank) {
  Value x = input_of_least_rank(op, 0, least_rank);
  require(op, dim(x, -1) == 3, "%s is %s, but should have 3 channels", input_name(op, 0),
          shape_text(x));
  x = widen(x);
  return (Channels){slice_axis(x, -1, 0, 1), slice_axis(x, -1, 1, 2), slice_axis(x, -1, 2, 3)};
}

static Value unit_clamp(Value x) { return clamp(scalar_like(x, 0), x, scalar_like(x, 1)); }

typedef struct {
  Value hue, saturation, value;
  Value range; // From the least channel to the greatest, which is the value.
} Hsv;

static Hsv hsv_of(Channels rgb) {
  Value red = rgb.first, green = rgb.second, blue = rgb.third, zero = scalar_like(red, 0);
  Value value = maximum(maximum(red, green), blue);
  Value range = subtract(value, minimum(minimum(red, green), blue));
  Value is_red = equal(red, value), is_green = equal(green, value);
  // The greatest channel gives a third of the circle, and the other two the way round from it.
  Value third =
      choose(is_red, zero, choose(is_green, scalar_like(red, 1.0 / 3), scalar_like(red, 2.0 / 3)));
  Value lead = choose(is_red, subtract(green, blue),
                      choose(is_green, subtract(blue, red), subtract(red, green)));
  Value hue = add(third, divide(lead, multiply(range, scalar_like(red, 6))));
  hue = choose(greater(range, zero), hue, zero);
  hue = choose(less(hue, zero), add(hue, scalar_like(red, 1)), hue);
  return (Hsv){hue, choose(greater(value, zero), divide(range, value), zero), value, range};
}

// The fully saturated, brightest pixel of a hue. Each channel is a ramp, up or down, in the
// distance from one of the circle's sixths.
static Value pure_colour(Value hue) {
  static const double centres[] = {3, 2, 4}, slopes[] = {1, -1, -1}, starts[] = {-1, 2, 2};
  Builder *builder = builder_of(hue);
  ElementType type = type_of(hue);
  Value sixths = multiply(hue, scalar_like(hue, 6));
  Value distance = absolute(subtract(sixths, constant_doubles(builder, type, INTS(3), centres)));
  Value ramp = multiply(distance, constant_doubles(builder, type, INTS(3), slopes));
  return unit_clamp(add(ramp, constant_doubles(builder, type, INTS(3), starts)));
}

static Value rgb_of(Value hue, Value saturation, Value value) {
  Value grey = subtract(scalar_like(hue, 1), saturation);
  return multiply(add(grey, multiply(saturation, pure_colour(hue))), value);
}

static void lower_rgb_to_hsv(Lowering *op) {
  Hsv hsv = hsv_of(channels_input(op, 1));
  set_converted_output(op, 0, concatenate(VALUES(hsv.hue, hsv.saturation, hsv.value), -1));
}

static void lower_hsv_to_rgb(Lowering *op) {
  Channels hsv = channels_input(op, 1);
  set_converted_output(op, 0, rgb_of(hsv.first, hsv.second, hsv.third));
}

// The least and greatest channels keep their values, even negative ones, which have no saturation.
static void lower_adjust_hue(Lowering *op) {
  Hsv hsv = hsv_of(channels_input(op, 3));
  Value turned = add(hsv.hue, number_input(op, 1));
  Value colour = pure_colour(subtract(turned, round_down(turned)));
  set_converted_output(op, 0, add(subtract(hsv.value, hsv.range), multiply(hsv.range, colour)));
}

static void lower_adjust_saturation(Lowering *op) {
  Hsv hsv = hsv_of(channels_input(op, 3));
  set_converted_output(
      op, 0, rgb_of(hsv.hue, unit_clamp(multiply(hsv.saturation, number_input(op, 1))), hsv.value));
}

// The first version also takes bounds for the result.
static void lower_adjust_contrast(Lowering *op) {
  Value x = convert(input_of_least_rank(op, 0, 3), TYPE_F32);
  Value sums = reduce_keeping(HLO_ADD, x, INTS(rank_of(x) - 3, rank_of(x) - 2));
  Value mean = divide(sums, scalar_like(x, (double)dim(x, -3) * (double)dim(x, -2)));
  Value y = add(multiply(subtract(x, mean), number_input(op, 1)), mean);
  if (op->input_count == 4) y = maximum(minimum(y, number_input(op, 3)), number_input(op, 2));
  set_converted_output(op, 0, y);
}

const LoweringRule colour_rules[] = {
    {"AdjustContrast", lower_adjust_contrast, REAL},
    {"AdjustContrastv2", lower_adjust_contrast, FLOATING},
    {"AdjustHue", lower_adjust_hue, FLOATING},
    {"AdjustSaturation", lower_adjust_saturation, FLOATING},
    {"HSVToRGB", lower_hsv_to_rgb, FLOATING},
    {"RGBToHSV", lower_rgb_to_hsv, FLOATING},
    {0},
};
