// Matrix products with so few columns that gemm would leave most lanes empty. Here the vectors lie
// along the depth, and the right side is dense columns.
#ifndef TFPREP_AOT_RUNTIME_VECTOR_NARROW_H
#define TFPREP_AOT_RUNTIME_VECTOR_NARROW_H

#include "aot/runtime/product.h"
#include "aot/runtime/vector/arithmetic.h"

static TFP_INLINE void narrow_step(vec_f32 sums[6][GEMM_NARROW_COLUMNS], int rows, int columns,
                                   const float *const *left, ptrdiff_t k, const float *right,
                                   ptrdiff_t depth, int lanes) {
  vec_f32 x[6];
  TFP_UNROLL
  for (int i = 0; i < rows; i++) x[i] = vec_in_register(vec_load(left[i] + k, lanes));
  TFP_UNROLL
  for (int j = 0; j < columns; j++) {
    vec_f32 weights = vec_in_register(vec_load(right + j * depth, lanes));
    TFP_UNROLL
    for (int i = 0; i < rows; i++) sums[i][j] = vec_fma(x[i], weights, sums[i][j]);
  }
}

// Computes a tile, as `rows` rows of `columns` numbers.
static TFP_INLINE void narrow_tile(const Gemm *shape, const GemmRun *runs, int rows, int columns,
                                   const float *start, const ptrdiff_t *offsets, const float *right,
                                   float *totals) {
  vec_f32 sums[6][GEMM_NARROW_COLUMNS];
  const float *left[6];
  TFP_UNROLL
  for (int i = 0; i < rows; i++) {
    left[i] = start + offsets[i];
    TFP_UNROLL
    for (int j = 0; j < columns; j++) sums[i][j] = vec_splat(0);
  }
  for (const GemmRun *run = runs; run != runs + shape->runs; run++) {
    ptrdiff_t k = run->start;
    for (; k + LANES <= run->end; k += LANES, right += LANES)
      narrow_step(sums, rows, columns, left, k, right, shape->depth, LANES);
    if (k == run->end) continue;
    int rest = (int)((size_t)(run->end - k) % LANES);
    narrow_step(sums, rows, columns, left, k, right, shape->depth, rest);
    right += rest;
  }
  TFP_UNROLL
  for (int i = 0; i < rows * columns; i++)
    totals[i] = vec_reduce('+', sums[i / columns][i % columns]);
}

// As gemm does, for all the columns.
static TFP_INLINE void gemm_narrow(const Gemm *shape, const GemmRun *runs, int columns,
                                   const float *left, const float *right, const float *bias,
                                   const float *addend, float *out, ptrdiff_t rows) {
  enum { BLOCK = 24 };
  const int tile_rows = columns == 1 ? 6 : columns == 2 ? 4 : 3;
  ptrdiff_t offsets[BLOCK + 8];
  float totals[BLOCK * GEMM_NARROW_COLUMNS];
  vec_f32 low = vec_splat(shape->clamp.has_low ? shape->clamp.low : -INFINITY);
  vec_f32 high = vec_splat(shape->clamp.has_high ? shape->clamp.high : INFINITY);
  GemmCursor cursor = {0, 0, 0, 0};
  for (ptrdiff_t first = 0; first < rows; first += BLOCK) {
    ptrdiff_t count = lesser(BLOCK, rows - first);
    gemm_next_rows(shape, &cursor, offsets, count);
    for (ptrdiff_t i = 0; i < count; i += tile_rows)
      narrow_tile(shape, runs, tile_rows, columns, left, offsets + i, right, totals + i * columns);
    for (ptrdiff_t i = 0; i < count; i++) {
      for (int j = 0; j < columns; j += LANES) {
        ptrdiff_t at = (first + i) * shape->out_step + j;
        int lanes = lanes_left(columns, j);
        vec_f32 value = vec_load(totals + i * columns + j, lanes);
        if (bias) value += vec_load(bias + j, lanes);
        if (addend) value += vec_load(addend + at, lanes);
        vec_store(out + at, vec_at_most(vec_at_least(value, low), high), lanes);
      }
    }
  }
}

static TFP_NOINLINE void gemm_narrow1(const Gemm *shape, const GemmRun *runs, const float *left,
                                      const float *right, const float *bias, const float *addend,
                                      float *out, ptrdiff_t rows) {
  gemm_narrow(shape, runs, 1, left, right, bias, addend, out, rows);
}

static TFP_NOINLINE void gemm_narrow2(const Gemm *shape, const GemmRun *runs, const float *left,
                                      const float *right, const float *bias, const float *addend,
                                      float *out, ptrdiff_t rows) {
  gemm_narrow(shape, runs, 2, left, right, bias, addend, out, rows);
}

static TFP_NOINLINE void gemm_narrow3(const Gemm *shape, const GemmRun *runs, const float *left,
                                      const float *right, const float *bias, const float *addend,
                                      float *out, ptrdiff_t rows) {
  gemm_narrow(shape, runs, 3, left, right, bias, addend, out, rows);
}

static TFP_NOINLINE void gemm_narrow4(const Gemm *shape, const GemmRun *runs, const float *left,
                                      const float *right, const float *bias, const float *addend,
                                      float *out, ptrdiff_t rows) {
  gemm_narrow(shape, runs, 4, left, right, bias, addend, out, rows);
}

#endif
