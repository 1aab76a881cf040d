// The checks and the shape arithmetic that many rules need.
#include "hlo/rules/rule.h"

#include <math.h>

void rule_refuse(Rule *rule, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  rule->problem = arena_vformat(rule->arena, format, arguments).data;
  va_end(arguments);
}

bool rule_doubt(Rule *rule, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_vformat(rule->arena, format, arguments).data;
  va_end(arguments);
  if (rule->options.strict) rule->problem = text;
  else if (!rule->doubt) rule->doubt = text;
  return !rule->options.strict;
}

const Shape *operand_tuple(Rule *rule, size_t first, size_t count) {
  const Shape **elements = NEW_ARRAY(rule->arena, const Shape *, count);
  for (size_t i = 0; i < count; i++) elements[i] = operand(rule, first + i);
  Shape *tuple = NEW(rule->arena, Shape);
  *tuple = (Shape){.type = TYPE_TUPLE, .elements = elements, .element_count = count};
  return tuple;
}

const Shape *operand_or_tuple(Rule *rule, size_t count) {
  return count == 1 ? operand(rule, 0) : operand_tuple(rule, 0, count);
}

const Shape *shape_or_tuple(Rule *rule, const Shape *const *shapes, size_t count) {
  return count == 1 ? shapes[0] : shape_tuple(rule->arena, shapes, count);
}

const char *shown_computation(Rule *rule, const HloComputation *computation) {
  if (!computation->name.size) return "its computation";
  return quoted(arena_context(rule->arena), computation->name);
}

bool require_shape(Rule *rule, const Shape *expected, const Shape *found, unsigned ignore,
                   const char *format, ...) {
  if (expected == found || shape_matches(expected, found, ignore)) return true;
  va_list arguments;
  va_start(arguments, format);
  const char *what = arena_vformat(rule->arena, format, arguments).data;
  va_end(arguments);
  rule->problem = shape_mismatch(rule->arena, what, expected, found, ignore);
  return false;
}

bool require_operand_shape(Rule *rule, size_t index, const Shape *expected, unsigned ignore) {
  return require_shape(rule, expected, operand(rule, index), ignore, "operand %zu", index);
}

static const char *kinds_text(Rule *rule, unsigned kinds) {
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
  Buffer text = {.arena = rule->arena};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if ((kinds & names[i].kinds) != names[i].kinds) continue;
    kinds &= ~names[i].kinds;
    if (text.size) buffer_append_text(&text, kinds ? ", " : " or ");
    buffer_append_text(&text, names[i].name);
  }
  return buffer_text(&text);
}

bool require_operand_kind(Rule *rule, size_t index, unsigned kinds) {
  const Shape *shape = operand(rule, index);
  return REQUIRE(rule, type_is(shape->type, kinds), "operand %zu should be %s, not %s", index,
                 kinds_text(rule, shape_is_array(shape) ? kinds : KIND_ARRAY), shown(rule, shape));
}

bool require_alike_types(Rule *rule, size_t first, size_t second) {
  const Shape *a = operand(rule, first), *b = operand(rule, second);
  return REQUIRE(
      rule, a->type == b->type || (type_is(a->type, KIND_FLOAT) && type_is(b->type, KIND_FLOAT)),
      "operands %zu and %zu should have the same element type, but are %s and %s", first, second,
      shown(rule, a), shown(rule, b));
}

bool require_same_dims(Rule *rule, size_t first, size_t second) {
  const Shape *a = operand(rule, first), *b = operand(rule, second);
  return REQUIRE(rule, a == b || shape_matches(a, b, ANY_TYPE),
                 "operands %zu and %zu should have the same dimensions, but are %s and %s", first,
                 second, shown(rule, a), shown(rule, b));
}

bool require_operand_count(Rule *rule, size_t count) {
  return REQUIRE(rule, operand_count(rule) == count, "it should have %zu operand%s, not %zu", count,
                 plural(count), operand_count(rule));
}

bool require_declared_array(Rule *rule) {
  return REQUIRE(rule, shape_is_array(declared(rule)), "the result should be an array, not %s",
                 shown(rule, declared(rule)));
}

bool require_parameter_count(Rule *rule, const HloComputation *computation, size_t count) {
  return REQUIRE(rule, computation->parameter_count == count,
                 "%s should have %zu parameter%s, not %zu", shown_computation(rule, computation),
                 count, plural(count), computation->parameter_count);
}

