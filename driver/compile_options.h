// The options of compiling. The command and the library both set them by name. Setting and
// finishing return false after reporting.
#ifndef TFPREP_DRIVER_COMPILE_OPTIONS_H
#define TFPREP_DRIVER_COMPILE_OPTIONS_H

#include "driver/model_options.h"
#include "driver/object/options.h"

typedef struct {
  Arena *arena;
  const char *prefix;   // Of the files' paths.
  const char *hlo_path; // Or NULL.
  AotOptions aot;
  ObjectOptions object;
  // For aot_compile_cpu: how the model was read. The class then has that tool's names.
  const ModelOptions *signature_reading;
} CompileOptions;

CompileOptions compile_options_new(Arena *arena);

// Whether this is an option of compiling, and not one of reading a model.
bool is_compile_option(const char *name);

// Sets the option that the command line calls --NAME, from a copy of `value`.
bool compile_options_set(CompileOptions *options, const char *name, const char *value);

// After all are set: says where the files go, and so what the default name is. `prefix` may
// be NULL if they are objects.
bool compile_options_finish(CompileOptions *options, const char *prefix);

// As model_options_new, with what compiling asks of a model: its state, with the saved values, and
// a module for each batch size in a list.
ModelOptions model_options_to_compile(Arena *arena, const char *job);

#endif
