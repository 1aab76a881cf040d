// Most opcodes run on the padded arrays as they are, once the padding that they would read has been
// filled with something harmless, and only their sizes need computing.
#include "hlo/passes/static_shapes/masking.h"

#include "hlo/build/constant.h"
#include "hlo/build/dims.h"
#include "hlo/build/elementwise.h"
#include "hlo/build/movement.h"
#include "hlo/build/reduction.h"

typedef struct {
  Rewriter *rewriter;
  Builder *builder;
  const HloInstruction *old;
  Bounded *operands;
  size_t count;
  Ints dims;    // Of the result, or of each array in it.
  Value *sizes; // Likewise; a handler sets those that vary.
} Masking;

const Shape *static_shape(Builder *builder, const Shape *shape) {
  if (shape_is_unbounded(shape)) builder_fail(builder, "its shape has a dimension with no bound");
  if (!shape_is_dynamic(shape)) return shape;
  if (!shape_is_tuple(shape)) return array_shape(builder, shape->type, shape->dims);
  const Shape **elements = NEW_ARRAY(builder->arena, const Shape *, shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++)
    elements[i] = static_shape(builder, shape->elements[i]);
  return shape_tuple(builder->arena, elements, shape->element_count);
}

Value static_copy(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  Value copy = copy_start(rewriter->builder, old, operands);
  HloInstruction *made = instruction_of(copy);
  made->shape = static_shape(rewriter->builder, old->shape);
  hlo_unset(made, ATTR_CONTROL_PREDECESSORS);
  for (size_t i = 0; i < old->callee_count; i++)
    made->callees[i] = rewrite_callee(rewriter, old->callees[i]);
  return copy_finish(copy, old, false);
}

static Values operand_data(const Masking *m) {
  Value *data = NEW_ARRAY(m->builder->arena, Value, m->count);
  for (size_t i = 0; i < m->count; i++) data[i] = m->operands[i].data;
  return (Values){data, m->count};
}

static Value run_padded(const Masking *m) {
  return static_copy(m->rewriter, m->old, operand_data(m));
}
static Value number(const Masking *m, int64_t value) {
  return scalar_int(m->builder, TYPE_S32, value);
}
static Ints ints(const Masking *m, HloAttribute name) { return hlo_ints(m->old, name); }
static Value own_size(Bounded x, int64_t axis) { return x.sizes ? x.sizes[axis] : NULL; }
static Value least_size(Value a, Value b) { return a && b ? index_min(a, b) : a ? a : b; }

static void require_static(const Masking *m, size_t operand, int64_t axis) {
  if (is_bounded_on(m->operands[operand], axis))
    builder_fail(m->builder, "dimension %lld of its operand %s cannot be dynamic", (long long)axis,
                 bounded_text(m->operands[operand]));
}

static void fill_with_zeros(Bounded *x, Ints axes) {
  x->data = bounded_fill(*x, axes, scalar_like(x->data, 0));
}

// Where two dimensions must match, only the part that both have is used.
static void match_axes(Bounded *a, int64_t a_axis, Bounded *b, int64_t b_axis) {
  Value size = least_size(own_size(*a, a_axis), own_size(*b, b_axis));
  *a = bounded_with(*a, a_axis, (Extent){dim(a->data, a_axis), size});
  *b = bounded_with(*b, b_axis, (Extent){dim(b->data, b_axis), size});
}

static void match_first(Masking *m, size_t count) {
  for (int round = 0; round < 2; round++)
    for (size_t i = 1; i < count; i++)
      for (int64_t axis = 0; axis < rank_of(m->operands[0].data); axis++)
        match_axes(&m->operands[0], axis, &m->operands[i], axis);
}

// An operand's size carries over to an axis of the result that has the same bound.
static void carry_over(Masking *m, size_t operand, int64_t from, int64_t to) {
  if (dim(m->operands[operand].data, from) == m->dims.items[to])
    m->sizes[to] = own_size(m->operands[operand], from);
}

