// The public side of a compiled model: its header, and the functions that the header declares.
#ifndef TFPREP_AOT_C_INTERFACE_H
#define TFPREP_AOT_C_INTERFACE_H

#include "aot/c/program.h"
#include "aot/ports.h"

typedef struct {
  int64_t rows;
  Routine routine;
} BatchRoutine;

typedef struct {
  Program *program;
  const Ports *ports;
  Routine routine;
  int64_t workspace_bytes;   // With room to align it.
  Vec(BatchRoutine) batches; // With several batch sizes: each, the largest first.
} CompiledModel;

static inline int64_t workspace_aligned(int64_t bytes) {
  return (bytes + WORKSPACE_ALIGNMENT - 1) & -(int64_t)WORKSPACE_ALIGNMENT;
}

static inline bool takes_weights(const CompiledModel *model) {
  return model->program->options->weights == WEIGHTS_EXTERN;
}

// header.c

void append_header(Buffer *out, const CompiledModel *model, const FinishedWeights *weights);

// Each of these is a declaration without its semicolon.
void append_run_signature(Buffer *out, const CompiledModel *model);
void append_run_batch_signature(Buffer *out, const CompiledModel *model);
void append_invoke_signature(Buffer *out, const CompiledModel *model);
void append_reset_signature(Buffer *out, const CompiledModel *model);
void append_self_test_signature(Buffer *out, const CompiledModel *model);

// exports.c: all the public definitions but NAME_check_weights and NAME_self_test.
void append_exports(Buffer *out, CompiledModel *model);

// Makes the workspace larger, and returns an expression for the address of the new part.
const char *reserve_workspace(CompiledModel *model, int64_t bytes);

// Declares a local list of pointers, with the values of `items` unless that is NULL. A model with
// many arrays has its lists in the workspace, to spare the stack.
void append_pointer_list(Buffer *out, CompiledModel *model, const char *type, const char *name,
                         const char *const *items, size_t count);

// For WEIGHTS_EXTERN. It goes before the other definitions.
void append_weights_check(Buffer *out, const CompiledModel *model, const FinishedWeights *weights);

// The first lines of a public function that uses `weights`.
void append_weights_prologue(Buffer *out, const CompiledModel *model);

// batch.c: defines `run_rows(workspace, weights, rows, arguments, results)`, which changes the two
// lists, and sets the size of the workspace. It goes before the exports.
void append_run_rows(Buffer *out, CompiledModel *model);

// self_test.c: runs `module` on the evaluator, and makes the workspace large enough for the results
// too. Returns false after reporting.
bool append_self_test(Buffer *out, CompiledModel *model, const HloModule *module);

#endif
