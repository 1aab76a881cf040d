#include "base/context.h"

#include <stdlib.h>

#include "base/arena.h"

static void make_own_arena(Context *context, void *state) {
  (void)state;
  context->arena = arena_new(context);
}

Context *context_new(void) {
  Context *context = calloc(1, sizeof *context);
  if (!context || context_run(context, make_own_arena, NULL)) return context;
  free(context);
  return NULL;
}

void context_free(Context *context) {
  if (!context) return;
  while (context->arenas) arena_free(context->arenas);
  free(context);
}

bool context_run(Context *context, void (*work)(Context *, void *state), void *state) {
  jmp_buf escape;
  jmp_buf *outer = context->escape;
  if (setjmp(escape)) {
    context->escape = outer;
    return false;
  }
  context->escape = &escape;
  work(context, state);
  context->escape = outer;
  return true;
}

void context_out_of_memory(Context *context) {
  context->out_of_memory = true;
  context->status = STATUS_SYSTEM;
  if (!context->escape) abort(); // The caller forgot context_run.
  longjmp(*context->escape, 1);
}

void context_begin_stage(const Context *context, const char *stage, size_t nodes) {
  if (context->watcher.begin) context->watcher.begin(context->watcher.state, stage, nodes);
}

void context_end_stage(const Context *context, size_t nodes, size_t bytes) {
  if (context->watcher.end) context->watcher.end(context->watcher.state, nodes, bytes);
}
