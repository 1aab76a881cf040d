// Quoted strings, with C's escapes, and the JSON objects that may stand in for them.
#include "hlo/text/syntax.h"

// The closing quote of the string that opens at `at`, or NULL.
static const char *closing_quote(const char *at, const char *end) {
  const char *open = at;
  while ((at = memchr(at + 1, '"', (size_t)(end - at - 1)))) {
    const char *before = at;
    while (before - 1 > open && before[-1] == '\\') before--;
    if ((at - before) % 2 == 0) return at;
  }
  return NULL;
}

static Span unescape(Parser *parser, Span text) {
  char *bytes = arena_alloc(parser->arena, text.size), *to = bytes;
  for (const char *at = text.data, *end = span_end(text); at < end;) {
    const char *start = at++;
    if (*start == '\\') at = escape_read(at, end, &to);
    else *to++ = *start;
    if (!at) fail_at(parser, start, "this backslash starts no valid escape");
  }
  return span_between(bytes, to);
}

Span parse_string(Parser *parser) {
  if (peek(parser) != '"') fail_expecting(parser, "a string");
  const char *close = closing_quote(parser->at, parser->end);
  if (!close) fail_at(parser, parser->at, "this string is never closed");
  Span text = span_between(parser->at + 1, close);
  if (memchr(text.data, '\\', text.size)) text = unescape(parser, text);
  move_to(parser, close + 1);
  return text;
}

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
