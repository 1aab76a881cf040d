// A recurrence writes each iteration's output into an array, of which a model may read only the
// last row. The loop then carries just that row.
#include "hlo/analysis/ranges.h"
#include "hlo/passes/control_flow.h"
#include "hlo/passes/passes.h"

static void count_reads(const HloComputation *part, size_t *counts) {
  for (size_t i = 0; i < part->instructions.count; i++) {
    int64_t variable = hlo_variable_read(part->instructions.items[i]);
    if (variable >= 0) counts[variable]++;
  }
}

// Whether the variable's next value is itself with one update, and the body reads neither.
static bool is_only_updated(const OpenLoop *loop, const HloUsers *users, size_t variable) {
  const HloInstruction *next = instruction_of(next_value(loop, variable));
  if (!is_plain((Value)next, HLO_DYNAMIC_UPDATE_SLICE)) return false;
  return hlo_variable_read(next->operands[0]) == (int64_t)variable &&
         next->operand_count == 2 + shape_rank(next->shape) &&
         next->operands[1] != next->operands[0] && hlo_only_user(users, next->operands[0]) &&
         hlo_only_user(users, next);
}

// Where the last iteration's update starts; false if that is not known.
static bool find_last_starts(Value update, const Interval *last_iteration, int64_t *starts) {
  for (int64_t i = 0; i < rank_of(update); i++) {
    Interval start = last_iteration[instruction_of(operand_of(update, 2 + (size_t)i))->index];
    if (!interval_is_point(start)) return false;
    starts[i] =
        size_max(0, size_min((int64_t)start.least, dim(update, i) - dim(operand_of(update, 1), i)));
  }
  return true;
}

static bool is_read_within(const HloUsers *users, const HloInstruction *result,
                           const int64_t *starts, Ints sizes) {
  HloInstructions readers = hlo_users(users, result);
  for (size_t r = 0; r < readers.count; r++) {
    if (!is_plain((Value)readers.items[r], HLO_SLICE)) return false;
    const SliceDimension *ranges = hlo_get(readers.items[r], ATTR_SLICE).slice.items;
    for (size_t i = 0; i < sizes.count; i++)
      if (ranges[i].start < starts[i] || ranges[i].limit > starts[i] + sizes.items[i]) return false;
  }
  return result != result->parent->root;
}

// For each variable, where the part that is still needed starts, or NULL if all of it is.
static int64_t **find_last_rows(const OpenLoop *loop, int64_t iterations) {
  Arena *scratch = loop->rewriter->scratch;
  const HloUsers *inside = hlo_find_users(scratch, loop->body);
  const Interval *last_iteration =
      hlo_find_loop_ranges(scratch, &loop->loop, iterations - 1, iterations - 1);
  size_t *reads = NEW_ARRAY(scratch, size_t, loop->count);
  size_t *writes = NEW_ARRAY(scratch, size_t, loop->body->instructions.count);
  count_reads(loop->body, reads);
  count_reads(loop->condition, reads);
  for (size_t i = 0; i < loop->count; i++) writes[loop->body->root->operands[i]->index]++;
  int64_t **rows = NEW_ARRAY(scratch, int64_t *, loop->count);
  for (size_t i = 0; i < loop->count; i++) {
    Value next = next_value(loop, i);
    if (reads[i] != 1 || writes[instruction_of(next)->index] != 1 ||
        !is_only_updated(loop, inside, i))
      continue;
    rows[i] = NEW_ARRAY(scratch, int64_t, dims_of(next).count);
    if (!find_last_starts(next, last_iteration, rows[i])) rows[i] = NULL;
  }
  const HloUsers *outside = rewrite_users(loop->rewriter);
  HloInstructions results = hlo_users(outside, loop->old);
  for (size_t r = 0; r < results.count; r++) {
    if (results.items[r]->opcode != HLO_GET_TUPLE_ELEMENT) return NULL;
    size_t i = (size_t)hlo_int(results.items[r], ATTR_INDEX);
    if (rows[i] && !is_read_within(outside, results.items[r], rows[i],
                                   dims_of(operand_of(next_value(loop, i), 1))))
      rows[i] = NULL;
  }
  return rows;
}

static Value keep_only_update(LoopPlan *plan, const HloInstruction *inner, const Value *values) {
  return ((const bool *)plan->state)[inner->index] ? values[inner->operands[1]->index] : NULL;
}

// The row in its place in an array of the old size, from which it is sliced again.
static Value put_back(Value row, Ints dims, const int64_t *starts) {
  int64_t *rest = NEW_ARRAY(arena_of(row), int64_t, dims.count);
  for (size_t i = 0; i < dims.count; i++)
    rest[i] = dims.items[i] - starts[i] - dims_of(row).items[i];
  return pad(row, scalar_like(row, 0), (Ints){starts, dims.count}, (Ints){rest, dims.count},
             NO_INTS);
}

static Value carry_last_rows(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  const OpenLoop *loop = open_loop(rewriter, old, operands.items[0]);
  int64_t iterations = loop && old != old->parent->root ? hlo_trip_count(&loop->loop) : -1;
  int64_t **rows = iterations > 0 ? find_last_rows(loop, iterations) : NULL;
  if (!rows) return NULL;
  LoopPlan plan = loop_plan(loop);
  bool *is_dropped = plan.state =
      NEW_ARRAY(rewriter->scratch, bool, loop->body->instructions.count);
  for (size_t i = 0; i < loop->count; i++) {
    if (!rows[i]) continue;
    is_dropped[instruction_of(next_value(loop, i))->index] = true;
    plan.initial[i] = full_like(operand_of(next_value(loop, i), 1), 0);
    plan.replace = keep_only_update;
  }
  if (!plan.replace) return NULL;
  Value *last = rebuild_loop(loop, &plan);
  for (size_t i = 0; i < loop->count; i++)
    if (rows[i]) last[i] = put_back(last[i], dims_of(initial_value(loop, i)), rows[i]);
  return tuple(rewriter->builder, (Values){last, loop->count});
}

const Pass last_row_pass = {"last-row", "loops left with the last row of an output", is_loop,
                            .rewrite = carry_last_rows, .waits = true};
