// Replacing one regular file in steps, each of which can be taken back. Only replacement_new
// allocates. Those that return false or -1 have set errno.
#ifndef TFPREP_BASE_IO_REPLACEMENT_H
#define TFPREP_BASE_IO_REPLACEMENT_H

#include <signal.h>

#include "base/arena.h"

typedef struct Replacement Replacement;

// `ordinal` counts the replacements that are under way together. Freeing the arena undoes it.
Replacement *replacement_new(Arena *arena, const char *target, size_t ordinal);

// Makes the new file, and returns a descriptor that stays the replacement's.
int replacement_open(Replacement *file);
bool replacement_end_writing(Replacement *file);

// Moves the new file into place. Only with `keeps_old` can that be undone.
bool replacement_place(Replacement *file, bool keeps_old);

// Makes it final, and removes the old file.
void replacement_commit(Replacement *file);

// Leaves the folder as it was, unless it is committed; and returns NULL, or the name that the old
// file is stuck under. A signal handler may call it, if signals were held during each other step.
const char *replacement_undo(Replacement *file);

// Holds back all signals from this thread, until the result is passed on. Both keep errno.
sigset_t signals_hold(void);
void signals_let_through(const sigset_t *held);

#endif
