#include "base/io/temp_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/io/input.h"
#include "base/io/output.h"

enum { OPEN_FOLDERS = 8, POLL_NANOSECONDS = 5000000 };

static const int termination_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

struct TempFolder {
  Arena *arena;
  const char *path; // NULL until it is made.
  sigset_t old_mask;
};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place, (void)remove(path);
  return 0;
}

static void release(void *state) {
  const TempFolder *folder = state;
  if (folder->path) nftw(folder->path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  pthread_sigmask(SIG_SETMASK, &folder->old_mask, NULL);
}

TempFolder *temp_folder_new(Arena *arena) {
  const char *parent = getenv("TMPDIR");
  if (!parent || !*parent) parent = "/tmp";
  // The leading "./" keeps a program from taking a path in the folder for an option.
  char *pattern =
      (char *)arena_format(arena, "%s%s/tfprep-XXXXXX", *parent == '/' ? "" : "./", parent).data;
  TempFolder *folder = NEW(arena, TempFolder);
  folder->arena = arena;
  arena_on_free(arena, release, folder);
  sigset_t blocked;
  sigemptyset(&blocked);
  for (size_t i = 0; i < COUNT_OF(termination_signals); i++)
    sigaddset(&blocked, termination_signals[i]);
  pthread_sigmask(SIG_BLOCK, &blocked, &folder->old_mask);
  folder->path = mkdtemp(pattern);
  if (!folder->path)
    report_system(arena_context(arena), parent, "make a temporary folder in it", errno);
  return folder->path ? folder : NULL;
}

const char *temp_folder_path(const TempFolder *folder, const char *name) {
  return arena_format(folder->arena, "%s/%s", folder->path, name).data;
}

bool temp_folder_write(const TempFolder *folder, const char *name, const Rope *content) {
  Outputs outputs = {.arena = folder->arena};
  outputs_add(&outputs, temp_folder_path(folder, name), content);
  return outputs_commit(&outputs);
}

bool temp_folder_read(const TempFolder *folder, const char *name, Arena *arena, Span *content) {
  Context *context = arena_context(arena);
  const char *path = temp_folder_path(folder, name);
  InputLog *log = context->input_log; // Keep the file out of the depfile.
  context->input_log = NULL;
  InputFile *file = input_open_parts(arena, path);
  *content =
      file ? input_read_part(arena, file, (Span){0}, 0, input_source(file)->bytes.size) : (Span){0};
  if (file) input_close_between_reads(file);
  context->input_log = log;
  (void)unlink(path); // It may be mapped, so a later file of this name must not overwrite it.
  return content->data != NULL;
}

static int spawn(const TempFolder *folder, const char *const *words, const char *log,
                 pid_t *child) {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawn_file_actions_init(&files);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &folder->old_mask);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  int error = posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!error)
    error = posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log,
                                             O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (!error) error = posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  if (!error)
    error = posix_spawnp(child, words[0], &files, &attributes, (char *const *)words, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

// A blocked signal is pending even if it is ignored, as under nohup, so its action is checked too.
static int pending_termination(const TempFolder *folder) {
  sigset_t pending;
  sigpending(&pending);
  for (size_t i = 0; i < COUNT_OF(termination_signals); i++) {
    struct sigaction action;
    if (sigismember(&pending, termination_signals[i]) &&
        !sigismember(&folder->old_mask, termination_signals[i]) &&
        sigaction(termination_signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
      return termination_signals[i];
  }
  return 0;
}

ProgramRun temp_folder_run(const TempFolder *folder, const char *const *words) {
  pid_t child = 0, ended;
  ProgramRun run = {spawn(folder, words, temp_folder_path(folder, "log"), &child)};
  if (run.error) return run;
  int status = 0;
  for (int forwarded = 0; (ended = waitpid(child, &status, WNOHANG)) == 0;) {
    if (!forwarded && (forwarded = pending_termination(folder))) kill(child, forwarded);
    nanosleep(&(struct timespec){0, POLL_NANOSECONDS}, NULL);
  }
  if (ended < 0) return (ProgramRun){errno};
  if (WIFSIGNALED(status)) run.signal = WTERMSIG(status);
  else run.status = WEXITSTATUS(status);
  if (!temp_folder_read(folder, "log", folder->arena, &run.output)) run.error = EIO;
  return run;
}
