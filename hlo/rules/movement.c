// Rules for operations that make arrays, or rearrange their elements.
#include "hlo/rules/rule.h"

const Shape *rule_declared(Rule *rule) { return declared(rule); }

const Shape *rule_constant(Rule *rule) {
  const Literal *literal = hlo_literal(rule->instruction);
  return REQUIRE(rule, literal, "it has no value") ? literal->shape : NULL;
}

const Shape *rule_iota(Rule *rule) {
  const Shape *shape = declared(rule);
  bool ok =
      REQUIRE(rule, type_is(shape->type, KIND_NUMBER), "the result should be numeric, not %s",
              shown(rule, shape)) &&
      require_axis(rule, ATTR_IOTA_DIMENSION, attribute_int(rule, ATTR_IOTA_DIMENSION), shape);
  return ok ? shape : NULL;
}

// The declared array, with the element type of operand 0.
static const Shape *declared_with_input_type(Rule *rule) {
  return require_declared_array(rule) ? retyped(rule, declared(rule), operand(rule, 0)->type)
                                      : NULL;
}

const Shape *rule_broadcast(Rule *rule) {
  const Shape *input = operand(rule, 0), *result = declared_with_input_type(rule);
  Ints axes = attribute_ints(rule, ATTR_DIMENSIONS);
  if (!result || !require_one_per_axis(rule, ATTR_DIMENSIONS, axes.count, input)) return NULL;
  bool *used = new_marks(rule, shape_rank(result));
  for (size_t i = 0; i < axes.count; i++) {
    int64_t axis = axes.items[i];
    if (!require_axis(rule, ATTR_DIMENSIONS, axis, result) ||
        !REQUIRE(rule, sizes_agree(shape_dim(input, i), size_at(result, axis)),
                 "dimension %zu of %s becomes dimension %" PRId64 " of %s, which has another size",
                 i, shown(rule, input), axis, shown(rule, result)) ||
        !EXPECT(rule, !used[axis], "dimensions names dimension %" PRId64 " twice", axis))
      return NULL;
    used[axis] = true;
  }
  return result;
}

const Shape *rule_reshape(Rule *rule) {
  if (!shape_is_array(declared(rule)) && declared(rule)->type == operand(rule, 0)->type)
    return rule_doubt(rule, "only an array can be reshaped") ? declared(rule) : NULL;
  if (!require_operand_kind(rule, 0, KIND_ARRAY)) return NULL;
  const Shape *input = operand(rule, 0), *result = declared_with_input_type(rule);
  if (!result) return NULL;
  int64_t from = shape_element_count(input), to = shape_element_count(result);
  return REQUIRE(rule, from == to, "%s has %" PRId64 " element%s, but the result, %s, has %" PRId64,
                 shown(rule, input), from, plural((size_t)from), shown(rule, result), to)
             ? result
             : NULL;
}

const Shape *rule_dynamic_reshape(Rule *rule) {
  const Shape *result = rule_reshape(rule);
  if (!result || !require_operand_count(rule, 1 + shape_rank(result))) return NULL;
  for (size_t i = 1; i < operand_count(rule); i++) {
    const Shape *size = operand(rule, i);
    if (!require_operand_shape(rule, i, retyped(rule, size, TYPE_S32), COMPATIBLE) ||
        !EXPECT(rule, shape_element_count(size) == 1, "operand %zu should be one size, not %s", i,
                shown(rule, size)))
      return NULL;
  }
  return result;
}

int64_t shape_stored_size(const Shape *shape) {
  if (!shape_is_array(shape)) return (int64_t)(shape->element_count * sizeof(uint64_t));
  int64_t bits = shape->layout ? shape->layout->element_bits : 0;
  if (bits <= 0) return shape_byte_size(shape);
  return checked_multiply(bits, shape_element_count(shape), &bits) ? divide_up(bits, 8) : -1;
}

