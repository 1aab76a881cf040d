#include "aot/c/library/forms.h"

static WindowDimension window_along(const HloInstruction *reduction, size_t axis) {
  return hlo_get(reduction, ATTR_WINDOW).window.items[axis];
}

static int64_t window_count(const HloInstruction *reduction, size_t axis) {
  const Shape *shape = reduction->shape;
  return shape_dim(shape_is_tuple(shape) ? shape->elements[0] : shape, axis);
}

bool window_holds_first(const HloInstruction *reduction, size_t axis) {
  WindowDimension own = window_along(reduction, axis);
  return (window_count(reduction, axis) - 1) * own.stride <= own.padding_low;
}

bool window_is_cumulative(const HloInstruction *reduction, size_t axis) {
  WindowDimension own = window_along(reduction, axis);
  if (window_count(reduction, axis) < 2 || own.window_dilation > 1 || own.base_dilation > 1)
    return false;
  return window_holds_first(reduction, axis) ||
         own.size - own.padding_low >= shape_dim(hlo_operand_shape(reduction, 0), axis);
}

int64_t running_axis(const HloInstruction *reduction) {
  int64_t found = -1;
  for (size_t axis = 0; axis < shape_rank(hlo_operand_shape(reduction, 0)); axis++) {
    WindowDimension own = window_along(reduction, axis);
    if (own.size == 1 && own.stride == 1 && !own.padding_low && !own.padding_high &&
        own.base_dilation == 1)
      continue;
    if (found >= 0 || !window_is_cumulative(reduction, axis)) return -1;
    found = (int64_t)axis;
  }
  return found;
}

int64_t fft_radix(int64_t length) {
  static const int64_t radices[] = {4, 2, 3, 5, 7};
  for (size_t i = 0; i < COUNT_OF(radices); i++)
    if (length % radices[i] == 0) return radices[i];
  return 0;
}

bool fft_has_small_factors(int64_t length) {
  while (length > 1 && fft_radix(length)) length /= fft_radix(length);
  return length == 1;
}
