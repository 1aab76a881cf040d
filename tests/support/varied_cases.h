// Small seeded modules for the opcodes that the back end rewrites or has a kernel for, with their
// attributes varied, and a way to compare two runs of one.
#ifndef TFPREP_TESTS_SUPPORT_VARIED_CASES_H
#define TFPREP_TESTS_SUPPORT_VARIED_CASES_H

#include "hlo/eval/eval.h"

typedef struct {
  const char *text;
  HloModule *module;
  Literals arguments, expected; // The evaluator's results.
} VariedCase;

// Consecutive seeds go through the families in turn.
VariedCase varied_case(Arena *arena, uint64_t seed);

// The same for the modules of testdata/expand. In both, the arguments are small integers.
enum { WRITTEN_CASE_COUNT = 5 };
VariedCase written_case(Arena *arena, uint64_t seed);

// Fails the test unless the results are the expected ones, but for rounding.
void assert_case_results(const VariedCase *own, Literals results);

#endif
