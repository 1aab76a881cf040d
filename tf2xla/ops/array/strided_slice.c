// StridedSlice and its kin. The length of each range must be known at compile time. Where it lies,
// as in x[i:i + 2], need not be, and nor need a single index.
#include "tf2xla/ops/array/strided_slice.h"

#include "hlo/build/interval.h"

enum { BEGIN, END, STRIDES };
enum { MOST_ENTRIES = 32 }; // The masks have no more bits.

typedef struct {
  Lowering *op;
  size_t first_input;
  Ints dims, steps;
  int64_t begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_mask;
  IntVec starts, strides, counts, reversed, result_dims;
  Value *offsets;
} Reader;

static bool has_bit(int64_t mask, int64_t entry) { return ((uint64_t)mask >> entry) & 1; }

static Value entry_value(const Reader *reader, size_t which, int64_t entry) {
  Value vector = input(reader->op, reader->first_input + which);
  return squeeze(slice_axis(vector, 0, entry, entry + 1), 0);
}

static int64_t entry_constant(const Reader *reader, size_t which, int64_t entry) {
  Lowering *op = reader->op;
  size_t index = reader->first_input + which;
  if (is_constant(input(op, index))) return literal_int(constant_input(op, index), (size_t)entry);
  const char *why;
  const Literal *literal = fold(entry_value(reader, which, entry), &why);
  if (!literal) op->builder->hint = "a Slice takes a start that varies and a size that does not";
  require(op, literal, "item %lld of %s sets a size and must be known at compile time, but it %s",
          (long long)entry, input_name(op, index), why);
  return literal_int(literal, 0);
}

static int64_t next_axis_size(const Reader *reader) {
  require(reader->op, reader->starts.count < reader->dims.count,
          "it has more indices than the %zu axes of its input", reader->dims.count);
  return reader->dims.items[reader->starts.count];
}

static void add_axis(Reader *reader, int64_t start, int64_t stride, int64_t count) {
  vec_push(reader->op->arena, &reader->starts, start);
  vec_push(reader->op->arena, &reader->strides, stride);
  vec_push(reader->op->arena, &reader->counts, count);
}

static void add_whole_axes(Reader *reader, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    int64_t size = next_axis_size(reader);
    add_axis(reader, 0, 1, size);
    vec_push(reader->op->arena, &reader->result_dims, size);
  }
}

// A negative position counts from the end.
static Value from_start(Value position, int64_t size) {
  return choose(less(position, scalar_like(position, 0)), add(position, int_like(position, size)),
                position);
}

static void add_index(Reader *reader, int64_t entry) {
  Lowering *op = reader->op;
  int64_t size = next_axis_size(reader), index = 0;
  require(op, reader->steps.items[entry] > 0, "a single index has a negative stride");
  Value given = entry_value(reader, BEGIN, entry);
  if (is_constant(given)) {
    index = entry_constant(reader, BEGIN, entry);
  } else {
    reader->offsets[reader->starts.count] = from_start(given, size);
  }
  require(op, index >= -size && index < size, "index %lld is out of range for an axis of size %lld",
          (long long)index, (long long)size);
  add_axis(reader, index < 0 ? index + size : index, 1, 1);
}

// A bound, counted from the start and kept within one step of the axis.
static int64_t read_bound(const Reader *reader, size_t which, int64_t entry, int64_t size) {
  bool ascends = reader->steps.items[entry] > 0;
  int64_t least = ascends ? 0 : -1, most = ascends ? size : size - 1;
  if (has_bit(which == BEGIN ? reader->begin_mask : reader->end_mask, entry))
    return ascends == (which == BEGIN) ? least : most;
  int64_t bound = entry_constant(reader, which, entry);
  if (bound < 0) bound += size;
  return bound < least ? least : bound > most ? most : bound;
}

// How far a range runs, if both its ends vary but stay that far apart; else -1.
static int64_t sliding_span(const Reader *reader, int64_t entry) {
  Value begin = input(reader->op, reader->first_input + BEGIN);
  if (has_bit(reader->begin_mask | reader->end_mask, entry) || is_constant(begin) ||
      is_constant(entry_value(reader, BEGIN, entry)))
    return -1;
  bool ascends = reader->steps.items[entry] > 0;
  Interval span = interval_of_difference(entry_value(reader, ascends ? END : BEGIN, entry),
                                         entry_value(reader, ascends ? BEGIN : END, entry));
  return interval_is_point(span) ? (int64_t)span.least : -1;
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
  vec_push(reader->op->arena, &reader->result_dims, count);
}

