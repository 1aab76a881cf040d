// What every unit test starts from: cmocka, and a fresh Context as its state.
//
//   static void finds_a_name(void **state) { Context *context = *state; ... }
//   int main(void) { return RUN_TESTS(TEST(finds_a_name)); }
#ifndef TFPREP_TESTS_SUPPORT_FIXTURE_H
#define TFPREP_TESTS_SUPPORT_FIXTURE_H

#include "base/report/diagnostic.h"

#include <cmocka.h>

int fixture_set_up(void **state);
int fixture_tear_down(void **state);

#define TEST(function) cmocka_unit_test_setup_teardown(function, fixture_set_up, fixture_tear_down)
#define RUN_TESTS(...)                                                                             \
  cmocka_run_group_tests(((const struct CMUnitTest[]){__VA_ARGS__}), NULL, NULL)

// A source over a string, which must outlive it.
const Source *text_source(Context *context, const char *name, const char *text);

// All diagnostics so far, as users would read them.
const char *rendered_diagnostics(Context *context);

void assert_span_equal(Span actual, const char *expected);

// Asserts that the diagnostics hold `fragment`, and forgets them.
void assert_reported(Context *context, const char *fragment);
void assert_nothing_reported(Context *context);

#endif
