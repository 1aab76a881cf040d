// Checks of called computations that are not about shapes: their execution threads, and the form
// of what a fusion or an async-start wraps.
#include "hlo/verify/verifier.h"

static Span thread_name(Span thread) { return thread.size ? thread : SPAN("main"); }

static Span thread_of(const HloComputation *computation) {
  return thread_name(computation->execution_thread);
}

// Only an async-start may move to another thread. The newer XLA exempts plain calls as well.
static bool verify_thread(Verifier *verifier, const HloInstruction *caller,
                          const HloComputation *callee) {
  HloOpcode opcode = caller->opcode;
  bool is_async = opcode == HLO_ASYNC_START, wraps = is_async || opcode == HLO_FUSION;
  bool is_bound =
      !verifier->options.newer || wraps || opcode == HLO_WHILE || opcode == HLO_CONDITIONAL;
  Span expected =
      is_async ? thread_name(hlo_get(caller, ATTR_ASYNC_THREAD).string) : thread_of(caller->parent);
  bool leaves = role_of(verifier, callee)->leaves_thread;
  role_of(verifier, caller->parent)->leaves_thread |=
      leaves || !span_equal(thread_of(callee), thread_of(caller->parent));
  Context *context = verifier->context;
  return VERIFY(verifier, caller, !is_bound || span_equal(thread_of(callee), expected),
                "%s should run on thread %s, not %s", quoted(context, callee->name),
                quoted(context, expected), quoted(context, thread_of(callee))) &&
         VERIFY(verifier, caller, !wraps || !leaves || verifier->options.newer,
                "%s cannot start work on another thread", quoted(context, callee->name));
}

static bool verify_fusion(Verifier *verifier, const HloInstruction *fusion) {
  const HloComputation *fused = fusion->callees[0];
  const HloInstruction *owner = role_of(verifier, fused)->fusion;
  return VERIFY(verifier, fusion, owner == fusion, "%s already belongs to %s",
                quoted(verifier->context, fused->name), instruction_label(verifier, owner)) &&
         VERIFY(verifier, fusion, fused != verifier->module->entry,
                "the entry computation cannot be fused");
}

bool verify_fused(Verifier *verifier, const HloInstruction *instruction) {
  HloInstructions users = users_of(verifier, instruction);
  if (instruction == instruction->parent->root)
    return VERIFY(verifier, instruction, !users.count, "it is the root of a fusion, but %s uses it",
                  instruction_label(verifier, vec_last(&users)));
  return VERIFY(verifier, instruction,
                users.count || (verifier->options.newer && hlo_has_effect(instruction)),
                "it is inside a fusion, and nothing uses it");
}

// An async-start wraps one instruction on parameters, or a group of sends and receives.
static bool verify_wrapped(Verifier *verifier, const HloInstruction *start) {
  const HloComputation *wrapped = start->callees[0];
  if (role_of(verifier, wrapped)->async != start) return true;
  FrontendAttributes attributes = hlo_get(start, ATTR_FRONTEND_ATTRIBUTES).frontend;
  bool newer = verifier->options.newer;
  if (newer && frontend_attribute_find(attributes, SPAN("_collectives_group")).data) return true;
  const HloInstruction *extra = NULL;
  bool only_transfers = true;
  for (size_t i = 0; i < wrapped->instructions.count; i++) {
    const HloInstruction *inner = wrapped->instructions.items[i];
    HloOpcode opcode = inner->opcode;
    if (opcode == HLO_PARAMETER) continue;
    only_transfers &=
        opcode == HLO_SEND || opcode == HLO_RECV || opcode == HLO_BITCAST || opcode == HLO_TUPLE;
    if (inner != wrapped->root && !(newer && opcode == HLO_GET_TUPLE_ELEMENT)) extra = inner;
  }
  return VERIFY(verifier, start, !extra || only_transfers,
                "%s should hold only parameters and its root, but has %s",
                quoted(verifier->context, wrapped->name), instruction_label(verifier, extra));
}

bool verify_calls(Verifier *verifier, const HloInstruction *instruction) {
  for (size_t i = 0; i < instruction->callee_count; i++)
    if (!verify_thread(verifier, instruction, instruction->callees[i])) return false;
  if (instruction->opcode == HLO_FUSION) return verify_fusion(verifier, instruction);
  return instruction->opcode != HLO_ASYNC_START || verify_wrapped(verifier, instruction);
}
