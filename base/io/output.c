#include "base/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/format/number.h"
#include "base/io/input.h"
#include "base/io/replacement.h"
#include "base/table.h"

enum {
  PIECES_PER_WRITE = 1024,
  MOST_LINKS = 40,
  COMPARED_AT_ONCE = 32 << 10,
  LARGE_WRITE = 1 << 20,
  // A longer write gets huge pages in the cache, and a virtual machine is slow to supply those.
  BYTES_PER_WRITE = 128 << 10,
};

typedef struct Output {
  const char *path;         // As the user gave it.
  const char *target;       // The regular file to replace; NULL for a pipe or a device.
  Replacement *replacement; // If there is a target.
  int descriptor;           // The open one that the path stands for, or -1.
  Rope content;
} Output;

// Moves `piece` and `done`, the count of its bytes that are written, on by `count` bytes.
static void advance(const Rope *rope, size_t *piece, size_t *done, size_t count) {
  *done += count;
  while (*piece < rope->pieces.count && *done >= rope->pieces.items[*piece].size)
    *done -= rope->pieces.items[(*piece)++].size;
}

// Only for speed: to map a view's pages at once costs less than a fault for each during the write.
static void map_pages(Span bytes) {
#ifdef MADV_POPULATE_READ
  if (bytes.size < LARGE_WRITE) return;
  size_t into_page = (uintptr_t)bytes.data % (size_t)sysconf(_SC_PAGESIZE);
  madvise((char *)bytes.data - into_page, bytes.size + into_page, MADV_POPULATE_READ);
#else
  (void)bytes;
#endif
}

// Only for speed too. If the disk is full, the write says so.
static void reserve_blocks(int descriptor, size_t size) {
#ifdef FALLOC_FL_KEEP_SIZE
  if (size >= LARGE_WRITE) fallocate(descriptor, 0, 0, (off_t)size);
#else
  (void)descriptor, (void)size;
#endif
}

