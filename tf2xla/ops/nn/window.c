// Reads the attrs that lay a window over an image.
#include "tf2xla/ops/nn/window.h"

ImageAxes image_axes(Lowering *op, int64_t rank) {
  require(op, rank >= 2, "its input should have a batch axis and a feature axis");
  static const char formats[] = "NHWC|NDHWC|CHANNELS_LAST|NCHW|NCDHW|CHANNELS_FIRST";
  bool features_first = has_attr(op, "data_format") && choice_attr(op, "data_format", formats) >= 3;
  if (features_first) return (ImageAxes){rank, 1, axes_range(op->builder, 2, rank)};
  return (ImageAxes){rank, rank - 1, axes_range(op->builder, 1, rank - 1)};
}

Ints spatial_items(Lowering *op, ImageAxes axes, Ints list, const char *name) {
  require(op, length_of(list) == axes.rank, "%s should have %lld items, but has %zu", name,
          (long long)axes.rank, list.count);
  require(op, list.items[0] == 1 && list.items[axes.feature] == 1,
          "%s is %s, but should be 1 for the batch and the features", name,
          dims_text(op->builder, list));
  return dims_pick(op->builder, list, axes.spatial);
}

Ints spatial_attr(Lowering *op, ImageAxes axes, const char *name) {
  if (!has_attr(op, name) || !ints_attr(op, name).count)
    return dims_filled(op->builder, length_of(axes.spatial), 1);
  const char *subject = arena_format(op->arena, "attr \"%s\"", name).data;
  return spatial_items(op, axes, ints_attr(op, name), subject);
}

int64_t window_extent(Builder *builder, const WindowDimension *window) {
  return size_add(builder, size_multiply(builder, window->size - 1, window->window_dilation), 1);
}

void pad_same(Builder *builder, WindowDimension *window, int64_t size) {
  int64_t last_start = size ? (size - 1) / window->stride * window->stride : -window->stride;
  int64_t total = size_add(builder, last_start - size, window_extent(builder, window));
  if (total < 0) total = 0;
  window->padding_low = total / 2;
  window->padding_high = total - total / 2;
}

static void pad_explicitly(Lowering *op, WindowDimension *window, Ints dims, Ints slid) {
  Ints edges = ints_attr_of_length(op, "explicit_paddings", 2 * length_of(dims));
  for (int64_t i = 0; i < length_of(edges); i++)
    require(op, edges.items[i] == 0 || (edges.items[i] > 0 && ints_contain(slid, i / 2)),
            "attr \"explicit_paddings\" cannot pad axis %lld by %lld", (long long)(i / 2),
            (long long)edges.items[i]);
  for (size_t i = 0; i < slid.count; i++) {
    window[i].padding_low = edges.items[2 * slid.items[i]];
    window[i].padding_high = edges.items[2 * slid.items[i] + 1];
  }
}

int64_t padded_size(Builder *builder, const WindowDimension *window, int64_t size) {
  return size_add(builder, size, size_add(builder, window->padding_low, window->padding_high));
}

// A window may overhang the input, for an empty result, but only by less than two strides.
static void check_fit(Lowering *op, const WindowDimension *window, int64_t size) {
  Builder *builder = op->builder;
  int64_t padded = padded_size(builder, window, size);
  require(op, (window_extent(builder, window) - padded) / 2 < window->stride,
          "a window that spans %lld does not fit an axis of size %lld",
          (long long)window_extent(builder, window), (long long)padded);
}

WindowDimension *padded_window(Lowering *op, Ints dims, Ints slid, Ints sizes, Ints strides,
                               Ints dilations) {
  Builder *builder = op->builder;
  int padding = choice_attr(op, "padding", "VALID|SAME|EXPLICIT");
  WindowDimension *window = window_new(builder, length_of(slid));
  if (padding == PADDING_EXPLICIT) pad_explicitly(op, window, dims, slid);
  for (int64_t i = 0; i < length_of(slid); i++) {
    int64_t size = dims_at(builder, dims, slid.items[i]);
    window[i].size = dims_at(builder, sizes, i);
    window[i].stride = dims_at(builder, strides, i);
    if (dilations.count) window[i].window_dilation = dims_at(builder, dilations, i);
    require(op, window[i].size > 0 && window[i].stride > 0 && window[i].window_dilation > 0,
            "the window's sizes, strides and dilations should be positive");
    if (padding == PADDING_SAME) pad_same(builder, &window[i], size);
    check_fit(op, &window[i], size);
  }
  return window;
}

int64_t window_placings(Builder *builder, const WindowDimension *window, int64_t size) {
  int64_t room = padded_size(builder, window, size) - window_extent(builder, window);
  return room < 0 ? 0 : room / window->stride + 1;
}

Ints windowed_dims(Builder *builder, Ints dims, Window window) {
  IntVec result = {0};
  for (size_t axis = 0; axis < window.count; axis++)
    vec_push(builder->arena, &result,
             window_placings(builder, &window.items[axis], dims.items[axis]));
  return INTS_OF(result);
}

WindowDimension transposed_window(Builder *builder, const WindowDimension *window, int64_t size) {
  int64_t last_start = (window_placings(builder, window, size) - 1) * window->stride;
  return (WindowDimension){
      .size = window->size,
      .stride = 1,
      .padding_low = window_extent(builder, window) - 1 - window->padding_low,
      .padding_high = size_add(builder, size - 1 + window->padding_low, -last_start),
      .window_dilation = window->window_dilation,
      .base_dilation = window->stride,
  };
}
