// What both loaders ask of a shape, so that nothing after them meets one that cannot be.
#include "base/checked.h"
#include "base/limits.h"
#include "hlo/ir/shape.h"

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
