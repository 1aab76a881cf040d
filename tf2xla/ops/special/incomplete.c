// The regularised incomplete gamma and beta functions, by series and continued fractions.
#include "tf2xla/ops/special/gamma.h"

// Convergence takes some multiple of the root of the parameters. Past this the result is NaN.
enum { MOST_STEPS = 100000, MOST_VARIABLES = 6 };
#define CONVERGED 1e-15
#define TINY 1e-300

// Updates `variables` for step `n`, counted from 1, and says where they are still changing.
typedef Value (*Step)(const Value *given, Value n, Value *variables);

// Steps each element for which `is_wanted` holds until it has converged.
static void iterate(Step step, const Value *given, Value is_wanted, Value *variables,
                    size_t count) {
  Builder *builder = builder_of(is_wanted);
  Value state[MOST_VARIABLES + 2];
  for (size_t i = 0; i < count; i++) state[i] = broadcast_to(variables[i], dims_of(is_wanted));
  state[count] = is_wanted;
  state[count + 1] = scalar(builder, TYPE_F64, 1);
  Loop *loop = loop_open(builder, (Values){state, count + 2});
  loop_while(loop, bit_and(any_of(loop_state(loop, count)),
                           is_below(loop_state(loop, count + 1), MOST_STEPS)));
  Value is_active = loop_state(loop, count), n = loop_state(loop, count + 1);
  for (size_t i = 0; i < count; i++) variables[i] = loop_state(loop, i);
  state[count] = bit_and(is_active, step(given, n, variables));
  state[count + 1] = plus(n, 1);
  for (size_t i = 0; i < count; i++)
    state[i] = choose(is_active, variables[i], loop_state(loop, i));
  Values last = loop_close(loop, (Values){state, count + 2});
  for (size_t i = 0; i < count; i++)
    variables[i] = replace_where(last.items[count], NAN, last.items[i]);
}

// Names for the variables of a series, and of Lentz's method for a continued fraction. A slope is
// a logarithm's derivative with respect to the parameter a.
enum { SUM, TERM, TERM_SLOPE, SUM_DERIVATIVE, SERIES_VARIABLES };
enum { PRODUCT, UPPER, LOWER, PRODUCT_SLOPE, UPPER_SLOPE, LOWER_SLOPE };

// 1 + x / (a + 1) + x^2 / ((a + 1)(a + 2)) + ...
static Value gamma_series_step(const Value *given, Value n, Value *v) {
  Value inverse = reciprocal(add(given[0], n));
  v[TERM] = multiply(v[TERM], multiply(given[1], inverse));
  v[TERM_SLOPE] = subtract(v[TERM_SLOPE], inverse);
  v[SUM] = add(v[SUM], v[TERM]);
  v[SUM_DERIVATIVE] = add(v[SUM_DERIVATIVE], multiply(v[TERM], v[TERM_SLOPE]));
  return greater(v[TERM], times(v[SUM], CONVERGED));
}

static Value away_from_zero(Value x) { return replace_where(is_below(absolute(x), TINY), TINY, x); }

// Takes in one more level of b0 + a1 / (b1 + a2 / (b2 + ...)), and says where that mattered.
static Value lentz_step(Value numerator, Value denominator, Value *v) {
  v[UPPER] = away_from_zero(add(denominator, divide(numerator, v[UPPER])));
  v[LOWER] = away_from_zero(add(denominator, divide(numerator, v[LOWER])));
  Value change = divide(v[UPPER], v[LOWER]);
  v[PRODUCT] = multiply(v[PRODUCT], change);
  return is_above(absolute(plus(change, -1)), CONVERGED);
}

// Legendre's fraction, whose nth level is n (a - n) over x - a + 2n + 1.
static Value gamma_fraction_step(const Value *given, Value n, Value *v) {
  Value a = given[0], numerator = multiply(n, subtract(a, n));
  Value before[] = {v[UPPER], v[LOWER]};
  Value moves = lentz_step(numerator, add(subtract(given[1], a), plus(add(n, n), 1)), v);
  for (int side = 0; side < 2; side++) {
    Value pull = divide(subtract(n, multiply(numerator, v[UPPER_SLOPE + side])), before[side]);
    v[UPPER_SLOPE + side] = divide(plus(pull, -1), v[UPPER + side]);
  }
  Value change = subtract(v[UPPER_SLOPE], v[LOWER_SLOPE]);
  v[PRODUCT_SLOPE] = add(v[PRODUCT_SLOPE], change);
  return bit_or(moves, is_above(absolute(change), CONVERGED));
}

// The smaller tail of a gamma distribution, roughly, over x^a e^-x / gamma(a); and the derivative
// of the lower tail with respect to a, over the same.
typedef struct {
  Value is_upper, tail, derivative;
} GammaTail;

