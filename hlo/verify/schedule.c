// Checks that a schedule runs each instruction once, after all that it depends on.
#include "hlo/verify/verifier.h"

static bool verify_after(Verifier *verifier, const HloInstruction *instruction,
                         HloInstructions needed, const bool *has_run) {
  for (size_t i = 0; i < needed.count; i++) {
    if (!VERIFY(verifier, instruction, has_run[needed.items[i]->index],
                "it is scheduled before %s, which it depends on",
                instruction_label(verifier, needed.items[i])))
      return false;
  }
  return true;
}

static void verify_sequence(Verifier *verifier, const HloComputation *computation) {
  bool *has_run = NEW_ARRAY(verifier->scratch, bool, computation->instructions.count);
  for (size_t i = 0; i < computation->schedule.count; i++) {
    const HloInstruction *next = computation->schedule.items[i];
    HloInstructions operands = {next->operands, next->operand_count};
    if (!VERIFY(verifier, next, next->parent == computation,
                "it is scheduled in %s, outside its own computation",
                quoted(verifier->context, computation->name)) ||
        !VERIFY(verifier, next, !has_run[next->index], "it is scheduled twice") ||
        !verify_after(verifier, next, operands, has_run) ||
        !verify_after(verifier, next, hlo_get(next, ATTR_CONTROL_PREDECESSORS).instructions,
                      has_run))
      return;
    has_run[next->index] = true;
  }
  for (size_t i = 0; i < computation->instructions.count; i++)
    if (!VERIFY(verifier, computation->instructions.items[i], has_run[i], "it is not scheduled"))
      return;
}

// A thread is scheduled as a whole or not at all. What a fusion wraps needs no order.
void verify_schedule(Verifier *verifier) {
  const HloModule *module = verifier->module;
  Table threads = {.arena = verifier->scratch};
  for (size_t i = 0; i < module->computations.count; i++) {
    HloComputation *computation = module->computations.items[i];
    if (computation->schedule.count)
      table_set(&threads, computation->execution_thread, computation);
  }
  for (size_t i = 0; i < module->computations.count; i++) {
    const HloComputation *computation = module->computations.items[i];
    if (!role_of(verifier, computation)->fusion &&
        table_get(&threads, computation->execution_thread))
      verify_sequence(verifier, computation);
  }
}
