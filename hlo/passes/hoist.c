// Moves what is the same in every iteration of a loop ahead of it. Constants, and what only
// broadcasts or relabels a value, stay inside: they cost nothing there, and would cost memory
// outside.
#include "hlo/passes/control_flow.h"
#include "hlo/passes/passes.h"

enum { GREATEST_GROWTH = 4 }; // As from a weight of one byte to its floating-point value.

static bool is_worth_hoisting(Value value) {
  HloOpcode opcode = opcode_of(value);
  if (opcode == HLO_RESHAPE || opcode == HLO_TUPLE || is_remade_inside(value)) return false;
  if (!shape_is_array(shape_of(value)) || hlo_variable_read(instruction_of(value)) >= 0)
    return false;
  int64_t stored = 0;
  for (size_t i = 0; i < operands_of(value).count; i++) {
    Value source = as_broadcast(operand_of(value, i)).source;
    if (opcode_of(source) != HLO_IOTA) stored = size_max(stored, byte_size(source));
  }
  return !is_elementwise(value) || byte_size(value) / GREATEST_GROWTH <= size_max(stored, 16);
}

static Value take_from_outside(LoopPlan *plan, const HloInstruction *inner, const Value *values) {
  (void)values;
  Value outside = ((const Value *)plan->state)[inner->index];
  return outside && is_worth_hoisting((Value)inner) ? outside : NULL;
}

static Value hoist(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  const OpenLoop *loop = open_loop(rewriter, old, operands.items[0]);
  if (!loop) return NULL;
  const bool *is_invariant = find_invariants(loop);
  bool moves = false;
  for (size_t i = 0; i < loop->body->instructions.count; i++)
    moves |= is_invariant[i] && is_worth_hoisting((Value)loop->body->instructions.items[i]);
  if (!moves) return NULL;
  LoopPlan plan = loop_plan(loop);
  plan.replace = take_from_outside;
  plan.state = copy_invariants(loop, is_invariant);
  return tuple(rewriter->builder, (Values){rebuild_loop(loop, &plan), loop->count});
}

const Pass hoist_pass = {"hoist", "loops relieved of invariant work", is_loop, .rewrite = hoist,
                         .waits = true};
