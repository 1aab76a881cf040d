// Common numbers are converted with a few exact operations. The rest go to the C library, in forms
// that have no decimal point, which is the only part that a locale changes.
#include "base/format/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  LONGEST_INTEGER = 20,
  DECIDING_DIGITS = 800, // No digit after these can change a double, unless by not being zero.
  HUGE_EXPONENT = 99999,
  MOST_DIGITS = 100,
  MOST_QUICK_DIGITS = 10,
};

// The powers of ten that a double holds exactly.
static const double exact_tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// value * 10^exponent with a single rounding, if that can be done.
static bool scale_once(double value, int64_t exponent, double *scaled) {
  if ((size_t)llabs(exponent) >= COUNT_OF(exact_tens)) return false;
  *scaled = exponent < 0 ? value / exact_tens[-exponent] : value * exact_tens[exponent];
  return true;
}

// Reading.

bool parse_uint64(Span text, uint64_t *value) {
  uint64_t sum = 0;
  for (size_t i = 0; i < text.size; i++)
    if (!is_digit(text.data[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
        __builtin_add_overflow(sum, text.data[i] - '0', &sum))
      return false;
  *value = sum;
  return text.size > 0;
}

bool parse_int64(Span text, int64_t *value) {
  bool negative = span_consume(&text, SPAN("-"));
  uint64_t magnitude;
  if (!parse_uint64(text, &magnitude) || magnitude > (uint64_t)INT64_MAX + negative) return false;
  *value = (int64_t)(negative ? 0 - magnitude : magnitude);
  return true;
}

// The digits of `whole` and `fraction`, read as one integer, times 10^exponent.
typedef struct {
  Span whole, fraction;
  int64_t exponent;
} Decimal;

static bool take_sign(Span *text) {
  return !span_consume(text, SPAN("+")) && span_consume(text, SPAN("-"));
}

static Span take_digits(Span *text) {
  size_t count = 0;
  while (count < text->size && is_digit(text->data[count])) count++;
  Span digits = span_take(*text, count);
  *text = span_drop(*text, count);
  return digits;
}

static bool split_decimal(Span text, Decimal *decimal) {
  *decimal = (Decimal){.whole = take_digits(&text)};
  if (span_consume(&text, SPAN("."))) decimal->fraction = take_digits(&text);
  if (span_consume(&text, SPAN("e")) || span_consume(&text, SPAN("E"))) {
    bool negative = take_sign(&text);
    Span digits = take_digits(&text);
    uint64_t magnitude;
    if (digits.size == 0) return false;
    if (!parse_uint64(digits, &magnitude) || magnitude > INT64_MAX / 2) magnitude = INT64_MAX / 2;
    decimal->exponent = negative ? -(int64_t)magnitude : (int64_t)magnitude;
  }
  decimal->exponent -= (int64_t)decimal->fraction.size;
  return text.size == 0 && decimal->whole.size + decimal->fraction.size > 0;
}

static uint64_t add_digits(uint64_t sum, Span digits) {
  for (size_t i = 0; i < digits.size; i++) sum = sum * 10 + (uint64_t)(digits.data[i] - '0');
  return sum;
}

static bool convert_quickly(const Decimal *decimal, double *value) {
  if (decimal->whole.size + decimal->fraction.size >= LONGEST_INTEGER) return false;
  uint64_t digits = add_digits(add_digits(0, decimal->whole), decimal->fraction);
  return digits >> DBL_MANT_DIG == 0 && scale_once((double)digits, decimal->exponent, value);
}

static double convert_slowly(const Decimal *decimal, bool to_float) {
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
  return to_float ? strtof(text, NULL) : strtod(text, NULL);
}

// Rounding a second time, to a float, goes wrong only from exactly between two floats.
static bool is_between_floats(double value) {
  const uint64_t half = (uint64_t)1 << (DBL_MANT_DIG - FLT_MANT_DIG - 1);
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits % (2 * half) == half;
}

static bool is_word(Span text, Span lower_case) {
  if (text.size != lower_case.size) return false;
  for (size_t i = 0; i < text.size; i++)
    if ((text.data[i] | 0x20) != lower_case.data[i]) return false;
  return true;
}

static bool parse_real(Span text, bool to_float, double *value) {
  bool negative = take_sign(&text);
  Decimal decimal;
  if (split_decimal(text, &decimal)) {
    if (!convert_quickly(&decimal, value) || (to_float && is_between_floats(*value)))
      *value = convert_slowly(&decimal, to_float);
  } else if (is_word(text, SPAN("inf")) || is_word(text, SPAN("infinity"))) {
    *value = INFINITY;
  } else if (is_word(text, SPAN("nan"))) {
    *value = NAN;
  } else {
    return false;
  }
  *value = copysign(*value, negative ? -1 : 1);
  return true;
}

bool parse_double(Span text, double *value) { return parse_real(text, false, value); }

bool parse_float(Span text, float *value) {
  double wide;
  if (!parse_real(text, true, &wide)) return false;
  *value = (float)wide;
  return true;
}

// Writing.

void buffer_append_uint(Buffer *buffer, uint64_t value) {
  size_t size = 1;
  for (uint64_t rest = value; rest >= 10; rest /= 10) size++;
  char *text = buffer_reserve(buffer, LONGEST_INTEGER);
  buffer->size += size;
  for (; size; value /= 10) text[--size] = (char)('0' + value % 10);
}

void buffer_append_int(Buffer *buffer, int64_t value) {
  if (value >= 0 && value <= 9) { // As most dimensions and axes are.
    buffer_append_byte(buffer, (char)('0' + value));
    return;
  }
  if (value < 0) buffer_append_byte(buffer, '-');
  buffer_append_uint(buffer, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

// A positive number, rounded: the first digit stands for 10^exponent.
typedef struct {
  char digits[MOST_DIGITS];
  int exponent;
} Rounded;

// Fails if the error of scaling could have decided the last digit.
static bool round_quickly(double value, int count, Rounded *rounded) {
  if (count > MOST_QUICK_DIGITS) return false;
  int exponent = (int)floor(log10(value));
  double scaled;
  if (!scale_once(value, count - 1 - exponent, &scaled)) return false;
  uint64_t digits = (uint64_t)scaled;
  double rest = scaled - (double)digits;
  if (fabs(rest - 0.5) < 1e-4 || scaled < exact_tens[count - 1]) return false;
  digits += rest > 0.5;
  rounded->exponent = exponent;
  for (; count; digits /= 10) rounded->digits[--count] = (char)('0' + digits % 10);
  return digits == 0;
}

static void round_slowly(double value, int count, Rounded *rounded) {
  char text[MOST_DIGITS + 32];
  (void)snprintf(text, sizeof text, "%.*e", count - 1, value);
  const char *exponent = strrchr(text, 'e');
  rounded->digits[0] = text[0];
  memcpy(rounded->digits + 1, exponent - (count - 1), (size_t)count - 1);
  rounded->exponent = (int)strtol(exponent + 1, NULL, 10);
}

static void append_with_point(Buffer *buffer, Span whole, size_t zeros, Span fraction) {
  while (fraction.size && fraction.data[fraction.size - 1] == '0') fraction.size--;
  buffer_append(buffer, whole);
  if (fraction.size == 0) return;
  buffer_append(buffer, span_take(SPAN(".000"), 1 + zeros));
  buffer_append(buffer, fraction);
}

static void append_rounded(Buffer *buffer, const Rounded *rounded, int count) {
  Span digits = {rounded->digits, (size_t)count};
  size_t places = (size_t)abs(rounded->exponent);
  if (rounded->exponent < -4 || rounded->exponent >= count) {
    append_with_point(buffer, span_take(digits, 1), 0, span_drop(digits, 1));
    buffer_append(buffer, rounded->exponent < 0 ? SPAN("e-") : SPAN("e+"));
    if (places < 10) buffer_append_byte(buffer, '0');
    buffer_append_uint(buffer, places);
  } else if (rounded->exponent < 0) {
    append_with_point(buffer, SPAN("0"), places - 1, digits);
  } else {
    append_with_point(buffer, span_take(digits, places + 1), 0, span_drop(digits, places + 1));
  }
}

void buffer_append_digits(Buffer *buffer, double value, int digits) {
  int count = digits < 1 ? 1 : digits > MOST_DIGITS ? MOST_DIGITS : digits;
  if (signbit(value)) buffer_append_byte(buffer, '-');
  if (value == 0 || !isfinite(value)) {
    buffer_append_text(buffer, value == 0 ? "0" : isnan(value) ? "nan" : "inf");
    return;
  }
  Rounded rounded;
  if (!round_quickly(fabs(value), count, &rounded)) round_slowly(fabs(value), count, &rounded);
  append_rounded(buffer, &rounded, count);
}

static void append_exactly(Buffer *buffer, double value, bool is_float) {
  size_t start = buffer->size;
  double read;
  buffer_append_digits(buffer, value, is_float ? FLT_DIG : DBL_DIG);
  if (parse_real(span_drop(buffer_span(buffer), start), is_float, &read) &&
      (is_float ? (float)read : read) == value)
    return;
  buffer->size = start;
  buffer_append_digits(buffer, value, is_float ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG);
}

void buffer_append_float(Buffer *buffer, float value) { append_exactly(buffer, value, true); }
void buffer_append_double(Buffer *buffer, double value) { append_exactly(buffer, value, false); }
