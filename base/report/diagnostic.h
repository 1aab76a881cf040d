// Errors and warnings as data. The library records them in the Context; the caller shows them.
#ifndef TFPREP_BASE_REPORT_DIAGNOSTIC_H
#define TFPREP_BASE_REPORT_DIAGNOSTIC_H

#include "base/buffer.h"

// An input: the name that the user knows it by, and its bytes.
typedef struct {
  const char *name;
  Span bytes;
} Source;

typedef enum {
  LOCATION_FILE,   // The input as a whole, or nothing if there is no source.
  LOCATION_TEXT,   // Shown as a line and a column, with the line.
  LOCATION_BINARY, // Shown as a byte offset and a field path.
} LocationKind;

typedef struct Location {
  const Source *source;
  LocationKind kind;
  size_t offset;    // Into source->bytes.
  const char *path; // Such as "node[3].input[0]", or NULL.
  // If set, the location is computed by find(file, at), and only if its diagnostic is kept.
  struct Location (*find)(Context *context, const void *file, const char *at);
  const void *file;
  const char *at;
} Location;

#define NOWHERE ((Location){0})

static inline Location location_of_file(const Source *source) {
  return (Location){.source = source};
}

// `at` points into the source's bytes, or just past them.
static inline Location location_in_text(const Source *source, const char *at) {
  return (Location){source, LOCATION_TEXT, (size_t)(at - source->bytes.data), NULL};
}

static inline Location location_in_binary(const Source *source, size_t offset, const char *path) {
  return (Location){source, LOCATION_BINARY, offset, path};
}

static inline Location location_found(Context *context, Location where) {
  return where.find ? where.find(context, where.file, where.at) : where;
}

typedef enum { SEVERITY_WARNING, SEVERITY_ERROR } Severity;

// It holds copies, so it outlives the input that it speaks of.
struct Diagnostic {
  Diagnostic *next;
  Severity severity;
  const char *message;
  Vec(const char *) hints;
  const char *file; // NULL if it is about no file.
  LocationKind kind;
  size_t offset;
  const char *path;
  size_t line, column; // From 1; 0 unless the kind is LOCATION_TEXT.
  Span excerpt;        // The line, or the part of a long one around the column.
  size_t caret;        // Where the column is in the excerpt, in characters.
};

// A message starts in lower case and has no full stop. Each call returns the diagnostic, to add
// hints to, or NULL when it is past the cap and only counted.
PRINTF_LIKE(3) Diagnostic *report_error(Context *context, Location where, const char *format, ...);
PRINTF_LIKE(3)
Diagnostic *report_warning(Context *context, Location where, const char *format, ...);
Diagnostic *vreport(Context *context, Severity severity, Location where, const char *format,
                    va_list arguments);

// Errors that are not the input's fault: they set STATUS_USAGE and STATUS_SYSTEM.
PRINTF_LIKE(2) Diagnostic *report_usage(Context *context, const char *format, ...);
Diagnostic *report_system(Context *context, const char *file, const char *action, int error_number);

// Does nothing if `diagnostic` is NULL.
PRINTF_LIKE(3) void report_hint(Context *context, Diagnostic *diagnostic, const char *format, ...);

// Whether one more would be kept. Ask before computing a costly message or suggestion.
bool report_has_room(const Context *context, Severity severity);

// To try something whose failure is no error: take a mark, and rewind to it afterwards.
typedef struct {
  Diagnostic *last;
  size_t error_count, warning_count;
  Status status;
} ReportMark;

ReportMark report_mark(const Context *context);
void report_rewind(Context *context, ReportMark mark);

static inline bool no_errors_since(const Context *context, ReportMark mark) {
  return context->error_count == mark.error_count;
}

// Text from an input, for a message: in double quotes, escaped, and shortened if very long.
const char *quoted(Context *context, Span text);

// "" for one, else "s".
static inline const char *plural(size_t count) { return count == 1 ? "" : "s"; }

// Appends every diagnostic as users read it. Control characters from inputs are made harmless.
void diagnostics_render(const Context *context, bool colour, Buffer *out);

// The same for programs: a JSON object on a line for each.
void diagnostics_render_json(const Context *context, Buffer *out);

#endif
