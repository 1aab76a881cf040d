// The tokens of HLO text, and the parser's errors.
#include "hlo/text/scan.h"

#include <math.h>

#include "base/decode/text.h"
#include "base/format/escape.h"
#include "base/format/number.h"
#include "base/limits.h"

static bool run_rule(Parser *parser, void (*rule)(Parser *, void *), void *result) {
  jmp_buf escape;
  if (setjmp(escape)) return false;
  parser->escape = &escape;
  skip_space_and_comments(parser);
  rule(parser, result);
  if (parser->at != parser->end) fail_expecting(parser, "the end of the text");
  return !parser->has_failed;
}

bool parser_run(Arena *arena, HloInput input, Span text, void (*rule)(Parser *, void *result),
                void *result) {
  Context *context = arena_context(arena);
  Arena *scratch = arena_new(context);
  Parser *parser = NEW(scratch, Parser);
  parser->at = text.data;
  parser->end = span_end(text);
  parser->context = context;
  parser->arena = arena;
  parser->scratch = parser->bytes.arena = scratch;
  parser->input = input;
  bool parsed = run_rule(parser, rule, result);
  arena_free(scratch);
  return parsed;
}

Location parser_location(const Parser *parser, const char *at) {
  HloInput input = parser->input;
  if (!input.text) return location_of_file(input.source);
  return location_in_text(input.source, input.source->bytes.data + (at - input.text));
}

void give_up(Parser *parser) { longjmp(*parser->escape, 1); }

void fail_at(Parser *parser, const char *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vreport(parser->context, SEVERITY_ERROR, parser_location(parser, at), format, arguments);
  va_end(arguments);
  give_up(parser);
}

void fail_expecting(Parser *parser, const char *what) {
  if (parser->at == parser->end)
    fail_at(parser, parser->at, "expected %s, but the text ends", what);
  Span rest = span_between(parser->at, parser->end);
  size_t size = span_utf8_length(rest) ? span_utf8_length(rest) : 1;
  if (hlo_is_name_character(rest.data[0]) || rest.data[0] == '%')
    while (hlo_is_name_character(peek_at(parser, size))) size++;
  fail_at(parser, parser->at, "expected %s, found %s", what,
          quoted(parser->context, span_take(rest, size)));
}

void fail_expecting_character(Parser *parser, char punctuation) {
  fail_expecting(parser, (const char[]){'"', punctuation, '"', '\0'});
}

void descend(Parser *parser) {
  if (++parser->depth > LIMIT_HLO_NESTING)
    fail_at(parser, parser->at, "this is nested deeper than the limit of %d", LIMIT_HLO_NESTING);
}

// In a layout, "#(u32)" gives the type of indices. Any other "#" starts a comment.
static bool starts_index_type(Span text) {
  size_t ahead = 1;
  while (ahead < text.size && text.data[ahead] == ' ') ahead++;
  Span rest = span_drop(text, ahead);
  return span_consume(&rest, SPAN("(")) &&
         (ahead == 1 || (rest.size > 1 && is_letter(rest.data[0]) && is_digit(rest.data[1])));
}

size_t comment_length(Span text) {
  if (span_starts_with(text, SPAN("/*"))) {
    size_t inside = span_find(span_drop(text, 2), SPAN("*/"));
    return inside == SPAN_NOT_FOUND ? inside : inside + 4;
  }
  if (span_starts_with(text, SPAN("#")) ? starts_index_type(text)
                                        : !span_starts_with(text, SPAN("//")))
    return 0;
  size_t length = 0;
  while (length < text.size && text.data[length] != '\n' && text.data[length] != '\r') length++;
  return length;
}

static bool skip_comment(Parser *parser) {
  Span rest = span_between(parser->at, parser->end);
  size_t length = comment_length(rest);
  if (length == SPAN_NOT_FOUND) fail_at(parser, parser->at, "this comment is never closed");
  if (span_is(span_trim(span_take(rest, length)), "// -----")) parser->separator = parser->at;
  parser->at += length;
  return length > 0;
}

