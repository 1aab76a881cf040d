// Compiling: from a model or a module to the files of a C function. Each function returns false
// after reporting.
#ifndef TFPREP_DRIVER_COMPILE_H
#define TFPREP_DRIVER_COMPILE_H

#include "base/io/output.h"
#include "driver/compile_options.h"
#include "driver/lower.h"
#include "driver/module.h"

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
