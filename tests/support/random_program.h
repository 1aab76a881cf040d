// Random, valid HLO programs with their arguments, for comparing two ways of running a module.
//
// The generator bounds the rounding error of every value that it makes. Only exact values reach a
// comparison, a conversion to integers or any other step function, so no legal reordering of the
// arithmetic changes a result by more than its tolerance, and most results have none.
#ifndef TFPREP_TESTS_SUPPORT_RANDOM_PROGRAM_H
#define TFPREP_TESTS_SUPPORT_RANDOM_PROGRAM_H

#include "hlo/eval/eval.h"

typedef struct {
  bool non_finite;   // NaNs and infinities occur, so the program needs strict mathematics.
  bool common_types; // Only pred, integers of 8 bits or more, f32 and f64.
  size_t steps;      // How many operations the entry tries to add; 0 for a random number.
} RandomProgramOptions;

// Two elements agree if they differ by at most absolute + relative * |expected|.
typedef struct {
  double absolute, relative;
} Tolerance;

typedef struct {
  HloModule *module;           // It verifies with `strict`.
  Literals arguments;          // As hlo_run takes them.
  const Tolerance *tolerances; // One for each result.
} RandomProgram;

RandomProgram random_program(Arena *arena, uint64_t seed, RandomProgramOptions options);

// The first difference between two runs' results, or NULL. Any NaN equals any other, and -0 is 0.
const char *random_program_mismatch(const RandomProgram *program, Literals expected,
                                    Literals actual);

#endif
