// Opcodes that move elements without looking at them. Each is a strided copy or a few.
#include "hlo/eval/convert.h"
#include "hlo/eval/elementwise/bits.h"
#include "hlo/eval/ops/handlers.h"

static View operand_view(Step *step) {
  return view_whole(step_scratch(step), step_operand(step, 0).dims);
}

// Fills the result from a view of the first operand.
static bool copy_from(Step *step, View from) {
  Array result = step_output(step, 0);
  box_copy(result.dims, result, view_whole(step_scratch(step), result.dims),
           step_operand_as(step, 0, result.type), from);
  return true;
}

bool eval_broadcast(Step *step) {
  Array operand = step_operand(step, 0), result = step_output(step, 0);
  if (operand.count == 1) {
    array_fill(result, step_operand_as(step, 0, result.type).data);
    return true;
  }
  Ints axes = hlo_ints(step->instruction, ATTR_DIMENSIONS);
  View whole = operand_view(step);
  View from = {0, NEW_ARRAY(step_scratch(step), size_t, result.dims.count)};
  for (size_t i = 0; i < axes.count; i++)
    if (array_dim(operand, i) > 1) from.strides[axes.items[i]] += whole.strides[i];
  return copy_from(step, from);
}

bool eval_reshape(Step *step) {
  Array operand = step_operand(step, 0);
  if (operand.type == step->shape->type) {
    step->result = object_reshaped(step_heap(step), step->operands[0], step->shape->dims);
    return true;
  }
  step->result = object_new(step_heap(step), step->shape);
  convert_elements(step->shape->type, step->result->array.data, operand.type, operand.data,
                   operand.count);
  return true;
}

bool eval_transpose(Step *step) {
  return copy_from(step, view_pick(step_scratch(step), operand_view(step),
                                   hlo_ints(step->instruction, ATTR_DIMENSIONS)));
}

bool eval_reverse(Step *step) {
  Ints axes = hlo_ints(step->instruction, ATTR_DIMENSIONS);
  View from = operand_view(step);
  for (size_t i = 0; i < axes.count; i++) {
    size_t axis = (size_t)axes.items[i];
    from.offset += (array_dim(step_operand(step, 0), axis) - 1) * from.strides[axis];
    from.strides[axis] = 0 - from.strides[axis];
  }
  return copy_from(step, from);
}

bool eval_slice(Step *step) {
  Slice slice = hlo_get(step->instruction, ATTR_SLICE).slice;
  View from = operand_view(step);
  for (size_t axis = 0; axis < slice.count; axis++) {
    from.offset += (size_t)slice.items[axis].start * from.strides[axis];
    from.strides[axis] *= (size_t)slice.items[axis].stride;
  }
  return copy_from(step, from);
}

// The box `sizes` of the first operand, at the start that the operands from `first_index` give:
// a scalar for each axis, or one vector. The start is moved so that the box fits.
static View clamped_view(Step *step, size_t first_index, Ints sizes) {
  Array operand = step_operand(step, 0);
  View view = operand_view(step);
  for (size_t axis = 0; axis < sizes.count; axis++) {
    Array first = step_operand(step, first_index);
    int64_t start = first.dims.count ? array_index_at(first, axis)
                                     : array_index_at(step_operand(step, first_index + axis), 0);
    start = index_clamp(start, operand.dims.items[axis] - sizes.items[axis]);
    view.offset += (size_t)start * view.strides[axis];
  }
  return view;
}

bool eval_dynamic_slice(Step *step) {
  return copy_from(step, clamped_view(step, 1, step->shape->dims));
}

bool eval_dynamic_update_slice(Step *step) {
  Array update = step_operand_as(step, 1, step->shape->type);
  View to = clamped_view(step, 2, update.dims);
  step->result = step_take_writable(step, 0, step->shape->type);
  box_copy(update.dims, step->result->array, to, update,
           view_whole(step_scratch(step), update.dims));
  return true;
}

