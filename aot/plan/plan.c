// Planning starts from a program that is plainly right: it copies each value into a loop, around
// it, out of a branch, into a result, and before an update. Then the two sides of each copy get the
// same memory if they are never needed at once, and the copy is gone.
#include "aot/plan/plan.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/report/diagnostic.h"

// The buffers of a value, in the form of its shape. A token has neither.
typedef struct Arrays {
  LogicalBuffer *buffer;
  const struct Arrays **elements;
  size_t count;
} Arrays;

// A loop, or one branch of a conditional.
typedef struct Region {
  struct Region *parent;
  bool is_loop;
  int loop_depth;
  int64_t decided_at; // When the way into it is chosen.
  int64_t first, last;
} Region;

typedef struct {
  LogicalBuffer *buffer;
  int64_t defined_at, time;
  const Region *region;
} Read;

// Two buffers that should share memory.
typedef struct {
  LogicalBuffer *a, *b;
  int priority;
  size_t order;
} Affinity;

enum { PRIORITY_ELEMENTWISE = -1, PRIORITY_UPDATE = 1 << 20 }; // A copy's is its depth in loops.

typedef struct {
  Arena *arena;
  PlanRequest request;
  MemoryPlan *plan;
  Actions *block;
  Region *region;
  int64_t now; // When the next step reads.
  size_t instruction_count;
  Vec(Read) reads;
  Vec(Affinity) affinities;
} Planner;

size_t array_count(const Shape *shape) {
  size_t count = shape_is_array(shape);
  for (size_t i = 0; i < shape->element_count; i++) count += array_count(shape->elements[i]);
  return count;
}

static LogicalBuffer *new_buffer(Planner *planner, ElementType type, int64_t bytes) {
  LogicalBuffer *buffer = NEW(planner->arena, LogicalBuffer);
  *buffer = (LogicalBuffer){.type = type, .bytes = bytes};
  vec_push(planner->arena, &planner->plan->buffers, buffer);
  return buffer;
}

static Arrays *new_tuple(Planner *planner, size_t count) {
  Arrays *tuple = NEW(planner->arena, Arrays);
  *tuple = (Arrays){NULL, NEW_ARRAY(planner->arena, const Arrays *, count), count};
  return tuple;
}

// These recurse as deep as tuples nest.

static const Arrays *new_arrays(Planner *planner, const Shape *shape, const HloInstruction *origin,
                                Ints index) {
  Arrays *arrays = new_tuple(planner, shape->element_count);
  for (size_t i = 0; i < arrays->count; i++)
    arrays->elements[i] = new_arrays(planner, shape->elements[i], origin,
                                     ints_join(planner->arena, index, INTS((int64_t)i)));
  if (!shape_is_array(shape)) return arrays;
  arrays->buffer = new_buffer(planner, shape->type, shape_byte_size(shape));
  arrays->buffer->origin = origin;
  arrays->buffer->origin_index = index;
  return arrays;
}

static void list_buffers(Planner *planner, const Arrays *arrays, LogicalBuffers *list) {
  if (arrays->buffer) vec_push(planner->arena, list, arrays->buffer);
  for (size_t i = 0; i < arrays->count; i++) list_buffers(planner, arrays->elements[i], list);
}

static LogicalBuffers buffers_of(Planner *planner, const Arrays *arrays) {
  LogicalBuffers list = {0};
  list_buffers(planner, arrays, &list);
  return list;
}

static void read_at(Planner *planner, LogicalBuffer *buffer, int64_t time) {
  if (buffer->space == SPACE_CONSTANT) return;
  vec_push(planner->arena, &planner->reads,
           (Read){buffer, buffer->defined_at, time, planner->region});
}

static void write_now(Planner *planner, LogicalBuffer *buffer) {
  buffer->defined_at = planner->now + 1;
  vec_push(planner->arena, &buffer->ranges, (LiveRange){planner->now + 1, planner->now + 1});
}

static void add_affinity(Planner *planner, LogicalBuffer *a, LogicalBuffer *b, int priority) {
  vec_push(planner->arena, &planner->affinities,
           (Affinity){a, b, priority, planner->affinities.count});
}

static Action *add_action(Planner *planner, ActionKind kind, const HloInstruction *instruction,
                          size_t buffers, size_t blocks) {
  Action *action = NEW(planner->arena, Action);
  *action = (Action){kind,
                     instruction,
                     NULL,
                     NEW_ARRAY(planner->arena, LogicalBuffer *, buffers),
                     NEW_ARRAY(planner->arena, Actions, blocks),
                     blocks};
  vec_push(planner->arena, planner->block, action);
  return action;
}

