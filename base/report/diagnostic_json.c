// Diagnostics as programs read them: a JSON object on each line. docs/build-rules.md has the keys.
#include "base/limits.h"
#include "base/report/diagnostic.h"

static void append_member(Buffer *out, const char *key, const char *text) {
  if (!text || !*text) return;
  buffer_format(out, ", \"%s\": ", key);
  buffer_append_json(out, span_of(text));
}

static void render(const Diagnostic *diagnostic, Buffer *out) {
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

static void render_overflow(size_t count, const char *noun, Buffer *out) {
  if (count <= LIMIT_DIAGNOSTICS) return;
  count -= LIMIT_DIAGNOSTICS;
  buffer_format(
      out, "{\"severity\": \"note\", \"message\": \"%zu more %s%s not shown\", \"hints\": []}\n",
      count, noun, plural(count));
}

void diagnostics_render_json(const Context *context, Buffer *out) {
  for (const Diagnostic *each = context->first_diagnostic; each; each = each->next)
    render(each, out);
  render_overflow(context->warning_count, "warning", out);
  render_overflow(context->error_count, "error", out);
}
