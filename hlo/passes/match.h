// What the passes share for looking at values, and for arithmetic on constants. A value is "fixed"
// if it is a constant, or a broadcast of one.
#ifndef TFPREP_HLO_PASSES_MATCH_H
#define TFPREP_HLO_PASSES_MATCH_H

#include "hlo/build/constant.h"
#include "hlo/build/copy.h"
#include "hlo/build/dims.h"
#include "hlo/build/elementwise.h"
#include "hlo/build/movement.h"
#include "hlo/build/numeric.h"

static inline Arena *arena_of(Value value) { return builder_of(value)->arena; }
static inline Ints axes_of(Value value) { return hlo_ints(instruction_of(value), ATTR_DIMENSIONS); }
static inline int64_t byte_size(Value value) { return shape_byte_size(shape_of(value)); }

static inline Window window_of(Value value) {
  return hlo_get(instruction_of(value), ATTR_WINDOW).window;
}
static inline const ConvDims *conv_dims_of(Value convolution) {
  return hlo_get(instruction_of(convolution), ATTR_DIM_LABELS).conv_dims;
}
static inline const SliceDimension *ranges_of(Value sliced) {
  return hlo_get(instruction_of(sliced), ATTR_SLICE).slice.items;
}
static inline const PaddingDimension *edges_of(Value padded) {
  return hlo_get(instruction_of(padded), ATTR_PADDING).padding.items;
}

static inline bool is_product(Value value) {
  return (is_plain(value, HLO_DOT) && operands_of(value).count == 2) ||
         is_plain(value, HLO_CONVOLUTION);
}

// Whether each element of the result comes from the same element of each operand, and nothing else.
bool is_elementwise(Value value);

// The same operation on other operands, which need not have the old dimensions if it is
// elementwise.
Value with_operands(Value model, Values operands);

// A slice with these ranges, which must last as long as the module, even if it takes everything.
Value slice_by(Value x, const SliceDimension *ranges);

// A value as a broadcast: axis i of `source` is axis axes[i] of the value, and they ascend. What is
// no broadcast is its own source.
typedef struct {
  Value source;
  Ints axes;
} Broadcast;

Broadcast as_broadcast(Value value);

// The axes along which any of these values, which have one shape, is not repeated.
Ints varying_axes(Values values);
// A value without its other axes. `axes` has all along which it is not repeated.
Value narrowed(Value value, Ints axes);

// A reshaped broadcast as the broadcast of a reshape. Where an axis is joined to a repeated one,
// the source must grow; NULL if that would take it past `most` elements.
Value reshape_broadcast(Value value, Ints dims, int64_t most);

// For a reshape that only adds and drops axes of size 1, the axis of its operand for each of its
// own, or -1 for one of size 1. NULL items for any other reshape.
Ints reshape_origins(Value reshaped);

// The literal of a constant array, or of the source of a fixed value; else NULL.
const Literal *constant_literal(Value value);
const Literal *fixed_literal(Value value);
// The one element that a fixed value repeats, unless it is complex; else NULL.
const Literal *splat_literal(Value value);
// Whether each element is this number. Zero matches either sign.
bool is_all(Value value, double number);
// Whether they are one value, or repeat the same bits.
bool is_same(Value a, Value b);
// The greatest magnitude in a literal of real numbers, or NaN if it has one.
double greatest_magnitude(const Literal *literal);

// Whether it is a binary operation with a fixed value on the right; and one that only one user
// reads.
bool has_fixed_operand(Value value, HloOpcode opcode);
bool is_unshared_step(Value value, HloOpcode opcode);

// Evaluates a small expression that ends in constants. NULL if the evaluator will not.
Value evaluate(Value value);
// The result of a binary operation on fixed values, computed before any broadcast. NULL if it
// would hold more than either does.
Value combine(HloOpcode opcode, Value a, Value b);

DotDims dot_dims_of(Value dot);
// The axes of a dot's operand that are neither summed nor batch axes.
Ints dot_free_axes(Value dot, size_t side);
// A dot with the precision and the result type of `model`.
Value dot_like(Value model, Value lhs, Value rhs, const DotDims *dims);

#endif
