// Rules for operations that apply a computation across elements: reductions, map, sort and scan.
#include "hlo/rules/rule.h"

// A result's parts: a tuple's elements, or else the value itself.
static Shapes parts_of(const Shape *const *shape) {
  if (!shape_is_tuple(*shape)) return (Shapes){shape, 1};
  return (Shapes){(*shape)->elements, (*shape)->element_count};
}

bool require_reducer(Rule *rule, const HloComputation *reducer, const Shape *const *initial,
                     const Shape *const *inputs, size_t count) {
  Shapes results = parts_of(&reducer->root->shape);
  bool scalars = results.count == count;
  for (size_t i = 0; scalars && i < count; i++) scalars = shape_is_scalar(results.items[i]);
  if (!require_parameter_count(rule, reducer, 2 * count) ||
      !REQUIRE(rule, scalars, "%s should give %zu scalar%s, not %s",
               shown_computation(rule, reducer), count, plural(count),
               shown(rule, reducer->root->shape)))
    return false;
  for (size_t i = 0; i < count; i++) {
    const Shape *accumulator = results.items[i];
    if (!require_parameter(rule, reducer, count + i, shape_scalar(inputs[i]->type),
                           ANY_PRECISION) ||
        !require_parameter(rule, reducer, i, accumulator, COMPATIBLE) ||
        !require_parameter(rule, reducer, count + i, accumulator, ANY_PRECISION) ||
        !require_shape(rule, accumulator, initial[i], ANY_PRECISION, "initial value %zu", i))
      return false;
  }
  return true;
}

// Unless precisions may mix, each parameter has the very type of the operand in its position.
static bool require_operand_types(Rule *rule) {
  for (size_t i = 0; i < operand_count(rule); i++) {
    const Shape *element = shape_scalar(operand(rule, i)->type);
    if (!require_parameter(rule, callee(rule, 0), i, element, computed(rule))) return false;
  }
  return true;
}

// The operands are `count` arrays, and then an initial value for each.
static bool read_reduction(Rule *rule, size_t *count) {
  *count = operand_count(rule) / 2;
  if (!REQUIRE(rule, operand_count(rule) % 2 == 0,
               "it should have an initial value for each array, but has %zu operand%s",
               operand_count(rule), plural(operand_count(rule))))
    return false;
  for (size_t i = 1; i < *count; i++)
    if (!require_same_dims(rule, 0, i)) return false;
  const Shape *const *shapes = operand_tuple(rule, 0, 2 * *count)->elements;
  return require_reducer(rule, callee(rule, 0), shapes + *count, shapes, *count) &&
         require_operand_types(rule);
}

// An array of these dimensions for each of `elements`: a tuple if the reducer gives one.
static const Shape *reduction_result(Rule *rule, Dims dims, Shapes elements) {
  const Shape **arrays = NEW_ARRAY(rule->arena, const Shape *, elements.count);
  for (size_t i = 0; i < elements.count; i++) {
    arrays[i] = dims_finish(rule, dims, elements.items[i]->type);
    if (!arrays[i]) return NULL;
  }
  if (!shape_is_tuple(callee(rule, 0)->root->shape)) return arrays[0];
  return shape_tuple(rule->arena, arrays, elements.count);
}

const Shape *rule_reduce(Rule *rule) {
  const Shape *input = operand(rule, 0);
  bool *reduced = new_marks(rule, shape_rank(input));
  size_t count = 0;
  if (!read_reduction(rule, &count) ||
      !mark_axes(rule, ATTR_DIMENSIONS, shape_rank(input), reduced))
    return NULL;
  Dims dims = dims_new(rule, shape_rank(input));
  dims_add_unmarked(&dims, input, reduced);
  return reduction_result(rule, dims, parts_of(&callee(rule, 0)->root->shape));
}

// The positions of the window in each dimension of operand 0.
static bool read_window(Rule *rule, Dims *dims) {
  Window window = hlo_get(rule->instruction, ATTR_WINDOW).window;
  if (!require_one_per_axis(rule, ATTR_WINDOW, window.count, operand(rule, 0))) return false;
  *dims = dims_of(rule, operand(rule, 0));
  for (size_t axis = 0; axis < window.count; axis++)
    if (!window_positions(rule, &window.items[axis], dims->sizes[axis], &dims->sizes[axis]))
      return false;
  return true;
}

const Shape *rule_reduce_window(Rule *rule) {
  size_t count = 0;
  Dims dims;
  if (!read_reduction(rule, &count) || !read_window(rule, &dims)) return NULL;
  return reduction_result(rule, dims, (Shapes){operand_tuple(rule, count, count)->elements, count});
}

// That a computation compares two elements of each of the first `count` operands.
static bool require_comparator(Rule *rule, const HloComputation *comparator, size_t count) {
  if (!require_parameter_count(rule, comparator, 2 * count)) return false;
  for (size_t i = 0; i < 2 * count; i++) {
    const Shape *element = shape_scalar(operand(rule, i / 2)->type);
    if (!require_parameter(rule, comparator, i, element, ANY_PRECISION)) return false;
  }
  return require_result(rule, comparator, shape_scalar(TYPE_PRED), COMPATIBLE);
}

const Shape *rule_select_and_scatter(Rule *rule) {
  const Shape *input = operand(rule, 0), *source = operand(rule, 1), *initial = operand(rule, 2);
  Dims dims;
  if (!require_comparator(rule, callee(rule, SELECT_CALLEE), 1) ||
      !require_reducer(rule, callee(rule, SCATTER_CALLEE), &initial, &source, 1) ||
      !read_window(rule, &dims))
    return NULL;
  const Shape *windows = dims_finish(rule, dims, input->type);
  return windows && require_operand_shape(rule, 1, windows, ANY_PRECISION) ? input : NULL;
}

