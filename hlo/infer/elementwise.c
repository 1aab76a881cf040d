// Shape inference for operations that work on each element alone, conversions among them.
#include "hlo/infer/inference.h"

const Shape *infer_same(Inference *inference) { return operand(inference, 0); }

const Shape *infer_component(Inference *inference) {
  return retyped(inference, operand(inference, 0), type_component(operand(inference, 0)->type));
}

const Shape *infer_is_finite(Inference *inference) {
  return retyped(inference, operand(inference, 0), TYPE_PRED);
}

// `shape`, dynamic also where `other` is, and with the bounds that only `other` has.
static const Shape *merged(Inference *inference, const Shape *shape, const Shape *other) {
  if (!shape->dynamic && !other->dynamic) return shape;
  Dims dims = dims_of(inference, shape);
  for (size_t axis = 0; axis < dims.count; axis++) {
    if (is_unbounded(shape_dim(other, axis))) continue;
    if (is_unbounded(dims.sizes[axis])) dims.dynamic[axis] = false;
    dims.sizes[axis] = shape_dim(other, axis);
    dims.dynamic[axis] |= shape_dim_is_dynamic(other, axis);
  }
  return dims_finish_like(inference, dims, shape);
}

// What two operands have in common. HLO has no implicit broadcasts.
static const Shape *joined(Inference *inference, size_t first, size_t second) {
  const Shape *a = operand(inference, first), *b = operand(inference, second);
  if (a == b) return a;
  if (!require_alike_types(inference, first, second) ||
      !require_same_dims(inference, first, second))
    return NULL;
  return merged(inference, retyped(inference, a, wider_type(a->type, b->type)), b);
}

const Shape *infer_binary(Inference *inference) {
  HloOpcode opcode = inference->instruction->opcode;
  bool shifts = opcode == HLO_SHIFT_LEFT || opcode == HLO_SHIFT_RIGHT_ARITHMETIC ||
                opcode == HLO_SHIFT_RIGHT_LOGICAL;
  if (!EXPECT(inference, !shifts || type_is(operand(inference, 0)->type, KIND_INTEGER),
              "only integers can be shifted, not %s", shown(inference, operand(inference, 0))))
    return NULL;
  return joined(inference, 0, 1);
}

const Shape *infer_compare(Inference *inference) {
  const Shape *shape = joined(inference, 0, 1);
  if (!shape) return NULL;
  int64_t type = hlo_comparison_type(inference->instruction);
  bool suits = type == comparison_type_for(shape->type) ||
               (type == COMPARE_TOTAL_ORDER && type_is(shape->type, KIND_FLOAT));
  if (!REQUIRE(inference, suits, "type=%s does not suit operands of %s",
               hlo_attributes[ATTR_COMPARISON_TYPE].names->items[type], shown(inference, shape)))
    return NULL;
  return retyped(inference, shape, TYPE_PRED);
}

const Shape *infer_complex(Inference *inference) {
  const Shape *real = operand(inference, 0), *imaginary = operand(inference, 1);
  ElementType type = type_complex_of(real->type);
  if (!REQUIRE(inference, type != TYPE_INVALID && real->type == imaginary->type,
               "the parts should both be f32 or both f64, not %s and %s", shown(inference, real),
               shown(inference, imaginary)))
    return NULL;
  const Shape *shape = joined(inference, 0, 1);
  return shape ? retyped(inference, shape, type) : NULL;
}

const Shape *infer_clamp(Inference *inference) {
  for (size_t bound = 0; bound <= 2; bound += 2) {
    if (!require_alike_types(inference, bound, 1)) return NULL;
    if (!shape_is_scalar(operand(inference, bound)) && !require_same_dims(inference, bound, 1))
      return NULL;
  }
  return operand(inference, 1);
}

const Shape *infer_select(Inference *inference) {
  const Shape *predicate = operand(inference, 0), *values = joined(inference, 1, 2);
  if (!values || shape_is_scalar(predicate)) return values;
  if (!require_same_dims(inference, 0, 1) || !require_same_dims(inference, 0, 2)) return NULL;
  if (!predicate->layout && !values->layout) return merged(inference, values, predicate);
  return merged(inference, retyped(inference, predicate, values->type), values);
}

const Shape *infer_convert(Inference *inference) {
  return require_declared_array(inference)
             ? retyped(inference, operand(inference, 0), declared(inference)->type)
             : NULL;
}

// A narrower type gains a last dimension for the pieces of each element; a wider one uses it up.
const Shape *infer_bitcast_convert(Inference *inference) {
  if (!require_declared_array(inference)) return NULL;
  const Shape *input = operand(inference, 0);
  ElementType from = input->type, to = declared(inference)->type;
  if (!REQUIRE(inference, type_is(from, KIND_COMPLEX) == type_is(to, KIND_COMPLEX),
               "only one of %s and %s is complex", type_name(from), type_name(to)))
    return NULL;
  if (type_bits(from) == type_bits(to)) return retyped(inference, input, to);
  Dims dims = dims_of(inference, input);
  if (type_bits(from) > type_bits(to)) {
    dims_add(&dims, type_bits(from) / type_bits(to), false);
    return dims_finish(inference, dims, to);
  }
  int pieces = type_bits(to) / type_bits(from);
  if (!REQUIRE(inference, dims.count > 0 && dims.sizes[dims.count - 1] == pieces,
               "to become %s, %s needs a last dimension of %d", type_name(to),
               shown(inference, input), pieces))
    return NULL;
  dims.count--;
  return dims_finish(inference, dims, to);
}

const Shape *infer_stochastic_convert(Inference *inference) {
  const Shape *input = operand(inference, 0);
  ElementType random = type_integer(type_bits(input->type), false);
  if (!REQUIRE(inference, random != TYPE_INVALID, "no integer is as wide as %s",
               type_name(input->type)))
    return NULL;
  const Shape *expected = retyped(inference, input, random);
  return require_operand_shape(inference, 1, expected, 0) ? infer_convert(inference) : NULL;
}

const Shape *infer_reduce_precision(Inference *inference) {
  int64_t exponent = attribute_int(inference, ATTR_EXPONENT_BITS);
  int64_t mantissa = attribute_int(inference, ATTR_MANTISSA_BITS);
  bool ok = REQUIRE(inference, exponent >= 1, "exponent_bits should be at least 1, not %" PRId64,
                    exponent) &&
            REQUIRE(inference, mantissa >= 0, "mantissa_bits should be at least 0, not %" PRId64,
                    mantissa);
  return ok ? operand(inference, 0) : NULL;
}
