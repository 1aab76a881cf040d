// Dynamic dimensions. An opcode that cannot see the unused elements runs on the whole arrays, and
// the sizes follow by a handler. Any other runs on operands cut to size, and its result is padded.
#include "hlo/eval/dynamic.h"

#include "hlo/infer/infer.h"

bool step_is_dynamic(const Step *step) {
  for (size_t i = 0; i < step->operand_count; i++)
    if (step->operands[i]->sizes) return true;
  return false;
}

static int64_t *copy_of(Step *step, Ints sizes) {
  return arena_copy(step_scratch(step), sizes.items, sizes.count * sizeof *sizes.items);
}

static void lower_to(int64_t *size, int64_t limit) {
  if (limit < *size) *size = limit;
}

static int64_t operand_size(const Step *step, size_t operand, int64_t axis) {
  return object_sizes(step->operands[operand]).items[axis];
}

// Each lowers `sizes`, which start at the bounds of the result.
typedef void SizeRule(Step *step, int64_t *sizes);

static void sizes_of_first(Step *step, int64_t *sizes) {
  Ints first = object_sizes(step->operands[0]);
  for (size_t axis = 0; axis < first.count; axis++) sizes[axis] = first.items[axis];
}

// The least dynamic size above one that any operand has along an axis, or else one.
static int64_t stretched_size(const Step *step, size_t axis) {
  int64_t least = INT64_MAX;
  for (size_t i = 0; i < step->operand_count; i++) {
    const Shape *shape = hlo_operand_shape(step->instruction, i);
    if (axis >= shape_rank(shape)) continue;
    int64_t size = operand_size(step, i, (int64_t)axis);
    if (size > 1 && (shape_dim_is_dynamic(shape, axis) || size < shape_dim(shape, axis)))
      lower_to(&least, size);
  }
  return least == INT64_MAX ? 1 : least;
}

// XLA broadcasts a dynamic size of one against a larger dynamic size.
static void stretch_operand(Step *step, size_t index) {
  Object *given = step->operands[index];
  if (!given->sizes) return;
  Ints sizes = object_sizes(given), dims = given->array.dims;
  int64_t *stretched = copy_of(step, sizes);
  View from = view_whole(step_scratch(step), dims);
  for (size_t axis = 0; axis < sizes.count; axis++) {
    if (sizes.items[axis] != 1) continue;
    stretched[axis] = stretched_size(step, axis);
    lower_to(&stretched[axis], dims.items[axis]);
    from.strides[axis] = 0;
  }
  if (ints_equal(sizes, (Ints){stretched, sizes.count})) return;
  step->operands[index] = object_new_array(step_heap(step), given->array.type, dims);
  box_copy(dims, step_operand(step, index), view_whole(step_scratch(step), dims), given->array,
           from);
  object_set_sizes(step_heap(step), step->operands[index], (Ints){stretched, sizes.count});
  object_release(step_heap(step), given);
}

static void sizes_of_all(Step *step, int64_t *sizes) {
  for (size_t i = 0; i < step->operand_count; i++) stretch_operand(step, i);
  for (size_t i = 0; i < step->operand_count; i++) {
    Ints own = object_sizes(step->operands[i]);
    for (size_t axis = 0; axis < own.count && axis < shape_rank(step->shape); axis++)
      lower_to(&sizes[axis], own.items[axis]);
  }
}

// The operand's size carries over to an axis of the result that has the same bound.
static void carry_over(Step *step, size_t operand, int64_t axis, int64_t *size) {
  if (*size == step_operand(step, operand).dims.items[axis])
    *size = operand_size(step, operand, axis);
}

static void sizes_of_broadcast(Step *step, int64_t *sizes) {
  Ints axes = hlo_ints(step->instruction, ATTR_DIMENSIONS);
  for (size_t i = 0; i < axes.count; i++) carry_over(step, 0, (int64_t)i, &sizes[axes.items[i]]);
}

static void sizes_of_slice(Step *step, int64_t *sizes) {
  Slice slice = hlo_get(step->instruction, ATTR_SLICE).slice;
  for (size_t axis = 0; axis < slice.count; axis++) {
    int64_t left = operand_size(step, 0, (int64_t)axis) - slice.items[axis].start;
    if (shape_dim_is_dynamic(step->shape, axis))
      lower_to(&sizes[axis], left > 0 ? (left - 1) / slice.items[axis].stride + 1 : 0);
    else carry_over(step, 0, (int64_t)axis, &sizes[axis]);
  }
}

static void sizes_of_dynamic_slice(Step *step, int64_t *sizes) {
  for (size_t axis = 0; axis < shape_rank(step->shape); axis++)
    carry_over(step, 0, (int64_t)axis, &sizes[axis]);
}

