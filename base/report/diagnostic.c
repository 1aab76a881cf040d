#include "base/report/diagnostic.h"

#include "base/limits.h"

enum { EXCERPT_BEFORE = 80, EXCERPT_AFTER = 60, LONGEST_QUOTE = 300 };

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

static size_t count_characters(Span text) {
  size_t count = 0;
  for (size_t i = 0; i < text.size; i++) count += !continues_character(text.data[i]);
  return count;
}

// A line ends at LF, CRLF or a lone CR.
static bool ends_line(Span text, size_t at) {
  if (text.data[at] == '\n') return true;
  return text.data[at] == '\r' && (at + 1 == text.size || text.data[at + 1] != '\n');
}

static void place_in_text(Arena *arena, Diagnostic *diagnostic, Span text) {
  size_t at = diagnostic->offset < text.size ? diagnostic->offset : text.size;
  size_t start = 0;
  diagnostic->line = 1;
  for (size_t i = 0; i < at; i++) {
    if (!ends_line(text, i)) continue;
    diagnostic->line++;
    start = i + 1;
  }
  diagnostic->column = count_characters(span_take(span_drop(text, start), at - start)) + 1;
  if (at - start > EXCERPT_BEFORE) start = at - EXCERPT_BEFORE;
  while (start < at && continues_character(text.data[start])) start++;
  Span excerpt = span_take(span_drop(text, start), at - start + EXCERPT_AFTER);
  excerpt = span_take(excerpt, span_find_byte(excerpt, '\n'));
  excerpt = span_take(excerpt, span_find_byte(excerpt, '\r'));
  diagnostic->excerpt = arena_copy_span(arena, excerpt);
  diagnostic->caret = count_characters(span_take(excerpt, at - start));
}

static void place(Arena *arena, Diagnostic *diagnostic, Location where) {
  if (!where.source) return;
  diagnostic->file = arena_copy_span(arena, span_of(where.source->name)).data;
  diagnostic->kind = where.kind;
  diagnostic->offset = where.offset;
  if (where.path) diagnostic->path = arena_copy_span(arena, span_of(where.path)).data;
  if (where.kind == LOCATION_TEXT) place_in_text(arena, diagnostic, where.source->bytes);
}

static void raise_status(Context *context, Status status) {
  if (context->status < status) context->status = status;
}

bool report_has_room(const Context *context, Severity severity) {
  size_t count = severity == SEVERITY_ERROR ? context->error_count : context->warning_count;
  return count < LIMIT_DIAGNOSTICS;
}

Diagnostic *vreport(Context *context, Severity severity, Location where, const char *format,
                    va_list arguments) {
  bool has_room = report_has_room(context, severity);
  ++*(severity == SEVERITY_ERROR ? &context->error_count : &context->warning_count);
  if (severity == SEVERITY_ERROR) raise_status(context, STATUS_REFUSED);
  if (!has_room) return NULL;
  Diagnostic *diagnostic = NEW(context->arena, Diagnostic);
  diagnostic->severity = severity;
  diagnostic->message = arena_vformat(context->arena, format, arguments).data;
  place(context->arena, diagnostic, location_found(context, where));
  *(context->last_diagnostic ? &context->last_diagnostic->next : &context->first_diagnostic) =
      diagnostic;
  return context->last_diagnostic = diagnostic;
}

Diagnostic *report_error(Context *context, Location where, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *diagnostic = vreport(context, SEVERITY_ERROR, where, format, arguments);
  va_end(arguments);
  return diagnostic;
}

Diagnostic *report_warning(Context *context, Location where, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *diagnostic = vreport(context, SEVERITY_WARNING, where, format, arguments);
  va_end(arguments);
  return diagnostic;
}

Diagnostic *report_usage(Context *context, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *diagnostic = vreport(context, SEVERITY_ERROR, NOWHERE, format, arguments);
  va_end(arguments);
  raise_status(context, STATUS_USAGE);
  return diagnostic;
}

Diagnostic *report_system(Context *context, const char *file, const char *action,
                          int error_number) {
  char storage[128];
  const char *reason = strerror_r(error_number, storage, sizeof storage);
  Source source = {.name = file};
  raise_status(context, STATUS_SYSTEM);
  return report_error(context, location_of_file(&source), "cannot %s: %s", action, reason);
}

void report_hint(Context *context, Diagnostic *diagnostic, const char *format, ...) {
  if (!diagnostic) return;
  va_list arguments;
  va_start(arguments, format);
  const char *hint = arena_vformat(context->arena, format, arguments).data;
  va_end(arguments);
  vec_push(context->arena, &diagnostic->hints, hint);
}

ReportMark report_mark(const Context *context) {
  return (ReportMark){context->last_diagnostic, context->error_count, context->warning_count,
                      context->status};
}

void report_rewind(Context *context, ReportMark mark) {
  *(mark.last ? &mark.last->next : &context->first_diagnostic) = NULL;
  context->last_diagnostic = mark.last;
  context->error_count = mark.error_count;
  context->warning_count = mark.warning_count;
  context->status = mark.status;
}

const char *quoted(Context *context, Span text) {
  Buffer out = {.arena = context->arena};
  buffer_append_readable(&out, span_take(text, LONGEST_QUOTE));
  if (text.size > LONGEST_QUOTE) buffer_append_text(&out, "...");
  return buffer_text(&out);
}