static void carry_all(Masking *m, size_t operand) {
  for (int64_t axis = 0; axis < rank_of(m->operands[operand].data) && axis < length_of(m->dims);
       axis++)
    carry_over(m, operand, axis, axis);
}

// For an opcode that the toolkit does whole.
static Value take_bounded(Masking *m, Bounded result) {
  Extents extents = extents_of(result);
  for (size_t axis = 0; axis < extents.count; axis++) {
    Extent *each = &extents.items[axis];
    if (each->size || each->bound != m->dims.items[axis])
      m->sizes[axis] = size_of(result, (int64_t)axis);
    each->bound = m->dims.items[axis];
  }
  return bounded(result.data, extents).data;
}

static bool varies_on(const Masking *m, size_t operand, int64_t axis) {
  return axis < rank_of(m->operands[operand].data) && is_bounded_on(m->operands[operand], axis);
}

// A dynamic size of one is broadcast against the least that is larger; then the least counts.
static Value common_size(Masking *m, int64_t axis) {
  Value first = NULL, larger = NULL, size = NULL, one = number(m, 1), none = number(m, INT32_MAX);
  bool are_equal = true;
  for (size_t i = 0; i < m->count; i++) {
    if (!varies_on(m, i, axis)) continue;
    Value own = m->operands[i].sizes[axis];
    if (!first) first = own;
    are_equal &= extents_equal((Extent){0, first}, (Extent){0, own});
    larger = least_size(larger, choose(greater(own, one), own, none));
  }
  if (are_equal) return first;
  larger = choose(equal(larger, none), one, larger);
  for (size_t i = 0; i < m->count; i++) {
    if (!varies_on(m, i, axis)) continue;
    Value own = m->operands[i].sizes[axis];
    size = least_size(size, choose(equal(own, one), larger, own));
    m->operands[i] = bounded_stretch(m->operands[i], axis, (Extent){m->dims.items[axis], larger});
  }
  return size;
}

static Value mask_elementwise(Masking *m) {
  for (int64_t axis = 0; axis < length_of(m->dims); axis++) m->sizes[axis] = common_size(m, axis);
  return run_padded(m);
}

static Value mask_broadcast(Masking *m) {
  Ints axes = ints(m, ATTR_DIMENSIONS);
  for (size_t i = 0; i < axes.count; i++) carry_over(m, 0, (int64_t)i, axes.items[i]);
  return run_padded(m);
}

static Value mask_slice(Masking *m) {
  Slice ranges = hlo_get(m->old, ATTR_SLICE).slice;
  for (int64_t axis = 0; axis < (int64_t)ranges.count; axis++) {
    if (!varies_on(m, 0, axis)) continue;
    carry_over(m, 0, axis, axis);
    if (!shape_dim_is_dynamic(m->old->shape, (size_t)axis)) continue;
    Value left = index_subtract(size_of(m->operands[0], axis), number(m, ranges.items[axis].start));
    m->sizes[axis] =
        index_min(index_divide_up(index_max(left, number(m, 0)), ranges.items[axis].stride),
                  number(m, m->dims.items[axis]));
  }
  return run_padded(m);
}

static Value mask_dynamic_slice(Masking *m) {
  carry_all(m, 0);
  return run_padded(m);
}

// The start of an update on an axis, which has an operand of its own or is an item of one vector.
static Value update_start(const Masking *m, int64_t axis) {
  Value first = m->operands[2].data;
  Value start = rank_of(first) ? reshape(slice_axis(first, 0, axis, axis + 1), NO_INTS)
                               : m->operands[2 + axis].data;
  if (type_of(start) == TYPE_U64) start = minimum(start, int_like(start, INT64_MAX));
  return convert(start, TYPE_S64);
}

