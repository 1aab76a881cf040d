// The table of element types, and one software codec for all floating-point formats below f32.
#include "hlo/ir/element_type.h"

#include <math.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "literals are read in place");

const ElementTypeInfo element_types[TYPE_COUNT] = {
    [TYPE_INVALID] = {.name = "invalid"},
#define ELEMENT_TYPE(id, number, ...) [TYPE_##id] = {__VA_ARGS__},
#include "hlo/ir/element_types.def"
};

ElementType type_from_name(Span name) {
  if (!name.size) return TYPE_INVALID;
  for (ElementType type = TYPE_PRED; type < TYPE_COUNT; type++)
    if (type_name(type)[0] == name.data[0] && span_is(name, type_name(type))) return type;
  return TYPE_INVALID;
}

ElementType type_component(ElementType type) {
  return type == TYPE_C64 ? TYPE_F32 : type == TYPE_C128 ? TYPE_F64 : type;
}

ElementType type_complex_of(ElementType component) {
  return component == TYPE_F32 ? TYPE_C64 : component == TYPE_F64 ? TYPE_C128 : TYPE_INVALID;
}

ElementType type_integer(int bits, bool is_signed) {
  for (ElementType type = TYPE_PRED; type < TYPE_COUNT; type++)
    if (type_is(type, is_signed ? KIND_SIGNED : KIND_UNSIGNED) && type_bits(type) == bits)
      return type;
  return TYPE_INVALID;
}

static uint64_t low_mask(int bits) { return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1; }

static uint64_t sign_bit(const ElementTypeInfo *format) {
  return format->specials == SPECIALS_SCALE ? 0 : UINT64_C(1) << (format->bits - 1);
}

static uint64_t largest_pattern(const ElementTypeInfo *format) {
  uint64_t ones = low_mask(format->exponent_bits + format->mantissa_bits);
  switch (format->specials) {
  case SPECIALS_IEEE: return ones - (UINT64_C(1) << format->mantissa_bits);
  case SPECIALS_NAN_AT_TOP:
  case SPECIALS_SCALE: return ones - 1;
  default: return ones;
  }
}

double type_largest_finite(ElementType type) {
  return float_decode(type, largest_pattern(&element_types[type]));
}

static double decode_narrow(const ElementTypeInfo *format, uint64_t bits) {
  double sign = bits & sign_bit(format) ? -1 : 1;
  uint64_t magnitude = bits & low_mask(format->exponent_bits + format->mantissa_bits);
  uint64_t largest = largest_pattern(format);
  if (format->specials == SPECIALS_NAN_AT_ZERO && sign < 0 && magnitude == 0) return -NAN;
  if (format->specials == SPECIALS_IEEE && magnitude == largest + 1) return sign * INFINITY;
  if (magnitude > largest) return copysign(NAN, sign);
  int exponent = (int)(magnitude >> format->mantissa_bits);
  uint64_t significand = magnitude & low_mask(format->mantissa_bits);
  if (exponent || format->specials == SPECIALS_SCALE)
    significand |= UINT64_C(1) << format->mantissa_bits;
  else exponent = 1;
  return sign * ldexp((double)significand, exponent - format->bias - format->mantissa_bits);
}

double float_decode(ElementType type, uint64_t bits) {
  if (type == TYPE_F64) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
  if (type != TYPE_F32 && type != TYPE_BF16) return decode_narrow(&element_types[type], bits);
  uint32_t word = (uint32_t)(type == TYPE_BF16 ? bits << 16 : bits);
  float value;
  memcpy(&value, &word, sizeof value);
  return value;
}

static uint64_t nan_pattern(const ElementTypeInfo *format, uint64_t sign) {
  uint64_t beyond = largest_pattern(format) + 1;
  switch (format->specials) {
  case SPECIALS_IEEE: return sign | beyond | UINT64_C(1) << (format->mantissa_bits - 1);
  case SPECIALS_NAN_AT_ZERO: return sign_bit(format);
  case SPECIALS_NONE: return sign ^ sign_bit(format); // A zero, as XLA gives.
  default: return sign | beyond;
  }
}

static uint64_t overflow_pattern(const ElementTypeInfo *format, uint64_t sign) {
  if (format->specials == SPECIALS_IEEE) return sign | (largest_pattern(format) + 1);
  if (format->specials == SPECIALS_NONE) return sign | largest_pattern(format);
  return nan_pattern(format, sign);
}