static bool write_rope(int descriptor, const Rope *rope) {
  for (size_t i = 0; i < rope->pieces.count; i++) map_pages(rope->pieces.items[i]);
  for (size_t piece = 0, done = 0; piece < rope->pieces.count;) {
    struct iovec batch[PIECES_PER_WRITE];
    size_t count = 0, room = BYTES_PER_WRITE;
    for (; room && count < PIECES_PER_WRITE && piece + count < rope->pieces.count; count++) {
      Span bytes = span_take(span_drop(rope->pieces.items[piece + count], count ? 0 : done), room);
      room -= bytes.size;
      batch[count] = (struct iovec){(void *)bytes.data, bytes.size};
    }
    ssize_t written = writev(descriptor, batch, (int)count);
    if (written < 0 && errno == EAGAIN) poll(&(struct pollfd){descriptor, POLLOUT}, 1, -1);
    else if (written < 0 && errno != EINTR) return false;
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

// Such a path may lead to a regular file, but to replace that would cut off whoever has it open.
static int descriptor_named(const char *path) {
  Span rest = span_of(path);
  uint64_t number;
  if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) return STDOUT_FILENO;
  if (strcmp(path, "/dev/stderr") == 0) return STDERR_FILENO;
  if (!span_consume(&rest, SPAN("/dev/fd/")) && !span_consume(&rest, SPAN("/proc/self/fd/")))
    return -1;
  return parse_uint64(rest, &number) && number <= INT_MAX ? (int)number : -1;
}

static const char *find_target(Arena *arena, const char *path) {
  struct stat status;
  if (stat(path, &status) == 0 ? !S_ISREG(status.st_mode) : errno != ENOENT) return NULL;
  return follow_links(arena, path);
}

void outputs_add(Outputs *outputs, const char *path, const Rope *content) {
  Arena *arena = outputs->arena;
  Output *output = NEW(arena, Output);
  output->path = arena_copy_span(arena, span_of(path)).data;
  output->descriptor = descriptor_named(path);
  output->target = output->descriptor < 0 ? find_target(arena, output->path) : NULL;
  if (output->target)
    output->replacement = replacement_new(arena, output->target, outputs->files.count);
  output->content = *content;
  vec_push(arena, &outputs->files, output);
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

// The same for every path to one name in one folder.
static Span identify(Arena *arena, const char *target) {
  Span folder = folder_of(target);
  struct stat status;
  if (stat(arena_format(arena, "%.*s.", SPAN_ARGS(folder)).data, &status) != 0)
    return span_of(target);
  return arena_format(arena, "%ju %ju %s", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                      span_end(folder));
}

static bool check_targets_differ(const Outputs *outputs) {
  Context *context = arena_context(outputs->arena);
  Table targets = {.arena = outputs->arena};
  for (size_t i = 0; outputs->files.count > 1 && i < outputs->files.count; i++) {
    Output *output = outputs->files.items[i];
    if (!output->target && strcmp(output->path, "-") != 0) continue;
    TableEntry *entry =
        table_entry(&targets, output->target ? identify(outputs->arena, output->target) : SPAN(""));
    if (entry->value) {
      report_usage(context, "two outputs go to %s", quoted(context, span_of(output->path)));
      return false;
    }
    entry->value = output;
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

// Leaves in the list only the folders that it made. A failure shows when a file is written there.
static void make_folders(Outputs *outputs) {
  sigset_t held = signals_hold();
  for (size_t i = 0; i < outputs->folders.count; i++)
    if (mkdir(outputs->folders.items[i], 0777) == 0)
      outputs->folders.items[outputs->made_folders++] = outputs->folders.items[i];
  signals_let_through(&held);
}

static bool write_beside_target(const Output *output) {
  if (!output->target) return true;
  sigset_t held = signals_hold();
  int descriptor = replacement_open(output->replacement);
  signals_let_through(&held);
  if (descriptor < 0) return false;
  reserve_blocks(descriptor, output->content.size);
  return write_rope(descriptor, &output->content) && replacement_end_writing(output->replacement);
}

static bool write_to_stream(const Output *output) {
  if (output->target) return true;
  if (output->descriptor >= 0) return write_rope(output->descriptor, &output->content);
  return write_and_close(open(output->path, O_WRONLY | O_CLOEXEC), &output->content);
}

static Diagnostic *report_unwritten(const Outputs *outputs, const Output *output, int error) {
  const char *name = strcmp(output->path, "-") == 0 ? "<stdout>" : output->path;
  return report_system(arena_context(outputs->arena), name, "write it", error);
}

// The content has views of mapped inputs, so it is right only if those stayed as they were.
static bool write_each(const Outputs *outputs, bool (*write_one)(const Output *)) {
  Context *context = arena_context(outputs->arena);
  for (size_t i = 0; i < outputs->files.count; i++) {
    if (write_one(outputs->files.items[i])) continue;
    int error = errno;
    if (inputs_check_unchanged(context)) report_unwritten(outputs, outputs->files.items[i], error);
    return false;
  }
  return inputs_check_unchanged(context);
}

// Returns the output that could not be moved, or NULL.
static const Output *place_each(const Outputs *outputs) {
  for (size_t i = 0; i < outputs->files.count; i++) {
    const Output *output = outputs->files.items[i];
    if (output->target && !replacement_place(output->replacement, i + 1 < outputs->files.count))
      return output;
  }
  for (size_t i = 0; i < outputs->files.count; i++)
    if (outputs->files.items[i]->target) replacement_commit(outputs->files.items[i]->replacement);
  return NULL;
}

// A signal waits until all the files are new, or all are old again.
static bool move_into_place(Outputs *outputs) {
  sigset_t held = signals_hold();
  const Output *failed = place_each(outputs);
  int error = errno;
  if (!failed) outputs->made_folders = 0;
  const char *stuck = outputs_abandon(outputs);
  signals_let_through(&held);
  Diagnostic *diagnostic = failed ? report_unwritten(outputs, failed, error) : NULL;
  if (stuck)
    report_hint(arena_context(outputs->arena), diagnostic,
                "another output could not be put back: its old content is in %s", stuck);
  return !failed;
}

const char *outputs_abandon(Outputs *outputs) {
  const char *stuck = NULL;
  for (size_t i = 0; i < outputs->files.count; i++) {
    const Output *output = outputs->files.items[i];
    const char *name = output->target ? replacement_undo(output->replacement) : NULL;
    if (name) stuck = name;
  }
  for (; outputs->made_folders; outputs->made_folders--)
    rmdir(outputs->folders.items[outputs->made_folders - 1]);
  return stuck;
}

bool outputs_commit(Outputs *outputs) {
  if (!check_targets_differ(outputs)) return false;
  if (outputs->keeps_identical) drop_identical(outputs);
  make_folders(outputs);
  bool is_done = write_each(outputs, write_beside_target) && write_each(outputs, write_to_stream) &&
                 move_into_place(outputs);
  if (!is_done) outputs_abandon(outputs);
  return is_done;
}
