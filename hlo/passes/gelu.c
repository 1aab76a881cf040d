// GELU is x / 2 * erfc(-x / sqrt(2)), and HLO has no erfc, so it arrives as a series. 1 - erf takes
// half the work. It loses the relative accuracy of the tail, which only an activation can spare, so
// the series is replaced only where it is multiplied by its own argument.
#include <math.h>

#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

enum {
  MOST_STEPS = 400, // Instructions visited to compute the series at one point.
  POINTS_A_UNIT = 8,
  LAST_POINT = 5 * POINTS_A_UNIT,
};

static bool multiplies_a_select(const HloInstruction *old) {
  return old->opcode == HLO_MULTIPLY && old->shape->type == TYPE_F32 &&
         (old->operands[0]->opcode == HLO_SELECT || old->operands[1]->opcode == HLO_SELECT);
}

static Value without_scales(Value x) {
  for (int steps = 0; steps < 3; steps++) {
    bool is_scaled = is_plain(x, HLO_MULTIPLY) && splat_literal(operand_of(x, 1));
    if (is_scaled || is_plain(x, HLO_NEGATE)) x = operand_of(x, 0);
  }
  return x;
}

typedef struct {
  Value variable;
  double at;
  int steps_left;
} Point;

// The value of a polynomial in `variable`; NaN if it is something else.
static double polynomial_at(Value x, Point *point) {
  if (x == point->variable) return point->at;
  const Literal *number = splat_literal(x);
  if (number) return literal_double(number, 0);
  bool is_sum = is_plain(x, HLO_ADD);
  if ((!is_sum && !is_plain(x, HLO_MULTIPLY)) || point->steps_left-- <= 0) return NAN;
  double a = polynomial_at(operand_of(x, 0), point), b = polynomial_at(operand_of(x, 1), point);
  return is_sum ? a + b : a * b;
}

// Whether `t` is 2 / (|z| + 2).
static bool is_series_variable(Value t, Value z) {
  if (!is_plain(t, HLO_DIVIDE) || !is_all(operand_of(t, 0), 2)) return false;
  Value sum = operand_of(t, 1);
  return is_plain(sum, HLO_ADD) && is_all(operand_of(sum, 1), 2) &&
         is_plain(operand_of(sum, 0), HLO_ABS) && operand_of(operand_of(sum, 0), 0) == z;
}

static bool is_gaussian(Value x, Value z) {
  if (!is_plain(x, HLO_EXPONENTIAL) || !is_plain(operand_of(x, 0), HLO_NEGATE)) return false;
  Value squared = operand_of(operand_of(x, 0), 0);
  return is_plain(squared, HLO_MULTIPLY) && operand_of(squared, 0) == z &&
         operand_of(squared, 1) == z;
}

// Whether `tail` is t * P(t) * exp(-z^2), with a polynomial that makes that erfc(|z|).
static bool is_tail(Value tail, Value z) {
  if (!is_plain(tail, HLO_MULTIPLY) || !is_gaussian(operand_of(tail, 1), z)) return false;
  Value series = operand_of(tail, 0);
  if (!is_plain(series, HLO_MULTIPLY) || !is_series_variable(operand_of(series, 0), z))
    return false;
  for (int i = 0; i <= LAST_POINT; i++) {
    double at = (double)i / POINTS_A_UNIT;
    Point point = {operand_of(series, 0), 2 / (at + 2), MOST_STEPS};
    if (!(fabs(polynomial_at(series, &point) * exp(-at * at) / erfc(at) - 1) < 1e-6)) return false;
  }
  return true;
}

// The z of z < 0 ? 2 - erfc(|z|) : erfc(|z|), or NULL.
static Value erfc_argument(Value x) {
  if (!is_plain(x, HLO_SELECT)) return NULL;
  Value test = operand_of(x, 0), reflected = operand_of(x, 1), tail = operand_of(x, 2);
  if (!is_plain(test, HLO_COMPARE) || hlo_int(instruction_of(test), ATTR_DIRECTION) != COMPARE_LT ||
      !is_all(operand_of(test, 1), 0) || !is_plain(reflected, HLO_SUBTRACT) ||
      !is_all(operand_of(reflected, 0), 2) || operand_of(reflected, 1) != tail)
    return NULL;
  return is_tail(tail, operand_of(test, 0)) ? operand_of(test, 0) : NULL;
}

static Value shorten_gelu(Rewriter *rewriter, Value product) {
  if (rewriter->strict_math) return NULL;
  for (size_t side = 0; side < 2; side++) {
    Value x = operand_of(product, side), z = erfc_argument(operand_of(product, !side));
    if (z && without_scales(z) == without_scales(x))
      return multiply(x, subtract(full_like(z, 1), unary(HLO_ERF, z)));
  }
  return NULL;
}

const Pass gelu_pass = {"gelu", "GELUs written with erf", multiplies_a_select,
                        .simplify = shorten_gelu, .waits = true};
