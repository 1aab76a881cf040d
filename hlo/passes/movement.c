// Shortens chains of instructions that only move elements: a function for each opcode looks at what
// made its operand. None of this changes a bit of any result.
#include "base/limits.h"
#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

// Concatenations are neither joined nor looked through past these, or a long chain of them would
// cost its square.
enum { MOST_PARTS = 64, MOST_LEVELS = 64 };

static Value simplify_reshape(Value value) {
  Value x = operand_of(value, 0);
  if (ints_equal(dims_of(x), dims_of(value))) return x;
  if (is_plain(x, HLO_RESHAPE)) return reshape(operand_of(x, 0), dims_of(value));
  return as_broadcast(x).source == x ? NULL : reshape_broadcast(x, dims_of(value), 0);
}

static Value simplify_transpose(Value value) {
  Builder *builder = builder_of(value);
  Value x = operand_of(value, 0);
  Ints order = axes_of(value);
  if (is_plain(x, HLO_TRANSPOSE))
    return transpose(operand_of(x, 0), dims_pick(builder, axes_of(x), order));
  if (is_plain(x, HLO_BROADCAST))
    return broadcast_any_order(operand_of(x, 0), dims_of(value),
                               dims_pick(builder, axes_inverse(builder, order), axes_of(x)));
  return transpose_keeps_order(dims_of(x), order) ? reshape(x, dims_of(value)) : NULL;
}

static Value simplify_broadcast(Value value) {
  Builder *builder = builder_of(value);
  Value x = operand_of(value, 0);
  Ints axes = axes_of(value), dims = dims_of(value);
  if (!ints_ascend(axes)) return broadcast_any_order(x, dims, axes);
  if (element_count(x) == element_count(value)) return reshape(x, dims);
  if (as_broadcast(x).source != x) return broadcast_in_dim(x, dims, axes);
  if (is_plain(x, HLO_IOTA))
    return iota(builder, type_of(x), dims,
                axes.items[hlo_int(instruction_of(x), ATTR_IOTA_DIMENSION)]);
  bool is_reshaped = is_plain(x, HLO_RESHAPE) || is_plain(x, HLO_CONSTANT);
  if (!is_reshaped || !ints_contain(dims_of(x), 1)) return NULL;
  Ints varying = varying_axes(VALUES(value));
  return broadcast_in_dim(narrowed(value, varying), dims, varying);
}

// With each limit just past the last element that is taken.
static SliceDimension *tight_ranges(Value sliced) {
  size_t rank = dims_of(sliced).count;
  SliceDimension *ranges = arena_copy(arena_of(sliced), ranges_of(sliced), rank * sizeof *ranges);
  for (size_t i = 0; i < rank; i++) {
    if (dims_of(sliced).items[i] == 1) ranges[i].stride = 1;
    ranges[i].limit = ranges[i].start + (dims_of(sliced).items[i] - 1) * ranges[i].stride + 1;
  }
  return ranges;
}

static SliceDimension *whole_ranges(Value x) {
  SliceDimension *ranges = NEW_ARRAY(arena_of(x), SliceDimension, dims_of(x).count);
  for (int64_t i = 0; i < rank_of(x); i++) ranges[i] = (SliceDimension){0, dim(x, i), 1};
  return ranges;
}

static Value slice_of_slice(Value value, Value x) {
  SliceDimension *ranges = tight_ranges(value);
  for (int64_t i = 0; i < rank_of(x); i++) {
    SliceDimension inner = ranges_of(x)[i], outer = ranges[i];
    ranges[i] = (SliceDimension){inner.start + outer.start * inner.stride,
                                 inner.start + (outer.limit - 1) * inner.stride + 1,
                                 dim(value, i) == 1 ? 1 : inner.stride * outer.stride};
  }
  return slice_by(operand_of(x, 0), ranges);
}

static Value slice_of_broadcast(Value value, Broadcast broadcast) {
  SliceDimension *ranges = whole_ranges(broadcast.source);
  for (size_t i = 0; i < broadcast.axes.count; i++)
    ranges[i] = ranges_of(value)[broadcast.axes.items[i]];
  Value source = broadcast.axes.count ? slice_by(broadcast.source, ranges) : broadcast.source;
  return broadcast_in_dim(source, dims_of(value), broadcast.axes);
}

