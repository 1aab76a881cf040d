// Operations that look at how elements are encoded.
#include "hlo/eval/elementwise/bits.h"

#include "aot/runtime/real.h"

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

PrecisionCut bits_precision_cut(ElementType type, int64_t exponent_bits, int64_t mantissa_bits) {
  enum { ANY_EXPONENT = 12, ANY_MANTISSA = 52, DOUBLE_BIAS = 1023 };
  const ElementTypeInfo *format = &element_types[type];
  return (PrecisionCut){mantissa_bits < format->mantissa_bits ? format->bias : DOUBLE_BIAS,
                        type_largest_finite(type),
                        exponent_bits < format->exponent_bits ? (int)exponent_bits : ANY_EXPONENT,
                        mantissa_bits < ANY_MANTISSA ? (int)mantissa_bits : ANY_MANTISSA};
}

void bits_reduce_precision(Array array, int64_t exponent_bits, int64_t mantissa_bits) {
  PrecisionCut to = bits_precision_cut(array.type, exponent_bits, mantissa_bits);
  for (size_t i = 0; i < array.count; i++) {
    double value = element_load_double(array.type, array_at(array, i));
    element_store_double(
        array.type, array_at(array, i),
        rt_reduce_precision(value, to.bias, to.largest, to.exponent_bits, to.mantissa_bits));
  }
}

void bits_round_at_random(Array to, Array from, Array random) {
  for (size_t i = 0; i < to.count; i++) {
    double value = element_load_double(from.type, array_at(from, i));
    uint64_t fraction = element_load_bits(random.type, array_at(random, i));
    element_store_double(to.type, array_at(to, i),
                         rt_round_at_random(value, fraction, type_bits(random.type)));
  }
}
