// The text of each kind of attribute value: the simple kinds here, and a table of the others.
#include <float.h>
#include <math.h>

#include "base/format/number.h"
#include "hlo/text/syntax.h"

// What follows the brace that closes the one at `at`, or NULL. Only strings hide a brace.
static const char *json_end(const char *at, const char *end) {
  for (size_t depth = 0; at < end; at++) {
    if (*at == '{') depth++;
    if (*at == '}' && --depth == 0) return at + 1;
    if (*at != '"') continue;
    at = closing_quote(at, end);
    if (!at) break;
  }
  return NULL;
}

Span parse_config(Parser *parser) {
  if (peek(parser) != '{') return parse_string(parser);
  const char *start = parser->at, *end = json_end(start, parser->end);
  if (!end) fail_at(parser, start, "this JSON object is never closed");
  move_to(parser, end);
  return span_between(start, end);
}

void print_config(Buffer *out, Span text) {
  bool is_json =
      text.size && text.data[0] == '{' && json_end(text.data, span_end(text)) == span_end(text);
  if (is_json) buffer_append(out, text);
  else buffer_append_quoted(out, text);
}

static const char *const bool_words[] = {"false", "true"};
static const EnumNames bools = {bool_words, COUNT_OF(bool_words), false};

void print_ints(Buffer *out, Ints ints) {
  buffer_append_byte(out, '{');
  ints_print(out, ints);
  buffer_append_byte(out, '}');
}

IntsList parse_ints_list(Parser *parser) {
  Vec(Ints) lists = {0};
  for (bool more = list_begin(parser, '{', '}'); more; more = list_next(parser, '}'))
    vec_push(parser->arena, &lists, parse_ints(parser));
  return (IntsList){lists.items, lists.count};
}

void print_ints_list(Buffer *out, IntsList lists) {
  buffer_append_byte(out, '{');
  for (size_t i = 0; i < lists.count; i++) {
    if (i) buffer_append_byte(out, ',');
    print_ints(out, lists.items[i]);
  }
  buffer_append_byte(out, '}');
}

static Alias parse_alias(Parser *parser, bool of_module) {
  static const char *const words[] = {"may-alias", "must-alias"};
  Alias alias = {.output_index = parse_ints(parser)};
  expect(parser, ':');
  expect(parser, '(');
  alias.operand = parse_int(parser);
  expect(parser, ',');
  alias.operand_index = parse_ints(parser);
  if (of_module && accept(parser, ','))
    alias.must_alias = parse_enum(parser, &(EnumNames){words, COUNT_OF(words), false});
  expect(parser, ')');
  return alias;
}

Aliases parse_aliases(Parser *parser, bool of_module) {
  Vec(Alias) aliases = {0};
  for (bool more = list_begin(parser, '{', '}'); more;
       more = list_next(parser, '}') && !accept(parser, '}'))
    vec_push(parser->arena, &aliases, parse_alias(parser, of_module));
  return (Aliases){aliases.items, aliases.count};
}

void print_aliases(Buffer *out, Aliases aliases, bool of_module) {
  buffer_append_text(out, of_module ? "{ " : "{");
  for (size_t i = 0; i < aliases.count; i++) {
    Alias alias = aliases.items[i];
    if (i) buffer_append_text(out, ", ");
    print_ints(out, alias.output_index);
    buffer_format(out, ": (%lld, ", (long long)alias.operand);
    print_ints(out, alias.operand_index);
    if (of_module) buffer_append_text(out, alias.must_alias ? ", must-alias" : ", may-alias");
    buffer_append_byte(out, ')');
  }
  buffer_append_text(out, of_module ? " }" : "}");
}

static Ints parse_enums(Parser *parser, const EnumNames *names) {
  size_t mark = parser->ints.count;
  for (bool more = list_begin(parser, '{', '}'); more; more = list_next(parser, '}'))
    push_int(parser, parse_enum(parser, names));
  return pop_ints(parser, mark);
}

static void print_enums(Buffer *out, const EnumNames *names, Ints values) {
  buffer_append_byte(out, '{');
  for (size_t i = 0; i < values.count; i++) {
    if (i) buffer_append_byte(out, ',');
    buffer_append_text(out, enum_name(names, values.items[i]));
  }
  buffer_append_byte(out, '}');
}

static Shapes parse_shapes(Parser *parser) {
  Vec(const Shape *) shapes = {0};
  for (bool more = list_begin(parser, '{', '}'); more; more = list_next(parser, '}'))
    vec_push(parser->arena, &shapes, parse_shape(parser));
  return (Shapes){shapes.items, shapes.count};
}

