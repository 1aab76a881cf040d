// The transforms of Winograd's F(4x4, 3x3) and F(2x2, 3x3), as Lavin and Gray apply them to
// convolutions. A tile of `side` outputs has side + 2 points each way, and between the transforms
// each point is a matrix product over the channels.
#ifndef TFPREP_AOT_RUNTIME_VECTOR_WINOGRAD_H
#define TFPREP_AOT_RUNTIME_VECTOR_WINOGRAD_H

#include "aot/runtime/product.h"
#include "aot/runtime/vector/lanes.h"

static TFP_INLINE vec_f32 winograd_add(vec_f32 sum, float factor, vec_f32 x) {
  return vec_fma(vec_splat(factor), x, sum);
}

// The input's transform along one line.
static TFP_INLINE void winograd_spread(int side, const float *from, ptrdiff_t from_step, float *to,
                                       ptrdiff_t to_step) {
  const float a = WINOGRAD_NEAR, b = WINOGRAD_FAR;
  vec_f32 x[6], y[6];
  TFP_UNROLL
  for (int i = 0; i < side + 2; i++) x[i] = vec_in_register(vec_load_all(from + i * from_step));
  if (side == 2) {
    y[0] = x[2] - x[0];
    y[1] = x[2] + x[1];
    y[2] = x[2] - x[1];
    y[3] = x[3] - x[1];
  } else {
    vec_f32 even_a = winograd_add(x[4], -b * b, x[2]), odd_a = winograd_add(x[3], -b * b, x[1]);
    vec_f32 even_b = winograd_add(x[4], -a * a, x[2]), odd_b = winograd_add(x[3], -a * a, x[1]);
    y[0] = winograd_add(even_a, -a * a, winograd_add(x[2], -b * b, x[0]));
    y[1] = winograd_add(even_a, a, odd_a);
    y[2] = winograd_add(even_a, -a, odd_a);
    y[3] = winograd_add(even_b, b, odd_b);
    y[4] = winograd_add(even_b, -b, odd_b);
    y[5] = winograd_add(winograd_add(x[5], -b * b, x[3]), -a * a, odd_a);
  }
  TFP_UNROLL
  for (int i = 0; i < side + 2; i++) vec_store_all(to + i * to_step, y[i]);
}

// The output's transform along one line.
static TFP_INLINE void winograd_gather(int side, const float *from, ptrdiff_t step, vec_f32 *y) {
  const float a = WINOGRAD_NEAR, b = WINOGRAD_FAR;
  vec_f32 x[6];
  TFP_UNROLL
  for (int i = 0; i < side + 2; i++) x[i] = vec_in_register(vec_load_all(from + i * step));
  vec_f32 even_a = x[1] + x[2], odd_a = x[1] - x[2];
  if (side == 2) {
    y[0] = x[0] + even_a;
    y[1] = odd_a + x[3];
  } else {
    vec_f32 even_b = x[3] + x[4], odd_b = x[3] - x[4];
    y[0] = x[0] + even_a + even_b;
    y[1] = winograd_add(odd_a * a, b, odd_b);
    y[2] = winograd_add(even_a * (a * a), b * b, even_b);
    y[3] = winograd_add(winograd_add(x[5], a * a * a, odd_a), b * b * b, odd_b);
  }
}

// Copies what there is of a tile that reaches past the image, or past the last channel.
static TFP_INLINE void winograd_patch(const Winograd *shape, int side, const float *image,
                                      ptrdiff_t channels, ptrdiff_t top, ptrdiff_t left, int count,
                                      float *patch) {
  for (ptrdiff_t y = top; y < top + side + 2; y++) {
    size_t width = (size_t)y < (size_t)shape->height ? (size_t)shape->width : 0;
    TFP_UNROLL
    for (int j = 0; j < side + 2; j++, patch += LANES)
      vec_store_all(patch, (size_t)(left + j) < width
                               ? vec_load(image + (y * shape->width + left + j) * channels, count)
                               : vec_splat(0));
  }
}

// The pixels of the tile after the next, but for those that earlier tiles have read.
static TFP_INLINE void winograd_prefetch(int side, const float *corner, ptrdiff_t line,
                                         ptrdiff_t channels) {
  for (ptrdiff_t i = 2; i < side + 2; i++) {
    TFP_UNROLL
    for (int j = 2 * side + 2; j < 3 * side + 2; j++)
      vec_prefetch((uintptr_t)corner + sizeof(float) * (size_t)(i * line + j * channels));
  }
}

