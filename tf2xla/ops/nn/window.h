// The attrs that convolutions, pools and their kin share: data_format, strides and padding.
#ifndef TFPREP_TF2XLA_OPS_NN_WINDOW_H
#define TFPREP_TF2XLA_OPS_NN_WINDOW_H

#include "tf2xla/rule/rule.h"

enum { PADDING_VALID, PADDING_SAME, PADDING_EXPLICIT };

// Where a batch of images has its axes. The batch is axis 0.
typedef struct {
  int64_t rank, feature;
  Ints spatial;
} ImageAxes;

// From the attr data_format, if the op has one; else the features are last. `rank` is at least 2.
ImageAxes image_axes(Lowering *op, int64_t rank);

// Of a list with a positive item for each axis, the spatial items. Refuses unless the others are 1.
Ints spatial_items(Lowering *op, ImageAxes axes, Ints list, const char *name);

// The same for an attr. If the op has no such attr, or it is empty, all are 1.
Ints spatial_attr(Lowering *op, ImageAxes axes, const char *name);

// A window dimension for each of `slid`, which are axes of an array of shape `dims`, padded as the
// attrs padding and explicit_paddings say. The lists have a positive item for each of `slid`;
// `dilations` may be NO_INTS.
WindowDimension *padded_window(Lowering *op, Ints dims, Ints slid, Ints sizes, Ints strides,
                               Ints dilations);

// Enough padding for ceil(size / stride) windows, with the odd element at the end.
void pad_same(Builder *builder, WindowDimension *window, int64_t size);

// The size of an axis with the window's padding.
int64_t padded_size(Builder *builder, const WindowDimension *window, int64_t size);

// How many elements a window spans, and how many times it fits along an axis of this size.
int64_t window_extent(Builder *builder, const WindowDimension *window);
int64_t window_placings(Builder *builder, const WindowDimension *window, int64_t size);

// What is left of `dims` when a window with a dimension for each axis has slid over it.
Ints windowed_dims(Builder *builder, Ints dims, Window window);

// The window that slides over the result of `window` on an axis of this size, to reach for each
// element of that axis the results that it went into, last first.
WindowDimension transposed_window(Builder *builder, const WindowDimension *window, int64_t size);

#endif
