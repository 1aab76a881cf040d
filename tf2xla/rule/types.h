// TensorFlow's types as HLO holds them, and sets of them.
#ifndef TFPREP_TF2XLA_RULE_TYPES_H
#define TFPREP_TF2XLA_RULE_TYPES_H

#include "graph/value/data_type.h"
#include "hlo/ir/element_type.h"

// A bit for each DataType.
typedef uint32_t TypeSet;

#define TYPE_BIT(type) ((TypeSet)1 << (type))

enum {
  BOOLEAN = TYPE_BIT(DT_BOOL),
  INDEX = TYPE_BIT(DT_INT32) | TYPE_BIT(DT_INT64),
  SIGNED = TYPE_BIT(DT_INT8) | TYPE_BIT(DT_INT16) | INDEX,
  UNSIGNED = TYPE_BIT(DT_UINT8) | TYPE_BIT(DT_UINT16) | TYPE_BIT(DT_UINT32) | TYPE_BIT(DT_UINT64),
  INTEGER = SIGNED | UNSIGNED,
  FLOATING = TYPE_BIT(DT_HALF) | TYPE_BIT(DT_BFLOAT16) | TYPE_BIT(DT_FLOAT) | TYPE_BIT(DT_DOUBLE),
  COMPLEX = TYPE_BIT(DT_COMPLEX64) | TYPE_BIT(DT_COMPLEX128),
  QUANTIZED = TYPE_BIT(DT_QINT8) | TYPE_BIT(DT_QUINT8) | TYPE_BIT(DT_QINT16) |
              TYPE_BIT(DT_QUINT16) | TYPE_BIT(DT_QINT32),
  // These are for storage: they can be moved and cast, but ops that compute do not take them.
  NARROW = TYPE_BIT(DT_FLOAT8_E5M2) | TYPE_BIT(DT_FLOAT8_E4M3FN) | TYPE_BIT(DT_FLOAT8_E4M3FNUZ) |
           TYPE_BIT(DT_FLOAT8_E4M3B11FNUZ) | TYPE_BIT(DT_FLOAT8_E5M2FNUZ) | TYPE_BIT(DT_INT4) |
           TYPE_BIT(DT_UINT4),
  REAL = INTEGER | FLOATING,
  NUMERIC = REAL | COMPLEX,
  ANY_TENSOR = NUMERIC | BOOLEAN | QUANTIZED | NARROW,
  // With those that are only passed along, and never reach the module as they are.
  ANY_TYPE = ANY_TENSOR | TYPE_BIT(DT_STRING) | TYPE_BIT(DT_RESOURCE) | TYPE_BIT(DT_VARIANT),
};

static inline bool type_set_has(TypeSet set, DataType type) {
  return data_type_is_known(type) && (set & TYPE_BIT(type));
}

// TYPE_INVALID unless the type is in ANY_TENSOR. A quantized type is held as its integers.
ElementType element_type_of(DataType type);

// "f16, f32 or f64", for messages.
const char *type_set_text(Arena *arena, TypeSet set);

#endif
