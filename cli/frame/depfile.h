// Depfiles. Make, Ninja and CMake each read them in their own way, and none can read every name.
#ifndef TFPREP_CLI_FRAME_DEPFILE_H
#define TFPREP_CLI_FRAME_DEPFILE_H

#include "base/buffer.h"
#include "base/io/input.h"

// The programs that must be able to read it.
typedef struct DepfileReader DepfileReader;

// By its name for --depfile-for, or NULL if there is none such. For NULL, both Make and Ninja,
// or with a warning just one, if no spelling of some name serves both.
const DepfileReader *depfile_reader(const char *name);

typedef struct {
  const DepfileReader *reader;
  const char *target;
  const InputLog *inputs;
  bool has_empty_rules; // One for each input.
} Depfile;

// Returns false after reporting a name that the reader would take for something else.
bool depfile_write(const Depfile *depfile, Buffer *out);

#endif
