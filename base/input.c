#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Below SMALLEST_MAPPED, one read costs less than setting up and faulting in a mapping.
enum { SMALLEST_MAPPED = 64 << 10, READ_SIZE = 64 << 10, PIPE_SIZE = 1 << 20 };

struct InputFile {
  Source source;
  int descriptor; // -1 unless it is ours to close.
  void *mapping;
};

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

static InputFile *new_file(Arena *arena, const char *name) {
  InputFile *file = NEW(arena, InputFile);
  file->source.name = arena_copy_span(arena, span_of(name)).data;
  file->descriptor = -1;
  arena_on_free(arena, release_file, file);
  return file;
}

static int open_and_log(Arena *arena, const char *path) {
  InputLog *log = arena_context(arena)->input_log;
  if (log) vec_push(log->arena, &log->paths, arena_copy_span(log->arena, span_of(path)).data);
  return open(path, O_RDONLY | O_CLOEXEC);
}

const Source *input_open(Arena *arena, const char *path) {
  bool is_stdin = strcmp(path, "-") == 0;
  InputFile *file = new_file(arena, is_stdin ? "<stdin>" : path);
  if (!is_stdin) file->descriptor = open_and_log(arena, path);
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

bool input_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool input_exists(const char *path) { return access(path, F_OK) == 0; }

InputFile *input_open_parts(Arena *arena, const char *path) {
  InputFile *file = new_file(arena, path);
  struct stat status;
  file->descriptor = open_and_log(arena, path);
  if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0) {
    report_system(arena_context(arena), path, "read it", errno);
    return NULL;
  }
  file->source.bytes.size = (size_t)status.st_size;
  return file;
}

const Source *input_source(const InputFile *file) { return &file->source; }

// Maps the file's pages behind enough fresh ones for the prefix, and returns where the part starts.
// The mapping is private, so writing the prefix copies at most one of the file's pages.
static char *map_part(Arena *arena, const InputFile *file, size_t room, size_t offset,
                      size_t size) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  size_t into_page = offset % page, lead = (room / page + 1) * page;
  InputFile *part = new_file(arena, file->source.name);
  part->source.bytes.size = lead + into_page + size;
  int access = PROT_READ | PROT_WRITE;
  char *start = mmap(NULL, part->source.bytes.size, access,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return NULL;
  part->mapping = start;
  void *mapped = mmap(start + lead, into_page + size, access, MAP_PRIVATE | MAP_FIXED,
                      file->descriptor, (off_t)(offset - into_page));
  return mapped == MAP_FAILED ? NULL : start + lead + into_page;
}

static char *copy_part(Arena *arena, const InputFile *file, size_t room, size_t offset,
                       size_t size) {
  char *part = (char *)arena_alloc(arena, room + size) + room;
  for (size_t done = 0; done < size;) {
    ssize_t count = pread(file->descriptor, part + done, size - done, (off_t)(offset + done));
    if (count == 0) errno = ENODATA;
    if (count > 0) done += (size_t)count;
    else if (errno != EINTR) return NULL;
  }
  return part;
}

Span input_read_part(Arena *arena, const InputFile *file, Span prefix, size_t offset, size_t size) {
  char *part = size >= SMALLEST_MAPPED ? map_part(arena, file, prefix.size, offset, size) : NULL;
  if (!part) part = copy_part(arena, file, prefix.size, offset, size);
  if (!part) {
    report_system(arena_context(arena), file->source.name, "read it", errno);
    return (Span){0};
  }
  if (prefix.size) memcpy(part - prefix.size, prefix.data, prefix.size);
  return (Span){part - prefix.size, prefix.size + size};
}