// Transforms `count` tiles from `first` on. It writes whole vectors, so past the last channel.
static TFP_INLINE void winograd_input(const Winograd *shape, int side, const float *input,
                                      ptrdiff_t channels, float *to, ptrdiff_t first,
                                      ptrdiff_t count) {
  ptrdiff_t points = side + 2, line = shape->width * channels, point_step = shape->in_point_step;
  ptrdiff_t across = first % shape->tiles_across, down = first / shape->tiles_across;
  const float *image = input + down / shape->tiles_down * shape->height * line;
  down %= shape->tiles_down;
  TFP_ALIGNED float patch[36 * LANES], half[36 * LANES];
  for (; count > 0; count--, to += shape->in_step) {
    ptrdiff_t top = down * side - shape->top, left = across * side - shape->left;
    int is_inside =
        top >= 0 && left >= 0 && top + points <= shape->height && left + points <= shape->width;
    for (ptrdiff_t c = 0; c < channels; c += LANES) {
      if (is_inside && c + LANES <= channels) {
        const float *from = image + top * line + left * channels + c;
        for (ptrdiff_t i = 0; i < points; i++)
          winograd_spread(side, from + i * line, channels, half + i * LANES, points * LANES);
        if (c % PANEL == 0) winograd_prefetch(side, from, line, channels);
      } else {
        winograd_patch(shape, side, image + c, channels, top, left, lanes_left(channels, c), patch);
        for (ptrdiff_t i = 0; i < points; i++)
          winograd_spread(side, patch + i * points * LANES, LANES, half + i * LANES,
                          points * LANES);
      }
      for (ptrdiff_t j = 0; j < points; j++)
        winograd_spread(side, half + j * points * LANES, LANES, to + j * points * point_step + c,
                        point_step);
    }
    if (++across < shape->tiles_across) continue;
    across = 0;
    if (++down < shape->tiles_down) continue;
    down = 0;
    image += shape->height * line;
  }
}

// One vector of channels of one tile, of which `height` by `width` pixels exist.
static TFP_INLINE void winograd_finish(const Winograd *shape, int side, const float *sums,
                                       vec_f32 bias, const float *addend, float *out,
                                       ptrdiff_t height, ptrdiff_t width, int count) {
  ptrdiff_t points = side + 2, step = shape->out_channels, point_step = shape->sum_point_step;
  vec_f32 y[4], low = vec_splat(shape->clamp.has_low ? shape->clamp.low : -INFINITY);
  vec_f32 high = vec_splat(shape->clamp.has_high ? shape->clamp.high : INFINITY);
  TFP_ALIGNED float half[24 * LANES];
  for (ptrdiff_t j = 0; j < points; j++) {
    winograd_gather(side, sums + j * points * point_step, point_step, y);
    TFP_UNROLL
    for (int i = 0; i < side; i++) vec_store_all(half + (i * points + j) * LANES, y[i]);
  }
  for (ptrdiff_t i = 0, at = 0; i < height; i++, at += shape->out_width * step) {
    winograd_gather(side, half + i * points * LANES, LANES, y);
    TFP_UNROLL
    for (int j = 0; j < side; j++) {
      if (j >= width) break;
      vec_f32 value = y[j] + bias;
      if (addend) value += vec_load(addend + at + j * step, count);
      vec_store(out + at + j * step, vec_at_most(vec_at_least(value, low), high), count);
    }
  }
}

// Turns the sums of those tiles into their pixels, and finishes them as gemm does.
static TFP_INLINE void winograd_output(const Winograd *shape, int side, const float *sums,
                                       const float *bias, const float *addend, float *out,
                                       ptrdiff_t first, ptrdiff_t count, ptrdiff_t first_column,
                                       ptrdiff_t end_column) {
  ptrdiff_t across = first % shape->tiles_across, down = first / shape->tiles_across;
  ptrdiff_t image = down / shape->tiles_down;
  down %= shape->tiles_down;
  for (; count > 0; count--, sums += shape->sum_step) {
    ptrdiff_t top = down * side, left = across * side;
    ptrdiff_t height = lesser(side, shape->out_height - top);
    ptrdiff_t width = lesser(side, shape->out_width - left);
    ptrdiff_t at =
        ((image * shape->out_height + top) * shape->out_width + left) * shape->out_channels;
    for (ptrdiff_t n = first_column; n < end_column; n += LANES) {
      int lanes = lanes_left(end_column, n);
      vec_f32 shift = bias ? vec_load(bias + n, lanes) : vec_splat(0);
      if (lanes == LANES && width == side && !addend)
        winograd_finish(shape, side, sums + n, shift, NULL, out + at + n, height, side, LANES);
      else
        winograd_finish(shape, side, sums + n, shift, addend ? addend + at + n : NULL, out + at + n,
                        height, width, lanes);
    }
    if (++across < shape->tiles_across) continue;
    across = 0;
    if (++down < shape->tiles_down) continue;
    down = 0;
    image++;
  }
}

static TFP_NOINLINE void winograd2_input(const Winograd *shape, const float *input,
                                         ptrdiff_t channels, float *to, ptrdiff_t first,
                                         ptrdiff_t count) {
  winograd_input(shape, 2, input, channels, to, first, count);
}

static TFP_NOINLINE void winograd4_input(const Winograd *shape, const float *input,
                                         ptrdiff_t channels, float *to, ptrdiff_t first,
                                         ptrdiff_t count) {
  winograd_input(shape, 4, input, channels, to, first, count);
}

static TFP_NOINLINE void winograd2_output(const Winograd *shape, const float *sums,
                                          const float *bias, const float *addend, float *out,
                                          ptrdiff_t first, ptrdiff_t count, ptrdiff_t first_column,
                                          ptrdiff_t end_column) {
  winograd_output(shape, 2, sums, bias, addend, out, first, count, first_column, end_column);
}

static TFP_NOINLINE void winograd4_output(const Winograd *shape, const float *sums,
                                          const float *bias, const float *addend, float *out,
                                          ptrdiff_t first, ptrdiff_t count, ptrdiff_t first_column,
                                          ptrdiff_t end_column) {
  winograd_output(shape, 4, sums, bias, addend, out, first, count, first_column, end_column);
}

#endif
