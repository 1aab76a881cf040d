// Running a module on the evaluator. Each function returns false after reporting.
#ifndef TFPREP_DRIVER_RUN_H
#define TFPREP_DRIVER_RUN_H

#include "driver/module.h"
#include "hlo/eval/eval.h"

// The arguments are the arrays, and then those in the files. Tuples are flattened, depth first.
typedef struct {
  Literals arrays;         // A caller's own bytes, whose unused bits may hold anything.
  Vec(const char *) paths; // Of .npy files, or "-" for standard input.
  bool makes_up_the_rest;
  bool has_seed; // Else a fresh one is drawn.
  uint64_t seed;
  RunnableOptions checks;
} RunOptions;

// Verifies the module first. The results are in `arena`, and may share bytes with the arguments and
// the module's constants.
bool driver_run(Arena *arena, HloModule *module, const RunOptions *options, Literals *results);

// The arguments that a run with this seed would make up.
bool driver_make_up_arguments(Arena *arena, const HloModule *module, uint64_t seed,
                              Literals *arguments);

#endif