static bool skip_wide_space(Parser *parser) {
  size_t length = text_wide_space_length(span_between(parser->at, parser->end));
  parser->at += length;
  return length > 0;
}

void skip_space_and_comments(Parser *parser) {
  for (;;) {
    char first = peek(parser);
    if (is_space(first)) parser->at++;
    else if (first == '/' || first == '#' ? !skip_comment(parser)
                                          : !(first & 0x80) || !skip_wide_space(parser))
      return;
  }
}

bool accept_symbol(Parser *parser, const char *symbol) {
  if (peek(parser) != symbol[0]) return false;
  if (!span_starts_with(span_between(parser->at, parser->end), span_of(symbol))) return false;
  move_to(parser, parser->at + strlen(symbol));
  return true;
}

Known *find_known(Parser *parser, ValueKind kind, char closer, bool *is_hit) {
  Span rest = span_between(parser->at, parser->end), head = span_take(rest, LONGEST_KNOWN);
  Known *known =
      &parser->known[span_hash(span_take(head, span_find_byte(head, closer))) % KNOWN_COUNT];
  *is_hit = known->kind == kind && known->text.size && span_starts_with(rest, known->text);
  return known;
}

Span peek_word(const Parser *parser) {
  const char *at = parser->at;
  if (is_letter(peek(parser)) || peek(parser) == '_')
    while (at < parser->end && hlo_is_name_character(*at)) at++;
  return span_between(parser->at, at);
}

char peek_after(Parser *parser, Span word) {
  const char *start = parser->at;
  move_to(parser, span_end(word));
  char next = peek(parser);
  parser->at = start;
  return next;
}

bool accept_word(Parser *parser, const char *word) {
  if (peek(parser) != word[0]) return false;
  Span found = peek_word(parser);
  if (!span_is(found, word)) return false;
  move_to(parser, span_end(found));
  return true;
}

Span parse_word(Parser *parser, const char *what) {
  Span word = peek_word(parser);
  if (!word.size) fail_expecting(parser, what);
  move_to(parser, span_end(word));
  return word;
}

Span parse_name(Parser *parser, const char *what) {
  if (peek(parser) == '%' && (is_letter(peek_at(parser, 1)) || peek_at(parser, 1) == '_'))
    parser->at++;
  return parse_word(parser, what);
}

Span parse_key(Parser *parser) {
  Span key = peek_word(parser);
  if (!key.size) fail_expecting(parser, "an attribute's name");
  if (peek_at(parser, key.size) != '=')
    fail_at(parser, span_end(key), "expected \"=\" right after %s", quoted(parser->context, key));
  move_to(parser, span_end(key) + 1);
  return key;
}

static _Noreturn void fail_with_choices(Parser *parser, Span word, const char *const *choices,
                                        size_t count) {
  Buffer list = {.arena = parser->scratch};
  for (size_t i = 0; i < count; i++)
    if (choices[i]) buffer_format(&list, "%s%s", list.size ? ", " : "", choices[i]);
  fail_at(parser, word.data, "%s is not one of %s", quoted(parser->context, word),
          buffer_text(&list));
}

size_t parse_key_of(Parser *parser, const char *const *keys, size_t count, unsigned *seen) {
  Span key = parse_key(parser);
  for (size_t i = 0; i < count; i++) {
    if (!keys[i] || keys[i][0] != key.data[0] || !span_is(key, keys[i])) continue;
    if (*seen >> i & 1) fail_at(parser, key.data, "%s is given twice", keys[i]);
    *seen |= 1U << i;
    return i;
  }
  fail_with_choices(parser, key, keys, count);
}