bool eval_concatenate(Step *step) {
  Array result = step_output(step, 0);
  size_t axis = (size_t)hlo_ints(step->instruction, ATTR_DIMENSIONS).items[0];
  View to = view_whole(step_scratch(step), result.dims);
  for (size_t i = 0; i < step->operand_count; i++) {
    Array part = step_operand_as(step, i, result.type);
    box_copy(part.dims, result, to, part, view_whole(step_scratch(step), part.dims));
    to.offset += array_dim(part, axis) * to.strides[axis];
  }
  return true;
}

// How many elements, `spacing` apart, an edge padding cuts off.
static size_t cut_by(int64_t padding, size_t spacing) {
  return padding >= 0 ? 0 : (0 - (size_t)padding - 1) / spacing + 1;
}

bool eval_pad(Step *step) {
  Array result = step_output(step, 0), operand = step_operand_as(step, 0, result.type);
  Padding padding = hlo_get(step->instruction, ATTR_PADDING).padding;
  View to = view_whole(step_scratch(step), result.dims), from = operand_view(step);
  int64_t *kept = NEW_ARRAY(step_scratch(step), int64_t, padding.count);
  array_fill(result, step_operand_as(step, 1, result.type).data);
  for (size_t axis = 0; axis < padding.count; axis++) {
    PaddingDimension edge = padding.items[axis];
    size_t spacing = (size_t)edge.interior + 1, size = array_dim(operand, axis);
    size_t front = cut_by(edge.low, spacing), back = cut_by(edge.high, spacing);
    if (front >= size || back >= size - front) return true;
    kept[axis] = (int64_t)(size - front - back);
    from.offset += front * from.strides[axis];
    to.offset += ((size_t)edge.low + front * spacing) * to.strides[axis];
    to.strides[axis] *= spacing;
  }
  box_copy((Ints){kept, padding.count}, result, to, operand, from);
  return true;
}

bool eval_iota(Step *step) {
  Arena *arena = step_scratch(step);
  Array result = step_output(step, 0);
  size_t axis = (size_t)hlo_int(step->instruction, ATTR_IOTA_DIMENSION);
  Array line = array_new(arena, result.type, (Ints){&result.dims.items[axis], 1});
  for (size_t i = 0; i < line.count; i++)
    convert_elements(line.type, array_at(line, i), TYPE_U64, &(uint64_t){i}, 1);
  View from = {0, NEW_ARRAY(arena, size_t, result.dims.count)};
  from.strides[axis] = 1;
  box_copy(result.dims, result, view_whole(arena, result.dims), line, from);
  return true;
}

bool eval_bitcast_convert(Step *step) {
  Array to = step_output(step, 0), from = step_operand(step, 0);
  // The shapes take a pred for one bit, and memory for eight.
  if ((to.type == TYPE_PRED || from.type == TYPE_PRED) && to.count != from.count)
    return step_refuse(step, "it packs or unpacks predicates");
  bits_reinterpret(to, from);
  return true;
}

static Ints major_to_minor(Arena *arena, const Shape *shape) {
  size_t rank = shape_rank(shape);
  int64_t *order = NEW_ARRAY(arena, int64_t, rank);
  for (size_t i = 0; i < rank; i++) order[i] = shape_minor_to_major(shape, rank - 1 - i);
  return (Ints){order, rank};
}

static bool is_dense(const Shape *shape) {
  return shape_is_array(shape) && (!shape->layout || shape->layout->tiles.count == 0);
}

// The one opcode whose result depends on layouts: it reads the same memory in another shape.
bool eval_bitcast(Step *step) {
  const Shape *from = hlo_operand_shape(step->instruction, 0), *to = step->shape;
  if (!is_dense(from) || !is_dense(to))
    return step_refuse(step, "it reinterprets something other than an array without tiles");
  Arena *arena = step_scratch(step);
  Array operand = step_operand(step, 0), result = step_output(step, 0);
  if (operand.count * (size_t)type_bits(from->type) != result.count * (size_t)type_bits(to->type) ||
      (from->type == TYPE_PRED) != (to->type == TYPE_PRED))
    return step_refuse(step, "its operand and its result have different sizes");
  Ints order = major_to_minor(arena, to);
  Array memory = array_new(arena, result.type, ints_pick(arena, result.dims, order));
  bits_reinterpret(memory, array_transposed(arena, operand, major_to_minor(arena, from)));
  array_unarrange(arena, result, memory, order);
  return true;
}
