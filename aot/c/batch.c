// NAME_run_batch: the tables that aot/runtime/batch.h runs a model's routines by.
#include <inttypes.h>

#include "aot/c/interface.h"

static void append_sizes(Buffer *out, const CompiledModel *model) {
  buffer_append_text(out, "  const rt_batch_size sizes[] = {\n");
  for (size_t i = 0; i < model->batches.count; i++)
    buffer_format(out, "    {%" PRId64 ", %s},\n", model->batches.items[i].rows,
                  best_path_of(out->arena, model->batches.items[i].routine.function));
  buffer_append_text(out, "  };\n");
}

// The room for too few rows lies after the smallest routine's own, which ends at `*end`.
static void append_arrays(Buffer *out, const char *name, PortList ports, int64_t spare_rows,
                          int64_t *end) {
  buffer_format(out, "  static const rt_batch_array %s[] = {", name);
  for (size_t i = 0; i < ports.count; i++) {
    int64_t bytes = port_row_bytes(&ports.items[i]);
    buffer_format(out, "%s{%" PRId64 ", %" PRId64 "}, ", i % 4 == 3 ? "\n      " : "", bytes,
                  bytes && spare_rows ? *end : 0);
    *end += workspace_aligned(bytes * spare_rows);
  }
  buffer_append_text(out, "{0, 0}};\n");
}

void append_run_rows(Buffer *out, CompiledModel *model) {
  const Ports *ports = model->ports;
  BatchRoutine smallest = vec_last(&model->batches);
  int64_t end = workspace_aligned(smallest.routine.plan->workspace_bytes);
  int64_t spare_rows = smallest.rows > 1 ? smallest.rows : 0;
  buffer_append_text(out,
                     "static void run_rows(void *workspace, const unsigned char *weights, size_t "
                     "rows,\n    const void **arguments, void **results) {\n");
  append_sizes(out, model);
  append_arrays(out, "argument_rows", ports->arguments, spare_rows, &end);
  append_arrays(out, "result_rows", ports->results, spare_rows, &end);
  for (size_t i = 0; i < model->batches.count; i++) {
    int64_t own = model->batches.items[i].routine.plan->workspace_bytes;
    if (own > end) end = workspace_aligned(own);
  }
  model->workspace_bytes = end + WORKSPACE_ALIGNMENT;
  append_pointer_list(out, model, "void *", "spare_results", NULL, ports->results.count);
  buffer_format(out,
                "  const rt_batches batches = {sizes, %zu, argument_rows, result_rows, %zu, %zu};\n"
                "  rt_run_rows(&batches, rt_align(workspace), weights, rows, arguments, results, "
                "spare_results);\n}\n\n",
                model->batches.count, ports->arguments.count, ports->results.count);
}
