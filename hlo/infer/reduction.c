// Shape inference for operations that apply a computation across elements: reductions, map, sort
// and scan.
#include "hlo/infer/inference.h"

// A result's parts: a tuple's elements, or else the value itself.
static Shapes parts_of(const Shape *const *shape) {
  if (!shape_is_tuple(*shape)) return (Shapes){shape, 1};
  return (Shapes){(*shape)->elements, (*shape)->element_count};
}

bool require_reducer(Inference *inference, const HloComputation *reducer,
                     const Shape *const *initial, const Shape *const *inputs, size_t count) {
  Shapes results = parts_of(&reducer->root->shape);
  bool scalars = results.count == count;
  for (size_t i = 0; scalars && i < count; i++) scalars = shape_is_scalar(results.items[i]);
  if (!require_parameter_count(inference, reducer, 2 * count) ||
      !REQUIRE(inference, scalars, "%s should give %zu scalar%s, not %s",
               shown_computation(inference, reducer), count, plural(count),
               shown(inference, reducer->root->shape)))
    return false;
  for (size_t i = 0; i < count; i++) {
    const Shape *accumulator = results.items[i];
    if (!require_parameter(inference, reducer, count + i, shape_scalar(inputs[i]->type),
                           ANY_PRECISION) ||
        !require_parameter(inference, reducer, i, accumulator, COMPATIBLE) ||
        !require_parameter(inference, reducer, count + i, accumulator, ANY_PRECISION) ||
        !require_shape(inference, accumulator, initial[i], ANY_PRECISION, "initial value %zu", i))
      return false;
  }
  return true;
}

// Unless precisions may mix, each parameter has the very type of the operand in its position.
static bool require_operand_types(Inference *inference) {
  for (size_t i = 0; i < operand_count(inference); i++) {
    const Shape *element = shape_scalar(operand(inference, i)->type);
    if (!require_parameter(inference, callee(inference, 0), i, element, computed(inference)))
      return false;
  }
  return true;
}

// The operands are `count` arrays, and then an initial value for each.
static bool read_reduction(Inference *inference, size_t *count) {
  *count = operand_count(inference) / 2;
  if (!REQUIRE(inference, operand_count(inference) % 2 == 0,
               "it should have an initial value for each array, but has %zu operand%s",
               operand_count(inference), plural(operand_count(inference))))
    return false;
  for (size_t i = 1; i < *count; i++)
    if (!require_same_dims(inference, 0, i)) return false;
  const Shape *const *shapes = operand_tuple(inference, 0, 2 * *count)->elements;
  return require_reducer(inference, callee(inference, 0), shapes + *count, shapes, *count) &&
         require_operand_types(inference);
}

// An array of these dimensions for each of `elements`: a tuple if the reducer gives one.
static const Shape *reduction_result(Inference *inference, Dims dims, Shapes elements) {
  const Shape **arrays = NEW_ARRAY(inference->arena, const Shape *, elements.count);
  for (size_t i = 0; i < elements.count; i++) {
    arrays[i] = dims_finish(inference, dims, elements.items[i]->type);
    if (!arrays[i]) return NULL;
  }
  if (!shape_is_tuple(callee(inference, 0)->root->shape)) return arrays[0];
  return shape_tuple(inference->arena, arrays, elements.count);
}

const Shape *infer_reduce(Inference *inference) {
  const Shape *input = operand(inference, 0);
  bool *reduced = new_marks(inference, shape_rank(input));
  size_t count = 0;
  if (!read_reduction(inference, &count) ||
      !mark_axes(inference, ATTR_DIMENSIONS, shape_rank(input), reduced))
    return NULL;
  Dims dims = dims_new(inference, shape_rank(input));
  dims_add_unmarked(&dims, input, reduced);
  return reduction_result(inference, dims, parts_of(&callee(inference, 0)->root->shape));
}

// The positions of the window in each dimension of operand 0.
static bool read_window(Inference *inference, Dims *dims) {
  Window window = hlo_get(inference->instruction, ATTR_WINDOW).window;
  if (!require_one_per_axis(inference, ATTR_WINDOW, window.count, operand(inference, 0)))
    return false;
  *dims = dims_of(inference, operand(inference, 0));
  for (size_t axis = 0; axis < window.count; axis++)
    if (!window_positions(inference, &window.items[axis], dims->sizes[axis], &dims->sizes[axis]))
      return false;
  return true;
}

const Shape *infer_reduce_window(Inference *inference) {
  size_t count = 0;
  Dims dims;
  if (!read_reduction(inference, &count) || !read_window(inference, &dims)) return NULL;
  return reduction_result(inference, dims,
                          (Shapes){operand_tuple(inference, count, count)->elements, count});
}

// That a computation compares two elements of each of the first `count` operands.
static bool require_comparator(Inference *inference, const HloComputation *comparator,
                               size_t count) {
  if (!require_parameter_count(inference, comparator, 2 * count)) return false;
  for (size_t i = 0; i < 2 * count; i++) {
    const Shape *element = shape_scalar(operand(inference, i / 2)->type);
    if (!require_parameter(inference, comparator, i, element, ANY_PRECISION)) return false;
  }
  return require_result(inference, comparator, shape_scalar(TYPE_PRED), COMPATIBLE);
}

const Shape *infer_select_and_scatter(Inference *inference) {
  const Shape *input = operand(inference, 0), *source = operand(inference, 1),
              *initial = operand(inference, 2);
  Dims dims;
  if (!require_comparator(inference, callee(inference, SELECT_CALLEE), 1) ||
      !require_reducer(inference, callee(inference, SCATTER_CALLEE), &initial, &source, 1) ||
      !read_window(inference, &dims))
    return NULL;
  const Shape *windows = dims_finish(inference, dims, input->type);
  return windows && require_operand_shape(inference, 1, windows, ANY_PRECISION) ? input : NULL;
}