// Only the part in use is written, and a start is clamped so that that part fits. So the array is
// made longer for a while, to take the update's padding too.
static Value mask_update(Masking *m) {
  carry_all(m, 0);
  Bounded update = m->operands[1];
  if (!update.sizes) return run_padded(m);
  Value wide = m->operands[0].data, *starts = NEW_ARRAY(m->builder->arena, Value, m->dims.count);
  for (int64_t axis = 0; axis < length_of(m->dims); axis++) {
    Value last = convert(subtract(number(m, m->dims.items[axis]), size_of(update, axis)), TYPE_S64);
    starts[axis] = clamp(int_like(last, 0), update_start(m, axis), last);
    if (is_bounded_on(update, axis))
      wide = with_length(wide, axis, m->dims.items[axis] + dim(update.data, axis));
  }
  Values at = {starts, m->dims.count};
  Value written = bounded_fill(update, axes_range(m->builder, 0, length_of(m->dims)),
                               dynamic_slice(wide, at, dims_of(update.data)));
  return slice(dynamic_update_slice(wide, written, at), NO_INTS, m->dims, NO_INTS);
}

static Value mask_gather(Masking *m) {
  Ints kept = axes_except(m->builder, rank_of(m->operands[0].data),
                          dims_concat(m->builder, ints(m, ATTR_COLLAPSED_SLICE_DIMS),
                                      ints(m, ATTR_OPERAND_BATCHING_DIMS)));
  Ints batch = ints_except(m->builder->arena, dims_of(m->operands[1].data).count,
                           INTS(hlo_int(m->old, ATTR_GATHER_INDEX_VECTOR_DIM)));
  for (int64_t axis = 0, in_window = 0; axis < length_of(m->dims); axis++) {
    if (ints_contain(ints(m, ATTR_OFFSET_DIMS), axis))
      carry_over(m, 0, kept.items[in_window++], axis);
    else carry_over(m, 1, batch.items[axis - in_window], axis);
  }
  return run_padded(m);
}

// An update that is out of use gets an index that is out of range. A window may be dynamic only
// where it spans a dynamic axis of the array, so that its padding lands in the array's.
static Value mask_scatter(Masking *m) {
  size_t arrays = m->count / 2;
  Bounded *indices = &m->operands[arrays];
  int64_t vector_axis = hlo_int(m->old, ATTR_SCATTER_INDEX_VECTOR_DIM);
  Ints windows = ints(m, ATTR_UPDATE_WINDOW_DIMS);
  Ints spanned = axes_except(m->builder, length_of(m->dims),
                             dims_concat(m->builder, ints(m, ATTR_INSERTED_WINDOW_DIMS),
                                         ints(m, ATTR_INPUT_BATCHING_DIMS)));
  for (size_t i = arrays + 1; i < m->count; i++) {
    Ints places = axes_except(m->builder, rank_of(m->operands[i].data), windows);
    for (int64_t k = 0; k < length_of(places); k++)
      match_axes(indices, k + (k >= vector_axis), &m->operands[i], places.items[k]);
    for (size_t k = 0; k < windows.count; k++)
      if (!varies_on(m, 0, spanned.items[k]) ||
          dim(m->operands[i].data, windows.items[k]) != m->dims.items[spanned.items[k]])
        require_static(m, i, windows.items[k]);
  }
  if (vector_axis < rank_of(indices->data)) require_static(m, arrays, vector_axis);
  if (indices->sizes && !ints(m, ATTR_SCATTER_DIMS_TO_OPERAND_DIMS).count)
    builder_fail(m->builder, "its indices are dynamic, and index no dimension");
  indices->data = convert(indices->data, TYPE_S64);
  indices->data = bounded_fill_all(*indices, int_like(indices->data, -1));
  carry_all(m, 0);
  Value result = run_padded(m);
  hlo_unset(instruction_of(result), ATTR_UNIQUE_INDICES);
  hlo_unset(instruction_of(result), ATTR_INDICES_ARE_SORTED);
  return result;
}

static void fill_with_initial_values(Masking *m, Ints axes) {
  size_t arrays = m->count / 2;
  match_first(m, arrays);
  for (size_t i = 0; i < arrays; i++) {
    Bounded *x = &m->operands[i];
    x->data = bounded_fill(*x, axes, convert(m->operands[arrays + i].data, type_of(x->data)));
  }
}

