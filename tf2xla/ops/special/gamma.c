// The gamma function's logarithm and all its derivatives, and Hurwitz's zeta function.
#include "tf2xla/ops/special/gamma.h"

#include <float.h>

// The Bernoulli numbers B2, B4, ..., from which all the asymptotic series here come.
static const double bernoulli[] = {1.0 / 6,       -1.0 / 30,      1.0 / 42, -1.0 / 30,
                                   5.0 / 66,      -691.0 / 2730,  7.0 / 6,  -3617.0 / 510,
                                   43867.0 / 798, -174611.0 / 330};

// The least arguments for which those series are used.
enum { STIRLING_START = 8, ZETA_START = 12 };

// The sum of B(2k) / (2k) / x^(2k - 2); for Stirling's series, each over 2k - 1 as well.
static Value bernoulli_sum(Value x, bool is_stirling) {
  double terms[COUNT_OF(bernoulli)];
  size_t count = type_of(x) == TYPE_F64 ? COUNT_OF(bernoulli) : 3;
  for (size_t i = 0; i < count; i++)
    terms[i] = bernoulli[i] / (double)(((2 * i) + 2) * (is_stirling ? (2 * i) + 1 : 1));
  return polynomial(square(reciprocal(x)), terms, count);
}

// pi * x, less the nearest multiple of pi.
static Value reduced_angle(Value x) { return times(subtract(x, round_to_even(x)), M_PI); }

// For x from 1/2 up.
static Value upper_log_gamma(Value x) {
  Value log_x = logarithm(x);
  Value near = multiply(multiply(plus(x, -1), plus(x, -2)), series_at(&lgamma_series, log_x));
  Value leading = plus(multiply(plus(x, -0.5), plus(log_x, -1)), (log(2 * M_PI) - 1) / 2);
  return choose(is_below(x, STIRLING_START), near, add(leading, divide(bernoulli_sum(x, true), x)));
}

Value log_gamma(Value x) {
  Value reflects = is_below(x, 0.5), upper = upper_log_gamma(choose(reflects, one_minus(x), x));
  Value log_sine = logarithm(times(absolute(sine(reduced_angle(x))), 1 / M_PI));
  Value y = choose(reflects, negate(add(log_sine, upper)), upper);
  return replace_where(is_infinite(x), INFINITY, y);
}

Value digamma(Value x) {
  Value reflects = less_equal(x, scalar_like(x, 0)), start = choose(reflects, one_minus(x), x);
  Value far = plus(start, STIRLING_START), inverse = reciprocal(far);
  Value skipped = multiply(inverse, plus(multiply(inverse, bernoulli_sum(far, false)), 0.5));
  for (int step = STIRLING_START - 1; step > 0; step--)
    skipped = add(skipped, reciprocal(plus(start, step)));
  Value y = subtract(subtract(logarithm(far), skipped), reciprocal(start));
  Value angle = reduced_angle(x), cotangent = divide(cosine(angle), sine(angle));
  Value reflected = replace_where(is_whole(x), NAN, subtract(y, times(cotangent, M_PI)));
  return choose(reflects, reflected, y);
}

Value precise_input(Lowering *op, size_t index) {
  Ints dims = NO_INTS;
  for (size_t i = 0; i < op->input_count; i++)
    dims = dims_broadcast(op->builder, dims, dims_of(input(op, i)));
  return broadcast_to(convert(input(op, index), TYPE_F64), dims);
}

// The sum of (q + k)^-s for all k, by Euler and Maclaurin, for a large q.
static Value zeta_tail(Value s, Value q) {
  Value sum = plus(divide(q, plus(s, -1)), 0.5), factor = divide(s, q);
  double factorial = 2;
  for (size_t i = 0; i < COUNT_OF(bernoulli); i++) {
    double k = 2 * (double)(i + 1);
    sum = add(sum, times(factor, bernoulli[i] / factorial));
    factor = multiply(factor, divide(multiply(plus(s, k - 1), plus(s, k)), square(q)));
    factorial *= (k + 1) * (k + 2);
  }
  Value first = power(q, negate(s));
  return replace_where(is_exactly(first, 0), 0, multiply(first, sum));
}

// Adds terms one by one until zeta_tail can take over, or they no longer count. `q` is positive.
static Value positive_zeta(Value s, Value q) {
  Builder *builder = builder_of(s);
  Value enough = plus(s, ZETA_START);
  Loop *loop = loop_open(builder, VALUES(full_like(q, 0), q, less(q, enough)));
  loop_while(loop, any_of(loop_state(loop, 2)));
  Value at = loop_state(loop, 1), is_active = loop_state(loop, 2), term = power(at, negate(s));
  Value sum = add(loop_state(loop, 0), replace_where(bit_not(is_active), 0, term));
  at = choose(is_active, plus(at, 1), at);
  Value counts = bit_and(greater(term, times(sum, DBL_EPSILON / 16)), is_above(s, 1));
  Values last = loop_close(loop, VALUES(sum, at, bit_and(less(at, enough), counts)));
  sum = last.items[0], at = last.items[1];
  return choose(less(at, enough), sum, add(sum, zeta_tail(s, at)));
}

static Value hurwitz_zeta(Value s, Value q) {
  // For a negative q and a whole s, the terms below zero mirror a run of terms above it.
  Value is_positive = is_above(q, 0), fraction = subtract(q, round_down(q));
  Value starts =
      stack(VALUES(choose(is_positive, q, fraction), one_minus(fraction), one_minus(q)), 0);
  Value sums = positive_zeta(broadcast_to(s, dims_of(starts)), absolute(starts)), parts[3];
  for (int64_t i = 0; i < 3; i++) parts[i] = squeeze(slice_axis(sums, 0, i, i + 1), 0);
  Value is_even = is_whole(times(s, 0.5)), mirrored = subtract(parts[1], parts[2]);
  Value across = add(parts[0], choose(is_even, mirrored, negate(mirrored)));
  across = choose(is_whole(q), replace_where(is_even, INFINITY, scalar_like(q, NAN)), across);
  Value y = choose(is_positive, parts[0], replace_where(bit_not(is_whole(s)), NAN, across));
  return replace_where(is_exactly(s, 1), INFINITY, replace_where(is_below(s, 1), NAN, y));
}

static void lower_zeta(Lowering *op) {
  Value y = hurwitz_zeta(precise_input(op, 0), precise_input(op, 1));
  set_converted_output(op, 0, y);
}

static void lower_polygamma(Lowering *op) {
  Value n = precise_input(op, 0), x = precise_input(op, 1), s = plus(n, 1);
  Value size = multiply(exponential(log_gamma(s)), hurwitz_zeta(s, x));
  Value y = choose(is_whole(times(n, 0.5)), negate(size), size);
  y = choose(is_exactly(n, 0), digamma(x), y);
  y = replace_where(bit_or(is_below(n, 0), bit_not(is_whole(n))), NAN, y);
  set_converted_output(op, 0, y);
}

const LoweringRule gamma_rules[] = {
    {"Digamma", lower_wide_unary, FLOATING, .unary = digamma},
    {"Lgamma", lower_wide_unary, FLOATING, .unary = log_gamma},
    {"Polygamma", lower_polygamma, FLOATING},
    {"Zeta", lower_zeta, FLOATING},
    {0},
};
