// Joins the decoders in base/decode/ to what is known of our own kinds of file.
#include "proto/intake.h"

#include "base/decode/foreign.h"
#include "base/decode/gzip.h"
#include "base/decode/log_prefix.h"
#include "base/decode/text.h"
#include "base/decode/unportable.h"
#include "proto/wire.h"

static const char *const kind_names[KIND_COUNT] = {
    [KIND_CONFIG] = "a Config",           [KIND_GRAPH] = "a GraphDef",
    [KIND_META_GRAPH] = "a MetaGraphDef", [KIND_SAVED_MODEL] = "a SavedModel",
    [KIND_OP_LIST] = "an OpList",         [KIND_HLO] = "an HLO module",
    [KIND_NPY] = "a NumPy array",         [KIND_CHECKPOINT] = "part of a checkpoint",
    [KIND_ONNX] = "an ONNX model",
};

// A short binary message can be all printable, and end in a NUL that belongs to it.
static bool could_be_binary(Span bytes) {
  enum { SHORT = 8192 };
  if (!span_starts_with(bytes, SPAN("\n"))) return false;
  if (bytes.size > SHORT && !text_is_plain(bytes)) return true;
  for (WireField field; wire_next(&bytes, &field);) continue;
  return bytes.size == 0;
}

const Source *intake_decode(Arena *arena, const Source *source, ProtoForm form) {
  if (source && is_gzip(source->bytes)) {
    source = gzip_expand(arena, source);
    if (source)
      report_unportable(arena_context(arena), location_of_file(source),
                        "it is compressed with gzip");
  }
  if (!source || form == PROTO_BINARY) return source;
  if (form == PROTO_DETECT && could_be_binary(source->bytes)) return source;
  return text_decode(arena, source, DECODE_WRAPPINGS);
}

static void report_mistaken(Context *context, const Source *source, const FileDescription *found,
                            FileKind wanted, ReportMark start) {
  report_rewind(context, start);
  Diagnostic *error = report_error(context, location_of_file(source), "expected %s, but this is %s",
                                   kind_names[wanted], found->name);
  if (found->advice) report_hint(context, error, "%s", found->advice);
}

static bool report_foreign(Context *context, const Source *source, Span head, FileKind wanted,
                           ReportMark start) {
  const FileDescription *found = foreign_format(head);
  if (found) report_mistaken(context, source, found, wanted, start);
  return found != NULL;
}

static Diagnostic *first_since(const Context *context, ReportMark start) {
  return start.last ? start.last->next : context->first_diagnostic;
}

// So few bytes could look damaged by chance, so that is only a hint.
void intake_blame_format(Context *context, const Source *source, Span head, FileKind wanted,
                         ReportMark start) {
  const char *cause;
  if (!report_foreign(context, source, head, wanted, start) &&
      find_text_mode_damage(head, &cause) != SPAN_NOT_FOUND)
    report_hint(context, first_since(context, start), "it may have been damaged by %s", cause);
}

static void report_zeroed_end(Context *context, const Source *source, ReportMark start) {
  Span text = source->bytes;
  while (text.size && text.data[text.size - 1] == '\0') text.size--;
  if (!span_ends_with(source->bytes, SPAN("\0\0\0\0\0")) || !text_is_plain(text)) return;
  report_rewind(context, start);
  Diagnostic *error =
      report_error(context, location_in_binary(source, text.size, NULL),
                   "the last %zu bytes are all NUL", source->bytes.size - text.size);
  report_hint(context, error, "a crash or an unfinished download leaves these in place of data");
}

static void report_damage(Context *context, const Source *source, ReportMark start) {
  const char *cause;
  size_t offset = find_text_mode_damage(source->bytes, &cause);
  if (offset == SPAN_NOT_FOUND) return;
  report_rewind(context, start);
  Diagnostic *error = report_error(context, location_in_binary(source, offset, NULL),
                                   "this binary file was damaged by %s", cause);
  report_hint(context, error, "copy it again as binary; for Git, mark it so in .gitattributes");
}

