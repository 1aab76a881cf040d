// What surrounds the text is dropped from its ends, or else overwritten with spaces in a copy.
#include "base/decode/text.h"

#include "base/decode/log_prefix.h"
#include "base/decode/unportable.h"
#include "base/decode/utf16.h"
#include "base/io/input.h"

// A long run of NULs is what a crash leaves in place of lost text, so only a few are forgiven.
enum { HEAD_BYTES = 4096, MOST_END_MARKS = 4, CONTROL_Z = 0x1a, ESCAPE = 0x1b };
enum { SPACES = 1 << '\t' | 1 << '\n' | 1 << '\v' | 1 << '\f' | 1 << '\r' };

#define UTF8_MARK SPAN("\xef\xbb\xbf")

// `allowed` has a bit for each control character.
static bool has_only_controls(Span bytes, uint32_t allowed) {
  Span head = span_take(bytes, HEAD_BYTES);
  for (size_t i = 0; i < head.size; i++)
    if ((uint8_t)head.data[i] < ' ' && !(allowed >> head.data[i] & 1)) return false;
  return true;
}

bool text_is_plain(Span bytes) { return has_only_controls(bytes, SPACES); }

bool text_is_nearly_plain(Span bytes) {
  return has_only_controls(bytes, SPACES | 1U << '\0' | 1U << ESCAPE);
}

size_t text_wide_space_length(Span text) {
  static const Span spaces[] = {SPAN_INIT("\xc2\xa0"), SPAN_INIT("\xe2\x80\xaf"),
                                SPAN_INIT("\xe2\x81\xa0"), SPAN_INIT("\xe3\x80\x80"),
                                SPAN_INIT("\xef\xbb\xbf")};
  for (size_t i = 0; i < COUNT_OF(spaces); i++)
    if (span_starts_with(text, spaces[i])) return spaces[i].size;
  bool is_typographic = span_consume(&text, SPAN("\xe2\x80")) && text.size &&
                        (uint8_t)text.data[0] >= 0x80 && (uint8_t)text.data[0] <= 0x8b;
  return is_typographic ? 3 : 0; // U+2000 to U+200B.
}

// All of them or none, so that decoding again takes no more.
static Span without_end_marks(Span text) {
  Span kept = text;
  for (size_t marks = 0, at = text.size; at--;) {
    if (is_space(text.data[at])) continue;
    if (text.data[at] != '\0' && text.data[at] != CONTROL_Z) break;
    if (++marks > MOST_END_MARKS) return text;
    kept.size = at;
  }
  return kept;
}

// `part` lies in `text`, on one line.
static Span with_blank(Arena *arena, Span text, Span part) {
  char *copy = arena_copy(arena, text.data, text.size);
  memset(copy + (part.data - text.data), ' ', part.size);
  return (Span){copy, text.size};
}

// Only where CR is the sole line ending: beside LF, one may belong to a string.
static Span with_line_feeds(Arena *arena, Span text) {
  Span body = span_trim(text);
  if (span_find_byte(body, '\n') != SPAN_NOT_FOUND || span_find_byte(body, '\r') == SPAN_NOT_FOUND)
    return text;
  char *copy = arena_copy(arena, text.data, text.size);
  for (char *at = copy + (body.data - text.data), *end = at + body.size; at != end; at++)
    if (*at == '\r') *at = '\n';
  return (Span){copy, text.size};
}

static bool is_fence(Span line) {
  return span_starts_with(line, SPAN("```")) || span_starts_with(line, SPAN("~~~"));
}

// Only a fence around the whole text: anything outside one might be meant as input too.
static Span without_fence(Arena *arena, Span text) {
  Span body = span_trim(text);
  if (!is_fence(body)) return text;
  Span opening = span_split(&body, '\n');
  size_t last_break = span_find_last_byte(body, '\n');
  Span closing = span_trim(last_break == SPAN_NOT_FOUND ? body : span_drop(body, last_break));
  if (!is_fence(closing) || !span_starts_with(opening, closing)) return text;
  return with_blank(arena, span_between(text.data, closing.data), opening);
}

