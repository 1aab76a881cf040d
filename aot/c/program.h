// The C functions for one or more modules, which share their kernels, runtime and weights.
#ifndef TFPREP_AOT_C_PROGRAM_H
#define TFPREP_AOT_C_PROGRAM_H

#include "aot/c/runtime.h"
#include "aot/c/weights.h"
#include "aot/plan/plan.h"
#include "base/table.h"

// How often a function is compiled, when the vector path is chosen at run time.
typedef enum {
  PATHS_NONE, // Once, since it has no vectors.
  PATHS_BASE, // Once, for the path that every processor has.
  PATHS_ALL,
} VectorPaths;

typedef struct CFunction {
  const char *name;
  Span parameters, body;
  Span comment; // Whole lines.
  size_t use_count;
  VectorPaths paths;
} CFunction;

// A kernel's place in the table of --profile.
typedef struct {
  const char *function;
  Span node;
  int64_t multiply_adds;
} ProfileRow;

typedef struct {
  Arena *arena;
  const AotOptions *options;
  Runtime *runtime;
  Weights *weights;
  Table functions;            // By their text, and so in the order of their calls.
  size_t kernel_instructions; // In all the distinct kernels.
  Vec(ProfileRow) profile;
} Program;

// A computation as a function of these parameters. Its workspace is aligned.
#define ROUTINE_PARAMETERS                                                                         \
  "unsigned char *workspace, const unsigned char *weights,\n"                                      \
  "    const void *const *arguments, void *const *results"

typedef struct {
  const CFunction *function;
  const MemoryPlan *plan;
} Routine;

// program.c

Program *program_new(Arena *arena, const AotOptions *options);

// The function with this text, which is new if there is none yet. Its name starts with `stem`.
// `paths` is what it gets if it uses vectors.
CFunction *program_function(Program *program, const char *stem, Span parameters, Span body,
                            VectorPaths paths);

// Whether it has so many kernels that C compilers would take minutes to do their best with all.
bool program_is_large(const Program *program);

// For public functions: an expression for the function on the best vector path that there is.
const char *best_path_of(Arena *arena, const CFunction *function);

// The whole C file. `exported` is the text of its public functions, which may use the runtime's
// scalar parts and weights_start.
void program_append_source(Program *program, Buffer *out, Span exported,
                           const FinishedWeights *weights);

// The sentences that each generated file starts with.
void append_notice(Buffer *out, const char *what);

// kernel.c: returns false after reporting.
bool write_kernel(Program *program, const HloInstruction *fusion, KernelCall *call);

// The node that a fusion is best known by, which may be none.
Span fusion_node(const HloInstruction *fusion);

// routine.c: schedules, plans and writes a fused module. Returns false after reporting.
bool write_module_routine(Program *program, HloModule *module, const SharedPointer *shared,
                          size_t shared_count, Routine *routine);

#endif
