// StridedSlice and its kin. A range whose ends vary is cut short at run time as TensorFlow cuts it,
// so its length is bounded, unless it can be shown always to be the same.
#include "tf2xla/ops/array/strided_slice.h"

#include "tf2xla/ops/array/indexing.h"

enum { BEGIN, END, STRIDES };
enum { MOST_ENTRIES = 32 }; // The masks have no more bits.

typedef struct {
  Lowering *op;
  size_t first_input;
  Bounded x;
  Ints dims, steps;
  int64_t begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_mask;
  IntVec starts, strides, counts, reversed;
  Extents result;
  Value *offsets;
  MovingRange *moving;
} Reader;

static bool has_bit(int64_t mask, int64_t entry) { return ((uint64_t)mask >> entry) & 1; }

static Value entry_value(const Reader *reader, size_t which, int64_t entry) {
  Value vector = input(reader->op, reader->first_input + which);
  return squeeze(slice_axis(vector, 0, entry, entry + 1), 0);
}

// False if it varies.
static bool entry_constant(const Reader *reader, size_t which, int64_t entry, int64_t *value) {
  size_t index = reader->first_input + which;
  bool is_whole = is_constant(input(reader->op, index));
  const Literal *literal =
      is_whole ? constant_input(reader->op, index) : fold(entry_value(reader, which, entry), NULL);
  if (literal) *value = literal_int(literal, is_whole ? (size_t)entry : 0);
  return literal != NULL;
}

static int64_t next_axis_size(const Reader *reader) {
  require(reader->op, reader->starts.count < reader->dims.count,
          "it has more indices than the %zu axes of its input", reader->dims.count);
  return reader->dims.items[reader->starts.count];
}

static Extent next_extent(const Reader *reader) {
  return extent_of(reader->x, (int64_t)reader->starts.count);
}

static void add_axis(Reader *reader, int64_t start, int64_t stride, int64_t count) {
  vec_push(reader->op->arena, &reader->starts, start);
  vec_push(reader->op->arena, &reader->strides, stride);
  vec_push(reader->op->arena, &reader->counts, count);
}

static void add_whole_axes(Reader *reader, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    int64_t size = next_axis_size(reader);
    vec_push(reader->op->arena, &reader->result, next_extent(reader));
    add_axis(reader, 0, 1, size);
  }
}

static Value wide_entry(const Reader *reader, size_t which, int64_t entry) {
  Value given = entry_value(reader, which, entry);
  return type_of(given) == TYPE_S64 ? given : convert(given, TYPE_S32);
}

static Value next_size_like(const Reader *reader, Value model) {
  Extent extent = next_extent(reader);
  return extent.size ? convert(extent.size, type_of(model)) : int_like(model, extent.bound);
}

// A negative position counts from the end.
static Value from_start(Value position, Value size) {
  Interval known = interval_of(position);
  if (known.least >= 0) return position;
  if (known.most < 0) return index_add(position, size);
  return choose(less(position, scalar_like(position, 0)), add(position, size), position);
}

static void add_index(Reader *reader, int64_t entry) {
  Lowering *op = reader->op;
  int64_t size = next_axis_size(reader), index = 0;
  require(op, reader->steps.items[entry] > 0, "a single index has a negative stride");
  bool is_known = entry_constant(reader, BEGIN, entry, &index);
  require(op, index >= -size && index < size, "index %lld is out of range for an axis of size %lld",
          (long long)index, (long long)size);
  if (!is_known || (index < 0 && next_extent(reader).size)) {
    // Which way a loop's counter runs is not worth another attempt at the loop.
    Value given = wide_entry(reader, BEGIN, entry), end = add(given, next_size_like(reader, given));
    reader->offsets[reader->starts.count] =
        is_known ? end : choose(less(given, scalar_like(given, 0)), end, given);
    index = 0;
  }
  add_axis(reader, index < 0 ? index + size : index, 1, 1);
}

static bool is_masked(const Reader *reader, size_t which, int64_t entry) {
  return has_bit(which == BEGIN ? reader->begin_mask : reader->end_mask, entry);
}

