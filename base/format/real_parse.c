// Reals from text. Most are converted with one exact operation. The rest go to the C library, in a
// form that has no decimal point, which is the only part that a locale changes.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/format/number.h"
#include "base/format/tens.h"

enum {
  DIGITS_THAT_FIT = 19,  // In 64 bits.
  DECIDING_DIGITS = 800, // No digit after these can change a double, unless by not being zero.
  HUGE_EXPONENT = 99999,
};

// The digits of `whole` and `fraction`, read as one integer, times 10^exponent.
typedef struct {
  Span whole, fraction;
  uint64_t digits; // That integer, if it fits.
  int64_t exponent;
} Decimal;

static inline Span take_digits(const char *at, const char *end, uint64_t *sum) {
  const char *start = at;
  for (; at != end && is_digit(*at); at++) *sum = *sum * 10 + (uint64_t)(*at - '0');
  return span_between(start, at);
}

// Returns what follows the exponent, which is `at` if there is none.
static const char *take_exponent(const char *at, const char *end, int64_t *exponent) {
  if (end - at < 2 || (*at | 0x20) != 'e') return at;
  bool negative = at[1] == '-';
  uint64_t magnitude = 0;
  Span digits = take_digits(at + 1 + (negative || at[1] == '+'), end, &magnitude);
  if (digits.size == 0) return at;
  if (!parse_uint64(digits, &magnitude) || magnitude > INT64_MAX / 2) magnitude = INT64_MAX / 2;
  *exponent += negative ? -(int64_t)magnitude : (int64_t)magnitude;
  return span_end(digits);
}

static double convert_slowly(const Decimal *decimal) {
  char text[DECIDING_DIGITS + 16] = "0";
  size_t size = 1, whole = decimal->whole.size;
  int64_t exponent = decimal->exponent;
  for (size_t i = 0; i < whole + decimal->fraction.size; i++) {
    const char *digit = i < whole ? decimal->whole.data + i : decimal->fraction.data + (i - whole);
    if (size == DECIDING_DIGITS) {
      exponent++;
      if (*digit != '0') text[size - 1] = '1';
    } else if (size > 1 || *digit != '0') {
      text[size++] = *digit;
    }
  }
  if (llabs(exponent) > HUGE_EXPONENT) exponent = exponent < 0 ? -HUGE_EXPONENT : HUGE_EXPONENT;
  (void)snprintf(text + size, sizeof text - size, "e%d", (int)exponent);
  return strtod(text, NULL);
}

static double convert(const Decimal *decimal) {
  if (decimal->whole.size + decimal->fraction.size > DIGITS_THAT_FIT ||
      decimal->digits >> DBL_MANT_DIG || llabs(decimal->exponent) > LAST_EXACT_TEN)
    return convert_slowly(decimal);
  double digits = (double)(int64_t)decimal->digits, scale = ten_to(abs((int)decimal->exponent));
  return decimal->exponent < 0 ? digits / scale : digits * scale;
}

size_t scan_decimal(Span text, double *value) {
  if (text.size == 0) return 0;
  const char *end = span_end(text);
  Decimal decimal = {0};
  decimal.whole = take_digits(text.data, end, &decimal.digits);
  const char *at = text.data + decimal.whole.size;
  if (at != end && *at == '.') {
    decimal.fraction = take_digits(at + 1, end, &decimal.digits);
    decimal.exponent = -(int64_t)decimal.fraction.size;
    at += 1 + decimal.fraction.size;
  }
  if (decimal.whole.size + decimal.fraction.size == 0) return 0;
  at = take_exponent(at, end, &decimal.exponent);
  *value = convert(&decimal);
  return (size_t)(at - text.data);
}

static bool is_word(Span text, Span lower_case) {
  if (text.size != lower_case.size) return false;
  for (size_t i = 0; i < text.size; i++)
    if ((text.data[i] | 0x20) != lower_case.data[i]) return false;
  return true;
}

bool parse_double(Span text, double *value) {
  bool negative = !span_consume(&text, SPAN("+")) && span_consume(&text, SPAN("-"));
  if (is_word(text, SPAN("inf")) || is_word(text, SPAN("infinity"))) *value = INFINITY;
  else if (is_word(text, SPAN("nan"))) *value = NAN;
  else if (text.size == 0 || scan_decimal(text, value) != text.size) return false;
  *value = copysign(*value, negative ? -1 : 1);
  return true;
}