const Shape *rule_map(Rule *rule) {
  size_t largest = 0;
  for (size_t i = 1; i < operand_count(rule); i++) {
    bool scalar = shape_is_scalar(operand(rule, i));
    if (scalar == shape_is_scalar(operand(rule, largest))) {
      if (!require_same_dims(rule, largest, i)) return NULL;
    } else if (!require_alike_types(rule, largest, i)) {
      return NULL; // A scalar is repeated only among arrays of its own type.
    } else if (!scalar) {
      largest = i;
    }
  }
  const HloComputation *function = callee(rule, 0);
  const Shape *element = function->root->shape;
  if (!require_parameter_count(rule, function, operand_count(rule)) ||
      !require_operand_types(rule) ||
      !REQUIRE(rule, shape_is_scalar(element), "%s should give a scalar, not %s",
               shown_computation(rule, function), shown(rule, element)))
    return NULL;
  return dims_finish(rule, dims_of(rule, operand(rule, largest)), element->type);
}

const Shape *rule_sort(Rule *rule) {
  for (size_t i = 1; i < operand_count(rule); i++)
    if (!require_same_dims(rule, 0, i)) return NULL;
  int64_t axis = 0;
  bool ok = require_comparator(rule, callee(rule, 0), operand_count(rule)) &&
            read_one_dimension(rule, &axis) &&
            (axis < 0 ? rule_doubt(rule, "the dimension to sort along is negative")
                      : require_axis(rule, ATTR_DIMENSIONS, axis, operand(rule, 0)));
  return ok ? operand_or_tuple(rule, operand_count(rule)) : NULL;
}

const Shape *rule_topk(Rule *rule) {
  const Shape *input = operand(rule, 0);
  int64_t k = attribute_int(rule, ATTR_K);
  Dims dims = dims_of(rule, input);
  if (!REQUIRE(rule, dims.count > 0 && k >= 0 && k <= dims.sizes[dims.count - 1],
               "the last dimension of %s does not have k=%" PRId64 " elements", shown(rule, input),
               k))
    return NULL;
  dims.count--;
  dims_add(&dims, k, false);
  const Shape *values = dims_finish(rule, dims, input->type);
  if (!values) return NULL;
  return shape_tuple(rule->arena, (const Shape *[]){values, retyped(rule, values, TYPE_S32)}, 2);
}

// One step of a scan takes a slice of an input.
static bool require_scanned_input(Rule *rule, size_t index, size_t along) {
  const Shape *input = operand(rule, index);
  if (!require_axis(rule, ATTR_DIMENSIONS, (int64_t)along, input) ||
      !REQUIRE(rule, sizes_agree(shape_dim(input, along), shape_dim(operand(rule, 0), along)),
               "%s and %s differ in length along dimension %zu", shown(rule, operand(rule, 0)),
               shown(rule, input), along))
    return false;
  Dims dims = dims_new(rule, shape_rank(input));
  for (size_t axis = 0; axis < shape_rank(input); axis++)
    if (axis != along) dims_add_axis(&dims, input, axis);
  const Shape *slice = dims_finish(rule, dims, input->type);
  return slice && require_parameter(rule, callee(rule, 0), index, slice, computed(rule));
}

// What each step gives, stacked along the scanned dimension.
static const Shape *stacked(Rule *rule, const Shape *slice, size_t along) {
  if (!REQUIRE(rule, shape_is_array(slice) && along <= shape_rank(slice),
               "the output %s cannot be stacked along dimension %zu", shown(rule, slice), along))
    return NULL;
  Dims dims = dims_new(rule, shape_rank(slice) + 1);
  for (size_t axis = 0; axis <= shape_rank(slice); axis++) {
    if (axis == along) dims_add_axis(&dims, operand(rule, 0), along);
    if (axis < shape_rank(slice)) dims_add_axis(&dims, slice, axis);
  }
  return dims_finish(rule, dims, slice->type);
}

// The operands are inputs and then carries; a step gives outputs and then the next carries.
const Shape *rule_scan(Rule *rule) {
  const HloComputation *step = callee(rule, 0);
  Shapes results = parts_of(&step->root->shape);
  size_t count = operand_count(rule), along = 0;
  const HloValue *given = hlo_find(rule->instruction, ATTR_NUM_CARRIES);
  size_t carries = given ? (size_t)given->integer : count / 2;
  if (!REQUIRE(rule, carries < count, "it has no input beside its carries") ||
      !REQUIRE(rule, carries <= results.count, "%s should give %zu carries",
               shown_computation(rule, step), carries) ||
      !read_one_axis(rule, operand(rule, 0), &along) || !require_parameter_count(rule, step, count))
    return NULL;
  size_t inputs = count - carries, outputs = results.count - carries;
  const Shape **parts = NEW_ARRAY(rule->arena, const Shape *, results.count);
  for (size_t i = 0; i < inputs; i++)
    if (!require_scanned_input(rule, i, along)) return NULL;
  for (size_t i = 0; i < outputs; i++) {
    parts[i] = stacked(rule, results.items[i], along);
    if (!parts[i]) return NULL;
  }
  for (size_t i = 0; i < carries; i++) {
    const Shape *carry = parts[outputs + i] = operand(rule, inputs + i);
    if (!require_parameter(rule, step, inputs + i, carry, computed(rule)) ||
        !require_shape(rule, carry, results.items[outputs + i], computed(rule), "next carry %zu",
                       i))
      return NULL;
  }
  return shape_is_tuple(step->root->shape) ? shape_tuple(rule->arena, parts, results.count)
                                           : parts[0];
}
