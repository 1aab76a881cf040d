// Operations that look at how elements are encoded.
#include "hlo/eval/elementwise/bits.h"

#include <math.h>

uint64_t order_key(ElementType type, const uint8_t *element) {
  uint64_t bits = element_load_bits(type, element), sign = (uint64_t)1 << (type_bits(type) - 1);
  if (type_is(type, KIND_SIGNED)) return bits ^ sign;
  if (!type_is(type, KIND_FLOAT) || element_types[type].specials == SPECIALS_SCALE) return bits;
  if (!(bits & sign)) return bits | sign;
  // The NaN that stands in place of -0 counts as negative, so it comes first.
  if (element_types[type].specials == SPECIALS_NAN_AT_ZERO) return (0 - bits) & (sign - 1);
  return ~bits & (sign - 1);
}

static size_t stored_bits(ElementType type) {
  return type == TYPE_PRED ? 8 : (size_t)type_bits(type);
}

static bool bit_at(Array array, size_t position) {
  size_t width = stored_bits(array.type), within = position % width;
  return array_at(array, position / width)[within / 8] >> within % 8 & 1;
}

void bits_reinterpret(Array to, Array from) {
  size_t width = stored_bits(to.type);
  if (width >= 8 && stored_bits(from.type) >= 8) {
    memcpy(to.data, from.data, array_bytes(to));
    for (size_t i = 0; to.type == TYPE_PRED && i < to.count; i++) to.data[i] = to.data[i] != 0;
    return;
  }
  for (size_t i = 0; i < to.count; i++) {
    uint8_t *element = memset(array_at(to, i), 0, type_size(to.type));
    for (size_t bit = 0; bit < width; bit++)
      element[bit / 8] |= (uint8_t)(bit_at(from, i * width + bit) << bit % 8);
    if (type_size(to.type) == 1) element_store_bits(to.type, element, *element);
  }
}

// To nearest, ties to even. A carry runs on into the exponent.
static uint64_t round_off(uint64_t bits, int64_t dropped) {
  uint64_t unit = (uint64_t)1 << dropped;
  return (bits + unit / 2 - 1 + (bits >> dropped & 1)) & ~(unit - 1);
}

static double reduced(ElementType type, double value, int64_t exponent_bits,
                      int64_t mantissa_bits) {
  const ElementTypeInfo *format = &element_types[type];
  if (isnan(value) && mantissa_bits == 0) return INFINITY; // Such a format has no NaN.
  if (!isfinite(value) || value == 0) return value;
  double size = fabs(value);
  if (mantissa_bits < format->mantissa_bits) {
    uint64_t bits = round_off(float_encode(type, size), format->mantissa_bits - mantissa_bits);
    size =
        bits > float_encode(type, type_largest_finite(type)) ? INFINITY : float_decode(type, bits);
  }
  if (exponent_bits < format->exponent_bits) {
    int bias = (1 << (exponent_bits - 1)) - 1;
    if (size >= ldexp(1, bias + 1)) size = INFINITY;
    if (size < ldexp(1, 1 - bias)) size = 0;
  }
  return copysign(size, value);
}

void bits_reduce_precision(Array array, int64_t exponent_bits, int64_t mantissa_bits) {
  for (size_t i = 0; i < array.count; i++) {
    double value = element_load_double(array.type, array_at(array, i));
    element_store_double(array.type, array_at(array, i),
                         reduced(array.type, value, exponent_bits, mantissa_bits));
  }
}

void bits_round_at_random(Array to, Array from, Array random) {
  for (size_t i = 0; i < to.count; i++) {
    double value = element_load_double(from.type, array_at(from, i)), whole = trunc(value);
    if (isfinite(value)) {
      uint64_t fraction = (uint64_t)ldexp(fabs(value - whole), type_bits(random.type));
      if (element_load_bits(random.type, array_at(random, i)) < fraction)
        whole += copysign(1, value);
    }
    element_store_double(to.type, array_at(to, i), whole);
  }
}