// An end of a range, counted from the start and kept within one step of the axis. False if it
// varies.
static bool read_fixed_end(const Reader *reader, size_t which, int64_t entry, int64_t size,
                           int64_t *end) {
  bool ascends = reader->steps.items[entry] > 0;
  int64_t least = ascends ? 0 : -1, most = ascends ? size : size - 1;
  *end = ascends == (which == BEGIN) ? least : most;
  if (is_masked(reader, which, entry)) return true;
  if (!entry_constant(reader, which, entry, end)) return false;
  *end = size_max(least, size_min(*end < 0 ? *end + size : *end, most));
  return true;
}

// The same at run time.
static Value read_moving_end(const Reader *reader, size_t which, int64_t entry) {
  bool ascends = reader->steps.items[entry] > 0;
  Value given = wide_entry(reader, which, entry), size = next_size_like(reader, given);
  Value least = int_like(given, ascends ? 0 : -1), most = index_add(size, least);
  if (is_masked(reader, which, entry)) return ascends == (which == BEGIN) ? least : most;
  int64_t fixed = 0, reach = next_extent(reader).bound + 1;
  if (entry_constant(reader, which, entry, &fixed))
    given = int_like(given, size_max(-reach, size_min(fixed, reach)));
  return index_min(index_max(from_start(given, size), least), most);
}

// Cutting a range short only shortens it, unless its far end alone counts from the end of the axis.
static double longest_span(const Reader *reader, int64_t entry) {
  bool ascends = reader->steps.items[entry] > 0;
  if (is_masked(reader, BEGIN, entry) || is_masked(reader, END, entry)) return INFINITY;
  Value high = wide_entry(reader, ascends ? END : BEGIN, entry);
  Interval span = interval_of_difference(high, wide_entry(reader, ascends ? BEGIN : END, entry));
  return span.least >= 0 || interval_of(high).least >= 0 ? fmax(span.most, 0) : INFINITY;
}

static void add_moving_range(Reader *reader, int64_t entry) {
  int64_t size = next_axis_size(reader),
          step = size_max(-size - 1, size_min(reader->steps.items[entry], size + 1));
  int64_t stride = step > 0 ? step : -step;
  Value begin = read_moving_end(reader, BEGIN, entry), end = read_moving_end(reader, END, entry);
  Value span = index_max(step > 0 ? index_subtract(end, begin) : index_subtract(begin, end),
                         int_like(end, 0));
  int64_t longest = (int64_t)fmin(longest_span(reader, entry), (double)size);
  Extent count = extent_within(index_divide_up(span, stride), (longest + stride - 1) / stride);
  reader->moving[reader->starts.count] = (MovingRange){begin, step, count};
  vec_push(reader->op->arena, &reader->result, count);
  add_axis(reader, 0, 1, count.bound);
}

// `begin` is the first element that is taken, which for a negative step is the highest.
static void add_elements(Reader *reader, int64_t step, int64_t begin, int64_t span) {
  int64_t stride = step > 0 ? step : step == INT64_MIN ? INT64_MAX : -step;
  int64_t count = span > 0 ? (span - 1) / stride + 1 : 0;
  if (step < 0 && count > 1) {
    vec_push(reader->op->arena, &reader->reversed, (int64_t)reader->starts.count);
    begin -= (count - 1) * stride;
  }
  add_axis(reader, count ? begin : 0, count > 1 ? stride : 1, count);
  vec_push(reader->op->arena, &reader->result, (Extent){count});
}

static void add_range(Reader *reader, int64_t entry) {
  int64_t size = next_axis_size(reader), step = reader->steps.items[entry], begin = 0, end = 0;
  if (!next_extent(reader).size && read_fixed_end(reader, BEGIN, entry, size, &begin) &&
      read_fixed_end(reader, END, entry, size, &end))
    add_elements(reader, step, begin, step > 0 ? end - begin : begin - end);
  else add_moving_range(reader, entry);
}