// As in XLA, a number up to 2^64 - 1 is taken, and keeps its bits.
int64_t scan_int(Parser *parser) {
  const char *start = parser->at;
  bool negative = peek(parser) == '-';
  if (!is_digit(peek_at(parser, negative))) fail_expecting(parser, "an integer");
  uint64_t value = 0;
  bool overflows = false;
  for (parser->at += negative; is_digit(peek(parser)); parser->at++) {
    overflows |= __builtin_mul_overflow(value, 10, &value);
    overflows |= __builtin_add_overflow(value, (uint64_t)(*parser->at - '0'), &value);
  }
  if (overflows || (negative && value > UINT64_C(1) << 63))
    fail_at(parser, start, "this integer does not fit 64 bits");
  return (int64_t)(negative ? -value : value);
}

int64_t parse_int(Parser *parser) {
  const char *start = parser->at;
  int64_t value = scan_int(parser);
  if (peek(parser) == '.') {
    parser->at = start;
    fail_expecting(parser, "an integer");
  }
  move_to(parser, parser->at);
  return value;
}

int64_t parse_int32(Parser *parser) {
  const char *start = parser->at;
  int64_t value = parse_int(parser);
  if (value != (int32_t)value) fail_at(parser, start, "this integer does not fit 32 bits");
  return value;
}

static uint64_t parse_nan_payload(Parser *parser) {
  const char *start = parser->at;
  uint64_t payload = 0;
  for (parser->at += strlen("(0x"); payload >> 52 == 0 && digit_value(peek(parser)) < 16;
       parser->at++)
    payload = payload << 4 | digit_value(peek(parser));
  if (!payload || payload >> 52) fail_at(parser, start, "no NaN has this payload");
  expect(parser, ')');
  return payload;
}

static double parse_special_real(Parser *parser, uint64_t *payload) {
  double sign = peek(parser) == '-' ? -1 : 1;
  parser->at += sign < 0;
  if (accept_word(parser, "inf")) return sign * INFINITY;
  if (!accept_word(parser, "nan")) fail_expecting(parser, "a number");
  if (span_starts_with(span_between(parser->at, parser->end), SPAN("(0x")))
    *payload = parse_nan_payload(parser);
  return copysign(NAN, sign);
}

// To XLA, "-0" is an integer and has no sign.
static bool is_integer_zero(Span digits) {
  while (span_consume(&digits, SPAN("0"))) continue;
  return digits.size == 0;
}

double parse_real(Parser *parser, uint64_t *payload) {
  *payload = 0;
  bool negative = peek(parser) == '-';
  Span rest = span_between(parser->at + negative, parser->end);
  double value;
  size_t size = negative || is_digit(peek(parser)) ? scan_decimal(rest, &value) : 0;
  if (size == 0) return parse_special_real(parser, payload);
  if (isinf(value)) fail_at(parser, parser->at, "this number is too large for f64");
  move_to(parser, rest.data + size);
  if (value == 0 && is_integer_zero(span_take(rest, size))) return 0;
  return copysign(value, 0.5 - negative); // A branch on the sign of weights would be a guess.
}

bool parse_bool(Parser *parser) {
  if (accept_word(parser, "true")) return true;
  if (!accept_word(parser, "false")) fail_expecting(parser, "true or false");
  return false;
}

int64_t parse_enum(Parser *parser, const EnumNames *names) {
  Span word = parse_word(parser, "a name");
  int64_t value = enum_value(names, word);
  if (value < 0) value = enum_value(&(EnumNames){names->items, names->count, true}, word);
  if (value < 0) fail_with_choices(parser, word, names->items, names->count);
  return value;
}

Ints pop_ints(Parser *parser, size_t mark) {
  size_t count = parser->ints.count - mark;
  parser->ints.count = mark;
  return count ? ints_copy(parser->arena, (Ints){parser->ints.items + mark, count}) : NO_INTS;
}

Ints parse_ints_between(Parser *parser, char open, char close) {
  size_t mark = parser->ints.count;
  for (bool more = list_begin(parser, open, close); more; more = list_next(parser, close))
    push_int(parser, parse_int(parser));
  return pop_ints(parser, mark);
}

const char *closing_quote(const char *at, const char *end) {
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
