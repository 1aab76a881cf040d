#include "aot/compile.h"

#include "aot/c/library/library.h"
#include "aot/fuse/fuse.h"
#include "aot/plan/assignment.h"
#include "aot/prepare.h"

static bool stands_alone(const HloInstruction *instruction) {
  return library_emitter(instruction) != NULL;
}

bool aot_add_module(Program *program, const HloModule *module, Ports *ports, Routine *routine,
                    HloModule **fused) {
  Arena *arena = program->arena;
  Context *context = arena_context(arena);
  PreparedModule prepared;
  context_begin_stage(context, "optimize", hlo_instruction_count(module));
  PassOptions options = {program->options->strict_math};
  for (size_t i = 0; i < ports->batches.count; i++)
    if (ports->batches.items[i].module == module) options.batch_rows = ports->batches.items[i].rows;
  if (!aot_prepare(arena, module, options, &prepared)) return false;
  size_t count = hlo_instruction_count(prepared.module);
  context_end_stage(context, count, 0);
  if (!weights_may_fit(arena, prepared.module, program->options->weights)) return false;
  ports_complete(arena, ports, prepared.has_generator);
  SharedPointers shared = ports_shared(arena, ports, module);
  context_begin_stage(context, "fuse", count);
  *fused = aot_fuse(arena, prepared.module, stands_alone);
  context_end_stage(context, count = hlo_instruction_count(*fused), 0);
  context_begin_stage(context, "emit", count);
  if (!write_module_routine(program, *fused, shared.items, shared.count, routine)) return false;
  context_end_stage(context, count, (size_t)routine->plan->workspace_bytes);
  return true;
}

// The first has been added, as the model's own routine.
static bool add_batches(CompiledModel *model) {
  for (size_t i = 0; i < model->ports->batches.count; i++) {
    BatchModule batch = model->ports->batches.items[i];
    BatchRoutine added = {batch.rows, model->routine};
    Ports ports = *model->ports;
    HloModule *fused;
    if (i && !aot_add_module(model->program, batch.module, &ports, &added.routine, &fused))
      return false;
    vec_push(model->program->arena, &model->batches, added);
    BatchRoutine *sorted = model->batches.items;
    for (size_t at = i; at && sorted[at - 1].rows < added.rows; at--) {
      sorted[at] = sorted[at - 1];
      sorted[at - 1] = added;
    }
  }
  return true;
}

bool aot_compile(Arena *arena, const HloModule *module, Ports ports, const AotOptions *options,
                 AotFiles *files) {
  *files = (AotFiles){.weights = {.arena = arena}};
  CompiledModel model = {program_new(arena, options), &ports};
  if (!aot_add_module(model.program, module, &ports, &model.routine, &files->module)) return false;
  model.workspace_bytes = model.routine.plan->workspace_bytes + WORKSPACE_ALIGNMENT;
  attach_buffer_assignment(files->module, model.routine.plan);
  ports_name(arena, &ports, options->name);
  Buffer exports = {.arena = arena}, definitions = {.arena = arena};
  if (!add_batches(&model)) return false;
  if (model.batches.count) append_run_rows(&exports, &model);
  append_exports(&exports, &model);
  if (options->self_test && !append_self_test(&exports, &model, files->module)) return false;
  FinishedWeights weights;
  if (!weights_finish(model.program->weights, options->weights, &weights)) return false;
  if (takes_weights(&model)) append_weights_check(&definitions, &model, &weights);
  buffer_append(&definitions, buffer_span(&exports));
  Buffer source = {.arena = arena}, header = {.arena = arena};
  program_append_source(model.program, &source, buffer_span(&definitions), &weights);
  append_header(&header, &model, &weights);
  files->source = buffer_span(&source);
  files->header = buffer_span(&header);
  if (weights.form != WEIGHTS_SOURCE) files->weights = weights.bytes;
  files->workspace_bytes = model.workspace_bytes;
  return true;
}
