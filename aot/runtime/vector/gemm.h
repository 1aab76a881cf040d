// Matrix products and direct convolutions. A tile of the result, a few rows by a few vectors, is
// summed in registers. Each element is summed in the order of the depth, whatever its tile.
#ifndef TFPREP_AOT_RUNTIME_VECTOR_GEMM_H
#define TFPREP_AOT_RUNTIME_VECTOR_GEMM_H

#include "aot/runtime/product.h"
#include "aot/runtime/vector/lanes.h"

// The widest tile that 32 or 16 registers can hold six rows of.
#if LANES == 16 || TFP_PATH == TFP_NEON
#define GEMM_VECTORS 4
#else
#define GEMM_VECTORS 2
#endif

#define GEMM_PANELS (LANES == 16 ? 4 : 1) // That such a tile reads.

// `count` rows are left, and the last vector has `last` lanes.
static TFP_INLINE void gemm_finish(const GemmStrip *strip, int rows, int vectors, ptrdiff_t first,
                                   vec_f32 sums[8][4], ptrdiff_t count, int last) {
  ptrdiff_t step = strip->out_step;
  if (strip->addend) {
    const float *addend = strip->addend + first * step;
    TFP_UNROLL
    for (int i = 0; i < rows; i++) {
      TFP_UNROLL
      for (ptrdiff_t j = 0; j < vectors; j++)
        sums[i][j] += vec_load(addend + j * LANES, j + 1 < vectors ? LANES : last);
      addend += i + 1 < count ? step : 0;
    }
  }
  if (strip->clamp.has_low) {
    TFP_UNROLL
    for (int i = 0; i < rows; i++) {
      TFP_UNROLL
      for (int j = 0; j < vectors; j++)
        sums[i][j] = vec_at_least(sums[i][j], vec_splat(strip->clamp.low));
    }
  }
  if (strip->clamp.has_high) {
    TFP_UNROLL
    for (int i = 0; i < rows; i++) {
      TFP_UNROLL
      for (int j = 0; j < vectors; j++)
        sums[i][j] = vec_at_most(sums[i][j], vec_splat(strip->clamp.high));
    }
  }
  float *out = strip->out + first * step;
  TFP_UNROLL
  for (int i = 0; i < rows; i++) {
    TFP_UNROLL
    for (ptrdiff_t j = 0; j < vectors; j++)
      vec_store(out + j * LANES, sums[i][j], j + 1 < vectors ? LANES : last);
    out += i + 1 < count ? step : 0;
  }
}

// Rows past the end repeat the last one, and are stored over it.
static TFP_INLINE void gemm_tile(const GemmStrip *strip, int rows, int vectors, ptrdiff_t first,
                                 const vec_f32 *bias, uintptr_t ahead) {
  vec_f32 sums[8][4];
  const float *left[8], *right = strip->right;
  ptrdiff_t panel_step = strip->panel_step;
  TFP_UNROLL
  for (int i = 0; i < rows; i++) {
    left[i] = strip->left + strip->offsets[first + i];
    TFP_UNROLL
    for (int j = 0; j < vectors; j++) sums[i][j] = bias[j];
  }
  const GemmRun *run = strip->runs;
  do {
    ptrdiff_t k = run->start;
    do {
      vec_f32 weights[4];
      TFP_UNROLL
      for (int j = 0; j < vectors; j++)
        weights[j] = vec_in_register(
            vec_load_all(right + j * LANES / PANEL * panel_step + j * LANES % PANEL));
      if (vectors > 1) vec_prefetch(ahead += strip->ahead_step);
      TFP_UNROLL
      for (int i = 0; i < rows; i++) {
#if TFP_PATH == TFP_NEON && !defined __clang__
        // GCC would load all the rows' elements first, and then have too few registers.
        if (i == 3 && rows * vectors > 20) __asm__ volatile("" ::: "memory");
#endif
        vec_f32 x = vec_splat(left[i][k]);
        TFP_UNROLL
        for (int j = 0; j < vectors; j++) sums[i][j] = vec_fma(x, weights[j], sums[i][j]);
      }
      right += PANEL;
    } while (++k != run->end);
  } while (++run != strip->runs_end);
  if (first + rows <= strip->rows && strip->last_lanes == LANES)
    gemm_finish(strip, rows, vectors, first, sums, rows, LANES);
  else gemm_finish(strip, rows, vectors, first, sums, strip->rows - first, strip->last_lanes);
}