static Value mask_reduce(Masking *m) {
  fill_with_initial_values(m, ints(m, ATTR_DIMENSIONS));
  Ints kept = axes_except(m->builder, rank_of(m->operands[0].data), ints(m, ATTR_DIMENSIONS));
  for (size_t i = 0; i < kept.count; i++) carry_over(m, 0, kept.items[i], (int64_t)i);
  return run_padded(m);
}

// How many places a window has on an axis of this size.
static Value window_count(const Masking *m, Value size, WindowDimension window) {
  if (!size) return NULL;
  if (window.base_dilation != 1)
    size = index_max(index_add(index_multiply(index_subtract(size, number(m, 1)),
                                              number(m, window.base_dilation)),
                               number(m, 1)),
                     number(m, 0));
  int64_t lost =
      (window.size - 1) * window.window_dilation - window.padding_low - window.padding_high;
  return index_divide_up(index_max(index_subtract(size, number(m, lost)), number(m, 0)),
                         window.stride);
}

static Value mask_reduce_window(Masking *m) {
  fill_with_initial_values(m, axes_range(m->builder, 0, length_of(m->dims)));
  Window window = hlo_get(m->old, ATTR_WINDOW).window;
  for (size_t axis = 0; axis < window.count; axis++)
    m->sizes[axis] = window_count(m, own_size(m->operands[0], (int64_t)axis), window.items[axis]);
  return run_padded(m);
}

// Along a window, the padding must lose every comparison.
static Value mask_select_and_scatter(Masking *m) {
  Window window = hlo_get(m->old, ATTR_WINDOW).window;
  const HloInstruction *test = m->old->callees[SELECT_CALLEE]->root;
  bool keeps_greatest = test->opcode == HLO_COMPARE &&
                        hlo_int(test, ATTR_DIRECTION) == COMPARE_GE &&
                        test->operands[0] == test->parent->parameters[0] &&
                        test->operands[1] == test->parent->parameters[1];
  for (size_t axis = 0; axis < window.count && !keeps_greatest; axis++)
    if (window.items[axis].size > 1) require_static(m, 0, (int64_t)axis);
  Bounded *x = &m->operands[0], *source = &m->operands[1];
  for (int64_t axis = 0; axis < length_of(m->dims); axis++) {
    Value size = least_size(own_size(*source, axis),
                            window_count(m, own_size(*x, axis), window.items[axis]));
    *source = bounded_with(*source, axis, (Extent){dim(source->data, axis), size});
  }
  x->data = bounded_fill_all(*x, lowest_value(m->builder, type_of(x->data)));
  HloOpcode combiner = m->old->callees[SCATTER_CALLEE]->root->opcode;
  if (source->sizes && combiner != HLO_ADD && combiner != HLO_MAXIMUM && combiner != HLO_MINIMUM)
    builder_fail(m->builder, "its source is dynamic, and is not scattered by a sum or an extreme");
  source->data =
      bounded_fill_all(*source, identity_value(m->builder, combiner, type_of(source->data)));
  carry_all(m, 0);
  return run_padded(m);
}

static Value mask_dot(Masking *m) {
  Ints summed[] = {ints(m, ATTR_LHS_CONTRACTING_DIMS), ints(m, ATTR_RHS_CONTRACTING_DIMS)};
  Ints batch[] = {ints(m, ATTR_LHS_BATCH_DIMS), ints(m, ATTR_RHS_BATCH_DIMS)};
  Ints paired[] = {dims_concat(m->builder, batch[0], summed[0]),
                   dims_concat(m->builder, batch[1], summed[1])};
  for (size_t i = 0; i < paired[0].count; i++)
    match_axes(&m->operands[0], paired[0].items[i], &m->operands[1], paired[1].items[i]);
  int64_t next = 0;
  for (size_t side = 0; side < 2; side++) {
    fill_with_zeros(&m->operands[side], summed[side]);
    Ints kept = axes_except(m->builder, rank_of(m->operands[side].data), paired[side]);
    if (side == 0) kept = dims_concat(m->builder, batch[0], kept);
    for (size_t i = 0; i < kept.count; i++) carry_over(m, side, kept.items[i], next++);
  }
  return run_padded(m);
}