static Span without_log_prefixes(Arena *arena, Span text) {
  Span head = span_take(text, HEAD_BYTES);
  return log_prefixes_blank(arena, head).data == head.data ? text : log_prefixes_blank(arena, text);
}

// Protobuf starts its debug text with a short link, such as goo.gle/debugonly, to stop parsers.
static Span without_debug_marker(Arena *arena, Span text) {
  Span body = span_trim(text), rest = body;
  if (!span_consume(&rest, SPAN("goo.gle/")) && !span_consume(&rest, SPAN("go/"))) return text;
  while (rest.size && is_letter(rest.data[0])) rest = span_drop(rest, 1);
  return with_blank(arena, text, span_between(body.data, rest.data));
}

// Each step gives the same span if it has nothing to do.
static const struct {
  Span (*apply)(Arena *arena, Span text);
  const char *reason;
} steps[] = {
    {without_fence, "it is inside a Markdown fence"},
    {without_log_prefixes, "its lines have a logger's prefixes"},
    {without_debug_marker, "it starts with protobuf's marker for debug text"},
};

static Span unwrap(Arena *arena, const Source *source, Span text) {
  for (size_t i = 0; i < COUNT_OF(steps); i++) {
    Span next = steps[i].apply(arena, text);
    if (next.data != text.data)
      report_unportable(arena_context(arena), location_of_file(source), steps[i].reason);
    text = next;
  }
  return text;
}

static Span mend_line_ends(Arena *arena, const Source *source, Span text) {
  Context *context = arena_context(arena);
  Span mended = with_line_feeds(arena, text);
  if (mended.data != text.data && context->reading.warns_if_unportable &&
      span_find_byte(text, '#') != SPAN_NOT_FOUND)
    report_warning(context, location_of_file(source),
                   "TensorFlow would misread this file: to it, a lone CR does not end a comment");
  return mended;
}

static bool read_utf16(Arena *arena, const Source *source, Span *text) {
  Context *context = arena_context(arena);
  if (!utf16_decode(arena, source, text)) return false;
  if (text_is_plain(without_end_marks(*text))) return true;
  Diagnostic *error = report_error(context, location_of_file(source),
                                   "this binary file was damaged by being saved as UTF-16 text");
  report_hint(context, error, "Windows PowerShell's > does that: write it again with -o FILE");
  return false;
}

const Source *text_decode(Arena *arena, const Source *source, TextDecoding decoding) {
  Context *context = arena_context(arena);
  Location file = location_of_file(source);
  Span whole = source->bytes;
  bool is_wide = is_utf16(whole), has_mark = span_consume(&whole, UTF8_MARK);
  if (is_wide && !read_utf16(arena, source, &whole)) return NULL;
  Span text = without_end_marks(whole);
  if (!is_wide && !has_mark && (!text_is_plain(text) || span_trim(text).size == 0)) return source;
  if (is_wide) report_unportable(context, file, "it is in UTF-16");
  if (has_mark) report_unportable(context, file, "it starts with a byte-order mark");
  if (text.size != whole.size) report_unportable(context, file, "it ends in a NUL or a Ctrl-Z");
  text = mend_line_ends(arena, source, text);
  if (decoding == DECODE_WRAPPINGS) text = unwrap(arena, source, text);
  bool is_same = text.data == source->bytes.data && text.size == source->bytes.size;
  return is_same ? source : input_from_memory(arena, source->name, text);
}

const char *text_find_return_in_comment(Span text) {
  for (Span rest = span_take(text, HEAD_BYTES); rest.size;) {
    Span line = span_trim(span_split(&rest, '\n'));
    size_t hash = span_find_byte(line, '#'), slashes = span_find(line, SPAN("//"));
    Span comment = span_drop(line, hash < slashes ? hash : slashes);
    size_t at = span_find_byte(comment, '\r');
    if (at != SPAN_NOT_FOUND) return comment.data + at;
  }
  return NULL;
}
