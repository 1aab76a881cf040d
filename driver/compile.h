// Compiling: from a model or a module to the files of a C function. Each function returns false
// after reporting.
#ifndef TFPREP_DRIVER_COMPILE_H
#define TFPREP_DRIVER_COMPILE_H

#include "aot/options.h"
#include "base/io/output.h"
#include "driver/lower.h"
#include "driver/module.h"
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

// What `compile` asks of a model beyond its user's options: its state, with the saved values,
// and a module for each batch size in a list.
void model_options_for_compiling(ModelOptions *options);

typedef struct {
  const char *path;
  Rope content;
} GeneratedFile;

// The source or the object, the header, and then any others. They are in the options' arena, and
// hold views of the module's constants.
typedef Vec(GeneratedFile) GeneratedFiles;

bool driver_compile_model(const LoweredModel *lowered, const CompileOptions *options,
                          GeneratedFiles *files);

// Verifies the module first.
bool driver_compile_module(HloModule *module, RunnableOptions checks, const CompileOptions *options,
                           GeneratedFiles *files);

void driver_queue_files(Outputs *outputs, GeneratedFiles files);

#endif