static int loop_depth(const Planner *planner) {
  return planner->region ? planner->region->loop_depth : 0;
}

static void add_copy(Planner *planner, LogicalBuffer *to, LogicalBuffer *from, int priority) {
  Action *action = add_action(planner, ACTION_COPY, NULL, 2, 0);
  action->buffers[0] = to;
  action->buffers[1] = from;
  read_at(planner, from, planner->now);
  write_now(planner, to);
  add_affinity(planner, to, from, priority);
  planner->now += 2;
}

static void copy_each(Planner *planner, LogicalBuffers to, LogicalBuffers from) {
  for (size_t i = 0; i < to.count; i++)
    add_copy(planner, to.items[i], from.items[i], loop_depth(planner));
}

// For targets that may be among the sources: all are read before any is written.
static void copy_at_once(Planner *planner, LogicalBuffers to, LogicalBuffers from) {
  LogicalBuffers held = {0};
  for (size_t i = 0; i < to.count; i++)
    vec_push(planner->arena, &held, new_buffer(planner, to.items[i]->type, to.items[i]->bytes));
  copy_each(planner, held, from);
  copy_each(planner, to, held);
}

static const Arrays *plan_call(Planner *planner, const HloInstruction *instruction,
                               const Arrays *operands) {
  const KernelCall *call = &planner->request.calls[instruction->parent->index][instruction->index];
  const Arrays *result = new_arrays(planner, instruction->shape, instruction, NO_INTS);
  LogicalBuffers inputs = buffers_of(planner, operands), outputs = buffers_of(planner, result);
  for (size_t i = 0; i < call->argument_count; i++) {
    const KernelArgument *argument = &call->arguments[i];
    if (!argument->is_updated) continue;
    LogicalBuffer *output = outputs.items[argument->index];
    add_copy(planner, output, inputs.items[argument->initial], PRIORITY_UPDATE);
  }
  for (size_t i = 0; i < outputs.count; i++)
    if (!outputs.items[i]->ranges.count) write_now(planner, outputs.items[i]);
  if (!call->function) return result;
  Action *action = add_action(planner, ACTION_CALL, instruction, call->argument_count, 0);
  action->call = call;
  LogicalBuffer *scratch = new_buffer(planner, TYPE_U8, call->scratch_bytes);
  write_now(planner, scratch);
  for (size_t i = 0; i < call->argument_count; i++) {
    const KernelArgument *argument = &call->arguments[i];
    if (argument->kind == ARGUMENT_WEIGHTS) continue;
    LogicalBuffer *buffer = argument->kind == ARGUMENT_INPUT    ? inputs.items[argument->index]
                            : argument->kind == ARGUMENT_OUTPUT ? outputs.items[argument->index]
                                                                : scratch;
    action->buffers[i] = buffer;
    read_at(planner, buffer, planner->now + !argument->allows_in_place);
    if (argument->allows_in_place)
      add_affinity(planner, outputs.items[0], buffer, PRIORITY_ELEMENTWISE);
  }
  planner->now += 2;
  return result;
}

static const Arrays *plan_computation(Planner *planner, const HloComputation *computation,
                                      const Arrays *const *arguments);

static Region *enter_region(Planner *planner, bool is_loop, int64_t decided_at) {
  Region *region = NEW(planner->arena, Region);
  *region =
      (Region){planner->region, is_loop, loop_depth(planner) + is_loop, decided_at, planner->now};
  planner->now += 2;
  return planner->region = region;
}

static void leave_region(Planner *planner, Actions *outer_block) {
  planner->region->last = planner->now;
  planner->now += 2;
  planner->region = planner->region->parent;
  planner->block = outer_block;
}

static bool is_invariant(const HloComputation *body, size_t index) {
  if (body->root->opcode != HLO_TUPLE) return false;
  const HloInstruction *next = body->root->operands[index];
  return next->opcode == HLO_GET_TUPLE_ELEMENT && next->operands[0] == body->parameters[0] &&
         hlo_int(next, ATTR_INDEX) == (int64_t)index;
}

// The buffers of a loop's state that its body changes.
static LogicalBuffers varying_buffers(Planner *planner, const HloComputation *body,
                                      const Arrays *state) {
  LogicalBuffers list = {0};
  if (state->buffer) list_buffers(planner, state, &list);
  for (size_t i = 0; i < state->count; i++)
    if (!is_invariant(body, i)) list_buffers(planner, state->elements[i], &list);
  return list;
}

