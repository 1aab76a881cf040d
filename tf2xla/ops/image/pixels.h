// Reads images at positions that are only known at run time.
#ifndef TFPREP_TF2XLA_OPS_IMAGE_PIXELS_H
#define TFPREP_TF2XLA_OPS_IMAGE_PIXELS_H

#include "tf2xla/rule/rule.h"

// One step of single-precision arithmetic on a position. A back end may fuse plain steps, or divide
// by multiplying, and a position that is one bit off can land on another pixel or off the image.
Value strictly(HloOpcode opcode, Value x, Value y);

// x * y + z, rounded once, as TensorFlow's kernels do on a processor that can.
Value strictly_fused(Value x, Value y, Value z);

// Whole numbers of any type, which broadcast to [count, height, width].
typedef struct {
  Value image, row, column;
} Pixels;

// `images` is [batch, height, width, channels], and so is the result. Positions are clamped.
Value read_pixels(Value images, Pixels pixels);

// Adds `values` at the positions, and leaves out those that are off the images.
Value add_to_pixels(Value images, Pixels pixels, Value values);

#endif
