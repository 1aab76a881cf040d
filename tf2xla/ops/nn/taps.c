// Gathers the taps of windows, and scatters them back.
#include "tf2xla/ops/nn/taps.h"

// The axes that the taps of an array of this rank have over from it.
static Ints untouched_axes(Value indices, int64_t rank, int64_t axis) {
  return axes_except(builder_of(indices), rank + rank_of(indices) - 1,
                     (Ints){(const int64_t[]){axis, rank}, dims_of(indices).count});
}

Value read_taps(Value x, int64_t axis, Value indices) {
  Builder *builder = builder_of(x);
  if (!element_count(x) || !element_count(indices)) {
    Ints outputs = dims_with(builder, dims_of(x), axis, dim(indices, 0));
    return full(builder, type_of(x),
                dims_concat(builder, outputs, dims_from(builder, dims_of(indices), 1)), 0);
  }
  GatherDims dims = {
      .offset_dims = untouched_axes(indices, rank_of(x), axis),
      .collapsed_slice_dims = INTS(axis),
      .start_index_map = INTS(axis),
      .index_vector_dim = rank_of(indices),
      .slice_sizes = dims_with(builder, dims_of(x), axis, 1),
  };
  return gather(x, indices, &dims);
}

Value sum_taps(Value taps, int64_t axis, Value indices, int64_t size) {
  Builder *builder = builder_of(taps);
  int64_t rank = rank_of(taps) - rank_of(indices) + 1;
  Ints result = dims_with(builder, dims_slice(builder, dims_of(taps), 0, rank), axis, size);
  Value zeros = full(builder, type_of(taps), result, 0);
  if (!element_count(taps) || !size) return zeros;
  ScatterDims dims = {
      .update_window_dims = untouched_axes(indices, rank, axis),
      .inserted_window_dims = INTS(axis),
      .scatter_dims_to_operand_dims = INTS(axis),
      .index_vector_dim = rank_of(indices),
  };
  return scatter(zeros, indices, taps, reducer(builder, HLO_ADD, type_of(taps)), &dims);
}

static bool is_trivial(const WindowDimension *window) {
  return window->size == 1 && window->stride == 1 && !window->padding_low && !window->padding_high;
}

static Value multiples(Builder *builder, ElementType type, Ints dims, int64_t axis, int64_t step) {
  Value counts = iota(builder, type, dims, axis);
  return step == 1 ? counts : multiply(counts, scalar_int(builder, type, step));
}

// [positions, taps], into the padded axis.
static Value window_indices(Builder *builder, const WindowDimension *window, int64_t size) {
  ElementType type = padded_size(builder, window, size) > INT32_MAX ? TYPE_S64 : TYPE_S32;
  Ints dims = INTS(window_placings(builder, window, size), window->size);
  Value starts = multiples(builder, type, dims, 0, window->stride);
  return add(starts, multiples(builder, type, dims, 1, window->window_dilation));
}

// The sizes of the axes that window_taps adds, before it merges them.
static Ints tap_counts(Builder *builder, Window window) {
  IntVec counts = {0};
  for (size_t axis = 0; axis < window.count; axis++)
    if (!is_trivial(&window.items[axis]))
      vec_push(builder->arena, &counts, window.items[axis].size);
  return INTS_OF(counts);
}

Value window_taps(Value x, Value filler, Window window) {
  Builder *builder = builder_of(x);
  Ints dims = dims_of(x);
  for (int64_t axis = 0; axis < length_of(dims); axis++) {
    const WindowDimension *each = &window.items[axis];
    if (is_trivial(each)) continue;
    x = pad_axis(x, filler, axis, each->padding_low, each->padding_high);
    x = read_taps(x, axis, window_indices(builder, each, dims.items[axis]));
  }
  int64_t count = dims_product(builder, tap_counts(builder, window));
  return reshape(x, dims_insert(builder, windowed_dims(builder, dims, window), -1, count));
}

Value sum_window_taps(Value taps, Ints dims, Window window) {
  Builder *builder = builder_of(taps);
  Value x = reshape(taps, dims_concat(builder, windowed_dims(builder, dims, window),
                                      tap_counts(builder, window)));
  for (int64_t axis = length_of(dims) - 1; axis >= 0; axis--) {
    const WindowDimension *each = &window.items[axis];
    if (is_trivial(each)) continue;
    int64_t size = dims.items[axis];
    x = sum_taps(x, axis, window_indices(builder, each, size), padded_size(builder, each, size));
    x = slice_axis(x, axis, each->padding_low, each->padding_low + size);
  }
  return x;
}
