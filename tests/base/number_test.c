// Number conversion, against known values and against the C library in the C locale.
#include "base/format/number.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/fixture.h"

enum { SAMPLES = 20000 };

static uint64_t next_random(uint64_t *state) {
  *state = *state * 6364136223846793005 + 1442695040888963407;
  return *state ^ *state >> 32;
}

// In turn: any bits at all, an everyday magnitude, and a short binary fraction, which makes ties.
static double sample(uint64_t *state, int turn) {
  uint64_t bits = next_random(state);
  double value;
  memcpy(&value, &bits, sizeof value);
  if (turn % 3 == 0) return isfinite(value) ? value : 1;
  return turn % 3 == 1 ? ldexp((double)(bits >> 11), (int)(bits % 120) - 110)
                       : ldexp((double)(bits % 100000), -(int)(bits >> 61));
}

static void assert_parses_as(const char *text, double expected) {
  double read;
  assert_true(parse_double(span_of(text), &read));
  assert_memory_equal(&read, &expected, sizeof read);
}

static void parses_integers_to_their_limits(void **state) {
  (void)state;
  int64_t value;
  uint64_t magnitude;
  assert_true(parse_int64(SPAN("-9223372036854775808"), &value) && value == INT64_MIN);
  assert_true(parse_int64(SPAN("9223372036854775807"), &value) && value == INT64_MAX);
  assert_true(parse_uint64(SPAN("18446744073709551615"), &magnitude) && magnitude == UINT64_MAX);
  assert_false(parse_uint64(SPAN("18446744073709551616"), &magnitude));
  const char *refused[] = {
      "", "-", "+1", "1 ", "0x1", "9223372036854775808", "-9223372036854775809"};
  for (size_t i = 0; i < COUNT_OF(refused); i++)
    assert_false(parse_int64(span_of(refused[i]), &value));
}

static void parses_reals(void **state) {
  Context *context = *state;
  assert_parses_as("-0", -0.0);
  assert_parses_as("+.5", 0.5);
  assert_parses_as("2.E+1", 20);
  assert_parses_as("-Infinity", -INFINITY);
  assert_parses_as("-nan", -NAN);
  assert_parses_as("1e39", 1e39);
  assert_parses_as("1e99999999999999999999", INFINITY);
  assert_parses_as("4.9e-324", DBL_TRUE_MIN);
  // The thousandth digit breaks the tie.
  assert_parses_as(arena_format(context->arena, "9007199254740993.%01000d", 1).data,
                   9007199254740994.0);
  assert_parses_as(arena_format(context->arena, "0.%01000de1000", 3).data, 3);
  const char *refused[] = {"", ".", "e1", "1e", "1e+", "--1", "1.2.3", "0x10", "1,5", "infi", " 1"};
  for (size_t i = 0; i < COUNT_OF(refused); i++)
    assert_false(parse_double(span_of(refused[i]), &(double){0}));
}

static void agrees_with_the_c_library(void **state) {
  Buffer ours = {.arena = ((Context *)*state)->arena};
  uint64_t random = 1;
  for (int i = 0; i < SAMPLES; i++) {
    char theirs[64];
    double value = sample(&random, i);
    int digits = 1 + (int)(next_random(&random) % 19);
    (void)snprintf(theirs, sizeof theirs, "%.*g", digits, value);
    ours.size = 0;
    buffer_append_digits(&ours, value, digits);
    assert_string_equal(buffer_text(&ours), theirs);
    assert_parses_as(theirs, strtod(theirs, NULL));
  }
}

static void doubles_round_trip(void **state) {
  Buffer text = {.arena = ((Context *)*state)->arena};
  uint64_t random = 2;
  for (int i = 0; i < SAMPLES; i++) {
    double value = sample(&random, i), wide;
    text.size = 0;
    buffer_append_double(&text, value);
    assert_true(parse_double(buffer_span(&text), &wide) && wide == value);
  }
}

static void assert_prints_as_the_c_library(Buffer *ours, float value) {
  char theirs[32];
  (void)snprintf(theirs, sizeof theirs, "%.6g", value);
  if (strtof(theirs, NULL) != value) (void)snprintf(theirs, sizeof theirs, "%.9g", value);
  ours->size = 0;
  buffer_append_float(ours, value);
  assert_string_equal(buffer_text(ours), theirs);
}

static void floats_print_as_in_the_c_library(void **state) {
  Buffer text = {.arena = ((Context *)*state)->arena};
  uint64_t random = 3;
  for (int i = 0; i < SAMPLES; i++) {
    assert_prints_as_the_c_library(&text, (float)sample(&random, i));
    assert_prints_as_the_c_library(&text, (float)(next_random(&random) % 1000000) *
                                              powf(10, (float)(i % 80 - 46)));
  }
  for (int exponent = -45; exponent <= 38; exponent++) {
    float power = (float)pow(10, exponent);
    assert_prints_as_the_c_library(&text, nextafterf(power, 0));
    assert_prints_as_the_c_library(&text, power);
    assert_prints_as_the_c_library(&text, nextafterf(power, INFINITY));
  }
}

static void prints_the_short_form_when_it_is_exact(void **state) {
  Buffer text = {.arena = ((Context *)*state)->arena};
  const float floats[] = {0.1F, 1.0F / 3, 1e6F, 999999, 1e-5F, -0.0F, -INFINITY, NAN};
  for (size_t i = 0; i < COUNT_OF(floats); i++) {
    buffer_append_float(&text, floats[i]);
    buffer_append_byte(&text, ' ');
  }
  buffer_append_double(&text, 0.1 + 0.2);
  buffer_append_int(&text, INT64_MIN);
  assert_string_equal(buffer_text(&text), "0.1 0.333333343 1e+06 999999 1e-05 -0 -inf nan "
                                          "0.30000000000000004-9223372036854775808");
}

static void ignores_a_decimal_comma(void **state) {
  assert_int_equal(setenv("LOCPATH", LOCALES, 1), 0);
  assert_non_null(setlocale(LC_NUMERIC, "de_DE"));
  assert_string_equal(localeconv()->decimal_point, ",");
  Buffer text = {.arena = ((Context *)*state)->arena};
  buffer_append_double(&text, 1.25e-100);
  assert_string_equal(buffer_text(&text), "1.25e-100");
  assert_parses_as("1.25e-30", 1.25e-30);
  (void)setlocale(LC_NUMERIC, "C");
}

int main(void) {
  return RUN_TESTS(TEST(parses_integers_to_their_limits), TEST(parses_reals),
                   TEST(agrees_with_the_c_library), TEST(doubles_round_trip),
                   TEST(floats_print_as_in_the_c_library),
                   TEST(prints_the_short_form_when_it_is_exact), TEST(ignores_a_decimal_comma));
}