static Value mask_convolution(Masking *m) {
  const ConvDims *dims = hlo_get(m->old, ATTR_DIM_LABELS).conv_dims;
  Window window = hlo_get(m->old, ATTR_WINDOW).window;
  Bounded *x = &m->operands[0], *kernel = &m->operands[1];
  if (dim(x->data, dims->input.feature) == dim(kernel->data, dims->kernel.feature)) {
    match_axes(x, dims->input.feature, kernel, dims->kernel.feature);
  } else {
    require_static(m, 0, dims->input.feature);
    require_static(m, 1, dims->kernel.feature);
  }
  if (dim(x->data, dims->input.batch) != m->dims.items[dims->output.batch])
    require_static(m, 0, dims->input.batch);
  require_static(m, 1, dims->kernel.batch);
  carry_over(m, 0, dims->input.batch, dims->output.batch);
  for (size_t i = 0; i < window.count; i++) {
    require_static(m, 1, dims->kernel.spatial.items[i]);
    m->sizes[dims->output.spatial.items[i]] =
        window_count(m, own_size(*x, dims->input.spatial.items[i]), window.items[i]);
  }
  fill_with_zeros(x, dims_insert(m->builder, dims->input.spatial, 0, dims->input.feature));
  fill_with_zeros(kernel, INTS(dims->kernel.feature));
  return run_padded(m);
}

// The mask is one more operand, by which the padding goes last.
static Value mask_sort(Masking *m) {
  match_first(m, m->count);
  carry_all(m, 0);
  Value mask = bounded_mask(m->operands[0], ints(m, ATTR_DIMENSIONS));
  if (!mask) return run_padded(m);
  ValueVec operands = {0}, elements = {0};
  computation_open(m->builder, "in_use_first");
  for (size_t i = 0; i < 2 * m->count; i++)
    vec_push(m->builder->arena, &elements,
             scalar_parameter(m->builder, type_of(m->operands[i / 2].data)));
  Value first = scalar_parameter(m->builder, TYPE_PRED),
        second = scalar_parameter(m->builder, TYPE_PRED);
  Value precedes = inline_computation(m->builder, rewrite_callee(m->rewriter, m->old->callees[0]),
                                      VALUES_OF(elements));
  Scope *order = computation_close(bit_and(first, bit_or(precedes, bit_not(second))));
  for (size_t i = 0; i < m->count; i++) vec_push(m->builder->arena, &operands, m->operands[i].data);
  vec_push(m->builder->arena, &operands, mask);
  Values sorted = sort(VALUES_OF(operands), order, ints(m, ATTR_DIMENSIONS).items[0]);
  return m->count == 1 ? sorted.items[0] : tuple(m->builder, (Values){sorted.items, m->count});
}

// The first or the last value in the total order, which for most floating-point types is a NaN.
static Value end_of_total_order(Builder *builder, ElementType type, bool is_first) {
  if (!type_is(type, KIND_FLOAT)) return (is_first ? lowest_value : highest_value)(builder, type);
  uint64_t sign = (uint64_t)1 << (type_bits(type) - 1), all_ones = sign | (sign - 1);
  uint64_t bits = is_first ? all_ones : sign - 1;
  if (element_types[type].specials == SPECIALS_SCALE) bits = is_first ? 0 : all_ones;
  if (element_types[type].specials == SPECIALS_NAN_AT_ZERO && is_first) bits = sign;
  void *element;
  const Literal *literal = literal_new(builder->arena, shape_scalar(type), &element);
  element_store_bits(type, element, bits);
  return constant(builder, literal);
}

