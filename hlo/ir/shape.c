// Making, measuring, comparing and checking shapes. The loaders bound how deeply tuples nest.
#include "hlo/ir/shape.h"

#include "base/checked.h"
#include "base/limits.h"

static const Shape scalars[TYPE_COUNT] = {
#define ELEMENT_TYPE(id, ...) [TYPE_##id] = {.type = TYPE_##id},
#include "hlo/ir/element_types.def"
};

const Shape *shape_scalar(ElementType type) { return &scalars[type]; }

const Shape *shape_array(Arena *arena, ElementType type, Ints dims) {
  return shape_dynamic_array(arena, type, dims, NULL);
}

const Shape *shape_dynamic_array(Arena *arena, ElementType type, Ints dims, const bool *dynamic) {
  if (!dims.count) return shape_scalar(type);
  Shape *shape = NEW(arena, Shape);
  shape->type = type;
  shape->dims = ints_copy(arena, dims);
  if (dynamic && memchr(dynamic, true, dims.count))
    shape->dynamic = arena_copy(arena, dynamic, dims.count);
  return shape;
}

const Shape *shape_tuple(Arena *arena, const Shape *const *elements, size_t count) {
  Shape *shape = NEW(arena, Shape);
  shape->type = TYPE_TUPLE;
  shape->elements = arena_copy(arena, elements, count * sizeof *elements);
  shape->element_count = count;
  return shape;
}

Shape *shape_copy(Arena *arena, const Shape *shape) {
  return arena_copy(arena, shape, sizeof *shape);
}

const Shape *shape_with_type(Arena *arena, const Shape *shape, ElementType type) {
  if (shape->type == type) return shape;
  Shape *copy = shape_copy(arena, shape);
  copy->type = type;
  return copy;
}

const Shape *shape_with_default_layout(Arena *arena, const Shape *shape) {
  if (!shape->layout && !shape->lacks_layout && !shape->element_count) return shape;
  Shape *copy = shape_copy(arena, shape);
  const Shape **elements = NEW_ARRAY(arena, const Shape *, shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++)
    elements[i] = shape_with_default_layout(arena, shape->elements[i]);
  copy->elements = elements;
  copy->layout = NULL;
  copy->lacks_layout = false;
  return copy;
}

bool shape_is_dynamic(const Shape *shape) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (shape_is_dynamic(shape->elements[i])) return true;
  return shape->dynamic && memchr(shape->dynamic, true, shape->dims.count);
}

bool shape_is_unbounded(const Shape *shape) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (shape_is_unbounded(shape->elements[i])) return true;
  return ints_contain(shape->dims, UNBOUNDED_SIZE);
}

int64_t shape_element_count(const Shape *shape) { return ints_product(shape->dims); }

int64_t shape_byte_size(const Shape *shape) {
  int64_t size = shape_element_count(shape);
  if (size < 0 || !checked_multiply(size, (int64_t)type_size(shape->type), &size)) return -1;
  for (size_t i = 0; i < shape->element_count; i++) {
    int64_t part = shape_byte_size(shape->elements[i]);
    if (part < 0 || !checked_add(size, part, &size)) return -1;
  }
  return size;
}

size_t shape_leaf_count(const Shape *shape) {
  if (!shape_is_tuple(shape)) return 1;
  size_t count = 0;
  for (size_t i = 0; i < shape->element_count; i++) count += shape_leaf_count(shape->elements[i]);
  return count;
}

const Shape *shape_at(const Shape *shape, Ints index) {
  for (size_t i = 0; i < index.count; i++) {
    if (!shape_is_tuple(shape) || (uint64_t)index.items[i] >= shape->element_count) return NULL;
    shape = shape->elements[index.items[i]];
  }
  return shape;
}

static bool lists_equal(IntsList a, IntsList b) {
  if (a.count != b.count) return false;
  for (size_t i = 0; i < a.count; i++)
    if (!ints_equal(a.items[i], b.items[i])) return false;
  return true;
}

static bool sparse_parts_equal(const Layout *a, const Layout *b) {
  if (a->level_count != b->level_count) return false;
  if (a->level_count && memcmp(a->levels, b->levels, a->level_count * sizeof(DimLevel)) != 0)
    return false;
  if (a->index_type != b->index_type || a->pointer_type != b->pointer_type) return false;
  if (!a->physical_shape || !b->physical_shape) return a->physical_shape == b->physical_shape;
  return shape_equal(a->physical_shape, b->physical_shape);
}

// As in XLA, the size of a dynamic shape's metadata tells no two layouts apart.
static bool details_match(const Layout *a, const Layout *b, unsigned ignore) {
  static const Layout plain;
  a = a ? a : &plain;
  b = b ? b : &plain;
  bool same_tiles = lists_equal(a->tiles, b->tiles) && a->tail_alignment == b->tail_alignment;
  return (same_tiles || ignore & IGNORE_TILES) &&
         (a->memory_space == b->memory_space || ignore & IGNORE_MEMORY_SPACE) &&
         (a->element_bits == b->element_bits || ignore & IGNORE_ELEMENT_BITS) &&
         lists_equal(a->splits, b->splits) && sparse_parts_equal(a, b);
}