static void add_sliding_range(Reader *reader, int64_t entry, int64_t span) {
  Lowering *op = reader->op;
  int64_t size = next_axis_size(reader);
  require(op, span <= size, "a range of %lld does not fit an axis of size %lld", (long long)span,
          (long long)size);
  warn_of_assumption(
      op, "a range that moves at run time always lies within its axis",
      "TensorFlow cuts such a range short at an end, but the module shifts it back inside");
  add_elements(reader, reader->steps.items[entry], 0, span);
  // What a negative step takes below `begin` moves into the offset.
  int64_t *start = &vec_last(&reader->starts);
  Value begin = from_start(entry_value(reader, BEGIN, entry), size);
  reader->offsets[reader->starts.count - 1] = *start ? add(begin, int_like(begin, *start)) : begin;
  *start = 0;
}

static void add_range(Reader *reader, int64_t entry) {
  int64_t span = sliding_span(reader, entry);
  if (span >= 0) {
    add_sliding_range(reader, entry, span);
    return;
  }
  int64_t size = next_axis_size(reader), step = reader->steps.items[entry];
  int64_t begin = read_bound(reader, BEGIN, entry, size),
          end = read_bound(reader, END, entry, size);
  add_elements(reader, step, begin, step > 0 ? end - begin : begin - end);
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
    vec_push(reader->op->arena, &reader->result_dims, 1);
  } else {
    require(reader->op, reader->steps.items[entry] != 0, "a stride is zero");
    (has_bit(reader->shrink_mask, entry) ? add_index : add_range)(reader, entry);
  }
}

StridedSlice strided_slice_read(Lowering *op, Ints dims, size_t first_input) {
  int64_t entries = dim(input_of_rank(op, first_input + STRIDES, 1), 0);
  for (size_t which = BEGIN; which <= END; which++)
    require(op, dim(input_of_rank(op, first_input + which, 1), 0) == entries,
            "begin, end and strides should have one length");
  require(op, entries <= MOST_ENTRIES, "it has more than %d indices", MOST_ENTRIES);
  Reader reader = {op, first_input, dims, ints_input(op, first_input + STRIDES),
                   .offsets = NEW_ARRAY(op->arena, Value, dims.count)};
  reader.begin_mask = int_attr(op, "begin_mask");
  reader.end_mask = int_attr(op, "end_mask");
  reader.ellipsis_mask = int_attr(op, "ellipsis_mask");
  reader.new_axis_mask = int_attr(op, "new_axis_mask");
  reader.shrink_mask = int_attr(op, "shrink_axis_mask");
  for (int64_t entry = 0; entry < entries; entry++) read_entry(&reader, entry);
  add_whole_axes(&reader, spare_axes(&reader, entries));
  return (StridedSlice){INTS_OF(reader.starts), INTS_OF(reader.strides),
                        INTS_OF(reader.counts), INTS_OF(reader.reversed),
                        reader.offsets,         INTS_OF(reader.result_dims)};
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

Value strided_slice_take(Value x, const StridedSlice *part) {
  IntVec limits = {0};
  for (int64_t axis = 0; axis < length_of(part->counts); axis++)
    vec_push(builder_of(x)->arena, &limits, limit_of(part, axis));
  Value taken = slice(take_offsets(x, part), part->starts, INTS_OF(limits), part->strides);
  return reshape(reverse(taken, part->reversed), part->result_dims);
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

Value strided_slice_put(Value x, Value update, const StridedSlice *slice) {
  Builder *builder = builder_of(x);
  update = reshape(broadcast_to(update, slice->result_dims), slice->counts);
  update = reverse(update, slice->reversed);
  if (element_count(update) == 0) return x;
  Value old = take_offsets(x, slice);
  if (!ints_equal(dims_of(old), slice->counts)) {
    Value covered = spread(full(builder, TYPE_PRED, slice->counts, 1), dims_of(old), slice);
    update = choose(covered, spread(update, dims_of(old), slice), old);
  }
  return dynamic_update_slice(x, update, (Values){slice->offsets, dims_of(x).count});
}

static void lower_strided_slice(Lowering *op) {
  Value x = input(op, 0);
  StridedSlice slice = strided_slice_read(op, dims_of(x), 1);
  set_output(op, 0, strided_slice_take(x, &slice));
}

static void lower_strided_slice_gradient(Lowering *op) {
  Value gradient = input(op, 4);
  Value zeros = full(op->builder, type_of(gradient), shape_input(op, 0), 0);
  StridedSlice slice = strided_slice_read(op, dims_of(zeros), 1);
  set_output(op, 0, strided_slice_put(zeros, gradient, &slice));
}

static void lower_strided_slice_update(Lowering *op) {
  Value x = input(op, 0);
  StridedSlice slice = strided_slice_read(op, dims_of(x), 1);
  set_output(op, 0, strided_slice_put(x, input(op, 4), &slice));
}

const LoweringRule strided_slice_rules[] = {
    {"StridedSlice", lower_strided_slice},
    {"StridedSliceGrad", lower_strided_slice_gradient},
    {"TensorStridedSliceUpdate", lower_strided_slice_update},
    {0},
};
