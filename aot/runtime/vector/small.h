// Matrix products that are so small that gemm would spend much of its time between tiles. This code
// is inlined where its shape is constant, so that its steps become offsets and its tiles fit the
// shape. It sums in the same order as gemm.
#ifndef TFPREP_AOT_RUNTIME_VECTOR_SMALL_H
#define TFPREP_AOT_RUNTIME_VECTOR_SMALL_H

#include "aot/runtime/vector/gemm.h"

// With fewer lanes a tile takes longer, and a copy of the code for each shape gains nothing.
#if LANES < 16 || defined TFP_LARGE_PROGRAM || defined __OPTIMIZE_SIZE__
static TFP_INLINE void gemm_small(const Gemm *shape, const GemmRun *runs, const float *left,
                                  const float *right, const float *bias, const float *addend,
                                  float *out, ptrdiff_t rows, ptrdiff_t first_column,
                                  ptrdiff_t end_column) {
  gemm(shape, runs, left, right, bias, addend, out, rows, first_column, end_column);
}
#else
// The first `done` rows belong to the tile before too, which may have overwritten their addend.
// Loops over the vectors have a fixed count, or Clang keeps the sums of a single one in memory.
static TFP_INLINE void small_tile(const Gemm *shape, const GemmRun *runs, int rows, int vectors,
                                  int last_lanes, const float *left, const float *right,
                                  const float *bias, const float *addend, float *out,
                                  ptrdiff_t done) {
  vec_f32 sums[GEMM_SMALL_ROWS][4];
  TFP_UNROLL
  for (ptrdiff_t j = 0; j < 4; j++) {
    if (j >= vectors) continue;
    vec_f32 start =
        bias ? vec_load(bias + j * LANES, j + 1 < vectors ? LANES : last_lanes) : vec_splat(0);
    TFP_UNROLL
    for (int i = 0; i < rows; i++) sums[i][j] = start;
  }
  const GemmRun *run = runs;
  do {
    const float *at = left + run->start, *end = left + run->end;
    do {
      vec_f32 weights[4];
      TFP_UNROLL
      for (int j = 0; j < 4; j++)
        if (j < vectors) weights[j] = vec_load_all(right + j * shape->depth * PANEL);
      TFP_UNROLL
      for (int i = 0; i < rows; i++) {
        vec_f32 x = vec_splat(at[i * shape->step]);
        TFP_UNROLL
        for (int j = 0; j < 4; j++) {
          if (j >= vectors) continue;
          weights[j] = vec_in_register(weights[j]);
          sums[i][j] = vec_fma(x, weights[j], sums[i][j]);
        }
      }
      right += PANEL;
      __asm__("" : "+r"(at)); // Or GCC carries what windows share from step to step, as scalars.
    } while (++at != end);
  } while (++run != runs + shape->runs);
  TFP_UNROLL
  for (int i = 0; i < rows; i++) {
    TFP_UNROLL
    for (ptrdiff_t j = 0; j < 4; j++) {
      if (j >= vectors || (addend && i < done)) continue;
      ptrdiff_t to = i * shape->out_step + j * LANES;
      int lanes = j + 1 < vectors ? LANES : last_lanes;
      vec_f32 sum = addend ? sums[i][j] + vec_load(addend + to, lanes) : sums[i][j];
      if (shape->clamp.has_low) sum = vec_at_least(sum, vec_splat(shape->clamp.low));
      if (shape->clamp.has_high) sum = vec_at_most(sum, vec_splat(shape->clamp.high));
      vec_store(out + to, sum, lanes);
    }
  }
}

// A strip of columns, for `count` evenly spaced rows. The last tile overlaps the one before.
static TFP_INLINE void small_strip(const Gemm *shape, const GemmRun *runs, int vectors,
                                   int last_lanes, const float *left, const float *right,
                                   const float *bias, const float *addend, float *out,
                                   ptrdiff_t count, ptrdiff_t column) {
  const ptrdiff_t most = lesser(GEMM_SMALL_ROWS, 24 / vectors);
  const ptrdiff_t tiles = (shape->even_rows + most - 1) / most;
  const int rows = (int)((shape->even_rows + tiles - 1) / tiles);
  for (ptrdiff_t next = 0; next < count; next += rows) {
    ptrdiff_t first = lesser(next, count - rows), to = first * shape->out_step + column;
    small_tile(shape, runs, rows, vectors, last_lanes, left + first * shape->step,
               right + column * shape->depth, bias ? bias + column : NULL,
               addend ? addend + to : NULL, out + to, next - first);
  }
}

// Seven or eight rows are one tile if it is three vectors wide.
static TFP_INLINE void small_line(const Gemm *shape, const GemmRun *runs, const float *left,
                                  const float *right, const float *bias, const float *addend,
                                  float *out, ptrdiff_t count, ptrdiff_t columns) {
  const ptrdiff_t all = (columns + LANES - 1) / LANES;
  const ptrdiff_t most = shape->even_rows == 7 || shape->even_rows == 8 ? 3 : 4;
  const ptrdiff_t strips = (all + most - 1) / most, vectors = (all + strips - 1) / strips;
  const ptrdiff_t whole = columns - columns % (vectors * LANES), rest = columns - whole;
  for (ptrdiff_t n = 0; n < whole; n += vectors * LANES)
    small_strip(shape, runs, (int)vectors, LANES, left, right, bias, addend, out, count, n);
  if (rest)
    small_strip(shape, runs, (int)((rest + LANES - 1) / LANES), (int)((rest - 1) % LANES + 1), left,
                right, bias, addend, out, count, whole);
}

// As gemm does, for whole lines of rows. It leaves to gemm what its tiles do not fit.
static TFP_INLINE void gemm_small(const Gemm *shape, const GemmRun *runs, const float *left,
                                  const float *right, const float *bias, const float *addend,
                                  float *out, ptrdiff_t rows, ptrdiff_t first_column,
                                  ptrdiff_t end_column) {
  const ptrdiff_t count = shape->width ? shape->width : rows;
  if (first_column || count < lesser(shape->even_rows, GEMM_SMALL_ROWS)) {
    gemm(shape, runs, left, right, bias, addend, out, rows, first_column, end_column);
    return;
  }
  for (ptrdiff_t i = 0; i <= shape->repeats; i++) {
    for (ptrdiff_t first = 0, line = 0; first < rows; first += count, line++) {
      ptrdiff_t from = i * shape->left_repeat, to = first * shape->out_step;
      if (shape->width)
        from += line / shape->height * shape->image_step + line % shape->height * shape->line_step;
      small_line(shape, runs, left + from, right + i * shape->right_repeat, bias,
                 addend ? addend + to : NULL, out + i * shape->out_repeat + to, count, end_column);
    }
  }
}
#endif

#endif
