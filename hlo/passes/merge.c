// Merges equal instructions, and equal computations that are applied to elements. The operands of
// an instruction have been merged before it is reached, so one walk finds equal chains of any
// length.
#include "hlo/passes/passes.h"

typedef struct {
  HloInterner instructions;      // Of the computation at hand.
  const HloComputation **merged; // By an old computation's index, once it has been asked for.
} Merging;

static void begin(Rewriter *rewriter) {
  Merging *merging = rewriter->state = NEW(rewriter->scratch, Merging);
  merging->merged =
      NEW_ARRAY(rewriter->scratch, const HloComputation *, rewriter->old->computations.count);
}

static bool enter(Rewriter *rewriter, const HloComputation *old) {
  (void)old;
  ((Merging *)rewriter->state)->instructions = hlo_interner_new(rewriter->scratch);
  return true;
}

// Fusions own their computations, and loops and branches are rarely equal.
static bool applies_to_elements(HloOpcode opcode) {
  return opcode == HLO_REDUCE || opcode == HLO_REDUCE_WINDOW || opcode == HLO_SCATTER ||
         opcode == HLO_SELECT_AND_SCATTER || opcode == HLO_SORT || opcode == HLO_MAP;
}

static void merge_callees(Rewriter *rewriter, const HloInstruction *old, HloInstruction *copy) {
  Merging *merging = rewriter->state;
  for (size_t i = 0; i < old->callee_count; i++) {
    const HloComputation **merged = &merging->merged[old->callees[i]->index];
    if (!*merged)
      *merged = hlo_intern_computation(&rewriter->builder->computations, copy->callees[i]);
    rewriter->change_count += *merged != copy->callees[i];
    copy->callees[i] = (HloComputation *)*merged;
  }
}

static Value merge(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  Merging *merging = rewriter->state;
  HloInstruction *copy = instruction_of(rewrite_copy(rewriter, old, operands));
  if (applies_to_elements(old->opcode)) merge_callees(rewriter, old, copy);
  return (Value)hlo_intern_instruction(&merging->instructions, copy);
}

// A barrier and a domain are there to keep things apart, and other devices expect each collective.
static bool wants(const HloInstruction *old) {
  return !hlo_has_effect(old) && old->opcode != HLO_OPT_BARRIER && old->opcode != HLO_DOMAIN &&
         !hlo_opcode_is(old->opcode, OPCODE_COLLECTIVE);
}

const Pass merge_pass = {
    "merge", "equal instructions merged", wants, .begin = begin, .enter = enter, .rewrite = merge};
