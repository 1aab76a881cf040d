// Gathers and scatters whole pixels.
#include "tf2xla/ops/image/pixels.h"

#include "tf2xla/ops/array/indexing.h"

Value strictly(HloOpcode opcode, Value x, Value y) {
  Value exact = binary(opcode, convert(x, TYPE_F64), convert(y, TYPE_F64));
  return convert(reduce_precision(exact, 8, 23), TYPE_F32);
}

Value strictly_fused(Value x, Value y, Value z) {
  return strictly(HLO_ADD, multiply(convert(x, TYPE_F64), convert(y, TYPE_F64)), z);
}

static Value coordinates(Pixels pixels) {
  Builder *builder = builder_of(pixels.image);
  Ints dims = dims_broadcast(builder, dims_of(pixels.row), dims_of(pixels.column));
  Value parts[] = {pixels.image, pixels.row, pixels.column};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    parts[i] = broadcast_to(convert(parts[i], TYPE_S32), dims);
  return stack((Values){parts, COUNT_OF(parts)}, -1);
}

Value read_pixels(Value images, Pixels pixels) {
  Builder *builder = builder_of(images);
  Value at = coordinates(pixels);
  if (element_count(images)) return gather_nd(images, at);
  return full(builder, type_of(images), dims_with(builder, dims_of(at), -1, dim(images, 3)), 0);
}

Value add_to_pixels(Value images, Pixels pixels, Value values) {
  Scope *sum = reducer(builder_of(images), HLO_ADD, type_of(images));
  return scatter_nd(images, coordinates(pixels), values, sum);
}
