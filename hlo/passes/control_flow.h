// What the passes over loops and branches share: tuples as flat lists, and building a loop anew.
#ifndef TFPREP_HLO_PASSES_CONTROL_FLOW_H
#define TFPREP_HLO_PASSES_CONTROL_FLOW_H

#include "hlo/analysis/loops.h"
#include "hlo/build/control.h"
#include "hlo/passes/match.h"
#include "hlo/passes/rewrite.h"

// The values inside nested tuples, depth first, and the reverse, which moves `*next` past them.
Values leaves_of(Value value);
Value from_leaves(Builder *builder, const Shape *shape, const Value **next);

// Whether a tuple instruction makes it, with no tuple inside.
bool is_flat_tuple(Value value);

// Whether a loop's or a conditional's computations can be copied into new ones: they take and give
// regular values, and no pair of instructions reaches out of them.
bool can_rebuild_callees(const HloInstruction *old);

// Whether the first parameter is read only an element at a time.
bool reads_by_element(const HloComputation *computation);

// For each element of an old instruction's tuple, whether anything reads it. If `is_live` is given,
// only the instructions that it marks count.
bool *find_elements_read(const Rewriter *rewriter, const HloInstruction *old, const bool *is_live);

// What costs less to make again in an inner computation than to pass in, and that value made in the
// current one. Any other value is returned as it is.
bool is_remade_inside(Value value);
Value remake_inside(Value value);

static inline bool is_loop(const HloInstruction *old) { return old->opcode == HLO_WHILE; }

// A loop of the old module whose state is a flat tuple that is read by element, with its new parts.
typedef struct {
  Rewriter *rewriter;
  const HloInstruction *old;
  HloInstruction loop; // For hlo/analysis/loops.h. It has the new operand and callees.
  const HloComputation *body, *condition;
  size_t count; // Of variables.
  HloInstruction *start;
  HloComputation *callees[2];
} OpenLoop;

// NULL if the loop is not of that form.
OpenLoop *open_loop(Rewriter *rewriter, const HloInstruction *old, Value start);

static inline Value initial_value(const OpenLoop *loop, size_t variable) {
  return (Value)loop->start->operands[variable];
}
static inline Value next_value(const OpenLoop *loop, size_t variable) {
  return (Value)loop->body->root->operands[variable];
}

// For each instruction of the body, whether it has the same value in every iteration and may run
// even if the loop does not; and copies of those ahead of the loop, with NULL for the others.
bool *find_invariants(const OpenLoop *loop);
Value *copy_invariants(const OpenLoop *loop, const bool *is_invariant);

typedef struct LoopPlan LoopPlan;

// How the new loop differs. Each array is by variable.
struct LoopPlan {
  Value *initial;      // A variable may change its shape, if `replace` sees to all that read it.
  bool *keeps_initial; // It is not carried: inside and afterwards it is its initial value.
  size_t *same_as;     // Itself, or an earlier variable that always has the same value.
  // A value for an instruction of the body, or NULL to copy it. `values` has those before it.
  Value (*replace)(LoopPlan *plan, const HloInstruction *inner, const Value *values);
  void *state;
};

// The plan that changes nothing, but that invariant variables are not carried.
LoopPlan loop_plan(const OpenLoop *loop);

// Returns each variable's last value.
Value *rebuild_loop(const OpenLoop *loop, LoopPlan *plan);

#endif
