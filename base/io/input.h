// Reading files, whole or in parts.
#ifndef TFPREP_BASE_IO_INPUT_H
#define TFPREP_BASE_IO_INPUT_H

#include "base/report/diagnostic.h"

// While a context has a log, each file that is opened is added to it, once for each time.
typedef struct InputLog {
  Arena *arena;
  Vec(const char *) paths;
  struct MappedInput *mapped; // A list of those whose bytes would change with the file.
} InputLog;

// Records a dependency that is never opened as a file, such as a folder that is listed.
void input_log_add(Context *context, const char *path);

#define INPUT_CHANGED_MESSAGE "it was cut or changed while it was being read"

// The name of a mapped file that has been cut or written to since, or NULL. Safe in a handler.
const char *input_log_find_changed(const InputLog *log);

// Returns false after reporting such a file. Without a log, there is none.
bool inputs_check_unchanged(Context *context);

// Maps or reads the file at `path`, or standard input for "-". The source and its bytes last as
// long as `arena`; no NUL follows them. Returns NULL after reporting, also for over 2 GiB.
const Source *input_open(Arena *arena, const char *path);

// A source over bytes that the caller keeps alive.
const Source *input_from_memory(Arena *arena, const char *name, Span bytes);

bool input_is_folder(const char *path);
bool input_exists(const char *path);

// A file that stays open as long as `arena`, to read parts of. NULL after reporting.
typedef struct InputFile InputFile;
InputFile *input_open_parts(Arena *arena, const char *path);
InputFile *input_parts_of(Arena *arena, const Source *source); // The same over bytes in memory.
const Source *input_source(const InputFile *file); // With its size, and bytes only if in memory.

// Makes each later read reopen the file, for callers with more files than may be open at once.
void input_close_between_reads(InputFile *file);

// `prefix` and then a part that lies within the file, as one run of bytes. A large part is mapped
// and not copied. The data is NULL after reporting.
Span input_read_part(Arena *arena, InputFile *file, Span prefix, size_t offset, size_t size);

#endif
