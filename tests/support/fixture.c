#include "tests/support/fixture.h"

#include "driver/context.h"

#include "base/io/input.h"

int fixture_set_up(void **state) {
  *state = driver_context_new();
  return *state ? 0 : -1;
}

int fixture_tear_down(void **state) {
  context_free(*state);
  return 0;
}

const Source *text_source(Context *context, const char *name, const char *text) {
  return input_from_memory(context->arena, name, span_of(text));
}

const char *rendered_diagnostics(Context *context) {
  Buffer text = {.arena = context->arena};
  diagnostics_render(context, false, &text);
  return buffer_text(&text);
}

void assert_span_equal(Span actual, const char *expected) {
  if (!span_is(actual, expected))
    fail_msg("expected:\n%s\nfound:\n%.*s", expected, SPAN_ARGS(actual));
}

void assert_reported(Context *context, const char *fragment) {
  const char *text = rendered_diagnostics(context);
  if (!strstr(text, fragment)) fail_msg("expected a report with:\n%s\nfound:\n%s", fragment, text);
  report_rewind(context, (ReportMark){0});
}

void assert_nothing_reported(Context *context) {
  assert_string_equal(rendered_diagnostics(context), "");
}
