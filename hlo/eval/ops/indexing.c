// Gather and scatter. Both walk over the index vectors, each of which pairs a window of the operand
// with a window of the "batched" array: gather's result, or scatter's updates.
#include "hlo/infer/indexing.h"
#include "hlo/eval/lambda.h"
#include "hlo/eval/ops/handlers.h"

typedef struct {
  Array indices;
  Ints start_axes;
  size_t vector_stride;
  View operand;
  int64_t *room; // The highest start along each axis of the operand.
  Ints window;
  View operand_window, batched_window;
  Ints batch; // The dimensions that are walked, and what a step along each does to each array:
  View indices_walk, batched_walk, operand_walk;
  int64_t *position;
} Indexing;

static void plan_window(Arena *arena, const HloInstruction *instruction, const IndexingNames *names,
                        Array operand, Array batched, Indexing *plan) {
  Ints window_axes = hlo_ints(instruction, names->window);
  Ints kept = ints_except(arena, operand.dims.count,
                          ints_join(arena, hlo_ints(instruction, names->dropped),
                                    hlo_ints(instruction, names->array_batching)));
  plan->operand = view_whole(arena, operand.dims);
  plan->window = ints_pick(arena, batched.dims, window_axes);
  plan->operand_window = view_pick(arena, plan->operand, kept);
  plan->batched_window = view_pick(arena, view_whole(arena, batched.dims), window_axes);
  plan->room = NEW_ARRAY(arena, int64_t, operand.dims.count);
  for (size_t i = 0; i < operand.dims.count; i++) plan->room[i] = operand.dims.items[i] - 1;
  for (size_t i = 0; i < kept.count; i++) plan->room[kept.items[i]] -= plan->window.items[i] - 1;
}

static Indexing plan_indexing(Step *step, const IndexingNames *names, Array operand, Array indices,
                              Array batched) {
  Arena *arena = step_scratch(step);
  const HloInstruction *instruction = step->instruction;
  Indexing plan = {indices, hlo_ints(instruction, names->index_map)};
  plan_window(arena, instruction, names, operand, batched, &plan);
  int64_t vector_axis = hlo_int(instruction, names->vector_dim);
  View whole = view_whole(arena, indices.dims);
  if (vector_axis < (int64_t)indices.dims.count) plan.vector_stride = whole.strides[vector_axis];
  Ints walked = ints_except(arena, batched.dims.count, hlo_ints(instruction, names->window));
  plan.batch = ints_pick(arena, batched.dims, walked);
  plan.position = NEW_ARRAY(arena, int64_t, walked.count);
  plan.batched_walk = view_pick(arena, view_whole(arena, batched.dims), walked);
  plan.indices_walk =
      view_pick(arena, whole, ints_except(arena, indices.dims.count, INTS(vector_axis)));
  plan.operand_walk = (View){0, NEW_ARRAY(arena, size_t, walked.count)};
  Ints operand_batch = hlo_ints(instruction, names->array_batching);
  for (size_t i = 0; i < operand_batch.count; i++) {
    int64_t axis = hlo_ints(instruction, names->index_batching).items[i];
    plan.operand_walk.strides[axis - (axis > vector_axis)] =
        plan.operand.strides[operand_batch.items[i]];
  }
  return plan;
}

// Points both windows at the current index vector. Returns false if the start had to be clamped.
static bool place_windows(Indexing *plan) {
  size_t rank = plan->batch.count, at = view_offset(plan->indices_walk, plan->position, rank);
  bool fits = true;
  plan->batched_window.offset = view_offset(plan->batched_walk, plan->position, rank);
  plan->operand_window.offset = view_offset(plan->operand_walk, plan->position, rank);
  for (size_t i = 0; i < plan->start_axes.count; i++, at += plan->vector_stride) {
    int64_t axis = plan->start_axes.items[i], wanted = array_index_at(plan->indices, at);
    int64_t start = index_clamp(wanted, plan->room[axis]);
    fits = fits && start == wanted;
    plan->operand_window.offset += (size_t)start * plan->operand.strides[axis];
  }
  return fits;
}

bool eval_gather(Step *step) {
  Array result = step_output(step, 0), operand = step_operand_as(step, 0, result.type);
  if (operand.count == 0) return true; // As in XLA, gathering from nothing gives zeros.
  Indexing plan = plan_indexing(step, &gather_names, operand, step_operand(step, 1), result);
  do {
    place_windows(&plan);
    box_copy(plan.window, result, plan.batched_window, operand, plan.operand_window);
  } while (box_next(plan.batch, plan.position));
  return true;
}

static void take_scatter_targets(Step *step, size_t arity) {
  if (!shape_is_tuple(step->shape)) {
    step->result = step_take_writable(step, 0, step->shape->type);
    return;
  }
  step->result = object_new_tuple(step_heap(step), arity);
  for (size_t i = 0; i < arity; i++)
    step->result->elements[i] = step_take_writable(step, i, step->shape->elements[i]->type);
}

// Updates apply in the order of their indices. A window that does not fit is skipped whole.
bool eval_scatter(Step *step) {
  size_t arity = step->operand_count / 2;
  take_scatter_targets(step, arity);
  Array target = step_output(step, 0), updates = step_operand(step, arity + 1);
  if (target.count == 0 || updates.count == 0) return true;
  Indexing plan = plan_indexing(step, &scatter_names, target, step_operand(step, arity), updates);
  const size_t *to = box_offsets(step_scratch(step), plan.window, plan.operand_window);
  const size_t *from = box_offsets(step_scratch(step), plan.window, plan.batched_window);
  Lambda *combiner = lambda_of(step, 0);
  do {
    if (place_windows(&plan) &&
        !lambda_accumulate(step, combiner, (Places){plan.operand_window.offset, to}, arity + 1,
                           (Places){plan.batched_window.offset, from}, box_count(plan.window)))
      return false;
  } while (box_next(plan.batch, plan.position));
  return true;
}
