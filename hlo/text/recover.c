// Going on after an instruction that is at fault, so that one run shows the errors of all. Where it
// is not plain that the next instruction has been found, the parse ends instead.
#include "hlo/text/grammar.h"

// Whether `text` starts as an instruction does, and as no attribute can:
//   ["ROOT"] ["%"] name space "="
static bool starts_instruction(Span text, Span *name) {
  if (span_consume(&text, SPAN("ROOT "))) text = span_trim(text);
  span_consume(&text, SPAN("%"));
  *name = (Span){text.data, 0};
  while (name->size < text.size && hlo_is_name_character(text.data[name->size])) name->size++;
  text = span_drop(text, name->size);
  return name->size && text.size && is_space(text.data[0]) &&
         span_starts_with(span_trim(text), SPAN("="));
}

// What follows the string or comment at the front, or else the first character.
static Span skip_token(Span text) {
  if (text.data[0] == '"') {
    const char *close = closing_quote(text.data, span_end(text));
    return span_between(close ? close + 1 : span_end(text), span_end(text));
  }
  size_t length = comment_length(text);
  return span_drop(text, length ? length : 1);
}

// The next line outside braces that starts an instruction or ends the computation, or NULL.
static const char *find_next_instruction(Span text) {
  text = span_trim(text);
  bool starts_line = false;
  Span name;
  for (size_t depth = 0; text.size; text = skip_token(text)) {
    char first = text.data[0];
    if (depth == 0 && first == '}') return starts_line ? text.data : NULL;
    if (depth == 0 && starts_line && starts_instruction(text, &name)) return text.data;
    if (first == '{') depth++;
    if (first == '}') depth--;
    starts_line = first == '\n' || (starts_line && is_space(first));
  }
  return NULL;
}

// Any name before an "=" may be an instruction's, so no use of it may be called a mistake.
static void note_skipped_names(NameScope *scope, Span skipped) {
  while (span_find_byte(skipped, '=') != SPAN_NOT_FOUND) {
    Span before = span_trim(span_split(&skipped, '='));
    size_t start = before.size;
    while (start && hlo_is_name_character(before.data[start - 1])) start--;
    table_set(&scope->skipped_names, span_drop(before, start), scope);
  }
}

bool recover(Parser *parser, NameScope *scope) {
  Span rest = span_between(scope->latest, parser->end), name;
  const char *next = find_next_instruction(rest);
  if (!next || !starts_instruction(rest, &name) ||
      !report_has_room(parser->context, SEVERITY_ERROR))
    return false;
  parser->has_failed = true;
  parser->scope = scope;
  parser->operands.count = parser->ints.count = parser->bytes.size = 0;
  if (scope->latest_shape && name_index_find(&scope->names, name) == NO_ID)
    declare_stand_in(parser, name, scope->latest_shape);
  note_skipped_names(scope, span_between(scope->latest, next));
  parser->at = next;
  return true;
}
