// Takes a Fourier transform to those that the library has: along the last axis alone, and of a
// length with small factors. Any other length is a convolution of such a length (Bluestein's
// method).
#include <math.h>

#include "aot/c/library/forms.h"
#include "aot/expand/rules.h"
#include "hlo/build/fold.h"

static bool is_real(int64_t kind) { return kind == FFT_REAL || kind == FFT_INVERSE_REAL; }

static bool is_direct(int64_t kind, int64_t length) {
  return fft_has_small_factors(length) && !(is_real(kind) && length % 2);
}

static bool has_no_terms(const HloInstruction *old) {
  return reads_nothing(old) || !shape_element_count(old->shape);
}

bool is_uncommon_fft(const HloInstruction *old) {
  Ints lengths = hlo_ints(old, ATTR_FFT_LENGTH);
  return lengths.count > 1 || has_no_terms(old) ||
         !is_direct(hlo_int(old, ATTR_FFT_TYPE), lengths.items[0]);
}

// exp(i pi sign k^2 / length), for each k below the length.
static Value chirp_of(Builder *builder, int64_t length, double sign) {
  void *data;
  const Literal *literal =
      literal_new(builder->arena, array_shape(builder, TYPE_C128, INTS(length)), &data);
  double *parts = data;
  for (int64_t k = 0, square = 0; k < length; square = (square + 2 * k + 1) % (2 * length), k++) {
    parts[2 * k] = cos(M_PI * (double)square / (double)length);
    parts[2 * k + 1] = sign * sin(M_PI * (double)square / (double)length);
  }
  return constant(builder, literal);
}

// A table is computed in double precision, and now unless it is very long.
static Value table_as(Value table, ElementType type) {
  table = convert(table, type);
  const Literal *literal = fold(table, NULL);
  return literal ? constant(builder_of(table), literal) : table;
}

static Value by_convolution(Value x, bool inverse) {
  Builder *builder = builder_of(x);
  int64_t length = dim(x, -1), size = 2 * length - 1;
  while (!fft_has_small_factors(size)) size++;
  Value chirp = chirp_of(builder, length, inverse ? 1 : -1), filter = conjugate(chirp);
  filter = concatenate(VALUES(with_length(filter, 0, size - length + 1),
                              reverse(slice_axis(filter, 0, 1, length), INTS(0))),
                       0);
  filter = fft(filter, FFT_FORWARD, INTS(size));
  if (inverse) filter = divide(filter, int_like(filter, length));
  chirp = table_as(chirp, type_of(x));
  Value spectrum = fft(with_length(multiply(x, chirp), -1, size), FFT_FORWARD, INTS(size));
  spectrum = multiply(spectrum, table_as(filter, type_of(x)));
  return multiply(with_length(fft(spectrum, FFT_INVERSE, INTS(size)), -1, length), chirp);
}

static Value along_last_axis(Value x, int64_t kind, int64_t length) {
  if (is_direct(kind, length)) return fft(x, kind, INTS(length));
  if (!is_real(kind)) return by_convolution(x, kind == FFT_INVERSE);
  if (kind == FFT_REAL) {
    x = along_last_axis(convert(x, type_complex_of(type_of(x))), FFT_FORWARD, length);
    return with_length(x, -1, length / 2 + 1);
  }
  Value mirrored = reverse(slice_axis(x, -1, 1, (length + 1) / 2), INTS(rank_of(x) - 1));
  x = concatenate(VALUES(x, conjugate(mirrored)), -1);
  return real_part(along_last_axis(x, FFT_INVERSE, length));
}

Value expand_fft(const Site *site) {
  if (has_no_terms(site->old)) return expand_zeros(site);
  Value x = site_operand(site, 0);
  Ints lengths = hlo_ints(site->old, ATTR_FFT_LENGTH);
  int64_t kind = hlo_int(site->old, ATTR_FFT_TYPE), last = lengths.items[lengths.count - 1];
  bool inverse = kind == FFT_INVERSE || kind == FFT_INVERSE_REAL;
  if (!inverse) x = along_last_axis(x, kind, last);
  for (int64_t axis = -length_of(lengths); axis < -1; axis++) {
    x = swap_axes(x, axis, -1);
    x = swap_axes(along_last_axis(x, inverse ? FFT_INVERSE : FFT_FORWARD, dim(x, -1)), axis, -1);
  }
  return inverse ? along_last_axis(x, kind, last) : x;
}
