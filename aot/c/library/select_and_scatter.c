// In each window, every element is compared with the one selected so far. The one that remains
// gets the window's element of the source.
#include "aot/c/library/emitters.h"

// Opens the loop over one axis of the window, and a block for the taps that meet an element.
// Returns that element's coordinate.
static const char *open_taps(Kernel *kernel, int *depth, size_t axis, const char *output) {
  WindowDimension own = hlo_get(kernel->hero, ATTR_WINDOW).window.items[axis];
  const char *tap = open_for(kernel, depth, "w", own.size);
  const char *at =
      plus_term(kernel, plus_term(kernel, "0", output, own.stride), tap, own.window_dilation);
  at = declare_index(kernel, "at", plus_constant(kernel, at, -own.padding_low));
  if (own.padding_low <= 0 && own.padding_high <= 0 && own.base_dilation == 1) return at;
  int64_t end = shape_dim(hero_operand(kernel, 0), axis) * own.base_dilation;
  kernel_line(kernel, "if (rt_is_on_grid(%s, %" PRId64 ", %" PRId64 ")) {", at, own.base_dilation,
              end);
  ++*depth;
  return own.base_dilation > 1 ? kernel_text(kernel, "%s / %" PRId64, at, own.base_dilation) : at;
}

void emit_select_and_scatter(Kernel *kernel) {
  const HloInstruction *hero = kernel->hero;
  const Shape *shape = hero_operand(kernel, 0), *source = hero_operand(kernel, 1);
  const char *input = hero_input(kernel, 0), *output = kernel_output(kernel, 0);
  const char **outputs = NEW_ARRAY(kernel->arena, const char *, shape_rank(shape));
  const char *from = "0", *candidate = "0";
  int filling = 0, windows = 0, taps = 0;
  const char *each = open_for(kernel, &filling, "i", shape_element_count(shape));
  kernel_line(kernel, "%s[%s] = %s[0];", output, each, hero_input(kernel, 2));
  close_blocks(kernel, filling);
  for (size_t axis = 0; axis < shape_rank(shape); axis++) {
    outputs[axis] = open_for(kernel, &windows, "i", shape_dim(source, axis));
    from = plus_term(kernel, from, outputs[axis], stride_of(source, (int64_t)axis));
  }
  kernel_line(kernel, "ptrdiff_t chosen = -1;");
  for (size_t axis = 0; axis < shape_rank(shape); axis++)
    candidate = plus_term(kernel, candidate, open_taps(kernel, &taps, axis, outputs[axis]),
                          stride_of(shape, (int64_t)axis));
  kernel_line(kernel, "const ptrdiff_t candidate = %s, selected = chosen < 0 ? candidate : chosen;",
              candidate);
  const char *pair[] = {indexed(kernel, input, "selected"), indexed(kernel, input, "candidate")};
  kernel_line(kernel, "chosen = %s ? selected : candidate;",
              run_computation(kernel, hero->callees[SELECT_CALLEE], pair)[0]);
  close_blocks(kernel, taps);
  kernel_line(kernel, "if (chosen >= 0) {");
  apply_reducer(kernel, hero->callees[SCATTER_CALLEE],
                (const char *[]){indexed(kernel, output, "chosen"),
                                 indexed(kernel, hero_input(kernel, 1), from)});
  close_blocks(kernel, windows + 1);
}
