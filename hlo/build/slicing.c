// The part of movement.h that picks elements by position: slices, padding, gather and scatter.
#include "hlo/build/constant.h"
#include "hlo/build/dims.h"
#include "hlo/build/elementwise.h"
#include "hlo/build/movement.h"
#include "hlo/build/scope.h"

enum { MOST_PARTS_SEARCHED = 32 };

// A list with an item for each axis of `x`; an empty one stands for all `fallback`.
static Ints for_each_axis(Value x, Ints list, int64_t fallback) {
  Builder *builder = builder_of(x);
  if (!list.count) return dims_filled(builder, rank_of(x), fallback);
  if (length_of(list) != rank_of(x))
    builder_fail(builder, "%s should have one item for each axis of %s", dims_text(builder, list),
                 shape_text(x));
  return list;
}

// If a range along the joined axis is exactly one part of a concatenation, that part. So an item
// of a packed vector is constant whenever it was before, whatever the other items are.
static Value whole_part(Value joined, Value sliced, const SliceDimension *ranges) {
  if (!is_plain(joined, HLO_CONCATENATE) || joined->instruction.operand_count > MOST_PARTS_SEARCHED)
    return NULL;
  int64_t axis = hlo_ints(&joined->instruction, ATTR_DIMENSIONS).items[0], start = 0;
  for (size_t i = 0; ranges[axis].stride == 1 && i < joined->instruction.operand_count; i++) {
    Value part = operand_of(joined, i);
    if (start == ranges[axis].start && ints_equal(dims_of(part), dims_of(sliced))) return part;
    start += dim(part, axis);
  }
  return NULL;
}

Value slice(Value x, Ints starts, Ints limits, Ints strides) {
  Builder *builder = builder_of(x);
  starts = for_each_axis(x, starts, 0);
  limits = for_each_axis(x, limits, -1);
  strides = for_each_axis(x, strides, 1);
  SliceDimension *ranges = NEW_ARRAY(builder->arena, SliceDimension, starts.count);
  for (size_t i = 0; i < starts.count; i++)
    ranges[i] = (SliceDimension){starts.items[i], limits.items[i], strides.items[i]};
  Value value = value_start(builder, HLO_SLICE, VALUES(x), NULL);
  hlo_set(&value->instruction, ATTR_SLICE, (HloValue){.slice = {ranges, starts.count}});
  value_finish(value);
  if (ints_equal(dims_of(value), dims_of(x))) return x;
  Value simpler = whole_part(x, value, ranges);
  if (!simpler) simpler = value_rebroadcast(x, dims_of(value));
  return simpler ? simpler : value;
}

Value slice_axis(Value x, int64_t axis, int64_t start, int64_t limit) {
  Builder *builder = builder_of(x);
  axis = axis_of(x, axis);
  Ints starts = dims_with(builder, dims_filled(builder, rank_of(x), 0), axis, start);
  return slice(x, starts, dims_with(builder, dims_of(x), axis, limit), NO_INTS);
}

// The arrays, then the starts, which HLO wants all of one type.
static Value start_dynamic(HloOpcode opcode, Values arrays, Values starts) {
  Builder *builder = builder_of(arrays.items[0]);
  ElementType type = TYPE_S32;
  for (size_t i = 0; i < starts.count; i++)
    if (starts.items[i] && type_of(starts.items[i]) != TYPE_S32) type = TYPE_S64;
  ValueVec operands = {0};
  for (size_t i = 0; i < arrays.count; i++) vec_push(builder->arena, &operands, arrays.items[i]);
  for (size_t i = 0; i < starts.count; i++) {
    Value start = starts.items[i];
    vec_push(builder->arena, &operands, start ? convert(start, type) : scalar(builder, type, 0));
  }
  return value_start(builder, opcode, VALUES_OF(operands), NULL);
}

Value dynamic_slice(Value x, Values starts, Ints sizes) {
  if (ints_equal(dims_of(x), sizes)) return x;
  Value value = start_dynamic(HLO_DYNAMIC_SLICE, VALUES(x), starts);
  hlo_set_ints(&value->instruction, ATTR_DYNAMIC_SLICE_SIZES, sizes);
  return value_finish(value);
}

Value dynamic_update_slice(Value x, Value update, Values starts) {
  if (shape_equal(shape_of(x), shape_of(update))) return update;
  return value_finish(start_dynamic(HLO_DYNAMIC_UPDATE_SLICE, VALUES(x, update), starts));
}

