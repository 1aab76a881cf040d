// What the text and the proto loaders both do to an instruction.
#include "hlo/ir/loading.h"

const char *hlo_arity_problem(Arena *arena, const HloInstruction *instruction) {
  int arity = hlo_opcodes[instruction->opcode].arity;
  if (arity == VARIADIC || (uint32_t)arity == instruction->operand_count) return NULL;
  return arena_format(arena, "%s takes %d operand%s, not %u", hlo_opcode_name(instruction->opcode),
                      arity, plural((size_t)arity), instruction->operand_count)
      .data;
}

void hlo_spread_sharding(HloInstruction *instruction) {
  const Sharding *sharding = hlo_sharding(instruction);
  if (!sharding) return;
  sharding = sharding_for_shape(instruction->parent->module->arena, sharding, instruction->shape);
  hlo_set(instruction, ATTR_SHARDING, (HloValue){.sharding = sharding});
}

// An async-start takes along its callee and all that that calls.
static void move_to_thread(HloComputation *callee, Span thread) {
  Arena *arena = callee->module->arena;
  Vec(HloComputation *) pending = {0};
  vec_push(arena, &pending, callee);
  while (pending.count) {
    HloComputation *computation = vec_pop(&pending);
    if (computation->has_moved && span_equal(computation->execution_thread, thread)) continue;
    computation->has_moved = true;
    computation->execution_thread = thread;
    for (size_t i = 0; i < computation->instructions.count; i++) {
      HloInstruction *instruction = computation->instructions.items[i];
      if (instruction->opcode == HLO_ASYNC_START)
        hlo_set(instruction, ATTR_ASYNC_THREAD, (HloValue){.string = thread});
      for (size_t k = 0; k < instruction->callee_count; k++)
        vec_push(arena, &pending, instruction->callees[k]);
    }
  }
}

const char *hlo_link_async(HloInstruction *stage) {
  const HloInstruction *start = hlo_async_start(stage);
  if (!start) return "its operand must be an async-start or an async-update";
  Span thread = hlo_thread(hlo_get(start, ATTR_ASYNC_THREAD).string);
  if (stage == start) {
    if (!thread.size) hlo_unset(stage, ATTR_ASYNC_THREAD);
    if (start->callees[0]->is_async_callee) return "another async-start calls the same computation";
    start->callees[0]->is_async_callee = true;
    move_to_thread(start->callees[0], thread);
    return NULL;
  }
  const HloValue *repeated = hlo_find(stage, ATTR_ASYNC_THREAD);
  if (repeated && !span_equal(hlo_thread(repeated->string), thread))
    return "its async_execution_thread is not that of its async-start";
  if (stage->callee_count && stage->callees[0] != start->callees[0])
    return "it calls another computation than its async-start";
  hlo_unset(stage, ATTR_ASYNC_THREAD);
  stage->callee_count = 0;
  return NULL;
}

bool hlo_finish_loaded_computation(HloComputation *computation) {
  const HloInstruction *parameter = hlo_computation_finish(computation);
  if (!parameter) return true;
  Context *context = arena_context(computation->module->arena);
  int64_t number = hlo_int(parameter, ATTR_PARAMETER_NUMBER);
  Location where = hlo_locate(computation->module, parameter->at);
  const char *name = quoted(context, computation->name);
  size_t count = computation->parameter_count;
  if ((uint64_t)number < count)
    report_error(context, where, "%s has two parameters numbered %lld", name, (long long)number);
  else
    report_error(context, where, "%s has %zu parameter%s, counted from 0, so none is number %lld",
                 name, count, plural(count), (long long)number);
  return false;
}
