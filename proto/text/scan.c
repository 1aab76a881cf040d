// Comments, names and numbers, and the errors that point at a token.
#include "proto/text/scan.h"

#include "base/decode/text.h"
#include "base/format/number.h"
#include "base/report/suggest.h"

static void take_liberty(Scanner *scanner, Liberty liberty, const char *at) {
  if (!scanner->liberties[liberty]) scanner->liberties[liberty] = at;
}

void scan_past_comments(Scanner *scanner, const char *at) {
  for (const char *end = scanner->end; at != end;) {
    Span rest = span_between(at, end);
    if (is_space(*at)) {
      at++;
    } else if (*at == '#' || span_starts_with(rest, SPAN("//"))) {
      if (*at == '/') take_liberty(scanner, LIBERTY_SLASHES, at);
      while (at != end && *at != '\n' && *at != '\0') at++;
    } else {
      size_t length = *at & 0x80 ? text_wide_space_length(rest) : 0;
      if (length == 0) break;
      take_liberty(scanner, LIBERTY_WIDE_SPACE, at);
      at += length;
    }
  }
  scanner->at = at;
}

bool scan_takes_field_value(Scanner *scanner) {
  if (scan_mark(scanner, ':') || scan_mark(scanner, '<')) return true;
  if (!scan_mark(scanner, '{')) return false;
  scan_word(scanner);
  return scan_peek(scanner) && strchr(":{}<", scan_peek(scanner));
}

Diagnostic *scan_error(const Scanner *scanner, const char *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *error = vreport(scanner->context, SEVERITY_ERROR,
                              location_in_text(scanner->source, at), format, arguments);
  va_end(arguments);
  return error;
}

static const char *describe_token(Scanner token) {
  Span rest = span_between(token.at, token.end);
  if (rest.size == 0) return "the end of the input";
  if (scan_is_at_string(&token)) return "a string";
  Span word = scan_word(&token);
  size_t length = span_utf8_length(rest);
  return quoted(token.context, word.size ? word : span_take(rest, length ? length : 1));
}

bool scan_expected(const Scanner *scanner, const char *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Span expected = arena_vformat(scanner->context->arena, format, arguments);
  va_end(arguments);
  Scanner token = *scanner;
  token.at = at;
  scan_error(scanner, at, "expected %s, found %s", expected.data, describe_token(token));
  return false;
}

static bool continues_number(const char *at) {
  return *at == '.' || ((*at == '-' || *at == '+') && (at[-1] | 0x20) == 'e');
}

Span scan_word(Scanner *scanner) {
  const char *start = scanner->at, *at = start;
  bool is_number = is_digit(scan_peek(scanner)) || scan_peek(scanner) == '.';
  while (at != scanner->end && (is_word_character(*at) || (is_number && continues_number(at))))
    at++;
  scan_from(scanner, at);
  return span_between(start, at);
}

// A value as it is written: the minus is a token of its own.
typedef struct {
  const char *start;
  bool negative;
  Span word;
} Literal;

typedef enum { INTEGER_FITS, INTEGER_TOO_LARGE, INTEGER_MALFORMED } IntegerVerdict;

// integer = decimal | "0" octal | "0x" hex
static IntegerVerdict read_integer(Span word, uint64_t *value) {
  unsigned base = word.size > 1 && word.data[0] == '0' ? 8 : 10;
  if (base == 8 && (word.data[1] | 0x20) == 'x') base = 16, word = span_drop(word, 2);
  IntegerVerdict verdict = word.size ? INTEGER_FITS : INTEGER_MALFORMED;
  *value = 0;
  for (size_t i = 0; i < word.size; i++) {
    unsigned digit = digit_value(word.data[i]);
    if (digit >= base) return INTEGER_MALFORMED;
    if (__builtin_mul_overflow(*value, base, value) || __builtin_add_overflow(*value, digit, value))
      verdict = INTEGER_TOO_LARGE;
  }
  return verdict;
}

