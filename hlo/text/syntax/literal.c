// The values of constants: nested braces of numbers, tuples of those, or `{...}`.
#include <float.h>
#include <math.h>

#include "base/format/number.h"
#include "base/limits.h"
#include "hlo/text/syntax.h"

static uint64_t payload_mask(ElementType type) {
  const ElementTypeInfo *format = &element_types[type];
  return format->specials == SPECIALS_IEEE ? (UINT64_C(1) << format->mantissa_bits) - 1 : 0;
}

static uint64_t parse_float_bits(Parser *parser, ElementType type) {
  const char *start = parser->at;
  uint64_t payload;
  double value = parse_real(parser, &payload);
  // XLA reaches the 16-bit types by way of f32.
  uint64_t bits = float_encode(type, type_bits(type) == 16 ? (float)value : value);
  if (isfinite(value) && fabs(value) > 1 && !isfinite(float_decode(type, bits)))
    fail_at(parser, start, "this number is too large for %s", type_name(type));
  if (!payload || payload == UINT64_C(1) << 51) return bits;
  if (payload > payload_mask(type))
    fail_at(parser, start, "no NaN of %s has this payload", type_name(type));
  return (bits & ~payload_mask(type)) | payload;
}

static uint64_t parse_integer_bits(Parser *parser, ElementType type) {
  if (type == TYPE_PRED)
    return is_letter(peek(parser)) ? parse_bool(parser) : parse_int(parser) != 0;
  const char *start = parser->at;
  int64_t value = parse_int(parser);
  uint64_t stored = 0;
  element_store_int(type, &stored, value);
  if (element_load_int(type, &stored) != value)
    fail_at(parser, start, "this number is out of range for %s", type_name(type));
  return stored;
}

static void parse_component(Parser *parser, ElementType type, Buffer *data) {
  uint64_t bits =
      type_is(type, KIND_FLOAT) ? parse_float_bits(parser, type) : parse_integer_bits(parser, type);
  element_store_bits(type, buffer_reserve(data, sizeof bits), bits);
  data->size += type_size(type);
}

// element = number | "true" | "false" | "(" number "," number ")"
static void parse_element(Parser *parser, ElementType type, Buffer *data) {
  if (!type_is(type, KIND_COMPLEX)) {
    parse_component(parser, type, data);
    return;
  }
  expect(parser, '(');
  parse_component(parser, type_component(type), data);
  expect(parser, ',');
  parse_component(parser, type_component(type), data);
  expect(parser, ')');
}

// Takes plain numbers, each with the ", " after it, as most of a model's weights are written.
// Returns how many.
static int64_t parse_f32_run(Parser *parser, Buffer *data) {
  static const float signs[] = {1, -1};
  int64_t count = 0;
  const char *at = parser->at, *end = parser->end;
  for (double value; end - at > 1; count++) {
    bool negative = *at == '-';
    size_t size =
        is_digit(at[negative]) ? scan_decimal(span_between(at + negative, end), &value) : 0;
    Span rest = span_between(at + negative + size, end);
    if (!size || !span_consume(&rest, SPAN(", ")) || value > FLT_MAX || (negative && value == 0))
      break;
    float single = (float)value * signs[negative];
    buffer_append(data, (Span){(const char *)&single, sizeof single});
    at += negative + size + strlen(", ");
  }
  move_to(parser, at);
  return count;
}

// row = "{" {row | element | ","} "}"; the outermost may hold "...". Returns whether it does.
static bool parse_row(Parser *parser, const Shape *shape, size_t axis, Buffer *data) {
  const char *start = parser->at;
  int64_t count = 0;
  bool elided = false;
  expect(parser, '{');
  while (!accept(parser, '}')) {
    if (accept(parser, ',')) continue;
    if (axis == 0 && accept_symbol(parser, "...")) {
      elided = true;
      continue;
    }
    bool is_innermost = axis + 1 == shape_rank(shape);
    int64_t run = is_innermost && shape->type == TYPE_F32 ? parse_f32_run(parser, data) : 0;
    count += run ? run : 1;
    if (!is_innermost) parse_row(parser, shape, axis + 1, data);
    else if (!run) parse_element(parser, shape->type, data);
  }
  if (!elided && count != shape_dim(shape, axis))
    fail_at(parser, start, "dimension %zu of %s has %lld elements, but these braces hold %lld",
            axis, shape_string(parser->scratch, shape), (long long)shape_dim(shape, axis),
            (long long)count);
  return elided;
}

