// Shape inference for gather and scatter. Both place windows in an array at the positions that an
// array of indices holds, and they describe that with the same attributes under different names.
#include "hlo/infer/indexing.h"

#include "hlo/infer/inference.h"

const IndexingNames gather_names = {ATTR_OFFSET_DIMS,           ATTR_COLLAPSED_SLICE_DIMS,
                                    ATTR_OPERAND_BATCHING_DIMS, ATTR_START_INDICES_BATCHING_DIMS,
                                    ATTR_START_INDEX_MAP,       ATTR_GATHER_INDEX_VECTOR_DIM};
const IndexingNames scatter_names = {
    ATTR_UPDATE_WINDOW_DIMS,           ATTR_INSERTED_WINDOW_DIMS,
    ATTR_INPUT_BATCHING_DIMS,          ATTR_SCATTER_INDICES_BATCHING_DIMS,
    ATTR_SCATTER_DIMS_TO_OPERAND_DIMS, ATTR_SCATTER_INDEX_VECTOR_DIM};

typedef struct {
  const IndexingNames *names;
  const Shape *array;
  Dims indices; // With a last dimension of 1 where the index vectors are implied.
  size_t vector_dim;
  size_t rank;     // Of the result, or of the updates.
  bool *in_window; // For each of those dimensions.
  bool *is_thin;   // For each of the array's: dropped or batching.
} Indexing;

static bool mark_ascending(Inference *inference, HloAttribute attribute, size_t rank, bool *marks) {
  Ints axes = attribute_ints(inference, attribute);
  for (size_t i = 1; i < axes.count; i++) {
    if (!REQUIRE(inference, axes.items[i - 1] <= axes.items[i],
                 "%s should be in ascending order: %s", attribute_name(attribute),
                 ints_string(inference->arena, axes)))
      return false;
  }
  return mark_axes(inference, attribute, rank, marks);
}

static bool read_indices(Inference *inference, Indexing *indexing, size_t index) {
  const Shape *indices = operand(inference, index);
  int64_t vector_dim = attribute_int(inference, indexing->names->vector_dim);
  if (!require_operand_kind(inference, index, KIND_INTEGER) ||
      !REQUIRE(inference, is_axis(vector_dim, shape_rank(indices) + 1),
               "index_vector_dim should be between 0 and the rank of %s, not %" PRId64,
               shown(inference, indices), vector_dim))
    return false;
  indexing->vector_dim = (size_t)vector_dim;
  indexing->indices = dims_of(inference, indices);
  if (indexing->vector_dim == shape_rank(indices)) dims_add(&indexing->indices, 1, false);
  HloAttribute map = indexing->names->index_map;
  size_t entries = attribute_ints(inference, map).count;
  int64_t length = indexing->indices.sizes[vector_dim];
  return REQUIRE(inference, sizes_agree((int64_t)entries, length),
                 "the index vectors in %s have length %" PRId64 ", but %s has length %zu",
                 shown(inference, indices), length, attribute_name(map), entries);
}

static bool read_batching(Inference *inference, const Indexing *indexing) {
  const IndexingNames *names = indexing->names;
  Ints ours = attribute_ints(inference, names->array_batching);
  Ints theirs = attribute_ints(inference, names->index_batching);
  size_t rank = indexing->indices.count;
  if (!REQUIRE(inference, ours.count == theirs.count, "%s and %s should have the same length",
               attribute_name(names->array_batching), attribute_name(names->index_batching)) ||
      !mark_axes(inference, names->index_batching, rank, new_marks(inference, rank)))
    return false;
  for (size_t i = 0; i < ours.count; i++) {
    int64_t a = ours.items[i], b = theirs.items[i];
    if (!EXPECT(inference, (size_t)b != indexing->vector_dim, "%s includes index_vector_dim",
                attribute_name(names->index_batching)) ||
        !EXPECT(inference, sizes_agree(size_at(indexing->array, a), indexing->indices.sizes[b]),
                "batching dimension %" PRId64 " of %s and dimension %" PRId64
                " of the indices differ in size",
                a, shown(inference, indexing->array), b))
      return false;
  }
  return true;
}

static bool read_array_axes(Inference *inference, Indexing *indexing) {
  const IndexingNames *names = indexing->names;
  size_t rank = shape_rank(indexing->array);
  bool *mapped = new_marks(inference, rank);
  indexing->is_thin = new_marks(inference, rank);
  if (!mark_axes(inference, names->index_map, rank, mapped) ||
      !mark_ascending(inference, names->dropped, rank, indexing->is_thin) ||
      !mark_ascending(inference, names->array_batching, rank, indexing->is_thin))
    return false;
  Ints batching = attribute_ints(inference, names->array_batching);
  for (size_t i = 0; i < batching.count; i++) {
    if (!EXPECT(inference, !mapped[batching.items[i]], "%s and %s both name dimension %" PRId64,
                attribute_name(names->index_map), attribute_name(names->array_batching),
                batching.items[i]))
      return false;
  }
  size_t listed = attribute_ints(inference, names->window).count +
                  attribute_ints(inference, names->dropped).count + batching.count;
  return REQUIRE(inference, listed == rank,
                 "%s, %s and %s should together have an entry for each dimension of %s, not %zu",
                 attribute_name(names->window), attribute_name(names->dropped),
                 attribute_name(names->array_batching), shown(inference, indexing->array), listed);
}

