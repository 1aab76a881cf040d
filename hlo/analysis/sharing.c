// Goes from the entry down, and hands each computation's number of copies on to its callees.
#include "hlo/analysis/sharing.h"

static bool is_control_flow(HloOpcode opcode) {
  return opcode == HLO_CALL || opcode == HLO_FUSION || opcode == HLO_WHILE ||
         opcode == HLO_CONDITIONAL;
}

HloSharing hlo_find_sharing(Arena *arena, const HloModule *module) {
  size_t count = module->computations.count;
  bool *is_shared = NEW_ARRAY(arena, bool, count);
  double *copies = NEW_ARRAY(arena, double, count), added = 0;
  for (size_t c = count; c-- > 0;) {
    const HloComputation *computation = module->computations.items[c];
    if (copies[c] == 0) copies[c] = 1;
    added += (copies[c] - 1) * (double)computation->instructions.count;
    for (size_t i = 0; i < computation->instructions.count; i++) {
      const HloInstruction *caller = computation->instructions.items[i];
      for (size_t k = 0; is_control_flow(caller->opcode) && k < caller->callee_count; k++) {
        size_t callee = caller->callees[k]->index;
        is_shared[callee] = copies[callee] > 0;
        copies[callee] += copies[c];
      }
    }
  }
  return (HloSharing){is_shared, added};
}
