// Constants. A computation holds one copy of each, and one that repeats a value is a broadcast.
#ifndef TFPREP_HLO_BUILD_CONSTANT_H
#define TFPREP_HLO_BUILD_CONSTANT_H

#include "hlo/build/builder.h"

// An array literal, which is not copied.
Value constant(Builder *builder, const Literal *literal);

// Each converts to any type. A double does not hold every 64-bit integer, hence the second.
Value scalar(Builder *builder, ElementType type, double value);
Value scalar_int(Builder *builder, ElementType type, int64_t value);
Value constant_ints(Builder *builder, ElementType type, Ints values); // A vector.
Value constant_doubles(Builder *builder, ElementType type, Ints dims, const double *values);
Value full(Builder *builder, ElementType type, Ints dims, double value);

// A scalar literal, broadcast.
Value repeated_constant(Builder *builder, const Literal *element, Ints dims);

// The least and greatest values of a type: infinite, for floating point.
Value lowest_value(Builder *builder, ElementType type);
Value highest_value(Builder *builder, ElementType type);
Value lowest_finite_value(Builder *builder, ElementType type);

// Each element is its own index along `axis`.
Value iota(Builder *builder, ElementType type, Ints dims, int64_t axis);

static inline Value scalar_like(Value x, double value) {
  return scalar(builder_of(x), type_of(x), value);
}

static inline Value int_like(Value x, int64_t value) {
  return scalar_int(builder_of(x), type_of(x), value);
}
static inline Value full_like(Value x, double value) {
  return full(builder_of(x), type_of(x), dims_of(x), value);
}

#endif
