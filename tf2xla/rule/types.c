// TensorFlow's types as HLO holds them.
#include "tf2xla/rule/types.h"

#include "base/buffer.h"

static const ElementType held_as[DATA_TYPE_COUNT] = {
    [DT_BOOL] = TYPE_PRED,
    [DT_INT8] = TYPE_S8,
    [DT_INT16] = TYPE_S16,
    [DT_INT32] = TYPE_S32,
    [DT_INT64] = TYPE_S64,
    [DT_UINT8] = TYPE_U8,
    [DT_UINT16] = TYPE_U16,
    [DT_UINT32] = TYPE_U32,
    [DT_UINT64] = TYPE_U64,
    [DT_HALF] = TYPE_F16,
    [DT_BFLOAT16] = TYPE_BF16,
    [DT_FLOAT] = TYPE_F32,
    [DT_DOUBLE] = TYPE_F64,
    [DT_COMPLEX64] = TYPE_C64,
    [DT_COMPLEX128] = TYPE_C128,
    [DT_QINT8] = TYPE_S8,
    [DT_QUINT8] = TYPE_U8,
    [DT_QINT16] = TYPE_S16,
    [DT_QUINT16] = TYPE_U16,
    [DT_QINT32] = TYPE_S32,
    [DT_INT4] = TYPE_S4,
    [DT_UINT4] = TYPE_U4,
    [DT_FLOAT8_E5M2] = TYPE_F8E5M2,
    [DT_FLOAT8_E4M3FN] = TYPE_F8E4M3FN,
    [DT_FLOAT8_E4M3FNUZ] = TYPE_F8E4M3FNUZ,
    [DT_FLOAT8_E4M3B11FNUZ] = TYPE_F8E4M3B11FNUZ,
    [DT_FLOAT8_E5M2FNUZ] = TYPE_F8E5M2FNUZ,
};

ElementType element_type_of(DataType type) {
  type = data_type_base(type);
  return data_type_is_known(type) ? held_as[type] : TYPE_INVALID;
}

const char *type_set_text(Arena *arena, TypeSet set) {
  Buffer text = {.arena = arena};
  for (DataType type = 0; type < DATA_TYPE_COUNT; type++) {
    if (!type_set_has(set, type)) continue;
    set &= ~TYPE_BIT(type);
    if (text.size) buffer_append_text(&text, set ? ", " : " or ");
    buffer_append_text(&text, data_type_short_name(type));
  }
  return buffer_text(&text);
}
