#include "base/io/scratch.h"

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

static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

struct Scratch {
  Arena *arena;
  const char *folder; // NULL until it is made.
  sigset_t old_mask;
};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place, (void)remove(path);
  return 0;
}

static void release(void *state) {
  const Scratch *scratch = state;
  if (scratch->folder) nftw(scratch->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  pthread_sigmask(SIG_SETMASK, &scratch->old_mask, NULL);
}

Scratch *scratch_new(Arena *arena) {
  const char *parent = getenv("TMPDIR");
  if (!parent || !*parent) parent = "/tmp";
  // Another program must not take a path in it for an option.
  char *pattern =
      (char *)arena_format(arena, "%s%s/tfprep-XXXXXX", *parent == '/' ? "" : "./", parent).data;
  Scratch *scratch = NEW(arena, Scratch);
  scratch->arena = arena;
  arena_on_free(arena, release, scratch);
  sigset_t held;
  sigemptyset(&held);
  for (size_t i = 0; i < COUNT_OF(endings); i++) sigaddset(&held, endings[i]);
  pthread_sigmask(SIG_BLOCK, &held, &scratch->old_mask);
  scratch->folder = mkdtemp(pattern);
  if (!scratch->folder)
    report_system(arena_context(arena), parent, "make a temporary folder in it", errno);
  return scratch->folder ? scratch : NULL;
}

const char *scratch_path(const Scratch *scratch, const char *name) {
  return arena_format(scratch->arena, "%s/%s", scratch->folder, name).data;
}

bool scratch_write(const Scratch *scratch, const char *name, const Rope *content) {
  Outputs outputs = {.arena = scratch->arena};
  outputs_add(&outputs, scratch_path(scratch, name), content);
  return outputs_commit(&outputs);
}

bool scratch_read(const Scratch *scratch, const char *name, Arena *arena, Span *content) {
  Context *context = arena_context(arena);
  const char *path = scratch_path(scratch, name);
  InputLog *log = context->input_log; // The file is none of the job's inputs.
  context->input_log = NULL;
  InputFile *file = input_open_parts(arena, path);
  *content =
      file ? input_read_part(arena, file, (Span){0}, 0, input_source(file)->bytes.size) : (Span){0};
  if (file) input_close_between_reads(file);
  context->input_log = log;
  (void)unlink(path); // It may be mapped, so the next of its name must be a new file.
  return content->data != NULL;
}

static int spawn(const Scratch *scratch, const char *const *words, const char *log, pid_t *child) {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawn_file_actions_init(&files);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &scratch->old_mask);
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

// A signal that is ignored, as under nohup, waits too while it is held.
static int waiting_ending(const Scratch *scratch) {
  sigset_t waiting;
  sigpending(&waiting);
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    struct sigaction action;
    if (sigismember(&waiting, endings[i]) && !sigismember(&scratch->old_mask, endings[i]) &&
        sigaction(endings[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
      return endings[i];
  }
  return 0;
}

ProgramRun scratch_run(const Scratch *scratch, const char *const *words) {
  pid_t child = 0, ended;
  ProgramRun run = {spawn(scratch, words, scratch_path(scratch, "log"), &child)};
  if (run.error) return run;
  int status = 0;
  for (int ending = 0; (ended = waitpid(child, &status, WNOHANG)) == 0;) {
    if (!ending && (ending = waiting_ending(scratch))) kill(child, ending);
    nanosleep(&(struct timespec){0, POLL_NANOSECONDS}, NULL);
  }
  if (ended < 0) return (ProgramRun){errno};
  if (WIFSIGNALED(status)) run.signal = WTERMSIG(status);
  else run.status = WEXITSTATUS(status);
  if (!scratch_read(scratch, "log", scratch->arena, &run.output)) run.error = EIO;
  return run;
}
