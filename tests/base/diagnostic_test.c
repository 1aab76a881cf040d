#include "base/limits.h"
#include "base/report/suggest.h"
#include "tests/support/fixture.h"

static void a_column_counts_characters_after_any_line_ending(void **state) {
  const Source *source = text_source(*state, "f", "a\r\nb\rc\n\xc3\xa9\tx y");
  report_error(*state, location_in_text(source, strchr(source->bytes.data, 'x')), "bad");
  assert_string_equal(rendered_diagnostics(*state), "f:4:3: error: bad\n"
                                                    "    4 | \xc3\xa9 x y\n"
                                                    "      |   ^\n");
}

static void escape_codes_do_not_reach_the_terminal(void **state) {
  const Source *source = text_source(*state, "f\033", "\033[2J\xc2\x9b");
  report_error(*state, location_in_text(source, source->bytes.data), "%s",
               quoted(*state, SPAN("a\"\n\033\xff")));
  assert_reported(*state, "f?:1:1: error: \"a\\\"\\n\\033\\377\"\n    1 | ?[2J?\n");
}

static void errors_past_the_cap_are_counted(void **state) {
  for (int i = 0; i < LIMIT_DIAGNOSTICS + 2; i++) report_error(*state, NOWHERE, "fault %d", i);
  assert_reported(*state, "fault 49\ntfprep: 2 more errors not shown\n");
}

static void json_strings_are_always_valid(void **state) {
  Buffer json = {.arena = ((Context *)*state)->arena};
  buffer_append_json(&json, SPAN("a\"\\\n\xc3\xa9\xff"));
  assert_span_equal(buffer_span(&json), "\"a\\\"\\\\\\u000a\xc3\xa9\\ufffd\"");
}

static const char *nearest(const char *typed) {
  static const char *const names[] = {"dense/Softmax", "dense/MatMul", "input", "x"};
  Suggestions suggestions = {.typed = span_of(typed)};
  for (size_t i = 0; i < COUNT_OF(names); i++) suggest_offer(&suggestions, span_of(names[i]));
  return suggestions.count ? suggestions.nearest[0].data : "";
}

static void suggestions_forgive_slips_case_and_scopes(void **state) {
  (void)state;
  assert_string_equal(nearest("dense/Softmx"), "dense/Softmax");
  assert_string_equal(nearest("DENSE/matmul"), "dense/MatMul");
  assert_string_equal(nearest("inptu"), "input");
  assert_string_equal(nearest("Softmax"), "dense/Softmax");
  assert_string_equal(nearest("import/input"), "input");
  assert_string_equal(nearest("labels"), "");
}

static Location count_search(Context *context, const void *file, const char *at) {
  (void)context;
  (void)at;
  ++*(size_t *)file;
  return NOWHERE;
}

static void only_what_is_kept_is_located(void **state) {
  size_t searches = 0;
  Location where = {.find = count_search, .file = &searches};
  for (int i = 0; i < 3 * LIMIT_DIAGNOSTICS; i++) report_warning(*state, where, "odd");
  assert_int_equal(searches, LIMIT_DIAGNOSTICS);
  for (int i = 0; i < 3 * LIMIT_DIAGNOSTICS; i++) report_error(*state, where, "wrong");
  assert_int_equal(searches, 2 * LIMIT_DIAGNOSTICS);
}

int main(void) {
  return RUN_TESTS(
      TEST(only_what_is_kept_is_located), TEST(a_column_counts_characters_after_any_line_ending),
      TEST(escape_codes_do_not_reach_the_terminal), TEST(errors_past_the_cap_are_counted),
      TEST(json_strings_are_always_valid), TEST(suggestions_forgive_slips_case_and_scopes));
}
