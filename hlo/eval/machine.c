// The interpreter. Each computation gets a plan: the instructions that matter, in order, and the
// last use of each value. HLO has no recursion, so the plan also serves as the frame.
#include "hlo/eval/machine.h"

#include "base/limits.h"
#include "hlo/analysis/liveness.h"
#include "hlo/eval/convert.h"
#include "hlo/eval/dynamic.h"
#include "hlo/eval/ops/handlers.h"

typedef struct {
  const HloInstruction **order;
  size_t count;
  // By instruction index:
  const HloInstruction **last_user; // NULL for the root, and for a value that nothing reads.
  Object **values;
  Object **operands; // Room for those of any one instruction.
} Plan;

Machine *machine_new(Context *context) {
  Arena *arena = arena_new(context);
  Machine *machine = NEW(arena, Machine);
  machine->arena = machine->heap.arena = machine->plans.arena = machine->lambdas.arena = arena;
  return machine;
}

void machine_free(Machine *machine) {
  heap_free(&machine->heap);
  arena_free(machine->arena);
}

bool step_refuse(Step *step, const char *reason) {
  step->machine->culprit = step->instruction;
  step->machine->reason = reason;
  return false;
}

static bool refuse_past(Step *step, const char *reason, long long limit, const char *unit) {
  Span text = arena_format(step->machine->arena, "%s: the limit is %lld%s", reason, limit, unit);
  return step_refuse(step, text.data);
}

bool step_spend(Step *step, size_t steps) {
  Machine *machine = step->machine;
  if (!machine->is_folding) return true;
  if (steps > LIMIT_FOLD_STEPS - machine->steps)
    return refuse_past(step, "it takes too many steps", LIMIT_FOLD_STEPS, "");
  machine->steps += steps;
  return true;
}

Arena *step_scratch(Step *step) {
  if (!step->scratch) step->scratch = arena_new(arena_context(step->machine->arena));
  return step->scratch;
}

// Gives a value that was passed along the types of `shape`, so that every handler can trust the
// shapes of its operands. Returns NULL if more than a precision differs.
static Object *conform(Heap *heap, Object *object, const Shape *shape) {
  Array array = object->array;
  if (object->refusal) return object;
  if (array.type == TYPE_TUPLE) {
    if (!shape_is_tuple(shape) || shape->element_count != object->element_count) return NULL;
    Object *tuple = object_new_tuple(heap, object->element_count);
    for (size_t i = 0; i < object->element_count; i++) {
      tuple->elements[i] = conform(heap, object_retain(object->elements[i]), shape->elements[i]);
      if (!tuple->elements[i]) return NULL;
    }
    object_release(heap, object);
    return tuple;
  }
  if (!ints_equal(array.dims, shape->dims)) return NULL;
  if (array.type == shape->type) return object;
  if (!type_is(array.type, KIND_FLOAT) || !type_is(shape->type, KIND_FLOAT)) return NULL;
  Object *converted = object_new(heap, shape);
  convert_elements(shape->type, converted->array.data, array.type, array.data, array.count);
  object_set_sizes(heap, converted, object_sizes(object));
  object_release(heap, object);
  return converted;
}

static bool check_size(Step *step, const Shape *shape) {
  int64_t size = shape_byte_size(shape);
  if (size < 0 && shape_is_unbounded(shape))
    return step_refuse(step, "its shape has a dimension with no bound");
  bool is_folding = step->machine->is_folding;
  if (size >= 0 && size <= (is_folding ? LIMIT_FOLD_BYTES : LIMIT_RUN_BYTES)) return true;
  return refuse_past(step, "its result is too large",
                     is_folding ? LIMIT_FOLD_BYTES >> 20 : LIMIT_RUN_BYTES >> 30,
                     is_folding ? " MiB" : " GiB");
}

Object *step_zeros(Step *step, const Shape *shape) {
  return check_size(step, shape) ? object_new(step_heap(step), shape) : NULL;
}

static bool run_step(Step *step) {
  const EvalHandler *handler = eval_handler(step->instruction->opcode);
  if (!handler->run) return step_refuse(step, handler->refusal);
  if (!step_spend(step, 1)) return false;
  if (handler->style != PASSES_ON) {
    if (!check_size(step, step->shape)) return false;
    return step_is_dynamic(step) ? eval_dynamic(step, handler) : eval_static(step, handler);
  }
  if (!handler->run(step)) return false;
  step->result = conform(step_heap(step), step->result, step->shape);
  return step->result || step_refuse(step, "its value does not have its shape");
}

static const Refusal *find_refusal(const Object *object) {
  const Refusal *found = object->refusal;
  for (size_t i = 0; !found && i < object->element_count; i++)
    found = find_refusal(object->elements[i]);
  return found;
}

// That of a stand-in which the step would have to read, and not just pass on.
static const Refusal *find_needed_refusal(const Step *step) {
  switch (step->instruction->opcode) {
  case HLO_TUPLE:
  case HLO_CALL:
  case HLO_FUSION:
  case HLO_WHILE:
  case HLO_COPY:
  case HLO_OPT_BARRIER: return NULL;
  case HLO_CONDITIONAL:
  case HLO_GET_TUPLE_ELEMENT: return step->operands[0]->refusal;
  default: break;
  }
  const Refusal *found = NULL;
  for (size_t i = 0; !found && i < step->operand_count; i++)
    found = find_refusal(step->operands[i]);
  return found;
}

