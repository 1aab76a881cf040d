// Products of a few rows and a matrix, which go as fast as the matrix can be read.
#ifndef TFPREP_AOT_RUNTIME_VECTOR_GEMV_H
#define TFPREP_AOT_RUNTIME_VECTOR_GEMV_H

#include "aot/runtime/product.h"
#include "aot/runtime/vector/arithmetic.h"

static TFP_INLINE void gemv_step(vec_f32 sums[3][PANEL / LANES], int rows, const float *left,
                                 ptrdiff_t step, const float *right) {
  TFP_UNROLL
  for (ptrdiff_t j = 0; j < PANEL / LANES; j++) {
    vec_f32 weights = vec_load_all(right + j * LANES);
    if (rows > 1) weights = vec_in_register(weights);
    TFP_UNROLL
    for (int i = 0; i < rows; i++)
      sums[i][j] = vec_fma(vec_splat(left[i * step]), weights, sums[i][j]);
  }
}

// The steps of the depth take turns among several sets of sums, so that no sum waits for itself.
// The totals end up in the first set.
static TFP_INLINE void gemv_panel(vec_f32 sums[4][3][PANEL / LANES], int rows, const float *left,
                                  ptrdiff_t step, const float *right, ptrdiff_t depth) {
  const int sets = (LANES == 16  ? 4
                    : LANES == 1 ? 1
                                 : LANES / (rows > 1 ? 4 : 2)),
            vectors = PANEL / LANES;
  TFP_UNROLL
  for (int t = 0; t < sets; t++) {
    TFP_UNROLL
    for (int i = 0; i < rows * vectors; i++) sums[t][i / vectors][i % vectors] = vec_splat(0);
  }
  ptrdiff_t whole = depth - depth % sets;
  for (ptrdiff_t k = 0; k < whole; k += sets) {
    TFP_UNROLL
    for (int t = 0; t < sets; t++, right += PANEL)
      gemv_step(sums[t], rows, left + k + t, step, right);
  }
  for (ptrdiff_t k = whole; k < depth; k++, right += PANEL)
    gemv_step(sums[0], rows, left + k, step, right);
  TFP_UNROLL
  for (int t = 1; t < sets; t++) {
    TFP_UNROLL
    for (int i = 0; i < rows * vectors; i++)
      sums[0][i / vectors][i % vectors] += sums[t][i / vectors][i % vectors];
  }
}

// As gemm does, for up to three rows that are dense and evenly spaced.
static TFP_INLINE void gemv(const Gemm *shape, int rows, const float *left, const float *right,
                            const float *bias, const float *addend, float *out,
                            ptrdiff_t first_column, ptrdiff_t end_column) {
  for (ptrdiff_t n = first_column; n < end_column; n += PANEL) {
    vec_f32 sums[4][3][PANEL / LANES];
    gemv_panel(sums, rows, left, shape->step, right + n * shape->depth, shape->depth);
    TFP_UNROLL
    for (ptrdiff_t j = 0; j < PANEL / LANES; j++) {
      ptrdiff_t column = n + j * LANES;
      if (column >= end_column) break;
      int count = (int)lesser(end_column - column, LANES);
      TFP_UNROLL
      for (int i = 0; i < rows; i++) {
        ptrdiff_t at = i * shape->out_step + column;
        vec_f32 sum = sums[0][i][j];
        if (bias) sum += vec_load(bias + column, count);
        if (addend) sum += vec_load(addend + at, count);
        if (shape->clamp.has_low) sum = vec_at_least(sum, vec_splat(shape->clamp.low));
        if (shape->clamp.has_high) sum = vec_at_most(sum, vec_splat(shape->clamp.high));
        vec_store(out + at, sum, count);
      }
    }
  }
}

static TFP_NOINLINE void gemv1(const Gemm *shape, const float *left, const float *right,
                               const float *bias, const float *addend, float *out,
                               ptrdiff_t first_column, ptrdiff_t end_column) {
  gemv(shape, 1, left, right, bias, addend, out, first_column, end_column);
}

static TFP_NOINLINE void gemv2(const Gemm *shape, const float *left, const float *right,
                               const float *bias, const float *addend, float *out,
                               ptrdiff_t first_column, ptrdiff_t end_column) {
  gemv(shape, 2, left, right, bias, addend, out, first_column, end_column);
}

static TFP_NOINLINE void gemv3(const Gemm *shape, const float *left, const float *right,
                               const float *bias, const float *addend, float *out,
                               ptrdiff_t first_column, ptrdiff_t end_column) {
  gemv(shape, 3, left, right, bias, addend, out, first_column, end_column);
}

static TFP_INLINE void gemv_add_rows(const float *left, const float *right, ptrdiff_t step,
                                     float *out, int rows, ptrdiff_t columns) {
  for (ptrdiff_t n = 0; n < columns; n += LANES) {
    int count = lanes_left(columns, n);
    vec_f32 sum = vec_load(out + n, count);
    TFP_UNROLL
    for (int i = 0; i < rows; i++)
      sum = vec_fma(vec_splat(left[i]), vec_load(right + i * step + n, count), sum);
    vec_store(out + n, sum, count);
  }
}

// For one row and a matrix that is not packed, whose rows are dense and `step` apart.
static TFP_NOINLINE void gemv_by_rows(const float *left, const float *right, ptrdiff_t step,
                                      float *out, ptrdiff_t depth, ptrdiff_t columns) {
  memset(out, 0, sizeof(float) * (size_t)columns);
  for (ptrdiff_t k = 0; k + 8 <= depth; k += 8)
    gemv_add_rows(left + k, right + k * step, step, out, 8, columns);
  for (ptrdiff_t k = depth - depth % 8; k < depth; k++)
    gemv_add_rows(left + k, right + k * step, step, out, 1, columns);
}

// Likewise, where the columns are dense.
static TFP_NOINLINE void gemv_by_columns(const float *left, const float *right, ptrdiff_t step,
                                         float *out, ptrdiff_t depth, ptrdiff_t columns) {
  for (ptrdiff_t n = 0; n < columns; n++) {
    const float *column = right + n * step;
    vec_f32 sums[4] = {vec_splat(0), vec_splat(0), vec_splat(0), vec_splat(0)};
    ptrdiff_t whole = depth - depth % ((ptrdiff_t)4 * LANES);
    for (ptrdiff_t k = 0; k < whole;) {
      TFP_UNROLL
      for (int i = 0; i < 4; i++, k += LANES)
        sums[i] = vec_fma(vec_load_all(left + k), vec_load_all(column + k), sums[i]);
    }
    for (ptrdiff_t k = whole; k < depth; k += LANES) {
      int count = lanes_left(depth, k);
      sums[0] = vec_fma(vec_load(left + k, count), vec_load(column + k, count), sums[0]);
    }
    out[n] = vec_reduce('+', (sums[0] + sums[1]) + (sums[2] + sums[3]));
  }
}

#endif