static bool integer_value(const Scanner *scanner, ProtoField field, Literal literal,
                          uint64_t *value) {
  NumberType type = field_number_type(field);
  uint64_t magnitude;
  IntegerVerdict verdict = read_integer(literal.word, &magnitude);
  if (verdict == INTEGER_MALFORMED)
    return scan_expected(scanner, literal.word.data, "an integer for \"%s\"", field->name);
  bool is_signed = type.kind != NUMBER_UNSIGNED;
  uint64_t most = UINT64_MAX >> (64 - type.bits + is_signed);
  if (verdict == INTEGER_TOO_LARGE || (literal.negative && !is_signed) ||
      magnitude > most + literal.negative) {
    scan_error(scanner, literal.start, "this number does not fit \"%s\", %s %u-bit integer",
               field->name, is_signed ? "a signed" : "an unsigned", type.bits);
    return false;
  }
  *value = number_to_wire(type, literal.negative ? 0 - magnitude : magnitude);
  return true;
}

// real = decimal ["f"] | "inf" | "infinity" | "nan". Like protobuf, it rounds to a double first.
static bool real_value(const Scanner *scanner, ProtoField field, Literal literal, uint64_t *value) {
  Span word = literal.word;
  bool is_octal = word.size > 1 && word.data[0] == '0' && is_digit(word.data[1]);
  if (word.size > 1 && !is_letter(word.data[0]) && (word.data[word.size - 1] | 0x20) == 'f')
    word.size--;
  double wide;
  if (is_octal || !parse_double(word, &wide))
    return scan_expected(scanner, word.data, "a decimal number for \"%s\"", field->name);
  if (literal.negative) wide = -wide;
  *value = 0;
  if (field->type == PROTOBUF_C_TYPE_DOUBLE) memcpy(value, &wide, sizeof wide);
  else memcpy(value, &(float){(float)wide}, sizeof(float));
  return true;
}

static bool bool_value(const Scanner *scanner, ProtoField field, Literal literal, uint64_t *value) {
  static const Span names[] = {SPAN_INIT("false"), SPAN_INIT("true"), SPAN_INIT("False"),
                               SPAN_INIT("True"),  SPAN_INIT("f"),    SPAN_INIT("t")};
  for (size_t i = 0; i < COUNT_OF(names) && !literal.negative; i++) {
    *value = i % 2;
    if (span_equal(literal.word, names[i])) return true;
  }
  if (!literal.negative && read_integer(literal.word, value) == INTEGER_FITS && *value <= 1)
    return true;
  return scan_expected(scanner, literal.start, "true or false for \"%s\"", field->name);
}

