// Any number of rows, from routines that each take a fixed number.
#ifndef TFPREP_AOT_RUNTIME_BATCH_H
#define TFPREP_AOT_RUNTIME_BATCH_H

#include "aot/runtime/target.h"

typedef struct {
  size_t rows;
  void (*run)(unsigned char *workspace, const unsigned char *weights, const void *const *arguments,
              void *const *results);
} rt_batch_size;

typedef struct {
  size_t row_bytes; // 0 if the array has no rows.
  size_t spare;     // Where the workspace has room for the smallest batch of it.
} rt_batch_array;

typedef struct {
  const rt_batch_size *sizes; // The largest first.
  size_t size_count;
  const rt_batch_array *arguments, *results;
  size_t argument_count, result_count;
} rt_batches;

// Fills `bytes` bytes with copies of a pattern, of which the last may be cut short.
static inline void *rt_repeat(void *to, size_t bytes, const void *pattern, size_t pattern_bytes) {
  for (size_t at = 0; at < bytes; at += pattern_bytes)
    memcpy((unsigned char *)to + at, pattern,
           bytes - at < pattern_bytes ? bytes - at : pattern_bytes);
  return to;
}

// Fewer rows than the smallest batch are copied into the workspace, and repeated to fill it.
// `spare_results` has room for a pointer to each result.
static inline void rt_run_few_rows(const rt_batches *batches, unsigned char *workspace,
                                   const unsigned char *weights, size_t rows,
                                   const void **arguments, void **results, void **spare_results) {
  const rt_batch_size *smallest = &batches->sizes[batches->size_count - 1];
  for (size_t i = 0; i < batches->argument_count; i++) {
    size_t row_bytes = batches->arguments[i].row_bytes;
    if (row_bytes)
      arguments[i] = rt_repeat(workspace + batches->arguments[i].spare, smallest->rows * row_bytes,
                               arguments[i], rows * row_bytes);
  }
  for (size_t i = 0; i < batches->result_count; i++)
    spare_results[i] =
        batches->results[i].row_bytes ? workspace + batches->results[i].spare : results[i];
  smallest->run(workspace, weights, arguments, spare_results);
  for (size_t i = 0; i < batches->result_count; i++)
    if (batches->results[i].row_bytes)
      memcpy(results[i], spare_results[i], rows * batches->results[i].row_bytes);
}

// It moves the pointers in `arguments` and `results` on as it goes.
static inline void rt_run_rows(const rt_batches *batches, unsigned char *workspace,
                               const unsigned char *weights, size_t rows, const void **arguments,
                               void **results, void **spare_results) {
  for (const rt_batch_size *size = batches->sizes; size < batches->sizes + batches->size_count;
       size++) {
    for (; rows >= size->rows; rows -= size->rows) {
      size->run(workspace, weights, arguments, results);
      for (size_t i = 0; i < batches->argument_count; i++)
        if (batches->arguments[i].row_bytes)
          arguments[i] = (const char *)arguments[i] + size->rows * batches->arguments[i].row_bytes;
      for (size_t i = 0; i < batches->result_count; i++)
        if (batches->results[i].row_bytes)
          results[i] = (char *)results[i] + size->rows * batches->results[i].row_bytes;
    }
  }
  if (rows) rt_run_few_rows(batches, workspace, weights, rows, arguments, results, spare_results);
}

#endif
