// Products of one row and a matrix, which go as fast as the matrix can be read.
#ifndef TFPREP_AOT_RUNTIME_VECTOR_GEMV_H
#define TFPREP_AOT_RUNTIME_VECTOR_GEMV_H

#include "aot/runtime/product.h"
#include "aot/runtime/vector/arithmetic.h"

// A panel's rows take turns among this many sets of sums, so that no sum waits for itself.
#define GEMV_TURNS (LANES >= 8 ? 4 : LANES == 4 ? 2 : 1)

static TFP_INLINE void gemv_step(vec_f32 *sums, float x, const float *weights) {
  TFP_UNROLL
  for (ptrdiff_t j = 0; j < PANEL / LANES; j++)
    sums[j] = vec_fma(vec_splat(x), vec_load_all(weights + j * LANES), sums[j]);
}

// As gemm does, for one dense row.
static TFP_NOINLINE void gemv(const float *left, const float *right, const float *bias,
                              const float *addend, float *out, ptrdiff_t depth,
                              ptrdiff_t first_column, ptrdiff_t end_column, float low, float high) {
  right += first_column * depth;
  for (ptrdiff_t n = first_column; n < end_column; n += PANEL) {
    vec_f32 sums[GEMV_TURNS][PANEL / LANES];
    TFP_UNROLL
    for (int i = 0; i < GEMV_TURNS * PANEL / LANES; i++)
      sums[i % GEMV_TURNS][i / GEMV_TURNS] = vec_splat(0);
    ptrdiff_t whole = depth - depth % GEMV_TURNS;
    for (ptrdiff_t k = 0; k < whole; k += GEMV_TURNS) {
      TFP_UNROLL
      for (int i = 0; i < GEMV_TURNS; i++, right += PANEL) gemv_step(sums[i], left[k + i], right);
    }
    for (ptrdiff_t k = whole; k < depth; k++, right += PANEL) gemv_step(sums[0], left[k], right);
    TFP_UNROLL
    for (ptrdiff_t j = 0; j < PANEL / LANES; j++) {
      ptrdiff_t at = n + j * LANES;
      if (at >= end_column) break;
      int count = (int)lesser(end_column - at, LANES);
      vec_f32 sum = sums[0][j];
      TFP_UNROLL
      for (int i = 1; i < GEMV_TURNS; i++) sum += sums[i][j];
      if (bias) sum += vec_load(bias + at, count);
      if (addend) sum += vec_load(addend + at, count);
      vec_store(out + at, vec_at_most(vec_at_least(sum, vec_splat(low)), vec_splat(high)), count);
    }
  }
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

// For a matrix that is not packed, whose rows are dense and `step` apart.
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
