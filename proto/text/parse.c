// Whole texts: translating one, in two halves at once if it is long, and finding a place in one.
#include "proto/text/parse.h"

#include "base/decode/unportable.h"
#include "base/parallel.h"
#include "proto/text/grammar.h"

enum { SHORTEST_SHARED = 1 << 20 };

// `text` is all or part of the file's content, and `room` a guess at its translation's size.
static TextProtoParser parser_start(Arena *arena, const ProtoFile *file, Span text, size_t room) {
  Context *context = arena_context(arena);
  TextProtoParser parser = {.scanner = {.end = span_end(text), context, file->source},
                            .out.arena = arena,
                            .skips_unknown_fields = context->reading.ignores_unknown_fields,
                            .until_wanted = SIZE_MAX};
  scan_from(&parser.scanner, text.data);
  buffer_reserve(&parser.out, room);
  return parser;
}

static void report_liberties(const TextProtoParser *parser) {
  static const char *const reasons[LIBERTY_COUNT] = {
      [LIBERTY_SLASHES] = "its comments start with #, not //",
      [LIBERTY_WIDE_SPACE] = "this space is not an ASCII one",
      [LIBERTY_ENUM_CASE] = "this name is in the wrong case",
  };
  const Scanner *scanner = &parser->scanner;
  for (Liberty each = 0; each < LIBERTY_COUNT; each++)
    if (scanner->liberties[each])
      report_unportable(scanner->context,
                        location_in_text(scanner->source, scanner->liberties[each]), reasons[each]);
  if (parser->skipped_count == 0) return;
  Location where = location_in_text(scanner->source, parser->first_skipped.data);
  report_warning(scanner->context, where, "skipped %zu unknown field%s, starting with %s",
                 parser->skipped_count, plural(parser->skipped_count),
                 quoted(scanner->context, parser->first_skipped));
}

typedef struct {
  const ProtoFile *file;
  Span text;
  size_t room;
  TextProtoParser parser;
  bool is_clean; // It was read, and there is nothing to say of it.
} Half;

static void parse_half(Arena *arena, void *state) {
  Half *half = state;
  TextProtoParser parser = parser_start(arena, half->file, half->text, half->room);
  ReportMark mark = report_mark(arena_context(arena));
  half->is_clean = translate_text(&parser, half->file->type) && parser.skipped_count == 0;
  report_rewind(arena_context(arena), mark);
  for (Liberty each = 0; each < LIBERTY_COUNT; each++)
    if (parser.scanner.liberties[each]) half->is_clean = false;
  half->parser = parser;
}

// No token goes past a line's end, so if each half is a whole message, they make one together.
// In any other case this returns false, and the text is left for a single pass to judge.
static bool parse_in_halves(Arena *arena, ProtoFile *file) {
  const Span boundary = SPAN("\n}\n");
  Span text = file->content;
  size_t middle = text.size / 2;
  size_t found = span_find(span_take(span_drop(text, middle), middle / 2), boundary);
  if (found == SPAN_NOT_FOUND) return false;
  middle += found + boundary.size;
  Half first = {file, span_take(text, middle), text.size / 4 * 3};
  Half second = {file, span_drop(text, middle), text.size / 2};
  run_side_by_side(arena, parse_half, &first, &second);
  if (!first.is_clean || !second.is_clean ||
      (first.parser.has_singular_field && second.parser.has_singular_field))
    return false;
  buffer_append(&first.parser.out, buffer_span(&second.parser.out));
  file->wire = buffer_span(&first.parser.out);
  file->message_count = first.parser.message_count + second.parser.message_count;
  return true;
}

bool text_parse(Arena *arena, ProtoFile *file) {
  if (file->content.size >= SHORTEST_SHARED && parse_in_halves(arena, file)) return true;
  TextProtoParser parser = parser_start(arena, file, file->content, file->content.size / 2);
  if (!translate_text(&parser, file->type)) return false;
  file->wire = buffer_span(&parser.out);
  file->message_count = parser.message_count;
  report_liberties(&parser);
  return true;
}

Location text_locate(Context *context, const ProtoFile *file, size_t ordinal) {
  TextProtoParser parser = parser_start(arena_new(context), file, file->content, file->wire.size);
  parser.until_wanted = ordinal;
  // The text has been read, so any unknown field in it was skipped then.
  parser.skips_unknown_fields = true;
  translate_text(&parser, file->type);
  arena_free(parser.out.arena);
  return parser.wanted ? location_in_text(file->source, parser.wanted)
                       : location_of_file(file->source);
}
