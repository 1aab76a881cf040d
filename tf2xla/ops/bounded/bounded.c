#include "tf2xla/ops/bounded/bounded.h"

#include "tf2xla/ops/array/indexing.h"
#include "tf2xla/ops/math/formula.h"

bool has_known_inputs(Lowering *op, size_t first, size_t count) {
  for (size_t i = first; i < first + count; i++)
    if (!is_constant(input(op, i))) return false;
  return true;
}

bool has_bounded_input(const Lowering *op) {
  for (size_t i = 0; i < op->input_count; i++)
    if (op->inputs[i].sizes) return true;
  return false;
}

void agree_on_axes(Bounded *a, int64_t a_axis, Bounded *b, int64_t b_axis) {
  Extent first = extent_of(*a, a_axis), second = extent_of(*b, b_axis);
  if (!first.size && !second.size) return;
  *a = bounded_with(*a, a_axis, extent_agreed(first, second));
  *b = bounded_with(*b, b_axis, extent_agreed(first, second));
}

void agree_on_leading_axes(Bounded *a, Bounded *b, int64_t count) {
  for (int64_t axis = 0; axis < count && axis < rank_of(a->data) && axis < rank_of(b->data); axis++)
    agree_on_axes(a, axis, b, axis);
}

Extents broadcast_bounds(Bounded *arrays, size_t count, int64_t spared) {
  int64_t rank = 0;
  for (size_t i = 0; i < count; i++) rank = size_max(rank, rank_of(arrays[i].data));
  Extents extents = {0};
  for (int64_t back = rank; back > spared; back--) {
    Extent common = {1};
    for (size_t i = 0; i < count; i++)
      if (back <= rank_of(arrays[i].data))
        common = extent_broadcast(common, extent_of(arrays[i], -back));
    for (size_t i = 0; i < count; i++)
      if (back <= rank_of(arrays[i].data) && extent_of(arrays[i], -back).size)
        arrays[i] = bounded_stretch(arrays[i], -back, common);
    vec_push(builder_of(arrays[0].data)->arena, &extents, common);
  }
  return extents;
}

Extents extents_with_axis(Bounded x, int64_t axis, Extent extent) {
  Extents extents = {0};
  extents_append(&extents, x, 0, axis);
  vec_push(builder_of(x.data)->arena, &extents, extent);
  extents_append(&extents, x, axis, rank_of(x.data));
  return extents;
}

Bounded bounded_expand_dims(Bounded x, int64_t axis) {
  return bounded(expand_dims(x.data, axis), extents_with_axis(x, axis, (Extent){1}));
}

Value size_or_missing(Values sizes, size_t axis, Value total) {
  Value own = sizes.items[axis], others = int_like(own, 1);
  if (interval_of(own).least >= 0) return own;
  for (size_t i = 0; i < sizes.count; i++)
    if (i != axis) others = index_multiply(others, sizes.items[i]);
  Value missing = divide(total, index_max(others, int_like(own, 1)));
  return choose(less(own, int_like(own, 0)), missing, own);
}

Value indices_in_use(Bounded indices) {
  if (!indices.sizes) return indices.data;
  if (!has_kind(indices.data, KIND_SIGNED)) indices.data = convert(indices.data, TYPE_S64);
  return bounded_fill_all(indices, int_like(indices.data, -1));
}

Value count_to_hold(Bounded indices) {
  Value all = indices_in_use(indices);
  if (type_of(all) != TYPE_S32) all = convert(all, TYPE_S64);
  Value greatest = reduce(HLO_MAXIMUM, all, axes_range(builder_of(all), 0, rank_of(all)));
  return index_add(rank_of(all) ? maximum(greatest, int_like(all, -1)) : greatest,
                   int_like(all, 1));
}

Value positions_of(Value x) { return iota(builder_of(x), TYPE_S32, INTS(dim(x, 0)), 0); }

// Each round doubles the run that a place covers.
Value running(HloOpcode opcode, Value x) {
  for (int64_t run = 1; run < dim(x, 0); run *= 2)
    x = binary(opcode, x, pad_axis(x, int_like(x, 0), 0, run, -run));
  return x;
}

void require_countable(Value x) {
  if (element_count(x) > INT32_MAX)
    builder_fail(builder_of(x), "%s has too many elements to choose from at run time",
                 shape_text(x));
}

Bounded places_where(Value flags) {
  require_countable(flags);
  int64_t length = dim(flags, 0);
  Value places = positions_of(flags);
  if (!length) return (Bounded){places};
  Value counts = running(HLO_ADD, convert(flags, TYPE_S32));
  Value targets = choose(flags, plus(counts, -1), int_like(counts, -1));
  Value packed =
      scatter_rows(full_like(places, 0), targets, places, overwriter(builder_of(flags), TYPE_S32));
  assume_interval(counts, (Interval){0, (double)length});
  Value total = squeeze(slice_axis(counts, 0, length - 1, length), 0);
  return bounded_with((Bounded){packed}, 0, extent_within(total, length));
}

Value rows_in_use(Bounded x) { return less(positions_of(x.data), size_of(x, 0)); }

Bounded rows_at(Bounded rows, Bounded places) {
  return bounded_with((Bounded){gather_along(rows.data, places.data, 0, 0), rows.sizes}, 0,
                      extent_of(places, 0));
}

// For the operands of `sort`: each but the last is a key, and the earlier counts first.
static Scope *by_keys(Values operands) {
  Builder *builder = builder_of(operands.items[0]);
  Value *elements = NEW_ARRAY(builder->arena, Value, 2 * operands.count);
  computation_open(builder, "by_keys");
  for (size_t i = 0; i < 2 * operands.count; i++)
    elements[i] = scalar_parameter(builder, type_of(operands.items[i / 2]));
  Value precedes = NULL;
  for (size_t key = operands.count - 1; key-- > 0;) {
    Value a = elements[2 * key], b = elements[2 * key + 1];
    precedes = precedes ? choose(equal(a, b), precedes, less(a, b)) : less(a, b);
  }
  return computation_close(precedes);
}

Values sort_by_keys(Values keys) {
  Arena *arena = builder_of(keys.items[0])->arena;
  ValueVec operands = {0};
  for (size_t i = 0; i < keys.count; i++) vec_push(arena, &operands, keys.items[i]);
  vec_push(arena, &operands, positions_of(keys.items[0]));
  return sort(VALUES_OF(operands), by_keys(VALUES_OF(operands)), 0);
}