static const Arrays *new_loop_state(Planner *planner, const HloInstruction *loop,
                                    const Arrays *initial) {
  if (!shape_is_tuple(loop->shape)) return new_arrays(planner, loop->shape, loop, NO_INTS);
  Arrays *state = new_tuple(planner, initial->count);
  for (size_t i = 0; i < state->count; i++)
    state->elements[i] =
        is_invariant(loop->callees[WHILE_BODY], i)
            ? initial->elements[i]
            : new_arrays(planner, loop->shape->elements[i], loop, INTS((int64_t)i));
  return state;
}

static const Arrays *plan_loop(Planner *planner, const HloInstruction *loop,
                               const Arrays *initial) {
  const HloComputation *body = loop->callees[WHILE_BODY];
  const Arrays *state = new_loop_state(planner, loop, initial);
  LogicalBuffers varying = varying_buffers(planner, body, state);
  copy_each(planner, varying, varying_buffers(planner, body, initial));
  for (size_t i = 0; i < varying.count; i++) {
    read_at(planner, varying.items[i], planner->now);
    varying.items[i]->defined_at = planner->now; // Anew for each iteration.
  }
  Actions *outer_block = planner->block;
  Action *action = add_action(planner, ACTION_LOOP, loop, 1, 2);
  enter_region(planner, true, planner->now);
  planner->block = &action->blocks[0];
  action->buffers[0] = plan_computation(planner, loop->callees[WHILE_CONDITION], &state)->buffer;
  // The loop may end here, with its state as its result.
  read_at(planner, action->buffers[0], planner->now);
  for (size_t i = 0; i < varying.count; i++) read_at(planner, varying.items[i], planner->now);
  planner->now += 2;
  planner->block = &action->blocks[1];
  const Arrays *next = plan_computation(planner, body, &state);
  copy_at_once(planner, varying, varying_buffers(planner, body, next));
  for (size_t i = 0; i < varying.count; i++) read_at(planner, varying.items[i], planner->now);
  leave_region(planner, outer_block);
  return state;
}

static const Arrays *plan_branches(Planner *planner, const HloInstruction *conditional,
                                   const Arrays *operands) {
  const Arrays *result = new_arrays(planner, conditional->shape, conditional, NO_INTS);
  LogicalBuffers targets = buffers_of(planner, result);
  Actions *outer_block = planner->block;
  Action *action = add_action(planner, ACTION_BRANCH, conditional, 1, conditional->callee_count);
  int64_t decided_at = planner->now;
  action->buffers[0] = operands->elements[0]->buffer;
  read_at(planner, action->buffers[0], decided_at);
  planner->now += 2;
  for (size_t i = 0; i < conditional->callee_count; i++) {
    enter_region(planner, false, decided_at);
    planner->block = &action->blocks[i];
    const Arrays *own =
        plan_computation(planner, conditional->callees[i], &operands->elements[i + 1]);
    copy_each(planner, targets, buffers_of(planner, own));
    for (size_t k = 0; k < targets.count; k++) read_at(planner, targets.items[k], planner->now);
    leave_region(planner, outer_block);
  }
  return result;
}

static const Arrays *plan_instruction(Planner *planner, const HloInstruction *instruction,
                                      const Arrays *const *values) {
  Arrays *operands = new_tuple(planner, instruction->operand_count);
  for (size_t i = 0; i < operands->count; i++)
    operands->elements[i] = values[instruction->operands[i]->index];
  switch (instruction->opcode) {
  case HLO_AFTER_ALL: return new_tuple(planner, 0);
  case HLO_TUPLE: return operands;
  case HLO_GET_TUPLE_ELEMENT:
    return operands->elements[0]->elements[hlo_int(instruction, ATTR_INDEX)];
  case HLO_RESHAPE: return operands->elements[0];
  case HLO_WHILE: return plan_loop(planner, instruction, operands->elements[0]);
  case HLO_CONDITIONAL: return plan_branches(planner, instruction, operands);
  case HLO_CONSTANT: {
    const Arrays *constant = new_arrays(planner, instruction->shape, instruction, NO_INTS);
    if (!constant->buffer) return constant;
    constant->buffer->space = SPACE_CONSTANT;
    constant->buffer->literal = hlo_literal(instruction);
    return constant;
  }
  default: return plan_call(planner, instruction, operands);
  }
}

