// Dense arrays, and the strided copy that all movement of data comes down to.
#ifndef TFPREP_HLO_EVAL_ARRAY_H
#define TFPREP_HLO_EVAL_ARRAY_H

#include "hlo/ir/shape.h"

// Row-major. The bytes of an operand may lie at any alignment; those of a new array are aligned.
typedef struct {
  ElementType type;
  Ints dims;
  uint8_t *data;
  size_t count;
} Array;

// Where the elements of a box lie in an array, counted in elements. The arithmetic is unsigned, so
// a step backwards is a stride that wraps around.
typedef struct {
  size_t offset;
  size_t *strides;
} View;

static inline size_t array_dim(Array array, size_t axis) { return (size_t)array.dims.items[axis]; }
static inline size_t array_bytes(Array array) { return array.count * type_size(array.type); }
static inline uint8_t *array_at(Array array, size_t index) {
  return array.data + index * type_size(array.type);
}

// The number of elements in a box that lies in some array.
size_t box_count(Ints dims);
// Moves `index` on in row-major order. Returns false, with all zeros, after the last.
bool box_next(Ints dims, int64_t *index);
// Lists the box's elements in row-major order; `offsets` has room for them all.
void box_list(Ints dims, View view, size_t *offsets);
size_t *box_offsets(Arena *arena, Ints dims, View view);
void box_copy(Ints dims, Array to, View to_view, Array from, View from_view);

// All of an array with these dimensions.
View view_whole(Arena *arena, Ints dims);
// The view whose axis i is axes[i] of `view`.
View view_pick(Arena *arena, View view, Ints axes);
size_t view_offset(View view, const int64_t *index, size_t rank);

// Zeros. `dims` is not copied.
Array array_new(Arena *arena, ElementType type, Ints dims);
// These two return `array` itself if there is nothing to do.
Array array_as(Arena *arena, Array array, ElementType type);
Array array_transposed(Arena *arena, Array array, Ints order);
// An aligned copy of another type, with its axes in `order`.
Array array_arranged(Arena *arena, Array array, Ints order, ElementType type);
// The reverse: fills `to` from an array that holds its axes in `order`.
void array_unarrange(Arena *arena, Array to, Array arranged, Ints order);
// For bytes from outside: makes each true pred 1, and clears the spare bits of narrow elements.
Array array_with_clean_bits(Arena *arena, Array array);
// Sets every element to `element`, which has the array's type.
void array_fill(Array array, const uint8_t *element);
// Copies the box `dims` between the first corners of two arrays of one type and rank.
void array_copy_corner(Arena *arena, Ints dims, Array to, Array from);
// An integer element as an index; a u64 too large for that is INT64_MAX.
int64_t array_index_at(Array array, size_t index);

static inline int64_t index_clamp(int64_t index, int64_t highest) {
  return index < 0 ? 0 : index > highest ? highest : index;
}

static inline void element_copy(uint8_t *to, const uint8_t *from, size_t size) {
  if (size == 4) memcpy(to, from, 4); // A copy of a known size is one move.
  else if (size == 8) memcpy(to, from, 8);
  else if (size == 1) *to = *from;
  else memcpy(to, from, size);
}

#endif
