// The builder's order, depth first from the root, computes each value shortly before its first use,
// and is kept. The one change is that an update waits for the other readers of its target, if it
// can, so that it may be done in place.
#include "aot/plan/schedule.h"

#include "hlo/analysis/users.h"

typedef struct {
  size_t missing_operands;
  size_t readers;          // Of its memory, that have not run; a reshape only passes that on.
  HloInstruction *waiting; // An update of it.
  bool is_postponed, has_run;
} Progress;

typedef struct {
  Arena *arena;
  const HloUsers *users;
  const KernelCall *calls;
  Progress *progress;
  size_t next; // Instructions from this one on have not been reached.
  Vec(HloInstruction *) ready, postponed, order;
} Scheduler;

static Progress *memory_of(const Scheduler *scheduler, const HloInstruction *instruction) {
  while (instruction->opcode == HLO_RESHAPE) instruction = instruction->operands[0];
  return &scheduler->progress[instruction->index];
}

// The memory that an instruction would update in place, if anything else has yet to read that.
static Progress *contested_target(const Scheduler *scheduler, const HloInstruction *instruction) {
  const KernelCall *call = &scheduler->calls[instruction->index];
  for (size_t i = 0; i < call->argument_count; i++) {
    if (!call->arguments[i].is_updated) continue;
    Progress *target = memory_of(scheduler, instruction->operands[call->arguments[i].initial]);
    if (target->readers > 1) return target;
  }
  return NULL;
}

static void run(Scheduler *scheduler, HloInstruction *instruction) {
  Progress *own = &scheduler->progress[instruction->index];
  if (own->has_run) return;
  own->has_run = true;
  vec_push(scheduler->arena, &scheduler->order, instruction);
  for (size_t i = 0; instruction->opcode != HLO_RESHAPE && i < instruction->operand_count; i++) {
    Progress *read = memory_of(scheduler, instruction->operands[i]);
    if (--read->readers == 1 && read->waiting)
      vec_push(scheduler->arena, &scheduler->ready, read->waiting);
  }
  HloInstructions users = hlo_users(scheduler->users, instruction);
  for (size_t i = users.count; i--;) {
    HloInstruction *user = users.items[i];
    if (--scheduler->progress[user->index].missing_operands == 0 && user->index < scheduler->next)
      vec_push(scheduler->arena, &scheduler->ready, user);
  }
}

static void run_what_is_ready(Scheduler *scheduler) {
  while (scheduler->ready.count) {
    HloInstruction *instruction = vec_pop(&scheduler->ready);
    Progress *own = &scheduler->progress[instruction->index];
    Progress *target = own->is_postponed ? NULL : contested_target(scheduler, instruction);
    if (!target) {
      run(scheduler, instruction);
      continue;
    }
    own->is_postponed = true;
    target->waiting = instruction;
    vec_push(scheduler->arena, &scheduler->postponed, instruction);
  }
}

void schedule_computation(HloComputation *computation, const KernelCall *calls) {
  Arena *arena = arena_new(arena_context(computation->module->arena));
  size_t count = computation->instructions.count;
  Scheduler scheduler = {arena, hlo_find_users(arena, computation), calls,
                         NEW_ARRAY(arena, Progress, count)};
  for (size_t i = 0; i < count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    HloInstructions users = hlo_users(scheduler.users, instruction);
    for (size_t k = 0; k < users.count; k++)
      scheduler.progress[users.items[k]->index].missing_operands++;
    for (size_t k = 0; instruction->opcode != HLO_RESHAPE && k < instruction->operand_count; k++)
      memory_of(&scheduler, instruction->operands[k])->readers++;
  }
  while (scheduler.next < count) {
    size_t i = scheduler.next++;
    if (!scheduler.progress[i].missing_operands)
      vec_push(arena, &scheduler.ready, computation->instructions.items[i]);
    run_what_is_ready(&scheduler);
  }
  // What still waits does so for a reader that needs its result.
  for (size_t i = 0; i < scheduler.postponed.count; i++) {
    run(&scheduler, scheduler.postponed.items[i]);
    run_what_is_ready(&scheduler);
  }
  computation->schedule =
      (HloInstructions){arena_copy(computation->module->arena, scheduler.order.items,
                                   count * sizeof(HloInstruction *)),
                        count};
  arena_free(arena);
}
