// Rules for slices, and for the sizes of dynamic dimensions.
#include "hlo/rules/rule.h"

const Shape *rule_slice(Rule *rule) {
  const Shape *input = operand(rule, 0);
  Slice slice = hlo_get(rule->instruction, ATTR_SLICE).slice;
  if (!require_one_per_axis(rule, ATTR_SLICE, slice.count, input)) return NULL;
  Dims dims = dims_new(rule, slice.count);
  for (size_t axis = 0; axis < slice.count; axis++) {
    SliceDimension part = slice.items[axis];
    bool unbounded = is_unbounded(shape_dim(input, axis));
    if (!REQUIRE(rule,
                 part.start >= 0 && part.start <= part.limit &&
                     (unbounded || part.limit <= shape_dim(input, axis)),
                 "[%" PRId64 ":%" PRId64 "] is not a range within dimension %zu of %s", part.start,
                 part.limit, axis, shown(rule, input)) ||
        !REQUIRE(rule, part.stride > 0, "a stride should be positive, not %" PRId64, part.stride))
      return NULL;
    int64_t size = divide_up(part.limit - part.start, part.stride);
    dims_add(&dims, size, size != 1 && !unbounded && shape_dim_is_dynamic(input, axis));
  }
  return dims_finish(rule, dims, input->type);
}

// From operand `first` on: a scalar for each dimension of operand 0, or else one vector.
static bool require_start_indices(Rule *rule, size_t first) {
  size_t rank = shape_rank(operand(rule, 0));
  if (operand_count(rule) == first + 1 && shape_rank(operand(rule, first)) == 1) {
    const Shape *vector = shape_array(rule->arena, operand(rule, first)->type, INTS((int64_t)rank));
    return require_operand_kind(rule, first, KIND_INTEGER) &&
           require_operand_shape(rule, first, vector, COMPATIBLE);
  }
  if (!require_operand_count(rule, first + rank)) return false;
  for (size_t i = first; i < first + rank; i++) {
    if (!require_operand_kind(rule, i, KIND_INTEGER) ||
        !require_operand_shape(rule, i, shape_scalar(operand(rule, first)->type), COMPATIBLE))
      return false;
  }
  return true;
}

const Shape *rule_dynamic_slice(Rule *rule) {
  const Shape *input = operand(rule, 0);
  Ints sizes = attribute_ints(rule, ATTR_DYNAMIC_SLICE_SIZES);
  if (!require_start_indices(rule, 1) ||
      !require_one_per_axis(rule, ATTR_DYNAMIC_SLICE_SIZES, sizes.count, input))
    return NULL;
  Dims dims = dims_new(rule, sizes.count);
  for (size_t axis = 0; axis < sizes.count; axis++) {
    int64_t size = sizes.items[axis], whole = shape_dim(input, axis);
    if (!REQUIRE(rule, size >= 0 && (size <= whole || is_unbounded(whole)),
                 "a slice of size %" PRId64 " does not fit dimension %zu of %s", size, axis,
                 shown(rule, input)))
      return NULL;
    dims_add(&dims, size, size > 1 && size == whole && shape_dim_is_dynamic(input, axis));
  }
  return dims_finish(rule, dims, input->type);
}

const Shape *rule_dynamic_update_slice(Rule *rule) {
  if (!require_start_indices(rule, 2) || !require_alike_types(rule, 0, 1)) return NULL;
  const Shape *input = operand(rule, 0), *update = operand(rule, 1);
  bool fits = shape_rank(update) == shape_rank(input);
  for (size_t axis = 0; fits && axis < shape_rank(input); axis++)
    fits = shape_dim(update, axis) <= shape_dim(input, axis);
  if (!REQUIRE(rule, fits, "the update, %s, does not fit into %s", shown(rule, update),
               shown(rule, input)))
    return NULL;
  if (!update->dynamic) return input;
  Dims dims = dims_of(rule, input);
  for (size_t axis = 0; axis < dims.count; axis++)
    if (shape_dim(update, axis) == dims.sizes[axis]) dims.dynamic[axis] |= update->dynamic[axis];
  return dims_finish_like(rule, dims, input);
}

static bool read_sized_axis(Rule *rule, size_t *axis) {
  const Shape *input = operand(rule, 0);
  return read_one_axis(rule, input, axis) &&
         REQUIRE(rule, shape_dim(input, *axis) <= INT32_MAX,
                 "the size of dimension %zu of %s does not fit an s32", *axis, shown(rule, input));
}

const Shape *rule_get_dimension_size(Rule *rule) {
  size_t axis = 0;
  return read_sized_axis(rule, &axis) ? shape_scalar(TYPE_S32) : NULL;
}

const Shape *rule_set_dimension_size(Rule *rule) {
  size_t axis = 0;
  if (!read_sized_axis(rule, &axis) ||
      !require_operand_shape(rule, 1, shape_scalar(TYPE_S32), COMPATIBLE))
    return NULL;
  Dims dims = dims_of(rule, operand(rule, 0));
  dims.dynamic[axis] = true;
  return dims_finish_like(rule, dims, operand(rule, 0));
}
