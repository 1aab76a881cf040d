// Reshaping, broadcasting and reordering. A repeated scalar stays a broadcast through all of them.
#include "hlo/build/movement.h"

#include "hlo/build/constant.h"
#include "hlo/build/dims.h"
#include "hlo/build/scope.h"

static Value finish_with_axes(Value value, Ints axes) {
  hlo_set_ints(&value->instruction, ATTR_DIMENSIONS, axes);
  return value_finish(value);
}

static Value emit_broadcast(Value x, Ints dims, Ints axes) {
  Builder *builder = builder_of(x);
  if (is_plain(x, HLO_BROADCAST) && ints_ascend(hlo_ints(&x->instruction, ATTR_DIMENSIONS))) {
    axes = dims_pick(builder, axes, hlo_ints(&x->instruction, ATTR_DIMENSIONS));
    x = operand_of(x, 0);
  }
  if (opcode_of(x) == HLO_CONSTANT && !x->is_irregular && !axes.count)
    return repeated_constant(builder, x->memo.literal, dims);
  if (ints_equal(dims_of(x), dims)) return x;
  const Shape *shape = array_shape(builder, type_of(x), dims);
  return finish_with_axes(value_start(builder, HLO_BROADCAST, VALUES(x), shape), axes);
}

Value value_rebroadcast(Value x, Ints dims) {
  if (!is_plain(x, HLO_BROADCAST) || rank_of(operand_of(x, 0))) return NULL;
  return emit_broadcast(operand_of(x, 0), dims, NO_INTS);
}

Value reshape(Value x, Ints dims) {
  if (ints_equal(dims_of(x), dims)) return x;
  Builder *builder = builder_of(x);
  const Shape *shape = array_shape(builder, type_of(x), dims);
  if (shape_element_count(shape) != element_count(x))
    builder_fail(builder, "cannot reshape %s, which has %lld elements, to %s", shape_text(x),
                 (long long)element_count(x), dims_text(builder, dims));
  if (is_plain(x, HLO_RESHAPE)) x = operand_of(x, 0);
  if (ints_equal(dims_of(x), dims)) return x;
  if (is_plain(x, HLO_CONSTANT) && element_count(x) == 1)
    return constant(builder, literal_view(builder->arena, shape, x->memo.literal->data));
  Value repeated = value_rebroadcast(x, dims);
  return repeated ? repeated : value_finish(value_start(builder, HLO_RESHAPE, VALUES(x), shape));
}

Value flatten(Value x) { return reshape(x, INTS(element_count(x))); }

Value expand_dims(Value x, int64_t axis) {
  if (axis < -rank_of(x) - 1 || axis > rank_of(x))
    builder_fail(builder_of(x), "cannot add an axis %lld to %s", (long long)axis, shape_text(x));
  return reshape(x, dims_insert(builder_of(x), dims_of(x), axis, 1));
}

Value squeeze(Value x, int64_t axis) {
  if (dim(x, axis) != 1)
    builder_fail(builder_of(x), "axis %lld of %s does not have size 1", (long long)axis,
                 shape_text(x));
  return reshape(x, dims_remove(builder_of(x), dims_of(x), axis));
}

static bool can_broadcast(Ints from, Ints to, Ints axes) {
  if (axes.count != from.count) return false;
  for (size_t i = 0; i < axes.count; i++) {
    int64_t axis = axes.items[i];
    if (axis < (i ? axes.items[i - 1] + 1 : 0) || axis >= length_of(to)) return false;
    if (from.items[i] != 1 && from.items[i] != to.items[axis]) return false;
  }
  return true;
}

Value broadcast_in_dim(Value x, Ints dims, Ints axes) {
  Builder *builder = builder_of(x);
  if (!can_broadcast(dims_of(x), dims, axes))
    builder_fail(builder, "cannot broadcast %s to %s", shape_text(x), dims_text(builder, dims));
  if (ints_equal(dims_of(x), dims)) return x;
  // HLO's broadcast only adds axes, so those that grow are first taken away.
  IntVec kept = {0};
  for (size_t i = 0; i < axes.count; i++)
    if (dims_of(x).items[i] == dims.items[axes.items[i]])
      vec_push(builder->arena, &kept, axes.items[i]);
  return emit_broadcast(reshape(x, dims_pick(builder, dims, INTS_OF(kept))), dims, INTS_OF(kept));
}

