// The options that ask for objects in place of C, under tfcompile's names.
#ifndef TFPREP_DRIVER_OBJECT_OPTIONS_H
#define TFPREP_DRIVER_OBJECT_OPTIONS_H

#include "aot/options.h"
#include "driver/object/compiler.h"

typedef struct {
  const char *header_path, *function_path, *metadata_path;
  CompilerOptions compiler;
} ObjectOptions;

static inline bool wants_objects(const ObjectOptions *options) {
  return options->header_path || options->function_path || options->metadata_path;
}

bool is_object_option(const char *name);

// Sets one of those from a copy of `value`. An empty value unsets it. Each of these two returns
// false after reporting.
bool object_options_set(Arena *arena, ObjectOptions *options, const char *name, const char *value);

// After all are set. If objects are wanted, it names the files that have no name yet, after
// `prefix` or if that is NULL as tfcompile does, and completes `aot`.
bool object_options_finish(Arena *arena, ObjectOptions *options, const char *prefix,
                           AotOptions *aot);

#endif
