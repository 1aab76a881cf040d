// Bilinear resizing, for the ops that build on it.
#ifndef TFPREP_TF2XLA_OPS_IMAGE_RESIZE_H
#define TFPREP_TF2XLA_OPS_IMAGE_RESIZE_H

#include "tf2xla/rule/rule.h"

// An input that holds a height and a width, both positive.
Ints image_size_input(Lowering *op, size_t index);

// `x` is [batch, height, width, channels], of a floating-point type.
Value resize_bilinear(Lowering *op, Value x, Ints size);

// In this form equal ends give exactly their own value.
static inline Value interpolate(Value from, Value to, Value fraction) {
  return add(from, multiply(subtract(to, from), fraction));
}

#endif