// `origins` has the operand's axis for each of the value's, or -1.
static Value slice_before(Value value, Value source, Ints origins) {
  SliceDimension *ranges = whole_ranges(source);
  for (size_t i = 0; i < origins.count; i++)
    if (origins.items[i] >= 0) ranges[origins.items[i]] = ranges_of(value)[i];
  return slice_by(source, ranges);
}

// Where each part of a concatenation starts, and the last ends.
static const int64_t *part_starts(Rewriter *rewriter, Value joined) {
  void **memo = rewrite_memo(rewriter, joined);
  if (*memo) return *memo;
  Values parts = operands_of(joined);
  int64_t *starts = NEW_ARRAY(rewriter->scratch, int64_t, parts.count + 1);
  for (size_t i = 0; i < parts.count; i++)
    starts[i + 1] = starts[i] + dim(parts.items[i], axes_of(joined).items[0]);
  return *memo = starts;
}

static size_t part_at(const int64_t *starts, size_t count, int64_t position) {
  size_t first = 0;
  for (; count > 1; count -= count / 2)
    if (starts[first + count / 2] <= position) first += count / 2;
  return first;
}

// Whether a range lies within one part at each of too many levels of concatenations.
static bool lies_too_deep(Rewriter *rewriter, Value joined, int64_t axis, SliceDimension range) {
  for (int level = 0; level < MOST_LEVELS; level++) {
    if (!is_plain(joined, HLO_CONCATENATE) || axes_of(joined).items[0] != axis) return false;
    const int64_t *starts = part_starts(rewriter, joined);
    size_t part = part_at(starts, operands_of(joined).count, range.start);
    if (range.limit > starts[part + 1]) return false;
    range.start -= starts[part];
    range.limit -= starts[part];
    joined = operand_of(joined, part);
  }
  return true;
}

static Value slice_of_concatenation(Rewriter *rewriter, Value value, Value joined) {
  Values parts = operands_of(joined);
  int64_t axis = axes_of(joined).items[0];
  const int64_t *starts = part_starts(rewriter, joined);
  SliceDimension *ranges = tight_ranges(value);
  if (lies_too_deep(rewriter, joined, axis, ranges[axis])) return NULL;
  size_t first = part_at(starts, parts.count, ranges[axis].start);
  size_t count = part_at(starts, parts.count, ranges[axis].limit - 1) + 1 - first;
  if (count == parts.count || (count > 1 && (count > MOST_PARTS || !has_one_user(joined))))
    return NULL;
  ranges[axis].start -= starts[first];
  ranges[axis].limit -= starts[first];
  return slice_by(concatenate((Values){parts.items + first, count}, axis), ranges);
}

// A slice that takes none of the padding, or nothing else.
static Value slice_of_pad(Value value, Value padded) {
  Value x = operand_of(padded, 0);
  SliceDimension *ranges = tight_ranges(value);
  bool is_inside = true;
  for (int64_t i = 0; i < rank_of(x); i++) {
    if (edges_of(padded)[i].interior) return NULL;
    ranges[i].start -= edges_of(padded)[i].low;
    ranges[i].limit -= edges_of(padded)[i].low;
    if (ranges[i].limit <= 0 || ranges[i].start >= dim(x, i))
      return broadcast_to(operand_of(padded, 1), dims_of(value));
    is_inside &= ranges[i].start >= 0 && ranges[i].limit <= dim(x, i);
  }
  return is_inside ? slice_by(x, ranges) : NULL;
}

static Value simplify_slice(Rewriter *rewriter, Value value) {
  Value x = operand_of(value, 0);
  if (ints_equal(dims_of(x), dims_of(value))) return x;
  if (is_plain(x, HLO_SLICE)) return slice_of_slice(value, x);
  if (as_broadcast(x).source != x) return slice_of_broadcast(value, as_broadcast(x));
  if (is_plain(x, HLO_CONCATENATE)) return slice_of_concatenation(rewriter, value, x);
  if (is_plain(x, HLO_PAD)) return slice_of_pad(value, x);
  if (!has_one_user(x)) return NULL;
  if (is_plain(x, HLO_TRANSPOSE))
    return transpose(slice_before(value, operand_of(x, 0), axes_of(x)), axes_of(x));
  Ints origins = is_plain(x, HLO_RESHAPE) ? reshape_origins(x) : NO_INTS;
  return origins.count ? reshape(slice_before(value, operand_of(x, 0), origins), dims_of(value))
                       : NULL;
}