// Recurses as deep as loops and branches nest. Past the limit it plans nothing more.
static const Arrays *plan_computation(Planner *planner, const HloComputation *computation,
                                      const Arrays *const *arguments) {
  planner->instruction_count += computation->schedule.count;
  if (planner->instruction_count > LIMIT_PLANNED_INSTRUCTIONS)
    return new_arrays(planner, computation->root->shape, NULL, NO_INTS);
  const Arrays **values =
      NEW_ARRAY(planner->arena, const Arrays *, computation->instructions.count);
  for (size_t i = 0; i < computation->schedule.count; i++) {
    const HloInstruction *instruction = computation->schedule.items[i];
    values[instruction->index] = instruction->opcode == HLO_PARAMETER
                                     ? arguments[hlo_int(instruction, ATTR_PARAMETER_NUMBER)]
                                     : plan_instruction(planner, instruction, values);
  }
  return values[computation->root->index];
}

// A value from outside a loop is needed all through it. One from outside a branch is needed in that
// branch, but not on its account in the others.
static void add_ranges(Arena *arena, Read read) {
  int64_t time = read.time;
  for (const Region *region = read.region; region && region->first > read.defined_at;
       region = region->parent) {
    vec_push(arena, &read.buffer->ranges,
             (LiveRange){region->first, region->is_loop ? region->last : time});
    time = region->decided_at;
  }
  vec_push(arena, &read.buffer->ranges, (LiveRange){read.defined_at, time});
}

static int compare_affinities(const void *left, const void *right) {
  const Affinity *a = left, *b = right;
  if (a->priority != b->priority) return a->priority > b->priority ? -1 : 1;
  return a->order < b->order ? -1 : 1;
}

static void share_memory(Planner *planner, LogicalBuffers arguments, LogicalBuffers results) {
  Arena *arena = planner->arena;
  for (size_t i = 0; i < planner->reads.count; i++) add_ranges(arena, planner->reads.items[i]);
  // Such a result cannot be written while its argument is needed.
  for (size_t i = 0; i < planner->request.shared_count; i++) {
    const LogicalBuffer *argument = arguments.items[planner->request.shared[i].argument];
    LogicalBuffer *result = results.items[planner->request.shared[i].result];
    for (size_t k = 0; k < argument->ranges.count; k++)
      vec_push(arena, &result->ranges, argument->ranges.items[k]);
  }
  for (size_t i = 0; i < planner->plan->buffers.count; i++)
    buffer_normalize(planner->plan->buffers.items[i]);
  if (planner->affinities.count)
    qsort(planner->affinities.items, planner->affinities.count, sizeof(Affinity),
          compare_affinities);
  for (size_t i = 0; i < planner->affinities.count; i++)
    buffers_coalesce(arena, planner->affinities.items[i].a, planner->affinities.items[i].b);
}

static void pin(LogicalBuffers buffers, MemorySpace space) {
  for (size_t i = 0; i < buffers.count; i++) {
    buffers.items[i]->space = space;
    buffers.items[i]->index = (int64_t)i;
  }
}

MemoryPlan *plan_memory(Arena *arena, PlanRequest request) {
  const HloComputation *computation = request.computation;
  MemoryPlan *plan = NEW(arena, MemoryPlan);
  Planner planner = {arena, request, plan, &plan->actions, .now = 2};
  Arrays *parameters = new_tuple(&planner, computation->parameter_count);
  for (size_t i = 0; i < parameters->count; i++) {
    const HloInstruction *parameter = computation->parameters[i];
    parameters->elements[i] = new_arrays(&planner, parameter->shape, parameter, NO_INTS);
  }
  LogicalBuffers arguments = buffers_of(&planner, parameters);
  LogicalBuffers results =
      buffers_of(&planner, new_arrays(&planner, computation->root->shape, NULL, NO_INTS));
  pin(arguments, SPACE_ARGUMENT);
  pin(results, SPACE_RESULT);
  const Arrays *root = plan_computation(&planner, computation, parameters->elements);
  if (planner.instruction_count > LIMIT_PLANNED_INSTRUCTIONS) {
    report_error(
        arena_context(arena), NOWHERE,
        "with its loops and branches written out, the module has more than %d instructions",
        LIMIT_PLANNED_INSTRUCTIONS);
    return NULL;
  }
  copy_at_once(&planner, results, buffers_of(&planner, root));
  for (size_t i = 0; i < results.count; i++) read_at(&planner, results.items[i], planner.now);
  share_memory(&planner, arguments, results);
  plan->workspace_bytes = buffers_place(arena, plan->buffers);
  return plan;
}
