// Replacing files where the system is unhelpful. The functions here stand in for the C library's.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io/input.h"
#include "base/io/output.h"
#include "tests/support/fixture.h"

static struct {
  bool has_no_links;
  unsigned failing_renames; // A bit for each call, from the lowest.
  int signal_at_rename;
} faults;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int link(const char *from, const char *to) {
  errno = EPERM;
  return faults.has_no_links ? -1 : linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int rename(const char *from, const char *to) {
  bool fails = faults.failing_renames & 1;
  faults.failing_renames >>= 1;
  if (faults.signal_at_rename) (void)raise(faults.signal_at_rename);
  errno = EIO;
  return fails ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static bool write_three(Context *context, const char *content) {
  Outputs outputs = {.arena = context->arena};
  outputs_add_span(&outputs, "a", span_of(content));
  outputs_add_span(&outputs, "b", span_of(content));
  outputs_add_span(&outputs, "c", span_of(content));
  return outputs_commit(&outputs);
}

static void start_with_old_files(Context *context) {
  memset(&faults, 0, sizeof faults);
  assert_true(write_three(context, "old"));
}

// Empties the folder, and checks each file's content in the order of their names.
static void assert_leaves(Context *context, const char *contents) {
  struct dirent **entries;
  Buffer found = {.arena = context->arena};
  int count = scandir(".", &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    if (!input_is_folder(name)) {
      buffer_format(&found, "%.*s;", SPAN_ARGS(input_open(context->arena, name)->bytes));
      unlink(name);
    }
    free(entries[i]);
  }
  free((void *)entries);
  assert_string_equal(buffer_text(&found), contents);
}

static void any_failed_rename_restores_all(void **state) {
  for (int has_no_links = 0; has_no_links <= 1; has_no_links++) {
    int renames = has_no_links ? 5 : 3;
    for (int failing = 0; failing <= renames; failing++) {
      start_with_old_files(*state);
      faults.has_no_links = has_no_links;
      faults.failing_renames = 1U << failing;
      assert_int_equal(write_three(*state, "new"), failing == renames);
      if (failing < renames) assert_reported(*state, "cannot write it: Input/output error");
      assert_leaves(*state, failing == renames ? "new;new;new;" : "old;old;old;");
    }
  }
}

static void an_old_file_that_cannot_be_put_back_is_kept(void **state) {
  start_with_old_files(*state);
  faults.failing_renames = 2 | 4;
  assert_false(write_three(*state, "new"));
  assert_reported(*state, "its old content is in .tfprep-");
  assert_leaves(*state, "old;new;old;old;");
}

static void a_signal_waits_for_the_last_rename(void **state) {
  int status;
  start_with_old_files(*state);
  pid_t child = fork();
  if (child == 0) {
    faults.signal_at_rename = SIGTERM;
    _exit(write_three(*state, "new"));
  }
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFSIGNALED(status));
  assert_leaves(*state, "new;new;new;");
}

// The child dies of SIGXFSZ in the middle of a write, with no handler to tidy up.
static void a_killed_writer_leaves_nothing(void **state) {
  int status, unnamed = open(".", O_WRONLY | O_TMPFILE, 0600);
  if (unnamed < 0) skip();
  close(unnamed);
  start_with_old_files(*state);
  pid_t child = fork();
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, 1});
    (void)signal(SIGXFSZ, SIG_DFL);
    _exit(write_three(*state, "new"));
  }
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFSIGNALED(status));
  assert_leaves(*state, "old;old;old;");
}

int main(void) {
  char folder[] = "/tmp/tfprep-test-XXXXXX";
  if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
  int failures = RUN_TESTS(
      TEST(any_failed_rename_restores_all), TEST(an_old_file_that_cannot_be_put_back_is_kept),
      TEST(a_signal_waits_for_the_last_rename), TEST(a_killed_writer_leaves_nothing));
  rmdir(folder);
  return failures;
}