// Two neighbours in a concatenation as one value, if they repeat one element or adjoin in one
// array.
static Value join_neighbours(Value a, Value b, int64_t axis) {
  const Literal *first = splat_literal(a), *second = splat_literal(b);
  if (first && second && !memcmp(first->data, second->data, literal_byte_size(first))) {
    Ints dims = dims_with(builder_of(a), dims_of(a), axis, dim(a, axis) + dim(b, axis));
    return broadcast_to(reshape(as_broadcast(a).source, NO_INTS), dims);
  }
  if (!is_plain(a, HLO_SLICE) || !is_plain(b, HLO_SLICE) || operand_of(a, 0) != operand_of(b, 0))
    return NULL;
  for (int64_t i = 0; i < rank_of(a); i++) {
    SliceDimension left = ranges_of(a)[i], right = ranges_of(b)[i];
    if (left.stride != 1 || right.stride != 1) return NULL;
    if (right.start != (i == axis ? left.limit : left.start)) return NULL;
  }
  SliceDimension *ranges = tight_ranges(a);
  ranges[axis].limit = ranges_of(b)[axis].limit;
  return slice_by(operand_of(a, 0), ranges);
}

static bool is_inner_concatenation(Value part, int64_t axis) {
  return is_plain(part, HLO_CONCATENATE) && axes_of(part).items[0] == axis && has_one_user(part);
}

static Value simplify_concatenation(Rewriter *rewriter, Value value) {
  Values parts = operands_of(value);
  int64_t axis = axes_of(value).items[0];
  size_t flat_count = 0;
  for (size_t i = 0; i < parts.count; i++)
    flat_count +=
        is_inner_concatenation(parts.items[i], axis) ? operands_of(parts.items[i]).count : 1;
  ValueVec kept = {0};
  bool is_changed = parts.count == 1;
  for (size_t i = 0; i < parts.count; i++) {
    bool opens = flat_count <= MOST_PARTS && is_inner_concatenation(parts.items[i], axis);
    Values inner = opens ? operands_of(parts.items[i]) : (Values){&parts.items[i], 1};
    for (size_t k = 0; k < inner.count; k++) {
      Value part = inner.items[k];
      bool is_empty = !dim(part, axis);
      Value both = kept.count && !is_empty ? join_neighbours(vec_last(&kept), part, axis) : NULL;
      if (both) vec_last(&kept) = both;
      else if (!is_empty) vec_push(rewriter->scratch, &kept, part);
      is_changed |= opens || both || is_empty;
    }
  }
  return is_changed ? concatenate(VALUES_OF(kept), axis) : NULL;
}

static bool only_adds_edges(Value padded) {
  for (int64_t i = 0; i < rank_of(padded); i++) {
    PaddingDimension edge = edges_of(padded)[i];
    if (edge.low < 0 || edge.high < 0 || edge.interior) return false;
  }
  return true;
}

static Value pad_of_pad(Value value, Value inner) {
  size_t rank = dims_of(value).count;
  int64_t *low = NEW_ARRAY(arena_of(value), int64_t, 2 * rank), *high = low + rank;
  for (size_t i = 0; i < rank; i++) {
    low[i] = edges_of(value)[i].low + edges_of(inner)[i].low;
    high[i] = edges_of(value)[i].high + edges_of(inner)[i].high;
  }
  return pad(operand_of(inner, 0), operand_of(value, 1), (Ints){low, rank}, (Ints){high, rank},
             NO_INTS);
}

