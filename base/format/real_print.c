// Reals to text. A value is scaled in a double to the digits that are wanted. Where the error of
// that could decide one of them, the C library is asked, in a way that no locale changes.
// tests/bench/floats.c measures the gain over calling the library for every value.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/format/number.h"
#include "base/format/tens.h"

enum { QUICK_DIGITS = FLT_DECIMAL_DIG, MOST_DIGITS = 24, LONGEST_REAL = 2 * MOST_DIGITS + 16 };

// A positive number, rounded: the first of its digits stands for 10^exponent.
typedef struct {
  char digits[2 * MOST_DIGITS]; // With room, so that any tail is copied with a fixed size.
  int count, exponent;
} Rounded;

// The same before it is spelt: an integer of `count` digits.
typedef struct {
  uint32_t digits;
  int count, exponent;
} Scaled;

static uint64_t bits_of(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

// Fails outside a float's range, and if the error of scaling could have decided the last digit.
static inline bool round_quickly(double value, int count, Scaled *result) {
  if (count > QUICK_DIGITS || !(value >= FLT_MIN && value <= FLT_MAX)) return false;
  // 1233 / 4096 is log10(2), near enough for this range. The bias keeps the product positive.
  int binary = (int)(bits_of(value) >> (DBL_MANT_DIG - 1)) - (DBL_MAX_EXP - 1);
  int exponent = ((binary + 4096) * 1233 >> 12) - 1233;
  exponent += value >= ten_to(exponent + 1);
  double scaled = value * ten_to(count - 1 - exponent);
  uint32_t digits = (uint32_t)(int64_t)(scaled + 0.5);
  *result = (Scaled){digits, count, exponent};
  return fabs(scaled - digits) < 0.5 - 1e-5 && digits >= ten_to(count - 1) &&
         digits < ten_to(count);
}

// Eight digits at once, by halving the number's parts inside one word.
static uint64_t spell_eight(uint32_t number) {
  uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
  uint64_t hundreds = (fours * 5243 >> 19) & 0x7f0000007f;
  uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
  uint64_t tens = (twos * 103 >> 10) & 0xf000f000f000f;
  return tens | (twos - tens * 10) << 8 | 0x3030303030303030;
}

static inline Rounded spell(Scaled scaled) {
  enum { EIGHT_DIGITS = 100000000 };
  Rounded rounded = {.count = scaled.count, .exponent = scaled.exponent};
  uint32_t nine = scaled.digits * (uint32_t)ten_to(QUICK_DIGITS - scaled.count);
  uint64_t tail = spell_eight(nine % EIGHT_DIGITS);
  rounded.digits[0] = (char)('0' + nine / EIGHT_DIGITS);
  memcpy(rounded.digits + 1, &tail, sizeof tail);
  return rounded;
}

static Rounded round_slowly(double value, int count) {
  char text[LONGEST_REAL];
  (void)snprintf(text, sizeof text, "%.*e", count - 1, value);
  const char *exponent = strrchr(text, 'e');
  Rounded rounded = {{text[0]}, count, (int)strtol(exponent + 1, NULL, 10)};
  memcpy(rounded.digits + 1, exponent - (count - 1), (size_t)count - 1);
  return rounded;
}

// Writes `whole` digits, then a point and the others up to `count`, if there are any.
static inline char *put_with_point(char *to, const char *digits, int whole, int count) {
  memcpy(to, digits, MOST_DIGITS);
  if (count <= whole) return to + whole;
  to[whole] = '.';
  memcpy(to + whole + 1, digits + whole, MOST_DIGITS);
  return to + count + 1;
}

static char *put_exponent(char *to, int exponent) {
  int places = abs(exponent);
  *to++ = 'e';
  *to++ = exponent < 0 ? '-' : '+';
  if (places >= 100) *to++ = (char)('0' + places / 100);
  *to++ = (char)('0' + places / 10 % 10);
  *to++ = (char)('0' + places % 10);
  return to;
}

static inline void append_rounded(Buffer *buffer, bool negative, const Rounded *rounded) {
  char *to = buffer_reserve(buffer, LONGEST_REAL);
  int count = rounded->count, exponent = rounded->exponent;
  while (rounded->digits[count - 1] == '0') count--;
  *to = '-';
  to += negative;
  if (exponent < -4 || exponent >= rounded->count) {
    to = put_exponent(put_with_point(to, rounded->digits, 1, count), exponent);
  } else if (exponent >= 0) {
    to = put_with_point(to, rounded->digits, exponent + 1, count);
  } else {
    memcpy(to, "0.000", sizeof "0.000");
    to += 1 - exponent;
    memcpy(to, rounded->digits, MOST_DIGITS);
    to += count;
  }
  buffer->size = (size_t)(to - buffer->data);
}

void buffer_append_digits(Buffer *buffer, double value, int digits) {
  if (value == 0 || !isfinite(value)) {
    if (signbit(value)) buffer_append_byte(buffer, '-');
    buffer_append_text(buffer, value == 0 ? "0" : isnan(value) ? "nan" : "inf");
    return;
  }
  int count = digits < 1 ? 1 : digits > MOST_DIGITS ? MOST_DIGITS : digits;
  Scaled scaled;
  Rounded rounded =
      round_quickly(fabs(value), count, &scaled) ? spell(scaled) : round_slowly(fabs(value), count);
  append_rounded(buffer, value < 0, &rounded);
}

// A double this close to the middle between two floats may stand for a number on either side.
static bool is_between_floats(double value) {
  const uint64_t half = UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG - 1), margin = 8;
  return (bits_of(value) - half + margin) % (2 * half) <= 2 * margin;
}

// Whether FLT_DIG digits give this positive float back.
static bool is_short(float value) {
  Scaled scaled;
  if (round_quickly(value, FLT_DIG, &scaled)) {
    double read = scaled.digits * ten_to(scaled.exponent - (FLT_DIG - 1));
    if (!is_between_floats(read)) return (float)read == value;
  }
  if (value == 0 || !isfinite(value)) return true;
  Rounded rounded = round_slowly(value, FLT_DIG);
  (void)snprintf(rounded.digits + FLT_DIG, MOST_DIGITS, "e%d", rounded.exponent - (FLT_DIG - 1));
  return strtof(rounded.digits, NULL) == value;
}

void buffer_append_float(Buffer *buffer, float value) {
  buffer_append_digits(buffer, value, is_short(fabsf(value)) ? FLT_DIG : FLT_DECIMAL_DIG);
}

void buffer_append_double(Buffer *buffer, double value) {
  size_t start = buffer->size;
  double read;
  buffer_append_digits(buffer, value, DBL_DIG);
  if (parse_double(span_drop(buffer_span(buffer), start), &read) && read == value) return;
  buffer->size = start;
  buffer_append_digits(buffer, value, DBL_DECIMAL_DIG);
}
