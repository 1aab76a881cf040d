// A Context owns all the memory and all the diagnostics of one thread's work.
//
// Because every arena belongs to one, running out of memory needs no check at each call: it
// unwinds to context_run, and context_free releases whatever was left half made.
#ifndef TFPREP_BASE_CONTEXT_H
#define TFPREP_BASE_CONTEXT_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Arena Arena;
typedef struct Diagnostic Diagnostic;

// The worst that has happened. The values are the command line's exit statuses.
typedef enum {
  STATUS_OK = 0,
  STATUS_REFUSED = 1, // The input is at fault.
  STATUS_USAGE = 2,   // The caller is.
  STATUS_SYSTEM = 3,  // A file could not be read or written, or memory ran out.
} Status;

// Told of each stage of the work, so that a caller can show progress. Stages do not nest.
typedef struct {
  void (*begin)(void *state, const char *stage, size_t nodes);
  void (*end)(void *state, size_t nodes, size_t bytes);
  void *state;
} StageWatcher;

// How the readers treat input that TensorFlow would refuse.
typedef struct {
  bool ignores_unknown_fields; // In text protos, where they are otherwise errors.
  bool warns_if_unportable;    // Of each thing in a file that only tfprep accepts.
  bool refuses_unportable;     // Those warnings are errors.
  bool takes_newer_xla;        // For the library, whose verifier options cannot grow.
} Reading;

typedef struct tfp_context {
  Arena *arena;  // Lives as long as the context.
  Arena *arenas; // All that are alive, as a list.
  jmp_buf *escape;
  Status status;
  bool out_of_memory;
  Diagnostic *first_diagnostic, *last_diagnostic;
  size_t error_count, warning_count; // With those past LIMIT_DIAGNOSTICS, which are not kept.
  StageWatcher watcher;              // All NULL if there is none.
  Reading reading;
  const struct InputAdvice *input_advice; // Or NULL: see proto/kind.h.
  struct InputLog *input_log;             // Or NULL: see base/io/input.h.
} Context;

// Returns NULL if there is no memory.
Context *context_new(void);
void context_free(Context *context);

// Calls `work`, and returns false if it did not finish because memory ran out. Calls may nest.
bool context_run(Context *context, void (*work)(Context *, void *state), void *state);

// Unwinds to the innermost context_run.
_Noreturn void context_out_of_memory(Context *context);

void context_begin_stage(const Context *context, const char *stage, size_t nodes);
void context_end_stage(const Context *context, size_t nodes, size_t bytes);

#endif
