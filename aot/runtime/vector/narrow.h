// Matrix products with so few columns that gemm would leave most lanes empty. Here the vectors lie
// along the depth, and the right side is dense columns.
#ifndef TFPREP_AOT_RUNTIME_VECTOR_NARROW_H
#define TFPREP_AOT_RUNTIME_VECTOR_NARROW_H

#include "aot/runtime/product.h"
#include "aot/runtime/vector/arithmetic.h"

enum { NARROW_MOST_ROWS = 8, NARROW_MOST_SUMS = 16 };

static TFP_INLINE void narrow_step(vec_f32 *sums, int rows, int columns, const float *const *left,
                                   ptrdiff_t k, const float *right, ptrdiff_t depth, int lanes) {
  vec_f32 x[NARROW_MOST_ROWS];
  TFP_UNROLL
  for (int i = 0; i < rows; i++) x[i] = vec_in_register(vec_load(left[i] + k, lanes));
  TFP_UNROLL
  for (int j = 0; j < columns; j++) {
    vec_f32 weights = vec_in_register(vec_load(right + j * depth, lanes));
    TFP_UNROLL
    for (int i = 0; i < rows; i++)
      sums[i * columns + j] = vec_fma(x[i], weights, sums[i * columns + j]);
  }
}

// Lane i of the result is the total of vector i, of `count` that it overwrites. Each round halves
// the number of vectors, and every total is added in the same order.
static TFP_INLINE vec_f32 narrow_totals(vec_f32 *sums, int count) {
  TFP_UNROLL
  for (int round = 0; round < 4; round++) {
    int distance = 1 << round;
    if (distance >= LANES) continue;
    vec_pred is_second = VEC_TEST((vec_lane_numbers() & (uint32_t)distance) != 0);
    TFP_UNROLL
    for (int i = 0; i < LANES; i += 2 * distance) {
      if (i >= count) continue;
      vec_f32 a = sums[i], b = sums[i + distance < count ? i + distance : i];
      vec_u32 others = vec_swap_lanes(vec_bits(vec_select(is_second, a, b)), (uint32_t)distance);
      sums[i] = vec_select(is_second, b, a) + vec_from_bits(others);
    }
  }
  return sums[0];
}

// Computes a tile, as `rows` rows of `columns` numbers. It writes whole vectors.
static TFP_INLINE void narrow_tile(const Gemm *shape, const GemmRun *runs, int rows, int columns,
                                   const float *start, const ptrdiff_t *offsets, const float *right,
                                   float *totals) {
  vec_f32 sums[NARROW_MOST_SUMS];
  const float *left[NARROW_MOST_ROWS];
  TFP_UNROLL
  for (int i = 0; i < rows; i++) {
    left[i] = start + offsets[i];
    TFP_UNROLL
    for (int j = 0; j < columns; j++) sums[i * columns + j] = vec_splat(0);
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
  for (int i = 0; i < rows * columns; i += LANES)
    vec_store_all(totals + i, narrow_totals(sums + i, rows * columns - i));
}

// As gemm does, for all the columns.
static TFP_INLINE void gemm_narrow(const Gemm *shape, const GemmRun *runs, int columns,
                                   const float *left, const float *right, const float *bias,
                                   const float *addend, float *out, ptrdiff_t rows) {
  enum { BLOCK = 48 };
  const int tile_rows = columns == 1   ? 8
                        : columns == 2 ? (LANES == 16 ? 8 : 4)
                        : LANES == 16  ? 4
                                       : 3;
  ptrdiff_t offsets[BLOCK + 8];
  float totals[BLOCK * GEMM_NARROW_COLUMNS + LANES], biases[BLOCK * GEMM_NARROW_COLUMNS];
  for (ptrdiff_t i = 0; bias && i < lesser(BLOCK, rows); i++)
    memcpy(biases + i * columns, bias, sizeof(float) * (size_t)columns);
  vec_f32 low = vec_splat(shape->clamp.has_low ? shape->clamp.low : -INFINITY);
  vec_f32 high = vec_splat(shape->clamp.has_high ? shape->clamp.high : INFINITY);
  GemmCursor cursor = {0, 0, 0, 0};
  for (ptrdiff_t first = 0; first < rows; first += BLOCK) {
    ptrdiff_t count = lesser(BLOCK, rows - first);
    gemm_next_rows(shape, &cursor, offsets, count);
    if (count == 1) narrow_tile(shape, runs, 1, columns, left, offsets, right, totals);
    for (ptrdiff_t i = 0; i < count && count > 1; i += tile_rows)
      narrow_tile(shape, runs, tile_rows, columns, left, offsets + i, right, totals + i * columns);
    ptrdiff_t joined = shape->out_step == columns ? count : 1; // Rows that count as one.
    for (ptrdiff_t i = 0; i < count; i += joined) {
      for (ptrdiff_t j = 0; j < joined * columns; j += LANES) {
        ptrdiff_t at = (first + i) * shape->out_step + j;
        int lanes = lanes_until(joined * columns, j);
        vec_f32 value = vec_load(totals + i * columns + j, lanes);
        if (bias) value += vec_load(biases + j, lanes);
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
