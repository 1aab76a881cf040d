// The HLO evaluator: it folds constants while a graph is lowered, and runs whole modules.
#ifndef TFPREP_HLO_EVAL_EVAL_H
#define TFPREP_HLO_EVAL_EVAL_H

#include "hlo/ir/module.h"

typedef struct {
  const Literal *literal;        // NULL if the instruction does not fold. Then:
  const HloInstruction *culprit; // the instruction, or one in a computation that it calls,
  const char *reason;            // and a clause about it, such as "it draws random numbers".
} Folded;

// Evaluates one instruction from a literal for each operand, and reports nothing. The instruction
// obeys its shape handler; its callees are finished, but its own computation need not be. What
// depends on a parameter, a seed or a device does not fold, nor what passes LIMIT_FOLD_BYTES or
// LIMIT_FOLD_STEPS. The result is in `arena`, and may share bytes with operands and constants.
Folded hlo_fold(Arena *arena, const HloInstruction *instruction, const Literal *const *operands);

// The arrays of a run, with nested tuples flattened depth first and tokens left out.
typedef struct {
  const Literal *const *items;
  size_t count;
} Literals;

typedef struct {
  Literals arguments;
  const Location *origins; // Where each argument came from, for errors; may be NULL.
  uint64_t seed;           // For the rng opcode. seed_draw gives a fresh one.
  size_t most_iterations;  // Of all loops together; 0 for no limit.
} RunRequest;

// The shapes of the arrays that a run takes.
Shapes hlo_run_parameters(Arena *arena, const HloModule *module);

// Whether a run takes this many arrays. Reports if not.
bool hlo_run_takes(Arena *arena, const HloModule *module, size_t count);

// Adds made-up arrays to `arguments` until there are as many as a run takes. Returns false after
// reporting.
bool hlo_add_random_arguments(Arena *arena, const HloModule *module, uint64_t seed,
                              Literals *arguments);

// Floating-point numbers from -1 to 1, or integers from 0 to 9. Each stream has its own.
const Literal *random_array(Arena *arena, const Shape *shape, uint64_t seed, uint64_t stream);

// Safe from any thread, and never zero: the seeds of a process start at a random odd number, and
// step by two. Lowering never draws one.
uint64_t seed_draw(void);

// Runs a module that was verified with `strict`. The results are in `arena`, cut to their dynamic
// sizes, and may share bytes with arguments and constants. Returns false after reporting.
bool hlo_run(Arena *arena, const HloModule *module, RunRequest request, Literals *results);

#endif
