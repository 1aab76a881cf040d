// Parses shapes and layouts; hlo/ir/shape_print.c prints them.
#include "base/limits.h"
#include "hlo/text/syntax.h"

static const Shape *parse_any_shape(Parser *parser, bool is_annotation);

static ElementType type_of_word(Span word) {
  ElementType type = type_from_name(word);
  return type == TYPE_TUPLE || type == TYPE_BUFFER ? TYPE_INVALID : type;
}

bool at_shape(const Parser *parser) {
  Span word = peek_word(parser);
  char next = peek_at(parser, word.size);
  if (!word.size || span_is(word, "b")) return next == '(';
  return next == '[' || (next == ' ' && type_of_word(word));
}

static int64_t parse_int_in_parentheses(Parser *parser) {
  expect(parser, '(');
  int64_t value = parse_int(parser);
  expect(parser, ')');
  return value;
}

// levels = "(" level {"," level} ")";  level = ("D" | "C" | "S" | "H") ["+"] ["~"]
static void parse_levels(Parser *parser, Layout *layout) {
  static const char *const letters[] = {"D", "C", "S", "H"};
  Vec(DimLevel) levels = {0};
  for (bool more = list_begin(parser, '(', ')'); more; more = list_next(parser, ')')) {
    DimLevel level = {(uint8_t)parse_enum(parser, &(EnumNames){letters, 4, false}), false, false};
    level.repeats = accept(parser, '+');
    level.unordered = accept(parser, '~');
    vec_push(parser->arena, &levels, level);
    if (level.type || level.repeats || level.unordered) layout->levels = levels.items;
  }
  if (layout->levels) layout->levels = levels.items, layout->level_count = levels.count;
}

// tiles = tile {tile};  tile = "(" (integer | "*") {"," ...} ")"
static IntsList parse_tiles(Parser *parser) {
  Vec(Ints) tiles = {0};
  do {
    size_t mark = parser->ints.count;
    for (bool more = list_begin(parser, '(', ')'); more; more = list_next(parser, ')'))
      push_int(parser, accept(parser, '*') ? TILE_COMBINE : parse_int(parser));
    vec_push(parser->arena, &tiles, pop_ints(parser, mark));
  } while (peek(parser) == '(');
  return (IntsList){tiles.items, tiles.count};
}

// splits = split {split};  split = "(" dimension ":" [index {"," index}] ")"
static IntsList parse_splits(Parser *parser) {
  Vec(Ints) splits = {0};
  do {
    size_t mark = parser->ints.count;
    expect(parser, '(');
    push_int(parser, parse_int(parser));
    for (bool more = list_begin(parser, ':', ')'); more; more = list_next(parser, ')'))
      push_int(parser, parse_int(parser));
    vec_push(parser->arena, &splits, pop_ints(parser, mark));
  } while (peek(parser) == '(');
  return (IntsList){splits.items, splits.count};
}

static ElementType parse_unsigned_type(Parser *parser) {
  expect(parser, '(');
  Span word = peek_word(parser);
  if (!type_is(type_from_name(word), KIND_UNSIGNED)) fail_expecting(parser, "an unsigned type");
  move_to(parser, span_end(word));
  expect(parser, ')');
  return type_from_name(word);
}

// Each is optional, and their order is fixed.
static void parse_layout_details(Parser *parser, Layout *layout) {
  if (accept_word(parser, "D")) parse_levels(parser, layout);
  if (accept_word(parser, "T")) layout->tiles = parse_tiles(parser);
  if (accept_word(parser, "L")) layout->tail_alignment = parse_int_in_parentheses(parser);
  if (layout->tail_alignment == 1) layout->tail_alignment = 0;
  if (accept(parser, '#')) layout->index_type = parse_unsigned_type(parser);
  if (accept(parser, '*')) layout->pointer_type = parse_unsigned_type(parser);
  if (accept_word(parser, "E")) layout->element_bits = parse_int_in_parentheses(parser);
  if (accept_word(parser, "S")) layout->memory_space = parse_int_in_parentheses(parser);
  if (accept_word(parser, "SC")) layout->splits = parse_splits(parser);
  if (accept_word(parser, "P")) {
    descend(parser);
    expect(parser, '(');
    layout->physical_shape = parse_shape(parser);
    expect(parser, ')');
    ascend(parser);
  }
  if (accept_word(parser, "M")) layout->metadata_prefix_bytes = parse_int_in_parentheses(parser);
}

// A brace after a shape may also open a computation's body.
static bool at_layout(Parser *parser) {
  if (peek(parser) != '{') return false;
  char next = peek_after(parser, (Span){parser->at, 1});
  return is_digit(next) || next == '-' || next == ':';
}

static void set_aside_faulty_order(Parser *parser, Layout *layout, const char *at) {
  Ints order = layout->minor_to_major;
  if (ints_are_permutation(parser->scratch, order)) return;
  report_warning(parser->context, parser_location(parser, at),
                 "the layout %s is not an order of dimensions; it counts as row-major",
                 ints_string(parser->scratch, order));
  layout->faulty_order = order;
  layout->minor_to_major = row_major_order(parser->arena, order.count);
}

