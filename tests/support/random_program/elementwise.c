// Steps that work an element at a time.
#include "tests/support/random_program/generator.h"

// On [low, high], the function's slope and magnitude are at most these.
typedef struct {
  HloOpcode opcode;
  double low, high, slope, magnitude;
} Function;

static const Function functions[] = {
    {HLO_TANH, -4096, 4096, 1, 1},       {HLO_LOGISTIC, -4096, 4096, 0.25, 1},
    {HLO_ERF, -4096, 4096, 1.2, 1},      {HLO_SINE, -64, 64, 1, 1},
    {HLO_COSINE, -64, 64, 1, 1},         {HLO_TAN, -1, 1, 3.5, 1.6},
    {HLO_EXPONENTIAL, -64, 2, 7.4, 7.4}, {HLO_EXPONENTIAL_MINUS_ONE, -64, 2, 7.4, 6.4},
    {HLO_LOG, 0.25, 8, 4, 2.1},          {HLO_LOG_PLUS_ONE, -0.5, 8, 2, 2.2},
    {HLO_SQRT, 0.25, 16, 1, 4},          {HLO_RSQRT, 0.25, 16, 4, 2},
    {HLO_CBRT, 0.25, 8, 1, 2},           {HLO_ASIN, -0.75, 0.75, 1.6, 0.9},
    {HLO_ACOS, -0.75, 0.75, 1.6, 2.5},   {HLO_ATANH, -0.75, 0.75, 2.3, 1},
    {HLO_SINH, -2, 2, 3.8, 3.7},         {HLO_COSH, -2, 2, 3.7, 3.8},
    {HLO_ASINH, -8, 8, 1, 2.8},          {HLO_ACOSH, 1.5, 8, 0.9, 2.8},
};

enum { FUNCTION_ROUNDINGS = 4, ALL_FRACTION_BITS = 1000 };

static Term *operand_like(Generator *g, const Term *x, unsigned needs) {
  return operand_of_shape(g, term_type(x), term_dims(x), needs);
}

static bool is_wide_float(const Term *x) {
  return term_is(x, KIND_FLOAT) && type_bits(term_type(x)) >= 16;
}

static Term *as_computed(Term *x) {
  x->bounds.is_computed = term_is(x, KIND_INEXACT);
  return x;
}

static Term *approximate(Term *x, double magnitude, double error) {
  Bounds ideal = {magnitude, error, ALL_FRACTION_BITS};
  x->bounds = bounds_rounded(term_type(x), ideal, FUNCTION_ROUNDINGS);
  return x;
}

Term *emit_arithmetic(Generator *g, HloOpcode opcode, Term *x, Term *y) {
  Term *result = as_computed(emit(g, opcode, TERMS(x, y)));
  if (opcode == HLO_ADD || opcode == HLO_SUBTRACT)
    result->bounds = bounds_rounded(term_type(x), bounds_of_sum(x->bounds, y->bounds), 1);
  if (opcode == HLO_MULTIPLY)
    result->bounds = bounds_rounded(term_type(x), bounds_of_product(x->bounds, y->bounds), 2);
  return result;
}

// `x` holds no NaN. The limits are scalars, or arrays, or a maximum and a minimum.
Term *emit_clamp(Generator *g, double low, Term *x, double high) {
  int64_t form = draw(g, 0, 2);
  Ints dims = form == 0 ? NO_INTS : term_dims(x);
  Term *least = emit_filled(g, term_type(x), dims, low);
  Term *most = emit_filled(g, term_type(x), dims, high);
  Term *result = form == 2
                     ? emit(g, HLO_MINIMUM, TERMS(emit(g, HLO_MAXIMUM, TERMS(x, least)), most))
                     : emit(g, HLO_CLAMP, TERMS(least, x, most));
  if (term_is(x, KIND_FLOAT)) result->bounds.magnitude = fmax(fabs(low), fabs(high));
  return as_computed(result);
}

