// TensorFlow's element types.
#ifndef TFPREP_GRAPH_VALUE_DATA_TYPE_H
#define TFPREP_GRAPH_VALUE_DATA_TYPE_H

#include "base/arena.h"

// Any number can come from a file, so this is not the enum itself.
typedef int32_t DataType;

enum {
#define DATA_TYPE(name, number, short_name, size) name = (number),
#include "graph/value/data_types.def"
  DATA_TYPE_COUNT,
  DT_REF_OFFSET = 100, // Added to a type, makes the type of a reference to it.
};

static inline DataType data_type_base(DataType type) {
  return type > DT_REF_OFFSET ? type - DT_REF_OFFSET : type;
}

static inline bool data_type_is_known(DataType type) {
  return type > DT_INVALID && type < DATA_TYPE_COUNT;
}

// "DT_FLOAT", as a Config spells it. A reference type has its base type's name.
const char *data_type_name(DataType type);

// "f32", as HLO and --feed spell it.
const char *data_type_short_name(DataType type);

// Takes either of those, or "float" or "float32". Returns DT_INVALID for anything else.
DataType data_type_parse(Span name);

// The bytes that one element takes in a tensor, or 0 if that is not fixed.
size_t data_type_size(DataType type);

#endif
