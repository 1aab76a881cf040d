#include "graph/dense_tensor.h"

#include "proto/fields.h"

Span dense_tensor_wire(Arena *arena, DenseTensor tensor) {
  Buffer wire = {.arena = arena};
  wire_put_varint(&wire, TensorProto_dtype, (uint64_t)tensor.type);
  tensor_shape_write(&wire, TensorProto_tensor_shape, tensor.shape);
  if (tensor.bytes.size) wire_put_bytes(&wire, TensorProto_tensor_content, tensor.bytes);
  return buffer_span(&wire);
}

NodeDraft *draft_constant(Arena *arena, Span name, Span tensor) {
  NodeDraft *constant = draft_new(arena, name, "Const");
  draft_set_number(constant, "dtype", ATTR_TYPE,
                   (int64_t)wire_get_varint(tensor, TensorProto_dtype));
  draft_set_bytes(constant, "value", ATTR_TENSOR, tensor);
  return constant;
}