static double parse_f32(Parser *parser) {
  const char *start = parser->at;
  uint64_t payload;
  double value = parse_real(parser, &payload);
  if (fabs(value) > FLT_MAX) fail_at(parser, start, "this number is too large for f32");
  return (float)value;
}

static const struct {
  HloValue (*parse)(Parser *parser);
  void (*print)(Buffer *out, HloValue value);
} compound_kinds[VALUE_KIND_COUNT] = {
    [VALUE_WINDOW] = {parse_window, print_window},
    [VALUE_SLICE] = {parse_slice, print_slice},
    [VALUE_PADDING] = {parse_padding, print_padding},
    [VALUE_PAIRS] = {parse_pairs, print_pairs},
    [VALUE_SPARSITY] = {parse_sparsity, print_sparsity},
    [VALUE_CONV_DIMS] = {parse_conv_dims, print_conv_dims},
    [VALUE_REPLICA_GROUPS] = {parse_replica_groups, print_replica_groups},
    [VALUE_LITERAL] = {parse_typed_literal, print_typed_literal},
    [VALUE_SHARDING] = {parse_sharding, print_sharding},
    [VALUE_DOMAIN] = {parse_domain, print_domain},
    [VALUE_FRONTEND] = {parse_frontend, print_frontend},
    [VALUE_STATISTICS] = {parse_statistics, print_statistics},
    [VALUE_ACCURACY] = {parse_accuracy, print_accuracy},
    [VALUE_ORIGIN] = {parse_origin, print_origin},
    [VALUE_METADATA] = {parse_metadata, print_metadata},
};

HloValue parse_value(Parser *parser, const AttributeInfo *attribute) {
  switch (attribute->kind) {
  case VALUE_INT: return (HloValue){.integer = parse_int(parser)};
  case VALUE_INT32: return (HloValue){.integer = parse_int32(parser)};
  case VALUE_BOOL: return (HloValue){.integer = parse_bool(parser)};
  case VALUE_ENUM:
  case VALUE_NAMED_ENUM: return (HloValue){.integer = parse_enum(parser, attribute->names)};
  case VALUE_FLOAT: return (HloValue){.real = parse_f32(parser)};
  case VALUE_STRING: return (HloValue){.string = parse_string(parser)};
  case VALUE_CONFIG: return (HloValue){.string = parse_config(parser)};
  case VALUE_INTS: return (HloValue){.ints = parse_ints(parser)};
  case VALUE_ENUMS: return (HloValue){.ints = parse_enums(parser, attribute->names)};
  case VALUE_BOOLS: return (HloValue){.ints = parse_enums(parser, &bools)};
  case VALUE_INTS_LIST: return (HloValue){.lists = parse_ints_list(parser)};
  case VALUE_ALIASES: return (HloValue){.aliases = parse_aliases(parser, false)};
  case VALUE_SHAPE: return (HloValue){.shape = parse_shape(parser)};
  case VALUE_SHAPES: return (HloValue){.shapes = parse_shapes(parser)};
  default: return compound_kinds[attribute->kind].parse(parser);
  }
}

void print_value(Buffer *out, const AttributeInfo *attribute, HloValue value) {
  switch (attribute->kind) {
  case VALUE_INT:
  case VALUE_INT32: buffer_append_int(out, value.integer); break;
  case VALUE_BOOL: buffer_append_text(out, bool_words[value.integer != 0]); break;
  case VALUE_ENUM:
  case VALUE_NAMED_ENUM: buffer_append_text(out, enum_name(attribute->names, value.integer)); break;
  case VALUE_FLOAT: buffer_append_float(out, (float)value.real); break;
  case VALUE_STRING: buffer_append_quoted(out, value.string); break;
  case VALUE_CONFIG: print_config(out, value.string); break;
  case VALUE_INTS: print_ints(out, value.ints); break;
  case VALUE_ENUMS: print_enums(out, attribute->names, value.ints); break;
  case VALUE_BOOLS: print_enums(out, &bools, value.ints); break;
  case VALUE_INTS_LIST: print_ints_list(out, value.lists); break;
  case VALUE_ALIASES: print_aliases(out, value.aliases, false); break;
  case VALUE_SHAPE: shape_print(out, value.shape, true); break;
  case VALUE_SHAPES:
    buffer_append_byte(out, '{');
    print_shapes(out, value.shapes, false);
    buffer_append_byte(out, '}');
    break;
  default: compound_kinds[attribute->kind].print(out, value); break;
  }
}
