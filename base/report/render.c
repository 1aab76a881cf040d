// Diagnostics as users read them:
//
//   config.pbtxt:3:22: error: no node is named "dense/Softmx"
//       3 | fetch { id { node_name: "dense/Softmx" } }
//         |                         ^
//     hint: did you mean "dense/Softmax"?
#include "base/limits.h"
#include "base/report/diagnostic.h"

enum { MOST_HINTS_SHOWN = 12 }; // With its error, less than a screenful.

typedef struct {
  const char *place, *error, *warning, *hint, *reset;
} Palette;

static const Palette plain = {"", "", "", "", ""};
static const Palette coloured = {"\033[1m", "\033[1;31m", "\033[1;35m", "\033[1;36m", "\033[0m"};

// One character out for each one in, so that a caret stays under its column.
static void append_harmless(Buffer *out, Span text) {
  while (text.size) {
    size_t length = span_utf8_length(text);
    if (text.data[0] == '\t') buffer_append_byte(out, ' ');
    else if (length == 0 || span_starts_with_control(text)) buffer_append_byte(out, '?');
    else buffer_append(out, span_take(text, length));
    text = span_drop(text, length ? length : 1);
  }
}

static void render_place(const Diagnostic *diagnostic, Buffer *out) {
  append_harmless(out, span_of(diagnostic->file ? diagnostic->file : "tfprep"));
  if (diagnostic->kind == LOCATION_TEXT)
    buffer_format(out, ":%zu:%zu", diagnostic->line, diagnostic->column);
  if (diagnostic->kind != LOCATION_BINARY) return;
  buffer_format(out, ": byte %zu", diagnostic->offset);
  if (diagnostic->path && *diagnostic->path) buffer_format(out, " (%s)", diagnostic->path);
}

static void render_excerpt(const Diagnostic *diagnostic, Buffer *out) {
  size_t start = out->size;
  buffer_format(out, "%5zu", diagnostic->line);
  int width = (int)(out->size - start);
  buffer_append_text(out, " | ");
  append_harmless(out, diagnostic->excerpt);
  buffer_format(out, "\n%*s | %*s^\n", width, "", (int)diagnostic->caret, "");
}

static void render(const Diagnostic *diagnostic, const Palette *palette, Buffer *out) {
  bool is_error = diagnostic->severity == SEVERITY_ERROR;
  buffer_append_text(out, palette->place);
  render_place(diagnostic, out);
  buffer_format(out, ":%s %s%s:%s ", palette->reset, is_error ? palette->error : palette->warning,
                is_error ? "error" : "warning", palette->reset);
  append_harmless(out, span_of(diagnostic->message));
  buffer_append_byte(out, '\n');
  if (diagnostic->excerpt.size) render_excerpt(diagnostic, out);
  for (size_t i = 0; i < diagnostic->hints.count; i++) {
    buffer_format(out, "  %shint:%s ", palette->hint, palette->reset);
    size_t left = diagnostic->hints.count - i;
    if (i == MOST_HINTS_SHOWN && left > 1) {
      buffer_format(out, "and %zu more, which --diagnostics json lists\n", left);
      break;
    }
    append_harmless(out, span_of(diagnostic->hints.items[i]));
    buffer_append_byte(out, '\n');
  }
}

static void render_overflow(size_t count, const char *noun, Buffer *out) {
  if (count <= LIMIT_DIAGNOSTICS) return;
  count -= LIMIT_DIAGNOSTICS;
  buffer_format(out, "tfprep: %zu more %s%s not shown\n", count, noun, plural(count));
}

void diagnostics_render(const Context *context, bool colour, Buffer *out) {
  for (const Diagnostic *each = context->first_diagnostic; each; each = each->next)
    render(each, colour ? &coloured : &plain, out);
  render_overflow(context->warning_count, "warning", out);
  render_overflow(context->error_count, "error", out);
}

// As programs read them: a JSON object on each line. docs/build-rules.md has the keys.

static void append_member(Buffer *out, const char *key, const char *text) {
  if (!text || !*text) return;
  buffer_format(out, ", \"%s\": ", key);
  buffer_append_json(out, span_of(text));
}

static void render_object(const Diagnostic *diagnostic, Buffer *out) {
  buffer_format(out, "{\"severity\": \"%s\"",
                diagnostic->severity == SEVERITY_ERROR ? "error" : "warning");
  append_member(out, "file", diagnostic->file);
  if (diagnostic->kind == LOCATION_TEXT)
    buffer_format(out, ", \"line\": %zu, \"column\": %zu", diagnostic->line, diagnostic->column);
  if (diagnostic->kind != LOCATION_FILE)
    buffer_format(out, ", \"offset\": %zu", diagnostic->offset);
  if (diagnostic->kind == LOCATION_BINARY) append_member(out, "field", diagnostic->path);
  append_member(out, "message", diagnostic->message);
  buffer_append_text(out, ", \"hints\": [");
  for (size_t i = 0; i < diagnostic->hints.count; i++) {
    if (i) buffer_append_text(out, ", ");
    buffer_append_json(out, span_of(diagnostic->hints.items[i]));
  }
  buffer_append_text(out, "]}\n");
}

static void render_overflow_object(size_t count, const char *noun, Buffer *out) {
  if (count <= LIMIT_DIAGNOSTICS) return;
  count -= LIMIT_DIAGNOSTICS;
  buffer_format(
      out, "{\"severity\": \"note\", \"message\": \"%zu more %s%s not shown\", \"hints\": []}\n",
      count, noun, plural(count));
}

void diagnostics_render_json(const Context *context, Buffer *out) {
  for (const Diagnostic *each = context->first_diagnostic; each; each = each->next)
    render_object(each, out);
  render_overflow_object(context->warning_count, "warning", out);
  render_overflow_object(context->error_count, "error", out);
}
