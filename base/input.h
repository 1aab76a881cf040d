// Reading whole files.
#ifndef TFPREP_BASE_INPUT_H
#define TFPREP_BASE_INPUT_H

#include "base/diagnostic.h"

// Maps or reads the file at `path`, or standard input for "-". The source and its bytes last as
// long as `arena`; no NUL follows them. Returns NULL after reporting.
const Source *input_open(Arena *arena, const char *path);

// A source over bytes that the caller keeps alive.
const Source *input_from_memory(Arena *arena, const char *name, Span bytes);

#endif
