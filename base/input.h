// Reading files, whole or in parts.
#ifndef TFPREP_BASE_INPUT_H
#define TFPREP_BASE_INPUT_H

#include "base/diagnostic.h"

// While a context has a log, each file that is opened is added to it, once for each time.
typedef struct InputLog {
  Arena *arena;
  Vec(const char *) paths;
} InputLog;

// Maps or reads the file at `path`, or standard input for "-". The source and its bytes last as
// long as `arena`; no NUL follows them. Returns NULL after reporting.
const Source *input_open(Arena *arena, const char *path);

// A source over bytes that the caller keeps alive.
const Source *input_from_memory(Arena *arena, const char *name, Span bytes);

bool input_is_folder(const char *path);
bool input_exists(const char *path);

// A file that stays open as long as `arena`, to read parts of. NULL after reporting.
typedef struct InputFile InputFile;
InputFile *input_open_parts(Arena *arena, const char *path);
const Source *input_source(const InputFile *file); // With the file's size, and no bytes.

// `prefix` and then a part that lies within the file, as one run of bytes. A large part is mapped
// and not copied. The data is NULL after reporting.
Span input_read_part(Arena *arena, const InputFile *file, Span prefix, size_t offset, size_t size);

#endif