static Value mask_top_k(Masking *m) {
  Bounded *x = &m->operands[0];
  Value worst = end_of_total_order(m->builder, type_of(x->data), hlo_bool(m->old, ATTR_LARGEST));
  x->data = bounded_fill(*x, INTS(rank_of(x->data) - 1), worst);
  for (int64_t axis = 0; axis + 1 < length_of(m->dims); axis++) carry_over(m, 0, axis, axis);
  return run_padded(m);
}

// The leading axes are a batch, and the others must be static.
static Value mask_batch(Masking *m) {
  int64_t fixed = m->old->opcode == HLO_FFT ? length_of(ints(m, ATTR_FFT_LENGTH)) : 2;
  for (size_t i = 0; i < m->count; i++)
    for (int64_t axis = 0; axis < length_of(m->dims); axis++)
      if (axis + fixed >= length_of(m->dims)) require_static(m, i, axis);
      else m->sizes[axis] = least_size(m->sizes[axis], own_size(m->operands[i], axis));
  return run_padded(m);
}

static Value mask_first_operand(Masking *m) {
  if (m->old->opcode == HLO_BITCAST_CONVERT && rank_of(m->operands[0].data) > length_of(m->dims))
    require_static(m, 0, length_of(m->dims));
  carry_all(m, 0);
  return run_padded(m);
}

static Value mask_transpose(Masking *m) {
  return take_bounded(m, bounded_transpose(m->operands[0], ints(m, ATTR_DIMENSIONS)));
}

static Value mask_reverse(Masking *m) {
  return take_bounded(m, bounded_reverse(m->operands[0], ints(m, ATTR_DIMENSIONS)));
}

static Value mask_concatenate(Masking *m) {
  return take_bounded(
      m, bounded_concatenate(m->operands, m->count, ints(m, ATTR_DIMENSIONS).items[0]));
}

static Value mask_pad(Masking *m) {
  Padding edges = hlo_get(m->old, ATTR_PADDING).padding;
  Bounded *x = &m->operands[0];
  x->data = bounded_fill_all(*x, m->operands[1].data);
  for (size_t axis = 0; axis < edges.count; axis++) {
    PaddingDimension edge = edges.items[axis];
    m->sizes[axis] =
        window_count(m, own_size(*x, (int64_t)axis),
                     (WindowDimension){1, 1, edge.low, edge.high, 1, edge.interior + 1});
  }
  return run_padded(m);
}

static Value reshaped(Masking *m) {
  Extents extents = {0};
  for (size_t axis = 0; axis < m->dims.count; axis++)
    vec_push(m->builder->arena, &extents, (Extent){m->dims.items[axis], m->sizes[axis]});
  return bounded_reshape(m->operands[0], extents).data;
}

// The dynamic axes of the result take those of the operand in order, and the last takes the rest.
static Value mask_reshape(Masking *m) {
  const Shape *from = hlo_operand_shape(m->old, 0), *to = m->old->shape;
  int64_t last = -1;
  for (size_t axis = 0, source = 0; axis < m->dims.count; axis++) {
    if (!shape_dim_is_dynamic(to, axis)) continue;
    while (source < shape_rank(from) && !shape_dim_is_dynamic(from, source)) source++;
    if (last >= 0 && (source == shape_rank(from) || m->dims.items[last] != shape_dim(from, source)))
      builder_fail(m->builder, "it splits or merges several dynamic dimensions");
    if (last >= 0) m->sizes[last] = size_of(m->operands[0], (int64_t)source++);
    last = (int64_t)axis;
  }
  if (last < 0) return run_padded(m); // Only the whole operand fits.
  Value count = number(m, 1), others = count;
  for (int64_t axis = 0; axis < rank_of(m->operands[0].data); axis++)
    count = index_multiply(count, size_of(m->operands[0], axis));
  for (int64_t axis = 0; axis < length_of(m->dims); axis++)
    if (axis != last)
      others =
          index_multiply(others, m->sizes[axis] ? m->sizes[axis] : number(m, m->dims.items[axis]));
  m->sizes[last] = divide(count, index_max(others, number(m, 1)));
  return reshaped(m);
}

