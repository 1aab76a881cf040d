// Which instructions read each value of a computation.
#ifndef TFPREP_HLO_ANALYSIS_USERS_H
#define TFPREP_HLO_ANALYSIS_USERS_H

#include "hlo/ir/module.h"

typedef struct {
  const size_t *starts; // By an instruction's index, with one more for the end.
  HloInstruction *const *items;
} HloUsers;

const HloUsers *hlo_find_users(Arena *arena, const HloComputation *computation);

// In the computation's order, and each once however often it has the operand. Being the root, or a
// control predecessor, is no use.
static inline HloInstructions hlo_users(const HloUsers *users, const HloInstruction *instruction) {
  const size_t *start = &users->starts[instruction->index];
  return (HloInstructions){users->items + start[0], start[1] - start[0]};
}

// NULL if it has none or several, or is the root.
static inline const HloInstruction *hlo_only_user(const HloUsers *users,
                                                  const HloInstruction *instruction) {
  HloInstructions all = hlo_users(users, instruction);
  return all.count == 1 && instruction != instruction->parent->root ? all.items[0] : NULL;
}

#endif
