// A context serves one thread, so the second half gets one of its own.
#include "base/parallel.h"

#include <pthread.h>
#include <signal.h>

enum { STACK_SIZE = 1 << 20 };

typedef struct {
  Context *context;
  Arena *arena;
  HalfOfWork *work;
  void *half;
  bool is_done; // Else memory ran out.
} Job;

static void do_job(Context *context, void *state) {
  (void)context;
  const Job *job = state;
  job->work(job->arena, job->half);
}

static void *run_job(void *state) {
  Job *job = state;
  job->is_done = context_run(job->context, do_job, job);
  return NULL;
}

static void free_context_of(void *job) { context_free(((Job *)job)->context); }

// The thread takes only the signals of its own faults. The rest are for the caller's handlers.
static bool start(pthread_t *thread, Job *job) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return false;
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  sigset_t blocked, before;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGBUS);
  sigdelset(&blocked, SIGSEGV);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  bool is_started = pthread_create(thread, &attributes, run_job, job) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return is_started;
}

void run_side_by_side(Arena *arena, HalfOfWork *work, void *first, void *second) {
  Context *context = arena_context(arena);
  Job own = {context, arena, work, first}, *other = NEW(arena, Job);
  arena_on_free(arena, free_context_of, other);
  Context *other_context = context_new();
  if (!other_context) context_out_of_memory(context);
  *other = (Job){other_context, other_context->arena, work, second};
  pthread_t thread;
  bool is_started = start(&thread, other);
  run_job(&own);
  if (is_started) pthread_join(thread, NULL);
  else run_job(other);
  if (!own.is_done || !other->is_done) context_out_of_memory(context);
}