// What the tile will touch when its sums are done.
static TFP_INLINE void gemm_prefetch_tile(const GemmStrip *strip, int rows, int vectors,
                                          ptrdiff_t first) {
  uintptr_t row =
      (uintptr_t)((strip->addend ? strip->addend : strip->out) + first * strip->out_step);
  for (int i = 0; i < rows; i++, row += sizeof(float) * (size_t)strip->out_step) {
    TFP_UNROLL
    for (int j = 0; j < vectors * LANES; j += PANEL) vec_prefetch(row + sizeof(float) * (size_t)j);
  }
}

static TFP_INLINE void gemm_strip(const GemmStrip *strip, int rows, int vectors) {
  vec_f32 bias[4];
  TFP_UNROLL
  for (ptrdiff_t j = 0; j < vectors; j++)
    bias[j] = strip->bias
                  ? vec_load(strip->bias + j * LANES, j + 1 < vectors ? LANES : strip->last_lanes)
                  : vec_splat(0);
  size_t tile = 0;
  for (ptrdiff_t first = 0; first < strip->rows; tile++) {
    uintptr_t ahead = strip->ahead + tile / GEMM_PANELS * strip->ahead_round +
                      tile % GEMM_PANELS * strip->ahead_stream;
    if (strip->is_far) gemm_prefetch_tile(strip, rows, vectors, first);
    ptrdiff_t rest = strip->rows - first;
    if (rows == 6 && (rest <= 4 || rest == 7 || rest == 8)) {
      gemm_tile(strip, 4, vectors, first, bias, ahead);
      first += 4;
    } else {
      gemm_tile(strip, rows, vectors, first, bias, ahead);
      first += rows;
    }
  }
}

static TFP_NOINLINE void gemm_strip1(const GemmStrip *strip) { gemm_strip(strip, 8, 1); }

static TFP_NOINLINE void gemm_strip2(const GemmStrip *strip) { gemm_strip(strip, 6, 2); }

#if GEMM_VECTORS == 4 || LANES == 8
static TFP_NOINLINE void gemm_strip3(const GemmStrip *strip) {
  gemm_strip(strip, GEMM_VECTORS == 4 ? 6 : 4, 3);
}
#endif

#if GEMM_VECTORS == 4
static TFP_NOINLINE void gemm_strip4(const GemmStrip *strip) { gemm_strip(strip, 6, 4); }
#endif

// Computes as many of these columns as suit a tile, and returns their count. A single vector makes
// a poor tile, so it is avoided where a strip can still start at a panel.
static TFP_INLINE ptrdiff_t gemm_next_strip(GemmStrip *strip, ptrdiff_t columns) {
  ptrdiff_t vectors = (columns + LANES - 1) / LANES;
  if (LANES == 16 && vectors == 5) vectors = 3;
  else if (vectors > GEMM_VECTORS && !(LANES == 8 && vectors == 3)) vectors = GEMM_VECTORS;
  columns = lesser(columns, vectors * LANES);
  strip->last_lanes = (int)(columns - (vectors - 1) * LANES);
  switch (vectors) {
#if GEMM_VECTORS == 4
  case 4: gemm_strip4(strip); break;
#endif
#if GEMM_VECTORS == 4 || LANES == 8
  case 3: gemm_strip3(strip); break;
#endif
  case 2: gemm_strip2(strip); break;
  default: gemm_strip1(strip);
  }
  return columns;
}