static Value given_size(const Masking *m, size_t operand, size_t axis) {
  Value size = m->operands[operand].data;
  Interval known = interval_of(size);
  return known.least == (double)m->dims.items[axis] && interval_is_point(known) ? NULL : size;
}

static Value mask_dynamic_reshape(Masking *m) {
  for (size_t axis = 0; axis < m->dims.count; axis++)
    m->sizes[axis] = given_size(m, axis + 1, axis);
  return reshaped(m);
}

static Value mask_set_size(Masking *m) {
  size_t axis = (size_t)ints(m, ATTR_DIMENSIONS).items[0];
  carry_all(m, 0);
  m->sizes[axis] = given_size(m, 1, axis);
  return m->operands[0].data;
}

static Value mask_get_size(Masking *m) {
  return size_of(m->operands[0], ints(m, ATTR_DIMENSIONS).items[0]);
}

static Value (*const handlers[HLO_OPCODE_COUNT])(Masking *) = {
    [HLO_BATCH_NORM_INFERENCE] = mask_first_operand,
    [HLO_BITCAST_CONVERT] = mask_first_operand,
    [HLO_BROADCAST] = mask_broadcast,
    [HLO_CHOLESKY] = mask_batch,
    [HLO_CONCATENATE] = mask_concatenate,
    [HLO_CONVOLUTION] = mask_convolution,
    [HLO_DOT] = mask_dot,
    [HLO_DYNAMIC_RESHAPE] = mask_dynamic_reshape,
    [HLO_DYNAMIC_SLICE] = mask_dynamic_slice,
    [HLO_DYNAMIC_UPDATE_SLICE] = mask_update,
    [HLO_FFT] = mask_batch,
    [HLO_GATHER] = mask_gather,
    [HLO_GET_DIMENSION_SIZE] = mask_get_size,
    [HLO_MAP] = mask_elementwise,
    [HLO_PAD] = mask_pad,
    [HLO_REDUCE] = mask_reduce,
    [HLO_REDUCE_WINDOW] = mask_reduce_window,
    [HLO_RESHAPE] = mask_reshape,
    [HLO_REVERSE] = mask_reverse,
    [HLO_SCATTER] = mask_scatter,
    [HLO_SELECT_AND_SCATTER] = mask_select_and_scatter,
    [HLO_SET_DIMENSION_SIZE] = mask_set_size,
    [HLO_SLICE] = mask_slice,
    [HLO_SORT] = mask_sort,
    [HLO_TOPK] = mask_top_k,
    [HLO_TRANSPOSE] = mask_transpose,
    [HLO_TRIANGULAR_SOLVE] = mask_batch,
};

const Bounded *mask_instruction(Rewriter *rewriter, const HloInstruction *old, Bounded *operands) {
  Builder *builder = rewriter->builder;
  Value (*handler)(Masking *) = handlers[old->opcode];
  if (!handler && hlo_opcode_is(old->opcode, OPCODE_ELEMENTWISE)) handler = mask_elementwise;
  if (!handler) builder_fail(builder, "this opcode cannot take an operand with a dynamic size");
  const Shape *shape = static_shape(builder, old->shape);
  Ints dims = shape_is_tuple(shape) ? shape->elements[0]->dims : shape->dims;
  Masking masking = {rewriter,
                     builder,
                     old,
                     operands,
                     old->operand_count,
                     dims,
                     NEW_ARRAY(builder->arena, Value, dims.count)};
  Values arrays = untuple(handler(&masking));
  bool varies = false;
  for (size_t axis = 0; axis < dims.count; axis++) varies |= masking.sizes[axis] != NULL;
  Bounded *results = NEW_ARRAY(builder->arena, Bounded, arrays.count);
  for (size_t i = 0; i < arrays.count; i++)
    results[i] = (Bounded){arrays.items[i], varies ? masking.sizes : NULL};
  return results;
}