static Value simplify_pad(Value value) {
  Value x = operand_of(value, 0), filler = operand_of(value, 1);
  if (!element_count(x) || is_same(as_broadcast(x).source, filler))
    return broadcast_to(filler, dims_of(value));
  if (is_plain(x, HLO_PAD) && is_same(operand_of(x, 1), filler) && only_adds_edges(x) &&
      only_adds_edges(value))
    return pad_of_pad(value, x);
  for (int64_t i = 0; i < rank_of(x); i++) {
    PaddingDimension edge = edges_of(value)[i];
    if (edge.low > 0 || edge.high > 0 || (edge.interior && dim(x, i) > 1)) return NULL;
  }
  SliceDimension *ranges = whole_ranges(x);
  for (int64_t i = 0; i < rank_of(x); i++) {
    ranges[i].start -= edges_of(value)[i].low;
    ranges[i].limit += edges_of(value)[i].high;
  }
  return slice_by(x, ranges);
}

static Value simplify_reverse(Value value) {
  Value x = operand_of(value, 0);
  bool is_twice = is_plain(x, HLO_REVERSE);
  Ints varying = varying_axes(VALUES(x));
  IntVec axes = {0};
  for (size_t i = 0; i < varying.count; i++) {
    int64_t axis = varying.items[i];
    if (ints_contain(axes_of(value), axis) != (is_twice && ints_contain(axes_of(x), axis)))
      vec_push(arena_of(x), &axes, axis);
  }
  if (!is_twice && axes.count && axes.count == axes_of(value).count) return NULL;
  return reverse(is_twice ? operand_of(x, 0) : x, INTS_OF(axes));
}

// As HLO clamps a start, so that `size` elements fit in `length`.
static int64_t clamped_start(const Literal *literal, int64_t size, int64_t length) {
  int64_t start = literal_int(literal, 0);
  if (start < 0 && type_is(literal->shape->type, KIND_UNSIGNED)) start = INT64_MAX;
  return size_max(0, size_min(start, length - size));
}

static bool has_scalar_starts(Value value, size_t first) {
  return operands_of(value).count == first + dims_of(value).count &&
         (!rank_of(value) || !rank_of(operand_of(value, first)));
}

static bool reads_its_update(Value value, Value x) {
  if (!is_plain(x, HLO_DYNAMIC_UPDATE_SLICE) || !has_scalar_starts(x, 2)) return false;
  for (size_t i = 0; i < dims_of(x).count; i++)
    if (!is_same(operand_of(value, 1 + i), operand_of(x, 2 + i))) return false;
  return shape_equal(shape_of(operand_of(x, 1)), shape_of(value));
}

static Value simplify_dynamic_slice(Value value) {
  Value x = operand_of(value, 0);
  if (ints_equal(dims_of(x), dims_of(value))) return x;
  if (!has_scalar_starts(value, 1)) return NULL;
  if (reads_its_update(value, x)) return operand_of(x, 1);
  int64_t starts[LIMIT_RANK] = {0};
  for (int64_t i = 0; i < rank_of(x); i++) {
    if (dim(value, i) == dim(x, i) || !ints_contain(as_broadcast(x).axes, i)) continue;
    const Literal *start = constant_literal(operand_of(value, 1 + (size_t)i));
    if (!start) return NULL;
    starts[i] = clamped_start(start, dim(value, i), dim(x, i));
  }
  SliceDimension *ranges = whole_ranges(x);
  for (int64_t i = 0; i < rank_of(x); i++)
    ranges[i] = (SliceDimension){starts[i], starts[i] + dim(value, i), 1};
  return slice_by(x, ranges);
}

static Value simplify_update(Value value) {
  Value update = operand_of(value, 1);
  if (shape_equal(shape_of(update), shape_of(value))) return update;
  return element_count(update) ? NULL : operand_of(value, 0);
}

// One index vector picks one slice.
static Value gather_as_slice(Value value, Ints map) {
  Value x = operand_of(value, 0), indices = flatten(operand_of(value, 1));
  Value *starts = NEW_ARRAY(arena_of(x), Value, dims_of(x).count);
  for (int64_t i = 0; i < length_of(map); i++)
    starts[map.items[i]] = reshape(slice_axis(indices, 0, i, i + 1), NO_INTS);
  Ints sizes = hlo_ints(instruction_of(value), ATTR_SLICE_SIZES);
  return reshape(dynamic_slice(x, (Values){starts, dims_of(x).count}, sizes), dims_of(value));
}

