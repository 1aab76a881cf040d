// Lists of dimensions and axes, derived without loops. Each fails on a position out of range, and
// takes a negative one as counted from the end.
#ifndef TFPREP_HLO_BUILD_DIMS_H
#define TFPREP_HLO_BUILD_DIMS_H

#include "hlo/build/builder.h"

// For lists made an item at a time, with vec_push.
typedef Vec(int64_t) IntVec;
#define INTS_OF(vec) ((Ints){(vec).items, (vec).count})

static inline int64_t length_of(Ints list) { return (int64_t)list.count; }

int64_t dims_at(Builder *builder, Ints dims, int64_t position);
Ints dims_filled(Builder *builder, int64_t count, int64_t value);
Ints dims_with(Builder *builder, Ints dims, int64_t position, int64_t value);
Ints dims_remove(Builder *builder, Ints dims, int64_t position);
Ints dims_concat(Builder *builder, Ints first, Ints second);

// `value` comes to stand at `position`, so -1 appends it.
Ints dims_insert(Builder *builder, Ints dims, int64_t position, int64_t value);

// From `begin` up to `end`, as a view: dims_slice(builder, dims, 0, -2) is all but the last two.
Ints dims_slice(Builder *builder, Ints dims, int64_t begin, int64_t end);
Ints dims_from(Builder *builder, Ints dims, int64_t begin);

// The items at these positions, in that order.
Ints dims_pick(Builder *builder, Ints dims, Ints positions);

// Arithmetic on sizes that attrs and constants give. Each fails on overflow.
int64_t dims_product(Builder *builder, Ints dims);
int64_t size_add(Builder *builder, int64_t a, int64_t b);
int64_t size_multiply(Builder *builder, int64_t a, int64_t b);

static inline int64_t size_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t size_max(int64_t a, int64_t b) { return a > b ? a : b; }

// The dimensions that NumPy broadcasts two arrays to. Fails if there are none.
Ints dims_broadcast(Builder *builder, Ints a, Ints b);

// "[2,3]", for messages.
const char *dims_text(Builder *builder, Ints dims);

// begin, begin + 1, ..., end - 1
Ints axes_range(Builder *builder, int64_t begin, int64_t end);

// Those of 0 to rank - 1 that are not in `axes`.
Ints axes_except(Builder *builder, int64_t rank, Ints axes);

// The permutation that undoes this one.
Ints axes_inverse(Builder *builder, Ints permutation);

#endif