const Shape *infer_map(Inference *inference) {
  size_t largest = 0;
  for (size_t i = 1; i < operand_count(inference); i++) {
    bool scalar = shape_is_scalar(operand(inference, i));
    if (scalar == shape_is_scalar(operand(inference, largest))) {
      if (!require_same_dims(inference, largest, i)) return NULL;
    } else if (!require_alike_types(inference, largest, i)) {
      return NULL; // A scalar is repeated only among arrays of its own type.
    } else if (!scalar) {
      largest = i;
    }
  }
  const HloComputation *function = callee(inference, 0);
  const Shape *element = function->root->shape;
  if (!require_parameter_count(inference, function, operand_count(inference)) ||
      !require_operand_types(inference) ||
      !REQUIRE(inference, shape_is_scalar(element), "%s should give a scalar, not %s",
               shown_computation(inference, function), shown(inference, element)))
    return NULL;
  return dims_finish(inference, dims_of(inference, operand(inference, largest)), element->type);
}

const Shape *infer_sort(Inference *inference) {
  for (size_t i = 1; i < operand_count(inference); i++)
    if (!require_same_dims(inference, 0, i)) return NULL;
  int64_t axis = 0;
  bool ok = require_comparator(inference, callee(inference, 0), operand_count(inference)) &&
            read_one_dimension(inference, &axis) &&
            (axis < 0 ? inference_doubt(inference, "the dimension to sort along is negative")
                      : require_axis(inference, ATTR_DIMENSIONS, axis, operand(inference, 0)));
  return ok ? operand_or_tuple(inference, operand_count(inference)) : NULL;
}

const Shape *infer_topk(Inference *inference) {
  const Shape *input = operand(inference, 0);
  int64_t k = attribute_int(inference, ATTR_K);
  Dims dims = dims_of(inference, input);
  if (!REQUIRE(inference, dims.count > 0 && k >= 0 && k <= dims.sizes[dims.count - 1],
               "the last dimension of %s does not have k=%" PRId64 " elements",
               shown(inference, input), k))
    return NULL;
  dims.count--;
  dims_add(&dims, k, false);
  const Shape *values = dims_finish(inference, dims, input->type);
  if (!values) return NULL;
  return shape_tuple(inference->arena,
                     (const Shape *[]){values, retyped(inference, values, TYPE_S32)}, 2);
}

// One step of a scan takes a slice of an input.
static bool require_scanned_input(Inference *inference, size_t index, size_t along) {
  const Shape *input = operand(inference, index);
  if (!require_axis(inference, ATTR_DIMENSIONS, (int64_t)along, input) ||
      !REQUIRE(inference,
               sizes_agree(shape_dim(input, along), shape_dim(operand(inference, 0), along)),
               "%s and %s differ in length along dimension %zu",
               shown(inference, operand(inference, 0)), shown(inference, input), along))
    return false;
  Dims dims = dims_new(inference, shape_rank(input));
  for (size_t axis = 0; axis < shape_rank(input); axis++)
    if (axis != along) dims_add_axis(&dims, input, axis);
  const Shape *slice = dims_finish(inference, dims, input->type);
  return slice &&
         require_parameter(inference, callee(inference, 0), index, slice, computed(inference));
}

// What each step gives, stacked along the scanned dimension.
static const Shape *stacked(Inference *inference, const Shape *slice, size_t along) {
  if (!REQUIRE(inference, shape_is_array(slice) && along <= shape_rank(slice),
               "the output %s cannot be stacked along dimension %zu", shown(inference, slice),
               along))
    return NULL;
  Dims dims = dims_new(inference, shape_rank(slice) + 1);
  for (size_t axis = 0; axis <= shape_rank(slice); axis++) {
    if (axis == along) dims_add_axis(&dims, operand(inference, 0), along);
    if (axis < shape_rank(slice)) dims_add_axis(&dims, slice, axis);
  }
  return dims_finish(inference, dims, slice->type);
}

// The operands are inputs and then carries; a step gives outputs and then the next carries.
const Shape *infer_scan(Inference *inference) {
  const HloComputation *step = callee(inference, 0);
  Shapes results = parts_of(&step->root->shape);
  size_t count = operand_count(inference), along = 0;
  const HloValue *given = hlo_find(inference->instruction, ATTR_NUM_CARRIES);
  size_t carries = given ? (size_t)given->integer : count / 2;
  if (!REQUIRE(inference, carries < count, "it has no input beside its carries") ||
      !REQUIRE(inference, carries <= results.count, "%s should give %zu carries",
               shown_computation(inference, step), carries) ||
      !read_one_axis(inference, operand(inference, 0), &along) ||
      !require_parameter_count(inference, step, count))
    return NULL;
  size_t inputs = count - carries, outputs = results.count - carries;
  const Shape **parts = NEW_ARRAY(inference->arena, const Shape *, results.count);
  for (size_t i = 0; i < inputs; i++)
    if (!require_scanned_input(inference, i, along)) return NULL;
  for (size_t i = 0; i < outputs; i++) {
    parts[i] = stacked(inference, results.items[i], along);
    if (!parts[i]) return NULL;
  }
  for (size_t i = 0; i < carries; i++) {
    const Shape *carry = parts[outputs + i] = operand(inference, inputs + i);
    if (!require_parameter(inference, step, inputs + i, carry, computed(inference)) ||
        !require_shape(inference, carry, results.items[outputs + i], computed(inference),
                       "next carry %zu", i))
      return NULL;
  }
  return shape_is_tuple(step->root->shape) ? shape_tuple(inference->arena, parts, results.count)
                                           : parts[0];
}
