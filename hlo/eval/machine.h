// The interpreter, and what the handler for an opcode sees of it.
#ifndef TFPREP_HLO_EVAL_MACHINE_H
#define TFPREP_HLO_EVAL_MACHINE_H

#include "base/table.h"
#include "hlo/eval/object.h"
#include "hlo/ir/module.h"

typedef struct {
  Arena *arena;
  Heap heap;
  Table plans, lambdas; // By the address of a computation.
  bool is_folding;      // Limits apply, and there is no seed and no device.
  size_t steps, depth;
  size_t iterations, most_iterations; // Of loops; the second is 0 for no limit.
  uint64_t seed, draws;               // The key and the counter of the rng opcode.
  uint64_t state_advance;             // The sum of the deltas of rng-get-and-update-state.
  bool has_stand_ins;                 // See Refusal.
  const HloInstruction *culprit;
  const char *reason; // Why the machine stopped.
} Machine;

// A value that cannot be made may yet be unneeded, as one element of a tuple. So in a run a
// stand-in takes its place, and the machine stops only if a result, a loop's test or an effect
// needs that.
typedef struct Refusal {
  const HloInstruction *culprit;
  const char *reason;
} Refusal;

// The evaluation of one instruction.
typedef struct {
  Machine *machine;
  const HloInstruction *instruction;
  const Shape *shape; // The instruction's, or its dynamic sizes.
  Object **operands;  // A reference to each, dropped when the step ends.
  size_t operand_count;
  Object *result;
  Arena *scratch;
} Step;

Machine *machine_new(Context *context);
void machine_free(Machine *machine);

// Both take over a reference to each input, and return NULL if the machine has stopped. After that
// it can only be freed, so no handler needs to release anything on its way out.
Object *machine_step(Machine *machine, const HloInstruction *instruction, Object **operands);
Object *machine_call(Machine *machine, const HloComputation *computation, Object **arguments);
// As machine_call, but the result may hold stand-ins.
Object *machine_pass_through(Machine *machine, const HloComputation *computation,
                             Object **arguments);

// Stops the machine, and returns false. `reason` is a clause about the instruction, and static.
bool step_refuse(Step *step, const char *reason);
// Counts work that the sizes of arrays do not bound. Returns false if folding has run out of it.
bool step_spend(Step *step, size_t steps);
// Zeros of a shape that may be too large; NULL after refusing.
Object *step_zeros(Step *step, const Shape *shape);
// Memory that lasts until the step ends.
Arena *step_scratch(Step *step);

static inline Heap *step_heap(Step *step) { return &step->machine->heap; }
static inline Array step_operand(const Step *step, size_t index) {
  return step->operands[index]->array;
}

// Where XLA lets precisions mix, an operand's type may not be the one that a handler works in.
static inline Array step_operand_as(Step *step, size_t index, ElementType type) {
  Array array = step_operand(step, index);
  return array.type == type ? array : array_as(step_scratch(step), array, type);
}

// Takes over the step's reference.
static inline Object *step_take(Step *step, size_t index) {
  Object *operand = step->operands[index];
  step->operands[index] = NULL;
  return operand;
}

// The result, or one element of it if it is a tuple.
static inline Array step_output(const Step *step, size_t index) {
  return (step->result->elements ? step->result->elements[index] : step->result)->array;
}

static inline Span computation_key(const HloComputation *const *computation) {
  return (Span){(const char *)computation, sizeof *computation};
}

#endif
