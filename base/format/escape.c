// Reading and writing backslash escapes.
#include "base/format/escape.h"

#include "base/bytewise.h"

enum { LAST_CODE_POINT = 0x10ffff, ESCAPED_AT_ONCE = 4096 };

// Takes up to `most` digits, and returns how many there were.
static inline size_t take_digits(const char **at, const char *end, unsigned base, size_t most,
                                 uint32_t *value) {
  size_t count = 0;
  for (*value = 0; count < most && *at != end && digit_value(**at) < base; count++)
    *value = *value * base + digit_value(*(*at)++);
  return count;
}

char *encode_utf8(char *to, uint32_t code) {
  static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
  int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *to++ = (char)(leads[following] | code >> 6 * following);
  while (following--) *to++ = (char)(0x80 | (code >> 6 * following & 0x3f));
  return to;
}

// Joins a high surrogate with a low one, if that is escaped next.
static const char *join_surrogates(const char *at, const char *end, uint32_t *code) {
  if (*code >> 10 != 0xd800 >> 10 || !span_starts_with(span_between(at, end), SPAN("\\u")))
    return at;
  const char *after = at + 2;
  uint32_t low;
  if (take_digits(&after, end, 16, 4, &low) != 4 || low >> 10 != 0xdc00 >> 10) return at;
  *code = 0x10000 + ((*code & 0x3ff) << 10 | (low & 0x3ff));
  return after;
}

const char *escape_read(const char *at, const char *end, char **to) {
  static const char meanings[256] = {
      ['a'] = '\a', ['b'] = '\b',  ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t',
      ['v'] = '\v', ['\\'] = '\\', ['?'] = '?',  ['\''] = '\'', ['"'] = '"'};
  uint32_t code;
  if (at == end) return NULL;
  if (!take_digits(&at, end, 8, 3, &code)) {
    uint8_t letter = (uint8_t)*at++;
    if (letter == 'u' || letter == 'U') {
      size_t count = letter == 'u' ? 4 : 8;
      if (take_digits(&at, end, 16, count, &code) != count || code > LAST_CODE_POINT) return NULL;
      at = join_surrogates(at, end, &code);
      *to = encode_utf8(*to, code);
      return at;
    }
    code = (uint8_t)meanings[letter];
    if (!code && ((letter | 0x20) != 'x' || !take_digits(&at, end, 16, 2, &code))) return NULL;
  }
  *(*to)++ = (char)code;
  return at;
}

static char *escape_byte(char *to, uint8_t byte) {
  static const char letters[256] = {
      ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't', ['"'] = '"', ['\''] = '\'', ['\\'] = '\\'};
  if (letters[byte]) {
    *to++ = '\\';
    *to++ = letters[byte];
  } else if (byte >= ' ' && byte <= '~') {
    *to++ = (char)byte;
  } else {
    *to++ = '\\';
    for (int shift = 6; shift >= 0; shift -= 3) *to++ = (char)('0' + (byte >> shift & 7));
  }
  return to;
}

static bool is_plain(ByteBlock block) {
  ByteBlock marks =
      (block < ' ') | (block == 0x7f) | (block == '"') | (block == '\'') | (block == '\\');
  return bytes_before_mark(marks) == BLOCK_SIZE;
}

// Whether it is quickly seen that no byte needs an escape. Loads overlap at the end.
static bool is_all_plain(Span bytes) {
  if (bytes.size < BLOCK_SIZE) return bytes.size >= 4 && is_plain(block_of_few(bytes));
  for (size_t i = 0; i + BLOCK_SIZE < bytes.size; i += BLOCK_SIZE)
    if (!is_plain(block_at(bytes.data + i))) return false;
  return is_plain(block_at(span_end(bytes) - BLOCK_SIZE));
}

size_t escaped_size(Span bytes) {
  uint8_t sizes[UINT8_MAX + 1];
  char escape[LONGEST_ESCAPE];
  for (size_t byte = 0; byte < COUNT_OF(sizes); byte++)
    sizes[byte] = (uint8_t)(escape_byte(escape, (uint8_t)byte) - escape);
  size_t size = 0;
  for (size_t i = 0; i < bytes.size; i++) size += sizes[(uint8_t)bytes.data[i]];
  return size;
}

void buffer_append_quoted(Buffer *out, Span bytes) {
  buffer_append_byte(out, '"');
  for (; bytes.size; bytes = span_drop(bytes, ESCAPED_AT_ONCE)) {
    Span part = span_take(bytes, ESCAPED_AT_ONCE);
    if (is_all_plain(part)) {
      buffer_append(out, part);
      continue;
    }
    char *to = buffer_reserve(out, part.size * LONGEST_ESCAPE);
    for (size_t i = 0; i < part.size; i++) to = escape_byte(to, (uint8_t)part.data[i]);
    out->size = (size_t)(to - out->data);
  }
  buffer_append_byte(out, '"');
}
