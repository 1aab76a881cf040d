// Shape inference for operations that make arrays, or rearrange their elements.
#include "hlo/infer/inference.h"

const Shape *infer_declared(Inference *inference) { return declared(inference); }

const Shape *infer_constant(Inference *inference) {
  const Literal *literal = hlo_literal(inference->instruction);
  return REQUIRE(inference, literal, "it has no value") ? literal->shape : NULL;
}

const Shape *infer_iota(Inference *inference) {
  const Shape *shape = declared(inference);
  bool ok = REQUIRE(inference, type_is(shape->type, KIND_NUMBER),
                    "the result should be numeric, not %s", shown(inference, shape)) &&
            require_axis(inference, ATTR_IOTA_DIMENSION,
                         attribute_int(inference, ATTR_IOTA_DIMENSION), shape);
  return ok ? shape : NULL;
}

// The declared array, with the element type of operand 0.
static const Shape *declared_with_input_type(Inference *inference) {
  return require_declared_array(inference)
             ? retyped(inference, declared(inference), operand(inference, 0)->type)
             : NULL;
}

const Shape *infer_broadcast(Inference *inference) {
  const Shape *input = operand(inference, 0), *result = declared_with_input_type(inference);
  Ints axes = attribute_ints(inference, ATTR_DIMENSIONS);
  if (!result || !require_one_per_axis(inference, ATTR_DIMENSIONS, axes.count, input)) return NULL;
  bool *used = new_marks(inference, shape_rank(result));
  for (size_t i = 0; i < axes.count; i++) {
    int64_t axis = axes.items[i];
    if (!require_axis(inference, ATTR_DIMENSIONS, axis, result) ||
        !REQUIRE(inference, sizes_agree(shape_dim(input, i), size_at(result, axis)),
                 "dimension %zu of %s becomes dimension %" PRId64 " of %s, which has another size",
                 i, shown(inference, input), axis, shown(inference, result)) ||
        !EXPECT(inference, !used[axis], "dimensions names dimension %" PRId64 " twice", axis))
      return NULL;
    used[axis] = true;
  }
  return result;
}

const Shape *infer_reshape(Inference *inference) {
  if (!shape_is_array(declared(inference)) &&
      declared(inference)->type == operand(inference, 0)->type)
    return inference_doubt(inference, "only an array can be reshaped") ? declared(inference) : NULL;
  if (!require_operand_kind(inference, 0, KIND_ARRAY)) return NULL;
  const Shape *input = operand(inference, 0), *result = declared_with_input_type(inference);
  if (!result) return NULL;
  int64_t from = shape_element_count(input), to = shape_element_count(result);
  return REQUIRE(inference, from == to,
                 "%s has %" PRId64 " element%s, but the result, %s, has %" PRId64,
                 shown(inference, input), from, plural((size_t)from), shown(inference, result), to)
             ? result
             : NULL;
}

const Shape *infer_dynamic_reshape(Inference *inference) {
  const Shape *result = infer_reshape(inference);
  if (!result || !require_operand_count(inference, 1 + shape_rank(result))) return NULL;
  for (size_t i = 1; i < operand_count(inference); i++) {
    const Shape *size = operand(inference, i);
    if (!require_operand_shape(inference, i, retyped(inference, size, TYPE_S32), COMPATIBLE) ||
        !EXPECT(inference, shape_element_count(size) == 1, "operand %zu should be one size, not %s",
                i, shown(inference, size)))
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

// Before layouts are assigned, XLA takes any bitcast: padding may make up for a difference in size.
const Shape *infer_bitcast(Inference *inference) {
  const Shape *input = operand(inference, 0), *result = declared(inference);
  if (!inference->options.layout_sensitive && !inference->options.strict) return result;
  int64_t from = shape_stored_size(input), to = shape_stored_size(result);
  return REQUIRE(inference, from == to,
                 "%s takes %" PRId64 " bytes, but the result, %s, takes %" PRId64,
                 shown(inference, input), from, shown(inference, result), to)
             ? result
             : NULL;
}

const Shape *infer_transpose(Inference *inference) {
  const Shape *input = operand(inference, 0);
  Ints axes = attribute_ints(inference, ATTR_DIMENSIONS);
  if (!require_one_per_axis(inference, ATTR_DIMENSIONS, axes.count, input) ||
      !infer_reverse(inference))
    return NULL;
  Dims dims = dims_new(inference, axes.count);
  for (size_t i = 0; i < axes.count; i++) dims_add_axis(&dims, input, (size_t)axes.items[i]);
  return dims_finish(inference, dims, input->type);
}

const Shape *infer_reverse(Inference *inference) {
  size_t rank = shape_rank(operand(inference, 0));
  return mark_axes(inference, ATTR_DIMENSIONS, rank, new_marks(inference, rank))
             ? operand(inference, 0)
             : NULL;
}

// Lengthens `dims` along `along` by one more operand.
static bool append_operand(Inference *inference, Dims *dims, size_t along, size_t index) {
  const Shape *part = operand(inference, index);
  bool fits = shape_rank(part) == dims->count;
  for (size_t axis = 0; fits && axis < dims->count; axis++) {
    int64_t *size = &dims->sizes[axis], more = shape_dim(part, axis);
    if (axis != along) fits = sizes_agree(*size, more);
    else if (is_unbounded(*size) || is_unbounded(more)) *size = UNBOUNDED_SIZE;
    else if (!REQUIRE(inference, checked_add(*size, more, size), "the result is too large"))
      return false;
    dims->dynamic[axis] |= shape_dim_is_dynamic(part, axis) && !is_unbounded(more);
  }
  return REQUIRE(inference, fits,
                 "operands 0 and %zu should differ only in dimension %zu, but are %s and %s", index,
                 along, shown(inference, operand(inference, 0)), shown(inference, part));
}

const Shape *infer_concatenate(Inference *inference) {
  const Shape *first = operand(inference, 0);
  size_t along = 0;
  if (!read_one_axis(inference, first, &along)) return NULL;
  Dims dims = dims_of(inference, first);
  ElementType type = first->type;
  for (size_t i = 1; i < operand_count(inference); i++) {
    if (!require_alike_types(inference, 0, i) || !append_operand(inference, &dims, along, i))
      return NULL;
    type = wider_type(type, operand(inference, i)->type);
  }
  return dims_finish(inference, dims, type);
}

static bool pad_size(Inference *inference, PaddingDimension padding, int64_t *size) {
  if (!REQUIRE(inference, padding.interior >= 0,
               "interior padding should not be negative: %" PRId64, padding.interior))
    return false;
  int64_t between = 0;
  return is_unbounded(*size) ||
         REQUIRE(inference,
                 checked_multiply(*size ? *size - 1 : 0, padding.interior, &between) &&
                     checked_add(*size, between, size) && checked_add(*size, padding.low, size) &&
                     checked_add(*size, padding.high, size) && !is_unbounded(*size),
                 "the padding is too large");
}

const Shape *infer_pad(Inference *inference) {
  const Shape *input = operand(inference, 0);
  Padding padding = hlo_get(inference->instruction, ATTR_PADDING).padding;
  if (!require_operand_shape(inference, 1, shape_scalar(input->type), ANY_PRECISION) ||
      !require_one_per_axis(inference, ATTR_PADDING, padding.count, input))
    return NULL;
  Dims dims = dims_of(inference, input);
  for (size_t axis = 0; axis < dims.count; axis++)
    if (!pad_size(inference, padding.items[axis], &dims.sizes[axis])) return NULL;
  return dims_finish(inference, dims, wider_type(input->type, operand(inference, 1)->type));
}
