// Written out because iconv loads its converters at run time, which a static binary cannot.
#include "base/decode/utf16.h"

#include "base/format/escape.h"

enum { HIGH_SURROGATES = 0xd800, LOW_SURROGATES = 0xdc00, SURROGATE_BITS = 10, LONGEST_UTF8 = 4 };

bool is_utf16(Span bytes) {
  if (span_starts_with(bytes, SPAN("\xff\xfe\0\0"))) return false;
  return span_starts_with(bytes, SPAN("\xff\xfe")) || span_starts_with(bytes, SPAN("\xfe\xff"));
}

static bool take_unit(Span *rest, bool is_big_endian, uint32_t *unit) {
  if (rest->size < 2) return false;
  *unit = (uint32_t)(uint8_t)rest->data[!is_big_endian] << 8 | (uint8_t)rest->data[is_big_endian];
  *rest = span_drop(*rest, 2);
  return true;
}

static bool is_among(uint32_t unit, uint32_t surrogates) {
  return (unit - surrogates) >> SURROGATE_BITS == 0;
}

static bool take_character(Span *rest, bool is_big_endian, uint32_t *code) {
  if (!take_unit(rest, is_big_endian, code) || is_among(*code, LOW_SURROGATES)) return false;
  if (!is_among(*code, HIGH_SURROGATES)) return true;
  uint32_t low;
  if (!take_unit(rest, is_big_endian, &low) || !is_among(low, LOW_SURROGATES)) return false;
  *code = 0x10000 + ((*code - HIGH_SURROGATES) << SURROGATE_BITS) + (low - LOW_SURROGATES);
  return true;
}

bool utf16_decode(Arena *arena, const Source *source, Span *text) {
  Buffer out = {.arena = arena};
  bool is_big_endian = source->bytes.data[0] == '\xfe';
  for (Span rest = span_drop(source->bytes, 2); rest.size;) {
    size_t offset = source->bytes.size - rest.size;
    uint32_t code;
    if (!take_character(&rest, is_big_endian, &code)) {
      report_error(arena_context(arena), location_in_binary(source, offset, NULL),
                   "this UTF-16 text is damaged: half of a character is missing");
      return false;
    }
    char *end = encode_utf8(buffer_reserve(&out, LONGEST_UTF8), code);
    out.size = (size_t)(end - out.data);
  }
  *text = buffer_span(&out);
  return true;
}
