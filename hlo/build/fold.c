// Folding walks from a value to the constants that it comes from, with a stack of its own, and
// evaluates one instruction at a time on the way back. It looks into calls, so a callee's result
// folds even when its other arguments do not; each call has a frame for what is found there.
#include "hlo/build/fold.h"

#include "base/limits.h"
#include "hlo/build/scope.h"
#include "hlo/eval/eval.h"

typedef struct FoldFrame {
  Value call;
  struct FoldFrame *caller;
  FoldMemo *memos; // By the index of the callee's instructions.
} FoldFrame;

// A value, within a call unless the frame is NULL.
typedef struct {
  Value value;
  FoldFrame *frame;
} Place;

typedef struct {
  Place place;
  size_t next_operand;
} Task;

bool is_constant(Value value) { return value->is_constant; }

static FoldMemo *memo_of(Place place) {
  return place.frame ? &place.frame->memos[place.value->instruction.index] : &place.value->memo;
}

static const Literal *known(Place place) {
  return place.value->memo.literal ? place.value->memo.literal : memo_of(place)->literal;
}

static Place operand_place(Place place, size_t index) {
  return (Place){operand_of(place.value, index), place.frame};
}

static FoldFrame *frame_of_call(Place call) {
  FoldMemo *memo = memo_of(call);
  if (memo->frame) return memo->frame;
  Builder *builder = builder_of(call.value);
  size_t count = call.value->instruction.callees[0]->instructions.count;
  builder->folded_bytes += (int64_t)(count * sizeof(FoldMemo));
  memo->frame = NEW(builder->arena, FoldFrame);
  *memo->frame = (FoldFrame){call.value, call.frame, NEW_ARRAY(builder->arena, FoldMemo, count)};
  return memo->frame;
}

// Where a value only passes another on, that other; else a NULL value.
static Place source_of(Place place) {
  const HloInstruction *instruction = &place.value->instruction;
  if (instruction->opcode == HLO_PARAMETER && place.frame) {
    Place call = {place.frame->call, place.frame->caller};
    return operand_place(call, (size_t)hlo_int(instruction, ATTR_PARAMETER_NUMBER));
  }
  if (place.value->alias) return (Place){place.value->alias, place.frame};
  if (instruction->opcode != HLO_GET_TUPLE_ELEMENT || instruction->operands[0]->opcode != HLO_CALL)
    return (Place){0};
  const HloInstruction *root = instruction->operands[0]->callees[0]->root;
  return (Place){(Value)root->operands[hlo_int(instruction, ATTR_INDEX)],
                 frame_of_call(operand_place(place, 0))};
}

static const char *find_origin(Place place) {
  for (;;) {
    if (place.value->origin) return place.value->origin;
    Place next = source_of(place);
    for (size_t i = 0; !next.value && i < place.value->instruction.operand_count; i++)
      if (!operand_of(place.value, i)->is_constant) next = operand_place(place, i);
    if (!next.value || builder_of(next.value)->folded_bytes > LIMIT_FOLD_TOTAL_BYTES)
      return "a value that is known only at run time";
    place = next;
  }
}

// The next thing that a task waits for, or a NULL value.
static Place next_needed(Task *task) {
  Place source = source_of(task->place);
  if (source.value) {
    task->place.value->was_folded |= !task->place.frame;
    return known(source) ? (Place){0} : source;
  }
  for (; task->next_operand < task->place.value->instruction.operand_count; task->next_operand++) {
    Place operand = operand_place(task->place, task->next_operand);
    if (!known(operand)) return operand;
  }
  return (Place){0};
}

static Folded evaluate(Place place) {
  Builder *builder = builder_of(place.value);
  Place source = source_of(place);
  if (source.value) return (Folded){known(source)};
  const HloInstruction *instruction = &place.value->instruction;
  const Literal **operands = NEW_ARRAY(builder->arena, const Literal *, instruction->operand_count);
  for (size_t i = 0; i < instruction->operand_count; i++)
    operands[i] = known(operand_place(place, i));
  Folded folded = hlo_fold(builder->arena, instruction, operands);
  if (folded.literal) builder->folded_bytes += shape_byte_size(instruction->shape);
  return folded;
}

// Returns why it could not, or NULL.
static const char *fold_place(Builder *builder, Place start) {
  Vec(Task) tasks = {0};
  vec_push(builder->arena, &tasks, (Task){start});
  while (tasks.count) {
    if (builder->folded_bytes > LIMIT_FOLD_TOTAL_BYTES)
      return "the graph's compile-time values together pass the limit of 1 GiB";
    Place needed = next_needed(&vec_last(&tasks));
    if (needed.value) {
      vec_push(builder->arena, &tasks, (Task){needed});
      continue;
    }
    Place place = vec_pop(&tasks).place;
    Folded folded = evaluate(place);
    if (!folded.literal) return folded.reason;
    memo_of(place)->literal = folded.literal;
  }
  return NULL;
}

const Literal *fold(Value value, const char **why) {
  Builder *builder = builder_of(value);
  if (value->memo.literal) return value->memo.literal;
  if (!value->is_constant) {
    if (why) *why = arena_format(builder->arena, "depends on %s", find_origin((Place){value})).data;
    return NULL;
  }
  const char *problem = fold_place(builder, (Place){value});
  if (problem && why) *why = arena_format(builder->arena, "cannot be computed: %s", problem).data;
  return value->memo.literal;
}