// Not mended, since two of these are also tags, and so are what a cut may leave.
static void hint_at_added_byte(Context *context, const Source *source, Diagnostic *error) {
  static const struct {
    char byte;
    const char *name;
  } endings[] = {{'\0', "NUL"}, {'\n', "newline"}, {'\x1a', "Ctrl-Z"}};
  if (error->kind != LOCATION_BINARY || error->offset + 1 != source->bytes.size) return;
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    if (source->bytes.data[error->offset] == endings[i].byte)
      report_hint(context, error, "its last byte is a %s, which a tool for text may have added",
                  endings[i].name);
}

static void warn_of_hidden_line(Context *context, const Source *source) {
  const char *at = text_is_plain(source->bytes) ? text_find_return_in_comment(source->bytes) : NULL;
  if (!at) return;
  Diagnostic *warning =
      report_warning(context, location_in_text(source, at),
                     "this comment goes on past a lone CR, since other lines end in LF");
  report_hint(context, warning, "save the file with one kind of line end");
}

// What a word processor, a terminal or a chat window does to a line, told by the line that an error
// shows.
static void hint_at_pasting(Context *context, Diagnostic *error) {
  static const Span curly_quotes[] = {SPAN_INIT("\xe2\x80\x98"), SPAN_INIT("\xe2\x80\x99"),
                                      SPAN_INIT("\xe2\x80\x9c"), SPAN_INIT("\xe2\x80\x9d"),
                                      SPAN_INIT("\xe2\x80\x9e")};
  if (span_starts_with(span_trim(error->excerpt), SPAN("```")))
    report_hint(context, error, "a Markdown fence must be on the first line and on the last");
  if (span_contains(error->excerpt, SPAN("\x1b[")))
    report_hint(context, error, "this line has a terminal's colour codes: save it without colour");
  if (log_prefixes_strip(context->arena, error->excerpt).size != error->excerpt.size)
    report_hint(context, error, "a logger's prefixes are skipped only if an early line has one");
  for (size_t i = 0; i < COUNT_OF(curly_quotes); i++) {
    if (!span_contains(error->excerpt, curly_quotes[i])) continue;
    report_hint(context, error, "this line has curly quotes: type straight ones (\") instead");
    return;
  }
}

bool intake_finish(Context *context, const Source *source, FileKind wanted, ReportMark start,
                   bool is_read) {
  FileKind kind = file_kind(source->bytes);
  if (kind && kind != wanted) {
    const InputAdvice *advice = context->input_advice;
    FileDescription found = {kind_names[kind], advice ? advice->by_kind[kind] : NULL};
    report_mistaken(context, source, &found, wanted, start);
  } else if (is_read) {
    // Once LF has become CR, the first tag is an unknown field's, and so may all the others be.
    if (span_starts_with(source->bytes, SPAN("\r")) && !kind) report_damage(context, source, start);
    warn_of_hidden_line(context, source);
  } else if (kind || !report_foreign(context, source, source->bytes, wanted, start)) {
    Diagnostic *first = first_since(context, start);
    for (Diagnostic *each = first; each; each = each->next) hint_at_pasting(context, each);
    if (first) hint_at_added_byte(context, source, first);
    if (first && first->kind != LOCATION_TEXT) report_damage(context, source, start);
    report_zeroed_end(context, source, start);
  }
  return is_read && no_errors_since(context, start);
}

bool intake_read(Arena *arena, const Source *source, FileKind kind, ProtoType type, ProtoForm form,
                 ProtoFile *file) {
  Context *context = arena_context(arena);
  source = intake_decode(arena, source, form);
  ReportMark start = report_mark(context);
  return source && intake_finish(context, source, kind, start,
                                 proto_read(arena, source, source->bytes, type, form, file));
}
