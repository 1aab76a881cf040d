#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/diagnostic.h"

enum {
  PIECES_PER_WRITE = 1024,
  MOST_LINKS = 40,
  MOST_NAME_TRIES = 1000,
  COMPARED_AT_ONCE = 32 << 10
};

typedef struct Output {
  const char *path;      // As the user gave it.
  const char *target;    // The regular file to replace; NULL for a pipe or a device.
  const char *temporary; // Set while that file exists.
  Rope content;
} Output;

// Moves `piece` and `done`, the count of its bytes that are written, on by `count` bytes.
static void advance(const Rope *rope, size_t *piece, size_t *done, size_t count) {
  *done += count;
  while (*piece < rope->pieces.count && *done >= rope->pieces.items[*piece].size)
    *done -= rope->pieces.items[(*piece)++].size;
}

static bool write_rope(int descriptor, const Rope *rope) {
  for (size_t piece = 0, done = 0; piece < rope->pieces.count;) {
    struct iovec batch[PIECES_PER_WRITE];
    size_t count = 0;
    for (; count < PIECES_PER_WRITE && piece + count < rope->pieces.count; count++) {
      Span bytes = span_drop(rope->pieces.items[piece + count], count == 0 ? done : 0);
      batch[count] = (struct iovec){(void *)bytes.data, bytes.size};
    }
    ssize_t written = writev(descriptor, batch, (int)count);
    if (written < 0 && errno != EINTR) return false;
    advance(rope, &piece, &done, written < 0 ? 0 : (size_t)written);
  }
  return true;
}

static bool write_and_close(int descriptor, const Rope *rope) {
  if (descriptor < 0) return false;
  if (write_rope(descriptor, rope)) return close(descriptor) == 0;
  int error = errno;
  close(descriptor);
  errno = error;
  return false;
}

static Span folder_of(const char *path) {
  size_t slash = span_find_last_byte(span_of(path), '/');
  return (Span){path, slash == SPAN_NOT_FOUND ? 0 : slash + 1};
}

// The file that `path` leads to, so that a symbolic link stays a link. It need not exist.
static const char *follow_links(Arena *arena, const char *path) {
  for (int links = 0; links < MOST_LINKS; links++) {
    char link[PATH_MAX];
    ssize_t size = readlink(path, link, sizeof link);
    if (size <= 0) break;
    Span folder = link[0] == '/' ? SPAN("") : folder_of(path);
    path = arena_format(arena, "%.*s%.*s", SPAN_ARGS(folder), (int)size, link).data;
  }
  return path;
}

static bool is_standard_output(const char *path) {
  return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

static const char *find_target(Arena *arena, const char *path) {
  struct stat status;
  if (is_standard_output(path)) return NULL;
  if (stat(path, &status) == 0 ? !S_ISREG(status.st_mode) : errno != ENOENT) return NULL;
  return follow_links(arena, path);
}

static int create_temporary(Arena *arena, Output *output) {
  Span folder = folder_of(output->target);
  for (int tries = 0; tries < MOST_NAME_TRIES; tries++) {
    const char *name =
        arena_format(arena, "%.*s.tfprep-%d-%d", SPAN_ARGS(folder), (int)getpid(), tries).data;
    int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) output->temporary = name;
    if (descriptor >= 0 || errno != EEXIST) return descriptor;
  }
  return -1;
}

static bool write_beside_target(Arena *arena, Output *output) {
  if (!output->target) return true;
  struct stat old;
  int descriptor = create_temporary(arena, output);
  if (descriptor >= 0 && stat(output->target, &old) == 0) fchmod(descriptor, old.st_mode & 0777);
  return write_and_close(descriptor, &output->content);
}

static bool write_to_stream(Arena *arena, Output *output) {
  (void)arena;
  if (output->target) return true;
  if (is_standard_output(output->path)) return write_rope(STDOUT_FILENO, &output->content);
  return write_and_close(open(output->path, O_WRONLY | O_CLOEXEC), &output->content);
}

