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

static int digit_value(char c) {
  if (is_digit(c)) return c - '0';
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : 16;
}

// Takes from `least` to `most` digits; -1 if there are too few or the value passes `largest`.
static int32_t take_digits(Span *rest, int base, size_t least, size_t most, int32_t largest) {
  int32_t value = 0;
  size_t count = 0;
  for (; count < most && count < rest->size && digit_value(rest->data[count]) < base; count++) {
    value = value * base + digit_value(rest->data[count]);
    if (value > largest) return -1;
  }
  *rest = span_drop(*rest, count);
  return count < least ? -1 : value;
}

static void append_utf8(Buffer *out, int32_t code) {
  static const int leads[] = {0, 0xc0, 0xe0, 0xf0};
  int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  buffer_append_byte(out, (char)(leads[extra] | code >> 6 * extra));
  while (extra--) buffer_append_byte(out, (char)(0x80 | (code >> 6 * extra & 0x3f)));
}

// `rest` starts after a backslash, and is not empty.
static bool take_escape(Span *rest, Buffer *out) {
  static const char letters[] = "abfnrtv\\?'\"", meanings[] = "\a\b\f\n\r\t\v\\?'\"";
  char first = rest->data[0];
  const char *letter = memchr(letters, first, sizeof letters - 1);
  if (!is_digit(first)) *rest = span_drop(*rest, 1);
  int32_t code = -1;
  if (letter) code = (uint8_t)meanings[letter - letters];
  else if (is_digit(first)) code = take_digits(rest, 8, 1, 3, 0xff);
  else if (first == 'x' || first == 'X') code = take_digits(rest, 16, 1, SIZE_MAX, 0xff);
  else if (first == 'u') code = take_digits(rest, 16, 4, 4, 0xffff);
  else if (first == 'U') code = take_digits(rest, 16, 8, 8, 0x10ffff);
  if (code < 0 || (code >= 0xd800 && code < 0xe000)) return false;
  if (first == 'u' || first == 'U') append_utf8(out, code);
  else buffer_append_byte(out, (char)code);
  return true;
}

static Span unescape(Parser *parser, Span rest) {
  Buffer out = {.arena = parser->arena};
  buffer_reserve(&out, rest.size);
  for (size_t plain; (plain = span_find_byte(rest, '\\')) != SPAN_NOT_FOUND;) {
    const char *escape = rest.data + plain;
    buffer_append(&out, span_take(rest, plain));
    rest = span_drop(rest, plain + 1);
    if (!take_escape(&rest, &out)) fail_at(parser, escape, "this escape has no meaning");
  }
  buffer_append(&out, rest);
  return buffer_span(&out);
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

static bool needs_escape(char c) {
  return (uint8_t)(c - ' ') > '~' - ' ' || c == '"' || c == '\'' || c == '\\';
}

void print_string(Buffer *out, Span text) {
  static const char specials[] = "\n\r\t\"'\\", letters[] = "nrt\"'\\";
  buffer_append_byte(out, '"');
  while (text.size) {
    size_t plain = 0;
    while (plain < text.size && !needs_escape(text.data[plain])) plain++;
    buffer_append(out, span_take(text, plain));
    if (plain == text.size) break;
    uint8_t byte = (uint8_t)text.data[plain];
    const char *special = memchr(specials, byte, sizeof specials - 1);
    char octal[] = {'\\', (char)('0' + byte / 64), (char)('0' + byte / 8 % 8),
                    (char)('0' + byte % 8)};
    if (special) octal[1] = letters[special - specials];
    buffer_append(out, (Span){octal, special ? 2 : 4});
    text = span_drop(text, plain + 1);
  }
  buffer_append_byte(out, '"');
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
  else print_string(out, text);
}
