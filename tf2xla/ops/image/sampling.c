// The tap tables of each way to resize.
#include "tf2xla/ops/image/sampling.h"

#include <float.h>
#include <math.h>

#include "base/limits.h"

static Sampling sampling_new(Lowering *op, AxisResize axis, int64_t width) {
  int64_t count = size_multiply(op->builder, axis.to, width);
  require(op, count <= LIMIT_RESIZE_TAPS && axis.from < INT32_MAX,
          "resizing an axis from %lld to %lld needs too large a table: the limit is %d entries",
          (long long)axis.from, (long long)axis.to, LIMIT_RESIZE_TAPS);
  Sampling sampling = {axis, width, NEW_ARRAY(op->arena, int64_t, (size_t)count),
                       NEW_ARRAY(op->arena, double, (size_t)count)};
  for (int64_t i = 0; i < count; i++) {
    sampling.indices[i] = axis.from;
    sampling.weights[i] = 0;
  }
  return sampling;
}

// The pixel of the axis that is nearest to a whole `position`.
static int64_t within(AxisResize axis, double position) {
  return (int64_t)fmin(fmax(position, 0), (double)(axis.from - 1));
}

static void set_tap(Sampling *sampling, int64_t pixel, int64_t tap, double position,
                    double weight) {
  sampling->indices[pixel * sampling->width + tap] = within(sampling->axis, position);
  sampling->weights[pixel * sampling->width + tap] = weight;
}

static void normalise_weights(Sampling *sampling, int64_t pixel) {
  double *weights = sampling->weights + pixel * sampling->width, total = 0;
  for (int64_t tap = 0; tap < sampling->width; tap++) total += weights[tap];
  for (int64_t tap = 0; tap < sampling->width; tap++)
    weights[tap] = fabs(total) < 1000 * FLT_MIN ? 0 : weights[tap] / total;
}

static float step_of(AxisResize axis) {
  int64_t ends = axis.align_corners && axis.to > 1;
  return (float)(axis.from - ends) / (float)(axis.to - ends);
}

static float half_pixel(AxisResize axis) { return axis.half_pixel_centers ? 0.5F : 0; }

// Where a new pixel lies, counted from the original's edge, or from the centre of its first pixel.
static float from_edge(AxisResize axis, int64_t pixel) {
  return ((float)pixel + half_pixel(axis)) * step_of(axis);
}
static float from_centre(AxisResize axis, int64_t pixel) {
  return from_edge(axis, pixel) - half_pixel(axis);
}

Sampling sample_nearest(Lowering *op, AxisResize axis) {
  Sampling sampling = sampling_new(op, axis, 1);
  for (int64_t pixel = 0; pixel < axis.to; pixel++) {
    float position = from_edge(axis, pixel);
    set_tap(&sampling, pixel, 0, axis.align_corners ? roundf(position) : floorf(position), 1);
  }
  return sampling;
}

Sampling sample_linear(Lowering *op, AxisResize axis) {
  Sampling sampling = sampling_new(op, axis, 2);
  for (int64_t pixel = 0; pixel < axis.to; pixel++) {
    float position = from_centre(axis, pixel), fraction = position - floorf(position);
    set_tap(&sampling, pixel, 0, floorf(position), 1 - fraction);
    set_tap(&sampling, pixel, 1, ceilf(position), fraction);
  }
  return sampling;
}

// Mitchell and Netravali's family of cubics. With b = 0 it is Keys's, whose parameter is -c.
static double cubic(double b, double c, double x) {
  if (x >= 2) return 0;
  if (x < 1) return (((12 - 9 * b - 6 * c) * x + 12 * b + 6 * c - 18) * x * x + 6 - 2 * b) / 6;
  return ((((-b - 6 * c) * x + 6 * b + 30 * c) * x - 12 * b - 48 * c) * x + 8 * b + 24 * c) / 6;
}

// TensorFlow tabulates its cubic at this many points a pixel.
static const float cubic_steps = 1024;