Ints row_major_order(Arena *arena, size_t rank) {
  int64_t *order = NEW_ARRAY(arena, int64_t, rank);
  for (size_t i = 0; i < rank; i++) order[i] = (int64_t)(rank - 1 - i);
  return (Ints){order, rank};
}

bool layout_is_plain(const Layout *layout) {
  size_t rank = layout->minor_to_major.count;
  for (size_t i = 0; i < rank; i++)
    if (layout->minor_to_major.items[i] != (int64_t)(rank - 1 - i)) return false;
  return !layout->faulty_order.count && !layout->metadata_prefix_bytes &&
         details_match(layout, NULL, 0);
}

static bool layouts_match(const Shape *a, const Shape *b, unsigned ignore) {
  if (a->lacks_layout != b->lacks_layout) return false;
  if (a->layout == b->layout) return true;
  for (size_t i = 0; i < shape_rank(a); i++)
    if (shape_minor_to_major(a, i) != shape_minor_to_major(b, i)) return false;
  return ignore & IGNORE_LAYOUT_DETAILS || details_match(a->layout, b->layout, ignore);
}

static bool types_match(ElementType a, ElementType b, unsigned ignore) {
  if (a == b) return true;
  if (ignore & IGNORE_TYPE) return type_is(a, KIND_ARRAY) && type_is(b, KIND_ARRAY);
  return ignore & IGNORE_FLOAT_PRECISION && type_is(a, KIND_FLOAT) && type_is(b, KIND_FLOAT);
}

static bool dims_match(const Shape *a, const Shape *b, unsigned ignore) {
  if (shape_rank(a) != shape_rank(b)) return false;
  for (size_t i = 0; i < shape_rank(a); i++) {
    int64_t ours = shape_dim(a, i), theirs = shape_dim(b, i);
    if (ignore & IGNORE_DYNAMIC) {
      if (ours != theirs && ours != UNBOUNDED_SIZE && theirs != UNBOUNDED_SIZE) return false;
    } else if (ours != theirs || shape_dim_is_dynamic(a, i) != shape_dim_is_dynamic(b, i)) {
      return false;
    }
  }
  return true;
}

bool shape_matches(const Shape *a, const Shape *b, unsigned ignore) {
  if (a == b) return true;
  if (!types_match(a->type, b->type, ignore) || a->element_count != b->element_count) return false;
  for (size_t i = 0; i < a->element_count; i++)
    if (!shape_matches(a->elements[i], b->elements[i], ignore)) return false;
  return dims_match(a, b, ignore) && (ignore & IGNORE_LAYOUT || layouts_match(a, b, ignore));
}

const char *dims_problem(ElementType type, Ints dims, const bool *dynamic) {
  if (!type_is(type, KIND_ARRAY)) return dims.count ? "only an array has dimensions" : NULL;
  if (dims.count > LIMIT_RANK) return "it has more dimensions than the limit of 254";
  int64_t size = (int64_t)type_size(type);
  bool overflows = false;
  for (size_t i = 0; i < dims.count; i++) {
    if (dims.items[i] == UNBOUNDED_SIZE && dynamic && dynamic[i]) continue;
    if (dims.items[i] < 0) return "a dimension is negative";
    overflows |= !checked_multiply(size, dims.items[i], &size);
  }
  return overflows && !ints_contain(dims, 0) ? "its size in bytes does not fit 64 bits" : NULL;
}

static const char *sparsity_problem(const Layout *layout, size_t rank) {
  bool is_sparse = false;
  for (size_t i = 0; i < layout->level_count; i++) {
    DimLevel level = layout->levels[i];
    if (!level.type && (level.repeats || level.unordered))
      return "a dense dimension is unique and ordered";
    is_sparse |= level.type != 0;
  }
  if (layout->level_count && layout->level_count != rank)
    return "D(...) needs one entry for each dimension";
  if (is_sparse) return layout->tiles.count ? "a sparse array has no tiles" : NULL;
  if (layout->index_type || layout->pointer_type || layout->physical_shape)
    return "only a sparse array has an index type, a pointer type or a physical shape";
  return NULL;
}

const char *layout_problem(Arena *arena, const Layout *layout, size_t rank) {
  if (layout->minor_to_major.count != rank || !ints_are_permutation(arena, layout->minor_to_major))
    return arena_format(arena, "%s is not an order of %zu dimension%s",
                        ints_string(arena, layout->minor_to_major), rank, rank == 1 ? "" : "s")
        .data;
  for (size_t i = 0; i < layout->tiles.count; i++)
    if (!layout->tiles.items[i].count || ints_contain(layout->tiles.items[i], 0))
      return "a tile is empty";
  if (layout->element_bits < 0) return "its element size is negative";
  if (layout->tail_alignment < 0) return "its alignment is negative";
  return sparsity_problem(layout, rank);
}