static bool stop(Machine *machine, const Refusal *refusal) {
  machine->culprit = refusal->culprit;
  machine->reason = refusal->reason;
  return false;
}

static bool run_or_stand_in(Step *step) {
  Machine *machine = step->machine;
  const Refusal *refusal = machine->has_stand_ins ? find_needed_refusal(step) : NULL;
  if (refusal) stop(machine, refusal);
  else if (run_step(step)) return true;
  if (machine->is_folding || hlo_has_effect(step->instruction) ||
      (!refusal && machine->culprit != step->instruction))
    return false;
  if (!refusal)
    refusal =
        arena_copy(machine->arena, &(Refusal){machine->culprit, machine->reason}, sizeof *refusal);
  object_release(&machine->heap, step->result);
  step->result = object_new_tuple(&machine->heap, 0);
  step->result->refusal = refusal;
  return machine->has_stand_ins = true;
}

Object *machine_step(Machine *machine, const HloInstruction *instruction, Object **operands) {
  Step step = {machine, instruction, instruction->shape, operands, instruction->operand_count};
  bool done = ++machine->depth <= LIMIT_EVAL_DEPTH
                  ? run_or_stand_in(&step)
                  : refuse_past(&step, "it lies under too many nested calls", LIMIT_EVAL_DEPTH, "");
  machine->depth--;
  if (step.scratch) arena_free(step.scratch);
  if (!done) return NULL;
  for (size_t i = 0; i < step.operand_count; i++) object_release(&machine->heap, operands[i]);
  return step.result;
}

// Parameters are unpacked first, so that their tuples die and a loop's state has one owner, who
// may then update it in place.
static void plan_order(Arena *arena, const HloComputation *computation, Plan *plan) {
  size_t count = computation->instructions.count;
  bool *live = hlo_find_live(arena, computation), *early = NEW_ARRAY(arena, bool, count);
  for (size_t i = 0; i < count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    early[i] =
        instruction->opcode == HLO_PARAMETER ||
        (instruction->opcode == HLO_GET_TUPLE_ELEMENT && early[instruction->operands[0]->index]);
    if (live[i] && early[i] && instruction->opcode != HLO_PARAMETER)
      plan->order[plan->count++] = instruction;
  }
  for (size_t i = 0; i < count; i++)
    if (live[i] && !early[i]) plan->order[plan->count++] = computation->instructions.items[i];
}

static Plan *plan_new(Arena *arena, const HloComputation *computation) {
  size_t count = computation->instructions.count, most_operands = 0;
  Plan *plan = NEW(arena, Plan);
  plan->order = NEW_ARRAY(arena, const HloInstruction *, count);
  plan->values = NEW_ARRAY(arena, Object *, count);
  plan_order(arena, computation, plan);
  plan->last_user = hlo_find_last_users(arena, computation, plan->order, plan->count);
  for (size_t i = 0; i < plan->count; i++)
    if (plan->order[i]->operand_count > most_operands)
      most_operands = plan->order[i]->operand_count;
  plan->operands = NEW_ARRAY(arena, Object *, most_operands);
  return plan;
}

static void drop(Machine *machine, Plan *plan, const HloInstruction *instruction) {
  object_release(&machine->heap, plan->values[instruction->index]);
  plan->values[instruction->index] = NULL;
}

static bool define(Machine *machine, Plan *plan, const HloInstruction *instruction, Object *value) {
  plan->values[instruction->index] = value;
  if (!plan->last_user[instruction->index] && instruction != instruction->parent->root)
    drop(machine, plan, instruction);
  return value != NULL;
}

static Object **fetch_operands(Machine *machine, Plan *plan, const HloInstruction *user) {
  for (size_t i = 0; i < user->operand_count; i++)
    plan->operands[i] = object_retain(plan->values[user->operands[i]->index]);
  for (size_t i = 0; i < user->operand_count; i++)
    if (plan->last_user[user->operands[i]->index] == user) drop(machine, plan, user->operands[i]);
  return plan->operands;
}

static bool bind(Machine *machine, Plan *plan, const HloInstruction *parameter, Object *argument) {
  return define(machine, plan, parameter, conform(&machine->heap, argument, parameter->shape)) ||
         step_refuse(&(Step){machine, parameter}, "its argument does not have its shape");
}

Object *machine_pass_through(Machine *machine, const HloComputation *computation,
                             Object **arguments) {
  TableEntry *entry = table_entry(&machine->plans, computation_key(&computation));
  if (!entry->value) entry->value = plan_new(machine->arena, computation);
  Plan *plan = entry->value;
  for (size_t i = 0; i < computation->parameter_count; i++) {
    if (!bind(machine, plan, computation->parameters[i], arguments[i])) return NULL;
    arguments[i] = NULL;
  }
  for (size_t i = 0; i < plan->count; i++) {
    const HloInstruction *instruction = plan->order[i];
    Object *value = machine_step(machine, instruction, fetch_operands(machine, plan, instruction));
    if (!define(machine, plan, instruction, value)) return NULL;
  }
  return plan->values[computation->root->index];
}

Object *machine_call(Machine *machine, const HloComputation *computation, Object **arguments) {
  Object *result = machine_pass_through(machine, computation, arguments);
  const Refusal *refusal = result && machine->has_stand_ins ? find_refusal(result) : NULL;
  return !refusal || stop(machine, refusal) ? result : NULL;
}
