// The table of emitters, and their shared parts.
#include "aot/c/library/emitters.h"
#include "aot/c/library/forms.h"

KernelEmitter *library_emitter(const HloInstruction *instruction) {
  switch (instruction->opcode) {
  case HLO_CHOLESKY: return emit_cholesky;
  case HLO_FFT: return emit_fft;
  case HLO_REDUCE_WINDOW: return running_axis(instruction) >= 0 ? emit_running_window : NULL;
  case HLO_RNG_BIT_GENERATOR: return emit_random_bits;
  case HLO_SCATTER: return emit_scatter;
  case HLO_SELECT_AND_SCATTER: return emit_select_and_scatter;
  case HLO_SORT: return emit_sort;
  case HLO_TOPK: return emit_topk;
  case HLO_TRIANGULAR_SOLVE: return emit_triangular_solve;
  default: return NULL;
  }
}

const Shape *hero_result(const Kernel *kernel, size_t index) {
  const Shape *shape = kernel->hero->shape;
  return shape_is_tuple(shape) ? shape->elements[index] : shape;
}

const char *hero_input(Kernel *kernel, size_t index) {
  return kernel_input(kernel, kernel->hero->operands[index]);
}

int64_t dims_between(const Shape *shape, size_t first, size_t end) {
  int64_t product = 1;
  for (size_t axis = first; axis < end; axis++) product *= shape_dim(shape, axis);
  return product;
}

int64_t stride_of(const Shape *shape, int64_t axis) {
  return dims_between(shape, (size_t)axis + 1, shape_rank(shape));
}

const char *open_for(Kernel *kernel, int *depth, const char *stem, int64_t count) {
  if (count == 1) return "0";
  const char *name = kernel_name(kernel, stem);
  kernel_line(kernel, "for (ptrdiff_t %s = 0; %s < %" PRId64 "; %s++) {", name, name, count, name);
  ++*depth;
  return name;
}

void close_blocks(Kernel *kernel, int depth) {
  while (depth--) kernel_line(kernel, "}");
}

const char *plus_term(Kernel *kernel, const char *sum, const char *term, int64_t factor) {
  if (!factor || !strcmp(term, "0")) return sum;
  int64_t size = factor < 0 ? -factor : factor;
  if (size > 1) term = kernel_text(kernel, "%s * %" PRId64, term, size);
  if (!strcmp(sum, "0")) return factor < 0 ? kernel_text(kernel, "-%s", term) : term;
  return kernel_text(kernel, "%s %c %s", sum, factor < 0 ? '-' : '+', term);
}

const char *plus_constant(Kernel *kernel, const char *sum, int64_t value) {
  return plus_term(kernel, sum, kernel_text(kernel, "%" PRId64, value < 0 ? -value : value),
                   value < 0 ? -1 : 1);
}

const char *indexed(Kernel *kernel, const char *array, const char *index) {
  return kernel_text(kernel, "%s[%s]", array, index);
}

const char *declare_element(Kernel *kernel, ElementType type, const char *stem, const char *value) {
  const char *name = kernel_name(kernel, stem);
  kernel_line(kernel, "const %s %s = %s;", scalar_type(type), name, value);
  return name;
}

const char *declare_index(Kernel *kernel, const char *stem, const char *value) {
  if (!strpbrk(value, " -([")) return value;
  const char *name = kernel_name(kernel, stem);
  kernel_line(kernel, "const ptrdiff_t %s = %s;", name, value);
  return name;
}

const char *number_literal(Kernel *kernel, ElementType type, double value) {
  return scalar_literal(kernel->arena, type, literal_from_double(kernel->arena, type, value)->data);
}

const char **run_computation(Kernel *kernel, const HloComputation *computation,
                             const char *const *arguments) {
  size_t start = kernel->code.size;
  const char **results = emit_computation(kernel, computation, arguments);
  Buffer written = {.arena = kernel->arena};
  buffer_append_text(&written, buffer_text(&kernel->code) + start);
  for (size_t i = 0; i < shape_leaf_count(computation->root->shape); i++)
    buffer_format(&written, " %s", results[i]);
  for (size_t i = 0; i < computation->parameter_count; i++)
    if (!strstr(buffer_text(&written), arguments[i]))
      kernel_line(kernel, "(void)%s;", arguments[i]);
  return results;
}

void apply_reducer(Kernel *kernel, const HloComputation *reducer, const char *const *arguments) {
  size_t arity = reducer->parameter_count / 2;
  const char **results = run_computation(kernel, reducer, arguments);
  // A result may be one of the totals as it was.
  for (size_t i = 0; arity > 1 && i < arity; i++)
    results[i] = declare_element(kernel, reducer->parameters[i]->shape->type, "next", results[i]);
  for (size_t i = 0; i < arity; i++) kernel_line(kernel, "%s = %s;", arguments[i], results[i]);
}
