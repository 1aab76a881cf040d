// A stable merge sort of each line's positions, from the bottom up, with the comparator written
// into the merge. It stays in bounds whatever that answers. The operands then move once.
#include "aot/c/library/emitters.h"

typedef struct {
  const char **inputs;
  const char *first; // The offset of the line.
  int64_t length, stride;
} Sort;

static const char *sorted_element(Kernel *kernel, const Sort *sort, size_t operand,
                                  const char *at) {
  return indexed(kernel, sort->inputs[operand], plus_term(kernel, sort->first, at, sort->stride));
}

static void merge_runs(Kernel *kernel, const Sort *sort) {
  const HloInstruction *hero = kernel->hero;
  const char **arguments = NEW_ARRAY(kernel->arena, const char *, 2 * (size_t)hero->operand_count);
  for (size_t i = 0; i < hero->operand_count; i++) {
    arguments[2 * i] = sorted_element(kernel, sort, i, "later");
    arguments[2 * i + 1] = sorted_element(kernel, sort, i, "earlier");
  }
  kernel_line(kernel, "const ptrdiff_t middle = rt_step_within(start, run, %" PRId64 ");",
              sort->length);
  kernel_line(kernel, "const ptrdiff_t end = rt_step_within(middle, run, %" PRId64 ");",
              sort->length);
  kernel_line(kernel, "ptrdiff_t left = start, right = middle;");
  kernel_line(kernel, "while (left < middle && right < end) {");
  kernel_line(kernel, "const ptrdiff_t earlier = order[left], later = order[right];");
  kernel_line(kernel, "const int overtakes = %s;",
              run_computation(kernel, hero->callees[0], arguments)[0]);
  kernel_line(kernel, "spare[start++] = overtakes ? later : earlier;");
  kernel_line(kernel, "right += overtakes;");
  kernel_line(kernel, "left += !overtakes;");
  kernel_line(kernel, "}");
  kernel_line(kernel, "while (left < middle) spare[start++] = order[left++];");
  kernel_line(kernel, "while (right < end) spare[start++] = order[right++];");
}

void emit_sort(Kernel *kernel) {
  const Shape *shape = hero_operand(kernel, 0);
  size_t count = kernel->hero->operand_count;
  int64_t axis = hlo_ints(kernel->hero, ATTR_DIMENSIONS).items[0];
  Sort sort = {NEW_ARRAY(kernel->arena, const char *, count), NULL, shape_dim(shape, (size_t)axis),
               stride_of(shape, axis)};
  for (size_t i = 0; i < count; i++) sort.inputs[i] = hero_input(kernel, i);
  ElementType position = sort.length > INT32_MAX ? TYPE_S64 : TYPE_S32;
  const char *scratch = kernel_scratch(kernel, position, 2 * sort.length);
  kernel_line(kernel, "%s *order = %s, *spare = %s + %" PRId64 ";", scalar_type(position), scratch,
              scratch, sort.length);
  int depth = 0;
  const char *outer = open_for(kernel, &depth, "i", dims_between(shape, 0, (size_t)axis));
  const char *inner = open_for(kernel, &depth, "i", sort.stride);
  sort.first =
      declare_index(kernel, "line", plus_term(kernel, inner, outer, sort.length * sort.stride));
  kernel_line(kernel, "for (ptrdiff_t k = 0; k < %" PRId64 "; k++) order[k] = k;", sort.length);
  kernel_line(kernel, "for (ptrdiff_t run = 1; run < %" PRId64 "; run *= 2) {", sort.length);
  kernel_line(kernel, "%s *const merged = spare;", scalar_type(position));
  kernel_line(kernel, "for (ptrdiff_t start = 0; start < %" PRId64 ";) {", sort.length);
  merge_runs(kernel, &sort);
  kernel_line(kernel, "}");
  kernel_line(kernel, "spare = order;");
  kernel_line(kernel, "order = merged;");
  kernel_line(kernel, "}");
  const char *k = open_for(kernel, &depth, "k", sort.length);
  const char *from = declare_index(kernel, "from", indexed(kernel, "order", k));
  for (size_t i = 0; i < count; i++)
    kernel_line(kernel, "%s[%s] = %s;", kernel_output(kernel, i),
                plus_term(kernel, sort.first, k, sort.stride),
                sorted_element(kernel, &sort, i, from));
  close_blocks(kernel, depth);
}