Term *step_integer(Generator *g) {
  static const HloOpcode logical[] = {HLO_AND, HLO_OR, HLO_XOR, HLO_NOT};
  static const HloOpcode integer[] = {HLO_ADD,
                                      HLO_SUBTRACT,
                                      HLO_MULTIPLY,
                                      HLO_DIVIDE,
                                      HLO_REMAINDER,
                                      HLO_NEGATE,
                                      HLO_MAXIMUM,
                                      HLO_MINIMUM,
                                      HLO_POPCNT,
                                      HLO_COUNT_LEADING_ZEROS,
                                      HLO_POWER,
                                      HLO_ABS,
                                      HLO_SHIFT_LEFT,
                                      HLO_SIGN,
                                      HLO_SHIFT_RIGHT_LOGICAL,
                                      HLO_SHIFT_RIGHT_ARITHMETIC};
  Term *x = any_operand(g, KIND_PRED | KIND_INTEGER, 0);
  HloOpcode opcode =
      term_is(x, KIND_PRED) || one_in(g, 5) ? DRAW_FROM(g, logical) : DRAW_FROM(g, integer);
  if ((opcode == HLO_ABS || opcode == HLO_SIGN) && !term_is(x, KIND_SIGNED)) return NULL;
  if (hlo_opcodes[opcode].arity == 1) return emit(g, opcode, TERMS(x));
  Term *y = operand_like(g, x, 0);
  return one_in(g, 2) ? emit(g, opcode, TERMS(x, y)) : emit(g, opcode, TERMS(y, x));
}

Term *step_arithmetic(Generator *g) {
  static const HloOpcode opcodes[] = {HLO_ADD,      HLO_ADD,      HLO_SUBTRACT,
                                      HLO_MULTIPLY, HLO_MULTIPLY, HLO_NEGATE,
                                      HLO_MAXIMUM,  HLO_MINIMUM,  HLO_ABS};
  HloOpcode opcode = DRAW_FROM(g, opcodes);
  bool is_ordered = opcode == HLO_MAXIMUM || opcode == HLO_MINIMUM || opcode == HLO_ABS;
  unsigned needs = is_ordered ? 0 : NEED_MODERATE;
  Term *x = any_operand(g, is_ordered ? KIND_FLOAT : KIND_INEXACT, needs);
  if (hlo_opcodes[opcode].arity == 1) return as_computed(emit(g, opcode, TERMS(x)));
  Term *y = operand_like(g, x, needs);
  return one_in(g, 2) ? emit_arithmetic(g, opcode, x, y) : emit_arithmetic(g, opcode, y, x);
}

static Term *binary_function(Generator *g, Term *x) {
  Term *y = operand_like(g, x, NEED_MODERATE);
  Bounds a = x->bounds, b = y->bounds;
  if (one_in(g, 4)) {
    Term *base = emit_clamp(g, 0.5, x, 2), *exponent = emit_clamp(g, -2, y, 2);
    return approximate(emit(g, HLO_POWER, TERMS(base, exponent)), 4, 16 * a.error + 3 * b.error);
  }
  y = one_in(g, 3) ? emit_filled(g, term_type(x), term_dims(x), (double)draw(g, 1, 7))
                   : emit_clamp(g, 0.5, y, 8);
  if (one_in(g, 4))
    return approximate(emit(g, HLO_ATAN2, TERMS(x, y)), 1.6, 2 * (a.error + b.error));
  if (a.error == 0 && b.error == 0 && one_in(g, 3))
    return as_computed(emit(g, HLO_REMAINDER, TERMS(x, y)));
  return approximate(emit(g, HLO_DIVIDE, TERMS(x, y)), 2 * a.magnitude,
                     2 * a.error + 4 * a.magnitude * b.error);
}

