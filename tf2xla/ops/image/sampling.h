// Where each pixel of a resized axis reads the original, and with what weights. The positions are
// computed here in single precision, as TensorFlow does, so that no back end rounds them its way.
#ifndef TFPREP_TF2XLA_OPS_IMAGE_SAMPLING_H
#define TFPREP_TF2XLA_OPS_IMAGE_SAMPLING_H

#include "tf2xla/rule/rule.h"

typedef struct {
  int64_t from, to; // Both are positive.
  bool align_corners, half_pixel_centers;
} AxisResize;

// Tables of [to, width]. A tap that is not needed has the index `from`, just past the axis.
typedef struct {
  AxisResize axis;
  int64_t width;
  int64_t *indices;
  double *weights;
} Sampling;

// Of widths 1, 2 and 4.
Sampling sample_nearest(Lowering *op, AxisResize axis);
Sampling sample_linear(Lowering *op, AxisResize axis);
Sampling sample_cubic(Lowering *op, AxisResize axis);

Sampling sample_area(Lowering *op, AxisResize axis);

// By the filter that the attrs kernel_type and antialias choose.
Sampling sample_filtered(Lowering *op, AxisResize axis, float scale, float translation);

#endif
