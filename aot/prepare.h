// The passes that take a module to the form which is fused.
#ifndef TFPREP_AOT_PREPARE_H
#define TFPREP_AOT_PREPARE_H

#include "hlo/ir/module.h"
#include "hlo/passes/passes.h"

typedef struct {
  // Static and simplified, in the core of aot/expand/expand.h. After its own results comes the
  // generator's state, if it has one, and then an s32[rank] for each result that was dynamic.
  HloModule *module;
  bool has_generator;
} PreparedModule;

// Takes a module that passes the strict verifier. Returns false after reporting.
bool aot_prepare(Arena *arena, const HloModule *module, PassOptions options,
                 PreparedModule *prepared);

#endif
