// Drops the comparisons, clamps and selects that the ranges of their integer operands decide, such
// as those that keep a loop's counter within the array that it indexes.
#include "hlo/analysis/ranges.h"

#include "hlo/passes/control_flow.h"
#include "hlo/passes/passes.h"

enum { UNDECIDED = -1, CONSTANT = -2 };

static bool can_be_decided(const HloInstruction *old) {
  HloOpcode opcode = old->opcode;
  return (opcode == HLO_COMPARE || opcode == HLO_MAXIMUM || opcode == HLO_MINIMUM ||
          opcode == HLO_CLAMP || opcode == HLO_REMAINDER) &&
         type_is(hlo_operand_shape(old, 0)->type, KIND_INTEGER) && is_elementwise((Value)old);
}

// The operand that an instruction always gives, or one of the two above. A select whose predicate
// is decided falls to the algebra.
static int decide(const HloInstruction *instruction, const Interval *ranges) {
  if (!can_be_decided(instruction)) return UNDECIDED;
  Interval a = ranges[instruction->operands[0]->index], b = ranges[instruction->operands[1]->index];
  if (interval_is_point(ranges[instruction->index])) return CONSTANT;
  switch (instruction->opcode) {
  case HLO_MAXIMUM: return a.least >= b.most ? 0 : b.least >= a.most ? 1 : UNDECIDED;
  case HLO_MINIMUM: return a.most <= b.least ? 0 : b.most <= a.least ? 1 : UNDECIDED;
  case HLO_REMAINDER: return a.least >= 0 && a.most < b.least ? 0 : UNDECIDED;
  case HLO_CLAMP:
    return a.most <= b.least && b.most <= ranges[instruction->operands[2]->index].least ? 1
                                                                                        : UNDECIDED;
  default: return UNDECIDED;
  }
}

static Value decided_constant(Builder *builder, const HloInstruction *instruction,
                              const Interval *ranges) {
  const Shape *shape = instruction->shape;
  return broadcast_to(scalar_int(builder, shape->type, (int64_t)ranges[instruction->index].least),
                      shape->dims);
}

static Value replace_in_body(LoopPlan *plan, const HloInstruction *inner, const Value *values) {
  int decision = decide(inner, plan->state);
  if (decision == CONSTANT) return decided_constant(builder_of((Value)inner), inner, plan->state);
  return decision == UNDECIDED ? NULL : values[inner->operands[decision]->index];
}

static Value decide_in_loop(Rewriter *rewriter, const HloInstruction *old, Value start) {
  const OpenLoop *loop = open_loop(rewriter, old, start);
  int64_t iterations = loop ? hlo_trip_bound(&loop->loop) : -1;
  if (iterations < 1) return NULL;
  Interval *ranges = hlo_find_loop_ranges(rewriter->scratch, &loop->loop, 0, iterations - 1);
  bool decides = false;
  for (size_t i = 0; i < loop->body->instructions.count; i++)
    decides |= decide(loop->body->instructions.items[i], ranges) != UNDECIDED;
  if (!decides) return NULL;
  LoopPlan plan = loop_plan(loop);
  plan.replace = replace_in_body;
  plan.state = ranges;
  return tuple(rewriter->builder, (Values){rebuild_loop(loop, &plan), loop->count});
}

static Value apply_ranges(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  if (old->opcode == HLO_WHILE) return decide_in_loop(rewriter, old, operands.items[0]);
  int decision = decide(old, rewriter->state);
  if (decision == CONSTANT) return decided_constant(rewriter->builder, old, rewriter->state);
  return decision == UNDECIDED ? NULL : operands.items[decision];
}

static bool enter(Rewriter *rewriter, const HloComputation *old) {
  rewriter->state = hlo_find_ranges(rewriter->scratch, old);
  return true;
}

static bool wants(const HloInstruction *old) { return is_loop(old) || can_be_decided(old); }

const Pass ranges_pass = {"ranges", "tests of integers decided", wants, .enter = enter,
                          .rewrite = apply_ranges};