static bool move_into_place(Arena *arena, Output *output) {
  (void)arena;
  if (output->target && rename(output->temporary, output->target) != 0) return false;
  output->temporary = NULL;
  return true;
}

static void remove_temporary(void *state) {
  Output *output = state;
  if (output->temporary) unlink(output->temporary);
  output->temporary = NULL;
}

void outputs_add(Outputs *outputs, const char *path, const Rope *content) {
  Output *output = NEW(outputs->arena, Output);
  output->path = arena_copy_span(outputs->arena, span_of(path)).data;
  output->target = find_target(outputs->arena, output->path);
  output->content = *content;
  arena_on_free(outputs->arena, remove_temporary, output);
  vec_push(outputs->arena, &outputs->files, output);
}

void outputs_add_span(Outputs *outputs, const char *path, Span content) {
  Rope rope = {.arena = outputs->arena};
  rope_append_view(&rope, content);
  outputs_add(outputs, path, &rope);
}

const char *outputs_file_path(const Outputs *outputs, size_t index) {
  const Output *output = outputs->files.items[index];
  return output->target ? output->path : NULL;
}

void outputs_add_folder(Outputs *outputs, const char *path) {
  vec_push(outputs->arena, &outputs->folders, arena_copy_span(outputs->arena, span_of(path)).data);
}

// Leaves in the list only the folders that it made. A failure shows when a file is written there.
static void make_folders(Outputs *outputs) {
  size_t made = 0;
  for (size_t i = 0; i < outputs->folders.count; i++)
    if (mkdir(outputs->folders.items[i], 0777) == 0)
      outputs->folders.items[made++] = outputs->folders.items[i];
  outputs->folders.count = made;
}

static bool for_each_output(Outputs *outputs, bool (*step)(Arena *, Output *)) {
  for (size_t i = 0; i < outputs->files.count; i++) {
    Output *output = outputs->files.items[i];
    if (step(outputs->arena, output)) continue;
    const char *name = strcmp(output->path, "-") == 0 ? "<stdout>" : output->path;
    report_system(arena_context(outputs->arena), name, "write it", errno);
    return false;
  }
  return true;
}

static bool reads_as_rope(int descriptor, const Rope *rope) {
  char block[COMPARED_AT_ONCE];
  Span unread = {0};
  for (size_t i = 0; i < rope->pieces.count; i++) {
    for (Span piece = rope->pieces.items[i]; piece.size;) {
      ssize_t count = unread.size ? 0 : read(descriptor, block, sizeof block);
      if (count > 0) unread = (Span){block, (size_t)count};
      Span common = span_take(unread, piece.size);
      if (!common.size || !span_consume(&piece, common)) return false;
      unread = span_drop(unread, common.size);
    }
  }
  return true;
}

// A file that cannot be read counts as different.
static bool is_written_already(const Output *output) {
  int descriptor = output->target ? open(output->target, O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0) return false;
  struct stat old;
  bool is_same = fstat(descriptor, &old) == 0 && (size_t)old.st_size == output->content.size &&
                 reads_as_rope(descriptor, &output->content);
  close(descriptor);
  return is_same;
}

static void drop_identical(Outputs *outputs) {
  size_t kept = 0;
  for (size_t i = 0; i < outputs->files.count; i++)
    if (!is_written_already(outputs->files.items[i]))
      outputs->files.items[kept++] = outputs->files.items[i];
  outputs->files.count = kept;
}

bool outputs_commit(Outputs *outputs) {
  if (outputs->keeps_identical) drop_identical(outputs);
  make_folders(outputs);
  bool written = for_each_output(outputs, write_beside_target) &&
                 for_each_output(outputs, write_to_stream) &&
                 for_each_output(outputs, move_into_place);
  for (size_t i = 0; i < outputs->files.count; i++) remove_temporary(outputs->files.items[i]);
  while (!written && outputs->folders.count) rmdir(vec_pop(&outputs->folders));
  outputs->files.count = outputs->folders.count = 0;
  return written;
}
