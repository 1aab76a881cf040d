// The checks and the shape arithmetic that many shape functions need.
#include "hlo/infer/inference.h"

#include <math.h>

void inference_refuse(Inference *inference, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  inference->problem = arena_vformat(inference->arena, format, arguments).data;
  va_end(arguments);
}

bool inference_doubt(Inference *inference, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_vformat(inference->arena, format, arguments).data;
  va_end(arguments);
  if (inference->options.strict) inference->problem = text;
  else if (!inference->doubt) inference->doubt = text;
  return !inference->options.strict;
}

const Shape *operand_tuple(Inference *inference, size_t first, size_t count) {
  const Shape **elements = NEW_ARRAY(inference->arena, const Shape *, count);
  for (size_t i = 0; i < count; i++) elements[i] = operand(inference, first + i);
  Shape *tuple = NEW(inference->arena, Shape);
  *tuple = (Shape){.type = TYPE_TUPLE, .elements = elements, .element_count = count};
  return tuple;
}

const Shape *operand_or_tuple(Inference *inference, size_t count) {
  return count == 1 ? operand(inference, 0) : operand_tuple(inference, 0, count);
}

const Shape *shape_or_tuple(Inference *inference, const Shape *const *shapes, size_t count) {
  return count == 1 ? shapes[0] : shape_tuple(inference->arena, shapes, count);
}

const char *shown_computation(Inference *inference, const HloComputation *computation) {
  if (!computation->name.size) return "its computation";
  return quoted(arena_context(inference->arena), computation->name);
}

bool require_shape(Inference *inference, const Shape *expected, const Shape *found, unsigned ignore,
                   const char *format, ...) {
  if (expected == found || shape_matches(expected, found, ignore)) return true;
  va_list arguments;
  va_start(arguments, format);
  const char *what = arena_vformat(inference->arena, format, arguments).data;
  va_end(arguments);
  inference->problem = shape_mismatch(inference->arena, what, expected, found, ignore);
  return false;
}

bool require_operand_shape(Inference *inference, size_t index, const Shape *expected,
                           unsigned ignore) {
  return require_shape(inference, expected, operand(inference, index), ignore, "operand %zu",
                       index);
}

static const char *kinds_text(Inference *inference, unsigned kinds) {
  static const struct {
    unsigned kinds;
    const char *name;
  } names[] = {{KIND_ARRAY, "an array"},
               {KIND_NUMBER, "numeric"},
               {KIND_PRED, "pred"},
               {KIND_INTEGER, "an integer"},
               {KIND_SIGNED, "a signed integer"},
               {KIND_UNSIGNED, "an unsigned integer"},
               {KIND_FLOAT, "floating-point"},
               {KIND_COMPLEX, "complex"}};
  Buffer text = {.arena = inference->arena};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if ((kinds & names[i].kinds) != names[i].kinds) continue;
    kinds &= ~names[i].kinds;
    if (text.size) buffer_append_text(&text, kinds ? ", " : " or ");
    buffer_append_text(&text, names[i].name);
  }
  return buffer_text(&text);
}

bool require_operand_kind(Inference *inference, size_t index, unsigned kinds) {
  const Shape *shape = operand(inference, index);
  return REQUIRE(inference, type_is(shape->type, kinds), "operand %zu should be %s, not %s", index,
                 kinds_text(inference, shape_is_array(shape) ? kinds : KIND_ARRAY),
                 shown(inference, shape));
}

bool require_alike_types(Inference *inference, size_t first, size_t second) {
  const Shape *a = operand(inference, first), *b = operand(inference, second);
  return REQUIRE(inference,
                 a->type == b->type ||
                     (type_is(a->type, KIND_FLOAT) && type_is(b->type, KIND_FLOAT)),
                 "operands %zu and %zu should have the same element type, but are %s and %s", first,
                 second, shown(inference, a), shown(inference, b));
}

bool require_same_dims(Inference *inference, size_t first, size_t second) {
  const Shape *a = operand(inference, first), *b = operand(inference, second);
  return REQUIRE(inference, a == b || shape_matches(a, b, ANY_TYPE),
                 "operands %zu and %zu should have the same dimensions, but are %s and %s", first,
                 second, shown(inference, a), shown(inference, b));
}

bool require_operand_count(Inference *inference, size_t count) {
  return REQUIRE(inference, operand_count(inference) == count,
                 "it should have %zu operand%s, not %zu", count, plural(count),
                 operand_count(inference));
}

bool require_declared_array(Inference *inference) {
  return REQUIRE(inference, shape_is_array(declared(inference)),
                 "the result should be an array, not %s", shown(inference, declared(inference)));
}

bool require_parameter_count(Inference *inference, const HloComputation *computation,
                             size_t count) {
  return REQUIRE(inference, computation->parameter_count == count,
                 "%s should have %zu parameter%s, not %zu",
                 shown_computation(inference, computation), count, plural(count),
                 computation->parameter_count);
}

bool require_parameter(Inference *inference, const HloComputation *computation, size_t number,
                       const Shape *expected, unsigned ignore) {
  const Shape *found = computation->parameters[number]->shape;
  return expected == found || shape_matches(expected, found, ignore) ||
         require_shape(inference, expected, found, ignore, "parameter %zu of %s", number,
                       shown_computation(inference, computation));
}

