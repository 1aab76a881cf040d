// A proof that a model treats each row of a batch alone, and alike at every batch size.
#ifndef TFPREP_HLO_ROWS_ROWS_H
#define TFPREP_HLO_ROWS_ROWS_H

#include "hlo/ir/module.h"

// The model at one batch size. Its parameters are arrays, and its result is a tuple of arrays.
typedef struct {
  const HloModule *module;
  int64_t rows;
} BatchModule;

// For each parameter and each result, the elements in a row, which lie together. It is 0 for an
// array that has no rows.
typedef struct {
  Ints parameters, results;
} RowLengths;

typedef enum {
  ROWS_INDEPENDENT,
  ROWS_MIXED,       // A row gets something from other rows.
  ROWS_BY_POSITION, // A row's result depends on its place in the batch.
  ROWS_BY_SIZE,     // The modules compute different things.
  ROWS_WITH_EFFECT,
  ROWS_UNPROVEN,
} RowVerdict;

typedef struct {
  RowVerdict verdict;
  const HloInstruction *culprit; // NULL if the rows are independent.
} RowFinding;

// Whether there is one function that gives each row of the results from that row of the parameters,
// and from those that have no rows, in both modules. The larger has at least 2 rows; to test it
// alone, give it twice. A result that `lengths` does not reach is not looked at.
RowFinding hlo_compare_rows(Context *context, BatchModule larger, BatchModule smaller,
                            RowLengths lengths);

// Whether a result is a parameter, unchanged.
bool hlo_returns_parameter(Arena *arena, const HloModule *module, size_t result, size_t parameter);

#endif
