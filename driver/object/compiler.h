// Finding a C compiler for a target, and running it.
#ifndef TFPREP_DRIVER_OBJECT_COMPILER_H
#define TFPREP_DRIVER_OBJECT_COMPILER_H

#include "base/io/temp_folder.h"

// Each may be NULL. The last three are as tfcompile takes them.
typedef struct {
  const char *command; // Else $CC, else one is looked for.
  const char *triple, *cpu, *features;
  bool uses_openmp;
} CompilerOptions;

typedef struct Compiler Compiler;

// It lasts as long as `arena`. NULL after reporting.
Compiler *compiler_find(Arena *arena, const TempFolder *folder, const CompilerOptions *options);

// Compiles STEM.c in the folder folder to a position-independent object, which lasts as long as
// `arena`. Returns false after reporting.
bool compiler_build(const Compiler *compiler, const char *stem, Arena *arena, Span *object);

#endif
