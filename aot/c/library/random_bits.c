// rng-bit-generator, for words of 32 and 64 bits: a call of the runtime.
#include "aot/c/library/emitters.h"

// The axis along which neighbours share a block of ThreeFry: the first of even size, or else the
// longest.
static size_t pairing_axis(const Shape *shape) {
  size_t longest = 0;
  for (size_t axis = 0; axis < shape_rank(shape); axis++) {
    if (shape_dim(shape, axis) % 2 == 0) return axis;
    if (shape_dim(shape, axis) > shape_dim(shape, longest)) longest = axis;
  }
  return longest;
}

void emit_random_bits(Kernel *kernel) {
  const Shape *shape = hero_result(kernel, 1);
  const char *state = kernel_updated_output(kernel, 0, kernel->hero->operands[0]);
  const char *bits = kernel_output(kernel, 1), *type = type_name(shape->type);
  int64_t count = shape_element_count(shape);
  if (hlo_int(kernel->hero, ATTR_RNG_ALGORITHM) != RNG_THREE_FRY) {
    kernel_line(kernel, "rt_philox_%s(%s, %" PRId64 ", %s, %" PRId64 ");", type, state,
                shape_dim(hero_result(kernel, 0), 0), bits, count);
  } else if (shape->type == TYPE_U64) {
    kernel_line(kernel, "rt_threefry_u64(%s, %s, %" PRId64 ");", state, bits, count);
  } else {
    size_t axis = pairing_axis(shape);
    kernel_line(kernel, "rt_threefry_u32(%s, %s, %" PRId64 ", %" PRId64 ", %" PRId64 ");", state,
                bits, dims_between(shape, 0, axis), shape_rank(shape) ? shape_dim(shape, axis) : 1,
                stride_of(shape, (int64_t)axis));
  }
}