static bool read_indexing(Inference *inference, Indexing *indexing, size_t indices_operand) {
  if (!read_indices(inference, indexing, indices_operand) ||
      !read_array_axes(inference, indexing) || !read_batching(inference, indexing))
    return false;
  HloAttribute window = indexing->names->window;
  indexing->rank = attribute_ints(inference, window).count + indexing->indices.count - 1;
  indexing->in_window = new_marks(inference, indexing->rank);
  return mark_ascending(inference, window, indexing->rank, indexing->in_window);
}

// The dimensions of all the windows together, if each has these sizes in the array.
static Dims windows_dims(Inference *inference, const Indexing *indexing, Ints sizes) {
  Dims dims = dims_new(inference, indexing->rank);
  size_t in_array = 0, in_indices = 0;
  for (size_t axis = 0; axis < indexing->rank; axis++) {
    if (indexing->in_window[axis]) {
      while (indexing->is_thin[in_array]) in_array++;
      bool whole = sizes.items[in_array] == shape_dim(indexing->array, in_array);
      dims_add(&dims, sizes.items[in_array],
               whole && shape_dim_is_dynamic(indexing->array, in_array));
      in_array++;
    } else {
      if (in_indices == indexing->vector_dim) in_indices++;
      dims_add(&dims, indexing->indices.sizes[in_indices], indexing->indices.dynamic[in_indices]);
      in_indices++;
    }
  }
  return dims;
}

const Shape *infer_gather(Inference *inference) {
  const Shape *array = operand(inference, 0);
  Indexing indexing = {.names = &gather_names, .array = array};
  Ints sizes = attribute_ints(inference, ATTR_SLICE_SIZES);
  if (!read_indexing(inference, &indexing, 1) ||
      !require_one_per_axis(inference, ATTR_SLICE_SIZES, sizes.count, array))
    return NULL;
  for (size_t axis = 0; axis < sizes.count; axis++) {
    int64_t size = sizes.items[axis], whole = shape_dim(array, axis);
    if (!REQUIRE(inference, size >= 0 && (size <= whole || is_unbounded(whole)),
                 "a slice of size %" PRId64 " does not fit dimension %zu of %s", size, axis,
                 shown(inference, array)) ||
        !REQUIRE(
            inference, size <= 1 || !indexing.is_thin[axis],
            "dimension %zu is collapsed or batching, so its slice size should be 1, not %" PRId64,
            axis, size))
      return NULL;
  }
  return dims_finish(inference, windows_dims(inference, &indexing, sizes), array->type);
}

// Updates may be smaller than the array in the dimensions of a window, but no larger.
static bool require_updates(Inference *inference, size_t array_operand, size_t count) {
  Indexing indexing = {.names = &scatter_names, .array = operand(inference, array_operand)};
  if (!read_indexing(inference, &indexing, count)) return false;
  size_t index = count + 1 + array_operand;
  const Shape *updates = operand(inference, index);
  if (!REQUIRE(inference, shape_rank(updates) == indexing.rank,
               "the updates, operand %zu, should have rank %zu, but are %s", index, indexing.rank,
               shown(inference, updates)))
    return false;
  Dims limits = windows_dims(inference, &indexing, indexing.array->dims);
  for (size_t axis = 0; axis < limits.count; axis++) {
    int64_t size = shape_dim(updates, axis), limit = limits.sizes[axis];
    if (!REQUIRE(inference, sizes_agree(size, limit) || (indexing.in_window[axis] && size < limit),
                 "dimension %zu of the updates, %s, should have %s %" PRId64, axis,
                 shown(inference, updates), indexing.in_window[axis] ? "a size of at most" : "size",
                 limit))
      return false;
  }
  return EXPECT(inference,
                shape_matches(indexing.array, operand(inference, 0), ANY_TYPE) &&
                    shape_matches(updates, operand(inference, count + 1), ANY_TYPE),
                "the arrays, and their updates, should all have the same dimensions");
}

const Shape *infer_scatter(Inference *inference) {
  size_t count = operand_count(inference) / 2;
  if (!REQUIRE(inference, count > 0 && operand_count(inference) % 2 == 1,
               "it should have arrays, their indices and as many updates, not %zu operand%s",
               operand_count(inference), plural(operand_count(inference))))
    return NULL;
  const Shape **elements = NEW_ARRAY(inference->arena, const Shape *, count);
  for (size_t i = 0; i < count; i++) {
    if (!require_updates(inference, i, count)) return NULL;
    elements[i] = shape_scalar(operand(inference, i)->type);
  }
  const Shape *updates = operand_tuple(inference, count + 1, count);
  return require_reducer(inference, callee(inference, 0), elements, updates->elements, count)
             ? operand_or_tuple(inference, count)
             : NULL;
}
