// Arrays whose sizes vary at run time up to a bound, held as static arrays of that bound with the
// sizes beside them. What lies past a size is padding and may hold anything, so whatever would read
// it masks it first. Lowering and the pass that removes dynamic shapes are both made of these.
#ifndef TFPREP_HLO_BUILD_BOUNDED_H
#define TFPREP_HLO_BUILD_BOUNDED_H

#include "hlo/build/interval.h"

typedef struct {
  Value data;
  const Value *sizes; // An s32 scalar for each bounded axis, else NULL. NULL if all are static.
} Bounded;

// The length of one axis: `size`, which is at most `bound`, or if that is NULL, `bound` itself.
typedef struct {
  int64_t bound;
  Value size;
} Extent;

// Arithmetic on integer scalars that builds nothing where intervals give the answer.

Value index_add(Value a, Value b);
Value index_subtract(Value a, Value b);
Value index_multiply(Value a, Value b);
Value index_min(Value a, Value b);
Value index_max(Value a, Value b);
Value index_divide_up(Value a, int64_t divisor); // For an `a` that is not negative.

// The length that an integer scalar gives, for a caller that knows it to lie from 0 to `bound` in
// any run that matters. It is static if the number never varies, and else as tight as can be shown.
Extent extent_within(Value size, int64_t bound);

// As an s32 scalar, whether or not it is static.
Value extent_value(Builder *builder, Extent extent);

// Of two lengths that are equal at run time, the one that says more.
Extent extent_agreed(Extent a, Extent b);

// The length that two broadcast to.
Extent extent_broadcast(Extent a, Extent b);

// Whether they can be shown to be equal.
bool extents_equal(Extent a, Extent b);

static inline bool is_bounded_on(Bounded x, int64_t axis) { return x.sizes && x.sizes[axis]; }

static inline Extent extent_of(Bounded x, int64_t axis) {
  return (Extent){dim(x.data, axis), x.sizes ? x.sizes[axis_of(x.data, axis)] : NULL};
}

static inline Value size_of(Bounded x, int64_t axis) {
  return extent_value(builder_of(x.data), extent_of(x, axis));
}

typedef Vec(Extent) Extents;

// Appends those of the axes from `begin` up to `end`.
void extents_append(Extents *list, Bounded x, int64_t begin, int64_t end);
Extents extents_of(Bounded x);
Ints extents_bounds(Builder *builder, Extents extents);

// Each cuts or pads the data to the bounds, and keeps the elements where they are.
Bounded bounded(Value data, Extents extents);
Bounded bounded_with(Bounded x, int64_t axis, Extent extent);

// With each axis as static, and each bound as low, as the intervals of the sizes allow.
Bounded bounded_tightened(Bounded x);

// "f32[<=9,4]", for messages.
const char *bounded_text(Bounded x);

// Which elements are in use, going by these axes alone; NULL if they are all static.
Value bounded_mask(Bounded x, Ints axes);

// The data, with a scalar in the padding of these axes, or of all.
Value bounded_fill(Bounded x, Ints axes, Value filler);
Value bounded_fill_all(Bounded x, Value filler);

// `x` with this length on an axis, which at run time it has already, or else it has the length 1.
Bounded bounded_stretch(Bounded x, int64_t axis, Extent extent);

// As their kin in movement.h, on the elements that are in use.
Bounded bounded_reshape(Bounded x, Extents extents);
Bounded bounded_flatten(Bounded x);
Bounded bounded_transpose(Bounded x, Ints permutation);
Bounded bounded_reverse(Bounded x, Ints axes);
Bounded bounded_concatenate(const Bounded *parts, size_t count, int64_t axis);

// The elements at start, start + step... of an axis. The step is not zero.
Bounded bounded_slice_axis(Bounded x, int64_t axis, Value start, int64_t step, Extent count);

// Puts `low` fillers before the elements, which is a cut if it is negative, and fills the rest of
// `total` after them.
Bounded bounded_pad_axis(Bounded x, Value filler, int64_t axis, Value low, Extent total);

// As a dynamic array: set-dimension-size on each bounded axis, over data padded with zeros.
Value bounded_as_dynamic(Bounded x);

#endif
