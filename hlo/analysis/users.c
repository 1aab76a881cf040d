// The lists of users lie end to end in one array: a first walk measures them, a second fills them.
#include "hlo/analysis/users.h"

// Moves each operand's cursor on, once for each user, and stores the user there if there is room.
static void walk_uses(Arena *arena, const HloComputation *computation, size_t *cursors,
                      HloInstruction **items) {
  size_t count = computation->instructions.count;
  uint32_t *last_user = NEW_ARRAY(arena, uint32_t, count); // The first instruction uses nothing.
  for (size_t i = 0; i < count; i++) {
    HloInstruction *user = computation->instructions.items[i];
    for (size_t j = 0; j < user->operand_count; j++) {
      uint32_t used = user->operands[j]->index;
      if (last_user[used] == i) continue;
      last_user[used] = (uint32_t)i;
      if (items) items[cursors[used]] = user;
      cursors[used]++;
    }
  }
}

const HloUsers *hlo_find_users(Arena *arena, const HloComputation *computation) {
  size_t count = computation->instructions.count;
  size_t *starts = NEW_ARRAY(arena, size_t, count + 2);
  walk_uses(arena, computation, starts + 2, NULL);
  for (size_t i = 2; i < count + 2; i++) starts[i] += starts[i - 1];
  HloInstruction **items = NEW_ARRAY(arena, HloInstruction *, starts[count + 1]);
  walk_uses(arena, computation, starts + 1, items);
  HloUsers *users = NEW(arena, HloUsers);
  *users = (HloUsers){starts, items};
  return users;
}
