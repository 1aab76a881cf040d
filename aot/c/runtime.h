// Pastes the parts of aot/runtime/ that generated code needs.
//
// The build embeds each of its headers. A definition in them is a run of lines that ends at a blank
// one outside all braces and #ifs, and it must spell out the names that it defines. Those of
// aot/runtime/vector/ are compiled once for each vector path.
#ifndef TFPREP_AOT_C_RUNTIME_H
#define TFPREP_AOT_C_RUNTIME_H

#include "base/buffer.h"

typedef struct {
  const char *path;
  Span text;
} RuntimeFile;

// Written by cmake/EmbedRuntime.cmake. A NULL path ends it.
extern const RuntimeFile runtime_files[];

typedef struct Runtime Runtime;

Runtime *runtime_new(Arena *arena);

// Notes all that this code needs, and returns whether any of that depends on the vector path.
bool runtime_require(Runtime *runtime, Span code);

// Makes a name of the generated code's own depend on the vector path.
void runtime_add_path_name(Runtime *runtime, Span name);

// The text of target.h, which all the rest needs.
void runtime_append_target(const Runtime *runtime, Buffer *out);

// The definitions that are needed, of one of the two kinds.
void runtime_append(const Runtime *runtime, bool per_path, Buffer *out);

// Lines that give a path's functions and types names of their own through TFP_NAME, and lines that
// undo those and its macros.
void runtime_append_renames(const Runtime *runtime, Buffer *out);
void runtime_append_undefs(const Runtime *runtime, Buffer *out);

#endif