// The pattern of a finite positive value, which may lie beyond the format's largest.
static uint64_t round_magnitude(const ElementTypeInfo *format, double magnitude) {
  bool is_scale = format->specials == SPECIALS_SCALE;
  int lowest = (is_scale ? 0 : 1) - format->bias;
  int exponent = ilogb(magnitude) < lowest ? lowest : ilogb(magnitude);
  uint64_t steps = (uint64_t)nearbyint(ldexp(magnitude, format->mantissa_bits - exponent));
  if (is_scale) return (uint64_t)(exponent - lowest) + (steps > 1);
  // The implicit one in `steps` carries into the exponent, and so does rounding up.
  return ((uint64_t)(exponent - lowest) << format->mantissa_bits) + steps;
}

static uint64_t encode_narrow(const ElementTypeInfo *format, double value) {
  uint64_t sign = signbit(value) ? sign_bit(format) : 0;
  if (isnan(value) || (format->specials == SPECIALS_SCALE && value <= 0))
    return nan_pattern(format, sign);
  if (isinf(value)) return overflow_pattern(format, sign);
  uint64_t magnitude = value == 0 ? 0 : round_magnitude(format, fabs(value));
  if (magnitude > largest_pattern(format)) return overflow_pattern(format, sign);
  return magnitude == 0 && format->specials == SPECIALS_NAN_AT_ZERO ? 0 : sign | magnitude;
}

uint64_t float_encode(ElementType type, double value) {
  uint64_t bits = 0;
  if (type == TYPE_F64) {
    memcpy(&bits, &value, sizeof value);
  } else if (type == TYPE_F32) {
    float single = (float)value;
    memcpy(&bits, &single, sizeof single);
  } else {
    bits = encode_narrow(&element_types[type], value);
  }
  return bits;
}

uint64_t element_load_bits(ElementType type, const void *element) {
  uint64_t bits = 0;
  switch (type_size(type)) {
  case 1: memcpy(&bits, element, 1); break;
  case 2: memcpy(&bits, element, 2); break;
  case 4: memcpy(&bits, element, 4); break;
  default: memcpy(&bits, element, 8); break;
  }
  return type == TYPE_PRED ? bits != 0 : bits & low_mask(type_bits(type));
}

void element_store_bits(ElementType type, void *element, uint64_t bits) {
  bits &= low_mask(type_bits(type));
  switch (type_size(type)) {
  case 1: memcpy(element, &bits, 1); break;
  case 2: memcpy(element, &bits, 2); break;
  case 4: memcpy(element, &bits, 4); break;
  default: memcpy(element, &bits, 8); break;
  }
}

// The bits of the integer nearest zero from `value` that the type can hold.
static uint64_t saturate(ElementType type, double value) {
  if (isnan(value)) return 0;
  bool is_signed = type_is(type, KIND_SIGNED);
  int value_bits = type_bits(type) - is_signed;
  double beyond = ldexp(1, value_bits);
  if (value >= beyond) return low_mask(value_bits);
  if (!is_signed) return value > 0 ? (uint64_t)value : 0;
  return value <= -beyond ? ~low_mask(value_bits) : (uint64_t)(int64_t)value;
}

int64_t element_load_int(ElementType type, const void *element) {
  uint64_t bits = element_load_bits(type, element);
  if (type_is(type, KIND_FLOAT)) return (int64_t)saturate(TYPE_S64, float_decode(type, bits));
  uint64_t sign = type_is(type, KIND_SIGNED) ? UINT64_C(1) << (type_bits(type) - 1) : 0;
  return (int64_t)((bits ^ sign) - sign);
}

void element_store_int(ElementType type, void *element, int64_t value) {
  // Going through a double would round twice.
  if (type == TYPE_F32) element_store_double(type, element, (float)value);
  else if (type_is(type, KIND_FLOAT | KIND_PRED))
    element_store_double(type, element, (double)value);
  else element_store_bits(type, element, (uint64_t)value);
}

double element_load_double(ElementType type, const void *element) {
  if (type_is(type, KIND_FLOAT)) return float_decode(type, element_load_bits(type, element));
  if (type_is(type, KIND_SIGNED)) return (double)element_load_int(type, element);
  return (double)element_load_bits(type, element);
}

void element_store_double(ElementType type, void *element, double value) {
  if (type_is(type, KIND_FLOAT)) element_store_bits(type, element, float_encode(type, value));
  else element_store_bits(type, element, type == TYPE_PRED ? value != 0 : saturate(type, value));
}
