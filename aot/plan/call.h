// What the planner knows of the function that computes an instruction.
#ifndef TFPREP_AOT_PLAN_CALL_H
#define TFPREP_AOT_PLAN_CALL_H

#include "hlo/ir/module.h"

typedef enum {
  ARGUMENT_INPUT,   // `index` counts the arrays of the operands, with tuples flattened.
  ARGUMENT_OUTPUT,  // `index` counts those of the result.
  ARGUMENT_SCRATCH, // `index` is an offset in the call's scratch memory.
  ARGUMENT_WEIGHTS, // `index` is an offset in the weights.
} ArgumentKind;

typedef struct {
  ArgumentKind kind;
  ElementType type;
  int64_t index;
  bool allows_in_place; // An input that may be the same memory as output 0.
  bool is_updated;      // An output that starts as a copy of the input `initial`.
  int64_t initial;
} KernelArgument;

typedef struct {
  const struct CFunction *function; // NULL if there is nothing to compute.
  const KernelArgument *arguments;
  size_t argument_count;
  int64_t scratch_bytes;
  int parts; // How many calls share the work, each told its number; 0 for one plain call.
} KernelCall;

#endif
