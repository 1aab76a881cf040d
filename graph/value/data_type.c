// The names and sizes of TensorFlow's element types.
#include "graph/value/data_type.h"

#include <strings.h>

typedef struct {
  char name[24], short_name[16];
  uint8_t size;
} DataTypeInfo;

static const DataTypeInfo data_types[] = {
#define DATA_TYPE(name, number, short_name, size) [number] = {#name, short_name, size},
#include "graph/value/data_types.def"
};

static const DataTypeInfo *info_of(DataType type) {
  type = data_type_base(type);
  return &data_types[data_type_is_known(type) ? type : DT_INVALID];
}

const char *data_type_name(DataType type) { return info_of(type)->name; }
const char *data_type_short_name(DataType type) { return info_of(type)->short_name; }
size_t data_type_size(DataType type) { return info_of(type)->size; }

static bool is_in_any_case(Span name, const char *text) {
  return name.size == strlen(text) && strncasecmp(name.data, text, name.size) == 0;
}

DataType data_type_parse(Span name) {
  if (span_is(name, "float16")) return DT_HALF;
  if (span_is(name, "float32")) return DT_FLOAT;
  if (span_is(name, "float64")) return DT_DOUBLE;
  for (DataType type = DT_FLOAT; type < DATA_TYPE_COUNT; type++) {
    const DataTypeInfo *info = &data_types[type];
    if (span_is(name, info->short_name) || span_is(name, info->name) ||
        is_in_any_case(name, info->name + strlen("DT_")))
      return type;
  }
  return DT_INVALID;
}
