// Numbers to and from text, the same in every locale.
#ifndef TFPREP_BASE_FORMAT_NUMBER_H
#define TFPREP_BASE_FORMAT_NUMBER_H

#include "base/buffer.h"

// Each parses all of `text`, and returns false if it is not such a number or does not fit.
bool parse_int64(Span text, int64_t *value);   // Decimal, with an optional minus.
bool parse_uint64(Span text, uint64_t *value); // Decimal.

// Decimal or exponent form, "inf", "infinity" or "nan", with an optional sign. Correctly rounded;
// a magnitude past the type's range gives an infinity.
bool parse_double(Span text, double *value);

// Reads such a number, with digits and no sign, from the front of `text`. Returns its length, or 0.
size_t scan_decimal(Span text, double *value);

void buffer_append_uint(Buffer *buffer, uint64_t value);

static inline void buffer_append_int(Buffer *buffer, int64_t value) {
  if (value < 0) buffer_append_byte(buffer, '-');
  uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
  if (magnitude > 9) buffer_append_uint(buffer, magnitude);
  else buffer_append_byte(buffer, (char)('0' + magnitude)); // As most dimensions and axes are.
}

// In printf's %g style, with 6 digits (15 for a double) if they read back as the same value, else
// with 9 (17). This is how both protobuf and XLA print.
void buffer_append_float(Buffer *buffer, float value);
void buffer_append_double(Buffer *buffer, double value);

// As printf's "%.*g", for up to 24 digits.
void buffer_append_digits(Buffer *buffer, double value, int digits);

#endif