Value broadcast_any_order(Value x, Ints dims, Ints axes) {
  Ints sorted = ints_sorted(builder_of(x)->arena, axes);
  return broadcast_in_dim(transpose_for_broadcast(x, axes), dims, sorted);
}

Value transpose_for_broadcast(Value x, Ints axes) {
  Arena *arena = builder_of(x)->arena;
  Ints sorted = ints_sorted(arena, axes);
  int64_t *order = NEW_ARRAY(arena, int64_t, axes.count);
  for (size_t i = 0; i < axes.count; i++) order[i] = ints_find(axes, sorted.items[i]);
  return transpose(x, (Ints){order, axes.count});
}

Value broadcast_to(Value x, Ints dims) {
  if (ints_equal(dims_of(x), dims)) return x;
  int64_t rank = length_of(dims);
  return broadcast_in_dim(x, dims, axes_range(builder_of(x), rank - rank_of(x), rank));
}

bool transpose_keeps_order(Ints dims, Ints permutation) {
  int64_t last = -1;
  for (size_t i = 0; i < permutation.count; i++) {
    int64_t axis = permutation.items[i];
    if (dims.items[axis] == 1) continue;
    if (axis < last) return false;
    last = axis;
  }
  return true;
}

Value transpose(Value x, Ints permutation) {
  Builder *builder = builder_of(x);
  if (length_of(permutation) != rank_of(x) || !ints_are_permutation(builder->arena, permutation))
    builder_fail(builder, "%s is not a permutation of the axes of %s",
                 dims_text(builder, permutation), shape_text(x));
  Ints dims = dims_pick(builder, dims_of(x), permutation);
  if (transpose_keeps_order(dims_of(x), permutation)) return reshape(x, dims);
  Value repeated = value_rebroadcast(x, dims);
  if (repeated) return repeated;
  return finish_with_axes(value_start(builder, HLO_TRANSPOSE, VALUES(x), NULL), permutation);
}

Value swap_axes(Value x, int64_t a, int64_t b) {
  Builder *builder = builder_of(x);
  Ints axes = dims_with(builder, axes_range(builder, 0, rank_of(x)), a, axis_of(x, b));
  return transpose(x, dims_with(builder, axes, b, axis_of(x, a)));
}

Value move_axis(Value x, int64_t from, int64_t to) {
  Builder *builder = builder_of(x);
  int64_t moved = axis_of(x, from);
  Ints others = axes_except(builder, rank_of(x), INTS(moved));
  return transpose(x, dims_insert(builder, others, axis_of(x, to), moved));
}

Value reverse(Value x, Ints axes) {
  bool moves = false;
  for (size_t i = 0; i < axes.count; i++) moves |= dim(x, axes.items[i]) > 1;
  if (!moves) return x;
  return finish_with_axes(value_start(builder_of(x), HLO_REVERSE, VALUES(x), NULL), axes);
}

static bool differs_off_axis(Value a, Value b, int64_t axis) {
  if (rank_of(a) != rank_of(b) || type_of(a) != type_of(b)) return true;
  for (int64_t i = 0; i < rank_of(a); i++)
    if (i != axis && dim(a, i) != dim(b, i)) return true;
  return false;
}

Value concatenate(Values parts, int64_t axis) {
  Value first = parts.items[0];
  Builder *builder = builder_of(first);
  axis = axis_of(first, axis);
  ValueVec filled = {0};
  for (size_t i = 0; i < parts.count; i++) {
    Value part = parts.items[i];
    if (differs_off_axis(first, part, axis))
      builder_fail(builder, "cannot join %s and %s along axis %lld", shape_text(first),
                   shape_text(part), (long long)axis);
    if (dim(part, axis)) vec_push(builder->arena, &filled, part);
  }
  if (filled.count < 2) return filled.count ? filled.items[0] : first;
  return finish_with_axes(value_start(builder, HLO_CONCATENATE, VALUES_OF(filled), NULL),
                          INTS(axis));
}

Value stack(Values parts, int64_t axis) {
  Value first = parts.items[0];
  Builder *builder = builder_of(first);
  Value *expanded = NEW_ARRAY(builder->arena, Value, parts.count);
  for (size_t i = 0; i < parts.count; i++) {
    if (!ints_equal(dims_of(first), dims_of(parts.items[i])))
      builder_fail(builder, "cannot stack %s and %s", shape_text(first),
                   shape_text(parts.items[i]));
    expanded[i] = expand_dims(parts.items[i], axis);
  }
  return concatenate((Values){expanded, parts.count}, axis);
}