// `whole` describes the block, with all its runs and from column 0. It prefetches from
// `whole->ahead` on, or if that is 0, each strip prefetches the next one's panels.
static TFP_INLINE void gemm_block(const GemmStrip *whole, ptrdiff_t first_column,
                                  ptrdiff_t end_column) {
  GemmStrip strip = *whole;
  uintptr_t ahead = whole->ahead;
  const float *right = whole->right, *bias = whole->bias, *addend = whole->addend;
  for (; strip.runs != whole->runs_end; strip.runs = strip.runs_end) {
    ptrdiff_t depth = 0;
    for (strip.runs_end = strip.runs; strip.runs_end != whole->runs_end && depth < GEMM_PASS_DEPTH;
         strip.runs_end++)
      depth += strip.runs_end->end - strip.runs_end->start;
    strip.clamp.has_low = whole->clamp.has_low && strip.runs_end == whole->runs_end;
    strip.clamp.has_high = whole->clamp.has_high && strip.runs_end == whole->runs_end;
    size_t stretch = strip.ahead_step * (size_t)depth;
    strip.ahead_stream = whole->ahead ? stretch : sizeof(float) * (size_t)strip.panel_step;
    strip.ahead_round = whole->ahead ? stretch * GEMM_PANELS : stretch;
    for (ptrdiff_t n = first_column; n < end_column; n += gemm_next_strip(&strip, end_column - n)) {
      strip.right = right + n / PANEL * strip.panel_step + n % PANEL;
      strip.bias = bias ? bias + n : NULL;
      strip.addend = addend ? addend + n : NULL;
      strip.out = whole->out + n;
      strip.ahead =
          whole->ahead ? ahead : (uintptr_t)strip.right + GEMM_PANELS * strip.ahead_stream;
      ahead += stretch * ((size_t)(strip.rows + 5) / 6);
    }
    right += depth * PANEL;
    bias = NULL;
    addend = whole->out;
  }
}

// out = clamp(left * right + bias + addend), in the columns from `first_column`, which starts a
// panel. `bias` has one row; it and `addend` may be NULL, and `addend` may be `out`.
static TFP_NOINLINE void gemm(const Gemm *shape, const GemmRun *runs, const float *left,
                              const float *right, const float *bias, const float *addend,
                              float *out, ptrdiff_t rows, ptrdiff_t first_column,
                              ptrdiff_t end_column) {
  ptrdiff_t offsets[GEMM_MOST_ROWS + 8];
  GemmCursor cursor = {0, 0, 0, 0};
  GemmStrip block = {.bias = bias,
                     .offsets = offsets,
                     .runs = runs,
                     .runs_end = runs + shape->runs,
                     .out_step = shape->out_step,
                     .panel_step = shape->depth * PANEL};
  block.clamp = shape->clamp;
  block.is_far = shape->is_far;
  size_t rounds = (size_t)(lesser(shape->block_rows, rows) + 5) / 6 / GEMM_PANELS;
  size_t strips = (size_t)(end_column - first_column - 1) / GEMM_VECTORS / LANES + 1;
  size_t left_step = 6 * sizeof(float) * (size_t)lesser(shape->step, shape->depth) /
                         ((size_t)shape->depth * strips) +
                     1;
  block.ahead_step = rounds > 1 ? (63 + rounds) / rounds : 64;
  for (ptrdiff_t first = 0; first < rows; first += block.rows) {
    block.rows = lesser(shape->block_rows, rows - first);
    gemm_next_rows(shape, &cursor, offsets, block.rows);
    // The first block finds the right side far away, and the others only their own rows.
    if (first) {
      block.ahead =
          (uintptr_t)left + sizeof(float) * (size_t)(cursor.line + cursor.x * shape->step);
      block.ahead_step = left_step;
    }
    block.addend = addend ? addend + first * shape->out_step : NULL;
    for (ptrdiff_t i = 0; i <= shape->repeats; i++) {
      block.left = left + i * shape->left_repeat;
      block.right = right + i * shape->right_repeat;
      block.out = out + i * shape->out_repeat + first * shape->out_step;
      gemm_block(&block, first_column, end_column);
    }
  }
}

#endif
