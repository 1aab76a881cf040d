// Times the stages, and ticks a spinner from a timer's signal.
#include "cli/frame/progress.h"

#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "cli/frame/files.h"

#define CLEAR_LINE "\r\033[K"

const Option verbose_option = {"verbose", 'v', NULL, "print a line for each stage"};

// A signal handler can reach only globals.
static const char *volatile running_stage;
static volatile sig_atomic_t ticks, is_line_shown;

typedef struct {
  bool is_verbose, is_on_terminal, is_timing;
  struct timespec start;
  size_t nodes;
} Watch;

static void show(const char *text) {
  if (write(STDERR_FILENO, text, strlen(text)) < 0) return;
}

static void on_tick(int signal_number) {
  (void)signal_number;
  const char *stage = running_stage;
  if (!stage) return;
  char spinner[] = {' ', "|/-\\"[ticks++ % 4], '\0'};
  show(CLEAR_LINE "tfprep: ");
  show(stage);
  show(spinner);
  is_line_shown = true;
}

static void clear_line(void) {
  running_stage = NULL;
  if (is_line_shown) show(CLEAR_LINE);
  is_line_shown = false;
}

// The clock starts with the first stage, and not while the command waits for its input.
static void begin_stage(void *state, const char *stage, size_t nodes) {
  Watch *watch = state;
  if (watch->is_on_terminal && !watch->is_timing) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL,
              &(struct itimerval){.it_interval = {.tv_usec = 250000}, .it_value = {.tv_sec = 1}},
              NULL);
    watch->is_timing = true;
  }
  running_stage = stage;
  watch->nodes = nodes;
  clock_gettime(CLOCK_MONOTONIC, &watch->start);
}

static void end_stage(void *state, size_t nodes, size_t bytes) {
  const Watch *watch = state;
  const char *stage = running_stage;
  struct timespec now;
  clear_line();
  if (!watch->is_verbose || !stage) return;
  clock_gettime(CLOCK_MONOTONIC, &now);
  double milliseconds = ((double)(now.tv_sec - watch->start.tv_sec) * 1e3) +
                        ((double)(now.tv_nsec - watch->start.tv_nsec) / 1e6);
  (void)fprintf(stderr, "tfprep: %-6s %9zu nodes in %9zu out %12zu bytes %9.1f ms\n", stage,
                watch->nodes, nodes, bytes, milliseconds);
}

void progress_start(const Invocation *call) {
  Watch *watch = NEW(call->arena, Watch);
  *watch = (Watch){option_given(call, &verbose_option), isatty(STDERR_FILENO)};
  if (watch->is_verbose || watch->is_on_terminal)
    call->context->watcher = (StageWatcher){begin_stage, end_stage, watch};
}

void progress_stop(void) { clear_line(); }
