// Scatter, in place. Updates apply in the order of their indices, and a window that does not fit is
// skipped whole.
#include "aot/c/library/emitters.h"

// The offsets that the open loops have come to.
typedef struct {
  const char *target, *update, *index;
  int depth;
} Position;

// The axes of the targets that the windows span, in order.
static Ints window_axes(Kernel *kernel) {
  const HloInstruction *hero = kernel->hero;
  return ints_except(kernel->arena, shape_rank(hero_operand(kernel, 0)),
                     ints_join(kernel->arena, hlo_ints(hero, ATTR_INSERTED_WINDOW_DIMS),
                               hlo_ints(hero, ATTR_INPUT_BATCHING_DIMS)));
}

static void open_index_loops(Kernel *kernel, size_t arity, Position *at) {
  const HloInstruction *hero = kernel->hero;
  const Shape *indices = hero_operand(kernel, arity), *updates = hero_operand(kernel, arity + 1);
  Ints walked =
      ints_except(kernel->arena, shape_rank(updates), hlo_ints(hero, ATTR_UPDATE_WINDOW_DIMS));
  for (int64_t i = 0; i < (int64_t)walked.count; i++) {
    int64_t axis = i + (i >= hlo_int(hero, ATTR_SCATTER_INDEX_VECTOR_DIM));
    int64_t batching = ints_find(hlo_ints(hero, ATTR_SCATTER_INDICES_BATCHING_DIMS), axis);
    const char *step = open_for(kernel, &at->depth, "i", shape_dim(indices, (size_t)axis));
    at->update = plus_term(kernel, at->update, step, stride_of(updates, walked.items[i]));
    at->index = plus_term(kernel, at->index, step, stride_of(indices, axis));
    if (batching < 0) continue;
    int64_t batch = hlo_ints(hero, ATTR_INPUT_BATCHING_DIMS).items[batching];
    at->target = plus_term(kernel, at->target, step, stride_of(hero_operand(kernel, 0), batch));
  }
}

// Reads an index vector, and opens a block for the case that its window fits.
static void open_if_inside(Kernel *kernel, size_t arity, Position *at) {
  const HloInstruction *hero = kernel->hero;
  const Shape *target = hero_operand(kernel, 0), *indices = hero_operand(kernel, arity);
  Ints axes = hlo_ints(hero, ATTR_SCATTER_DIMS_TO_OPERAND_DIMS), spanned = window_axes(kernel);
  Ints sizes = ints_pick(kernel->arena, hero_operand(kernel, arity + 1)->dims,
                         hlo_ints(hero, ATTR_UPDATE_WINDOW_DIMS));
  int64_t step = stride_of(indices, hlo_int(hero, ATTR_SCATTER_INDEX_VECTOR_DIM));
  Buffer fits = {.arena = kernel->arena};
  for (size_t i = 0; i < axes.count; i++) {
    int64_t place = ints_find(spanned, axes.items[i]);
    int64_t beyond =
        shape_dim(target, (size_t)axes.items[i]) - (place < 0 ? 1 : sizes.items[place]) + 1;
    const char *given = indexed(kernel, hero_input(kernel, arity),
                                plus_constant(kernel, at->index, (int64_t)i * step));
    const char *start = declare_index(
        kernel, "start", scalar_clamped_index(kernel->arena, indices->type, given, -1, beyond));
    buffer_format(&fits, "%s%s >= 0 && %s < %" PRId64, i ? " && " : "", start, start, beyond);
    at->target = plus_term(kernel, at->target, start, stride_of(target, axes.items[i]));
  }
  if (!axes.count) return;
  kernel_line(kernel, "if (%s) {", buffer_text(&fits));
  at->depth++;
}

void emit_scatter(Kernel *kernel) {
  const HloInstruction *hero = kernel->hero;
  size_t arity = hero->operand_count / 2;
  const Shape *updates = hero_operand(kernel, arity + 1);
  Ints spanned = window_axes(kernel), window = hlo_ints(hero, ATTR_UPDATE_WINDOW_DIMS);
  Position at = {"0", "0", "0"};
  open_index_loops(kernel, arity, &at);
  open_if_inside(kernel, arity, &at);
  for (size_t i = 0; i < window.count; i++) {
    const char *step =
        open_for(kernel, &at.depth, "w", shape_dim(updates, (size_t)window.items[i]));
    at.update = plus_term(kernel, at.update, step, stride_of(updates, window.items[i]));
    at.target =
        plus_term(kernel, at.target, step, stride_of(hero_operand(kernel, 0), spanned.items[i]));
  }
  const char **arguments = NEW_ARRAY(kernel->arena, const char *, 2 * arity);
  for (size_t i = 0; i < arity; i++) {
    arguments[i] = indexed(kernel, kernel_updated_output(kernel, i, hero->operands[i]), at.target);
    arguments[arity + i] = indexed(kernel, hero_input(kernel, arity + 1 + i), at.update);
  }
  apply_reducer(kernel, hero->callees[0], arguments);
  close_blocks(kernel, at.depth);
}
