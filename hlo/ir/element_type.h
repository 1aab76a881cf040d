// XLA's element types, and access to single elements of any of them.
#ifndef TFPREP_HLO_IR_ELEMENT_TYPE_H
#define TFPREP_HLO_IR_ELEMENT_TYPE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/span.h"

// The values are those of xla.PrimitiveType.
typedef enum {
  TYPE_INVALID = 0,
#define ELEMENT_TYPE(id, number, ...) TYPE_##id = (number),
#include "hlo/ir/element_types.def"
  TYPE_COUNT
} ElementType;

// Bits, so that a rule can name a set of types.
typedef enum {
  KIND_PRED = 1,
  KIND_SIGNED = 2,
  KIND_UNSIGNED = 4,
  KIND_FLOAT = 8,
  KIND_COMPLEX = 16,
  KIND_INTEGER = KIND_SIGNED | KIND_UNSIGNED,
  KIND_NUMBER = KIND_INTEGER | KIND_FLOAT | KIND_COMPLEX,
  KIND_ARRAY = KIND_PRED | KIND_NUMBER,
} ElementKind;

// How a floating-point format spends its special bit patterns.
typedef enum {
  SPECIALS_IEEE,        // The top exponent holds the infinities and NaNs.
  SPECIALS_NAN_AT_TOP,  // No infinity; all ones, of either sign, is NaN.
  SPECIALS_NAN_AT_ZERO, // No infinity; what would be -0 is NaN.
  SPECIALS_NONE,        // Every pattern is finite.
  SPECIALS_SCALE,       // An unsigned power of two: no zero; all ones is NaN.
} FloatSpecials;

typedef struct {
  const char *name;
  uint8_t kind;          // One ElementKind, or 0 for tuple, token, opaque and buffer.
  uint8_t bits;          // 1 for pred.
  uint8_t size;          // Bytes in a literal: a sub-byte element takes a whole one.
  uint8_t literal_field; // Where xla.LiteralProto keeps the values.
  uint8_t exponent_bits;
  uint8_t mantissa_bits; // Without the implicit one.
  int16_t bias;
  FloatSpecials specials;
} ElementTypeInfo;

extern const ElementTypeInfo element_types[TYPE_COUNT];

static inline const char *type_name(ElementType type) { return element_types[type].name; }
static inline size_t type_size(ElementType type) { return element_types[type].size; }
static inline int type_bits(ElementType type) { return element_types[type].bits; }
// Whether the type is of any of these ElementKinds.
static inline bool type_is(ElementType type, unsigned kinds) {
  return (element_types[type].kind & kinds) != 0;
}

// TYPE_INVALID if no type has this name.
ElementType type_from_name(Span name);
// f32 for c64, f64 for c128, and any other type itself.
ElementType type_component(ElementType type);
// c64 for f32, c128 for f64, else TYPE_INVALID.
ElementType type_complex_of(ElementType component);
// The integer type of this width, or TYPE_INVALID.
ElementType type_integer(int bits, bool is_signed);
// The largest finite value of a floating-point type.
double type_largest_finite(ElementType type);

// Between a floating-point type's bit pattern and its value. Encoding rounds to nearest, ties to
// even; what is too large becomes infinite, or NaN in a type without infinities, or the largest
// value in one with neither.
double float_decode(ElementType type, uint64_t bits);
uint64_t float_encode(ElementType type, double value);

// The functions below take an element at any alignment, of any array type but complex, whose
// halves are elements of type_component().

// The raw pattern, zero-extended; a sub-byte element is masked to its width.
uint64_t element_load_bits(ElementType type, const void *element);
void element_store_bits(ElementType type, void *element, uint64_t bits);

// Integers are extended by their signedness (a u64 keeps its bits) and wrap when stored. A float
// becomes an integer by truncating and saturating, NaN as zero. Anything but zero is a true pred.
int64_t element_load_int(ElementType type, const void *element);
void element_store_int(ElementType type, void *element, int64_t value);
double element_load_double(ElementType type, const void *element);
void element_store_double(ElementType type, void *element, double value);

#endif
