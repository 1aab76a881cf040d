// From the path that a user gives to the file that is meant. Where that is a choice, a warning says
// what was taken. Each function returns NULL after reporting.
#ifndef TFPREP_DRIVER_PATHS_H
#define TFPREP_DRIVER_PATHS_H

#include "proto/message.h"

// The decoded file at `path`, or standard input for "-". A folder stands for its SavedModel, or
// else its newest numbered one. A `checkpoint` state file, or a folder that has one, stands for the
// .meta file of the checkpoint that it names.
const Source *driver_open_source(Arena *arena, const char *path, ProtoForm form);

// The prefix that a `checkpoint` state file names, if `path` is one or a folder that has one; or
// else `path`.
const char *driver_checkpoint_prefix(Arena *arena, const char *path);

#endif
