// A cumulative reduce-window. Each total goes on from its neighbour's, with the elements that the
// neighbour's window lacks, which takes linear time.
#include "aot/c/library/emitters.h"
#include "aot/c/library/forms.h"

void emit_running_window(Kernel *kernel) {
  const HloInstruction *hero = kernel->hero;
  const Shape *shape = hero_operand(kernel, 0);
  size_t arity = hero->operand_count / 2, axis = (size_t)running_axis(hero);
  WindowDimension own = hlo_get(hero, ATTR_WINDOW).window.items[axis];
  int64_t length = shape_dim(shape, axis), count = shape_dim(hero_result(kernel, 0), axis);
  int64_t inner = stride_of(shape, (int64_t)axis);
  bool is_forward = window_holds_first(hero, axis);
  int64_t step = is_forward ? inner : -inner;
  int64_t first_reach =
      is_forward ? own.size - own.padding_low : length + own.padding_low - (count - 1) * own.stride;
  int depth = 0, copying = 0, adding = 0;
  const char *outer = open_for(kernel, &depth, "i", dims_between(shape, 0, axis));
  kernel_line(kernel, "ptrdiff_t taken = 0;");
  const char *position = open_for(kernel, &depth, "k", count);
  const char *to = plus_term(kernel, plus_term(kernel, "0", outer, count * inner), position, step);
  to = declare_index(kernel, "to", plus_constant(kernel, to, is_forward ? 0 : (count - 1) * inner));
  const char *at = plus_term(kernel, to, open_for(kernel, &copying, "j", inner), 1);
  for (size_t i = 0; i < arity; i++)
    kernel_line(kernel, "%s[%s] = %s ? %s[%s] : %s[0];", kernel_output(kernel, i), at, position,
                kernel_output(kernel, i), plus_constant(kernel, at, -step),
                hero_input(kernel, arity + i));
  close_blocks(kernel, copying);
  kernel_line(kernel, "for (; taken < %s && taken < %" PRId64 "; taken++) {",
              plus_constant(kernel, plus_term(kernel, "0", position, own.stride), first_reach),
              length);
  const char *lane = open_for(kernel, &adding, "j", inner);
  const char *from =
      plus_term(kernel, plus_term(kernel, lane, outer, length * inner), "taken", step);
  from = plus_constant(kernel, from, is_forward ? 0 : (length - 1) * inner);
  const char **arguments = NEW_ARRAY(kernel->arena, const char *, 2 * arity);
  for (size_t i = 0; i < arity; i++) {
    arguments[i] = indexed(kernel, kernel_output(kernel, i), plus_term(kernel, to, lane, 1));
    arguments[arity + i] = indexed(kernel, hero_input(kernel, i), from);
  }
  apply_reducer(kernel, hero->callees[0], arguments);
  close_blocks(kernel, adding + 1 + depth);
}