static void sizes_of_gather(Step *step, int64_t *sizes) {
  Arena *arena = step_scratch(step);
  const HloInstruction *gather = step->instruction;
  Ints kept = ints_except(arena, step_operand(step, 0).dims.count,
                          ints_join(arena, hlo_ints(gather, ATTR_COLLAPSED_SLICE_DIMS),
                                    hlo_ints(gather, ATTR_OPERAND_BATCHING_DIMS)));
  Ints batch = ints_except(arena, step_operand(step, 1).dims.count,
                           INTS(hlo_int(gather, ATTR_GATHER_INDEX_VECTOR_DIM)));
  for (size_t axis = 0, in_window = 0; axis < shape_rank(step->shape); axis++) {
    if (ints_contain(hlo_ints(gather, ATTR_OFFSET_DIMS), (int64_t)axis))
      carry_over(step, 0, kept.items[in_window++], &sizes[axis]);
    else carry_over(step, 1, batch.items[axis - in_window], &sizes[axis]);
  }
}

static SizeRule *size_handler(HloOpcode opcode) {
  static SizeRule *const handlers[HLO_OPCODE_COUNT] = {
      [HLO_BROADCAST] = sizes_of_broadcast,
      [HLO_DYNAMIC_SLICE] = sizes_of_dynamic_slice,
      [HLO_DYNAMIC_UPDATE_SLICE] = sizes_of_first,
      [HLO_GATHER] = sizes_of_gather,
      [HLO_MAP] = sizes_of_all,
      [HLO_SLICE] = sizes_of_slice,
  };
  return hlo_opcode_is(opcode, OPCODE_ELEMENTWISE) ? sizes_of_all : handlers[opcode];
}

// `sizes` must last as long as the step.
static void cut_operand(Step *step, size_t index, Ints sizes) {
  Object *whole = step->operands[index];
  if (!whole->sizes && ints_equal(sizes, whole->array.dims)) return;
  step->operands[index] = object_new_array(step_heap(step), whole->array.type, sizes);
  array_copy_corner(step_scratch(step), sizes, step_operand(step, index), whole->array);
  object_release(step_heap(step), whole);
}

static bool run_whole(Step *step, const EvalHandler *handler, SizeRule *find_sizes) {
  int64_t *sizes = copy_of(step, step->shape->dims);
  find_sizes(step, sizes);
  if (step->instruction->opcode == HLO_DYNAMIC_UPDATE_SLICE)
    cut_operand(step, 1, ints_copy(step_scratch(step), object_sizes(step->operands[1])));
  if (!eval_static(step, handler)) return false;
  object_set_sizes(step_heap(step), step->result, (Ints){sizes, shape_rank(step->shape)});
  return true;
}

static void match_axes(int64_t *a, Ints a_axes, int64_t *b, Ints b_axes) {
  for (size_t i = 0; i < a_axes.count; i++) {
    lower_to(&a[a_axes.items[i]], b[b_axes.items[i]]);
    b[b_axes.items[i]] = a[a_axes.items[i]];
  }
}

// Where a static dimension must match a dynamic one, as with an iota beside dynamic values, only
// the part that both have is used.
static void match_sizes(Step *step, int64_t **sizes) {
  const HloInstruction *instruction = step->instruction;
  HloOpcode opcode = instruction->opcode;
  if (opcode == HLO_DOT) {
    match_axes(sizes[0], hlo_ints(instruction, ATTR_LHS_BATCH_DIMS), sizes[1],
               hlo_ints(instruction, ATTR_RHS_BATCH_DIMS));
    match_axes(sizes[0], hlo_ints(instruction, ATTR_LHS_CONTRACTING_DIMS), sizes[1],
               hlo_ints(instruction, ATTR_RHS_CONTRACTING_DIMS));
  } else if (opcode == HLO_SORT || opcode == HLO_REDUCE || opcode == HLO_REDUCE_WINDOW) {
    size_t alike = opcode == HLO_SORT ? step->operand_count : step->operand_count / 2;
    Ints axes = ints_range(step_scratch(step), 0, step_operand(step, 0).dims.count);
    // The first round finds the least sizes, and the second hands them out.
    for (int round = 0; round < 2; round++)
      for (size_t i = 1; i < alike; i++) match_axes(sizes[0], axes, sizes[i], axes);
  }
}

static void cut_operands(Step *step) {
  int64_t **sizes = NEW_ARRAY(step_scratch(step), int64_t *, step->operand_count);
  for (size_t i = 0; i < step->operand_count; i++)
    sizes[i] = copy_of(step, object_sizes(step->operands[i]));
  match_sizes(step, sizes);
  for (size_t i = 0; i < step->operand_count; i++)
    cut_operand(step, i, (Ints){sizes[i], step_operand(step, i).dims.count});
}

