#include "aot/c/text.h"

#include "base/table.h"

Span next_token(Span *code) {
  const char *at = code->data, *end = span_end(*code);
  while (at < end && (is_space(*at) || (*at == '/' && at + 1 < end && at[1] == '/'))) {
    if (is_space(*at++)) continue;
    while (at < end && *at != '\n') at++;
  }
  const char *start = at;
  if (at < end && is_identifier_character(*at)) {
    while (at < end && (is_identifier_character(*at) || (is_digit(*start) && *at == '.'))) at++;
  } else if (at < end && *at++ == '"') {
    while (at < end && *at != '"') at += *at == '\\' && at + 1 < end ? 2 : 1;
    at += at < end;
  }
  *code = span_between(at, end);
  return span_between(start, at);
}

Span next_identifier(Span *code) {
  Span token = next_token(code);
  while (token.size && !is_letter(*token.data) && *token.data != '_') token = next_token(code);
  return token;
}

// The name in a line such as "const float x = 1;", or nothing.
static Span declared_constant(Span line) {
  if (!span_ends_with(line, SPAN(";")) || !span_consume(&line, SPAN("const "))) return (Span){0};
  next_token(&line);
  Span name = next_token(&line);
  size_t semicolon = span_find_byte(line, ';');
  return span_starts_with(line, SPAN(" = ")) && semicolon + 1 == line.size ? name : (Span){0};
}

Span drop_unused_constants(Arena *arena, Span code) {
  Vec(Span) lines = {0};
  while (code.size) vec_push(arena, &lines, span_split(&code, '\n'));
  Table used = {.arena = arena};
  for (size_t i = lines.count; i--;) {
    Span rest = lines.items[i], name = declared_constant(rest);
    if (name.size && !table_get(&used, name)) lines.items[i].size = rest.size = 0;
    for (Span word; (word = next_identifier(&rest)).size;) table_set(&used, word, &used);
  }
  Buffer out = {.arena = arena};
  for (size_t i = 0; i < lines.count; i++) {
    if (!lines.items[i].size) continue;
    buffer_append(&out, lines.items[i]);
    buffer_append_byte(&out, '\n');
  }
  return buffer_span(&out);
}

void append_indented(Buffer *out, Span code) {
  for (int depth = 1; code.size;) {
    Span line = span_trim(span_split(&code, '\n'));
    int indent = span_starts_with(line, SPAN("#")) ? 0 : depth - span_starts_with(line, SPAN("}"));
    buffer_format(out, "%*s%.*s\n", line.size ? 2 * indent : 0, "", SPAN_ARGS(line));
    for (Span token; (token = next_token(&line)).size;)
      depth += span_is(token, "{") - span_is(token, "}");
  }
}

void append_c_string(Buffer *out, Span text) {
  buffer_append_byte(out, '"');
  for (size_t i = 0; i < text.size; i++) {
    unsigned char c = (unsigned char)text.data[i];
    // A star could help to start or end a comment, and a question mark a trigraph.
    if (c < ' ' || c > '~' || strchr("\"\\*?", c)) buffer_format(out, "\\%03o", c);
    else buffer_append_byte(out, (char)c);
  }
  buffer_append_byte(out, '"');
}
