// The definitions of what a compiled model's header declares.
#include <inttypes.h>

#include "aot/c/interface.h"
#include "aot/c/text.h"

static const char *name_of(const CompiledModel *model) { return model->program->options->name; }

void append_weights_check(Buffer *out, const CompiledModel *model, const FinishedWeights *weights) {
  Rope header = {.arena = out->arena};
  rope_append_view(&header, weights->header);
  buffer_append_text(
      out, "static int are_own_weights(const void *file) {\n  static const char header[] = ");
  append_bytes_literal(out, &header);
  buffer_format(
      out,
      ";\n  return file && (uintptr_t)file %% 8 == 0 && memcmp(file, header, %d) == 0;\n}\n\n"
      "int %s_check_weights(const void *weights_file, size_t bytes) {\n"
      "  return bytes == %zu && are_own_weights(weights_file) ? 0 : -1;\n}\n\n",
      WEIGHTS_HEADER_BYTES, name_of(model), weights->bytes.size);
}

void append_weights_prologue(Buffer *out, const CompiledModel *model) {
  buffer_append_text(out, takes_weights(model)
                              ? " {\n  if (!are_own_weights(weights_file)) return -1;\n"
                                "  const unsigned char *weights = weights_file;\n"
                              : " {\n  const unsigned char *weights = weights_start();\n");
}

static void append_epilogue(Buffer *out, const CompiledModel *model) {
  buffer_append_text(out, takes_weights(model) ? "  return 0;\n}\n\n" : "}\n\n");
}

static void append_table(Buffer *out, const CompiledModel *model, const char *which,
                         PortList ports) {
  buffer_format(out, "const %s_array %s_%s[%zu] = {\n", name_of(model), name_of(model), which,
                ports.count + 1);
  for (size_t i = 0; i < ports.count; i++) {
    const Shape *shape = ports.items[i].shape;
    buffer_append_text(out, "  {");
    append_c_string(out, ports.items[i].label);
    buffer_format(
        out, ", \"%s\", %zu, %s, %" PRId64 "},\n", type_name(shape->type), shape_rank(shape),
        shape_rank(shape) ? ints_string(out->arena, shape->dims) : "{0}", shape_byte_size(shape));
  }
  buffer_append_text(out, "  {\"\", \"\", 0, {0}, 0},\n};\n\n");
}

static void append_invoke(Buffer *out, const CompiledModel *model) {
  append_invoke_signature(out, model);
  append_weights_prologue(out, model);
  buffer_format(out, "  %s(rt_align(workspace), weights, arguments, results);\n",
                best_path_of(out->arena, model->routine.function));
  append_epilogue(out, model);
}

const char *reserve_workspace(CompiledModel *model, int64_t bytes) {
  int64_t offset = workspace_aligned(model->workspace_bytes - WORKSPACE_ALIGNMENT);
  model->workspace_bytes = offset + bytes + WORKSPACE_ALIGNMENT;
  return arena_format(model->program->arena, "rt_align(workspace) + %" PRId64, offset).data;
}

void append_pointer_list(Buffer *out, CompiledModel *model, const char *type, const char *name,
                         const char *const *items, size_t count) {
  enum { MOST_ON_STACK = 64, POINTER_BYTES = 8 };
  if (model->ports->arguments.count + model->ports->results.count > MOST_ON_STACK) {
    buffer_format(out, "  %s*%s = (void *)(%s);\n", type, name,
                  reserve_workspace(model, (int64_t)count * POINTER_BYTES));
    for (size_t i = 0; items && i < count; i++)
      buffer_format(out, "  %s[%zu] = %s;\n", name, i, items[i]);
    return;
  }
  buffer_format(out, "  %s%s[%zu] = {", type, name, count ? count : 1);
  for (size_t i = 0; items && i < count; i++)
    buffer_format(out, "%s%s", !i ? "" : i % 4 ? ", " : ",\n      ", items[i]);
  buffer_append_text(out, items && count ? "};\n" : "0};\n");
}

