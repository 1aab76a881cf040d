// The best k of each line pass through a heap whose root is the worst of them, so most elements
// cost one comparison.
#include "aot/c/library/emitters.h"

void emit_topk(Kernel *kernel) {
  const Shape *shape = hero_operand(kernel, 0);
  size_t last = shape_rank(shape) - 1;
  int64_t length = shape_dim(shape, last), k = hlo_int(kernel->hero, ATTR_K);
  const char *input = hero_input(kernel, 0), *keys = kernel_scratch(kernel, TYPE_U64, k);
  int depth = 0;
  const char *line = open_for(kernel, &depth, "i", dims_between(shape, 0, last));
  kernel_line(kernel, "int32_t *const best = %s;",
              plus_term(kernel, kernel_output(kernel, 1), line, k));
  kernel_line(kernel, "for (ptrdiff_t at = 0; at < %" PRId64 "; at++) {", length);
  const char *element = indexed(kernel, input, plus_term(kernel, "at", line, length));
  kernel_line(kernel, "const uint64_t key = %s;",
              scalar_order_key(kernel->arena, shape->type, element));
  kernel_line(kernel, "rt_top_offer(%s, best, %" PRId64 ", %skey, at);", keys, k,
              hlo_bool(kernel->hero, ATTR_LARGEST) ? "" : "~");
  kernel_line(kernel, "}");
  kernel_line(kernel, "rt_top_sort(%s, best, %" PRId64 ");", keys, k);
  const char *place = open_for(kernel, &depth, "k", k);
  kernel_line(kernel, "%s[%s] = %s[%s];", kernel_output(kernel, 0),
              plus_term(kernel, place, line, k), input,
              plus_term(kernel, indexed(kernel, "best", place), line, length));
  close_blocks(kernel, depth);
}