bool require_parameter(Rule *rule, const HloComputation *computation, size_t number,
                       const Shape *expected, unsigned ignore) {
  const Shape *found = computation->parameters[number]->shape;
  return expected == found || shape_matches(expected, found, ignore) ||
         require_shape(rule, expected, found, ignore, "parameter %zu of %s", number,
                       shown_computation(rule, computation));
}

bool require_result(Rule *rule, const HloComputation *computation, const Shape *expected,
                    unsigned ignore) {
  const Shape *found = computation->root->shape;
  return expected == found || shape_matches(expected, found, ignore) ||
         require_shape(rule, expected, found, ignore, "the result of %s",
                       shown_computation(rule, computation));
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

const Shape *retyped(Rule *rule, const Shape *shape, ElementType type) {
  return shape->type == type ? shape : shape_with_type(rule->arena, shape, type);
}

bool require_axis(Rule *rule, HloAttribute attribute, int64_t axis, const Shape *shape) {
  return REQUIRE(rule, is_axis(axis, shape_rank(shape)),
                 "%s names dimension %" PRId64 ", which %s does not have",
                 attribute_name(attribute), axis, shown(rule, shape));
}

bool require_one_per_axis(Rule *rule, HloAttribute attribute, size_t count, const Shape *shape) {
  return REQUIRE(rule, count == shape_rank(shape),
                 "%s should have an entry for each dimension of %s, but has %zu",
                 attribute_name(attribute), shown(rule, shape), count);
}

bool read_one_dimension(Rule *rule, int64_t *dimension) {
  Ints list = attribute_ints(rule, ATTR_DIMENSIONS);
  if (!REQUIRE(rule, list.count == 1, "dimensions should have one entry, not %zu", list.count))
    return false;
  *dimension = list.items[0];
  return true;
}

bool read_one_axis(Rule *rule, const Shape *shape, size_t *axis) {
  int64_t dimension = 0;
  if (!read_one_dimension(rule, &dimension)) return false;
  *axis = (size_t)dimension;
  return require_axis(rule, ATTR_DIMENSIONS, dimension, shape);
}

bool mark_axes(Rule *rule, HloAttribute attribute, size_t rank, bool *marks) {
  Ints axes = attribute_ints(rule, attribute);
  for (size_t i = 0; i < axes.count; i++) {
    int64_t axis = axes.items[i];
    if (!REQUIRE(rule, is_axis(axis, rank), "%s names dimension %" PRId64 ", but the rank is %zu",
                 attribute_name(attribute), axis, rank) ||
        !REQUIRE(rule, !marks[axis], "%s names dimension %" PRId64 ", which is already in use",
                 attribute_name(attribute), axis))
      return false;
    marks[axis] = true;
  }
  return true;
}

Dims dims_new(Rule *rule, size_t capacity) {
  return (Dims){NEW_ARRAY(rule->arena, int64_t, capacity), new_marks(rule, capacity), 0};
}

Dims dims_of(Rule *rule, const Shape *shape) {
  Dims dims = dims_new(rule, shape_rank(shape) + 1);
  for (size_t axis = 0; axis < shape_rank(shape); axis++) dims_add_axis(&dims, shape, axis);
  return dims;
}

void dims_add_unmarked(Dims *dims, const Shape *shape, const bool *marks) {
  for (size_t axis = 0; axis < shape_rank(shape); axis++)
    if (!marks[axis]) dims_add_axis(dims, shape, axis);
}

static Shape *finish(Rule *rule, Dims dims, ElementType type) {
  Shape *shape = NEW(rule->arena, Shape);
  *shape = (Shape){.type = type, .dims = {dims.sizes, dims.count}};
  bool bounded = true;
  for (size_t axis = 0; axis < dims.count; axis++) {
    if (is_unbounded(dims.sizes[axis])) {
      dims.dynamic[axis] = true;
      bounded = false;
    } else if (!REQUIRE(rule, dims.sizes[axis] >= 0,
                        "dimension %zu of the result would have size %" PRId64, axis,
                        dims.sizes[axis])) {
      return NULL;
    }
    if (dims.dynamic[axis]) shape->dynamic = dims.dynamic;
  }
  return REQUIRE(rule, !bounded || shape_byte_size(shape) >= 0, "the result, %s, is too large",
                 shown(rule, shape))
             ? shape
             : NULL;
}

const Shape *dims_finish(Rule *rule, Dims dims, ElementType type) {
  return finish(rule, dims, type);
}

const Shape *dims_finish_like(Rule *rule, Dims dims, const Shape *like) {
  Shape *shape = finish(rule, dims, like->type);
  if (!shape) return NULL;
  shape->layout = like->layout;
  shape->lacks_layout = like->lacks_layout;
  return shape;
}
