// Bessel functions of orders 0 and 1: one series near zero, and another in 1 / x far from it.
#include "tf2xla/ops/special/series.h"

// Where the far series take over.
enum { FAR = 8, K_FAR = 2 };

// A row's variant is its order, plus SCALED if the exponential factor is left out.
enum { SCALED = 2 };

typedef struct {
  bool is_odd;
  const Series *i_near, *i_far, *k_near, *k_far, *j_near, *y_near, *p_far, *q_far;
} Order;

static const Order orders[] = {
    {false, &i0_near_series, &i0_far_series, &k0_near_series, &k0_far_series, &j0_near_series,
     &y0_near_series, &p0_far_series, &q0_far_series},
    {true, &i1_near_series, &i1_far_series, &k1_near_series, &k1_far_series, &j1_near_series,
     &y1_near_series, &p1_far_series, &q1_far_series},
};

static const Order *order_of(Lowering *op) { return &orders[op->rule->variant % SCALED]; }

static Value far_series(const Series *series, double edge, Value x) {
  return divide(series_at(series, divide(scalar_like(x, edge), x)), square_root(x));
}

// I(x) / e^x, for x that is not negative.
static Value scaled_i(const Order *order, Value x) {
  Value near = series_at(order->i_near, x);
  return choose(is_above(x, FAR), far_series(order->i_far, FAR, x),
                order->is_odd ? multiply(near, x) : near);
}

static void lower_bessel_i(Lowering *op) {
  Value x = widen(input(op, 0)), size = absolute(x), y = scaled_i(order_of(op), size);
  if (op->rule->variant < SCALED) y = multiply(y, exponential(size));
  set_converted_output(op, 0, order_of(op)->is_odd ? with_sign_of(x, y) : y);
}

static void lower_bessel_k(Lowering *op) {
  const Order *order = order_of(op);
  Value x = widen(input(op, 0)), smooth = series_at(order->k_near, square(x));
  Value singular = multiply(logarithm(times(x, 0.5)), multiply(scaled_i(order, x), exponential(x)));
  Value near = order->is_odd ? add(divide(smooth, x), singular) : subtract(smooth, singular);
  Value far = far_series(order->k_far, K_FAR, x);
  if (op->rule->variant < SCALED) far = multiply(far, exponential(negate(x)));
  else near = multiply(near, exponential(x));
  set_converted_output(op, 0,
                       replace_where(less_equal(x, scalar_like(x, 0)), INFINITY,
                                     choose(is_above(x, K_FAR), far, near)));
}

static Value j_near(const Order *order, Value x) {
  Value y = series_at(order->j_near, square(x));
  return order->is_odd ? multiply(y, x) : y;
}

// (P cos a - Q sin a) * sqrt(2 / (pi x)), where a is x - pi / 4 less some quarter turns. The sum
// and difference of sin x and cos x give that angle without rounding it.
static Value wave(const Order *order, Value x, int quarter_turns) {
  Value s = sine(x), c = cosine(x), cos_a = add(s, c), sin_a = subtract(s, c);
  for (int turn = 0; turn < quarter_turns; turn++) {
    Value turned = negate(cos_a);
    cos_a = sin_a;
    sin_a = turned;
  }
  Value u = square(divide(scalar_like(x, FAR), x));
  Value p = series_at(order->p_far, u), q = divide(series_at(order->q_far, u), x);
  return divide(subtract(multiply(p, cos_a), multiply(q, sin_a)), square_root(times(x, M_PI)));
}

static void lower_bessel_j(Lowering *op) {
  const Order *order = order_of(op);
  Value x = widen(input(op, 0)), size = absolute(x);
  Value y = choose(is_above(size, FAR), wave(order, size, order->is_odd), j_near(order, size));
  set_converted_output(op, 0, order->is_odd ? with_sign_of(x, y) : y);
}

static void lower_bessel_y(Lowering *op) {
  const Order *order = order_of(op);
  Value x = widen(input(op, 0)), smooth = series_at(order->y_near, square(x));
  Value singular = times(multiply(logarithm(x), j_near(order, x)), 2 / M_PI);
  Value near = add(order->is_odd ? divide(smooth, x) : smooth, singular);
  Value y = choose(is_above(x, FAR), wave(order, x, order->is_odd + 1), near);
  set_converted_output(op, 0, replace_where(less_equal(x, scalar_like(x, 0)), -INFINITY, y));
}

const LoweringRule bessel_rules[] = {
    {"BesselI0", lower_bessel_i, FLOATING, .variant = 0},
    {"BesselI0e", lower_bessel_i, FLOATING, .variant = SCALED},
    {"BesselI1", lower_bessel_i, FLOATING, .variant = 1},
    {"BesselI1e", lower_bessel_i, FLOATING, .variant = 1 + SCALED},
    {"BesselJ0", lower_bessel_j, FLOATING, .variant = 0},
    {"BesselJ1", lower_bessel_j, FLOATING, .variant = 1},
    {"BesselK0", lower_bessel_k, FLOATING, .variant = 0},
    {"BesselK0e", lower_bessel_k, FLOATING, .variant = SCALED},
    {"BesselK1", lower_bessel_k, FLOATING, .variant = 1},
    {"BesselK1e", lower_bessel_k, FLOATING, .variant = 1 + SCALED},
    {"BesselY0", lower_bessel_y, FLOATING, .variant = 0},
    {"BesselY1", lower_bessel_y, FLOATING, .variant = 1},
    {0},
};