// The dynamic axes of the result take those of the operand in order, and the last takes whatever
// makes the count right. NULL if that does not come out even.
static const Shape *cut_reshape(Step *step) {
  const Shape *from = hlo_operand_shape(step->instruction, 0), *to = step->shape;
  Array operand = step_operand(step, 0);
  int64_t *sizes = copy_of(step, to->dims), *last = NULL;
  for (size_t axis = 0, source = 0; axis < shape_rank(to); axis++) {
    if (!shape_dim_is_dynamic(to, axis)) continue;
    while (source < shape_rank(from) && !shape_dim_is_dynamic(from, source)) source++;
    if (last && (source == shape_rank(from) || *last != shape_dim(from, source))) return NULL;
    if (last) *last = operand.dims.items[source++];
    last = &sizes[axis];
  }
  if (!last) return NULL;
  *last = 1;
  size_t rest = box_count((Ints){sizes, shape_rank(to)});
  if (rest && operand.count % rest) return NULL;
  *last = rest ? (int64_t)(operand.count / rest) : 0;
  return shape_array(step_scratch(step), to->type, (Ints){sizes, shape_rank(to)});
}

// The shape handler's verdict on the operands as they are now, or NULL.
static const Shape *cut_shape(Step *step) {
  if (step->instruction->opcode == HLO_RESHAPE) return cut_reshape(step);
  Arena *arena = step_scratch(step);
  HloInstruction cut = *step->instruction;
  cut.operands = NEW_ARRAY(arena, HloInstruction *, cut.operand_count);
  for (size_t i = 0; i < cut.operand_count; i++) {
    Array operand = step_operand(step, i);
    cut.operands[i] = arena_copy(arena, step->instruction->operands[i], sizeof(HloInstruction));
    if (type_is(operand.type, KIND_ARRAY))
      cut.operands[i]->shape = shape_array(arena, operand.type, operand.dims);
  }
  HloInferOptions options = {.allow_mixed_precision = true, .strict = true};
  return hlo_infer_shape(arena, &cut, options).shape;
}

// `part` at the bounds of `shape`, or NULL if it does not fit.
static Object *padded(Step *step, const Object *part, const Shape *shape) {
  if (shape_is_tuple(shape)) {
    Object *tuple = object_new_tuple(step_heap(step), shape->element_count);
    for (size_t i = 0; i < shape->element_count; i++)
      if (!(tuple->elements[i] = padded(step, part->elements[i], shape->elements[i]))) return NULL;
    return tuple;
  }
  Ints sizes = part->array.dims;
  for (size_t axis = 0; axis < sizes.count; axis++)
    if (sizes.items[axis] > shape_dim(shape, axis)) return NULL;
  Object *whole = object_new(step_heap(step), shape);
  array_copy_corner(step_scratch(step), sizes, whole->array,
                    array_as(step_scratch(step), part->array, shape->type));
  object_set_sizes(step_heap(step), whole, sizes);
  return whole;
}

static bool refuse_sizes(Step *step) {
  return step_refuse(step, "the dynamic sizes of its operands do not fit it");
}

static bool give_padded(Step *step, Object *part) {
  step->result = padded(step, part, step->instruction->shape);
  object_release(step_heap(step), part);
  return step->result || refuse_sizes(step);
}

bool eval_dynamic(Step *step, const EvalHandler *handler) {
  SizeRule *find_sizes = size_handler(step->instruction->opcode);
  if (find_sizes) return run_whole(step, handler, find_sizes);
  if (step->instruction->opcode == HLO_BITCAST) return refuse_sizes(step);
  cut_operands(step);
  step->shape = cut_shape(step);
  if (!step->shape) return refuse_sizes(step);
  return eval_static(step, handler) && give_padded(step, step->result);
}

static int64_t named_axis(const Step *step) {
  return hlo_ints(step->instruction, ATTR_DIMENSIONS).items[0];
}

bool eval_get_dimension_size(Step *step) {
  step->result = object_new(step_heap(step), step->shape);
  element_store_int(step->shape->type, step->result->array.data,
                    operand_size(step, 0, named_axis(step)));
  return true;
}

// Reads the size that an operand gives to an axis of the result.
static bool read_size(Step *step, size_t operand, size_t axis, int64_t *sizes) {
  sizes[axis] = array_index_at(step_operand(step, operand), 0);
  return (sizes[axis] >= 0 && sizes[axis] <= shape_dim(step->shape, axis)) ||
         step_refuse(step, "a size is negative, or larger than its bound");
}

// The elements that go out of use are kept, and come back if the size grows again.
bool eval_set_dimension_size(Step *step) {
  Object *operand = step->operands[0];
  int64_t *sizes = copy_of(step, object_sizes(operand));
  if (!read_size(step, 1, (size_t)named_axis(step), sizes)) return false;
  step->result = object_reshaped(step_heap(step), operand, operand->array.dims);
  object_set_sizes(step_heap(step), step->result, (Ints){sizes, operand->array.dims.count});
  return true;
}

bool eval_dynamic_reshape(Step *step) {
  int64_t *sizes = copy_of(step, step->shape->dims);
  Ints dims = {sizes, shape_rank(step->shape)};
  for (size_t axis = 0; axis < dims.count; axis++)
    if (!read_size(step, axis + 1, axis, sizes)) return false;
  cut_operands(step);
  if (box_count(dims) > step_operand(step, 0).count) return refuse_sizes(step);
  Object *part = object_reshaped(step_heap(step), step->operands[0], dims);
  part->array.count = box_count(dims);
  return give_padded(step, part);
}