// A literal's dimensions are static, and its elements never packed.
static const Shape *shape_of_values(Arena *arena, const Shape *shape) {
  if (!shape->dynamic && !(shape->layout && shape->layout->element_bits)) return shape;
  Shape *copy = shape_copy(arena, shape);
  copy->dynamic = NULL;
  if (!shape->layout) return copy;
  Layout *layout = arena_copy(arena, shape->layout, sizeof *layout);
  layout->element_bits = 0;
  copy->layout = layout_is_plain(layout) ? NULL : layout;
  return copy;
}

// XLA takes one bare value for an array, as its first element.
static const Literal *parse_first_of_zeros(Parser *parser, const Shape *shape, Buffer *data) {
  const char *start = parser->at, *name = shape_string(parser->scratch, shape);
  parse_element(parser, shape->type, data);
  size_t size = (size_t)shape_byte_size(shape);
  if (!size) fail_at(parser, start, "%s has no element to hold this value", name);
  if (size > LIMIT_MESSAGE_BYTES - parser->implied_bytes)
    fail_at(parser, start, "with this %s, the constants pass the limit of 2 GiB", name);
  parser->implied_bytes += size;
  if (size > data->size && element_load_double(type_component(shape->type), data->data) != 0)
    report_warning(parser->context, parser_location(parser, start),
                   "as in XLA, this is only the first element of the %s; the others are zero",
                   name);
  void *values;
  const Literal *literal = literal_new(parser->arena, shape, &values);
  memcpy(values, data->data, data->size);
  return literal;
}

static const Literal *parse_array_values(Parser *parser, const Shape *shape) {
  if (!shape_is_array(shape) || shape_is_unbounded(shape))
    fail_at(parser, parser->at, "a constant cannot be a %s", shape_string(parser->scratch, shape));
  shape = shape_of_values(parser->arena, shape);
  Buffer data = {.arena = parser->arena};
  buffer_reserve(&data, 1);
  if (shape_rank(shape) && peek(parser) != '{') return parse_first_of_zeros(parser, shape, &data);
  bool elided = false;
  if (shape_rank(shape)) elided = parse_row(parser, shape, 0, &data);
  else parse_element(parser, shape->type, &data);
  Literal *literal = NEW(parser->arena, Literal);
  literal->shape = shape;
  literal->count = (size_t)shape_element_count(shape);
  literal->elided = elided && literal->count;
  literal->data = literal->elided ? NULL : (const uint8_t *)data.data;
  return literal;
}

const Literal *parse_literal(Parser *parser, const Shape *shape) {
  if (!shape_is_tuple(shape)) return parse_array_values(parser, shape);
  const Literal **elements = NEW_ARRAY(parser->scratch, const Literal *, shape->element_count);
  expect(parser, '(');
  for (size_t i = 0; i < shape->element_count; i++) {
    if (i) accept(parser, ',');
    elements[i] = parse_literal(parser, shape->elements[i]);
  }
  expect(parser, ')');
  return literal_tuple(parser->arena, elements, shape->element_count);
}

// typed literal = shape values | "(" {typed literal [","]} ")"
HloValue parse_typed_literal(Parser *parser) {
  if (!accept(parser, '('))
    return (HloValue){.literal = parse_literal(parser, parse_shape(parser))};
  Vec(const Literal *) elements = {0};
  descend(parser);
  while (!accept(parser, ')')) {
    vec_push(parser->scratch, &elements, parse_typed_literal(parser).literal);
    accept(parser, ',');
  }
  ascend(parser);
  return (HloValue){.literal = literal_tuple(parser->arena, elements.items, elements.count)};
}

// XLA writes "-0", and then reads it back as the integer zero.
static bool print_negative_zero(Buffer *out, double value) {
  if (value != 0 || !signbit(value)) return false;
  buffer_append_text(out, "-0.0");
  return true;
}

void print_real(Buffer *out, double value) {
  if (!print_negative_zero(out, value)) buffer_append_double(out, value);
}

