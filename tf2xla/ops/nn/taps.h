// Taps: the elements that each output of a window or a resampling reads, laid along a last axis.
// They are gathered, not convolved, so they are exact for any type, and a NaN stays where it is.
#ifndef TFPREP_TF2XLA_OPS_NN_TAPS_H
#define TFPREP_TF2XLA_OPS_NN_TAPS_H

#include "tf2xla/ops/nn/window.h"

// Reads `axis` at `indices`, which are [outputs] or [outputs, taps]. The outputs take the place of
// the axis, and the taps become a new last one.
Value read_taps(Value x, int64_t axis, Value indices);

// The transpose of read_taps: adds each tap to where it was read, along an axis of this size.
Value sum_taps(Value taps, int64_t axis, Value indices, int64_t size);

// [windowed dims..., the window's elements in row-major order]. The window has a dimension for
// each axis, and `filler` is its padding.
Value window_taps(Value x, Value filler, Window window);

// The transpose of window_taps, for an `x` of these dimensions.
Value sum_window_taps(Value taps, Ints dims, Window window);

#endif