static GammaTail gamma_tail(Value a, Value x) {
  Value zero = scalar_like(a, 0), one = scalar_like(a, 1), given[] = {a, x};
  Value is_sound = bit_and(bit_and(is_above(a, 0), is_above(x, 0)), is_finite(add(a, x)));
  Value is_upper = bit_and(greater(x, one), greater(x, a));
  Value series[SERIES_VARIABLES] = {one, one, zero, zero};
  iterate(gamma_series_step, given, bit_and(is_sound, bit_not(is_upper)), series, COUNT_OF(series));
  Value first = plus(subtract(x, a), 1), first_slope = negate(reciprocal(first));
  Value fraction[] = {first, first, scalar_like(a, INFINITY), first_slope, first_slope, zero};
  iterate(gamma_fraction_step, given, bit_and(is_sound, is_upper), fraction, COUNT_OF(fraction));

  Value slope = subtract(logarithm(x), digamma(choose(is_upper, a, plus(a, 1))));
  Value lower_derivative = divide(add(multiply(series[SUM], slope), series[SUM_DERIVATIVE]), a);
  Value upper_derivative = divide(subtract(fraction[PRODUCT_SLOPE], slope), fraction[PRODUCT]);
  return (GammaTail){is_upper,
                     choose(is_upper, reciprocal(fraction[PRODUCT]), divide(series[SUM], a)),
                     choose(is_upper, upper_derivative, lower_derivative)};
}

static Value gamma_factor(Value a, Value x) {
  Value factor = exponential(subtract(subtract(multiply(a, logarithm(x)), x), log_gamma(a)));
  return replace_where(bit_or(is_infinite(a), is_infinite(x)), 0, factor);
}

enum { LOWER_TAIL, UPPER_TAIL, TAIL_GRADIENT, SAMPLE_GRADIENT };

static Value incomplete_gamma(int64_t variant, Value a, Value x) {
  GammaTail found = gamma_tail(a, x);
  found.derivative = replace_where(is_infinite(add(a, x)), 0, found.derivative);
  if (variant == SAMPLE_GRADIENT) return negate(multiply(found.derivative, x));
  if (variant == TAIL_GRADIENT) return multiply(found.derivative, gamma_factor(a, x));
  Value tail = multiply(found.tail, gamma_factor(a, x));
  return choose(variant == UPPER_TAIL ? found.is_upper : bit_not(found.is_upper), tail,
                one_minus(tail));
}

static void lower_incomplete_gamma(Lowering *op) {
  Value a = precise_input(op, 0), x = precise_input(op, 1);
  Value y = incomplete_gamma(op->rule->variant, a, x);
  y = replace_where(bit_not(bit_and(greater_equal(x, scalar_like(x, 0)), is_above(a, 0))), NAN, y);
  if (op->rule->variant != UPPER_TAIL) y = replace_where(is_exactly(x, 0), 0, y);
  set_converted_output(op, 0, y);
}

// Two levels of 1 + d1 / (1 + d2 / (1 + ...)): d(2n - 1), then d(2n).
static Value beta_fraction_step(const Value *given, Value n, Value *v) {
  Value a = given[0], b = given[1], x = given[2], one = scalar_like(a, 1);
  Value m = plus(n, -1), a_m = add(a, m), a_2m = add(a_m, m), a_2m_1 = plus(a_2m, 1);
  Value odd = divide(multiply(multiply(a_m, add(a_m, b)), x), multiply(a_2m, a_2m_1));
  Value even = divide(multiply(multiply(n, subtract(b, n)), x), multiply(a_2m_1, plus(a_2m, 2)));
  Value moves = lentz_step(negate(odd), one, v);
  return bit_or(moves, lentz_step(even, one, v));
}

// The fraction converges fast below the mean, so above it the other tail is computed.
static Value incomplete_beta(Value a, Value b, Value x, Value is_inside) {
  Value flips = greater(multiply(x, plus(add(a, b), 2)), plus(a, 1)), one = scalar_like(a, 1);
  Value given[] = {choose(flips, b, a), choose(flips, a, b), choose(flips, one_minus(x), x)};
  Value fraction[] = {one, one, scalar_like(a, INFINITY)};
  iterate(beta_fraction_step, given, is_inside, fraction, COUNT_OF(fraction));
  Value log_beta = subtract(add(log_gamma(a), log_gamma(b)), log_gamma(add(a, b)));
  Value log_powers = add(multiply(a, logarithm(x)), multiply(b, log_plus_one(negate(x))));
  Value tail =
      divide(exponential(subtract(log_powers, log_beta)), multiply(given[0], fraction[PRODUCT]));
  return choose(flips, one_minus(tail), tail);
}

static void lower_incomplete_beta(Lowering *op) {
  Value a = precise_input(op, 0), b = precise_input(op, 1), x = precise_input(op, 2);
  Value is_sound = bit_and(is_above(a, 0), is_above(b, 0));
  Value is_inside = bit_and(is_sound, bit_and(is_above(x, 0), is_below(x, 1)));
  Value is_end = bit_and(is_sound, bit_or(is_exactly(x, 0), is_exactly(x, 1)));
  Value y = choose(is_inside, incomplete_beta(a, b, x, is_inside),
                   replace_where(bit_not(is_end), NAN, x));
  set_converted_output(op, 0, y);
}

const LoweringRule incomplete_rules[] = {
    {"Betainc", lower_incomplete_beta, FLOATING},
    {"Igamma", lower_incomplete_gamma, FLOATING, .variant = LOWER_TAIL},
    {"IgammaGradA", lower_incomplete_gamma, FLOATING, .variant = TAIL_GRADIENT},
    {"Igammac", lower_incomplete_gamma, FLOATING, .variant = UPPER_TAIL},
    {"RandomGammaGrad", lower_incomplete_gamma, FLOATING, .variant = SAMPLE_GRADIENT},
    {0},
};
