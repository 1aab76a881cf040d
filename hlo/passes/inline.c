// Puts the instructions of a call or a fusion in its place. Nested calls are opened all at once,
// from the outermost caller and with a stack of their own, so that no instruction is copied once
// for each level. A call that has a control dependency or a sharding stays, and such a fusion
// becomes a call.
#include "base/limits.h"
#include "hlo/passes/passes.h"

typedef struct {
  const HloComputation *computation;
  const Value *arguments;
  Value *values;
  size_t next;
} Frame;

typedef struct {
  bool *stays; // By an old computation's index: something that is not inlined calls it.
  bool fits;   // The module stays within the limit. If not, no call is inlined.
  Vec(Frame) frames;
} Inlining;

static bool is_call(const HloInstruction *old) {
  return old->opcode == HLO_CALL || old->opcode == HLO_FUSION;
}

// Where precisions mix, a value is converted on its way in or out.
static bool passes_values_unchanged(const HloInstruction *call) {
  const HloComputation *callee = call->callees[0];
  for (size_t i = 0; i < callee->parameter_count; i++)
    if (!shape_equal(hlo_operand_shape(call, i), callee->parameters[i]->shape)) return false;
  return shape_equal(call->shape, callee->root->shape);
}

static bool can_inline(const HloInstruction *call) {
  return is_call(call) && !hlo_sharding(call) && !hlo_control_predecessors(call).count &&
         !call->callees[0]->execution_thread.size && passes_values_unchanged(call);
}

static void begin(Rewriter *rewriter) {
  const HloModule *module = rewriter->old;
  Inlining *inlining = rewriter->state = NEW(rewriter->scratch, Inlining);
  inlining->stays = NEW_ARRAY(rewriter->scratch, bool, module->computations.count);
  size_t *sizes = NEW_ARRAY(rewriter->scratch, size_t, module->computations.count);
  inlining->stays[module->entry->index] = true;
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    size_t size = 0;
    for (size_t i = 0; i < computation->instructions.count; i++) {
      const HloInstruction *old = computation->instructions.items[i];
      bool is_inlined = can_inline(old);
      size += 1 + (is_inlined ? sizes[old->callees[0]->index] : 0);
      for (size_t k = 0; !is_inlined && k < old->callee_count; k++)
        inlining->stays[old->callees[k]->index] = true;
    }
    sizes[c] = size > LIMIT_INLINED ? LIMIT_INLINED + 1 : size;
  }
  size_t total = 0;
  for (size_t c = 0; c < module->computations.count; c++)
    if (inlining->stays[c]) total += sizes[c];
  inlining->fits = total <= LIMIT_INLINED;
}

static bool enter(Rewriter *rewriter, const HloComputation *old) {
  const Inlining *inlining = rewriter->state;
  return !inlining->fits || inlining->stays[old->index];
}

// A fusion may have operands to spare, and a call may not.
static Value turn_into_call(Value fusion) {
  HloInstruction *made = instruction_of(fusion);
  made->opcode = HLO_CALL;
  made->operand_count = (uint32_t)made->callees[0]->parameter_count;
  hlo_unset(made, ATTR_FUSION_KIND);
  hlo_unset(made, ATTR_OUTPUT_ALIASING);
  return fusion;
}

static void push_frame(Rewriter *rewriter, const HloComputation *callee, const Value *arguments) {
  Inlining *inlining = rewriter->state;
  Value *values = NEW_ARRAY(rewriter->scratch, Value, callee->instructions.count);
  vec_push(rewriter->scratch, &inlining->frames, (Frame){callee, arguments, values});
}

static void take_step(Rewriter *rewriter, Frame *frame) {
  const HloInstruction *inner = frame->computation->instructions.items[frame->next];
  if (inner->opcode == HLO_PARAMETER) {
    frame->values[frame->next++] = frame->arguments[hlo_int(inner, ATTR_PARAMETER_NUMBER)];
  } else if (can_inline(inner)) {
    Value *arguments = NEW_ARRAY(rewriter->scratch, Value, inner->operand_count);
    for (size_t i = 0; i < inner->operand_count; i++)
      arguments[i] = frame->values[inner->operands[i]->index];
    push_frame(rewriter, inner->callees[0], arguments);
  } else {
    Value copy = inline_instruction(rewriter->builder, inner, frame->values);
    if (inner->opcode == HLO_FUSION) turn_into_call(copy);
    frame->values[frame->next++] = copy;
  }
}

static Value inline_call(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  Inlining *inlining = rewriter->state;
  if (!inlining->fits || !can_inline(old)) {
    if (old->opcode != HLO_FUSION) return NULL;
    rewriter->change_count++;
    return turn_into_call(rewrite_copy(rewriter, old, operands));
  }
  push_frame(rewriter, rewrite_callee(rewriter, old->callees[0]), operands.items);
  for (;;) {
    Frame *frame = &vec_last(&inlining->frames);
    if (frame->next < frame->computation->instructions.count) {
      take_step(rewriter, frame);
      continue;
    }
    Value result = frame->values[frame->computation->root->index];
    if (!--inlining->frames.count) return result;
    frame--;
    frame->values[frame->next++] = result;
  }
}

const Pass inline_pass = {
    "inline",       "calls inlined",       is_call, .takes_irregular = true, .begin = begin,
    .enter = enter, .rewrite = inline_call};
