// Conversion between element types: tight loops for the common pairs, and one general handler.
#include "hlo/eval/convert.h"

typedef void Cast(uint8_t *to, const uint8_t *from, size_t count);

#define DEFINE_CAST(name, To, From)                                                                \
  static void name(uint8_t *to, const uint8_t *from, size_t count) {                               \
    for (size_t i = 0; i < count; i++) {                                                           \
      From value;                                                                                  \
      memcpy(&value, from + i * sizeof value, sizeof value);                                       \
      To result = (To)value;                                                                       \
      memcpy(to + i * sizeof result, &result, sizeof result);                                      \
    }                                                                                              \
  }

DEFINE_CAST(widen_f32, double, float)
DEFINE_CAST(narrow_to_f32, float, double)
DEFINE_CAST(widen_s32, int64_t, int32_t)
DEFINE_CAST(widen_u32, uint64_t, uint32_t)
DEFINE_CAST(narrow_to_32_bits, uint32_t, uint64_t)
DEFINE_CAST(widen_byte, uint64_t, uint8_t)
DEFINE_CAST(narrow_to_pred, bool, uint64_t)

static Cast *const casts[TYPE_COUNT][TYPE_COUNT] = {
    [TYPE_F32][TYPE_F64] = widen_f32,   [TYPE_F64][TYPE_F32] = narrow_to_f32,
    [TYPE_S32][TYPE_S64] = widen_s32,   [TYPE_S64][TYPE_S32] = narrow_to_32_bits,
    [TYPE_U32][TYPE_U64] = widen_u32,   [TYPE_U64][TYPE_U32] = narrow_to_32_bits,
    [TYPE_PRED][TYPE_U64] = widen_byte, [TYPE_U64][TYPE_PRED] = narrow_to_pred,
};

ElementType type_widest(ElementType type) {
  if (type_is(type, KIND_FLOAT)) return TYPE_F64;
  if (type_is(type, KIND_COMPLEX)) return TYPE_C128;
  return type_is(type, KIND_SIGNED) ? TYPE_S64 : TYPE_U64;
}

// A double that rounds to `target` as the integer itself would. Rounding to nearest twice can
// miss, so for a narrower target the bits that a double cannot hold are kept as one sticky bit.
static double integer_to_round(int64_t value, bool is_signed, ElementType target) {
  const uint64_t lost_bits = 0x7ff;
  bool negative = is_signed && value < 0;
  uint64_t size = negative ? 0 - (uint64_t)value : (uint64_t)value;
  if (target != TYPE_F64 && size >> 53 && (size & lost_bits))
    size = (size & ~lost_bits) | (lost_bits + 1);
  return negative ? -(double)size : (double)size;
}

static void convert_real(ElementType to_type, uint8_t *to, ElementType from_type,
                         const uint8_t *from) {
  if (type_is(from_type, KIND_FLOAT)) {
    element_store_double(to_type, to, element_load_double(from_type, from));
    return;
  }
  int64_t value = element_load_int(from_type, from);
  if (type_is(to_type, KIND_FLOAT))
    element_store_double(to_type, to, integer_to_round(value, from_type != TYPE_U64, to_type));
  else element_store_int(to_type, to, value);
}

static void convert_complex(ElementType to_type, uint8_t *to, ElementType from_type,
                            const uint8_t *from) {
  ElementType to_part = type_component(to_type), from_part = type_component(from_type);
  double imaginary =
      from_part == from_type ? 0 : element_load_double(from_part, from + type_size(from_part));
  convert_real(to_part, to, from_part, from);
  if (to_part != to_type) element_store_double(to_part, to + type_size(to_part), imaginary);
  else if (to_type == TYPE_PRED && imaginary != 0) *to = 1;
}

void convert_elements(ElementType to_type, void *to, ElementType from_type, const void *from,
                      size_t count) {
  size_t to_size = type_size(to_type), from_size = type_size(from_type);
  if (count == 0) return;
  if (to_type == from_type) {
    memcpy(to, from, count * to_size);
  } else if (casts[from_type][to_type]) {
    casts[from_type][to_type](to, from, count);
  } else {
    bool is_complex = type_is(to_type, KIND_COMPLEX) || type_is(from_type, KIND_COMPLEX);
    for (size_t i = 0; i < count; i++)
      (is_complex ? convert_complex : convert_real)(to_type, (uint8_t *)to + i * to_size, from_type,
                                                    (const uint8_t *)from + i * from_size);
  }
}