static const ProtobufCEnumValue *find_enum_value(const ProtobufCEnumDescriptor *type, Span name) {
  for (unsigned low = 0, high = type->n_value_names; low < high;) {
    unsigned middle = (low + high) / 2;
    const char *known = type->values_by_name[middle].name;
    size_t same = 0;
    while (same < name.size && name.data[same] == known[same]) same++;
    int order = (same < name.size ? name.data[same] : 0) - known[same];
    if (order == 0) return &type->values[type->values_by_name[middle].index];
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return NULL;
}

// NULL unless exactly one name differs from `name` only in case.
static const ProtobufCEnumValue *find_in_any_case(const ProtobufCEnumDescriptor *type, Span name) {
  const ProtobufCEnumValue *found = NULL;
  for (unsigned i = 0; i < type->n_value_names; i++) {
    const char *known = type->values_by_name[i].name;
    size_t same = 0;
    while (same < name.size && (name.data[same] | 0x20) == (known[same] | 0x20)) same++;
    if (same < name.size || known[same]) continue;
    if (found) return NULL;
    found = &type->values[type->values_by_name[i].index];
  }
  return found;
}

static void report_unknown_value(const Scanner *scanner, const ProtobufCEnumDescriptor *type,
                                 Span name) {
  Suggestions suggestions = {.typed = name};
  for (unsigned i = 0; i < type->n_values; i++)
    suggest_offer(&suggestions, span_of(type->values[i].name));
  Diagnostic *error = scan_error(scanner, name.data, "no %s is named %s", type->short_name,
                                 quoted(scanner->context, name));
  if (!suggest_hint(scanner->context, error, &suggestions))
    report_hint(scanner->context, error, "the names look like %s",
                type->values[type->n_values > 1].name);
}

static bool enum_value(Scanner *scanner, ProtoField field, Literal literal, uint64_t *value) {
  const ProtobufCEnumDescriptor *type = field->descriptor;
  if (literal.negative || (literal.word.size && is_digit(literal.word.data[0])))
    return integer_value(scanner, field, literal, value);
  if (literal.word.size == 0)
    return scan_expected(scanner, literal.start, "the name of a %s for \"%s\"", type->short_name,
                         field->name);
  const ProtobufCEnumValue *named = find_enum_value(type, literal.word);
  if (!named) {
    named = find_in_any_case(type, literal.word);
    take_liberty(scanner, LIBERTY_ENUM_CASE, literal.word.data);
  }
  if (named) *value = (uint64_t)named->value;
  else report_unknown_value(scanner, type, literal.word);
  return named != NULL;
}

bool scan_scalar(Scanner *scanner, ProtoField field, uint64_t *wire_value) {
  Literal literal = {.start = scanner->at};
  literal.negative = scan_mark(scanner, '-');
  literal.word = scan_word(scanner);
  switch (field->type) {
  case PROTOBUF_C_TYPE_ENUM: return enum_value(scanner, field, literal, wire_value);
  case PROTOBUF_C_TYPE_BOOL: return bool_value(scanner, field, literal, wire_value);
  case PROTOBUF_C_TYPE_FLOAT:
  case PROTOBUF_C_TYPE_DOUBLE: return real_value(scanner, field, literal, wire_value);
  default: return integer_value(scanner, field, literal, wire_value);
  }
}

// Quoted strings. Most of a graph's text is in them, so plain runs are copied a block at a time.

enum { BATCH = 256 };

// How many bytes at `at`, of a block's worth, are ASCII and certain to stand for themselves.
static size_t count_plain(const char *at, char quote) {
  ByteBlock block = block_at(at);
  return bytes_before_mark((block == (signed char)quote) | (block == '\\') | (block <= '\n'));
}

bool scan_plain_string(Scanner *scanner, Span *text) {
  const char *quote = scanner->at, *at = quote + 1;
  for (size_t count = BLOCK_SIZE; count == BLOCK_SIZE; at += count) {
    if (scanner->end - at < BLOCK_SIZE) return false;
    count = count_plain(at, *quote);
  }
  if (*at != *quote) return false;
  *text = span_between(quote + 1, at);
  scan_from(scanner, at + 1);
  if (!scan_is_at_string(scanner)) return true;
  scanner->at = quote;
  return false;
}

// Appends up to about BATCH bytes. Returns where it stopped: at the quote, at a fault, or between
// two characters.
static const char *append_batch(Buffer *out, const char *at, const char *end, char quote) {
  char *to = buffer_reserve(out, BATCH + 2 * BLOCK_SIZE);
  for (const char *full = to + BATCH; to < full && at != end;) {
    if (*at == '\\') {
      const char *after = escape_read(at + 1, end, &to);
      if (!after) break;
      at = after;
    } else if (*at == quote || *at == '\n' || *at == '\0') {
      break;
    } else {
      size_t count = end - at >= BLOCK_SIZE ? count_plain(at, quote) : 0;
      if (count) memcpy(to, at, BLOCK_SIZE);
      else *to = *at, count = 1;
      at += count, to += count;
    }
  }
  out->size = (size_t)(to - out->data);
  return at;
}

static bool report_fault(const Scanner *scanner, const char *at) {
  if (at == scanner->end || *at == '\n')
    scan_error(scanner, scanner->at, "this string is not closed on its line");
  else if (*at == '\0') scan_error(scanner, at, "a NUL in a string must be written as \\0");
  else scan_error(scanner, at, "this backslash starts no valid escape");
  return false;
}

bool scan_string(Scanner *scanner, Buffer *out) {
  do {
    const char *at = scanner->at + 1, *end = scanner->end;
    char quote = *scanner->at;
    while (at == end || *at != quote) {
      const char *after = append_batch(out, at, end, quote);
      if (after == at) return report_fault(scanner, at);
      at = after;
    }
    scan_from(scanner, at + 1);
  } while (scan_is_at_string(scanner));
  return true;
}
