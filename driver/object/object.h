// A compiled model as tfcompile leaves one: a header and two objects.
#ifndef TFPREP_DRIVER_OBJECT_OBJECT_H
#define TFPREP_DRIVER_OBJECT_OBJECT_H

#include "aot/compile.h"
#include "driver/object/compiler.h"

// What the sources are called while the C compiler runs. The assembler looks for the weights in the
// working folder first, so it is no name that a user would give a model.
#define OBJECT_STEM "tfprep-object"

typedef struct {
  Span function; // With the weights.
  Span metadata; // Empty, for the builds that link it.
} Objects;

// The sources have that stem. The objects last as long as `arena`. Returns false after reporting.
bool build_objects(Arena *arena, const AotFiles *sources, const CompilerOptions *options,
                   Objects *objects);

#endif