// The axes that no entry after this one will take.
static int64_t spare_axes(const Reader *reader, int64_t entry) {
  int64_t spare = length_of(reader->dims) - (int64_t)reader->starts.count;
  for (int64_t later = entry + 1; later < length_of(reader->steps); later++) {
    require(reader->op, !has_bit(reader->ellipsis_mask, later), "it has two ellipses");
    spare -= !has_bit(reader->new_axis_mask, later);
  }
  return spare;
}

static void read_entry(Reader *reader, int64_t entry) {
  if (has_bit(reader->ellipsis_mask, entry)) {
    add_whole_axes(reader, spare_axes(reader, entry));
  } else if (has_bit(reader->new_axis_mask, entry)) {
    vec_push(reader->op->arena, &reader->result, (Extent){1});
  } else {
    require(reader->op, reader->steps.items[entry] != 0, "a stride is zero");
    (has_bit(reader->shrink_mask, entry) ? add_index : add_range)(reader, entry);
  }
}

StridedSlice strided_slice_read(Lowering *op, Bounded x, size_t first_input) {
  Ints dims = dims_of(x.data);
  int64_t entries = dim(input_of_rank(op, first_input + STRIDES, 1), 0);
  for (size_t which = BEGIN; which <= END; which++)
    require(op, dim(input_of_rank(op, first_input + which, 1), 0) == entries,
            "begin, end and strides should have one length");
  require(op, entries <= MOST_ENTRIES, "it has more than %d indices", MOST_ENTRIES);
  Reader reader = {op,
                   first_input,
                   x,
                   dims,
                   ints_input(op, first_input + STRIDES),
                   .offsets = NEW_ARRAY(op->arena, Value, dims.count),
                   NEW_ARRAY(op->arena, MovingRange, dims.count)};
  reader.begin_mask = int_attr(op, "begin_mask");
  reader.end_mask = int_attr(op, "end_mask");
  reader.ellipsis_mask = int_attr(op, "ellipsis_mask");
  reader.new_axis_mask = int_attr(op, "new_axis_mask");
  reader.shrink_mask = int_attr(op, "shrink_axis_mask");
  for (int64_t entry = 0; entry < entries; entry++) read_entry(&reader, entry);
  add_whole_axes(&reader, spare_axes(&reader, entries));
  return (StridedSlice){reader.moving,          INTS_OF(reader.starts),   INTS_OF(reader.strides),
                        INTS_OF(reader.counts), INTS_OF(reader.reversed), reader.offsets,
                        reader.result};
}

static int64_t limit_of(const StridedSlice *slice, int64_t axis) {
  int64_t count = slice->counts.items[axis];
  return slice->starts.items[axis] + (count ? (count - 1) * slice->strides.items[axis] + 1 : 0);
}

// `x`, cut down to what the slice spans on each axis that has a run-time offset.
static Value take_offsets(Value x, const StridedSlice *slice) {
  Ints sizes = dims_of(x);
  for (int64_t axis = 0; axis < rank_of(x); axis++)
    if (slice->offsets[axis]) sizes = dims_with(builder_of(x), sizes, axis, limit_of(slice, axis));
  return dynamic_slice(x, (Values){slice->offsets, sizes.count}, sizes);
}

static Value take_moving(Value x, int64_t axis, MovingRange range) {
  return range.begin
             ? bounded_slice_axis((Bounded){x}, axis, range.begin, range.step, range.count).data
             : x;
}

static Bounded take(Value x, const StridedSlice *part) {
  IntVec limits = {0};
  for (int64_t axis = 0; axis < length_of(part->counts); axis++) {
    x = take_moving(x, axis, part->moving[axis]);
    vec_push(builder_of(x)->arena, &limits, limit_of(part, axis));
  }
  Value taken = slice(take_offsets(x, part), part->starts, INTS_OF(limits), part->strides);
  return bounded(
      reshape(reverse(taken, part->reversed), extents_bounds(builder_of(x), part->result)),
      part->result);
}