// Before layouts are settled, XLA takes any bitcast: padding may make up for a difference in size.
const Shape *rule_bitcast(Rule *rule) {
  const Shape *input = operand(rule, 0), *result = declared(rule);
  if (!rule->options.layout_sensitive && !rule->options.strict) return result;
  int64_t from = shape_stored_size(input), to = shape_stored_size(result);
  return REQUIRE(rule, from == to, "%s takes %" PRId64 " bytes, but the result, %s, takes %" PRId64,
                 shown(rule, input), from, shown(rule, result), to)
             ? result
             : NULL;
}

const Shape *rule_transpose(Rule *rule) {
  const Shape *input = operand(rule, 0);
  Ints axes = attribute_ints(rule, ATTR_DIMENSIONS);
  if (!require_one_per_axis(rule, ATTR_DIMENSIONS, axes.count, input) || !rule_reverse(rule))
    return NULL;
  Dims dims = dims_new(rule, axes.count);
  for (size_t i = 0; i < axes.count; i++) dims_add_axis(&dims, input, (size_t)axes.items[i]);
  return dims_finish(rule, dims, input->type);
}

const Shape *rule_reverse(Rule *rule) {
  size_t rank = shape_rank(operand(rule, 0));
  return mark_axes(rule, ATTR_DIMENSIONS, rank, new_marks(rule, rank)) ? operand(rule, 0) : NULL;
}

// Lengthens `dims` along `along` by one more operand.
static bool append_operand(Rule *rule, Dims *dims, size_t along, size_t index) {
  const Shape *part = operand(rule, index);
  bool fits = shape_rank(part) == dims->count;
  for (size_t axis = 0; fits && axis < dims->count; axis++) {
    int64_t *size = &dims->sizes[axis], more = shape_dim(part, axis);
    if (axis != along) fits = sizes_agree(*size, more);
    else if (is_unbounded(*size) || is_unbounded(more)) *size = UNBOUNDED_SIZE;
    else if (!REQUIRE(rule, checked_add(*size, more, size), "the result is too large"))
      return false;
    dims->dynamic[axis] |= shape_dim_is_dynamic(part, axis) && !is_unbounded(more);
  }
  return REQUIRE(rule, fits,
                 "operands 0 and %zu should differ only in dimension %zu, but are %s and %s", index,
                 along, shown(rule, operand(rule, 0)), shown(rule, part));
}

const Shape *rule_concatenate(Rule *rule) {
  const Shape *first = operand(rule, 0);
  size_t along = 0;
  if (!read_one_axis(rule, first, &along)) return NULL;
  Dims dims = dims_of(rule, first);
  ElementType type = first->type;
  for (size_t i = 1; i < operand_count(rule); i++) {
    if (!require_alike_types(rule, 0, i) || !append_operand(rule, &dims, along, i)) return NULL;
    type = wider_type(type, operand(rule, i)->type);
  }
  return dims_finish(rule, dims, type);
}

static bool pad_size(Rule *rule, PaddingDimension padding, int64_t *size) {
  if (!REQUIRE(rule, padding.interior >= 0, "interior padding should not be negative: %" PRId64,
               padding.interior))
    return false;
  int64_t between = 0;
  return is_unbounded(*size) ||
         REQUIRE(rule,
                 checked_multiply(*size ? *size - 1 : 0, padding.interior, &between) &&
                     checked_add(*size, between, size) && checked_add(*size, padding.low, size) &&
                     checked_add(*size, padding.high, size) && !is_unbounded(*size),
                 "the padding is too large");
}

const Shape *rule_pad(Rule *rule) {
  const Shape *input = operand(rule, 0);
  Padding padding = hlo_get(rule->instruction, ATTR_PADDING).padding;
  if (!require_operand_shape(rule, 1, shape_scalar(input->type), ANY_PRECISION) ||
      !require_one_per_axis(rule, ATTR_PADDING, padding.count, input))
    return NULL;
  Dims dims = dims_of(rule, input);
  for (size_t axis = 0; axis < dims.count; axis++)
    if (!pad_size(rule, padding.items[axis], &dims.sizes[axis])) return NULL;
  return dims_finish(rule, dims, wider_type(input->type, operand(rule, 1)->type));
}
