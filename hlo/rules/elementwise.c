// Rules for operations that work on each element alone, conversions among them.
#include "hlo/rules/rule.h"

const Shape *rule_same(Rule *rule) { return operand(rule, 0); }

const Shape *rule_component(Rule *rule) {
  return retyped(rule, operand(rule, 0), type_component(operand(rule, 0)->type));
}

const Shape *rule_is_finite(Rule *rule) { return retyped(rule, operand(rule, 0), TYPE_PRED); }

// `shape`, dynamic also where `other` is, and with the bounds that only `other` has.
static const Shape *merged(Rule *rule, const Shape *shape, const Shape *other) {
  if (!shape->dynamic && !other->dynamic) return shape;
  Dims dims = dims_of(rule, shape);
  for (size_t axis = 0; axis < dims.count; axis++) {
    if (is_unbounded(shape_dim(other, axis))) continue;
    if (is_unbounded(dims.sizes[axis])) dims.dynamic[axis] = false;
    dims.sizes[axis] = shape_dim(other, axis);
    dims.dynamic[axis] |= shape_dim_is_dynamic(other, axis);
  }
  return dims_finish_like(rule, dims, shape);
}

// What two operands have in common. HLO has no implicit broadcasts.
static const Shape *joined(Rule *rule, size_t first, size_t second) {
  const Shape *a = operand(rule, first), *b = operand(rule, second);
  if (a == b) return a;
  if (!require_alike_types(rule, first, second) || !require_same_dims(rule, first, second))
    return NULL;
  return merged(rule, retyped(rule, a, wider_type(a->type, b->type)), b);
}

const Shape *rule_binary(Rule *rule) {
  HloOpcode opcode = rule->instruction->opcode;
  bool shifts = opcode == HLO_SHIFT_LEFT || opcode == HLO_SHIFT_RIGHT_ARITHMETIC ||
                opcode == HLO_SHIFT_RIGHT_LOGICAL;
  if (!EXPECT(rule, !shifts || type_is(operand(rule, 0)->type, KIND_INTEGER),
              "only integers can be shifted, not %s", shown(rule, operand(rule, 0))))
    return NULL;
  return joined(rule, 0, 1);
}

const Shape *rule_compare(Rule *rule) {
  const Shape *shape = joined(rule, 0, 1);
  if (!shape) return NULL;
  int64_t type = hlo_comparison_type(rule->instruction);
  bool suits = type == comparison_type_for(shape->type) ||
               (type == COMPARE_TOTAL_ORDER && type_is(shape->type, KIND_FLOAT));
  if (!REQUIRE(rule, suits, "type=%s does not suit operands of %s",
               hlo_attributes[ATTR_COMPARISON_TYPE].names->items[type], shown(rule, shape)))
    return NULL;
  return retyped(rule, shape, TYPE_PRED);
}

const Shape *rule_complex(Rule *rule) {
  const Shape *real = operand(rule, 0), *imaginary = operand(rule, 1);
  ElementType type = type_complex_of(real->type);
  if (!REQUIRE(rule, type != TYPE_INVALID && real->type == imaginary->type,
               "the parts should both be f32 or both f64, not %s and %s", shown(rule, real),
               shown(rule, imaginary)))
    return NULL;
  const Shape *shape = joined(rule, 0, 1);
  return shape ? retyped(rule, shape, type) : NULL;
}

const Shape *rule_clamp(Rule *rule) {
  for (size_t bound = 0; bound <= 2; bound += 2) {
    if (!require_alike_types(rule, bound, 1)) return NULL;
    if (!shape_is_scalar(operand(rule, bound)) && !require_same_dims(rule, bound, 1)) return NULL;
  }
  return operand(rule, 1);
}

const Shape *rule_select(Rule *rule) {
  const Shape *predicate = operand(rule, 0), *values = joined(rule, 1, 2);
  if (!values || shape_is_scalar(predicate)) return values;
  if (!require_same_dims(rule, 0, 1) || !require_same_dims(rule, 0, 2)) return NULL;
  if (!predicate->layout && !values->layout) return merged(rule, values, predicate);
  return merged(rule, retyped(rule, predicate, values->type), values);
}

const Shape *rule_convert(Rule *rule) {
  return require_declared_array(rule) ? retyped(rule, operand(rule, 0), declared(rule)->type)
                                      : NULL;
}

// A narrower type gains a last dimension for the pieces of each element; a wider one uses it up.
const Shape *rule_bitcast_convert(Rule *rule) {
  if (!require_declared_array(rule)) return NULL;
  const Shape *input = operand(rule, 0);
  ElementType from = input->type, to = declared(rule)->type;
  if (!REQUIRE(rule, type_is(from, KIND_COMPLEX) == type_is(to, KIND_COMPLEX),
               "only one of %s and %s is complex", type_name(from), type_name(to)))
    return NULL;
  if (type_bits(from) == type_bits(to)) return retyped(rule, input, to);
  Dims dims = dims_of(rule, input);
  if (type_bits(from) > type_bits(to)) {
    dims_add(&dims, type_bits(from) / type_bits(to), false);
    return dims_finish(rule, dims, to);
  }
  int pieces = type_bits(to) / type_bits(from);
  if (!REQUIRE(rule, dims.count > 0 && dims.sizes[dims.count - 1] == pieces,
               "to become %s, %s needs a last dimension of %d", type_name(to), shown(rule, input),
               pieces))
    return NULL;
  dims.count--;
  return dims_finish(rule, dims, to);
}

const Shape *rule_stochastic_convert(Rule *rule) {
  const Shape *input = operand(rule, 0);
  ElementType random = type_integer(type_bits(input->type), false);
  if (!REQUIRE(rule, random != TYPE_INVALID, "no integer is as wide as %s", type_name(input->type)))
    return NULL;
  const Shape *expected = retyped(rule, input, random);
  return require_operand_shape(rule, 1, expected, 0) ? rule_convert(rule) : NULL;
}

const Shape *rule_reduce_precision(Rule *rule) {
  int64_t exponent = attribute_int(rule, ATTR_EXPONENT_BITS);
  int64_t mantissa = attribute_int(rule, ATTR_MANTISSA_BITS);
  bool ok =
      REQUIRE(rule, exponent >= 1, "exponent_bits should be at least 1, not %" PRId64, exponent) &&
      REQUIRE(rule, mantissa >= 0, "mantissa_bits should be at least 0, not %" PRId64, mantissa);
  return ok ? operand(rule, 0) : NULL;
}