// With half-pixel centres the cubic is softer, and taps beyond the edge are dropped, not clamped.
Sampling sample_cubic(Lowering *op, AxisResize axis) {
  Sampling sampling = sampling_new(op, axis, 4);
  for (int64_t pixel = 0; pixel < axis.to; pixel++) {
    float position = from_centre(axis, pixel), below = floorf(position);
    double fraction = rintf((position - below) * cubic_steps) / cubic_steps;
    for (int tap = 0; tap < 4; tap++) {
      double source = (double)below + tap - 1;
      double weight = cubic(0, axis.half_pixel_centers ? 0.5 : 0.75, fabs(tap - 1 - fraction));
      bool is_dropped = axis.half_pixel_centers && (double)within(axis, source) != source;
      set_tap(&sampling, pixel, tap, source, is_dropped ? 0 : weight);
    }
    normalise_weights(&sampling, pixel);
  }
  return sampling;
}

// Each original pixel counts by how much of it the new one covers.
Sampling sample_area(Lowering *op, AxisResize axis) {
  float step = step_of(axis);
  require(op, step > 0, "attr \"align_corners\" leaves no area to the pixels of an axis of size 1");
  int64_t width = 1;
  for (int64_t pixel = 0; pixel < axis.to && pixel < LIMIT_RESIZE_TAPS; pixel++) {
    int64_t touched = (int64_t)ceilf(from_edge(axis, pixel + 1)) - (int64_t)from_edge(axis, pixel);
    if (touched > width) width = touched;
  }
  Sampling sampling = sampling_new(op, axis, width);
  for (int64_t pixel = 0; pixel < axis.to; pixel++) {
    double start = from_edge(axis, pixel), end = from_edge(axis, pixel + 1);
    for (int64_t tap = 0; floor(start) + (double)tap < end; tap++) {
      double source = floor(start) + (double)tap;
      set_tap(&sampling, pixel, tap, source, (fmin(source + 1, end) - fmax(source, start)) / step);
    }
  }
  return sampling;
}

static double sinc(double x) {
  double angle = M_PI * x;
  return angle != 0 ? sin(angle) / angle : 1;
}

// Each takes a distance, which is not negative, and the radius of the filter.
static double lanczos(double x, double radius) {
  return x > radius ? 0 : sinc(x) * sinc(x / radius);
}
static double gaussian(double x, double radius) {
  return x >= radius ? 0 : exp(-4.5 * (x / radius) * (x / radius));
}
static double box(double x, double radius) { return 2 * x == radius ? 0.5 : 2 * x < radius; }
static double triangle(double x, double radius) { return fmax(1 - x / radius, 0); }
static double keys(double x, double radius) { return cubic(0, 0.5, 2 * x / radius); }
static double mitchell(double x, double radius) { return cubic(1.0 / 3, 1.0 / 3, 2 * x / radius); }

static const char filter_names[] =
    "lanczos1|lanczos3|lanczos5|gaussian|box|triangle|keyscubic|mitchellcubic";
static const struct {
  double (*weight)(double x, double radius);
  float radius;
} filters[] = {{lanczos, 1}, {lanczos, 3},  {lanczos, 5}, {gaussian, 1.5F},
               {box, 1},     {triangle, 1}, {keys, 2},    {mitchell, 2}};

Sampling sample_filtered(Lowering *op, AxisResize axis, float scale, float translation) {
  float step = 1 / scale, origin = -step * translation;
  require(op, scale > 0 && isfinite(step) && isfinite(origin),
          "cannot scale by %g and translate by %g", scale, translation);
  int filter = choice_attr(op, "kernel_type", filter_names);
  float stretch = bool_attr(op, "antialias") ? fmaxf(step, 1) : 1;
  float radius = filters[filter].radius, reach = radius * stretch;
  Sampling sampling = sampling_new(op, axis, within(axis, 2 * ceilf(reach)) + 1);
  for (int64_t pixel = 0; pixel < axis.to; pixel++) {
    float centre = ((float)pixel + 0.5F) * step;
    centre += origin;
    if (centre < 0 || centre > (float)axis.from) continue;
    int64_t first = within(axis, ceilf(centre - reach - 0.5F));
    int64_t last = within(axis, floorf(centre + reach - 0.5F));
    for (int64_t tap = 0; tap <= last - first && tap < sampling.width; tap++) {
      float distance = fabsf(((float)(first + tap) + 0.5F - centre) * (1 / stretch));
      set_tap(&sampling, pixel, tap, (double)(first + tap),
              filters[filter].weight(distance, radius));
    }
    normalise_weights(&sampling, pixel);
  }
  return sampling;
}
