// Shapes: immutable, and shared freely between instructions. To derive one, copy the struct with
// shape_copy and edit the copy before anyone sees it.
#ifndef TFPREP_HLO_IR_SHAPE_H
#define TFPREP_HLO_IR_SHAPE_H

#include "hlo/ir/element_type.h"
#include "hlo/ir/ints.h"

// The size of a dynamic dimension with no bound, written `?`.
#define UNBOUNDED_SIZE INT64_MIN
// A tile dimension that merges with the next, written `*`.
#define TILE_COMBINE INT64_MIN

typedef struct Shape Shape;

// One dimension of a sparse array. Only the older XLA has them.
typedef struct {
  uint8_t type; // xla.DimLevelType; 0 is dense.
  bool repeats;
  bool unordered;
} DimLevel;

typedef struct {
  Ints minor_to_major;
  // XLA's parser takes any numbers for an order. Such a one is only printed back, and
  // minor_to_major is row-major.
  Ints faulty_order;
  IntsList tiles;
  int64_t tail_alignment; // In elements; 0 stands for the default of 1.
  int64_t element_bits;   // 0 for the type's own size.
  int64_t memory_space;
  int64_t metadata_prefix_bytes;
  ElementType index_type;
  ElementType pointer_type;
  IntsList splits; // Each is a dimension, then the indices at which it is split.
  const DimLevel *levels;
  size_t level_count;
  const Shape *physical_shape;
} Layout;

struct Shape {
  ElementType type;
  bool lacks_layout;    // Only a proto can leave an array's layout open.
  Ints dims;            // A dynamic dimension's bound, or UNBOUNDED_SIZE.
  const bool *dynamic;  // One for each dimension, or NULL if all are static.
  const Layout *layout; // NULL for plain row-major.
  // The elements of a tuple, or the one array that a buffer holds.
  const Shape *const *elements;
  size_t element_count;
};

typedef struct {
  const Shape *const *items;
  size_t count;
} Shapes;

// The constructors copy the lists that they are given.
const Shape *shape_array(Arena *arena, ElementType type, Ints dims);
const Shape *shape_dynamic_array(Arena *arena, ElementType type, Ints dims, const bool *dynamic);
const Shape *shape_tuple(Arena *arena, const Shape *const *elements, size_t count);
// Also token[] and opaque[]. Allocates nothing.
const Shape *shape_scalar(ElementType type);
Shape *shape_copy(Arena *arena, const Shape *shape);
// The same dimensions and layout, with another element type.
const Shape *shape_with_type(Arena *arena, const Shape *shape, ElementType type);
// The same shape with plain row-major layouts throughout.
const Shape *shape_with_default_layout(Arena *arena, const Shape *shape);

static inline bool shape_is_array(const Shape *shape) { return type_is(shape->type, KIND_ARRAY); }
static inline bool shape_is_tuple(const Shape *shape) { return shape->type == TYPE_TUPLE; }
static inline bool shape_is_token(const Shape *shape) { return shape->type == TYPE_TOKEN; }
static inline size_t shape_rank(const Shape *shape) { return shape->dims.count; }
static inline int64_t shape_dim(const Shape *shape, size_t axis) { return shape->dims.items[axis]; }
static inline bool shape_is_scalar(const Shape *shape) {
  return shape_is_array(shape) && shape->dims.count == 0;
}
static inline bool shape_dim_is_dynamic(const Shape *shape, size_t axis) {
  return shape->dynamic && shape->dynamic[axis];
}
// The dimension at this position of the layout, counting from the most minor.
static inline int64_t shape_minor_to_major(const Shape *shape, size_t position) {
  return shape->layout ? shape->layout->minor_to_major.items[position]
                       : (int64_t)(shape->dims.count - 1 - position);
}

// Whether any dimension, in any tuple element, is dynamic; or is so without a bound.
bool shape_is_dynamic(const Shape *shape);
bool shape_is_unbounded(const Shape *shape);
// Of an array; -1 if it is unbounded or the count overflows.
int64_t shape_element_count(const Shape *shape);
// The bytes of all its arrays, held densely; -1 if it is unbounded or the size overflows.
int64_t shape_byte_size(const Shape *shape);
// The shapes inside it that are not tuples; 1 for an array, 0 for ().
size_t shape_leaf_count(const Shape *shape);
// The shape at a path of tuple indices, or NULL if there is none.
const Shape *shape_at(const Shape *shape, Ints index);

// What shape_matches overlooks.
enum {
  IGNORE_LAYOUT = 1,
  IGNORE_DYNAMIC = 2,         // Whether a dimension is dynamic; an unbounded one matches any.
  IGNORE_TYPE = 4,            // Of arrays.
  IGNORE_FLOAT_PRECISION = 8, // Any two floating-point types match.
  IGNORE_TILES = 16,
  IGNORE_MEMORY_SPACE = 32,
  IGNORE_ELEMENT_BITS = 64,
  IGNORE_LAYOUT_DETAILS = 128, // All of a layout but the order of dimensions.
};

bool shape_matches(const Shape *a, const Shape *b, unsigned ignore);
static inline bool shape_equal(const Shape *a, const Shape *b) {
  return a == b || shape_matches(a, b, 0);
}
// The same types and dimensions, whatever the layouts and whichever dimensions are dynamic.
static inline bool shape_compatible(const Shape *a, const Shape *b) {
  return a == b || shape_matches(a, b, IGNORE_LAYOUT | IGNORE_DYNAMIC);
}

// Why an array's dimensions, or a layout for that rank, cannot be; or NULL.
const char *dims_problem(ElementType type, Ints dims, const bool *dynamic);
const char *layout_problem(Arena *arena, const Layout *layout, size_t rank);
// rank - 1, ..., 1, 0
Ints row_major_order(Arena *arena, size_t rank);
// Whether a layout says nothing but "row-major", so that a shape need not hold it.
bool layout_is_plain(const Layout *layout);

// What stands before this item of a list: nothing, or a comma and at every fifth its index.
void print_separator(Buffer *out, size_t index);
// "f32[2,<=3]", or with its layout "f32[2,<=3]{1,0}".
void shape_print(Buffer *out, const Shape *shape, bool with_layout);
const char *shape_string(Arena *arena, const Shape *shape);
const char *shape_string_with_layout(Arena *arena, const Shape *shape);

#endif