Term *step_function(Generator *g) {
  Term *x = any_operand(g, KIND_FLOAT, NEED_MODERATE);
  if (!is_wide_float(x)) return NULL;
  if (one_in(g, 3)) return binary_function(g, x);
  Function function = DRAW_FROM(g, functions);
  if (-x->bounds.magnitude < function.low || x->bounds.magnitude > function.high)
    x = emit_clamp(g, function.low, x, function.high);
  return approximate(emit(g, function.opcode, TERMS(x)), function.magnitude,
                     function.slope * x->bounds.error);
}

// One function, anywhere in or out of its domain.
Term *step_edge_function(Generator *g) {
  static const HloOpcode binary[] = {HLO_ADD,   HLO_SUBTRACT, HLO_MULTIPLY, HLO_DIVIDE,
                                     HLO_POWER, HLO_ATAN2,    HLO_REMAINDER};
  if (!g->options.non_finite || g->frame->outer) return NULL;
  Term *x = any_operand(g, KIND_FLOAT, NEED_BITS);
  if (!is_wide_float(x)) return NULL;
  Term *y = one_in(g, 3) ? operand_like(g, x, NEED_BITS) : NULL;
  Term *result = y ? emit(g, DRAW_FROM(g, binary), TERMS(x, y))
                   : emit(g, DRAW_FROM(g, functions).opcode, TERMS(x));
  result->relative_error = result->bounds.error = FUNCTION_ROUNDINGS * type_epsilon(term_type(x));
  vec_push(g->arena, &g->final_results, result);
  return NULL;
}

// Functions with jumps, which only an exact operand can take.
Term *step_stepwise(Generator *g) {
  static const HloOpcode opcodes[] = {
      HLO_FLOOR, HLO_CEIL,      HLO_ROUND_NEAREST_AFZ, HLO_ROUND_NEAREST_EVEN,
      HLO_SIGN,  HLO_IS_FINITE, HLO_REDUCE_PRECISION};
  Term *x = any_operand(g, KIND_FLOAT, NEED_EXACT);
  if (!is_wide_float(x)) return NULL;
  HloOpcode opcode = DRAW_FROM(g, opcodes);
  Term *result = emit_start(g, opcode, TERMS(x));
  if (opcode == HLO_REDUCE_PRECISION) {
    if (!meets(x, NEED_MODERATE)) return NULL;
    hlo_set_int(result->instruction, ATTR_EXPONENT_BITS, one_in(g, 2) ? 5 : 8);
    hlo_set_int(result->instruction, ATTR_MANTISSA_BITS, draw(g, 1, 10));
    result->bounds.magnitude *= 1.5;
  } else {
    result->bounds.magnitude = ceil(x->bounds.magnitude);
    result->bounds.fraction_bits = 0;
  }
  return as_computed(emit_finish(g, result, NULL));
}

Term *step_compare(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, NEED_EXACT), *y = operand_like(g, x, NEED_EXACT);
  Term *result = emit_start(g, HLO_COMPARE, TERMS(x, y));
  hlo_set_int(result->instruction, ATTR_DIRECTION,
              draw(g, COMPARE_EQ, term_is(x, KIND_COMPLEX) ? COMPARE_NE : COMPARE_LT));
  if (term_is(x, KIND_FLOAT) && meets(result, NEED_BITS) && one_in(g, 3))
    hlo_set_int(result->instruction, ATTR_COMPARISON_TYPE, COMPARE_TOTAL_ORDER);
  return emit_finish(g, result, NULL);
}

Term *step_select(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, 0), *y = operand_like(g, x, 0);
  if (term_is(x, KIND_INTEGER | KIND_FLOAT) && one_in(g, 4))
    return as_computed(emit(g, HLO_CLAMP, TERMS(y, x, operand_like(g, x, 0))));
  bool compares = !term_is(x, KIND_COMPLEX) && meets(x, NEED_EXACT) && meets(y, NEED_EXACT);
  Term *predicate = compares && one_in(g, 2)
                        ? emit_compare(g, draw(g, COMPARE_EQ, COMPARE_LT), x, y)
                        : operand_of_shape(g, TYPE_PRED, term_dims(x), 0);
  return emit(g, HLO_SELECT, TERMS(predicate, x, y));
}

