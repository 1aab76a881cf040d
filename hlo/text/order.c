// The walks keep their own stacks, since chains can be very long.
#include "hlo/text/order.h"

#include "hlo/text/grammar.h"

typedef struct {
  Arena *arena;
  const HloModule *module;
  PrintOrder order;
  size_t element_count;
  uint32_t *call_counts; // By computation, as are the next two.
  bool *has_calls, *visited;
  Vec(uint8_t) states; // By instruction of the computation being listed.
  Vec(uint32_t) stack;
} Lister;

enum { UNUSED, USED, OPEN, LISTED };

static void list(Lister *lister, const HloInstruction *instruction) {
  hlo_prefetch(instruction->parent, instruction->index + INSTRUCTIONS_AHEAD);
  if (instruction->opcode == HLO_CONSTANT && !hlo_literal(instruction)->elided &&
      !lister->order.elides)
    lister->element_count += hlo_literal(instruction)->count;
  vec_push(lister->arena, &lister->order.lines, (PrintedLine){instruction, lister->element_count});
}

static void push_unlisted(Lister *lister, const HloInstruction *instruction) {
  if (lister->states.items[instruction->index] != LISTED)
    vec_push(lister->arena, &lister->stack, instruction->index);
}

static void list_with_dependencies(Lister *lister, const HloInstruction *last) {
  const HloComputation *computation = last->parent;
  for (push_unlisted(lister, last); lister->stack.count;) {
    size_t index = vec_last(&lister->stack);
    const HloInstruction *top = computation->instructions.items[index];
    uint8_t *state = &lister->states.items[index];
    if (*state >= OPEN) {
      if (*state == OPEN) list(lister, top);
      *state = LISTED;
      lister->stack.count--;
      continue;
    }
    *state = OPEN;
    hlo_prefetch(computation, index - INSTRUCTIONS_AHEAD);
    for (size_t i = top->operand_count; i-- > 0;) push_unlisted(lister, top->operands[i]);
    HloInstructions before = hlo_get(top, ATTR_CONTROL_PREDECESSORS).instructions;
    for (size_t i = 0; i < before.count; i++) push_unlisted(lister, before.items[i]);
  }
}

static void list_depth_first(Lister *lister, const HloComputation *computation) {
  HloInstruction *const *instructions = computation->instructions.items;
  size_t count = computation->instructions.count;
  vec_reserve(lister->arena, &lister->states, count + 1);
  memset(lister->states.items, UNUSED, count);
  for (size_t i = 0; i < count; i++) {
    hlo_prefetch(computation, i + INSTRUCTIONS_AHEAD);
    for (size_t k = 0; k < instructions[i]->operand_count; k++)
      lister->states.items[instructions[i]->operands[k]->index] = USED;
  }
  for (size_t i = 0; i < count; i++)
    if (lister->states.items[i] == UNUSED) list_with_dependencies(lister, instructions[i]);
}

static void list_computation(Lister *lister, const HloComputation *computation) {
  if (lister->order.abbreviated[computation->index]) return;
  HloInstructions schedule = computation->schedule;
  if (schedule.count != computation->instructions.count) list_depth_first(lister, computation);
  else
    for (size_t i = 0; i < schedule.count; i++) list(lister, schedule.items[i]);
}

// A place in the walk over calls: the next callee of the next instruction.
typedef struct {
  const HloComputation *computation;
  size_t instruction, callee;
} CallSite;

static const HloComputation *next_callee(const Lister *lister, CallSite *site) {
  if (!lister->has_calls[site->computation->index]) return NULL;
  for (; site->instruction < site->computation->instructions.count; site->instruction++) {
    const HloInstruction *caller = site->computation->instructions.items[site->instruction];
    hlo_prefetch(site->computation, site->instruction + INSTRUCTIONS_AHEAD);
    if (site->callee < caller->callee_count) return caller->callees[site->callee++];
    site->callee = 0;
  }
  return NULL;
}

static void list_with_callees(Lister *lister, const HloComputation *outermost) {
  Vec(CallSite) stack = {0};
  vec_push(lister->arena, &stack, (CallSite){.computation = outermost});
  while (stack.count) {
    const HloComputation *callee = next_callee(lister, &vec_last(&stack));
    if (!callee) {
      list_computation(lister, vec_pop(&stack).computation);
    } else if (!lister->visited[callee->index]) {
      lister->visited[callee->index] = true;
      vec_push(lister->arena, &stack, (CallSite){.computation = callee});
    }
  }
}

static void count_calls(Lister *lister, const HloComputation *computation) {
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *caller = computation->instructions.items[i];
    hlo_prefetch(computation, i + INSTRUCTIONS_AHEAD);
    for (size_t k = 0; k < caller->callee_count; k++) {
      const HloComputation *callee = caller->callees[k];
      lister->has_calls[computation->index] = true;
      lister->order.abbreviated[callee->index] =
          ++lister->call_counts[callee->index] == 1 && caller->opcode == HLO_ASYNC_START &&
          callee != lister->module->entry && can_abbreviate(caller);
    }
  }
}

PrintOrder hlo_print_order(Arena *arena, const HloModule *module, bool elides) {
  size_t count = module->computations.count;
  Lister lister = {arena,
                   module,
                   .order.abbreviated = NEW_ARRAY(arena, bool, count),
                   .call_counts = NEW_ARRAY(arena, uint32_t, count),
                   .has_calls = NEW_ARRAY(arena, bool, count),
                   .visited = NEW_ARRAY(arena, bool, count)};
  lister.order.elides = elides;
  vec_reserve(arena, &lister.order.lines, hlo_instruction_count(module));
  for (size_t i = 0; i < count; i++) count_calls(&lister, module->computations.items[i]);
  for (size_t i = 0; i < count; i++)
    if (!lister.call_counts[i]) list_with_callees(&lister, module->computations.items[i]);
  return lister.order;
}