static void append_pointers(Buffer *out, CompiledModel *model, const char *type, const char *name,
                            PortList ports) {
  const char **items = NEW_ARRAY(out->arena, const char *, ports.count);
  for (size_t i = 0; i < ports.count; i++)
    items[i] = arena_format(out->arena, "%s%s", ports.items[i].kind == PORT_STATE ? "state->" : "",
                            ports.items[i].identifier)
                   .data;
  append_pointer_list(out, model, type, name, items, ports.count);
}

static void append_run(Buffer *out, CompiledModel *model) {
  append_run_signature(out, model);
  buffer_append_text(out, " {\n");
  append_pointers(out, model, "const void *", "arguments", model->ports->arguments);
  append_pointers(out, model, "void *", "results", model->ports->results);
  buffer_format(out, "  %s%s_invoke(workspace, %sarguments, results);\n}\n\n",
                takes_weights(model) ? "return " : "", name_of(model),
                takes_weights(model) ? "weights_file, " : "");
}

static void append_run_batch(Buffer *out, CompiledModel *model) {
  append_run_batch_signature(out, model);
  append_weights_prologue(out, model);
  append_pointers(out, model, "const void *", "arguments", model->ports->arguments);
  append_pointers(out, model, "void *", "results", model->ports->results);
  buffer_append_text(out, "  run_rows(workspace, weights, rows, arguments, results);\n");
  append_epilogue(out, model);
}

static void append_reset(Buffer *out, const CompiledModel *model) {
  append_reset_signature(out, model);
  append_weights_prologue(out, model);
  buffer_append_text(out, "  (void)weights;\n");
  for (size_t i = 0; i < model->ports->arguments.count; i++) {
    const Port *port = &model->ports->arguments.items[i];
    const Literal *initial = port->initial;
    if (port->kind != PORT_STATE) continue;
    Span bytes = {initial ? (const char *)initial->data : NULL,
                  initial ? literal_byte_size(initial) : 0};
    if (!bytes.size || (!*bytes.data && span_starts_with(bytes, span_drop(bytes, 1))))
      buffer_format(out, "  memset(state->%1$s, 0, sizeof state->%1$s);\n", port->identifier);
    else
      buffer_format(out, "  memcpy(state->%s, WEIGHTS(%" PRId64 "), %zu);\n", port->identifier,
                    weights_literal_offset(model->program->weights, initial), bytes.size);
  }
  append_epilogue(out, model);
}

static void append_profile_report(Buffer *out, const CompiledModel *model) {
  const Program *program = model->program;
  buffer_format(
      out, "void %s_profile_report(FILE *file) {\n  static const rt_timed_kernel kernels[] = {\n",
      name_of(model));
  for (size_t i = 0; i < program->profile.count; i++) {
    const ProfileRow *row = &program->profile.items[i];
    Buffer readable = {.arena = out->arena};
    if (row->node.size) buffer_append_name(&readable, row->node);
    buffer_format(out, "    {\"%s\", ", row->function);
    append_c_string(out, buffer_span(&readable));
    buffer_format(out, ", %" PRId64 ".0},\n", row->multiply_adds);
  }
  buffer_format(
      out,
      "    {\"\", \"\", 0},\n  };\n"
      "  rt_print_profile(file, kernels, rt_timers, %zu, TFP_BEST(vec_measure_peak)());\n}\n\n",
      program->profile.count);
}

void append_exports(Buffer *out, CompiledModel *model) {
  append_table(out, model, "arguments", model->ports->arguments);
  append_table(out, model, "results", model->ports->results);
  append_invoke(out, model);
  append_run(out, model);
  if (model->batches.count) append_run_batch(out, model);
  if (ports_have_state(model->ports)) append_reset(out, model);
  if (model->program->options->profile) append_profile_report(out, model);
}
