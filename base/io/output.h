// Writing files, all or none. Start from (Outputs){.arena = arena}, add each, then commit.
#ifndef TFPREP_BASE_IO_OUTPUT_H
#define TFPREP_BASE_IO_OUTPUT_H

#include "base/rope.h"

typedef struct {
  Arena *arena;
  Vec(struct Output *) files;
  Vec(const char *) folders;
  size_t made_folders;
  bool keeps_identical; // A file that holds its content already is not touched.
} Outputs;

// Queues `content` for `path`, or for standard output if that is "-". Nothing is written yet, so
// the rope's bytes must last until the commit.
void outputs_add(Outputs *outputs, const char *path, const Rope *content);
void outputs_add_span(Outputs *outputs, const char *path, Span content);

// The path of a queued output as it was given, if it is a regular file or will be; else NULL.
const char *outputs_file_path(const Outputs *outputs, size_t index);

// Has the commit make this folder first, if it is not there.
void outputs_add_folder(Outputs *outputs, const char *path);

// Writes each regular file beside its target, then the pipes and devices, and only then moves the
// files into place. Call it once. Returns false after reporting, with every file as it was.
bool outputs_commit(Outputs *outputs);

// Removes what an unfinished commit has made, as a signal handler may. Returns NULL, or the name of
// an old file that could not be put back.
const char *outputs_abandon(Outputs *outputs);

#endif