// layout = "{" [integer {"," integer}] [":" details] "}"
// Leaves `at` on the closing brace. Returns NULL for a faulty annotation.
static const Shape *parse_layout(Parser *parser, const Shape *plain, bool is_annotation) {
  const char *start = parser->at;
  size_t mark = parser->ints.count;
  expect(parser, '{');
  if (peek(parser) != ':') do
      push_int(parser, parse_int(parser));
    while (accept(parser, ','));
  Layout layout = {.minor_to_major = pop_ints(parser, mark)};
  if (accept(parser, ':')) parse_layout_details(parser, &layout);
  if (peek(parser) != '}') fail_expecting(parser, "the \"}\" that ends the layout");
  if (!is_annotation) set_aside_faulty_order(parser, &layout, start);
  const char *problem = shape_is_array(plain)
                            ? layout_problem(parser->scratch, &layout, shape_rank(plain))
                            : "only an array has one";
  if (problem && (!is_annotation || layout.minor_to_major.count != shape_rank(plain)))
    fail_at(parser, start, "bad layout: %s", problem);
  if (problem)
    report_warning(parser->context, parser_location(parser, start), "ignored layout: %s", problem);
  if (problem) return NULL;
  if (layout_is_plain(&layout)) return plain;
  Shape *shape = shape_copy(parser->arena, plain);
  shape->layout = arena_copy(parser->arena, &layout, sizeof layout);
  return shape;
}

// type "[" [dimension {"," dimension}] "]";  dimension = integer | "<=" integer | "?"
// Leaves `at` on the closing bracket.
static const Shape *parse_type_and_dims(Parser *parser) {
  Span word = peek_word(parser);
  ElementType type = type_of_word(word);
  if (!type) fail_expecting(parser, "a shape, such as f32[2,3]");
  move_to(parser, span_end(word));
  int64_t sizes[LIMIT_RANK + 1];
  bool dynamic[LIMIT_RANK + 1];
  size_t rank = 0;
  expect(parser, '[');
  for (bool more = peek(parser) != ']'; more && rank <= LIMIT_RANK; more = accept(parser, ',')) {
    bool unbounded = accept(parser, '?');
    dynamic[rank] = unbounded || accept_symbol(parser, "<=");
    sizes[rank++] = unbounded ? UNBOUNDED_SIZE : parse_int(parser);
  }
  const char *problem = dims_problem(type, (Ints){sizes, rank}, dynamic);
  if (problem) fail_at(parser, word.data, "bad shape: %s", problem);
  if (peek(parser) != ']') fail_expecting(parser, "\",\" or \"]\"");
  return shape_dynamic_array(parser->arena, type, (Ints){sizes, rank}, dynamic);
}

static const Shape *parse_array(Parser *parser, bool is_annotation) {
  const char *start = parser->at;
  bool is_hit;
  Known *known = find_known(parser, VALUE_SHAPE, ']', &is_hit);
  if (is_hit) {
    move_to(parser, start + known->text.size);
    if (span_end(known->text)[-1] == '}' || !at_layout(parser)) return known->value.shape;
    parser->at = start;
  }
  const Shape *plain = parse_type_and_dims(parser), *shape = plain;
  const char *end = parser->at + 1;
  move_to(parser, end);
  if (at_layout(parser)) {
    shape = parse_layout(parser, plain, is_annotation);
    end = parser->at + 1;
    move_to(parser, end);
  }
  if (shape) *known = (Known){span_between(start, end), VALUE_SHAPE, {.shape = shape}};
  return shape ? shape : plain;
}

// "(" [shape {"," shape}] ")"
static Shape *parse_tuple(Parser *parser, bool is_annotation) {
  Vec(const Shape *) elements = {0};
  descend(parser);
  for (bool more = list_begin(parser, '(', ')'); more; more = list_next(parser, ')'))
    vec_push(parser->arena, &elements, parse_any_shape(parser, is_annotation));
  ascend(parser);
  Shape *tuple = NEW(parser->arena, Shape);
  *tuple = (Shape){TYPE_TUPLE, .elements = elements.items, .element_count = elements.count};
  return tuple;
}

// shape = array | tuple | "b(" array ")"
static const Shape *parse_any_shape(Parser *parser, bool is_annotation) {
  if (peek(parser) == '(') return parse_tuple(parser, is_annotation);
  if (peek(parser) != 'b' || peek_at(parser, 1) != '(') return parse_array(parser, is_annotation);
  const char *start = parser->at++;
  Shape *buffer = parse_tuple(parser, is_annotation);
  if (buffer->element_count != 1 || !shape_is_array(buffer->elements[0]))
    fail_at(parser, start, "bad shape: a buffer holds one array");
  buffer->type = TYPE_BUFFER;
  return buffer;
}

const Shape *parse_shape(Parser *parser) { return parse_any_shape(parser, false); }

const Shape *parse_annotated_shape(Parser *parser) { return parse_any_shape(parser, true); }

void print_shapes(Buffer *out, Shapes shapes, bool with_indices) {
  for (size_t i = 0; i < shapes.count; i++) {
    if (with_indices) print_separator(out, i);
    else if (i) buffer_append_text(out, ", ");
    shape_print(out, shapes.items[i], true);
  }
}
