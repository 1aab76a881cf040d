// The passes in their order, and the runner, which takes any list of them.
#ifndef TFPREP_HLO_PASSES_PASSES_H
#define TFPREP_HLO_PASSES_PASSES_H

#include "hlo/passes/rewrite.h"

// A list that lives until the end of the enclosing block: PASSES(&inline_pass, &merge_pass).
#define PASSES(...)                                                                                \
  ((Passes){(const Pass *const[]){__VA_ARGS__}, COUNT_OF(((const Pass *const[]){__VA_ARGS__}))})

#define PASS(name, ...) extern const Pass name##_pass;
#include "hlo/passes/passes.def"

// What `hlo optimize` runs unless it is told otherwise.
Passes hlo_simplifying_passes(void);
// Every pass: those, and the ones that shape a module for code that runs on one processor.
Passes hlo_back_end_passes(void);
// NULL if there is none of this name.
const Pass *hlo_find_pass(Span name);

typedef struct {
  bool strict_math;
  bool runs_once;      // Else the list is repeated until it finds nothing more to do.
  bool verifies;       // After each pass. A build without NDEBUG always does.
  const void *options; // For the caller's own passes: see Rewriter.
  // If set, it is told at the end of each pass that changed anything, and how often.
  void (*note)(void *state, const Pass *pass, size_t change_count);
  void *state;
  int64_t batch_rows; // See Rewriter.
} PassOptions;

// Runs passes over a module that verifies, and leaves it as it was. The result is in `arena`, but
// shares constants, shapes and the like with `module`, which must last as long. It has nothing dead
// and no schedule; branches, loops and reducers may have several callers, and names may repeat
// until hlo_module_make_names_unique. Returns NULL after reporting.
HloModule *hlo_run_passes(Arena *arena, const HloModule *module, Passes passes,
                          PassOptions options);

#endif
