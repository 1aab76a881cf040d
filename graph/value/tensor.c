// A tensor's elements are in tensor_content, or else in the one list that suits its type. A list
// may be packed or not, in one piece or several, and short: an empty one means zeros.
#include "graph/value/tensor.h"

#include "base/checked.h"
#include "base/limits.h"
#include "proto/fields.h"
#include "proto/wire.h"

typedef struct {
  uint32_t field;
  WireType wire_type;
  uint8_t parts; // List items to an element.
} Storage;

static Storage storage_of(DataType type) {
  switch (type) {
  case DT_FLOAT: return (Storage){TensorProto_float_val, WIRE_FIXED32, 1};
  case DT_DOUBLE: return (Storage){TensorProto_double_val, WIRE_FIXED64, 1};
  case DT_COMPLEX64: return (Storage){TensorProto_scomplex_val, WIRE_FIXED32, 2};
  case DT_COMPLEX128: return (Storage){TensorProto_dcomplex_val, WIRE_FIXED64, 2};
  case DT_INT64: return (Storage){TensorProto_int64_val, WIRE_VARINT, 1};
  case DT_UINT32: return (Storage){TensorProto_uint32_val, WIRE_VARINT, 1};
  case DT_UINT64: return (Storage){TensorProto_uint64_val, WIRE_VARINT, 1};
  case DT_BOOL: return (Storage){TensorProto_bool_val, WIRE_VARINT, 1};
  case DT_HALF:
  case DT_BFLOAT16: return (Storage){TensorProto_half_val, WIRE_VARINT, 1};
  case DT_FLOAT8_E5M2:
  case DT_FLOAT8_E4M3FN:
  case DT_FLOAT8_E4M3FNUZ:
  case DT_FLOAT8_E4M3B11FNUZ:
  case DT_FLOAT8_E5M2FNUZ: return (Storage){TensorProto_float8_val, WIRE_BYTES, 1};
  default: return (Storage){TensorProto_int_val, WIRE_VARINT, 1};
  }
}

// A list of fixed-size items that is packed in one piece is the dense elements already.
static bool find_dense_list(Span wire, Storage storage, Span *list) {
  size_t pieces = 0;
  bool is_packed = false;
  for (WireField field; wire_next(&wire, &field);) {
    if (field.number != storage.field) continue;
    pieces++;
    is_packed = field.type == WIRE_BYTES;
    *list = field.bytes;
  }
  return storage.wire_type != WIRE_VARINT && pieces == 1 && is_packed;
}

static Span read_list(Arena *arena, Span wire, DataType type) {
  Storage storage = storage_of(type);
  if (storage.wire_type == WIRE_BYTES) return wire_get_bytes(wire, storage.field);
  Span dense;
  if (find_dense_list(wire, storage, &dense)) return dense;
  size_t item_size = data_type_size(type) / storage.parts;
  Buffer items = {.arena = arena};
  WireScalars scalars = {wire, storage.field, storage.wire_type};
  for (uint64_t bits; wire_next_scalar(&scalars, &bits);) {
    if (type == DT_BOOL) bits = bits != 0;
    buffer_append(&items, (Span){(const char *)&bits, item_size});
  }
  return buffer_span(&items);
}

// Any byte but zero is true, and HLO wants exactly one.
static Span normal_bools(Arena *arena, Span bytes) {
  size_t normal = 0;
  while (normal < bytes.size && (uint8_t)bytes.data[normal] <= 1) normal++;
  if (normal == bytes.size) return bytes;
  char *copy = arena_alloc(arena, bytes.size);
  for (size_t i = 0; i < bytes.size; i++) copy[i] = (char)(bytes.data[i] != 0);
  return (Span){copy, bytes.size};
}

static const char *read_elements(Arena *arena, Span wire, Tensor *tensor) {
  int64_t size = (int64_t)data_type_size(tensor->type), bytes;
  if (tensor->count == 0 || size == 0) return NULL;
  if (!checked_multiply(tensor->count, size, &bytes)) return "it is too large";
  Span content = wire_get_bytes(wire, TensorProto_tensor_content);
  if (content.size && content.size != (uint64_t)bytes)
    return arena_format(arena, "it holds %zu bytes, but %s%s takes %lld", content.size,
                        data_type_short_name(tensor->type), tensor_shape_text(arena, tensor->shape),
                        (long long)bytes)
        .data;
  if (tensor->type == DT_BOOL) content = normal_bools(arena, content);
  if (!content.size) content = read_list(arena, wire, tensor->type);
  if (content.size < (size_t)size) content = (Span){arena_alloc(arena, (size_t)size), (size_t)size};
  tensor->stored = (int64_t)content.size / size;
  if (tensor->stored > tensor->count) tensor->stored = tensor->count;
  tensor->data = span_take(content, (size_t)(tensor->stored * size));
  return NULL;
}

const char *tensor_read(Arena *arena, Span wire, Tensor *tensor) {
  *tensor = (Tensor){
      .type = (DataType)wire_get_varint(wire, TensorProto_dtype),
      .shape = tensor_shape_read(arena, wire_get_message(arena, wire, TensorProto_tensor_shape)),
  };
  if (!data_type_is_known(tensor->type)) return "it has no valid type";
  if (tensor->shape.rank > LIMIT_RANK) return "it has more dimensions than the limit of 254";
  if (!tensor_shape_is_defined(tensor->shape)) return "its shape is not fully defined";
  if (!checked_product(tensor->shape.dims, tensor->shape.rank, &tensor->count))
    return "it is too large";
  return read_elements(arena, wire, tensor);
}