// An index along an axis that is taken whole is clamped to 0, whatever it is.
static Value drop_redundant_indices(Value value, Value joined, Ints map) {
  Value x = operand_of(value, 0);
  Ints sizes = hlo_ints(instruction_of(value), ATTR_SLICE_SIZES);
  ValueVec parts = {0};
  IntVec kept = {0};
  for (size_t i = 0; i < map.count; i++) {
    if (sizes.items[map.items[i]] == dim(x, map.items[i])) continue;
    vec_push(arena_of(x), &parts, operand_of(joined, i));
    vec_push(arena_of(x), &kept, map.items[i]);
  }
  if (!kept.count || kept.count == map.count) return NULL;
  Value indices = concatenate(VALUES_OF(parts), axes_of(joined).items[0]);
  Value result = value_start_like(value, VALUES(x, indices), NULL);
  hlo_set_ints(instruction_of(result), ATTR_START_INDEX_MAP, INTS_OF(kept));
  hlo_unset(instruction_of(result), ATTR_INDICES_ARE_SORTED);
  return value_finish(result);
}

static Value simplify_gather(Value value) {
  const HloInstruction *made = instruction_of(value);
  Value indices = operand_of(value, 1);
  Ints map = hlo_ints(made, ATTR_START_INDEX_MAP);
  if (!map.count || ints_contain(hlo_ints(made, ATTR_SLICE_SIZES), 0)) return NULL;
  if (element_count(indices) == length_of(map) && type_of(indices) != TYPE_U64 &&
      (fixed_literal(indices) || !rank_of(indices)))
    return gather_as_slice(value, map);
  if (!is_plain(indices, HLO_CONCATENATE) || operands_of(indices).count != map.count) return NULL;
  int64_t axis = hlo_int(made, ATTR_GATHER_INDEX_VECTOR_DIM);
  if (axes_of(indices).items[0] != axis) return NULL;
  for (size_t i = 0; i < map.count; i++)
    if (dim(operand_of(indices, i), axis) != 1) return NULL;
  return drop_redundant_indices(value, indices, map);
}

// An array with no elements needs no operands.
static Value simplify_empty(Value value) {
  HloOpcode opcode = opcode_of(value);
  bool is_bare = opcode == HLO_BROADCAST && !rank_of(operand_of(value, 0));
  if (is_bare || opcode == HLO_CUSTOM_CALL || hlo_opcode_is(opcode, OPCODE_COLLECTIVE)) return NULL;
  return full_like(value, 0);
}

static Value simplify_movement(Rewriter *rewriter, Value value) {
  const HloInstruction *made = instruction_of(value);
  if (shape_is_array(made->shape) && !element_count(value)) return simplify_empty(value);
  switch (made->opcode) {
  case HLO_RESHAPE: return shape_is_array(made->shape) ? simplify_reshape(value) : NULL;
  case HLO_TRANSPOSE: return simplify_transpose(value);
  case HLO_BROADCAST: return simplify_broadcast(value);
  case HLO_SLICE: return simplify_slice(rewriter, value);
  case HLO_CONCATENATE: return simplify_concatenation(rewriter, value);
  case HLO_PAD: return simplify_pad(value);
  case HLO_REVERSE: return simplify_reverse(value);
  case HLO_DYNAMIC_SLICE: return simplify_dynamic_slice(value);
  case HLO_DYNAMIC_UPDATE_SLICE: return simplify_update(value);
  case HLO_GATHER: return simplify_gather(value);
  case HLO_COPY: return operand_of(value, 0);
  case HLO_IOTA:
    return dim(value, hlo_int(made, ATTR_IOTA_DIMENSION)) == 1 ? full_like(value, 0) : NULL;
  case HLO_GET_DIMENSION_SIZE:
    return int_like(value, dim(operand_of(value, 0), axes_of(value).items[0]));
  default: return NULL;
  }
}

const Pass movement_pass = {"movement", "moves of elements shortened",
                            .simplify = simplify_movement, .is_local = true};
