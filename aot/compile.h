// From a module to the text of a C file and its header.
#ifndef TFPREP_AOT_COMPILE_H
#define TFPREP_AOT_COMPILE_H

#include "aot/c/interface.h"

typedef struct {
  Span source, header;
  Rope weights;      // Empty if they are in the source.
  HloModule *module; // Fused and scheduled, with its buffer assignment.
  int64_t workspace_bytes;
} AotFiles;

// Takes a module that passes the strict verifier, and a port for each of its arrays. The files are
// in `arena`, and hold views of the module's constants. Returns false after reporting.
bool aot_compile(Arena *arena, const HloModule *module, Ports ports, const AotOptions *options,
                 AotFiles *files);

// The first half of that, for several modules in one program. It completes the ports, and sets
// `*fused`.
bool aot_add_module(Program *program, const HloModule *module, Ports *ports, Routine *routine,
                    HloModule **fused);

#endif
