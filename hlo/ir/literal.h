// Constant values. An array is dense, row-major whatever its shape's layout, and little-endian.
// Its bytes may be a view into a mapped file, at any alignment, and reach a written proto uncopied.
#ifndef TFPREP_HLO_IR_LITERAL_H
#define TFPREP_HLO_IR_LITERAL_H

#include "hlo/ir/shape.h"

// Text that leaves out large constants keeps those of this many elements, as XLA does.
enum { MOST_UNELIDED = 10 };

typedef struct Literal Literal;

struct Literal {
  const Shape *shape;
  const uint8_t *data;            // type_size() bytes an element; NULL if `elided`.
  size_t count;                   // Elements of an array.
  bool elided;                    // The text had `{...}` in place of the values.
  const Literal *const *elements; // Of a tuple; the shape holds their count.
};

// The caller has checked that shape_byte_size(shape) is not -1, and is what `data` holds.
const Literal *literal_view(Arena *arena, const Shape *shape, const void *data);
// An array of zeros, whose aligned bytes the caller may fill in through `*data`.
const Literal *literal_new(Arena *arena, const Shape *shape, void **data);
const Literal *literal_tuple(Arena *arena, const Literal *const *elements, size_t count);
// Scalars of any array type, converted as element_store_int and element_store_double do.
const Literal *literal_from_int(Arena *arena, ElementType type, int64_t value);
const Literal *literal_from_double(Arena *arena, ElementType type, double value);
// A vector.
const Literal *literal_from_ints(Arena *arena, ElementType type, Ints values);

static inline size_t literal_byte_size(const Literal *literal) {
  return literal->count * type_size(literal->shape->type);
}
static inline const uint8_t *literal_at(const Literal *literal, size_t index) {
  return literal->data + (index * type_size(literal->shape->type));
}
// An element by its row-major index; of a complex one, the real part.
int64_t literal_int(const Literal *literal, size_t index);
double literal_double(const Literal *literal, size_t index);
// All the elements of an array.
Ints literal_ints(Arena *arena, const Literal *literal);

// Whether it, or any of its tuple elements, is elided.
bool literal_is_elided(const Literal *literal);
// Whether an array has elements and they all have the same bits.
bool literal_is_splat(const Literal *literal);
// The same types, dimensions and bits.
bool literal_equal(const Literal *a, const Literal *b);

#endif
