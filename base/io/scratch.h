// A temporary folder, and running other programs on the files in it.
#ifndef TFPREP_BASE_IO_SCRATCH_H
#define TFPREP_BASE_IO_SCRATCH_H

#include "base/rope.h"

typedef struct Scratch Scratch;

// Makes a folder in $TMPDIR or /tmp, which goes with all that is in it when `arena` is freed. Until
// then the signals that ask a program to end are held back from this thread. NULL after reporting.
Scratch *scratch_new(Arena *arena);

const char *scratch_path(const Scratch *scratch, const char *name);

// Each of these returns false after reporting. What is read lasts as long as `arena`.
bool scratch_write(const Scratch *scratch, const char *name, const Rope *content);
bool scratch_read(const Scratch *scratch, const char *name, Arena *arena, Span *content);

typedef struct {
  int error;   // Why it could not be run, as errno says it; or 0.
  int signal;  // The one that ended it, or 0.
  int status;  // If it exited.
  Span output; // Standard output and standard error.
} ProgramRun;

static inline bool has_succeeded(ProgramRun run) {
  return !run.error && !run.signal && !run.status;
}

// Runs a program from PATH, with no shell and no input. NULL ends `words`. A signal that is waiting
// to end this program is passed on to it.
ProgramRun scratch_run(const Scratch *scratch, const char *const *words);

#endif
