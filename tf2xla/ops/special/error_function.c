// The error function, its complement and their inverses.
#include "tf2xla/ops/special/error_function.h"

static Value error_function(Value x) { return unary(HLO_ERF, x); }

Value complementary_error(Value x) {
  Value t = divide(scalar_like(x, 2), plus(absolute(x), 2));
  Value tail = multiply(multiply(t, series_at(&erfc_series, t)), exponential(negate(square(x))));
  return choose(is_below(x, 0), subtract(scalar_like(x, 2), tail), tail);
}

// `room` is 1 - x^2, which callers can compute without cancellation.
static Value inverse_error_given(Value x, Value room) {
  Value w = negate(logarithm(room));
  Value tail = multiply(series_at(&erfinv_tail_series, logarithm(w)), square_root(w));
  Value ratio =
      choose(is_below(w, erfinv_centre_series.high), series_at(&erfinv_centre_series, w), tail);
  return multiply(x, replace_where(is_exactly(room, 0), INFINITY, ratio));
}

static Value inverse_error(Value x) {
  return inverse_error_given(x, multiply(one_minus(x), plus(x, 1)));
}

Value normal_quantile(Value p) {
  Value room = times(multiply(p, one_minus(p)), 4);
  return inverse_error_given(times(plus(p, -0.5), 2 * M_SQRT2), room);
}

const LoweringRule error_function_rules[] = {
    {"Erf", lower_wide_unary, FLOATING, .unary = error_function},
    {"Erfc", lower_wide_unary, FLOATING, .unary = complementary_error},
    {"Erfinv", lower_wide_unary, FLOATING, .unary = inverse_error},
    {"Ndtri", lower_wide_unary, FLOATING, .unary = normal_quantile},
    {0},
};
