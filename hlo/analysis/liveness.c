// Operands come before their users, so one walk in either direction is enough.
#include "hlo/analysis/liveness.h"

bool *hlo_find_live(Arena *arena, const HloComputation *computation) {
  bool *live = NEW_ARRAY(arena, bool, computation->instructions.count);
  live[computation->root->index] = true;
  for (size_t i = computation->instructions.count; i-- > 0;) {
    const HloInstruction *instruction = computation->instructions.items[i];
    live[i] = live[i] || hlo_has_effect(instruction);
    for (size_t j = 0; live[i] && j < instruction->operand_count; j++)
      live[instruction->operands[j]->index] = true;
  }
  return live;
}

const HloInstruction **hlo_find_last_users(Arena *arena, const HloComputation *computation,
                                           const HloInstruction *const *order, size_t count) {
  const HloInstruction **last_users =
      NEW_ARRAY(arena, const HloInstruction *, computation->instructions.count);
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < order[i]->operand_count; j++)
      last_users[order[i]->operands[j]->index] = order[i];
  last_users[computation->root->index] = NULL;
  return last_users;
}
