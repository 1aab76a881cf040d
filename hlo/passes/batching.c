// A rule for each opcode that moves the axes it names up by one.
#include "hlo/passes/batching.h"

#include "base/limits.h"

bool can_batch(Value model, const bool *is_batched) {
  const HloInstruction *made = instruction_of(model);
  if (!is_regular(model) || !shape_is_array(made->shape) || element_count(model) == 0 ||
      hlo_has_effect(made))
    return false;
  for (size_t i = 0; i <= made->operand_count; i++) {
    Value value = i < made->operand_count ? operand_of(model, i) : model;
    if (rank_of(value) + 2 > LIMIT_RANK || byte_size(value) > INT32_MAX) return false;
  }
  switch (made->opcode) {
  case HLO_RESHAPE:
  case HLO_TRANSPOSE:
  case HLO_SLICE:
  case HLO_CONCATENATE: return true;
  case HLO_BROADCAST: return ints_ascend(axes_of(model));
  case HLO_DOT: return is_product(model) && !(is_batched[0] && is_batched[1]);
  case HLO_REDUCE: return made->operand_count == 2 && !is_batched[1];
  case HLO_GATHER: return !is_batched[0] && !hlo_ints(made, ATTR_OPERAND_BATCHING_DIMS).count;
  default: return is_elementwise(model);
  }
}

static Ints moved_up(Builder *builder, Ints axes) {
  int64_t *moved = NEW_ARRAY(builder->arena, int64_t, axes.count);
  for (size_t i = 0; i < axes.count; i++) moved[i] = axes.items[i] + 1;
  return (Ints){moved, axes.count};
}

static Value batch_dot(Value model, Values operands, size_t side) {
  Builder *builder = builder_of(operands.items[0]);
  DotDims dims = dot_dims_of(model);
  Ints *summed = side ? &dims.rhs_contracting : &dims.lhs_contracting;
  Ints *batch = side ? &dims.rhs_batch : &dims.lhs_batch;
  *summed = moved_up(builder, *summed);
  *batch = moved_up(builder, *batch);
  int64_t axis = length_of(*batch) + (side ? length_of(dot_free_axes(model, 0)) : 0);
  return move_axis(dot_like(model, operands.items[0], operands.items[1], &dims), axis, 0);
}

static Value batch_slice(Value model, Value x) {
  Slice old = hlo_get(instruction_of(model), ATTR_SLICE).slice;
  SliceDimension *ranges = NEW_ARRAY(arena_of(x), SliceDimension, old.count + 1);
  ranges[0] = (SliceDimension){0, dim(x, 0), 1};
  for (size_t i = 0; i < old.count; i++) ranges[i + 1] = old.items[i];
  return slice_by(x, ranges);
}

// A reduction, or a gather.
static Value batch_by_axes(Value model, Values operands, HloAttribute axes) {
  Value value = value_start_like(model, operands, NULL);
  HloInstruction *made = instruction_of(value);
  hlo_set_ints(made, axes, moved_up(builder_of(value), hlo_ints(made, axes)));
  if (made->opcode == HLO_GATHER) {
    hlo_set_int(made, ATTR_GATHER_INDEX_VECTOR_DIM,
                hlo_int(made, ATTR_GATHER_INDEX_VECTOR_DIM) + 1);
    hlo_unset(made, ATTR_INDICES_ARE_SORTED);
  }
  return value_finish(value);
}

Value batch_like(Value model, Values operands, const bool *is_batched, int64_t count) {
  Value x = operands.items[0];
  Builder *builder = builder_of(x);
  Ints dims = dims_insert(builder, dims_of(model), 0, count);
  Ints axes = dims_insert(builder, moved_up(builder, axes_of(model)), 0, 0);
  switch (opcode_of(model)) {
  case HLO_RESHAPE: return reshape(x, dims);
  case HLO_TRANSPOSE: return transpose(x, axes);
  case HLO_BROADCAST: return broadcast_in_dim(x, dims, axes);
  case HLO_SLICE: return batch_slice(model, x);
  case HLO_DOT: return batch_dot(model, operands, is_batched[1]);
  case HLO_REDUCE: return batch_by_axes(model, operands, ATTR_DIMENSIONS);
  case HLO_GATHER: return batch_by_axes(model, operands, ATTR_OFFSET_DIMS);
  default: break;
  }
  Value *all = NEW_ARRAY(builder->arena, Value, operands.count);
  for (size_t i = 0; i < operands.count; i++) {
    all[i] = operands.items[i];
    if (!is_batched[i])
      all[i] = broadcast_to(all[i], dims_insert(builder, dims_of(all[i]), 0, count));
  }
  Values batched = {all, operands.count};
  return opcode_of(model) == HLO_CONCATENATE ? concatenate(batched, axes.items[1])
                                             : with_operands(model, batched);
}

Value batch_of_pieces(Value x, int64_t axis, int64_t count, Ints dims) {
  Builder *builder = builder_of(x);
  Ints piece = dims_with(builder, dims_of(x), axis, dim(x, axis) / count);
  if (dim(x, axis) != count) x = reshape(x, dims_insert(builder, piece, axis, count));
  return reshape(move_axis(x, axis, 0), dims_insert(builder, dims, 0, count));
}

Value summed_concatenation(Value dot) {
  if (!is_plain(dot, HLO_DOT) || !is_product(dot)) return NULL;
  Value joined = operand_of(dot, 0);
  // In a narrower type, the two sums would each be rounded.
  bool can_split = type_of(dot) == TYPE_F32 || type_of(dot) == TYPE_F64;
  return can_split && is_plain(joined, HLO_CONCATENATE) &&
                 ints_equal(dot_dims_of(dot).lhs_contracting, axes_of(joined))
             ? joined
             : NULL;
}

Value chosen_parts(Value joined, Values parts, const bool *is_chosen, bool wanted) {
  ValueVec chosen = {0};
  for (size_t i = 0; i < parts.count; i++)
    if (is_chosen[i] == wanted) vec_push(arena_of(joined), &chosen, parts.items[i]);
  return concatenate(VALUES_OF(chosen), axes_of(joined).items[0]);
}

Value weights_of_parts(Value dot, Value weights, const bool *is_chosen, bool wanted) {
  Value joined = operand_of(dot, 0);
  int64_t axis = dot_dims_of(dot).rhs_contracting.items[0], start = 0;
  ValueVec chosen = {0};
  for (size_t i = 0; i < operands_of(joined).count; i++) {
    int64_t limit = start + dim(operand_of(joined, i), axes_of(joined).items[0]);
    if (is_chosen[i] == wanted)
      vec_push(arena_of(dot), &chosen, slice_axis(weights, axis, start, limit));
    start = limit;
  }
  Value part = concatenate(VALUES_OF(chosen), axis);
  Value folded = constant_literal(weights) ? evaluate(part) : NULL;
  return folded ? folded : part;
}
