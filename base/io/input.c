#include "base/io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"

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

typedef struct MappedInput {
  struct MappedInput *next;
  const char *name;
  bool is_stdin;
  struct stat status;
} MappedInput;

static void log_mapping(Arena *arena, const InputFile *file, const struct stat *status) {
  InputLog *log = arena_context(arena)->input_log;
  if (!log) return;
  const char *name = arena_copy_span(log->arena, span_of(file->source.name)).data;
  MappedInput mapped = {log->mapped, name, file->descriptor < 0, *status};
  log->mapped = arena_copy(log->arena, &mapped, sizeof mapped);
}

// If another file has taken the name, the mapping still shows the old one.
static bool has_changed(const MappedInput *input) {
  const struct stat *then = &input->status;
  struct stat now;
  if ((input->is_stdin ? fstat(STDIN_FILENO, &now) : stat(input->name, &now)) != 0) return false;
  return now.st_dev == then->st_dev && now.st_ino == then->st_ino &&
         (now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
          now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

const char *input_log_find_changed(const InputLog *log) {
  for (const MappedInput *each = log ? log->mapped : NULL; each; each = each->next)
    if (has_changed(each)) return each->name;
  return NULL;
}

bool inputs_check_unchanged(Context *context) {
  Source changed = {.name = input_log_find_changed(context->input_log)};
  if (!changed.name) return true;
  report_error(context, location_of_file(&changed), INPUT_CHANGED_MESSAGE);
  context->status = STATUS_SYSTEM;
  return false;
}

static bool map_whole(Arena *arena, InputFile *file, int descriptor, const struct stat *status) {
  if (!S_ISREG(status->st_mode) || status->st_size < SMALLEST_MAPPED) return false;
  if (lseek(descriptor, 0, SEEK_CUR) != 0) return false;
  void *mapping = mmap(NULL, (size_t)status->st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (mapping == MAP_FAILED) return false;
  file->mapping = mapping;
  file->source.bytes = (Span){mapping, (size_t)status->st_size};
  log_mapping(arena, file, status);
  return true;
}

// Stops one byte past the limit, since a pipe or a device may have no end.
static bool read_whole(Arena *arena, InputFile *file, int descriptor, const struct stat *status) {
  Buffer bytes = {.arena = arena};
  bool is_small = status->st_size > 0 && status->st_size < SMALLEST_MAPPED;
  buffer_reserve(&bytes, is_small ? (size_t)status->st_size + 1 : READ_SIZE);
  for (size_t room; (room = (size_t)LIMIT_MESSAGE_BYTES + 1 - bytes.size);) {
    char *end = buffer_reserve(&bytes, 1);
    if (room > bytes.capacity - bytes.size) room = bytes.capacity - bytes.size;
    ssize_t count = read(descriptor, end, room);
    if (count == 0) break;
    if (count > 0) bytes.size += (size_t)count;
    else if (errno == EAGAIN) poll(&(struct pollfd){descriptor, POLLIN}, 1, -1);
    else if (errno != EINTR) return false;
  }
  file->source.bytes = buffer_span(&bytes);
  return true;
}

static bool report_unread(Arena *arena, const InputFile *file) {
  report_system(arena_context(arena), file->source.name, "read it", errno);
  return false;
}

static bool check_size(Arena *arena, const InputFile *file, off_t size) {
  if (size <= LIMIT_MESSAGE_BYTES) return true;
  report_error(arena_context(arena), location_of_file(&file->source),
               "the input is past the limit of 2 GiB, which is protobuf's");
  return false;
}

static bool load(Arena *arena, InputFile *file, int descriptor) {
  struct stat status;
  if (descriptor < 0 || fstat(descriptor, &status) != 0) return report_unread(arena, file);
  if (S_ISREG(status.st_mode) &&
      !check_size(arena, file, status.st_size - lseek(descriptor, 0, SEEK_CUR)))
    return false;
#ifdef F_SETPIPE_SZ
  if (S_ISFIFO(status.st_mode)) fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE); // Only for speed.
#endif
  if (!map_whole(arena, file, descriptor, &status) && !read_whole(arena, file, descriptor, &status))
    return report_unread(arena, file);
  return check_size(arena, file, (off_t)file->source.bytes.size);
}

static InputFile *new_file(Arena *arena, const char *name) {
  InputFile *file = NEW(arena, InputFile);
  file->source.name = arena_copy_span(arena, span_of(name)).data;
  file->descriptor = -1;
  arena_on_free(arena, release_file, file);
  return file;
}

void input_log_add(Context *context, const char *path) {
  InputLog *log = context->input_log;
  if (log) vec_push(log->arena, &log->paths, arena_copy_span(log->arena, span_of(path)).data);
}

static int open_and_log(Arena *arena, const char *path) {
  input_log_add(arena_context(arena), path);
  return open(path, O_RDONLY | O_CLOEXEC);
}

const Source *input_open(Arena *arena, const char *path) {
  bool is_stdin = strcmp(path, "-") == 0;
  InputFile *file = new_file(arena, is_stdin ? "<stdin>" : path);
  if (!is_stdin) file->descriptor = open_and_log(arena, path);
  bool loaded = load(arena, file, is_stdin ? STDIN_FILENO : file->descriptor);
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
    report_unread(arena, file);
    return NULL;
  }
  file->source.bytes.size = (size_t)status.st_size;
  log_mapping(arena, file, &status);
  return file;
}

InputFile *input_parts_of(Arena *arena, const Source *source) {
  InputFile *file = new_file(arena, source->name);
  file->source.bytes = source->bytes;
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
  if (file->source.bytes.data) return memcpy(part, file->source.bytes.data + offset, size);
  for (size_t done = 0; done < size;) {
    ssize_t count = pread(file->descriptor, part + done, size - done, (off_t)(offset + done));
    if (count == 0) errno = ENODATA;
    if (count > 0) done += (size_t)count;
    else if (errno != EINTR) return NULL;
  }
  return part;
}

void input_close_between_reads(InputFile *file) { close_descriptor(file); }

Span input_read_part(Arena *arena, InputFile *file, Span prefix, size_t offset, size_t size) {
  bool is_closed = file->descriptor < 0 && !file->source.bytes.data;
  if (is_closed) file->descriptor = open(file->source.name, O_RDONLY | O_CLOEXEC);
  if (is_closed && file->descriptor < 0) {
    report_unread(arena, file);
    return (Span){0};
  }
  bool is_worth_mapping = file->descriptor >= 0 && size >= SMALLEST_MAPPED;
  char *part = is_worth_mapping ? map_part(arena, file, prefix.size, offset, size) : NULL;
  if (!part) part = copy_part(arena, file, prefix.size, offset, size);
  if (!part) report_unread(arena, file);
  if (is_closed) close_descriptor(file);
  if (!part) return (Span){0};
  if (prefix.size) memcpy(part - prefix.size, prefix.data, prefix.size);
  return (Span){part - prefix.size, prefix.size + size};
}
