// Going on after an instruction that is at fault, so that one run shows the errors of all. Where it
// is not plain that the next instruction has been found, the parse ends instead.
#include "hlo/text/grammar.h"

// Whether `text` starts as an instruction does:  ["ROOT"] ["%"] name " ="
static bool starts_instruction(Span text, Span *name) {
  span_consume(&text, SPAN("ROOT "));
  span_consume(&text, SPAN("%"));
  *name = (Span){text.data, 0};
  while (name->size < text.size && hlo_is_name_character(text.data[name->size])) name->size++;
  return name->size && span_starts_with(span_drop(text, name->size), SPAN(" ="));
}

// What follows the string or comment at the front, or else the first character.
static Span skip_one(Span text) {
  if (span_consume(&text, SPAN("//"))) return span_drop(text, span_find_byte(text, '\n'));
  if (span_consume(&text, SPAN("/*"))) return span_drop(text, span_find(text, SPAN("*/")));
  if (span_consume(&text, SPAN("\"")))
    while (text.size && text.data[0] != '"') text = span_drop(text, text.data[0] == '\\' ? 2 : 1);
  return span_drop(text, 1);
}

// The next line outside braces that starts an instruction or ends the computation, or NULL.
static const char *find_next_instruction(Span text) {
  bool starts_line = false;
  Span name;
  for (size_t depth = 0; text.size; text = skip_one(text)) {
    char first = text.data[0];
    if (depth == 0 && first == '}') return starts_line ? text.data : NULL;
    if (depth == 0 && starts_line && starts_instruction(text, &name)) return text.data;
    if (first == '{') depth++;
    if (first == '}') depth--;
    starts_line = first == '\n' || (starts_line && is_space(first));
  }
  return NULL;
}

bool recover(Parser *parser, Scope *scope) {
  Span rest = span_between(scope->latest, parser->end), name;
  const char *next = find_next_instruction(rest);
  if (!next || !starts_instruction(rest, &name) ||
      !report_has_room(parser->context, SEVERITY_ERROR))
    return false;
  parser->has_failed = true;
  parser->scope = scope;
  parser->operands.count = parser->ints.count = parser->bytes.size = 0;
  if (name_index_find(&scope->names, name) == NO_ID) {
    if (scope->latest_shape) declare_stand_in(parser, name, scope->latest_shape);
    else table_set(&scope->shapeless, name, scope);
  }
  parser->at = next;
  return true;
}
