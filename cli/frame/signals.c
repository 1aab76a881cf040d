// The signal handlers, which call only what is safe in one.
#include "cli/frame/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

// A signal handler can reach only globals.
static const InputLog *volatile watched_inputs;
static Outputs *volatile watched_outputs;
static volatile sig_atomic_t is_json_wanted;
static atomic_flag is_fault_shown = ATOMIC_FLAG_INIT;

static void show(Span text) {
  if (write(STDERR_FILENO, text.data, text.size) < 0) return;
}

// With no memory to escape it in, each byte that would need an escape becomes a question mark.
static void show_name(const char *name) {
  for (; *name; name++) {
    bool is_plain = (uint8_t)*name >= ' ' && !(is_json_wanted && strchr("\"\\", *name));
    show((Span){is_plain ? name : "?", 1});
  }
}

static void abandon_outputs(void) {
  if (watched_outputs) outputs_abandon(watched_outputs);
}

// The signal is raised again, so that the caller sees how the program ended.
static void on_ending(int number) {
  abandon_outputs();
  (void)signal(number, SIG_DFL);
  (void)raise(number);
}

// Past a mapped file's new end there is SIGBUS, and bytes that change once checked can bring worse.
static void on_fault(int number) {
  const char *name = input_log_find_changed(watched_inputs);
  if (!name) {
    on_ending(number);
    return;
  }
  // Both halves of a job may fault. The later waits for the earlier to end the program.
  while (atomic_flag_test_and_set(&is_fault_shown)) pause();
  abandon_outputs();
  if (is_json_wanted) show(SPAN("{\"severity\": \"error\", \"file\": \""));
  show_name(name);
  show(is_json_wanted ? SPAN("\", \"message\": \"" INPUT_CHANGED_MESSAGE "\", \"hints\": []}\n")
                      : SPAN(": error: " INPUT_CHANGED_MESSAGE "\n"));
  _exit(STATUS_SYSTEM);
}

static void handle(int number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler};
  sigfillset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

// A signal that the caller ignores, as nohup does, or that a sanitizer has taken, is left so.
static void handle_if_default(int number, void (*handler)(int)) {
  struct sigaction old;
  if (sigaction(number, NULL, &old) == 0 && old.sa_handler == SIG_DFL) handle(number, handler);
}

void signals_start(void) {
  handle(SIGXFSZ, SIG_IGN); // The write then fails, as on a full disk.
  handle(SIGCHLD, SIG_DFL); // If the caller ignores it, a C compiler's exit status would be lost.
  handle(SIGPIPE, on_ending);
  handle(SIGBUS, on_fault);
  handle_if_default(SIGSEGV, on_fault);
}

void signals_watch_inputs(const InputLog *log, bool reports_in_json) {
  watched_inputs = log;
  is_json_wanted = reports_in_json;
}

Outputs *signals_watch_outputs(const Outputs *outputs) {
  static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGALRM,
                                SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT};
  Outputs *copy = arena_copy(outputs->arena, outputs, sizeof *outputs);
  watched_outputs = copy;
  for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
    handle_if_default(endings[i], on_ending);
  return copy;
}

void signals_stop(void) {
  abandon_outputs();
  watched_outputs = NULL;
  watched_inputs = NULL;
}
