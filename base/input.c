#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Below SMALLEST_MAPPED, one read costs less than setting up and faulting in a mapping.
enum { SMALLEST_MAPPED = 64 << 10, READ_SIZE = 64 << 10, PIPE_SIZE = 1 << 20 };

typedef struct {
  Source source;
  int descriptor; // -1 unless it is ours to close.
  void *mapping;
} InputFile;

static void close_descriptor(InputFile *file) {
  if (file->descriptor >= 0) close(file->descriptor);
  file->descriptor = -1;
}

static void release_file(void *state) {
  InputFile *file = state;
  if (file->mapping) munmap(file->mapping, file->source.bytes.size);
  close_descriptor(file);
}

static bool map_whole(InputFile *file, int descriptor, const struct stat *status) {
  if (!S_ISREG(status->st_mode) || status->st_size < SMALLEST_MAPPED) return false;
  if (lseek(descriptor, 0, SEEK_CUR) != 0) return false;
  void *mapping = mmap(NULL, (size_t)status->st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (mapping == MAP_FAILED) return false;
  file->mapping = mapping;
  file->source.bytes = (Span){mapping, (size_t)status->st_size};
  return true;
}

static bool read_whole(Arena *arena, InputFile *file, int descriptor) {
  Buffer bytes = {.arena = arena};
  for (;;) {
    char *end = buffer_reserve(&bytes, READ_SIZE);
    ssize_t count = read(descriptor, end, bytes.capacity - bytes.size);
    if (count < 0 && errno != EINTR) return false;
    if (count == 0) break;
    if (count > 0) bytes.size += (size_t)count;
  }
  file->source.bytes = buffer_span(&bytes);
  return true;
}

static bool load(Arena *arena, InputFile *file, int descriptor) {
  struct stat status;
  if (descriptor < 0 || fstat(descriptor, &status) != 0) return false;
#ifdef F_SETPIPE_SZ
  if (S_ISFIFO(status.st_mode)) fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE); // Only for speed.
#endif
  return map_whole(file, descriptor, &status) || read_whole(arena, file, descriptor);
}

const Source *input_open(Arena *arena, const char *path) {
  bool is_stdin = strcmp(path, "-") == 0;
  InputFile *file = NEW(arena, InputFile);
  file->source.name = is_stdin ? "<stdin>" : arena_copy_span(arena, span_of(path)).data;
  file->descriptor = -1;
  arena_on_free(arena, release_file, file);
  if (!is_stdin) file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
  bool loaded = load(arena, file, is_stdin ? STDIN_FILENO : file->descriptor);
  if (!loaded) report_system(arena_context(arena), file->source.name, "read it", errno);
  close_descriptor(file);
  return loaded ? &file->source : NULL;
}

const Source *input_from_memory(Arena *arena, const char *name, Span bytes) {
  Source *source = NEW(arena, Source);
  *source = (Source){arena_copy_span(arena, span_of(name)).data, bytes};
  return source;
}
