// A temporary folder, and running other programs on the files in it.
#ifndef TFPREP_BASE_IO_TEMP_FOLDER_H
#define TFPREP_BASE_IO_TEMP_FOLDER_H

#include "base/rope.h"

typedef struct TempFolder TempFolder;

// Makes a folder in $TMPDIR or /tmp, which is removed with its content when `arena` is freed. Until
// then SIGHUP, SIGINT, SIGQUIT and SIGTERM are blocked in this thread. NULL after reporting.
TempFolder *temp_folder_new(Arena *arena);

const char *temp_folder_path(const TempFolder *folder, const char *name);

// Each of these returns false after reporting. Reading removes the file; `arena` owns the content.
bool temp_folder_write(const TempFolder *folder, const char *name, const Rope *content);
bool temp_folder_read(const TempFolder *folder, const char *name, Arena *arena, Span *content);

typedef struct {
  int error;   // Why it could not be run, as an errno; or 0.
  int signal;  // The one that ended it, or 0.
  int status;  // If it exited.
  Span output; // Standard output and standard error.
} ProgramRun;

static inline bool has_succeeded(ProgramRun run) {
  return !run.error && !run.signal && !run.status;
}

// Runs a program from PATH, with no shell and no input. NULL ends `words`. A pending signal that
// will terminate this process is forwarded to it. It fails with ECHILD if SIGCHLD is ignored.
ProgramRun temp_folder_run(const TempFolder *folder, const char *const *words);

#endif
