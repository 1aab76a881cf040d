// The constant descriptions that drive the product kernels of aot/runtime/vector/. Every step and
// offset counts floats.
#ifndef TFPREP_AOT_RUNTIME_PRODUCT_H
#define TFPREP_AOT_RUNTIME_PRODUCT_H

#include "aot/runtime/packing.h"
#include "aot/runtime/target.h"

static TFP_INLINE ptrdiff_t lesser(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }

// How many of a window's taps lie less than `distance` from its start.
static TFP_INLINE ptrdiff_t taps_before(ptrdiff_t distance, ptrdiff_t taps, ptrdiff_t dilation) {
  return distance <= 0 ? 0 : lesser(taps, (distance + dilation - 1) / dilation);
}

// A row of the left side is a list of these stretches of memory: in a convolution, the lines of a
// window.
typedef struct {
  ptrdiff_t start, end;
} GemmRun;

// Some compilers take no infinity in an initialiser, hence the flags.
typedef struct {
  int has_low, has_high;
  float low, high;
} Clamp;

typedef struct {
  ptrdiff_t depth, runs;
  // The left side's rows are images of `height` lines of `width` rows. A count of 0 has no end.
  ptrdiff_t step, width, line_step, height, image_step;
  ptrdiff_t out_step;
  ptrdiff_t block_rows; // So many rows meet all the columns before the next do.
  ptrdiff_t even_rows;  // For gemm_small: how many evenly spaced rows usually come together.
  // Further products of the same shape, and how far apart they lie.
  ptrdiff_t repeats, left_repeat, right_repeat, out_repeat;
  Clamp clamp;
  int is_far; // The result is too large for the cache.
} Gemm;

// How far a walk over the left side's rows has come.
typedef struct {
  ptrdiff_t x, y, line, image;
} GemmCursor;

// The offsets of the next `count` rows, and then the last one again, to fill a tile.
static TFP_INLINE void gemm_next_rows(const Gemm *shape, GemmCursor *cursor, ptrdiff_t *offsets,
                                      ptrdiff_t count) {
  ptrdiff_t step = shape->step;
  for (ptrdiff_t i = 0; i < count;) {
    ptrdiff_t end = shape->width ? lesser(count, i + shape->width - cursor->x) : count;
    for (; i < end; i++, cursor->x++) offsets[i] = cursor->line + cursor->x * step;
    if (cursor->x != shape->width) continue;
    cursor->x = 0;
    cursor->line += shape->line_step;
    if (++cursor->y != shape->height) continue;
    cursor->y = 0;
    cursor->line = cursor->image += shape->image_step;
  }
  for (ptrdiff_t i = 0; i < 8; i++) offsets[count + i] = offsets[count - 1];
}

// One pass over a block of rows, for a few vectors of columns.
typedef struct {
  const float *left, *right, *bias, *addend;
  float *out;
  const ptrdiff_t *offsets; // Of the rows in `left`.
  const GemmRun *runs, *runs_end;
  ptrdiff_t rows, out_step, panel_step;
  // While it works, each tile prefetches a stretch of memory, `ahead_step` bytes for each step of
  // the depth. The tiles take turns among as many streams as a strip has panels.
  uintptr_t ahead;
  size_t ahead_step, ahead_stream, ahead_round;
  int last_lanes, is_far;
  Clamp clamp;
} GemmStrip;

// A 3x3 convolution of stride 1, cut into square tiles of its output. Each point of a transformed
// tile has a matrix of its own, with a row for each tile of a block.
typedef struct {
  ptrdiff_t height, width, top, left; // Of the input, and its padding.
  ptrdiff_t out_height, out_width, out_channels;
  ptrdiff_t tiles_down, tiles_across;
  ptrdiff_t in_step, in_point_step, sum_step, sum_point_step;
  Clamp clamp;
} Winograd;

// Copies the lines from `first` on of an image into a wider one, where each pixel has `step`
// floats. What lies outside the image, or everything if it is NULL, becomes zeros.
static TFP_INLINE void pad_lines(float *to, ptrdiff_t padded_width, ptrdiff_t step,
                                 const float *image, ptrdiff_t height, ptrdiff_t width,
                                 ptrdiff_t channels, ptrdiff_t left, ptrdiff_t first,
                                 ptrdiff_t count) {
  ptrdiff_t start = lesser(left, padded_width), end = lesser(left + width, padded_width);
  size_t bytes = sizeof(float) * (size_t)channels;
  for (ptrdiff_t y = first; y < first + count; y++, to += padded_width * step) {
    int is_inside = image && y >= 0 && y < height;
    for (ptrdiff_t x = 0; x < (is_inside ? start : end); x++) memset(to + x * step, 0, bytes);
    for (ptrdiff_t x = end; x < padded_width; x++) memset(to + x * step, 0, bytes);
    if (!is_inside) continue;
    const float *line = image + y * width * channels;
    if (channels == step) memcpy(to + start * step, line, bytes * (size_t)(end - start));
    else
      for (ptrdiff_t x = 0; x < end - start; x++)
        memcpy(to + (start + x) * step, line + x * channels, bytes);
  }
}

// Packs a right side that is not known until the model runs.
static TFP_INLINE void pack_panels(float *to, const float *from, ptrdiff_t depth,
                                   ptrdiff_t depth_step, ptrdiff_t columns, ptrdiff_t column_step) {
  const ptrdiff_t rest = columns % PANEL; // GCC's UBSan ignores a pragma on a loop that divides.
  for (ptrdiff_t n = 0; n < columns; n += PANEL) {
    for (ptrdiff_t k = 0; k < depth; k++, to += PANEL) {
      const float *row = from + k * depth_step + n * column_step;
      if (n + PANEL > columns) {
        memset(to, 0, sizeof(float) * PANEL);
        TFP_UNROLL
        for (ptrdiff_t j = 0; j < rest; j++) to[j] = row[j * column_step];
      } else if (column_step == 1) {
        memcpy(to, row, sizeof(float) * PANEL);
      } else {
        TFP_UNROLL
        for (ptrdiff_t j = 0; j < PANEL; j++) to[j] = row[j * column_step];
      }
    }
  }
}

#endif
