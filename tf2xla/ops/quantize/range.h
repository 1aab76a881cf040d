// The ranges that quantisation maps between: of integers, and of real numbers for each channel.
#ifndef TFPREP_TF2XLA_OPS_QUANTIZE_RANGE_H
#define TFPREP_TF2XLA_OPS_QUANTIZE_RANGE_H

#include "tf2xla/ops/math/formula.h"

typedef struct {
  double least, most;
} Levels;

// A narrow range leaves out the least integer.
Levels levels_of(int64_t bits, bool is_signed, bool is_narrow);

typedef struct {
  Value low, high;
} Range;

// The axis of `x` that an attr names, or -1 if one range serves the whole tensor.
int64_t channel_axis(Lowering *op, const char *name, Value x);

// An input with one value for each channel, or for axis -1 with one in all, shaped to broadcast.
Value channel_input(Lowering *op, size_t index, Value x, int64_t axis);

// Two such inputs in a row.
Range range_input(Lowering *op, size_t first, Value x, int64_t axis);

// The greatest factor that takes `bound` no further from zero than `level`.
Value fitting_scale(Value bound, double level);

// Integers times an f64, in s64, as TensorFlow has it: the factor is cut to 31 bits and kept under
// 2^30, and halves round up.
Value fixed_point_product(Value x, Value factor);

static inline Value clip(Value x, Range range) { return faithful_clamp(range.low, x, range.high); }
static inline Value round_half_up(Value x) { return round_down(plus(x, 0.5)); }

#endif
