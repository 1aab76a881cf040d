// Shape inference for slices, and for the sizes of dynamic dimensions.
#include "hlo/infer/inference.h"

const Shape *infer_slice(Inference *inference) {
  const Shape *input = operand(inference, 0);
  Slice slice = hlo_get(inference->instruction, ATTR_SLICE).slice;
  if (!require_one_per_axis(inference, ATTR_SLICE, slice.count, input)) return NULL;
  Dims dims = dims_new(inference, slice.count);
  for (size_t axis = 0; axis < slice.count; axis++) {
    SliceDimension part = slice.items[axis];
    bool unbounded = is_unbounded(shape_dim(input, axis));
    if (!REQUIRE(inference,
                 part.start >= 0 && part.start <= part.limit &&
                     (unbounded || part.limit <= shape_dim(input, axis)),
                 "[%" PRId64 ":%" PRId64 "] is not a range within dimension %zu of %s", part.start,
                 part.limit, axis, shown(inference, input)) ||
        !REQUIRE(inference, part.stride > 0, "a stride should be positive, not %" PRId64,
                 part.stride))
      return NULL;
    int64_t size = divide_up(part.limit - part.start, part.stride);
    dims_add(&dims, size, size != 1 && !unbounded && shape_dim_is_dynamic(input, axis));
  }
  return dims_finish(inference, dims, input->type);
}

// From operand `first` on: a scalar for each dimension of operand 0, or else one vector.
static bool require_start_indices(Inference *inference, size_t first) {
  size_t rank = shape_rank(operand(inference, 0));
  if (operand_count(inference) == first + 1 && shape_rank(operand(inference, first)) == 1) {
    const Shape *vector =
        shape_array(inference->arena, operand(inference, first)->type, INTS((int64_t)rank));
    return require_operand_kind(inference, first, KIND_INTEGER) &&
           require_operand_shape(inference, first, vector, COMPATIBLE);
  }
  if (!require_operand_count(inference, first + rank)) return false;
  for (size_t i = first; i < first + rank; i++) {
    if (!require_operand_kind(inference, i, KIND_INTEGER) ||
        !require_operand_shape(inference, i, shape_scalar(operand(inference, first)->type),
                               COMPATIBLE))
      return false;
  }
  return true;
}

const Shape *infer_dynamic_slice(Inference *inference) {
  const Shape *input = operand(inference, 0);
  Ints sizes = attribute_ints(inference, ATTR_DYNAMIC_SLICE_SIZES);
  if (!require_start_indices(inference, 1) ||
      !require_one_per_axis(inference, ATTR_DYNAMIC_SLICE_SIZES, sizes.count, input))
    return NULL;
  Dims dims = dims_new(inference, sizes.count);
  for (size_t axis = 0; axis < sizes.count; axis++) {
    int64_t size = sizes.items[axis], whole = shape_dim(input, axis);
    if (!REQUIRE(inference, size >= 0 && (size <= whole || is_unbounded(whole)),
                 "a slice of size %" PRId64 " does not fit dimension %zu of %s", size, axis,
                 shown(inference, input)))
      return NULL;
    dims_add(&dims, size, size > 1 && size == whole && shape_dim_is_dynamic(input, axis));
  }
  return dims_finish(inference, dims, input->type);
}

const Shape *infer_dynamic_update_slice(Inference *inference) {
  if (!require_start_indices(inference, 2) || !require_alike_types(inference, 0, 1)) return NULL;
  const Shape *input = operand(inference, 0), *update = operand(inference, 1);
  bool fits = shape_rank(update) == shape_rank(input);
  for (size_t axis = 0; fits && axis < shape_rank(input); axis++)
    fits = shape_dim(update, axis) <= shape_dim(input, axis);
  if (!REQUIRE(inference, fits, "the update, %s, does not fit into %s", shown(inference, update),
               shown(inference, input)))
    return NULL;
  if (!update->dynamic) return input;
  Dims dims = dims_of(inference, input);
  for (size_t axis = 0; axis < dims.count; axis++)
    if (shape_dim(update, axis) == dims.sizes[axis]) dims.dynamic[axis] |= update->dynamic[axis];
  return dims_finish_like(inference, dims, input);
}

static bool read_sized_axis(Inference *inference, size_t *axis) {
  const Shape *input = operand(inference, 0);
  return read_one_axis(inference, input, axis) &&
         REQUIRE(inference, shape_dim(input, *axis) <= INT32_MAX,
                 "the size of dimension %zu of %s does not fit an s32", *axis,
                 shown(inference, input));
}

const Shape *infer_get_dimension_size(Inference *inference) {
  size_t axis = 0;
  return read_sized_axis(inference, &axis) ? shape_scalar(TYPE_S32) : NULL;
}

const Shape *infer_set_dimension_size(Inference *inference) {
  size_t axis = 0;
  if (!read_sized_axis(inference, &axis) ||
      !require_operand_shape(inference, 1, shape_scalar(TYPE_S32), COMPATIBLE))
    return NULL;
  Dims dims = dims_of(inference, operand(inference, 0));
  dims.dynamic[axis] = true;
  return dims_finish_like(inference, dims, operand(inference, 0));
}