// Spreads an array of the slice's counts over its places in an array of shape `dims`.
static Value spread(Value x, Ints dims, const StridedSlice *slice) {
  IntVec high = {0}, interior = {0};
  for (int64_t axis = 0; axis < length_of(slice->counts); axis++) {
    vec_push(builder_of(x)->arena, &high, dims.items[axis] - limit_of(slice, axis));
    vec_push(builder_of(x)->arena, &interior, slice->strides.items[axis] - 1);
  }
  return pad(x, scalar_like(x, 0), slice->starts, INTS_OF(high), INTS_OF(interior));
}

static Value put_fixed(Value x, Value update, const StridedSlice *slice) {
  Builder *builder = builder_of(x);
  Value old = take_offsets(x, slice);
  if (!ints_equal(dims_of(old), slice->counts)) {
    Value covered = spread(full(builder, TYPE_PRED, slice->counts, 1), dims_of(old), slice);
    update = choose(covered, spread(update, dims_of(old), slice), old);
  }
  return dynamic_update_slice(x, update, (Values){slice->offsets, dims_of(x).count});
}

// Undoes take_moving: each place that the range covers looks its element up in `part`.
static Value put_moving(Value x, Value part, int64_t axis, MovingRange range) {
  Builder *builder = builder_of(x);
  if (range.step == 1 && !range.count.size) return dynamic_update_axis(x, part, axis, range.begin);
  Value gone =
      subtract(iota(builder, TYPE_S32, INTS(dim(x, axis)), 0), convert(range.begin, TYPE_S32));
  Value step = int_like(gone, range.step), item = divide(gone, step);
  Value is_covered = bit_and(equal(multiply(item, step), gone),
                             bit_and(greater_equal(item, int_like(item, 0)),
                                     less(item, extent_value(builder, range.count))));
  return choose(broadcast_in_dim(is_covered, dims_of(x), INTS(axis)),
                gather_along(part, item, axis, 0), x);
}

static Value put_from_axis(Value x, Value update, const StridedSlice *slice, int64_t axis) {
  while (axis < rank_of(x) && !slice->moving[axis].begin) axis++;
  if (axis == rank_of(x)) return put_fixed(x, update, slice);
  Value part = put_from_axis(take_moving(x, axis, slice->moving[axis]), update, slice, axis + 1);
  return put_moving(x, part, axis, slice->moving[axis]);
}

Value strided_slice_put(Value x, Bounded update, const StridedSlice *slice) {
  int64_t added = (int64_t)slice->result.count - rank_of(update.data);
  for (int64_t axis = 0; added >= 0 && axis < rank_of(update.data); axis++)
    if (is_bounded_on(update, axis) || slice->result.items[added + axis].size)
      update = bounded_stretch(update, axis, slice->result.items[added + axis]);
  Value spread_out = broadcast_to(update.data, extents_bounds(builder_of(x), slice->result));
  spread_out = reverse(reshape(spread_out, slice->counts), slice->reversed);
  return element_count(spread_out) ? put_from_axis(x, spread_out, slice, 0) : x;
}

static void lower_strided_slice(Lowering *op) {
  Bounded x = bounded_input(op, 0);
  StridedSlice slice = strided_slice_read(op, x, 1);
  set_bounded_output(op, 0, take(x.data, &slice));
}

static void update_slice_of(Lowering *op, Bounded x) {
  StridedSlice slice = strided_slice_read(op, x, 1);
  set_bounded_output(op, 0,
                     (Bounded){strided_slice_put(x.data, bounded_input(op, 4), &slice), x.sizes});
}

static void lower_strided_slice_gradient(Lowering *op) {
  Extents extents = extents_input(op, 0);
  update_slice_of(
      op, bounded(full(op->builder, type_of(input(op, 4)), extents_bounds(op->builder, extents), 0),
                  extents));
}

static void lower_strided_slice_update(Lowering *op) { update_slice_of(op, bounded_input(op, 0)); }

const LoweringRule strided_slice_rules[] = {
    {"StridedSlice", lower_strided_slice},
    {"StridedSliceGrad", lower_strided_slice_gradient},
    {"TensorStridedSliceUpdate", lower_strided_slice_update},
    {0},
};
