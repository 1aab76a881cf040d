// The attrs that convolutions, pools and their kin share: data_format, strides and padding.
#ifndef TFPREP_TF2XLA_OPS_WINDOW_H
#define TFPREP_TF2XLA_OPS_WINDOW_H

#include "tf2xla/lower/rule.h"

// Where a batch of images has its axes. The batch is axis 0.
typedef struct {
  int64_t rank, feature;
  Ints spatial;
} ImageAxes;

// From the attr data_format, if the op has one; else the features are last. `rank` is at least 2.
ImageAxes image_axes(Lowering *op, int64_t rank);

// Of a list with a positive item for each axis, the spatial items. Refuses unless the others are 1.
Ints spatial_items(Lowering *op, ImageAxes axes, Ints list, const char *name);

// The same for an attr. If the op has no such attr, all are 1.
Ints spatial_attr(Lowering *op, ImageAxes axes, const char *name);

// A window dimension for each of `slid`, which are axes of an array of shape `dims`, padded as the
// attrs padding and explicit_paddings say. The lists have a positive item for each of `slid`;
// `dilations` may be NO_INTS.
WindowDimension *padded_window(Lowering *op, Ints dims, Ints slid, Ints sizes, Ints strides,
                               Ints dilations);

#endif
