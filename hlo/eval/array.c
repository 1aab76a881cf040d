// Dense arrays and strided copies between them.
#include "hlo/eval/array.h"

#include "hlo/eval/convert.h"

// No box has 2^64 elements, so no more of its axes than this are longer than one.
enum { MOST_LONG_AXES = 64 };

// One loop of a copy. Its steps are in bytes.
typedef struct {
  size_t count, to_step, from_step;
} Loop;

size_t box_count(Ints dims) {
  size_t count = 1;
  for (size_t i = 0; i < dims.count; i++) count *= (size_t)dims.items[i];
  return count;
}

bool box_next(Ints dims, int64_t *index) {
  for (size_t axis = dims.count; axis-- > 0;) {
    if (++index[axis] < dims.items[axis]) return true;
    index[axis] = 0;
  }
  return false;
}

void box_list(Ints dims, View view, size_t *offsets) {
  if (box_count(dims) == 0) return;
  offsets[0] = view.offset;
  size_t listed = 1;
  for (size_t axis = dims.count; axis-- > 0;) {
    size_t total = listed * (size_t)dims.items[axis], stride = view.strides[axis];
    for (size_t i = listed; i < total; i++) offsets[i] = offsets[i - listed] + stride;
    listed = total;
  }
}

size_t *box_offsets(Arena *arena, Ints dims, View view) {
  size_t *offsets = NEW_ARRAY(arena, size_t, box_count(dims));
  box_list(dims, view, offsets);
  return offsets;
}

// Lists the loops from the innermost, without those that run once, and with neighbours merged.
static size_t plan_loops(Ints dims, size_t size, View to, View from, Loop *loops) {
  size_t depth = 0;
  for (size_t axis = dims.count; axis-- > 0;) {
    Loop loop = {(size_t)dims.items[axis], to.strides[axis] * size, from.strides[axis] * size};
    if (loop.count == 1) continue;
    Loop *inner = depth ? &loops[depth - 1] : NULL;
    if (inner && loop.to_step == inner->to_step * inner->count &&
        loop.from_step == inner->from_step * inner->count)
      inner->count *= loop.count;
    else loops[depth++] = loop;
  }
  if (depth == 0) loops[depth++] = (Loop){1, size, size};
  return depth;
}

static void copy_row(uint8_t *to, const uint8_t *from, Loop row, size_t size) {
  if (row.to_step == size && row.from_step == size) {
    memcpy(to, from, row.count * size);
    return;
  }
  for (size_t i = 0; i < row.count; i++)
    element_copy(to + (ptrdiff_t)(i * row.to_step), from + (ptrdiff_t)(i * row.from_step), size);
}

void box_copy(Ints dims, Array to, View to_view, Array from, View from_view) {
  if (box_count(dims) == 0) return;
  Loop loops[MOST_LONG_AXES];
  size_t counters[MOST_LONG_AXES];
  size_t size = type_size(to.type), depth = plan_loops(dims, size, to_view, from_view, loops);
  size_t to_at = to_view.offset * size, from_at = from_view.offset * size;
  memset(counters, 0, depth * sizeof *counters);
  for (size_t level = 0; level < depth;) {
    copy_row(to.data + to_at, from.data + from_at, loops[0], size);
    for (level = 1; level < depth; level++) {
      Loop loop = loops[level];
      to_at += loop.to_step, from_at += loop.from_step;
      if (++counters[level] < loop.count) break;
      to_at -= loop.to_step * loop.count, from_at -= loop.from_step * loop.count;
      counters[level] = 0;
    }
  }
}

View view_whole(Arena *arena, Ints dims) {
  View view = {0, NEW_ARRAY(arena, size_t, dims.count)};
  size_t stride = 1;
  for (size_t axis = dims.count; axis-- > 0;) {
    view.strides[axis] = stride;
    stride *= (size_t)dims.items[axis];
  }
  return view;
}

View view_pick(Arena *arena, View view, Ints axes) {
  View picked = {view.offset, NEW_ARRAY(arena, size_t, axes.count)};
  for (size_t i = 0; i < axes.count; i++) picked.strides[i] = view.strides[axes.items[i]];
  return picked;
}

size_t view_offset(View view, const int64_t *index, size_t rank) {
  size_t offset = view.offset;
  for (size_t i = 0; i < rank; i++) offset += (size_t)index[i] * view.strides[i];
  return offset;
}

Array array_new(Arena *arena, ElementType type, Ints dims) {
  size_t count = box_count(dims);
  return (Array){type, dims, arena_array(arena, count, type_size(type)), count};
}

static Array array_converted(Arena *arena, Array array, ElementType type) {
  Array converted = array_new(arena, type, array.dims);
  convert_elements(type, converted.data, array.type, array.data, array.count);
  return converted;
}

Array array_as(Arena *arena, Array array, ElementType type) {
  return array.type == type ? array : array_converted(arena, array, type);
}

static bool is_identity(Ints order) {
  for (size_t i = 0; i < order.count; i++)
    if (order.items[i] != (int64_t)i) return false;
  return true;
}

Array array_transposed(Arena *arena, Array array, Ints order) {
  if (is_identity(order)) return array;
  Array result = array_new(arena, array.type, ints_pick(arena, array.dims, order));
  box_copy(result.dims, result, view_whole(arena, result.dims), array,
           view_pick(arena, view_whole(arena, array.dims), order));
  return result;
}

Array array_arranged(Arena *arena, Array array, Ints order, ElementType type) {
  if (is_identity(order)) return array_converted(arena, array, type);
  return array_as(arena, array_transposed(arena, array, order), type);
}

void array_unarrange(Arena *arena, Array to, Array arranged, Ints order) {
  box_copy(arranged.dims, to, view_pick(arena, view_whole(arena, to.dims), order),
           array_as(arena, arranged, to.type), view_whole(arena, arranged.dims));
}

Array array_with_clean_bits(Arena *arena, Array array) {
  if (type_bits(array.type) >= 8) return array;
  Array clean = array_new(arena, array.type, array.dims);
  for (size_t i = 0; i < array.count; i++)
    element_store_bits(array.type, &clean.data[i], element_load_bits(array.type, &array.data[i]));
  return clean;
}

void array_fill(Array array, const uint8_t *element) {
  size_t size = type_size(array.type);
  for (size_t i = 0; i < array.count; i++) element_copy(array.data + i * size, element, size);
}

void array_copy_corner(Arena *arena, Ints dims, Array to, Array from) {
  box_copy(dims, to, view_whole(arena, to.dims), from, view_whole(arena, from.dims));
}

int64_t array_index_at(Array array, size_t index) {
  int64_t value = element_load_int(array.type, array_at(array, index));
  return value < 0 && array.type == TYPE_U64 ? INT64_MAX : value;
}
