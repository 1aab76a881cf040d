// The jobs on HLO modules: loading, verifying and writing. Each returns false or NULL
// after reporting.
#ifndef TFPREP_DRIVER_MODULE_H
#define TFPREP_DRIVER_MODULE_H

#include "hlo/write.h"

// `source` may be NULL, for an input whose failure has been reported. `checks` is NULL to leave the
// modules unverified.
HloGroup *driver_load_modules(Arena *arena, const Source *source, HloLoadOptions options,
                              const HloVerifyOptions *checks);

// Constants that the form cannot hold are refused before any work.
bool driver_write_modules(Rope *out, const HloGroup *group, HloWriteOptions options);
bool driver_write_module(Rope *out, HloModule *module, HloWriteOptions options);

typedef struct {
  HloVerifyOptions verify;
  bool zero_elided; // Edits the module.
} RunnableOptions;

// What a module must pass before it is run or compiled: the strict verifier, and values for all
// its constants. `purpose` is as in "cannot be run".
bool driver_make_runnable(HloModule *module, RunnableOptions options, const char *purpose);

#endif
