#include "tests/support/compiled.h"

#include <stdio.h>
#include <stdlib.h>

#include "aot/compile.h"
#include "base/io/input.h"
#include "base/io/output.h"
#include "hlo/eval/array.h"
#include "tests/support/fixture.h"

typedef struct {
  const char *name;
  Ports ports;
  size_t own_results;
} BatchCase;

struct CompiledBatch {
  Arena *arena;
  AotOptions options;
  Program *program;
  Vec(BatchCase) cases;
  Buffer dispatch, requests; // See tests/aot/caller.c.
};

uint64_t number_from_environment(const char *name, uint64_t otherwise) {
  const char *text = getenv(name);
  return text ? strtoull(text, NULL, 10) : otherwise;
}

CompiledBatch *compiled_batch_new(Arena *arena, AotOptions options) {
  CompiledBatch *batch = NEW(arena, CompiledBatch);
  *batch = (CompiledBatch){arena,
                           {"model", "model", WEIGHTS_SOURCE, options.threads ? options.threads : 1,
                            options.strict_math, options.splits_small_kernels},
                           .dispatch = {.arena = arena},
                           .requests = {.arena = arena}};
  batch->program = program_new(arena, &batch->options);
  return batch;
}

static void put_number(CompiledBatch *batch, int64_t number) {
  buffer_append(&batch->requests, (Span){(const char *)&number, sizeof number});
}

bool compiled_batch_add(CompiledBatch *batch, const char *name, const HloModule *module,
                        Literals arguments) {
  Ports ports = ports_of_module(batch->arena, module);
  size_t own_results = ports.results.count;
  Routine routine;
  HloModule *fused;
  if (!aot_add_module(batch->program, module, &ports, &routine, &fused)) return false;
  buffer_format(
      &batch->dispatch,
      "  case %zu: %s(rt_align(workspace), weights_start(), arguments, results); break;\n",
      batch->cases.count, best_path_of(batch->arena, routine.function));
  vec_push(batch->arena, &batch->cases, (BatchCase){name, ports, own_results});
  put_number(batch, routine.plan->workspace_bytes + WORKSPACE_ALIGNMENT);
  put_number(batch, (int64_t)ports.arguments.count);
  for (size_t i = 0; i < ports.arguments.count; i++) {
    const Literal *value =
        i < arguments.count ? arguments.items[i] : ports.arguments.items[i].initial;
    put_number(batch, (int64_t)literal_byte_size(value));
    buffer_append(&batch->requests, (Span){(const char *)value->data, literal_byte_size(value)});
  }
  int64_t *partners = NEW_ARRAY(batch->arena, int64_t, ports.results.count);
  SharedPointers shared = ports_shared(batch->arena, &ports, module);
  for (size_t i = 0; i < shared.count; i++)
    partners[shared.items[i].result] = (int64_t)shared.items[i].argument + 1;
  put_number(batch, (int64_t)ports.results.count);
  for (size_t i = 0; i < ports.results.count; i++) {
    put_number(batch, shape_byte_size(ports.results.items[i].shape));
    put_number(batch, partners[i] - 1);
  }
  return true;
}

static void write_files(CompiledBatch *batch, const char *folder) {
  Arena *arena = batch->arena;
  FinishedWeights weights;
  assert_true(weights_finish(batch->program->weights, WEIGHTS_SOURCE, &weights));
  Span exported = arena_format(arena,
                               "void run_case(int index, void *workspace, const void *const "
                               "*arguments, void *const *results) {\n"
                               "  switch (index) {\n%s  }\n}\n\n",
                               buffer_text(&batch->dispatch));
  Buffer source = {.arena = arena};
  program_append_source(batch->program, &source, exported, &weights);
  Outputs outputs = {.arena = arena};
  outputs_add_span(&outputs, arena_format(arena, "%s/model.c", folder).data, buffer_span(&source));
  outputs_add_span(&outputs, arena_format(arena, "%s/model.h", folder).data, SPAN("\n"));
  outputs_add_span(&outputs, arena_format(arena, "%s/requests", folder).data,
                   buffer_span(&batch->requests));
  assert_true(outputs_commit(&outputs));
}

// The part of a result that is in use.
static const Literal *cut_to(Arena *arena, const Literal *whole, const Literal *sizes) {
  Ints dims = literal_ints(arena, sizes), bounds = whole->shape->dims;
  for (size_t axis = 0; axis < dims.count; axis++)
    assert_in_range(dims.items[axis], 0, bounds.items[axis]);
  void *data;
  const Literal *cut = literal_new(arena, shape_array(arena, whole->shape->type, dims), &data);
  Array to = {whole->shape->type, dims, data, cut->count},
        from = {to.type, bounds, (uint8_t *)whole->data, whole->count};
  if (cut->count) box_copy(dims, to, view_whole(arena, dims), from, view_whole(arena, bounds));
  return cut;
}

static Literals take_results(Arena *arena, const BatchCase *each, Span *answers) {
  PortList ports = each->ports.results;
  if (!span_consume(answers, SPAN("+"))) fail_msg("the C fails on %s", each->name);
  const Literal **results = NEW_ARRAY(arena, const Literal *, ports.count);
  for (size_t i = 0; i < ports.count; i++) {
    const Shape *shape = shape_array(arena, ports.items[i].shape->type, ports.items[i].shape->dims);
    results[i] = literal_view(arena, shape, answers->data);
    *answers = span_drop(*answers, literal_byte_size(results[i]));
    if (ports.items[i].kind == PORT_SIZES)
      results[ports.items[i].partner] = cut_to(arena, results[ports.items[i].partner], results[i]);
  }
  return (Literals){results, each->own_results};
}

static int shell(const char *command) {
  (void)fflush(NULL);
  return system(command); // NOLINT(cert-env33-c)
}

const Literals *compiled_batch_run(CompiledBatch *batch) {
  return compiled_batch_run_with(batch, "");
}

const Literals *compiled_batch_run_with(CompiledBatch *batch, const char *flags) {
  Arena *arena = batch->arena;
  Literals *results = NEW_ARRAY(arena, Literals, batch->cases.count);
  if (!batch->cases.count) return results;
  char folder[] = P_tmpdir "/tfprep-test-XXXXXX";
  assert_non_null(mkdtemp(folder));
  write_files(batch, folder);
  setenv("FOLDER", folder, true);
  setenv("CALLER", TESTDATA "/../tests/aot/caller.c", true);
  const char *compiler = getenv("TFPREP_TEST_CC");
  int status =
      shell(arena_format(arena,
                         "cd \"$FOLDER\" && : > answers && %s %s -std=c99 -Wall -Wextra -Werror "
                         "model.c \"$CALLER\" "
                         "-o program -lm && $TFPREP_TEST_EMULATOR ./program < requests > answers",
                         compiler ? compiler : TEST_CC, flags)
                .data);
  const Source *file = input_open(arena, arena_format(arena, "%s/answers", folder).data);
  assert_non_null(file);
  Span answers = arena_copy_span(arena, file->bytes);
  if (getenv("TFPREP_TEST_KEEP")) print_message("the files are in %s\n", folder);
  else assert_int_equal(shell("rm -r \"$FOLDER\""), 0);
  for (size_t i = 0; i < batch->cases.count; i++)
    results[i] = take_results(arena, &batch->cases.items[i], &answers);
  assert_int_equal(status, 0);
  assert_int_equal(answers.size, 0);
  return results;
}
