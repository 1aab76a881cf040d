// Where the system allows, the new file has no name while it is written, so that not even SIGKILL
// leaves it behind. It gets a temporary name for the moment before it is renamed over the target.
#include "base/io/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// A file with no name must stay open, and a process has only so many descriptors.
enum { MOST_UNNAMED = 8, MOST_NAME_TRIES = 1000, NAME_ROOM = 64 };

// A hidden name in the target's folder.
typedef struct {
  char *path;
  bool exists;
} Sibling;

struct Replacement {
  const char *target;
  size_t folder_size, ordinal;
  int descriptor;
  Sibling new_file, old_file;
  bool is_created; // It is in place, and there was no file before.
};

sigset_t signals_hold(void) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  return before;
}

void signals_let_through(const sigset_t *held) {
  int error = errno;
  sigprocmask(SIG_SETMASK, held, NULL);
  errno = error;
}

static void undo_on_free(void *file) { replacement_undo(file); }

Replacement *replacement_new(Arena *arena, const char *target, size_t ordinal) {
  const char *slash = strrchr(target, '/');
  Replacement *file = NEW(arena, Replacement);
  *file = (Replacement){target, slash ? (size_t)(slash - target) + 1 : 0, ordinal, -1};
  file->new_file.path = arena_alloc(arena, file->folder_size + NAME_ROOM);
  file->old_file.path = arena_alloc(arena, file->folder_size + NAME_ROOM);
  memcpy(file->new_file.path, target, file->folder_size);
  memcpy(file->old_file.path, target, file->folder_size);
  arena_on_free(arena, undo_on_free, file);
  return file;
}

// Tries names until `make` finds one that is free.
static bool claim(Replacement *file, Sibling *sibling, bool (*make)(Replacement *, const char *)) {
  const char *age = sibling == &file->old_file ? "old" : "new";
  for (int tries = 0; tries < MOST_NAME_TRIES; tries++) {
    (void)snprintf(sibling->path + file->folder_size, NAME_ROOM, ".tfprep-%d-%zu-%d.%s",
                   (int)getpid(), file->ordinal, tries, age);
    sibling->exists = make(file, sibling->path);
    if (sibling->exists || errno != EEXIST) break;
  }
  return sibling->exists;
}

static void discard(Sibling *sibling) {
  if (sibling->exists) unlink(sibling->path);
  sibling->exists = false;
}

static bool close_new_file(Replacement *file) {
  int descriptor = file->descriptor;
  file->descriptor = -1;
  return descriptor < 0 || close(descriptor) == 0;
}

static bool create_named(Replacement *file, const char *path) {
  file->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return file->descriptor >= 0;
}

static bool create_unnamed(Replacement *file) {
#ifdef O_TMPFILE
  if (file->ordinal >= MOST_UNNAMED || access("/proc/self/fd", X_OK) != 0) return false;
  (void)snprintf(file->new_file.path + file->folder_size, NAME_ROOM, ".");
  file->descriptor = open(file->new_file.path, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
#endif
  return file->descriptor >= 0;
}

static bool link_unnamed(Replacement *file, const char *path) {
  char unnamed[NAME_ROOM];
  (void)snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", file->descriptor);
  return linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

int replacement_open(Replacement *file) {
  struct stat old;
  if (!create_unnamed(file) && !claim(file, &file->new_file, create_named)) return -1;
  if (stat(file->target, &old) == 0) fchmod(file->descriptor, old.st_mode & 0777);
  return file->descriptor;
}

bool replacement_end_writing(Replacement *file) {
  return !file->new_file.exists || close_new_file(file);
}

// A second link keeps the target in place meanwhile, but not every file system has them.
static bool set_old_aside(Replacement *file, const char *path) {
  return link(file->target, path) == 0 || (errno != EEXIST && rename(file->target, path) == 0);
}

bool replacement_place(Replacement *file, bool keeps_old) {
  struct stat old;
  if (!file->new_file.exists && !claim(file, &file->new_file, link_unnamed)) return false;
  if (!close_new_file(file)) return false;
  bool has_old = lstat(file->target, &old) == 0;
  if (keeps_old && has_old && !S_ISDIR(old.st_mode) && !claim(file, &file->old_file, set_old_aside))
    return false;
  if (rename(file->new_file.path, file->target) != 0) return false;
  file->new_file.exists = false;
  file->is_created = !has_old;
  return true;
}

void replacement_commit(Replacement *file) {
  discard(&file->old_file);
  file->is_created = false;
}

const char *replacement_undo(Replacement *file) {
  close_new_file(file);
  discard(&file->new_file);
  if (file->is_created) unlink(file->target);
  bool is_stuck = file->old_file.exists && rename(file->old_file.path, file->target) != 0;
  if (is_stuck) file->old_file.exists = false;
  replacement_commit(file); // A rename between two links to one file leaves both.
  return is_stuck ? file->old_file.path : NULL;
}