bool require_result(Inference *inference, const HloComputation *computation, const Shape *expected,
                    unsigned ignore) {
  const Shape *found = computation->root->shape;
  return expected == found || shape_matches(expected, found, ignore) ||
         require_shape(inference, expected, found, ignore, "the result of %s",
                       shown_computation(inference, computation));
}

ElementType wider_type(ElementType a, ElementType b) {
  if (a == b) return a;
  if (type_is(a, KIND_COMPLEX) != type_is(b, KIND_COMPLEX)) return type_is(a, KIND_COMPLEX) ? a : b;
  if (type_is(a, KIND_FLOAT) != type_is(b, KIND_FLOAT)) return type_is(a, KIND_FLOAT) ? a : b;
  if (type_is(a, KIND_FLOAT)) {
    int range_a = ilogb(type_largest_finite(a)), range_b = ilogb(type_largest_finite(b));
    if (range_a != range_b) return range_a > range_b ? a : b;
    return element_types[a].mantissa_bits >= element_types[b].mantissa_bits ? a : b;
  }
  if (type_bits(a) != type_bits(b)) return type_bits(a) > type_bits(b) ? a : b;
  return type_is(a, KIND_SIGNED) ? a : b;
}

const Shape *retyped(Inference *inference, const Shape *shape, ElementType type) {
  return shape->type == type ? shape : shape_with_type(inference->arena, shape, type);
}

bool require_axis(Inference *inference, HloAttribute attribute, int64_t axis, const Shape *shape) {
  return REQUIRE(inference, is_axis(axis, shape_rank(shape)),
                 "%s names dimension %" PRId64 ", which %s does not have",
                 attribute_name(attribute), axis, shown(inference, shape));
}

bool require_one_per_axis(Inference *inference, HloAttribute attribute, size_t count,
                          const Shape *shape) {
  return REQUIRE(inference, count == shape_rank(shape),
                 "%s should have an entry for each dimension of %s, but has %zu",
                 attribute_name(attribute), shown(inference, shape), count);
}

bool read_one_dimension(Inference *inference, int64_t *dimension) {
  Ints list = attribute_ints(inference, ATTR_DIMENSIONS);
  if (!REQUIRE(inference, list.count == 1, "dimensions should have one entry, not %zu", list.count))
    return false;
  *dimension = list.items[0];
  return true;
}

bool read_one_axis(Inference *inference, const Shape *shape, size_t *axis) {
  int64_t dimension = 0;
  if (!read_one_dimension(inference, &dimension)) return false;
  *axis = (size_t)dimension;
  return require_axis(inference, ATTR_DIMENSIONS, dimension, shape);
}

bool mark_axes(Inference *inference, HloAttribute attribute, size_t rank, bool *marks) {
  Ints axes = attribute_ints(inference, attribute);
  for (size_t i = 0; i < axes.count; i++) {
    int64_t axis = axes.items[i];
    if (!REQUIRE(inference, is_axis(axis, rank),
                 "%s names dimension %" PRId64 ", but the rank is %zu", attribute_name(attribute),
                 axis, rank) ||
        !REQUIRE(inference, !marks[axis], "%s names dimension %" PRId64 ", which is already in use",
                 attribute_name(attribute), axis))
      return false;
    marks[axis] = true;
  }
  return true;
}

Dims dims_new(Inference *inference, size_t capacity) {
  return (Dims){NEW_ARRAY(inference->arena, int64_t, capacity), new_marks(inference, capacity), 0};
}

Dims dims_of(Inference *inference, const Shape *shape) {
  Dims dims = dims_new(inference, shape_rank(shape) + 1);
  for (size_t axis = 0; axis < shape_rank(shape); axis++) dims_add_axis(&dims, shape, axis);
  return dims;
}

void dims_add_unmarked(Dims *dims, const Shape *shape, const bool *marks) {
  for (size_t axis = 0; axis < shape_rank(shape); axis++)
    if (!marks[axis]) dims_add_axis(dims, shape, axis);
}

static Shape *finish(Inference *inference, Dims dims, ElementType type) {
  Shape *shape = NEW(inference->arena, Shape);
  *shape = (Shape){.type = type, .dims = {dims.sizes, dims.count}};
  bool bounded = true;
  for (size_t axis = 0; axis < dims.count; axis++) {
    if (is_unbounded(dims.sizes[axis])) {
      dims.dynamic[axis] = true;
      bounded = false;
    } else if (!REQUIRE(inference, dims.sizes[axis] >= 0,
                        "dimension %zu of the result would have size %" PRId64, axis,
                        dims.sizes[axis])) {
      return NULL;
    }
    if (dims.dynamic[axis]) shape->dynamic = dims.dynamic;
  }
  return REQUIRE(inference, !bounded || shape_byte_size(shape) >= 0, "the result, %s, is too large",
                 shown(inference, shape))
             ? shape
             : NULL;
}

const Shape *dims_finish(Inference *inference, Dims dims, ElementType type) {
  return finish(inference, dims, type);
}

const Shape *dims_finish_like(Inference *inference, Dims dims, const Shape *like) {
  Shape *shape = finish(inference, dims, like->type);
  if (!shape) return NULL;
  shape->layout = like->layout;
  shape->lacks_layout = like->lacks_layout;
  return shape;
}