static void print_float(Buffer *out, ElementType type, uint64_t bits) {
  double value = float_decode(type, bits);
  if (isnan(value)) {
    uint64_t mask = payload_mask(type), payload = bits & mask;
    buffer_append_text(out, signbit(value) ? "-nan" : "nan");
    if (payload != (mask + 1) / 2) buffer_format(out, "(0x%llx)", (unsigned long long)payload);
  } else if (type == TYPE_F64 || value == 0) {
    print_real(out, value);
  } else if (type == TYPE_F32) {
    buffer_append_float(out, (float)value);
  } else {
    // Enough decimal digits to tell any two values apart.
    buffer_append_digits(out, value, 2 + (element_types[type].mantissa_bits + 1) * 30103 / 100000);
  }
}

static void print_element(Buffer *out, ElementType type, const uint8_t *element) {
  float single = 0;
  if (type == TYPE_F32) memcpy(&single, element, sizeof single);
  if (isnormal(single)) {
    buffer_append_float(out, single);
  } else if (type_is(type, KIND_COMPLEX)) {
    buffer_append_byte(out, '(');
    print_element(out, type_component(type), element);
    buffer_append_text(out, ", ");
    print_element(out, type_component(type), element + type_size(type) / 2);
    buffer_append_byte(out, ')');
  } else if (type_is(type, KIND_FLOAT)) {
    print_float(out, type, element_load_bits(type, element));
  } else if (type_is(type, KIND_SIGNED)) {
    buffer_append_int(out, element_load_int(type, element));
  } else {
    buffer_append_uint(out, element_load_bits(type, element));
  }
}

// Prints the row whose index in its parent is `position`, and advances `*next` past its elements.
static void print_row(Buffer *out, const Literal *literal, size_t axis, int64_t position,
                      size_t *next) {
  size_t rank = shape_rank(literal->shape);
  int64_t count = shape_dim(literal->shape, axis);
  bool innermost = axis + 1 == rank;
  bool padded = rank > 1 && (!innermost || count > 1);
  bool numbered = rank > 3 && axis && !innermost;
  buffer_append_byte(out, '{');
  if (numbered) buffer_format(out, " /*i%zu=%lld*/", axis - 1, (long long)position);
  if (padded && (count || !numbered)) buffer_append_byte(out, ' ');
  for (int64_t i = 0; i < count && out->size <= LIMIT_MESSAGE_BYTES; i++) {
    if (i) buffer_append_text(out, ", ");
    if (innermost) print_element(out, literal->shape->type, literal_at(literal, (*next)++));
    else print_row(out, literal, axis + 1, i, next);
  }
  buffer_append_text(out, padded ? " }" : "}");
}

// An array with no elements can still have very many rows, each a pair of braces.
static bool is_vast_and_empty(const Literal *literal) {
  Ints outer = {literal->shape->dims.items, 0};
  while (!literal->count && outer.items[outer.count]) outer.count++;
  return (uint64_t)ints_product(outer) > UINT16_MAX;
}

static void print_values(Buffer *out, const Literal *literal, bool with_shapes, size_t most) {
  if (shape_is_tuple(literal->shape)) {
    buffer_append_text(out, "( ");
    for (size_t i = 0; i < literal->shape->element_count; i++) {
      if (i) buffer_append_text(out, ", ");
      print_values(out, literal->elements[i], with_shapes, most);
    }
    buffer_append_text(out, " )");
    return;
  }
  if (with_shapes) {
    shape_print(out, literal->shape, true);
    buffer_append_byte(out, ' ');
  }
  size_t next = 0;
  if (literal->elided || literal->count > most || is_vast_and_empty(literal))
    buffer_append_text(out, "{...}");
  else if (shape_rank(literal->shape)) print_row(out, literal, 0, 0, &next);
  else if (literal->shape->type != TYPE_PRED)
    print_element(out, literal->shape->type, literal->data);
  else buffer_append_text(out, literal->data[0] ? "true" : "false");
}

void print_literal(Buffer *out, const Literal *literal, size_t most) {
  print_values(out, literal, false, most);
}

void print_typed_literal(Buffer *out, HloValue value) {
  print_values(out, value.literal, true, SIZE_MAX);
}