Term *step_convert(Generator *g) {
  Term *x = any_operand(g, KIND_ARRAY, 0);
  ElementType type = draw_type(g, KIND_ARRAY);
  return type == term_type(x) ? emit(g, HLO_COPY, TERMS(x)) : converted(g, x, type);
}

// To an integer that is as wide or narrower; and sometimes back.
Term *step_bitcast(Generator *g) {
  Term *x = any_operand(g, KIND_INTEGER | KIND_FLOAT, NEED_BITS);
  ElementType type = draw_type(g, KIND_INTEGER);
  if (type_bits(type) < 8 || type_bits(type) > type_bits(term_type(x)) || term_rank(x) > 4)
    return NULL;
  Term *bits = emit_finish(g, emit_start(g, HLO_BITCAST_CONVERT, TERMS(x)), shape_scalar(type));
  if (one_in(g, 2)) return bits;
  Term *back = emit_start(g, HLO_BITCAST_CONVERT, TERMS(bits));
  back->bounds = x->bounds;
  return emit_finish(g, back, shape_scalar(term_type(x)));
}

Term *step_complex(Generator *g) {
  if (g->options.common_types) return NULL;
  Term *x = any_operand(g, one_in(g, 2) ? KIND_COMPLEX : KIND_INEXACT, NEED_MODERATE);
  if (term_is(x, KIND_FLOAT)) {
    if (type_complex_of(term_type(x)) == TYPE_INVALID) return NULL;
    Term *y = operand_like(g, x, NEED_MODERATE), *result = emit(g, HLO_COMPLEX, TERMS(x, y));
    result->bounds = bounds_of_sum(x->bounds, y->bounds);
    return as_computed(result);
  }
  Bounds bounds = x->bounds;
  switch (draw(g, 0, 4)) {
  case 0: return emit(g, HLO_REAL, TERMS(x));
  case 1: return emit(g, HLO_IMAG, TERMS(x));
  case 2: return approximate(emit(g, HLO_ABS, TERMS(x)), bounds.magnitude, bounds.error);
  case 3: // The divisor's modulus is at least 2.
    x = emit(
        g, HLO_DIVIDE,
        TERMS(x, emit_arithmetic(g, HLO_ADD, emit_random_constant(g, term_type(x), term_dims(x), 0),
                                 emit_filled(g, term_type(x), term_dims(x), 5))));
    return approximate(x, bounds.magnitude, bounds.error);
  default:
    if (bounds.magnitude > 5) return NULL;
    return approximate(emit(g, HLO_EXPONENTIAL, TERMS(x)), exp(bounds.magnitude),
                       exp(bounds.magnitude) * bounds.error);
  }
}

// What follows a layer: constants along one axis, and an activation.
Term *step_scale_and_shift(Generator *g) {
  static const HloOpcode opcodes[] = {HLO_SUBTRACT, HLO_MULTIPLY, HLO_ADD};
  Term *x = any_operand(g, KIND_FLOAT, NEED_MODERATE | NEED_AXES);
  if (!is_wide_float(x)) return NULL;
  int64_t axis = one_in(g, 4) ? draw(g, 0, term_rank(x) - 1) : term_rank(x) - 1;
  for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
    if (one_in(g, 4)) continue;
    Term *row =
        emit_random_constant(g, term_type(x), INTS(term_dims(x).items[axis]), NEED_MODERATE);
    x = emit_arithmetic(g, opcodes[i], x, emit_broadcast(g, row, term_dims(x), INTS(axis)));
  }
  if (one_in(g, 2) || 2 * x->bounds.magnitude > type_largest_finite(term_type(x))) return x;
  if (one_in(g, 2)) return emit_clamp(g, 0, x, 6);
  return emit_arithmetic(g, HLO_MAXIMUM, x, emit_filled(g, term_type(x), term_dims(x), 0));
}