static Values starts_on_axis(Value x, int64_t axis, Value start) {
  Value *starts = NEW_ARRAY(builder_of(x)->arena, Value, dims_of(x).count);
  starts[axis_of(x, axis)] = start;
  return (Values){starts, dims_of(x).count};
}

Value dynamic_slice_axis(Value x, int64_t axis, Value start, int64_t size) {
  Values starts = starts_on_axis(x, axis, start);
  return dynamic_slice(x, starts, dims_with(builder_of(x), dims_of(x), axis, size));
}

Value dynamic_update_axis(Value x, Value update, int64_t axis, Value start) {
  return dynamic_update_slice(x, update, starts_on_axis(x, axis, start));
}

Value pad(Value x, Value filler, Ints low, Ints high, Ints interior) {
  Builder *builder = builder_of(x);
  low = for_each_axis(x, low, 0);
  high = for_each_axis(x, high, 0);
  interior = for_each_axis(x, interior, 0);
  PaddingDimension *edges = NEW_ARRAY(builder->arena, PaddingDimension, low.count);
  bool pads = false;
  for (size_t i = 0; i < low.count; i++) {
    edges[i] = (PaddingDimension){low.items[i], high.items[i], interior.items[i]};
    pads |= edges[i].low || edges[i].high || edges[i].interior;
  }
  if (!pads) return x;
  Value value = value_start(builder, HLO_PAD, VALUES(x, filler), NULL);
  hlo_set(&value->instruction, ATTR_PADDING, (HloValue){.padding = {edges, low.count}});
  return value_finish(value);
}

Value pad_axis(Value x, Value filler, int64_t axis, int64_t low, int64_t high) {
  Builder *builder = builder_of(x);
  Ints zeros = dims_filled(builder, rank_of(x), 0);
  axis = axis_of(x, axis);
  return pad(x, filler, dims_with(builder, zeros, axis, low), dims_with(builder, zeros, axis, high),
             NO_INTS);
}

Value with_length(Value x, int64_t axis, int64_t length) {
  if (length <= dim(x, axis)) return slice_axis(x, axis, 0, length);
  return pad_axis(x, scalar_like(x, 0), axis, 0, length - dim(x, axis));
}

Value gather(Value x, Value indices, const GatherDims *dims) {
  Value value = value_start(builder_of(x), HLO_GATHER, VALUES(x, indices), NULL);
  HloInstruction *made = &value->instruction;
  hlo_set_ints(made, ATTR_OFFSET_DIMS, dims->offset_dims);
  hlo_set_ints(made, ATTR_COLLAPSED_SLICE_DIMS, dims->collapsed_slice_dims);
  hlo_set_ints(made, ATTR_START_INDEX_MAP, dims->start_index_map);
  hlo_set_ints(made, ATTR_OPERAND_BATCHING_DIMS, dims->operand_batching_dims);
  hlo_set_ints(made, ATTR_START_INDICES_BATCHING_DIMS, dims->start_indices_batching_dims);
  hlo_set_int(made, ATTR_GATHER_INDEX_VECTOR_DIM, dims->index_vector_dim);
  hlo_set_ints(made, ATTR_SLICE_SIZES, dims->slice_sizes);
  return value_finish(value);
}

Value scatter(Value x, Value indices, Value updates, Scope *combiner, const ScatterDims *dims) {
  Value value = value_start(builder_of(x), HLO_SCATTER, VALUES(x, indices, updates), NULL);
  HloInstruction *made = &value->instruction;
  hlo_set_ints(made, ATTR_UPDATE_WINDOW_DIMS, dims->update_window_dims);
  hlo_set_ints(made, ATTR_INSERTED_WINDOW_DIMS, dims->inserted_window_dims);
  hlo_set_ints(made, ATTR_SCATTER_DIMS_TO_OPERAND_DIMS, dims->scatter_dims_to_operand_dims);
  hlo_set_ints(made, ATTR_INPUT_BATCHING_DIMS, dims->input_batching_dims);
  hlo_set_ints(made, ATTR_SCATTER_INDICES_BATCHING_DIMS, dims->scatter_indices_batching_dims);
  hlo_set_int(made, ATTR_SCATTER_INDEX_VECTOR_DIM, dims->index_vector_dim);
  value_set_callees(value, &combiner, 1);
  return value_finish(value);
}
